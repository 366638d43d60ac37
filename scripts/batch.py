"""Hex Terrain's command line, from a checkout with nothing installed.

blender --background --python scripts/batch.py -- ARGS
python scripts/batch.py -- ARGS
"""

import signal
import sys
from pathlib import Path


def main(arguments: list[str]) -> int:
    from hex_terrain_addon.cli.process import run_process

    return run_process(arguments)


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
    from get_blender import find_blender
    from launch import has_bpy, in_blender

    if not has_bpy():
        find_blender()  # any download can still be stopped
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Blender hears Ctrl-C too, and must be left to tidy up
    in_blender(__file__, main)
