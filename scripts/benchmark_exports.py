"""The benchmark's part on chunked export. Run as a script, it makes one export and prints its peak memory."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
from get_blender import Blender
from launch import in_blender

_MARK = "Peak:"


def _measured(arguments: list[str]) -> tuple[float, float]:
    """Megabytes and seconds, in a Blender of its own."""
    import bpy

    blender = Blender((bpy.app.binary_path or sys.executable,), is_program=bool(bpy.app.binary_path))
    printed = subprocess.check_output(blender.script_command(Path(__file__), arguments), text=True)
    megabytes, seconds = printed.partition(_MARK)[2].split()[:2]
    return float(megabytes), float(seconds)


def chunks(heightmap: str) -> None:
    print("\nPeak memory of generate -o map.obj, whole and with --chunk-size 32 --lods full quarter (Linux only)")
    print("| Style | Cells | Whole | Chunked | Time, chunked |\n|---|---|---|---|---|")
    for style, sides in (("smooth", (128, 405)), ("columns", (316, 1000))):
        for side in sides if sys.platform == "linux" else ():
            with tempfile.TemporaryDirectory() as folder:
                command = f"generate --style {style} --columns {side} --rows {side} --heightmap".split()
                command += [heightmap, "-o", str(Path(folder, "map.obj"))]
                whole, _ = _measured(command)
                chunked, seconds = _measured([*command, "--chunk-size", "32", "--lods", "full", "quarter"])
            print(f"| {style.title()} | {side**2:,} | {whole:,.0f} MB | {chunked:,.0f} MB | {seconds:.1f} s |")


def _export(arguments: list[str]) -> int:
    from hex_terrain_addon.cli.main import main

    start, status = time.perf_counter(), main(arguments)
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(_MARK, int(kilobytes) / 1024, time.perf_counter() - start)
    return status


PARTS = {"chunks": chunks}

if __name__ == "__main__":
    in_blender(__file__, _export)
