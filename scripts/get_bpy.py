"""A Python that has one release series of the bpy module, in the cache folder. Needs only Python's standard library."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setting_up import CACHE, can_install, debian_packages, fill_once, install, pip_into, set_up

# Each wheel is built for one version of Python.
PYTHON_FOR_SERIES = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13", "5.3": "3.13"}
_NUMPY = {"3.11": "numpy==1.26.*", "3.13": "numpy>=2"}
_DEBIAN_WITH = {"3.11": "bookworm", "3.13": "trixie"}
_WHEELS_NEED = (
    *("libstdc++6", "libgomp1", "libgl1", "libegl1", "libsm6", "libice6"),
    *("libx11-6", "libxi6", "libxfixes3", "libxrender1", "libxxf86vm1", "libxkbcommon0"),
)
_PLAIN_BLAS = "OPENBLAS_CORETYPE=Nehalem", "OPENBLAS_NUM_THREADS=1"  # or 4.5 crashes in box64, one time out of five
# It passes calls on to native libraries, and wine needs the UTF-8 locale for names that are not ASCII.
_BOX64_NEEDS = "box64", "liblzma5", "libfontconfig1", "libgssapi-krb5-2", "libvulkan1", "libc-bin"
# Left to itself, box64 gives up exact rounding and NaNs for speed.
BOX64_SETTINGS = {"BOX64_LOG": "0", "BOX64_NOBANNER": "1", "BOX64_DYNAREC_FASTNAN": "0", "BOX64_DYNAREC_FASTROUND": "0"}
BOX64_SETTINGS["BOX64_EMULATED_LIBS"] = "libgomp.so.1"  # of which it passes too little on to the native one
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
    """An x86-64 Python with the libraries that the wheels need. Other processors emulate it."""
    root, folder = CACHE / f"python-{version}-amd64", CACHE / f"bpy-{series}-amd64"
    needed = f"python{version}", *_WHEELS_NEED
    fill_once(
        root, f"Python {version}", lambda: debian_packages(root, _DEBIAN_WITH[version], needed, "extract", "amd64")
    )
    wheels = ["--python-version", version, "--only-binary=:all:", "--ignore-requires-python"]
    wheels += [f"--platform={each}_x86_64" for each in ("manylinux_2_28", "manylinux2014")]
    wheels += [f"bpy=={series}.*", _NUMPY[version]]
    fill_once(folder, f"the bpy {series} module (about 1 GB)", lambda: pip_into(folder / "packages", *wheels))
    # box64 does not follow the search path of a library that another has loaded.
    folders = root / "lib/x86_64-linux-gnu", root / "usr/lib/x86_64-linux-gnu", folder / "packages/numpy.libs"
    libraries = ":".join(map(str, folders))
    launcher = folder / "python"  # which is made sys.executable, so that a test can start another
    command = ["env", f"PYTHONHOME={root / 'usr'}", f"PYTHONPATH={folder / 'packages'}", f"PYTHONEXECUTABLE={launcher}"]
    if HAS_WHEELS:
        command += _on_its_own_libraries(root, "x86_64")
    else:
        command += [
            f"BOX64_LD_LIBRARY_PATH={libraries}",
            *(f"{name}={value}" for name, value in BOX64_SETTINGS.items()),
            *_PLAIN_BLAS,
            f"BOX64_LD_PRELOAD={_gaps_filled(folder)}",
        ]
        command.append("BOX64_PREFER_EMULATED=1")  # this system's expat would crash
        command += [*_on_its_own_libraries(box64_root(), platform.machine()), str(box64_root() / "usr/bin/box64")]
    return write_launcher(launcher, [*command, str(root / f"usr/bin/python{version}")])


def write_launcher(path: Path, command: list[str]) -> Path:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
    path.chmod(0o755)
    return path


def _on_its_own_libraries(root: Path, processor: str) -> list[str]:
    """Return what starts a program of the Debian at `root`, whose C library may be newer than this system's."""
    folders = [root / each / f"{processor}-linux-gnu" for each in ("lib", "usr/lib")]
    loader = next(path for each in folders for path in each.glob("ld-linux-*.so.*"))
    return [str(loader), "--library-path", ":".join(map(str, folders))]


def _gaps_filled(bpy_folder: Path) -> Path:
    """Return the library that box64_gaps.c is built into, for the module in that folder."""
    folder = bpy_folder / "box64-gaps"
    library = folder / "gaps.so"

    def build() -> None:
        install("gcc-x86-64-linux-gnu", "libc6-dev-amd64-cross")
        folder.mkdir()
        source = Path(__file__).with_name("box64_gaps.c")
        definition = f'-DBPY_LIBRARIES="{bpy_folder / "packages/bpy/lib"}"'
        set_up("x86_64-linux-gnu-gcc", "-shared", "-fPIC", definition, "-o", library, source)

    fill_once(folder, "what box64 lacks", build)
    return library


def box64_root() -> Path:
    root = CACHE / "box64"  # Debian 13's own fails in wineboot
    fill_once(root, "Debian unstable's box64", lambda: debian_packages(root, "sid", _BOX64_NEEDS, "extract"))
    return root
