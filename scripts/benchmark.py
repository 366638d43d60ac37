"""Hex Terrain beside Blender's tools, in one run: python scripts/benchmark.py [columns|presets|voids] [HEIGHTMAP]"""

import sys
import tempfile
from pathlib import Path


def main(arguments: list[str]) -> int:
    import benchmark_cases
    import bpy
    import numpy as np
    from sample_island import island, write_png

    from hex_terrain_addon import registration

    registration.register()
    parts = [part for part in benchmark_cases.PARTS if part in arguments] or list(benchmark_cases.PARTS)
    files = [Path(each).absolute() for each in arguments if each not in parts]
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        heightmap = files[0] if files else Path(folder, "island.png")
        if not files:
            write_png(heightmap, island())
        for part in parts:
            benchmark_cases.PARTS[part](str(heightmap))
    return 0


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
    from launch import in_blender

    in_blender(__file__, main)
