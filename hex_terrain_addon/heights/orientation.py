"""Pictures that are stored turned or mirrored, which viewers put right and Blender does not."""

import io
from contextlib import suppress
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from .tiff_tags import read_tiff_tags

_EXIF, _START_OF_SCAN, _END_OF_IMAGE = b"\xff\xe1", b"\xff\xda", b"\xff\xd9"


def upright(values: NDArray, orientation: int) -> NDArray:
    """Apply a TIFF or Exif orientation, 1 to 8, to an array whose first row is the stored picture's last."""
    shown = values[::-1].T if orientation in (5, 6, 7, 8) else values[::-1]
    rows, columns = -1 if orientation in (3, 4, 7, 8) else 1, -1 if orientation in (2, 3, 6, 7) else 1
    return np.ascontiguousarray(shown[::-rows, ::columns])


def jpeg_orientation(file: BinaryIO) -> int:
    """1 for any other kind of file. Refuses a JPEG that is cut short, whose missing part Blender would make grey."""
    file.seek(0)
    if file.read(2) != b"\xff\xd8":
        return 1
    orientation = 1
    while (marker := file.read(2)).startswith(b"\xff") and marker != _START_OF_SCAN:
        segment = file.read(max(int.from_bytes(file.read(2)) - 2, 0))
        if marker == _EXIF and segment.startswith(b"Exif\0\0"):
            with suppress(TerrainError):  # damaged metadata does not spoil the pixels
                tags = read_tiff_tags(io.BytesIO(segment[6:]))
                orientation = tags.orientation if tags else 1
    if _END_OF_IMAGE not in file.read():
        raise TerrainError("the JPEG is damaged or cut short.")
    return orientation
