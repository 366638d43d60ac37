"""All reads and writes of mesh attributes, in exactly Blender's dtypes: any other is up to 200 times slower."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

OWN = ("hex_cell", "hex_q", "hex_r", "hex_type", "hex_height", "hex_water", "hex_grid")
CELL, Q, R, TYPE, HEIGHT, WATER, GRID = OWN

# Type of attribute: the property that holds its values, their dtype, and how many there are to an element.
_LAYOUTS: dict[str, tuple[str, type, int]] = {
    "INT": ("value", np.int32, 1),
    "INT32_2D": ("value", np.int32, 2),
    "FLOAT": ("value", np.float32, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
}


def write(mesh: Any, name: str, data_type: str, domain: str, values: NDArray) -> None:
    key, dtype, _ = _LAYOUTS[data_type]
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
    attribute.data.foreach_set(key, np.ascontiguousarray(values, dtype).ravel())


def read(mesh: Any, name: str) -> NDArray | None:
    attribute = mesh.attributes.get(name)
    if attribute is None:
        return None
    key, dtype, width = _LAYOUTS[attribute.data_type]
    values: NDArray = np.empty(len(attribute.data) * width, dtype)
    attribute.data.foreach_get(key, values)
    return values.reshape(-1, width) if width > 1 else values
