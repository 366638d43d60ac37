"""A Python that has one release series of the bpy module, in the cache folder. Needs only Python's standard library."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setting_up import CACHE, can_install, debian_packages, fill_once, pip_into, set_up

# Each wheel is built for one version of Python.
PYTHON_FOR_SERIES = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13", "5.3": "3.13"}
_NUMPY = {"3.11": "numpy==1.26.*", "3.13": "numpy>=2"}
_DEBIAN_WITH = {"3.11": "bookworm", "3.13": "trixie"}
_WHEELS_NEED = (
    *("libstdc++6", "libgomp1", "libgl1", "libegl1", "libsm6", "libice6"),
    *("libx11-6", "libxi6", "libxfixes3", "libxrender1", "libxxf86vm1", "libxkbcommon0"),
)
HAS_WHEELS = sys.platform != "linux" or platform.machine() == "x86_64"


def python_with_bpy(series: str) -> Path:
    version = PYTHON_FOR_SERIES[series]
    if can_install():
        return _in_debians_python(series, version)
    if HAS_WHEELS and (python := _installed_python(version)):
        return _in_a_virtual_environment(series, version, python)
    sys.exit(
        f"bpy {series} needs Python {version} on Windows, macOS or x86-64 Linux, or else root on Debian or Ubuntu. "
        "To use the Blender program instead, install it from blender.org and set $BLENDER."
    )


def _installed_python(version: str) -> list[str] | None:
    for command in ([sys.executable], [f"python{version}"], ["py", f"-{version}"]):
        if shutil.which(command[0]):
            printed = subprocess.run([*command, "--version"], capture_output=True, text=True, check=False).stdout
            if printed.startswith(f"Python {version}."):
                return command
    return None


def _in_a_virtual_environment(series: str, version: str, base: list[str]) -> Path:
    folder = CACHE / f"bpy-{series}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def fill() -> None:
        set_up(*base, "-m", "venv", folder)
        set_up(python, "-m", "pip", "install", "--quiet", f"bpy=={series}.*", _NUMPY[version])

    fill_once(folder, f"the bpy {series} module (about 1 GB)", fill)
    return python


def _in_debians_python(series: str, version: str) -> Path:
    """An x86-64 Python with the libraries that the wheels need. Other processors emulate it, about 20 times slower."""
    root, folder = CACHE / f"python-{version}-amd64", CACHE / f"bpy-{series}-amd64"
    needed = f"python{version}", *_WHEELS_NEED
    fill_once(
        root, f"Python {version}", lambda: debian_packages(root, _DEBIAN_WITH[version], needed, "extract", "amd64")
    )
    wheels = ["--python-version", version, "--only-binary=:all:", "--ignore-requires-python"]
    wheels += [f"--platform={each}_x86_64" for each in ("manylinux_2_28", "manylinux2014")]
    wheels += [f"bpy=={series}.*", _NUMPY[version]]
    fill_once(folder, f"the bpy {series} module (about 1 GB)", lambda: pip_into(folder / "packages", *wheels))
    libraries = [root / each / "x86_64-linux-gnu" for each in ("lib", "usr/lib")]
    loader = next(path for each in libraries if (path := each / "ld-linux-x86-64.so.2").exists())
    launcher = folder / "python"  # which --argv0 makes sys.executable, so that a test can start another
    command = ["env", f"PYTHONHOME={root / 'usr'}", f"PYTHONPATH={folder / 'packages'}", *_emulator(), loader]
    command += ["--library-path", ":".join(map(str, libraries)), "--argv0", launcher, root / f"usr/bin/python{version}"]
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n', encoding="utf-8")
    launcher.chmod(0o755)
    return launcher


def _emulator() -> list[str]:
    if HAS_WHEELS:
        return []
    root = CACHE / "qemu"  # Debian 12's own cannot load bpy 5.3
    fill_once(root, "Debian 13's qemu", lambda: debian_packages(root, "trixie", ["qemu-user"], "extract"))
    return [str(root / "usr/bin/qemu-x86_64"), "-cpu", "max"]
