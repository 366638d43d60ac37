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


def _times(folder: Path, heightmap: str) -> dict[str, float]:
    from hex_terrain_addon import registration
    from hex_terrain_addon.cli.main import main
    from hex_terrain_addon.settings.formats import format_for

    def world(seed: int) -> None:
        ops.hex_terrain.generate(
            preset="CONTINENTS",
            columns=110,
            rows=90,
            style="TERRACED",
            erosion=True,
            rivers=True,
            scenery=True,
            seed=seed,
        )

    def another_seed(_: int) -> None:
        ops.hex_terrain.new_seed()

    def from_picture(_: int) -> None:
        ops.hex_terrain.generate(heightmap=heightmap)

    def glb(_: int) -> None:
        ops.hex_terrain.export(filepath=str(folder / "map.glb"), color_texture=True, cell_texture=True)

    def exporter(name: str, earlier: str = "") -> Callable[[int], object]:
        """A release that lacks the format writes the `earlier` one."""
        path = folder / (name if format_for(folder / name) else earlier)
        return lambda _: ops.hex_terrain.export(filepath=str(path))

    def batch(number: int) -> None:
        seeds = list(range(30 * number, 30 * number + 30))
        (folder / "jobs.toml").write_text(f'[[jobs]]\npreset = "island"\nseed = {seeds}\noutput = "{{seed}}.json"')
        main(["batch", str(folder / "jobs.toml")])

    registration.register()
    found = {}
    for name, work in (
        ("A batch of 30 worlds to JSON", batch),  # first, while the file is as empty as on the command line
        ("Another seed for a Random World", another_seed),
        ("A 110 x 90 Terraced world with erosion, rivers and scenery", world),
        ("The heightmap, with no options", from_picture),
        ("A GLB with its textures, 2,500 cells", glb),
        ("The same as a PDF, beside a flat PNG", exporter("map.pdf", "map.map.png")),
        ("The same as a 3MF, beside an STL", exporter("map.3mf", "map.stl")),
    ):
        if work is glb:
            ops.hex_terrain.generate(preset="ISLAND", columns=50, rows=50, rivers=True)
        if work is another_seed:
            random.seed(1)  # so that both releases get the same presets
            ops.hex_terrain.random_world()
        times = []
        for number in range(9 if work is another_seed else 3):
            start = perf_counter()
            work(number)
            bpy.context.evaluated_depsgraph_get()
            times.append(perf_counter() - start)
        found[name] = median(times)
    return found


def release(heightmap: str) -> None:
    """Needs the release's files, which `scripts/benchmark.py` takes from git."""
    from launch import ROOT
    from setting_up import CACHE

    from .measuring import row, table, this_blender

    printed = (
        subprocess.check_output(this_blender().script_command(Path(__file__), [heightmap, str(each)]))
        for each in (ROOT, CACHE / "release-0.7")
    )
    ours, theirs = (json.loads(each.partition(b"Measured:")[2].splitlines()[0]) for each in printed)
    table("work", "now", "release 0.7", "ratio")
    for name, time in ours.items():
        row(name, f"{time:.2f} s", f"{theirs[name]:.2f} s", f"{time / theirs[name]:.2f}")


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[-1])
    with tempfile.TemporaryDirectory() as scratch:
        print("Measured:", json.dumps(_times(Path(scratch), sys.argv[-2])), flush=True)
