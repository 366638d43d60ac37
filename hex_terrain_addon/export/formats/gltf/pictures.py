"""Putting pictures into a GLB after it is written.

Blender's exporter decodes every picture that it copies. So it gets stand-ins, and the pictures are packed meanwhile.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..png import as_png
from .document import Document

_MIME_TYPES = {".png": "image/png", ".jpg": "image/jpeg"}


def write_stand_in(path: Path) -> None:
    path.write_bytes(as_png(np.full((1, 1, 4), 128, np.uint8)))


def replace_stand_ins(document: Document, pictures: Mapping[str, Path]) -> None:
    """`pictures` holds the file that takes each stand-in's place, by the stem of the stand-in's name."""
    for image in document.tree.get("images", []):
        picture = pictures.get(image["name"])
        if picture:
            image["name"] = picture.stem
            image["mimeType"] = _MIME_TYPES[picture.suffix]
            document.views[image["bufferView"]] = memoryview(picture.read_bytes())
