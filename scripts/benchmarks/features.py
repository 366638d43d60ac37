"""Every feature at three sizes, from the panel or a script and from the command line, to show what grows too fast."""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from hex_terrain_addon.cli.main import main

from .measuring import clear, context, ops, row, seconds, table
from .samples import KILOMETERS, write_kit, write_place

_SIDES = 50, 158, 500
_WORLD: dict[str, object] = {"preset": "CONTINENTS", "style": "COLUMNS", "rivers": True}
_WORLDS: dict[str, dict[str, object]] = {
    "Wrapped and mirrored": {"wrap": True, "symmetry": "MIRROR"},
    "With five settlements": {"settlements": 5},
    "With a ruleset and six starts": {"ruleset": "4x", "players": 6},
}
_FILES: dict[str, tuple[str, dict[str, object]]] = {
    "Map JSON": (".json", {}),
    "Tiled": (".tmx", {}),
    "SVG": (".svg", {}),
    "Flat PNG": (".map.png", {}),
    "PDF, with hexes of 5 mm": (".pdf", {"hex_width": 5}),
    "OBJ": (".obj", {}),
    "GLB": (".glb", {}),
    "FBX": (".fbx", {}),
    "Godot scene": (".tscn", {"target": "GODOT"}),
}
_PRINTS: dict[str, tuple[str, dict[str, object]]] = {"STL": (".stl", {}), "3MF": (".3mf", {})}
_LARGEST_PRINT = 158  # which is over 1.5 m wide


def _as_options(values: Mapping[str, object]) -> list[str]:
    flags = {f"--{name.replace('_', '-')}": value for name, value in values.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def _command(*arguments: object) -> None:
    assert main(list(map(str, arguments))) == 0


def _both(in_blender: Callable[[], object], *command: object) -> str:
    return f"{seconds(in_blender):.2f} / {seconds(_command, *command):.2f}"


def _sources(side: int, folder: Path) -> dict[str, dict[str, object]]:
    """Return the settings of each way to make a map of about this many cells across."""
    ground, features = write_place(folder)
    place: dict[str, object] = {"heightmap": str(ground), "features": str(features), "style": "COLUMNS"}
    place["hex_km"] = round(KILOMETERS / side, 3)
    worlds: dict[str, dict[str, object]] = {"With a tile kit": {"tile_kit": str(write_kit(folder))}, **_WORLDS}
    sized = _WORLD | {"columns": side, "rows": side}
    return {"A real place": place} | {name: sized | values for name, values in worlds.items()}


def _times(side: int, folder: Path) -> dict[str, str]:
    found = {}
    saved = folder / "saved.json"
    for seed, (name, values) in enumerate(_sources(side, folder).items(), start=side):
        clear()
        # The command has another seed, since the last results of a graph are kept.
        command = "generate", *_as_options(values), f"--seed={seed + 10}", "-o", folder / "other.json"
        found[name] = _both(partial(ops.hex_terrain.generate, seed=seed, **values), *command)
    ops.hex_terrain.export(filepath=str(saved))

    for name, (ending, options) in (_FILES | _PRINTS if side <= _LARGEST_PRINT else _FILES).items():
        export = partial(ops.hex_terrain.export, filepath=str(folder / f"panel{ending}"), **options)
        found[name] = _both(export, "export", saved, *_as_options(options), "-o", folder / f"command{ending}")

    board = context.object.data.hex_terrain.map
    cells = board.cells
    start = next(each.centre for each in board.markers if each.kind == "start")
    found["`report`"] = _both(board.report, "report", saved)
    found["`reach`, within 20"] = _both(
        partial(board.reach, start, 20), "reach", saved, "--from", *start, "--budget=20"
    )
    found["`sight`, within 20"] = _both(
        partial(board.sight, start, 20), "sight", saved, "--from", *start, "--radius=20"
    )
    found["`paint`"] = f"{seconds(board.paint, [start], board.types[-1].name):.2f}"
    found["`lift`"] = f"{seconds(board.lift, [start], 1):.2f}"
    found["`paste`"] = f"{seconds(board.paste, board.copy(cells[:30]), start, 60):.2f}"
    return found


def features(heightmap: str) -> None:
    columns = []
    for side in _SIDES:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(_times(side, Path(folder)))
    table("seconds in Blender / as a command", *(f"{side * side:,} cells" for side in _SIDES))
    for name in columns[0]:
        row(name, *(each.get(name, "") for each in columns))
