"""Run the tests inside a real Blender: python scripts/run_tests.py [PYTEST ARGS]

A Blender for each core shares them out by file. HEX_TERRAIN_WORKERS=1 runs them in one, as a debugger needs.
"""

import os
import subprocess
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, STDOUT

sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender leaves a script's folder out
from get_blender import find_blender, with_display
from launch import ROOT, arguments_given, has_bpy, in_blender
from setting_up import CACHE, fill_once, pip_into

REQUIREMENTS = ROOT / "tests" / "requirements.txt"
PACKAGES = CACHE / f"test-packages-{zlib.crc32(REQUIREMENTS.read_bytes()):08x}"
WORKERS = "HEX_TERRAIN_WORKERS"
PASSED_FILE = "HEX_TERRAIN_PASSED_FILE"  # for a caller that cannot trust the exit status
_MOST_WORKERS = 4  # each may need 4 GB
_SHARED_FOLDER = "HEX_TERRAIN_SHARED_RUN"  # is set in a worker


def install_packages() -> None:
    wanted = "--no-deps", "--requirement", REQUIREMENTS
    fill_once(PACKAGES, "pytest and the readers that the tests use", lambda: pip_into(PACKAGES, *wanted))


def run_here(arguments: list[str]) -> int:
    sys.path.insert(0, str(PACKAGES))
    import pytest
    from sharing import Sharing

    os.chdir(ROOT)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    folder = os.environ.pop(_SHARED_FOLDER, None)
    status = int(pytest.main(arguments, plugins=[Sharing(Path(folder))] if folder else []))
    sys.stdout.flush()
    os._exit(status)  # the bpy 4.2 module crashes in Python's shutdown once any property has had a callback


def run_shared(command: list[str], workers: int) -> int:
    """Start that many workers. The first prints as it goes, and the others when all have ended."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(workers) as pool:
        environment = os.environ | {_SHARED_FOLDER: folder}

        def work_quietly() -> subprocess.CompletedProcess[bytes]:
            return subprocess.run(command, env=environment, stdout=PIPE, stderr=STDOUT, check=False)

        others = [pool.submit(work_quietly) for _ in range(workers - 1)]
        status = subprocess.run(command, env=environment, check=False).returncode
        for other in others:
            sys.stdout.buffer.write(other.result().stdout)
            status = status or other.result().returncode
    return status


def worker_command() -> list[str]:
    arguments = arguments_given(is_program=False)
    if has_bpy():
        return [sys.executable, __file__, *arguments]
    return find_blender().script_command(Path(__file__), arguments)


def count_workers() -> int:
    return int(os.environ.get(WORKERS) or min(os.cpu_count() or 1, _MOST_WORKERS))


if __name__ == "__main__":
    install_packages()
    if _SHARED_FOLDER in os.environ or "bpy" in sys.modules:
        in_blender(__file__, run_here)
    outcome = run_shared(with_display(worker_command()), count_workers())
    if PASSED_FILE in os.environ and not outcome:
        Path(os.environ[PASSED_FILE]).touch()
    sys.exit(outcome)
