"""Kinds of ground, and which cell gets which."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL, Cells
from ..grid.layout import Layout
from ..settings import Settings


@dataclass(frozen=True)
class TerrainType:
    name: str
    color: str  # "#rrggbb", sRGB
    cost: float = 1.0
    passable: bool = True
    blocks_sight: bool = False


DEFAULT_TYPES = (
    TerrainType("deep water", "#255f94", passable=False),
    TerrainType("water", "#55b0c0", passable=False),
    TerrainType("sand", "#e0cc96"),
    TerrainType("grass", "#8db255"),
    TerrainType("forest", "#4d8348", cost=2.0, blocks_sight=True),
    TerrainType("rock", "#9a9388", cost=3.0),
    TerrainType("snow", "#f1f4f6", cost=3.0),
)
DEEP_WATER, WATER, SAND, GRASS, FOREST, ROCK, SNOW = range(len(DEFAULT_TYPES))

# Shares of the way from the sea to the summit, or down to the deepest point.
_BEACH_TOP = 0.06
_SHALLOWS = 0.25


def classify(
    cells: Cells, layout: Layout, height: NDArray, sea_level: float, deepest: float, summit: float, settings: Settings
) -> NDArray:
    """An index into DEFAULT_TYPES for each cell."""
    wet = height <= sea_level
    # A False at the end answers for NO_CELL.
    wet_or_outside, dry_or_outside = np.append(wet, False), np.append(~wet, False)
    by_water, by_land = np.zeros(len(cells), bool), np.zeros(len(cells), bool)
    for neighbour in cells.neighbours:
        by_water |= wet_or_outside.take(neighbour)
        by_land |= dry_or_outside.take(neighbour)
    lowest_land = max(sea_level, deepest)
    altitude = (height - lowest_land) / max(summit - lowest_land, 1e-9)
    # A picked sea has a made-up floor, whose drop would turn every coast to rock.
    ground = np.maximum(height, np.float32(sea_level)) if settings.sea_color else height
    steepness = _slope(cells, layout, ground) / max(np.tan(np.radians(settings.rock_slope)).item(), 1e-9)

    types = np.full(len(cells), GRASS, np.int32)
    # Woods climb down the hillsides, which keeps them from being mere contour bands.
    types[altitude + 0.5 * settings.tree_line * steepness > 0.72 * settings.tree_line] = FOREST
    types[by_water & (altitude < _BEACH_TOP)] = SAND
    types[(altitude > settings.tree_line) | (steepness > 1)] = ROCK
    types[altitude > settings.snow_line] = SNOW
    types[wet] = WATER
    types[wet & ~by_land & (sea_level - height >= _SHALLOWS * (sea_level - deepest))] = DEEP_WATER
    return types


def _slope(cells: Cells, layout: Layout, height: NDArray) -> NDArray:
    """Rise over run of the plane that best fits each cell's neighbours."""
    rises = []
    for ahead, behind in zip(cells.neighbours[:3], cells.neighbours[3:], strict=True):
        rise = (height.take(ahead) - height.take(behind)) / 2
        edge = np.flatnonzero((ahead == NO_CELL) | (behind == NO_CELL))
        ends = [np.where(side[edge] == NO_CELL, edge, side[edge]) for side in (ahead, behind)]
        rise[edge] = height[ends[0]] - height[ends[1]]
        rises.append(rise)
    step_x, step_y = layout.lattice_step
    u, v = layout.to_lattice([1, 0, -1], [0, 1, 1])
    fit = np.linalg.pinv(np.column_stack((u * step_x, v * step_y))).tolist()
    east, north = (a * rises[0] + b * rises[1] + c * rises[2] for a, b, c in fit)
    return np.sqrt(east * east + north * north)
