"""The commands that ask how a saved map plays."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ...blender.images.sources import resolved
from ...blender.object.saved_maps import read_saved
from ...grid.cells import Cell
from ...map.hex_map import as_shown
from ...map.rules import RULE_SPECS
from ...tactics.board import Board, describe_report

Answer = tuple[dict[str, Any], str]


def _in_words(cells: list[Cell]) -> str:
    return " ".join(f"({q}, {r})" for q, r in cells)


def _path(board: Board, call: Namespace) -> Answer:
    route = board.path(call.start, call.goal)
    found = f"Cost {route.cost:,.10g} in {len(route.cells) - 1:,} steps: " if route.cells else "No path"
    return {"cost": route.cost, "cells": route.cells}, found + _in_words(route.cells)


def _reach(board: Board, call: Namespace) -> Answer:
    costs = board.reach(call.start, call.budget)
    return {"cells": list(costs), "costs": list(costs.values())}, f"{len(costs):,} in reach: {_in_words(list(costs))}"


def _sight(board: Board, call: Namespace) -> Answer:
    cells = board.sight(call.start, call.radius)
    return {"cells": cells}, f"{len(cells):,} in sight: {_in_words(cells)}"


def _report(board: Board, call: Namespace) -> Answer:
    report = board.report
    return asdict(report), "\n".join(line for line, _ in describe_report(report))


QUESTIONS = {"path": _path, "reach": _reach, "sight": _sight, "report": _report}


def answer(call: Namespace) -> Answer:
    rules = {name: value for name, value in vars(call).items() if name in RULE_SPECS}
    saved, _ = read_saved(resolved(call.map), call.layer)
    return QUESTIONS[call.command](Board(as_shown(saved.hex_map, saved.settings)).with_rules(**rules), call)
