"""The water's surface, with what its material needs to know of the land around it."""

import numpy as np

from ...base.arrays import Floats, Ints
from ...map.hex_map import HexMap
from ..mesh_data import MeshData
from ..tiles import Tiles
from .blends import side_bits

_DEEP = 1.6  # in cell sizes
# Added to the bits of the sides that face land: the water lies over a land cell, or it ends at upright walls.
OVER_LAND, AT_WALLS = 64, 128
ON_THE_BEACH = np.array((1, -OVER_LAND), np.float32)


def add_water_corners(
    mesh: MeshData, tiles: Tiles, hex_map: HexMap, wet: Ints, level: Floats, *, at_walls: bool = False
) -> Ints:
    """Add the corners of the water over the `wet` tiles, with no faces yet, and return them as (wet, 6)."""
    corners = mesh.add_positions(tiles[wet].corners(tiles.scale, level))
    if len(wet):
        mesh.coasts.append((corners, _coast_values(hex_map, wet, AT_WALLS if at_walls else 0)))
    return corners


def _coast_values(hex_map: HexMap, cells: Ints, flags: int) -> Floats:
    """Return float32 (cells, 6, 2): how shallow the water is at each corner, and minus the bits of its shores.

    The bits are negative because the materials of release 0.6 draw foam where this value is positive.
    """
    own, beside, shores = shallows_and_shores(hex_map, cells, flags)
    values = np.empty((len(cells), 6, 2), np.float32)
    values[..., 0], values[..., 1] = ((own + np.roll(beside, 1, axis=0) + beside) / 3).T, -shores[:, None]
    return values


def shallows_and_shores(hex_map: HexMap, cells: Ints, flags: int) -> tuple[Floats, Floats, Ints]:
    """Return how shallow the water is over each cell, and (6, cells) beside it, and the bits of its shores."""
    level = hex_map.water_level[cells]
    own = hex_map.height[cells]
    beside = hex_map.heights_beside(cells)
    beside = np.where(np.isnan(beside), own, beside)
    shores = side_bits(beside > level, hex_map.layout) + np.where(own > level, OVER_LAND, flags)
    own, beside = (shallowness(level - z, hex_map.layout.cell_size) for z in (own, beside))
    return own, beside, shores


def shallowness(depth: Floats, cell_size: float = 1.0) -> Floats:
    return np.clip(1 - depth / np.float32(_DEEP * cell_size), 0, 1)


def lapping_levels(hex_map: HexMap) -> Floats:
    """Return the level of the water over each wet cell, and the highest that any lies under each dry one's centre."""
    if not hex_map.has_lakes:
        return hex_map.water_level
    lake = np.minimum(hex_map.water_levels_beside.max(axis=0), hex_map.height - 0.005 * hex_map.layout.cell_size)
    return np.where(hex_map.is_wet, hex_map.water_level, np.maximum(lake, np.float32(hex_map.sea_level)))
