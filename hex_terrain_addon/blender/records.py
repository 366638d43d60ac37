"""Groups of arrays in custom properties."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Mesh
from numpy.typing import NDArray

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
