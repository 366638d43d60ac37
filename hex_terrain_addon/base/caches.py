"""Keeping the last few results of slow work."""

import hashlib
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

Key = TypeVar("Key")
Value = TypeVar("Value")
_all: list[Callable[[], None]] = []


class Recent(Generic[Key, Value]):
    """The values that were last kept or recalled, by key."""

    def __init__(self, most: int = 4) -> None:
        self._most = most
        self._kept: dict[Key, Value] = {}
        _all.append(self._kept.clear)

    def recall(self, key: Key) -> Value | None:
        return self.keep(key, self._kept[key]) if key in self._kept else None

    def keep(self, key: Key, value: Value) -> Value:
        self._kept.pop(key, None)
        self._kept[key] = value
        if len(self._kept) > self._most:
            del self._kept[next(iter(self._kept))]
        return value


def key_of(*parts: object) -> str:
    """Return a digest of the parts. Arrays count by their contents, and all else by its repr."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(repr(part.shape).encode())
            digest.update(np.ascontiguousarray(part).data)
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()


def forget_all() -> None:
    for clear in _all:
        clear()
