"""Fetching what the scripts need into a cache folder. Needs only Python's standard library."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

CACHE = Path(os.environ.get("HEX_TERRAIN_CACHE") or Path.home() / ".cache" / "hex-terrain").absolute()


def set_up(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Setting up failed at: {shlex.join(map(str, command))}\nSee docs/development.md for other ways.")


def is_ready(folder: Path) -> bool:
    return (folder / ".ready").exists()


def fill_once(folder: Path, what: str, fill: Callable[[], None]) -> None:
    """A folder that was left half filled is started again."""
    if not is_ready(folder):
        print(f"Putting {what} in {folder}.", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        fill()
        (folder / ".ready").touch()


def pip_into(folder: Path, *arguments: str | Path) -> None:
    set_up(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *arguments)


def can_install() -> bool:
    return bool(shutil.which("apt-get")) and os.geteuid() == 0


def install(*packages: str, root: Path | None = None) -> None:
    """On this system, or in the Debian at `root`."""
    inside = ["chroot", str(root)] if root else []
    if packages:
        set_up(*inside, "apt-get", "update", "-qq")
        set_up(*inside, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def debian_packages(root: Path, suite: str, packages: Sequence[str], variant: str, processor: str = "") -> None:
    """Unpack them, with all that they need, into a folder of their own."""
    set_up("apt-get", "update", "-qq")
    set_up("apt-get", "install", "-y", "-qq", "mmdebstrap", "debian-archive-keyring")  # it needs what they recommend
    # This system's mirror, if it is Debian; mmdebstrap knows a default for the others.
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirror = subprocess.run(query, capture_output=True, text=True, check=False).stdout.split()[:1]
    options = [f"--variant={variant}", f"--include={','.join(packages)}", *[f"--arch={processor}"] * bool(processor)]
    # mmdebstrap's own apt does not read this system's settings.
    query = ["apt-config", "dump", "Acquire::Check-Valid-Until"]
    settings = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    options += [f"--aptopt={each}" for each in settings]
    set_up("mmdebstrap", *options, suite, root, *mirror)
