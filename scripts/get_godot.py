"""Put Debian's Godot 4 in a cache folder: python scripts/get_godot.py [GODOT ARGS]

This needs root on Debian or Ubuntu. Elsewhere, install Godot and set $GODOT.
"""

import os
import shutil
import subprocess
import sys

from setting_up import CACHE, debian_packages, fill_once, install, is_ready

FOLDER = CACHE / "godot"
_PACKAGES = "godot libgl1-mesa-dri mesa-vulkan-drivers libvulkan1 libgl1 libegl1 libgles2 libxcursor1 libxinerama1"
_PACKAGES += " libxi6 libxrandr2 libxkbcommon0 libfontconfig1 ca-certificates"


def godot_command() -> list[str] | None:
    if chosen := os.environ.get("GODOT"):
        return [chosen]
    if not (is_ready(FOLDER) and shutil.which("bwrap")):
        return None
    swapped = [word for folder in ("usr", "etc") for word in ("--ro-bind", str(FOLDER / folder), f"/{folder}")]
    path = ("--setenv", "PATH", "/usr/bin:/usr/games")
    return ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *swapped, *path, "godot"]


def get_godot() -> list[str]:
    if not os.environ.get("GODOT"):
        install(*["bubblewrap"] * (not shutil.which("bwrap")))
        fill_once(FOLDER, "Debian's Godot", lambda: debian_packages(FOLDER, "forky", _PACKAGES.split(), "apt"))
    return godot_command() or []


if __name__ == "__main__":
    sys.exit(subprocess.run([*get_godot(), *sys.argv[1:]], check=False).returncode)
