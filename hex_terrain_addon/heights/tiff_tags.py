"""What a TIFF says about its numbers. Blender decodes the pixels but reports none of this."""

import io
import struct
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError

_BITS, _PHOTOMETRIC, _ORIENTATION, _SAMPLE_FORMAT, _NODATA = 258, 262, 274, 339, 42113
_GEOREFERENCING = {33550, 34264, 34735}
_OFFSETS_AND_SIZES = ((273, 279), (324, 325))  # of strips, and of tiles
_SIGNED, _FLOAT = 2, 3
_DTYPES = {2: "u1", 3: "u2", 4: "u4", 16: "u8"}  # text and the unsigned integers
_MOST_ENTRIES = 4096


@dataclass(frozen=True)
class TiffTags:
    bits: int
    signed: bool
    floating: bool
    white_is_zero: bool
    georeferenced: bool
    orientation: int
    nodata: float | None

    @property
    def full_scale(self) -> float:
        """The stored value that Blender reads as 1."""
        return 1.0 if self.floating else 2.0 ** (self.bits - self.signed) - 1

    @property
    def is_elevation(self) -> bool:
        return self.signed or (self.bits > 16 and not self.floating) or (self.georeferenced and self.bits > 8)


def read_tiff_tags(file: BinaryIO) -> TiffTags | None:
    """The tags of the first image, or None if this is not a TIFF."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    header = file.read(16)
    if header[:4] not in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
        return None
    try:
        values = _first_directory(file, header, size)
        for offsets, sizes in _OFFSETS_AND_SIZES:
            if offsets in values and sizes in values and (values[offsets] + values[sizes].astype("u8")).max() > size:
                raise ValueError("pixels past the end, which Blender would read as black")
        bits, photometric, orientation, sample_format = (
            int(values.get(tag, [1])[0]) for tag in (_BITS, _PHOTOMETRIC, _ORIENTATION, _SAMPLE_FORMAT)
        )
        nodata = float(values[_NODATA].tobytes().split(b"\0")[0]) if _NODATA in values else None
    except (struct.error, ValueError, IndexError) as error:
        raise TerrainError("the TIFF is damaged or cut short.") from error
    if sample_format == _SIGNED and bits == 8:
        raise TerrainError("Blender cannot read signed 8-bit TIFF; save it with 16 bits.")
    georeferenced = not _GEOREFERENCING.isdisjoint(values)
    return TiffTags(
        bits, sample_format == _SIGNED, sample_format == _FLOAT, photometric == 0, georeferenced, orientation, nodata
    )


def _first_directory(file: BinaryIO, header: bytes, size: int) -> dict[int, NDArray]:
    """Every tag; those that are not needed, and so not read, are empty."""
    order, big = "<" if header.startswith(b"II") else ">", b"+" in header[2:4]
    pointer, counter = struct.Struct(order + ("Q" if big else "I")), struct.Struct(order + ("Q" if big else "H"))
    entry = struct.Struct(order + ("HHQ8s" if big else "HHI4s"))
    needed = {_BITS, _PHOTOMETRIC, _ORIENTATION, _SAMPLE_FORMAT, _NODATA}.union(*_OFFSETS_AND_SIZES)
    file.seek(min(pointer.unpack_from(header, pointer.size)[0], size))
    entries = min(counter.unpack(file.read(counter.size))[0], _MOST_ENTRIES)
    values: dict[int, NDArray] = {}
    for tag, kind, count, data in entry.iter_unpack(file.read(entries * entry.size)):
        dtype = np.dtype(order + _DTYPES.get(kind, "u1"))
        length = min(count, size) * (tag in needed and tag not in values)
        if length * dtype.itemsize > pointer.size:
            file.seek(min(pointer.unpack(data)[0], size))
            data = file.read(length * dtype.itemsize)
        values.setdefault(tag, np.frombuffer(data, dtype, length))
    return values
