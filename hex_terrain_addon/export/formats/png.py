"""PNG files of bytes, written several times faster than through a Blender image."""

import struct
import zlib

import numpy as np

from ...base.arrays import Ints
from ...base.memory import check_memory
from ...base.threads import in_threads

_UNFILTERED, _FROM_ABOVE = 0, 2  # the second stores each row's difference from the last
_RGB = 2
_INDEXED = 3
_RGBA = 6
_BAND = 1_000_000  # bytes that one thread packs at a time
_ZLIB_HEADER = b"\x78\x01"


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))


def as_png(pixels: Ints) -> bytes:
    """Take uint8 (rows, columns, 3 or 4), with row 0 at the bottom."""
    rows, columns, channels = pixels.shape
    check_memory(12 * rows * columns, f"A picture of {columns:,} by {rows:,} needs", "make it smaller")
    values = pixels[::-1].reshape(rows, -1)
    lines = np.empty((rows, 1 + columns * channels), np.uint8)
    lines[:, 0] = _FROM_ABOVE
    lines[0, 1:] = values[0]
    np.subtract(values[1:], values[:-1], out=lines[1:, 1:])
    return _file(lines, columns, _RGBA if channels == 4 else _RGB, zlib.Z_RLE, {})


def as_indexed_png(palette: Ints, index: Ints) -> bytes:
    """Take a uint8 (colours, 4) palette, and uint8 (rows, columns) indices into it, with row 0 at the bottom."""
    lines = np.insert(index[::-1], 0, _UNFILTERED, axis=1)
    tables = {b"PLTE": palette[:, :3].tobytes(), b"tRNS": palette[:, 3].tobytes()}
    return _file(lines, index.shape[1], _INDEXED, zlib.Z_DEFAULT_STRATEGY, tables)


def _file(lines: Ints, columns: int, kind: int, strategy: int, tables: dict[bytes, bytes]) -> bytes:
    chunks = {
        b"IHDR": struct.pack(">2I5B", columns, len(lines), 8, kind, 0, 0, 0),
        **tables,
        b"IDAT": _deflated(lines.ravel().data, strategy),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*each) for each in chunks.items())


def _deflated(data: memoryview, strategy: int) -> bytes:
    """Return a zlib stream. A band that is flushed ends on a whole byte, so bands are packed apart and joined."""

    def pack(start: int) -> bytes:
        packer = zlib.compressobj(1, wbits=-zlib.MAX_WBITS, strategy=strategy)
        is_last = start + _BAND >= len(data)
        packed = packer.compress(data[start : start + _BAND])
        return packed + packer.flush(zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH)

    bands = in_threads(pack, range(0, len(data), _BAND))
    return b"".join((_ZLIB_HEADER, *bands, struct.pack(">I", zlib.adler32(data))))
