"""Find a Blender 4.2 or later, or put one in a cache folder. Needs only Python's standard library.

python scripts/get_blender.py [BLENDER ARGS]     runs that Blender
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

OLDEST = (4, 2)
CACHE = Path(os.environ.get("HEX_TERRAIN_CACHE") or Path.home() / ".cache" / "hex-terrain").absolute()
DEBIAN = CACHE / "debian"
# Each bpy wheel is built for one version of Python; these are the long-term releases.
BPY_FOR_PYTHON = {(3, 11): "4.5", (3, 13): "5.2"}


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
    if chosen := os.environ.get("BLENDER"):
        if not _is_recent(chosen):
            sys.exit(f"$BLENDER is '{chosen}', which does not run as Blender 4.2 or later.")
        return Blender((chosen,))
    for candidate in _installed():
        if _is_recent(candidate):
            return Blender((candidate,))
    if (DEBIAN / ".ready").exists() or (shutil.which("apt-get") and os.geteuid() == 0):
        return _debian_blender()
    return _bpy_wheel()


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


def set_up(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Setting up failed at: {shlex.join(map(str, command))}\nSee docs/development.md for other ways.")


def _debian_blender() -> Blender:
    """Debian 13's build in a folder of its own, which also serves Arm and systems whose own Blender is too old."""
    root = DEBIAN
    if not (root / ".ready").exists() or not shutil.which("bwrap"):
        print(
            f"No Blender 4.2+ found. Putting Debian 13's in {root} (about 1.2 GB), "
            "with the system packages mmdebstrap and bubblewrap to unpack and run it.",
            file=sys.stderr,
        )
        set_up("apt-get", "update", "-qq")
        set_up("apt-get", "install", "-y", "-qq", "mmdebstrap", "bubblewrap", "debian-archive-keyring")
    if not (root / ".ready").exists():
        shutil.rmtree(root, ignore_errors=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        packages = "--include=blender,python3-numpy,python3-requests"
        set_up("mmdebstrap", "--variant=apt", packages, "trixie", root, *_debian_mirror())
        (root / "etc" / "mtab").symlink_to("/proc/mounts")  # Blender complains without it
        (root / ".ready").touch()
    swapped = [word for folder in ("usr", "etc") for word in ("--ro-bind", str(root / folder), f"/{folder}")]
    sandbox = ("bwrap", "--die-with-parent", "--dev-bind", "/", "/", *swapped, "--setenv", "PATH", "/usr/bin")
    return Blender((*sandbox, "/usr/bin/blender"))


def _debian_mirror() -> list[str]:
    """The mirror that this system uses, if it is Debian; mmdebstrap knows a default for the others."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.run(query, capture_output=True, text=True, check=False).stdout.split()[:1]


def _bpy_wheel() -> Blender:
    series = BPY_FOR_PYTHON.get(sys.version_info[:2])
    if series is None or (sys.platform == "linux" and platform.machine() != "x86_64"):
        sys.exit(
            "No Blender 4.2+ found. Install it from blender.org and set $BLENDER; or, to have one fetched, run this "
            "as root on Debian or Ubuntu, or with Python 3.11 or 3.13 on Windows, macOS or x86-64 Linux."
        )
    folder = CACHE / f"bpy-{series}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / ".ready").exists():
        print(f"No Blender 4.2+ found. Putting the bpy {series} module in {folder} (about 1 GB).", file=sys.stderr)
        set_up(sys.executable, "-m", "venv", "--clear", folder)
        set_up(python, "-m", "pip", "install", "--quiet", f"bpy=={series}.*")
        (folder / ".ready").touch()
    return Blender((str(python),), is_program=False)


if __name__ == "__main__":
    blender = find_blender()
    if not blender.is_program:
        sys.exit("Only the bpy module is at hand; install Blender and set $BLENDER.")
    sys.exit(subprocess.run([*blender.command, *sys.argv[1:]], check=False).returncode)
