"""The same work in this checkout and in release 0.7, each in a Blender of its own."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import bpy

ops: Any = bpy.ops


def _median_time(work: Callable[[int], object], runs: int = 3) -> float:
    times = []
    for number in range(runs):
        start = perf_counter()
        work(number)
        bpy.context.evaluated_depsgraph_get()
        times.append(perf_counter() - start)
    return median(times)


def _making(folder: Path, heightmap: str) -> dict[str, float]:
    from hex_terrain_addon.cli.main import main

    def batch(number: int) -> None:
        seeds = list(range(30 * number, 30 * number + 30))
        (folder / "jobs.toml").write_text(f'[[jobs]]\npreset = "island"\nseed = {seeds}\noutput = "{{seed}}.json"')
        main(["batch", str(folder / "jobs.toml")])

    def world(seed: int) -> None:
        nature = {"erosion": True, "rivers": True, "scenery": True}
        ops.hex_terrain.generate(preset="CONTINENTS", columns=110, rows=90, style="TERRACED", seed=seed, **nature)

    # The batch comes first, while the file is as empty as on the command line.
    found = {"A batch of 30 worlds to JSON": _median_time(batch)}
    random.seed(1)  # so that both releases get the same presets
    ops.hex_terrain.random_world()
    return found | {
        "Another seed for a Random World": _median_time(lambda _: ops.hex_terrain.new_seed(), 9),
        "A 110 x 90 Terraced world with erosion, rivers and scenery": _median_time(world),
        "The heightmap, with no options": _median_time(lambda _: ops.hex_terrain.generate(heightmap=heightmap)),
    }


def _letting_go(heightmap: str) -> dict[str, float]:
    from benchmarks.measuring import clear, context
    from benchmarks.playtest import brush_steps

    clear()
    ops.hex_terrain.generate(heightmap=heightmap, columns=128, rows=128)
    milliseconds = median(brush_steps(context.object, "raise", 128)[1] for _ in range(5))
    return {"Letting go of a Raise stroke, on 128 x 128 Smooth": milliseconds / 1000}


def _exporting(folder: Path, heightmap: str, *, is_release: bool) -> dict[str, float]:
    """The release writes the format that it had in place of each: its only one with the look was a GLB."""
    from benchmarks.measuring import clear

    def export(ours: str, theirs: str) -> float:
        path = folder / (theirs if is_release else ours)
        options = {"color_texture": True} if is_release and path.suffix == ".glb" else {}
        return _median_time(lambda _: ops.hex_terrain.export(filepath=str(path), **options))

    found = {}
    for side in (50, 158):
        clear()
        ops.hex_terrain.generate(heightmap=heightmap, columns=side, rows=side, style="COLUMNS", rivers=True)
        found[f"A GLB with its look, {side * side:,} cells"] = export("map.glb", "map.glb")
        found[f"An OBJ with its look, {side * side:,} cells, beside a GLB"] = export("map.obj", "map.glb")
    clear()
    ops.hex_terrain.generate(preset="ISLAND", columns=50, rows=50, rivers=True)
    found["A PDF of 2,500 cells, beside a flat PNG"] = export("map.pdf", "map.map.png")
    found["A 3MF of 2,500 cells, beside an STL"] = export("map.3mf", "map.stl")
    return found


def _times(folder: Path, heightmap: str, *, is_release: bool) -> dict[str, float]:
    from hex_terrain_addon import registration

    registration.register()
    return _making(folder, heightmap) | _letting_go(heightmap) | _exporting(folder, heightmap, is_release=is_release)


def _tiny_grids(*checkouts: Path) -> list[float]:
    """Return the time that each checkout's command takes over a Blender that does nothing."""
    from .measuring import in_turn, this_blender

    def running(script: Path, *arguments: str) -> Callable[[], object]:
        return lambda: subprocess.run(this_blender().script_command(script, arguments), capture_output=True, check=True)

    with tempfile.TemporaryDirectory() as folder:
        idle = Path(folder, "idle.py")
        idle.write_text("import bpy")
        commands = [
            running(each / "scripts" / "batch.py", "generate", "--columns=4", "--rows=4", f"-o{folder}/{number}.obj")
            for number, each in enumerate(checkouts)
        ]
        start, *times = in_turn(15, running(idle), *commands)
    return [each - start for each in times]


def release(heightmap: str) -> None:
    """Needs the release's files, which `scripts/benchmark.py` takes from git."""
    from launch import ROOT
    from setting_up import CACHE

    from .measuring import row, table, this_blender

    def times_in(checkout: Path) -> dict[str, float]:
        printed = subprocess.check_output(this_blender().script_command(Path(__file__), [heightmap, str(checkout)]))
        return json.loads(printed.partition(b"Measured:")[2].splitlines()[0])

    checkouts = ROOT, CACHE / "release-0.7"
    ours, theirs = map(times_in, checkouts)
    tiny = "`generate` of a tiny grid, less Blender's own start"
    ours[tiny], theirs[tiny] = _tiny_grids(*checkouts)
    table("work", "now", "release 0.7", "ratio")
    for name, time in ours.items():
        row(name, f"{time:.2f} s", f"{theirs[name]:.2f} s", f"{time / theirs[name]:.2f}")


if __name__ == "__main__":
    scripts = Path(__file__).resolve().parent.parent
    sys.path[:0] = sys.argv[-1], str(scripts)
    with tempfile.TemporaryDirectory() as scratch:
        measured = _times(Path(scratch), sys.argv[-2], is_release=Path(sys.argv[-1]) != scripts.parent)
    print("Measured:", json.dumps(measured), flush=True)
