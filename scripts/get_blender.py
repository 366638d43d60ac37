"""Find a Blender 4.2 or later, or put one in a cache folder. Needs only Python's standard library.

python scripts/get_blender.py [BLENDER ARGS]     runs that Blender

With HEX_TERRAIN_DEBIAN=sid, it is the newest Blender program that Debian has, whatever else is installed.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from get_bpy import python_with_bpy
from setting_up import CACHE, can_install, debian_packages, fill_once, install, is_ready

OLDEST = (4, 2)
_STABLE_SUITE = "trixie"
_SUITE = os.environ.get("HEX_TERRAIN_DEBIAN", "")
DEBIAN = CACHE / (f"debian-{_SUITE}" if _SUITE else "debian")


@dataclass(frozen=True)
class Blender:
    command: tuple[str, ...]
    is_program: bool = True  # otherwise it is a Python that has the bpy module

    def script_command(self, script: Path, arguments: Sequence[str]) -> list[str]:
        flags = ["--background", "--factory-startup", "--python-exit-code", "1", "--python"] if self.is_program else []
        return [*self.command, *flags, str(script), "--", *arguments]

    def run(self, script: Path, arguments: Sequence[str]) -> int:
        return subprocess.run(self.script_command(script, arguments), check=False).returncode


def with_display(command: Sequence[str]) -> list[str]:
    """The command under a virtual screen, where there is no real one and Xvfb is installed."""
    if os.environ.get("DISPLAY") or not shutil.which("xvfb-run"):
        return list(command)
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", *command]


def find_blender() -> Blender:
    if _SUITE:
        if not (is_ready(DEBIAN) or can_install()):
            sys.exit("$HEX_TERRAIN_DEBIAN needs root on Debian or Ubuntu; elsewhere, install Blender and set $BLENDER.")
        return _debian_blender()
    if chosen := os.environ.get("BLENDER"):
        if not _is_recent(chosen):
            sys.exit(f"$BLENDER is '{chosen}', which does not run as Blender 4.2 or later.")
        return Blender((chosen,))
    for candidate in _installed():
        if _is_recent(candidate):
            return Blender((candidate,))
    if is_ready(DEBIAN) or can_install():
        return _debian_blender()
    long_term = "4.5" if sys.version_info[:2] == (3, 11) else "5.2"
    return Blender((str(python_with_bpy(long_term)),), is_program=False)


def _installed() -> list[str]:
    on_path = shutil.which("blender")
    program_files = Path(os.environ.get("PROGRAMFILES", "C:/Program Files"))
    found = [
        *program_files.glob("Blender Foundation/Blender */blender.exe"),
        *Path("/Applications").glob("Blender*.app/Contents/MacOS/Blender"),
    ]
    return ([on_path] if on_path else []) + [str(path) for path in sorted(found, reverse=True)]


def _is_recent(program: str) -> bool:
    try:
        output = subprocess.run([program, "--version"], capture_output=True, check=False).stdout
    except OSError:
        return False
    version = re.search(rb"Blender (\d+)\.(\d+)", output)
    return version is not None and (int(version[1]), int(version[2])) >= OLDEST


def _unpack_blender() -> None:
    packages = ["blender", "python3-numpy", "python3-requests", "python3-cattr", "libgl1-mesa-dri", "libegl1", "libgl1"]
    debian_packages(DEBIAN, _SUITE or _STABLE_SUITE, packages, "apt")
    (DEBIAN / "etc" / "mtab").symlink_to("/proc/mounts")  # Blender complains without it


def _debian_blender() -> Blender:
    """Debian's build in a folder of its own, which also serves Arm and systems whose own Blender is too old."""
    if not shutil.which("bwrap"):
        install("bubblewrap")
    fill_once(DEBIAN, "Debian's Blender (about 1.2 GB)", _unpack_blender)
    swapped = [word for folder in ("usr", "etc") for word in ("--ro-bind", str(DEBIAN / folder), f"/{folder}")]
    sandbox = ("bwrap", "--die-with-parent", "--dev-bind", "/", "/", *swapped, "--setenv", "PATH", "/usr/bin")
    return Blender((*sandbox, "/usr/bin/blender"))


if __name__ == "__main__":
    blender = find_blender()
    if not blender.is_program:
        sys.exit("Only the bpy module is at hand; install Blender and set $BLENDER.")
    sys.exit(subprocess.run([*blender.command, *sys.argv[1:]], check=False).returncode)
