"""A binary FBX as a tree of records. Each record says where in the file it ends, so writing works those places out."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_FIRST_RECORD = 27
_FOOTER_END = 140


@dataclass(eq=False)
class Record:
    """With `blanks` it is written many times. Each key is some of its bytes, and gives way to a row of values."""

    name: bytes
    count: int  # of its properties
    properties: bytes | memoryview
    children: list["Record"] | None = None  # None if no mark ends their list
    blanks: dict[bytes, NDArray] = field(default_factory=dict)

    def child(self, name: bytes) -> "Record":
        return next(each for each in self.children or () if each.name == name)

    def descendants(self) -> Iterator["Record"]:
        for each in self.children or ():
            yield each
            yield from each.descendants()


def text(value: bytes) -> bytes:
    return b"S" + struct.pack("<I", len(value)) + value


@contextmanager
def editing(path: Path) -> Iterator[Record]:
    """Yield a record whose children are the file's, and then write them back."""
    data = memoryview(path.read_bytes())
    head = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB")
    records, end = _read(data, head, _FIRST_RECORD)
    yield Record(b"", 0, b"", records)
    result = bytearray(data[:_FIRST_RECORD])
    for each in records:
        _write(each, head, result)
    result += data[end : end + head.size + 20]
    result += bytes(16 - len(result) % 16) + data[-_FOOTER_END:]
    path.write_bytes(result)


def _read(data: memoryview, head: struct.Struct, at: int) -> tuple[list[Record], int]:
    """Return the records of a list, and the place of the mark that ends it."""
    records = []
    while head.unpack_from(data, at)[0]:
        end, count, size, name_size = head.unpack_from(data, at)
        start = at + head.size + name_size
        children = _read(data, head, start + size)[0] if start + size < end else None
        records.append(Record(bytes(data[start - name_size : start]), count, data[start : start + size], children))
        at = end
    return records, at


def _write(record: Record, head: struct.Struct, result: bytearray) -> list[int]:
    """Append the record, and return where it and its descendants start."""
    starts = [start := len(result)]
    result += bytes(head.size) + record.name
    result += record.properties
    if record.children is not None:
        starts += [place for each in record.children for place in _write(each, head, result)]
        result += bytes(head.size)
    head.pack_into(result, start, len(result), record.count, len(record.properties), len(record.name))
    if record.blanks:
        result[start:] = _copies(bytes(result[start:]), record.blanks, np.subtract(starts, start), (head.size - 1) // 3)
    return starts


def _copies(first: bytes, blanks: dict[bytes, NDArray], heads: NDArray, place_size: int) -> bytes:
    count = len(next(iter(blanks.values())))
    rows = np.tile(np.frombuffer(first, np.uint8), (count, 1))
    for blank, values in blanks.items():
        at = first.index(blank)
        rows[:, at : at + len(blank)] = np.ascontiguousarray(values).view(np.uint8).reshape(count, -1)
    for at in heads.tolist():
        ends = int.from_bytes(first[at : at + place_size], "little") + len(first) * np.arange(count)
        rows[:, at : at + place_size] = ends.astype(f"<u{place_size}").view(np.uint8).reshape(count, -1)
    return rows.tobytes()
