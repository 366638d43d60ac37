"""A TIFF's directory of tags. Blender decodes the pixels but reports none of this."""

import io
import struct
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Ints

SUBFILE = 254
WIDTH = 256
HEIGHT = 257
BITS = 258
COMPRESSION = 259
PHOTOMETRIC = 262
ORIENTATION = 274
STRIP_ROWS = 278
TILE_WIDTH = 322
TILE_ROWS = 323
EXTRA_SAMPLES = 338
SAMPLE_FORMAT = 339
STRIPS, TILES = (273, 279), (324, 325)  # offsets and sizes
PIXEL_SCALE = 33550
TIE_POINTS = 33922
TRANSFORMATION = 34264
GEO_KEYS = 34735
GEO_NAMES = 34737
GEO_DOUBLES = 34736
GDAL_METADATA = 42112
NODATA = 42113
FILL_ORDER = 266
SAMPLES = 277
PLANES = 284
SUB_DIRECTORIES = 330
PALETTE, OF_PALETTE = 320, 3  # the tag, and its kind of PHOTOMETRIC
REDUCED, MASK = 1, 4  # kinds of SUBFILE
_DTYPES = {3: "u2", 4: "u4", 11: "f4", 12: "f8", 13: "u4", 16: "u8", 18: "u8"}  # the rest are read as bytes
_MOST_ENTRIES = 4096
_MOST_DIRECTORIES = 32

Changes = dict[int, Sequence[int] | NDArray | None]  # None removes a tag


class TiffTags:
    """Values are read when asked for. A damaged file raises struct.error, ValueError or LookupError."""

    def __init__(self, file: BinaryIO, directory: int | None = None) -> None:
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        header = self.read(0, 16)
        self._order = "<" if header.startswith(b"II") else ">"
        big = b"+" in header[2:4]
        self._pointer, self._counter, self._entry = (
            struct.Struct(self._order + each) for each in (("Q", "Q", "HHQ8s") if big else ("I", "H", "HHI4s"))
        )
        start = directory or self._pointer.unpack_from(header, self._pointer.size)[0]
        count = min(self._counter.unpack(self.read(start, self._counter.size))[0], _MOST_ENTRIES)
        self._entries = {entry[0]: entry for entry in self._entry.iter_unpack(file.read(count * self._entry.size))}
        self._next = self._pointer.unpack(file.read(self._pointer.size).ljust(self._pointer.size, b"\0"))[0]

    def read(self, start: int, length: int) -> bytes:
        self._file.seek(min(start, self._size))
        return self._file.read(min(length, self._size))

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries and self._entries[tag][2] > 0

    def __getitem__(self, tag: int) -> NDArray:
        _, kind, count, data = self._entries[tag]
        dtype = np.dtype(self._order + _DTYPES.get(kind, "u1"))
        if count * dtype.itemsize > self._pointer.size:
            data = self.read(self._pointer.unpack(data)[0], count * dtype.itemsize)
        return np.frombuffer(data, dtype, count)

    def number(self, tag: int, default: int = 1) -> int:
        return int(self[tag][0]) if tag in self else default

    def text(self, tag: int) -> bytes:
        return self[tag].tobytes().split(b"\0")[0] if tag in self else b""

    @property
    def is_tiled(self) -> bool:
        return TILES[0] in self

    def blocks(self) -> tuple[Ints, Ints]:
        """Where each strip or tile starts, and its size."""
        offsets, sizes = TILES if self.is_tiled else STRIPS
        return self[offsets].astype("u8"), self[sizes].astype("u8")

    def following(self) -> Iterator["TiffTags"]:
        """The directories of the overviews and masks."""
        tags = self
        for _ in range(_MOST_DIRECTORIES):
            if not 0 < tags._next < self._size - self._counter.size:
                return
            yield (tags := TiffTags(self._file, tags._next))

    def main(self) -> "TiffTags":
        """This directory, or the full picture's if this one is a thumbnail."""
        if not self.number(SUBFILE, 0) & REDUCED:
            return self
        inner = self[SUB_DIRECTORIES][:_MOST_DIRECTORIES].tolist() if SUB_DIRECTORIES in self else []
        others = (*self.following(), *(TiffTags(self._file, int(start)) for start in inner))
        return next((each for each in others if not each.number(SUBFILE, 0) & (REDUCED | MASK)), self)

    def restated(self, changes: Changes) -> bytearray:
        """The whole file, with a changed copy of this directory as its only one."""
        data = bytearray(self.read(0, self._size))
        entries = dict(self._entries)
        width = self._pointer.size
        for tag, values in changes.items():
            entries.pop(tag, None)
            if values is not None:
                packed = np.array(values, f"{self._order}u{width}").tobytes()
                place = packed if len(values) == 1 else self._pointer.pack(len(data))
                entries[tag] = tag, 4 if width == 4 else 16, len(values), place
                data += packed
        self._pointer.pack_into(data, width, len(data))
        data += self._counter.pack(len(entries)) + b"".join(self._entry.pack(*entries[tag]) for tag in sorted(entries))
        data += bytes(width)
        return data
