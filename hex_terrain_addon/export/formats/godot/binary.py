"""Godot's compressed binary format for resources, as core/io/resource_format_binary.cpp reads it."""

import struct
import zlib
from collections.abc import Mapping

import numpy as np

from .values import Resource, Struct

_BOOL = 2
_STRING = 5
_OBJECT = 24
_DICTIONARY = 26
_ARRAY = 30
_BYTES = 31
_INT64 = 40
_DOUBLE = 41
_PACKED = {"int32": 32, "float32": 33, "float64": 49}
_STRUCTS = {"Vector3": 12, "AABB": 15, "Transform3D": 17}
_INTERNAL = 2  # an object that is in the same file
_NAME_FOLLOWS = 1 << 31  # instead of an index into a table of names
_VERSIONS = 4, 4, 5  # of Godot, and of the format
_NAMED_IDS_AND_UIDS = 3
_NO_UID = -1
_RESERVED = bytes(44)
_DEFLATE = 1
_LEVEL = 6
_BLOCK = 1 << 20


def as_binary(main: Resource) -> bytes:
    bodies = _Bodies()
    bodies.number_of(main)
    head = _words(0, 0, *_VERSIONS) + _text(main.kind)  # little-endian, with 32-bit floats
    head += struct.pack("<QIq", 0, _NAMED_IDS_AND_UIDS, _NO_UID) + _RESERVED
    head += _words(0, 0, len(bodies.written))  # it has no table of names, and needs no other file
    paths = [_text(f"local://part_{number}") for number in range(len(bodies.written))]
    start = len(head) + sum(len(path) + 8 for path in paths)
    for path, body in zip(paths, bodies.written, strict=True):
        head += path + struct.pack("<Q", start)
        start += len(body)
    return _compressed(b"".join([head, *bodies.written, b"RSRC"]))


def _compressed(data: bytes) -> bytes:
    starts = range(0, len(data) + 1, _BLOCK)
    blocks = [_deflated(memoryview(data)[start : start + _BLOCK]) for start in starts]
    return b"".join([b"RSCC", _words(_DEFLATE, _BLOCK, len(data), *map(len, blocks)), *blocks, b"RSCC"])


def _deflated(data: memoryview) -> bytes:
    """Little memory makes zlib renew its codes often, which suits indices that creep upwards."""
    packer = zlib.compressobj(_LEVEL, memLevel=5)
    return packer.compress(data) + packer.flush()


def _words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _text(text: str, flag: int = 0) -> bytes:
    data = text.encode(errors="replace") + b"\0"
    return _words(len(data) | flag) + data


class _Bodies:
    """Writes each resource once, after those that it holds."""

    def __init__(self) -> None:
        self.written: list[bytes] = []
        self._numbers: dict[Resource, int] = {}

    def number_of(self, resource: Resource) -> int:
        if resource not in self._numbers:
            parts = [_text(resource.kind), _words(len(resource.values))]
            for name, value in resource.values.items():
                parts.append(_text(name, _NAME_FOLLOWS))
                self._add(value, parts)
            self._numbers[resource] = len(self.written)
            self.written.append(b"".join(parts))
        return self._numbers[resource]

    def _add(self, value: object, parts: list[bytes]) -> None:
        if isinstance(value, bool):
            parts.append(_words(_BOOL, value))
        elif isinstance(value, int):
            parts.append(struct.pack("<Iq", _INT64, value))
        elif isinstance(value, float):
            parts.append(struct.pack("<Id", _DOUBLE, value))
        elif isinstance(value, str):
            parts += _words(_STRING), _text(value)
        elif isinstance(value, Struct):
            parts += _words(_STRUCTS[value.kind]), np.asarray(value.numbers, "<f4").tobytes()
        elif isinstance(value, Resource):
            parts.append(_words(_OBJECT, _INTERNAL, self.number_of(value)))
        elif isinstance(value, np.ndarray) and value.dtype.name in _PACKED:
            parts += _words(_PACKED[value.dtype.name], value.size), value.tobytes()
        elif isinstance(value, np.ndarray):  # of any other type, it becomes its bytes
            parts += _words(_BYTES, value.nbytes), value.tobytes(), bytes(-value.nbytes % 4)
        elif isinstance(value, Mapping):
            parts.append(_words(_DICTIONARY, len(value)))
            for key, each in value.items():
                self._add(key, parts)
                self._add(each, parts)
        else:
            assert isinstance(value, list | tuple), value
            parts.append(_words(_ARRAY, len(value)))
            for each in value:
                self._add(each, parts)
