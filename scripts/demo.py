"""Make the sample heightmap and turn it into terrain: python scripts/demo.py [FOLDER]"""

import sys
from pathlib import Path


def main(arguments: list[str]) -> int:
    from sample_island import island, write_png

    from hex_terrain_addon.cli.process import run_process

    folder = Path(arguments[0] if arguments else "out")
    folder.mkdir(parents=True, exist_ok=True)
    write_png(folder / "island.png", island())
    outputs = [f"--output={folder / 'island'}{ending}" for ending in (".obj", ".json", ".blend")]
    return run_process(["generate", f"--heightmap={folder / 'island.png'}", "--resolution=quarter", *outputs])


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
    from launch import in_blender

    in_blender(__file__, main)
