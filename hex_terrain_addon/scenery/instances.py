"""Instances of models: which one, and its matrix in the terrain's own space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, Mask, Points

PEAK = 2


@dataclass(frozen=True, eq=False)
class Instances:
    """(M,) but for `matrix`, which is (M, 4, 4). `variant` runs from 0 to 1 over the models of the cell's type.

    For a mountain it runs from PEAK to PEAK + 1, over the type's peaks.
    """

    cell: Ints
    variant: Floats
    matrix: Floats

    def __getitem__(self, which: Ints | Mask) -> "Instances":
        return Instances(self.cell[which], self.variant[which], self.matrix[which])

    def followed_by(self, other: "Instances") -> "Instances":
        cell = np.append(self.cell, other.cell)
        variant = np.append(self.variant, other.variant)
        return Instances(cell, variant, np.concatenate((self.matrix, other.matrix)))


@dataclass(frozen=True, eq=False)
class Pieces:
    """Instances whose models are chosen. `model` is an index into `models`."""

    models: list[str]
    model: Ints
    cell: Ints
    matrix: Floats


def upright(x: ArrayLike, y: ArrayLike, z: ArrayLike, heading: Points) -> Floats:
    """Return (M, 4, 4) matrices that stand models upright. A heading's angle turns a model; its length scales it."""
    matrix = np.zeros((len(heading), 4, 4))
    matrix[:, 0, 0] = matrix[:, 1, 1] = heading.real
    matrix[:, 1, 0], matrix[:, 0, 1], matrix[:, 2, 2] = heading.imag, -heading.imag, np.abs(heading)
    matrix[:, 0, 3], matrix[:, 1, 3], matrix[:, 2, 3], matrix[:, 3, 3] = x, y, z, 1
    return matrix


def nth_of(variant: Floats, count: ArrayLike) -> Ints:
    return np.minimum(np.multiply(variant, count), np.subtract(count, 1)).astype(np.intp)
