"""Groups of arrays in custom properties."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Mesh
from numpy.typing import NDArray

from ..base.arrays import Mask
from .typed import custom


def assign(mesh: Mesh, key: str, record: dict[str, object] | None) -> None:
    """Replace or remove a whole group of properties. Overwriting one array keeps its length and can crash Blender."""
    if key in custom(mesh):
        del mesh[key]
    if record:
        mesh[key] = record


def storable(values: NDArray, dtype: type) -> NDArray:
    """Flatten the values to exactly that C type. Windows' int32 is a `long`, which Blender does not take for `int`."""
    return np.ascontiguousarray(values, dtype).ravel().view(dtype)


def grid_record(values: NDArray, dtype: type = np.float32) -> dict[str, object]:
    return {"rows": values.shape[0], "columns": values.shape[1], "values": storable(values, dtype)}


def grid_of(record: Mapping[str, Any]) -> NDArray:
    return np.array(record["values"]).reshape(record["rows"], record["columns"])


def mask_record(mask: Mask) -> dict[str, object]:
    """Pack a (rows, columns) mask into whole integers of 32 bits."""
    bits = np.packbits(mask)
    words = np.pad(bits, (0, -len(bits) % 4)).view("<i4")
    return {"rows": mask.shape[0], "columns": mask.shape[1], "bits": storable(words, np.intc)}


def mask_of(record: Mapping[str, Any]) -> Mask:
    rows, columns = record["rows"], record["columns"]
    bits = np.array(record["bits"], "<i4").view(np.uint8)
    return np.unpackbits(bits, count=rows * columns).reshape(rows, columns).view(bool)
