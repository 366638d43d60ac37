"""Run the tests in each supported version of Blender, as a bpy module.

python scripts/run_versions.py [SERIES ...] [PYTEST ARGS]     without a series: 4.2, 4.5, 5.2 and 5.3

The series `windows` is 4.5 for Windows, under wine.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import run_tests
from get_bpy import PYTHON_FOR_SERIES, python_with_bpy
from get_wine import windows_python

_WINDOWS = "windows"


def passes(series: str, python: Path, arguments: list[str], *, is_alone: bool) -> bool:
    """One version prints as it goes. Several each print when they have ended, so that their lines do not mix."""
    output = None if is_alone else subprocess.PIPE
    with tempfile.TemporaryDirectory() as folder:
        command = [str(python), run_tests.__file__, "--basetemp", folder, *arguments]
        passed = Path(folder, "passed")  # wine kills a process that is slow to end, and its status is then lost
        environment = os.environ | {run_tests.PASSED_FILE: str(passed)}
        done = subprocess.run(command, env=environment, stdout=output, stderr=subprocess.STDOUT, check=False)
        if not is_alone:
            sys.stdout.buffer.write(f"== Blender {series}\n".encode() + done.stdout)
            sys.stdout.flush()
        return passed.exists()


def main(arguments: list[str]) -> int:
    chosen = [each for each in arguments if each in (*PYTHON_FOR_SERIES, _WINDOWS)] or list(PYTHON_FOR_SERIES)
    pythons = [windows_python() if series == _WINDOWS else python_with_bpy(series) for series in chosen]
    run_tests.install_packages()
    os.environ[run_tests.WORKERS] = str(max(run_tests.count_workers() // len(chosen), 1))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        run = partial(passes, arguments=[each for each in arguments if each not in chosen], is_alone=len(chosen) == 1)
        outcomes = dict(zip(chosen, pool.map(run, chosen, pythons), strict=True))
    print("; ".join(f"Blender {series}: {'passes' if passed else 'FAILS'}" for series, passed in outcomes.items()))
    return 0 if all(outcomes.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
