"""Random numbers that depend only on where they are asked for, so they agree between windows, versions and machines."""

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from .coordinates import cube_round

_CLUMP = 2.3  # cells across


def chance(*keys: ArrayLike) -> Floats:
    """Return a float64 from 0 to 1 for each set of keys, which are whole numbers that broadcast together."""
    mixed = np.zeros(1, np.uint32)
    for key in keys:
        mixed = (mixed + np.uint32(0x9E3779B9)) ^ np.asarray(key).astype(np.int64).astype(np.uint32)
        for shift, factor in ((16, 0x21F0AAAD), (15, 0x735A2D97)):
            mixed = (mixed ^ mixed >> np.uint32(shift)) * np.uint32(factor)
        mixed ^= mixed >> np.uint32(15)
    return mixed / 2.0**32


def patches(x: Floats, y: Floats, *keys: int) -> Floats:
    """Return smooth noise from -1 to 1, with about one bump to a unit."""
    west, south = np.floor(x), np.floor(y)
    across, up = (t * t * (3 - 2 * t) for t in (x - west, y - south))
    columns = np.arange(west.min(), west.max() + 2)
    rows = np.arange(south.min(), south.max() + 2)
    table = 2 * chance(*keys, rows[:, None], columns) - 1
    row = (south - rows[0]).astype(np.intp)
    column = (west - columns[0]).astype(np.intp)
    below, above = (table[row + n, column] * (1 - across) + table[row + n, column + 1] * across for n in (0, 1))
    return below * (1 - up) + above * up


def clumps(q: Ints, r: Ints, seed: int) -> Floats:
    """Return a number for each cell, spread evenly from 0 to 1, that is the same over ragged clumps of a few cells."""
    strayed_q = q + 1.6 * (chance(seed, q, r, 11) - 0.5)
    strayed_r = r + 1.6 * (chance(seed, q, r, 12) - 0.5)
    return chance(seed, *cube_round(strayed_q / _CLUMP, strayed_r / _CLUMP), 13)
