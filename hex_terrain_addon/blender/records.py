"""Groups of arrays in custom properties."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def assign(mesh: Any, key: str, record: dict[str, Any] | None) -> None:
    """A group is always assigned whole: overwriting one array keeps its old length and can crash Blender."""
    if key in mesh:
        del mesh[key]
    if record:
        mesh[key] = record


def storable(values: NDArray, dtype: type) -> NDArray:
    """Flat, and in exactly that C type. Windows' int32 is a `long`, which equals `int` to numpy but not to Blender."""
    return np.ascontiguousarray(values, dtype).ravel().view(dtype)


def grid_record(values: NDArray, dtype: type = np.float32) -> dict[str, Any]:
    return {"rows": values.shape[0], "columns": values.shape[1], "values": storable(values, dtype)}


def grid_of(record: Any) -> NDArray:
    return np.array(record["values"]).reshape(record["rows"], record["columns"])
