"""Pixels as a bare TIFF, which Blender reads ten times as fast as a Targa and four times as fast as a BMP."""

import struct
from pathlib import Path

from ...base.arrays import Ints
from ...heightmaps.read.pictures import tiff_tags as tag

_LONG = 4
_PIXELS_AT = 128  # past the header and the tags
_UNPACKED = 1
_RGB = 2


def write_tiff(pixels: Ints, path: Path) -> None:
    """Take uint8 (rows, columns, 3), with row 0 at the bottom."""
    rows, columns, channels = pixels.shape
    strip_offset, strip_size = tag.STRIPS
    tags = {
        tag.WIDTH: columns,
        tag.HEIGHT: rows,
        tag.BITS: 8,
        tag.COMPRESSION: _UNPACKED,
        tag.PHOTOMETRIC: _RGB,
        strip_offset: _PIXELS_AT,
        tag.SAMPLES: channels,
        tag.STRIP_ROWS: rows,
        strip_size: pixels.size,
    }
    header = struct.pack("<2sHIH", b"II", 42, 8, len(tags))
    header += b"".join(struct.pack("<HHII", number, _LONG, 1, value) for number, value in tags.items())
    with path.open("wb") as file:
        file.write(header.ljust(_PIXELS_AT, b"\0"))
        file.writelines(row.tobytes() for row in pixels[::-1])
