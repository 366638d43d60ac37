"""Every feature at three sizes, so that work which grows too fast shows."""

import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from hex_terrain_addon.cli.main import main

from .measuring import clear, context, ops, row, seconds, table

_SIDES = 50, 158, 500


def _works(side: int, folder: Path) -> dict[str, Callable[[], object]]:
    seeds = count(side)

    def make(**values: object) -> None:
        clear()
        ops.hex_terrain.generate(
            preset="CONTINENTS", columns=side, rows=side, style="COLUMNS", rivers=True, seed=next(seeds), **values
        )

    def export(name: str, **values: object) -> Callable[[], object]:
        return partial(ops.hex_terrain.export, filepath=str(folder / name), **values)

    def stamp() -> None:
        board = context.object.data.hex_terrain.map
        board.paste(board.copy(board.cells[:30]), board.cells[side * side // 2], 60)

    return {
        "Wrapped and mirrored": partial(make, wrap=True, symmetry="MIRROR"),
        "With five settlements": partial(make, settlements=5),
        "With a ruleset and six starts": partial(make, ruleset="4x", players=6),
        "`report()`": lambda: context.object.data.hex_terrain.map.report(),
        "`paste()`": stamp,
        "Map JSON": export("map.json"),
        "SVG": export("map.svg"),
        "Flat PNG": export("map.map.png"),
        "PDF": export("map.pdf", hex_width=5),
        "GLB": export("map.glb"),
        "Godot scene": export("map.tscn", target="GODOT"),
        "`report` command": partial(main, ["report", str(folder / "map.json")]),
        "`export` command, to OBJ": partial(main, ["export", str(folder / "map.json"), "-o", str(folder / "map.obj")]),
    }


def features(heightmap: str) -> None:
    columns = []
    for side in _SIDES:
        with tempfile.TemporaryDirectory() as folder:
            columns.append({name: seconds(work) for name, work in _works(side, Path(folder)).items()})
    table("work", *(f"{side * side:,} cells" for side in _SIDES))
    for name in columns[0]:
        row(name, *(f"{each[name]:.2f} s" for each in columns))
