"""Instances of models: which one, and its matrix in the terrain's own space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Instances:
    """(M,) but for `matrix`, which is (M, 4, 4). `variant` runs from 0 to 1 over the models of the cell's type."""

    cell: NDArray
    variant: NDArray
    matrix: NDArray

    def __getitem__(self, which: NDArray) -> "Instances":
        return Instances(self.cell[which], self.variant[which], self.matrix[which])


def upright(x: ArrayLike, y: ArrayLike, z: ArrayLike, heading: NDArray) -> NDArray:
    """(M, 4, 4). A heading is a complex number whose angle turns a model and whose length scales it."""
    matrix = np.zeros((len(heading), 4, 4))
    matrix[:, 0, 0] = matrix[:, 1, 1] = heading.real
    matrix[:, 1, 0], matrix[:, 0, 1], matrix[:, 2, 2] = heading.imag, -heading.imag, np.abs(heading)
    matrix[:, 0, 3], matrix[:, 1, 3], matrix[:, 2, 3], matrix[:, 3, 3] = x, y, z, 1
    return matrix


def nth_of(variant: NDArray, count: ArrayLike) -> NDArray:
    return np.minimum(variant * count, np.subtract(count, 1)).astype(np.intp)
