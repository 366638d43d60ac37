"""Making a glTF's large meshes smaller, with no extension: every reader takes the result."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints, cache_sized
from .document import INDICES, VERTICES, Document

_LARGE = 10_000  # vertices
_A_PART = 60_000  # vertices, which leaves room for those that two parts share below the limit of 16-bit indices
_NORMAL_STEPS = 12  # normals that round alike are within a few degrees
_ATTRIBUTES = {"POSITION", "NORMAL", "TEXCOORD_0"}


def shrink_meshes(document: Document) -> None:
    meshes = document.tree.get("meshes", [])
    primitives = [each for mesh in meshes for each in mesh["primitives"]]
    uses = Counter(number for each in primitives for number in (*each["attributes"].values(), each.get("indices")))
    for mesh in meshes:
        for primitive in list(mesh["primitives"]):
            attributes = primitive["attributes"]
            is_plain = attributes.keys() == _ATTRIBUTES and "targets" not in primitive
            is_shared = any(uses[each] > 1 for each in (*attributes.values(), primitive.get("indices")))
            if is_plain and not is_shared and len(document.read(attributes["POSITION"])) >= _LARGE:
                first, *others = _in_parts(document, attributes, primitive["indices"])
                mesh["primitives"] += [primitive | each for each in others]
                primitive |= first


def _in_parts(document: Document, attributes: dict[str, int], indices: int) -> list[dict[str, object]]:
    """Weld a primitive, and cut it from west to east into parts whose indices take two bytes."""
    arrays = {name: document.read(number) for name, number in attributes.items()}
    kept, welded = _alike(arrays)
    triangles = welded[document.read(indices).reshape(-1, 3)]
    triangles = triangles.take(_from_west(arrays["POSITION"][:, 0][kept[triangles[:, 0]]]), axis=0)
    first_use = np.full(len(kept), len(triangles))
    for corner in triangles.T:
        np.minimum.at(first_use, corner, np.arange(len(triangles)))
    parts: list[dict[str, object]] = []
    in_part = np.empty(len(kept), np.int32)  # each vertex's number in the present part
    for part in np.split(triangles, np.sort(first_use)[_A_PART::_A_PART]):
        is_used = np.zeros(len(kept), bool)
        is_used[part] = True
        used = np.flatnonzero(is_used)
        in_part[used] = np.arange(len(used))
        values = {name: each.take(kept[used], axis=0) for name, each in arrays.items()}
        is_first = not parts
        numbers = {
            name: document.add(each, VERTICES, replacing=attributes[name] if is_first else None)
            for name, each in values.items()
        }
        axes = values["POSITION"].T.copy()
        document.tree["accessors"][numbers["POSITION"]] |= {"min": axes.min(1).tolist(), "max": axes.max(1).tolist()}
        own = in_part[part].reshape(-1, 1).astype(np.uint16 if len(used) < 0xFFFF else np.uint32)
        parts.append(
            {"attributes": numbers, "indices": document.add(own, INDICES, replacing=indices if is_first else None)}
        )
    return parts


def _from_west(x: Floats) -> Ints:
    """Return their order, to 16 bits, which numpy sorts in one pass."""
    share = (x - x.min()) / max(np.ptp(x), 1e-30)
    return np.argsort((share * 0xFFFF).astype(np.uint16), kind="stable")


def _alike(arrays: dict[str, NDArray]) -> tuple[Ints, Ints]:
    """Return one of each set of vertices that look the same, and for each vertex the number of its set."""
    normals = np.rint(arrays["NORMAL"] * _NORMAL_STEPS) + np.float32(0)
    words = np.hstack((arrays["POSITION"], arrays["TEXCOORD_0"], normals)).view(np.uint32)
    keys = np.zeros(len(words), np.uint64)
    for batch in cache_sized(len(words), values_each=8):
        own = keys[batch]
        for column in words[batch].T:  # a 64-bit hash sorts ten times as fast as the rows
            own ^= column
            own *= np.uint64(0x9E3779B97F4A7C15)
            own ^= own >> np.uint64(29)
    _, number = np.unique(keys, return_inverse=True)  # asked for the first of each too, it takes a slower sort
    kept = np.full(number.max() + 1, len(keys))
    np.minimum.at(kept, number, np.arange(len(keys)))
    return kept, number
