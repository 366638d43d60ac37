"""The last results of the slow stages, so that a setting further down the pipeline does not run them again."""

import hashlib
from typing import Any

import numpy as np

_MOST_KEPT = 4
_kept: dict[str, Any] = {}


def key_of(*parts: Any) -> str:
    """Arrays count by their contents, and all else by its repr."""
    digest = hashlib.sha256()
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        digest.update(repr(part.shape if is_array else part).encode())
        if is_array:
            digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()


def recall(key: str) -> Any:
    return keep(key, _kept[key]) if key in _kept else None


def keep(key: str, result: Any) -> Any:
    _kept.pop(key, None)
    _kept[key] = result
    if len(_kept) > _MOST_KEPT:
        del _kept[next(iter(_kept))]
    return result


def forget_all() -> None:
    _kept.clear()
