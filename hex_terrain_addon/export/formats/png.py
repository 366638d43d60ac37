"""PNG files of bytes, written several times faster than through a Blender image."""

import struct
import zlib

import numpy as np

from ...base.arrays import Ints
from ...base.memory import check_memory
from ..palette import with_palette

_UNFILTERED, _FROM_ABOVE = 0, 2  # the second stores each row's difference from the last
_RGB, _INDEXED, _RGBA = 2, 3, 6


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))


def as_png(pixels: Ints) -> bytes:
    """Take uint8 (rows, columns, 3 or 4), with row 0 at the bottom."""
    rows, columns, channels = pixels.shape
    check_memory(12 * rows * columns, f"A picture of {columns:,} by {rows:,} needs", "make it smaller")
    values = pixels[::-1].reshape(rows, -1)
    lines = np.full((rows, 1 + columns * channels), _FROM_ABOVE, np.uint8)
    lines[:, 1:] = values
    lines[1:, 1:] -= values[:-1]
    return _file(lines, columns, _RGBA if channels == 4 else _RGB, zlib.Z_RLE, {})


def as_indexed_png(pixels: Ints) -> bytes:
    """Return the picture in the 256 colours that suit it best. It is uint8 (rows, columns, 4), as for `as_png`."""
    palette, index = with_palette(pixels)
    lines = np.insert(index[::-1], 0, _UNFILTERED, axis=1)
    tables = {b"PLTE": palette[:, :3].tobytes(), b"tRNS": palette[:, 3].tobytes()}
    return _file(lines, pixels.shape[1], _INDEXED, zlib.Z_DEFAULT_STRATEGY, tables)


def _file(lines: Ints, columns: int, kind: int, strategy: int, tables: dict[bytes, bytes]) -> bytes:
    packer = zlib.compressobj(1, strategy=strategy)
    chunks = {
        b"IHDR": struct.pack(">2I5B", columns, len(lines), 8, kind, 0, 0, 0),
        **tables,
        b"IDAT": packer.compress(lines.data) + packer.flush(),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*each) for each in chunks.items())
