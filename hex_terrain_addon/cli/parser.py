"""The command line's grammar, built from the settings."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..map.rules import BUDGET, RULE_SPECS, SIGHT_RADIUS
from ..settings.export_options import EXPORT_SPECS, options_in
from ..settings.spec import Spec, option_name
from ..settings.terrain_settings import LAYER, MESH_SETTINGS, SPECS

_TERRAIN_OUTPUTS = (
    "a mesh (.obj, .glb, .gltf, .fbx, .stl, or Warband's .txt), a map (.json, .tmx), .blend, a rendered .png, "
    "or a heightmap (.height.png, .exr, .raw, .r8, .r16, .r32)"
)
_READING = tuple(name for name, spec in SPECS.items() if spec.group == "Reading")
_PREPARING = tuple(name for name, spec in SPECS.items() if spec.group == "Prepare")
LIST_ENTRIES = {
    "color": "RRGGBB",
    "named color": "TYPE=RRGGBB",
    "inputs": "NAME=VALUE",
    "biomes": "BIOME",
    "pairs": "OURS=THEIRS",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hex_terrain",
        description="Turn a heightmap or a seed into hex-tile terrain.",
        epilog="Exit status: 0 on success, 1 for bad input or a failed job, 2 for a wrong call.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False)
        command.add_argument("--json", action="store_true", help="Print the result as one line of JSON")
        return command

    generate = add_command("generate", "build a terrain from a heightmap or a seed, or a flat grid, and write it")
    generate.usage = "%(prog)s [--heightmap FILE | --preset NAME --seed N] [options] -o FILE [-o FILE ...]"
    _add_output(generate, _TERRAIN_OUTPUTS)
    generate.add_argument("--like", metavar="MAP.json", help="Start from the settings that made this map")
    _add_options(generate, (*SPECS, *EXPORT_SPECS))
    export = add_command("export", "write a saved map again; options left out keep the values saved in it")
    export.usage = "%(prog)s MAP.json [options] -o FILE [-o FILE ...]"
    _add_map(export, "A map written by generate or by the panel, or Tiled's .tmx or .tmj")
    _add_output(export, _TERRAIN_OUTPUTS)
    _add_options(export, MESH_SETTINGS, show_defaults=False)
    _add_options(export, EXPORT_SPECS)
    batch = add_command("batch", "run the jobs of a batch file, carrying on past any that fail")
    batch.add_argument("jobs", type=Path, metavar="JOBS.toml", help="A [defaults] table and [[jobs]] tables")
    inspect = add_command("inspect", "say how a heightmap is read")
    inspect.usage = "%(prog)s FILE [options]"
    inspect.add_argument("file", metavar="FILE", nargs="+", help="A heightmap, or its tiles")
    _add_options(inspect, _READING)
    heightmap = add_command("heightmap", "prepare a heightmap, or draw a saved map's ground, and write it")
    heightmap.usage = "%(prog)s FILE [options] -o FILE [-o FILE ...]"
    heightmap.add_argument("file", metavar="FILE", nargs="+", help="A heightmap, its tiles, or a map's .json")
    _add_output(heightmap, ".png, .exr, .raw, .r8, .r16 or .r32")
    _add_options(heightmap, ("range", "voids", "sampling", "fit", *_READING, *_PREPARING))
    _add_options(heightmap, options_in("Target", "Heightmap Export"))

    def add_question(name: str, summary: str, rules: str, *, starts: bool = True) -> argparse.ArgumentParser:
        command = add_command(name, summary)
        _add_map(command, "A saved map; rules left out keep the values saved in it")
        if starts:
            _add_cell(command, "--from", "start")
        _add_options(
            command,
            [each for each, spec in RULE_SPECS.items() if spec.group == rules or each == "wrap"],
            show_defaults=False,
        )
        return command

    _add_cell(add_question("path", "find the cheapest path between two cells", "Movement"), "--to", "goal")
    reach = add_question("reach", "list the cells that can be reached within a budget", "Movement")
    reach.add_argument("--budget", required=True, help=BUDGET.help, **_value_syntax(BUDGET))
    sight = add_question("sight", "list the cells that a cell sees", "Sight")
    sight.add_argument("--radius", required=True, help=SIGHT_RADIUS.help, **_value_syntax(SIGHT_RADIUS))
    add_question("report", "give the land share, the regions and the settlements cut off", "Movement", starts=False)
    return parser


def _add_map(command: argparse.ArgumentParser, text: str) -> None:
    command.add_argument("map", metavar="MAP.json", help=text)
    command.add_argument("--layer", default="", help=LAYER.help, **_value_syntax(LAYER))


def _add_cell(command: argparse.ArgumentParser, option: str, name: str) -> None:
    text = f"The {name}, in axial coordinates"
    command.add_argument(option, dest=name, required=True, nargs=2, type=int, metavar=("Q", "R"), help=text)


def _add_output(command: argparse.ArgumentParser, endings: str) -> None:
    text = f"A file to write: {endings}. May be repeated"
    command.add_argument("-o", "--output", action="append", required=True, metavar="FILE", help=text)


def _add_options(command: argparse.ArgumentParser, names: Iterable[str], *, show_defaults: bool = True) -> None:
    groups: dict[str, Any] = {}
    for name in names:
        spec = (SPECS | EXPORT_SPECS | RULE_SPECS)[name]
        if spec.group not in groups:
            groups[spec.group] = command.add_argument_group(spec.group.lower())
        default = default_text(spec) if show_defaults else ""
        groups[spec.group].add_argument(
            option_name(name),
            default=argparse.SUPPRESS,
            help=spec.help + (f" (default: {default})" if default else ""),
            **_value_syntax(spec),
        )


def default_text(spec: Spec) -> str:
    if spec.optional or spec.kind is list:
        return ""
    if spec.kind is bool:
        return "on" if spec.default else "off"
    if spec.parts:
        return " ".join(f"{each:g}" for each in spec.default)
    return f"{spec.default:g}" if spec.kind is float else str(spec.default)


def _value_syntax(spec: Spec) -> dict[str, Any]:
    if spec.choices:
        several = {"action": "extend", "nargs": "+"} if spec.kind is list else {}
        return {"type": str.lower, "choices": list(spec.choices), **several}
    if spec.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if spec.parts:
        return {"type": spec.kind, "nargs": len(spec.parts), "metavar": tuple(map(str.upper, spec.parts))}
    if spec.kind is list:
        return {"action": "extend", "nargs": "+", "metavar": LIST_ENTRIES[spec.unit]}
    if spec is SPECS["heightmap"]:
        return {"action": "extend", "nargs": "+", "metavar": "FILE"}
    text = "FILE" if spec.unit == "path" else "NAME"
    return {"type": spec.kind, "metavar": {int: "N", float: "X"}.get(spec.kind, text)}
