"""What a TIFF says about its numbers. Blender decodes the pixels but reports none of this."""

import struct
from dataclasses import dataclass
from typing import BinaryIO

from ..errors import TerrainError

_BITS, _SAMPLE_FORMAT, _PIXEL_SCALE, _TRANSFORM, _GEO_KEYS, _NODATA = 258, 339, 33550, 34264, 34735, 42113
_SIGNED, _FLOAT = 2, 3
_MOST_ENTRIES = 4096
_LONGEST_VALUE = 64


@dataclass(frozen=True)
class TiffTags:
    bits: int
    signed: bool
    floating: bool
    georeferenced: bool
    nodata: float | None

    @property
    def full_scale(self) -> float:
        """The stored value that Blender reads as 1."""
        return 1.0 if self.floating else 2.0 ** (self.bits - self.signed) - 1


def read_tiff_tags(file: BinaryIO) -> TiffTags | None:
    """The tags of the first image, or None if this is not a TIFF."""
    header = file.read(16)
    order = {b"II": "<", b"MM": ">"}.get(header[:2])
    if order is None or header[2:4] not in (b"*\0", b"\0*", b"+\0", b"\0+"):
        return None
    try:
        values = _first_directory(file, header, order)
        bits, sample_format = (
            struct.unpack_from(order + "H", values[tag])[0] if tag in values else 1 for tag in (_BITS, _SAMPLE_FORMAT)
        )
        nodata = float(values[_NODATA].split(b"\0")[0]) if _NODATA in values else None
    except (struct.error, ValueError, OverflowError) as error:
        raise TerrainError("The TIFF's header is damaged or cut short.") from error
    georeferenced = not values.keys().isdisjoint({_PIXEL_SCALE, _TRANSFORM, _GEO_KEYS})
    return TiffTags(bits, sample_format == _SIGNED, sample_format == _FLOAT, georeferenced, nodata)


def _first_directory(file: BinaryIO, header: bytes, order: str) -> dict[int, bytes]:
    """The first bytes of each tag's value; whole only for the shorts and text that are needed."""
    big = b"+" in header[2:4]
    pointer, counter = struct.Struct(order + ("Q" if big else "I")), struct.Struct(order + ("Q" if big else "H"))
    entry = struct.Struct(order + ("HHQ8s" if big else "HHI4s"))
    file.seek(pointer.unpack_from(header, pointer.size)[0])
    entries = min(counter.unpack(file.read(counter.size))[0], _MOST_ENTRIES)
    values = {}
    for tag, _, count, value in entry.iter_unpack(file.read(entries * entry.size)):
        size = {_BITS: 2 * count, _SAMPLE_FORMAT: 2 * count, _NODATA: count}.get(tag, 0)
        if size > pointer.size:
            file.seek(pointer.unpack(value)[0])
            value = file.read(min(size, _LONGEST_VALUE))
        values[tag] = value
    return values
