"""Install the programs that the tests read exports with: python scripts/get_readers.py

They are assimp, Tiled's tmxrasterizer and the glTF validator. This needs root on Debian or Ubuntu; elsewhere, put the
first two and Node.js on PATH, and run it for the validator alone.
"""

import shutil
from pathlib import Path

from get_blender import CACHE, DEBIAN, find_blender, set_up

VALIDATOR = CACHE / "node_modules" / "gltf-validator"
_PACKAGES = {"assimp": "assimp-utils", "tmxrasterizer": "tiled", "node": "nodejs"}


def install(packages: list[str], root: Path | None = None) -> None:
    inside = ["chroot", str(root)] if root else []
    if packages:
        set_up(*inside, "apt-get", "update", "-qq")
        set_up(*inside, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


if __name__ == "__main__":
    if find_blender().command[0] == "bwrap":  # which sees only the programs in its own folder
        install([each for name, each in _PACKAGES.items() if not (DEBIAN / "usr/bin" / name).exists()], DEBIAN)
    else:
        install([each for name, each in _PACKAGES.items() if not shutil.which(name)])
    if not VALIDATOR.exists():
        install([] if shutil.which("npm") else ["npm"])
        set_up(shutil.which("npm") or "npm", "install", "--silent", "--prefix", CACHE, "gltf-validator@2.0.0-dev.3.10")
