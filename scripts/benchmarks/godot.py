"""One world exported for Godot by this checkout and by release 0.7, and loaded in Godot."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

import bpy

ops: Any = bpy.ops
_WORLD = "generate --preset continents --seed 5 --rivers --erosion --settlements 8"
_LOADER = """extends SceneTree
func _initialize():
    var start := Time.get_ticks_usec()
    root.add_child(load("res://map.tscn").instantiate())
    await process_frame
    print("Measured: ", (Time.get_ticks_usec() - start) / 1e6)
    quit()
"""


def _measured(command: list[str]) -> float:
    return float(subprocess.check_output(command).partition(b"Measured:")[2].splitlines()[0])


def _figures(checkout: Path, maps: Path, folder: Path) -> list[float]:
    from get_godot import get_godot

    from .measuring import this_blender

    def export(name: str, output: Path) -> float:
        output.parent.mkdir(parents=True, exist_ok=True)
        arguments = [str(maps / name), str(output), str(checkout)]
        return _measured(this_blender().script_command(Path(__file__), arguments))

    def files() -> dict[Path, bytes]:
        return {each: each.read_bytes() for each in (folder / "game").rglob("*") if each.is_file()}

    export("world.json", folder / "game" / "map.tscn")
    before = files()
    export("edited.json", folder / "game" / "map.tscn")
    changed = sum(len(data) for path, data in files().items() if data != before.get(path))
    (folder / "game" / "project.godot").touch()
    (folder / "game" / "load.gd").write_text(_LOADER)
    loading = _measured([*get_godot(), "--headless", "--path", str(folder / "game"), "-s", "load.gd"])
    large = export("large.json", folder / "large" / "map.tscn")
    export("world.json", folder / "map.glb")
    sizes = sum(map(len, before.values())), changed, (folder / "map.glb").stat().st_size
    return [*(each / 1e6 for each in sizes), loading, large]


def godot(heightmap: str) -> None:
    """Needs Godot, and the release's files, which `scripts/benchmark.py` takes from git."""
    from launch import ROOT
    from setting_up import CACHE

    from hex_terrain_addon.cli.main import main

    from .measuring import clear, context, row, table

    with tempfile.TemporaryDirectory() as scratch:
        maps = Path(scratch)
        main([*f"{_WORLD} --columns 128 --rows 80 --style terraced -o".split(), str(maps / "world.json")])
        main([*f"{_WORLD} --columns 500 --rows 500 --style columns -o".split(), str(maps / "large.json")])
        clear()
        ops.hex_terrain.import_map(filepath=str(maps / "world.json"))
        board = context.object.data.hex_terrain.map
        board.lift([board.cells[128 * 32 + 96]], 0.5)  # where four chunks meet, which is the worst case
        ops.hex_terrain.export(filepath=str(maps / "edited.json"))
        ours = _figures(ROOT, maps, maps / "ours")
        theirs = _figures(CACHE / "release-0.7", maps, maps / "theirs")
    table("figure", "now", "release 0.7", "ratio")
    names = "The scene, MB", "Files changed by an edit, MB", "The GLB, MB", "Loading, s", "Exporting 250,000 cells, s"
    for name, now, earlier in zip(names, ours, theirs, strict=True):
        row(name, f"{now:.2f}", f"{earlier:.2f}", f"{now / earlier:.2f}")


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[-1])
    from hex_terrain_addon import registration

    registration.register()
    ops.hex_terrain.import_map(filepath=sys.argv[-3])
    start = perf_counter()
    ops.hex_terrain.export(filepath=sys.argv[-2], target="GODOT")
    print("Measured:", perf_counter() - start, flush=True)
