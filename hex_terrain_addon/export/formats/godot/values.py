"""The values of Godot that Python has no type for."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ....base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Struct:
    """A few numbers under a name, such as Vector3 or AABB."""

    kind: str
    numbers: ArrayLike


@dataclass(frozen=True, eq=False)
class Resource:
    kind: str
    values: Mapping[str, object]


def transform(matrix: Floats) -> Struct:
    return Struct("Transform3D", np.append(matrix[:3, :3], matrix[:3, 3]))


def holder(**values: object) -> Resource:
    """Return a resource that only holds values, which a script reads with `get_meta`."""
    return Resource("Resource", {f"metadata/{name}": value for name, value in values.items()})
