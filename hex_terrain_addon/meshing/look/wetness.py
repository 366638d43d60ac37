"""How near each point is to water, as a field that is round where the cells have corners."""

import numpy as np

from ...base.arrays import Floats, Mask, Points
from ...grid.layout import APOTHEM

# The centres of a pointy cell of size one, and then of its neighbours.
_CENTRES = np.append(0, 2 * APOTHEM * np.exp(1j * np.pi / 3 * np.arange(6)))


def nearness(points: Points) -> Floats:
    """Return (points, 7): how much a cell and each neighbour count at points in it.

    No cell counts from two cell sizes on, so the cells on both sides of a border agree on it.
    """
    return (np.maximum(1 - np.abs(points[:, None] - _CENTRES) ** 2 / 4, 0) ** 3).astype(np.float32)


def wetness(weights: Floats, is_wet: Mask, is_present: Mask) -> Floats:
    """Return (points, cells), from `nearness` and two (7, cells) masks. It is over 0.42 all over a wet cell."""
    return (weights @ is_wet) * weights.sum(axis=1, keepdims=True) / (weights @ is_present)
