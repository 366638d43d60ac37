"""Install the programs that the tests read exports with: python scripts/get_readers.py

They are assimp, Tiled's tmxrasterizer, Mono, GDAL, poppler, librsvg, Godot and the glTF validator. This needs root on
Debian or Ubuntu; elsewhere, put the first six and Node.js on PATH, set $GODOT, and run it for the validator alone.
"""

import shutil

from get_blender import DEBIAN, find_blender
from get_godot import get_godot
from setting_up import CACHE, install, set_up

VALIDATOR = CACHE / "node_modules" / "gltf-validator"
_PACKAGES = {
    "assimp": "assimp-utils",
    "tmxrasterizer": "tiled",
    "node": "nodejs",
    "mcs": "mono-mcs",
    "gdaltransform": "gdal-bin",
    "pdftoppm": "poppler-utils",
    "rsvg-convert": "librsvg2-bin",
    "bwrap": "bubblewrap",
}


if __name__ == "__main__":
    install(*(each for name, each in _PACKAGES.items() if not shutil.which(name)))
    if find_blender().command[0] == "bwrap":  # which sees only the programs in its own folder
        install(*(each for name, each in _PACKAGES.items() if not (DEBIAN / "usr/bin" / name).exists()), root=DEBIAN)
    get_godot()
    if not VALIDATOR.exists():
        install(*["npm"] * (not shutil.which("npm")))
        set_up(shutil.which("npm") or "npm", "install", "--silent", "--prefix", CACHE, "gltf-validator@2.0.0-dev.3.10")
