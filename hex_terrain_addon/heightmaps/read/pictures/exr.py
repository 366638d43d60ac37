"""An EXR's header. Blender hangs on one that is cut short, and gives noise for channels that it does not know."""

import io
import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

_LONGEST_HEADER = 1 << 24
_ATTRIBUTE = re.compile(rb"([^\0]+)\0[^\0]+\0(....)", re.DOTALL)
_CHANNEL = re.compile(rb"([^\0]+)\0(.).{15}", re.DOTALL)
_TILED = 0x02
_MULTIPART = 0x10
_HALF = b"\1"


@dataclass(frozen=True)
class ExrHeader:
    width: int
    height: int
    depth: int
    channels: list[bytes]
    channel_list: slice  # of the file, as is the table of where each block starts
    table: slice

    @property
    def needs_renaming(self) -> bool:
        return len(self.channels) == 1 and self.channels != [b"Y"]

    @property
    def is_readable(self) -> bool:
        last_parts = {name.split(b".")[-1] for name in self.channels}
        return len(self.channels) == 1 or not last_parts.isdisjoint((b"R", b"G", b"B", b"Y"))


def read_exr_header(file: BinaryIO) -> ExrHeader:
    """A damaged file raises struct.error, ValueError or LookupError."""
    file.seek(0)
    start = file.read(_LONGEST_HEADER)
    at = 8
    attributes = dict[bytes, slice]()
    while start[at] or (start[5] & _MULTIPART and start[(at := at + 1)]):
        if not (found := _ATTRIBUTE.match(start, at)):
            raise ValueError("not an attribute")
        at = found.end() + int.from_bytes(found[2], "little")
        attributes.setdefault(found[1], slice(found.end(), at))
    left, top, right, bottom = struct.unpack("<4i", start[attributes[b"dataWindow"]])
    channels = _CHANNEL.findall(start[attributes[b"channels"]])
    table = _table(file, start, at + 1)
    depth = 16 if channels[0][1] == _HALF else 32
    names = [name for name, _ in channels]
    return ExrHeader(right - left + 1, bottom - top + 1, depth, names, attributes[b"channels"], table)


def _table(file: BinaryIO, start: bytes, at: int) -> slice:
    """It runs up to the first block that it points at."""
    size = file.seek(0, io.SEEK_END)
    starts = np.frombuffer(start, "<u8", (len(start) - at) // 8, at)
    if not starts[0]:  # Blender 5 packs images with it left blank, and the decoder finds the blocks itself
        return slice(at, at)
    count = int(np.flatnonzero(np.minimum.accumulate(starts) <= at + 8 + 8 * np.arange(len(starts)))[0]) + 1
    if not at <= starts[:count].min() <= starts[:count].max() < size:
        raise ValueError("blocks are missing")
    if not start[5] & _MULTIPART:
        file.seek(int(starts[:count].max()) + (16 if start[5] & _TILED else 4))  # past the last block's coordinates
        if struct.unpack("<I", file.read(4))[0] > size - file.tell():
            raise ValueError("the last block is cut short")
    return slice(at, at + 8 * count)


def as_grey(file: BinaryIO, header: ExrHeader) -> bytearray:
    """The whole file, with its one channel named Y."""
    file.seek(0)
    data = bytearray(file.read())
    place = header.channel_list
    shorter = len(header.channels[0]) - 1
    data[header.table] = (np.frombuffer(data[header.table], "<u8") - np.uint64(shorter)).astype("<u8").tobytes()
    data[place.start - 4 : place.start + shorter + 1] = struct.pack("<I", place.stop - place.start - shorter) + b"Y"
    return data
