"""How two generated maps differ, whatever their sizes and the order of their types."""

import numpy as np

from ...base.arrays import Floats
from ...grid.cells import NO_CELL
from ...map.hex_map import HexMap
from ...map.terrain_types import plain_name

_NEARLY_THE_SAME = 0.01  # of the full height, on average


def _shares(hex_map: HexMap) -> Floats:
    return hex_map.height / np.float32(hex_map.full_height or 1)


def count_differing(old: HexMap, new: HexMap, tolerance: float) -> int:
    """Count the cells that only one map has, and those that differ in type, water or height.

    `tolerance` is a share of the full height.
    """
    index = old.cells.index_of(new.cells.q, new.cells.r)
    own = np.flatnonzero(index != NO_CELL)
    index = index[own]
    numbers = {plain_name(kind.name): number for number, kind in enumerate((*old.types, *new.types))}
    old_names, new_names = (np.array([numbers[plain_name(kind.name)] for kind in each.types]) for each in (old, new))
    differs = old_names[old.terrain[index]] != new_names[new.terrain[own]]
    differs |= (old.is_wet[index] != new.is_wet[own]) | (old.rivers[index] != new.rivers[own])
    differs |= np.abs(_shares(old)[index] - _shares(new)[own]) > tolerance
    return int(differs.sum()) + len(old.cells) + len(new.cells) - 2 * len(own)


def is_same_ground(old: HexMap, new: HexMap) -> bool:
    """Return whether they are the same cells at nearly the same heights, as silt and finer sampling leave them."""
    return old.cells.is_like(new.cells) and np.abs(_shares(old) - _shares(new)).mean() < _NEARLY_THE_SAME
