"""Run the tests inside a real Blender: python scripts/run_tests.py [PYTEST ARGS]"""

import os
import subprocess
import sys
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
from get_blender import find_blender, with_display
from launch import ROOT, has_bpy, in_blender
from setting_up import CACHE, fill_once, pip_into

REQUIREMENTS = ROOT / "tests" / "requirements.txt"
PACKAGES = CACHE / f"test-packages-{zlib.crc32(REQUIREMENTS.read_bytes()):08x}"


def install_packages() -> None:
    wanted = "--no-deps", "--requirement", REQUIREMENTS
    fill_once(PACKAGES, "pytest and the readers that the tests use", lambda: pip_into(PACKAGES, *wanted))


def main(arguments: list[str]) -> int:
    sys.path.insert(0, str(PACKAGES))
    import pytest

    os.chdir(ROOT)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    status = int(pytest.main(arguments))
    sys.stdout.flush()
    os._exit(status)  # the bpy 4.2 module crashes in Python's shutdown once any property has had a callback


if __name__ == "__main__":
    install_packages()
    if not has_bpy():
        command = find_blender().script_command(Path(__file__), sys.argv[1:])
        sys.exit(subprocess.run(with_display(command), check=False).returncode)
    in_blender(__file__, main)
