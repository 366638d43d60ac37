"""Finding damage inside a TIFF's compressed blocks, which many builds of Blender decode as noise without a word."""

import ctypes.util
import lzma
import re
import zlib
from collections.abc import Callable
from functools import cache

import numpy as np

from . import tiff_tags as tag
from .tiff_tags import TiffTags

_CLEAR = 256
_END = 257
_FIRST_FREE = 258
# After a clear code, the width of each LZW code follows from its number alone.
_WIDTHS = np.repeat([9, 10, 11, 12], [254, 512, 1024, 3330])
_STARTS = np.cumsum(_WIDTHS) - _WIDTHS
_HIGHEST = np.arange(len(_WIDTHS)) + _FIRST_FREE - 1
_YCBCR = 6
_JPEG = 7
_STRAY_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_AC_TABLE = re.compile(rb"\xff\xc4..[\x10-\x13].{16}(.)", re.DOTALL)


def check_blocks(tags: TiffTags) -> None:
    """Raise ValueError unless every block unpacks to all of its pixels."""
    unpacked_size = _UNPACKED_SIZES.get(tags.number(tag.COMPRESSION))
    if unpacked_size is None or tags.number(tag.FILL_ORDER) != 1 or tags.number(tag.PHOTOMETRIC) == _YCBCR:
        return
    height = tags.number(tag.HEIGHT)
    samples = tags.number(tag.SAMPLES) if tags.number(tag.PLANES) == 1 else 1
    width = tags.number(tag.TILE_WIDTH if tags.is_tiled else tag.WIDTH)
    rows = tags.number(tag.TILE_ROWS) if tags.is_tiled else min(tags.number(tag.STRIP_ROWS, 2**32), height)
    row_size = -(-width * samples * tags.number(tag.BITS) // 8)
    strips = -(-height // rows)
    for number, (start, size) in enumerate(zip(*(each.tolist() for each in tags.blocks()), strict=True)):
        needed = row_size * (rows if tags.is_tiled else min(rows, height - number % strips * rows))
        if size and unpacked_size(tags.read(start, size), row_size * rows) < needed:
            raise ValueError("a block is damaged")


def check_jpeg_blocks(tags: TiffTags) -> None:
    """Raise ValueError for noise or blanked bytes. JPEG has no checksum, and its decoder carries on past both."""
    if tags.number(tag.COMPRESSION) != _JPEG:
        return
    for start, size in zip(*(each.tolist() for each in tags.blocks()), strict=True):
        header, _, scan = tags.read(start, size).rpartition(b"\xff\xda")
        coded, end, _ = scan.rpartition(b"\xff\xd9")
        # Flat ground is coded as zeros only by a block's own tables, whose first code then ends a square of pixels.
        is_blanked = bytes(64) in coded and _AC_TABLE.findall(header)[:1] != [b"\0"]
        if size and (not header.startswith(b"\xff\xd8") or not end or _STRAY_MARKER.search(coded) or is_blanked):
            raise ValueError("a block is damaged")


def _stream_size(stream: "zlib._Decompress | lzma.LZMADecompressor", data: bytes, most: int) -> int:
    try:
        size = len(stream.decompress(data, most + 1))
    except (zlib.error, lzma.LZMAError):
        return 0
    return size if stream.eof else 0  # the checksum comes at the end


def _packbits_size(data: bytes, most: int) -> int:
    at = size = 0
    while at < len(data) and size < most:
        count = data[at]
        at += count + 2 if count < 128 else 1 + (count > 128)
        size += count + 1 if count < 128 else (257 - count) * (count > 128)
    return size if at <= len(data) and size <= most else 0


def _lzw_size(data: bytes, most: int) -> int:
    """It follows only the lengths of the strings, from each clear code to the next."""
    if data[:1] == b"\0":  # the form from before 1992
        return most
    padded = np.frombuffer(data + bytes(4), np.uint8)
    words = np.ndarray(len(data), ">u4", padded, strides=1)
    bit = 0
    size = 0
    while count := int(np.searchsorted(_STARTS + _WIDTHS, 8 * len(data) - bit, "right")):
        starts = _STARTS[:count] + bit
        widths = _WIDTHS[:count]
        codes = (words[starts >> 3].astype(np.int64) >> (32 - (starts & 7) - widths)) & ((1 << widths) - 1)
        stops = np.flatnonzero((codes == _CLEAR) | (codes == _END))
        stop = int(stops[0]) if len(stops) else count
        if (codes[:stop] > _HIGHEST[:stop]).any():
            return 0
        # Entry 258 + n is the string of code n and one byte more, so a length is the depth of a chain.
        earlier = np.append(np.where(codes[:stop] < _CLEAR, stop, codes[:stop] - _FIRST_FREE), stop)
        lengths = np.append(np.ones(stop, np.int64), 0)
        while (earlier < stop).any():
            lengths = lengths + lengths[earlier]
            earlier = earlier[earlier]
        size += int(lengths.sum())
        if stop == count or codes[stop] == _END:
            break
        bit = int(starts[stop] + widths[stop])
    return size if size <= most else 0


@cache
def _libzstd() -> ctypes.CDLL | None:
    """The system's library, if it has one. Python has none before 3.14."""
    name = ctypes.util.find_library("zstd")
    if name is None:
        return None
    library = ctypes.CDLL(name)
    library.ZSTD_decompress.argtypes = [ctypes.c_void_p, ctypes.c_size_t] * 2
    library.ZSTD_decompress.restype = ctypes.c_ssize_t  # errors are negative
    return library


def _zstd_size(data: bytes, most: int) -> int:
    library = _libzstd()
    if library is None:  # the block cannot be checked
        return most
    return library.ZSTD_decompress(np.empty(most, np.uint8).ctypes, most, data, len(data))


def _deflate_size(data: bytes, most: int) -> int:
    return _stream_size(zlib.decompressobj(), data, most)


_UNPACKED_SIZES: dict[int, Callable[[bytes, int], int]] = {
    5: _lzw_size,
    8: _deflate_size,
    32946: _deflate_size,
    32773: _packbits_size,
    34925: lambda data, most: _stream_size(lzma.LZMADecompressor(), data, most),
    50000: _zstd_size,
}
