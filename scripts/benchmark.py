"""Hex Terrain beside Blender's tools, in one run: python scripts/benchmark.py [PART ...] [HEIGHTMAP]

The parts are columns, presets, smooth, obj, scaling, start, voids, paths, tools, worlds, erosion, chunks, scenery,
release, godot, places and features.
Those that measure memory need Linux.
"""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
from get_blender import find_blender
from launch import ROOT, has_bpy, in_blender
from setting_up import CACHE, fill_once, pip_into

SCIPY = "scipy==1.15.3"  # works with numpy 1.26 and 2


def _scipy_folder(python: str) -> Path:
    return CACHE / f"scipy-for-python-{python}"


def fetch_scipy() -> None:
    """For Blender's Python, which may have no pip."""
    asking = find_blender().script_command(Path(__file__), ["--python-version"])
    python = re.findall(r"^Python (\S+)$", subprocess.check_output(asking, text=True), re.M)[0]
    if not _scipy_folder(python).exists():
        print(f"Putting {SCIPY} in {_scipy_folder(python)}.", file=sys.stderr)
        options = ["--no-deps", "--only-binary=:all:", "--python-version", python]
        pip_into(_scipy_folder(python), *options, SCIPY)


def fetch_release() -> None:
    def unpack() -> None:
        with tarfile.open(
            fileobj=io.BytesIO(subprocess.check_output(["git", "-C", ROOT, "archive", "d362c97"]))
        ) as archive:
            archive.extractall(CACHE / "release-0.7")

    fill_once(CACHE / "release-0.7", "release 0.7", unpack)


def main(arguments: list[str]) -> int:
    python = "{}.{}".format(*sys.version_info)
    if arguments == ["--python-version"]:
        print("Python", python)
        return 0
    sys.path.append(str(_scipy_folder(python)))
    import bpy
    import numpy as np
    from benchmarks import (
        exports,
        features,
        godot,
        measuring,
        meshes,
        places,
        playtest,
        release,
        scaling,
        starting,
        voids,
        worlds,
    )
    from sample_island import island, write_png

    from hex_terrain_addon import registration

    registration.register()
    if arguments[:1] == [measuring.ALONE]:
        measuring.answer_alone(arguments[1:])
        return 0
    targets = meshes.columns, meshes.presets, meshes.smooth, exports.obj, scaling.scaling, starting.start
    others = voids.voids, playtest.paths, playtest.tools, worlds.worlds, worlds.changes, worlds.erosion, exports.chunks
    last = exports.baking, exports.scenery, release.release, godot.godot, places.places, features.features
    cases = {each.__name__: each for each in (*targets, *others, *last)}
    parts = [part for part in cases if part in arguments] or list(cases)
    files = [Path(each).absolute() for each in arguments if each not in parts]
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        heightmap = files[0] if files else Path(folder, "island.png")
        if not files:
            write_png(heightmap, island())
        for part in parts:
            cases[part](str(heightmap))
    return 0


if __name__ == "__main__":
    if not has_bpy():
        fetch_scipy()
        fetch_release()
    in_blender(__file__, main)
