"""What the water's material needs to know of the ground under it."""

import numpy as np
from numpy.typing import NDArray

from ..world.hex_map import HexMap

_DEEP = 1.6  # in cell sizes


def coast_shares(hex_map: HexMap, cells: NDArray) -> NDArray:
    """float32 (cells, 6, 2): at each corner, how shallow the water is, and whether it touches land."""
    level, own = hex_map.water_level[cells], hex_map.height[cells]
    beside = hex_map.heights_beside(cells)
    beside = np.where(np.isnan(beside), own, beside)
    own, beside = (np.clip(1 - (level - z) / np.float32(_DEEP * hex_map.layout.cell_size), 0, 1) for z in (own, beside))
    before = np.roll(beside, 1, axis=0)
    shares = np.empty((len(cells), 6, 2), np.float32)
    shares[..., 0], shares[..., 1] = (
        ((own + before + beside) / 3).T,
        (np.maximum(np.maximum(own, before), beside) == 1).T,
    )
    return shares
