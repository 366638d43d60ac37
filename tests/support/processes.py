"""A second Blender, for what would harm this one or depends on a fresh start."""

import subprocess
import sys

import bpy
from get_blender import Blender

from .pictures import ROOT

_START = f"import os, sys\nsys.path.insert(0, {str(ROOT)!r})\nimport bpy\n"
_END = "\nsys.stdout.flush()\nos._exit(0)\n"  # the bpy 4.2 module crashes in Python's shutdown


def in_another_blender(code, folder):
    """It can import the add-on, which is not enabled."""
    (script := folder / "script.py").write_text(_START + code + _END, encoding="utf-8")
    blender = Blender((bpy.app.binary_path or sys.executable,), is_program=bool(bpy.app.binary_path))
    return subprocess.run(blender.script_command(script, []), cwd=folder, capture_output=True, text=True, timeout=900)
