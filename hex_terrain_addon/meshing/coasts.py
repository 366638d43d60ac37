"""The water's surface, with what its material needs to know of the ground under it."""

import numpy as np

from ..base.arrays import Floats, Ints
from ..map.hex_map import HexMap
from .mesh_data import MeshData
from .tiles import Tiles

_DEEP = 1.6  # in cell sizes
_MOST_CELLS = 250_000  # on a larger map foam is too fine to see, and costs a sixth of the time that columns take


def add_water_corners(mesh: MeshData, tiles: Tiles, hex_map: HexMap, wet: Ints, level: Floats) -> Ints:
    """Add the corners of the water over the `wet` tiles, with no faces yet, and return them as (wet, 6)."""
    corners = mesh.add_positions(tiles[wet].corners(tiles.scale, level))
    if len(wet) and len(tiles) <= _MOST_CELLS:
        mesh.coasts.append((corners, _coast_shares(hex_map, wet)))
    return corners


def _coast_shares(hex_map: HexMap, cells: Ints) -> Floats:
    """Return float32 (cells, 6, 2): at each corner, how shallow the water is and whether it touches land."""
    level, own = hex_map.water_level[cells], hex_map.height[cells]
    beside = hex_map.heights_beside(cells)
    beside = np.where(np.isnan(beside), own, beside)
    own, beside = (np.clip(1 - (level - z) / np.float32(_DEEP * hex_map.layout.cell_size), 0, 1) for z in (own, beside))
    before = np.roll(beside, 1, axis=0)
    touches_land = np.maximum(np.maximum(own, before), beside) == 1
    return np.stack((((own + before + beside) / 3).T, touches_land.T), axis=-1)
