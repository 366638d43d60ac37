"""Making a glTF's large meshes smaller, with no extension: every reader takes the result."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Ints
from ....meshing.mesh_data import used_vertices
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
    triangles = triangles[np.argsort(arrays["POSITION"][kept[triangles[:, 0]], 0], kind="stable")]
    first_use = np.full(len(kept), len(triangles))
    np.minimum.at(first_use, triangles, np.arange(len(triangles))[:, None])
    parts: list[dict[str, object]] = []
    for part in np.split(triangles, np.sort(first_use)[_A_PART::_A_PART]):
        used, own = used_vertices(part, len(kept))
        is_first = not parts
        numbers = {
            name: document.add(values[kept[used]], VERTICES, replacing=attributes[name] if is_first else None)
            for name, values in arrays.items()
        }
        axes = arrays["POSITION"][kept[used]].T.copy()
        document.tree["accessors"][numbers["POSITION"]] |= {"min": axes.min(1).tolist(), "max": axes.max(1).tolist()}
        own = own.reshape(-1, 1).astype(np.uint16 if len(used) < 0xFFFF else np.uint32)
        parts.append(
            {"attributes": numbers, "indices": document.add(own, INDICES, replacing=indices if is_first else None)}
        )
    return parts


def _alike(arrays: dict[str, NDArray]) -> tuple[Ints, Ints]:
    """Return one of each set of vertices that look the same, and for each vertex the number of its set."""
    normals = np.rint(arrays["NORMAL"] * _NORMAL_STEPS) + np.float32(0)
    words = np.hstack((arrays["POSITION"], arrays["TEXCOORD_0"], normals)).view(np.uint32)
    keys = np.zeros(len(words), np.uint64)
    for column in words.T:  # a 64-bit hash sorts ten times as fast as the rows
        keys = (keys ^ column) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    _, kept, number = np.unique(keys, return_index=True, return_inverse=True)
    return kept, number
