"""What the installed extension adds to Blender's start."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import bpy
from launch import ROOT

from .measuring import in_turn, row, table

_TIMED = """
import addon_utils, time
start = time.perf_counter()
assert addon_utils.enable("bl_ext.user_default.hex_terrain", default_set=True)
print("Enabled in", time.perf_counter() - start)
"""


def _blender(preferences: Path, *arguments: str | Path) -> str:
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(preferences)}
    return subprocess.check_output([bpy.app.binary_path, *arguments], env=environment, text=True)


def start(heightmap: str) -> None:
    """Both sides have it installed, and one has it enabled."""
    if not bpy.app.binary_path:
        print("\nThe start is measured in the Blender program only.")
        return
    with tempfile.TemporaryDirectory() as folder:
        off, on, archive = (Path(folder, name) for name in ("off", "on", "built.zip"))
        _blender(off, "--command", "extension", "build", "--source-dir", ROOT, "--output-filepath", archive)
        for preferences, flags in ((off, ()), (on, ("--enable",))):
            _blender(preferences, "--command", "extension", "install-file", "--repo", "user_default", *flags, archive)
        own, ours = in_turn(21, *(partial(_blender, each, "--background") for each in (off, on)))
        printed = [_blender(off, "--background", "--python-expr", _TIMED) for _ in range(5)]
    enabling = sorted(float(each.partition("Enabled in")[2].split()[0]) for each in printed)[2]
    table("Blender's own start", "with Hex Terrain", "more", "enabling alone")
    row(f"{own:.3f} s", f"{ours:.3f} s", f"{ours / own - 1:.1%}", f"{enabling:.3f} s")
