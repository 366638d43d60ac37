"""Where rivers run and lakes lie on new ground."""

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import NO_CELL, Cells
from ..grid.chance import chance
from ..grid.flow import drainage, ends_of, gathered
from ..map.waters import NO_LAKE, NO_RIVER, lake_levels
from ..settings.map_stages import WaterSettings

# With a land share set, lakes may take this much of the map, so the share holds whether or not they count as land.
_MOST_LAKES = 0.018
_FEWEST_DRAINED, _SHORTEST_RIVER = 3, 3


def waters_of(
    cells: Cells,
    height: Floats,
    sea_level: float,
    settings: WaterSettings,
    *,
    keeps_land_share: bool,
) -> tuple[NDArray, NDArray, NDArray]:
    """The heights once shallow hollows have silted up, the rivers and the lakes."""
    is_sea, own = height <= sea_level, np.arange(len(cells))
    level, is_outlet = lake_levels(cells, height, is_sea)
    depth, shallow = level - height, settings.lake_depth
    if keeps_land_share:
        shallow = max(shallow, np.sort(depth)[-1 - int(_MOST_LAKES * len(cells))])
    is_lake = depth > shallow
    is_land = ~is_sea & ~is_lake

    ease = 0.5 + chance(settings.seed, cells.q, cells.r, np.arange(6)[:, None])
    downstream = np.where(is_sea, own, drainage(cells.neighbours, level, is_outlet, ease))
    drained = gathered(downstream, np.ones(len(cells)))
    least = np.quantile(drained[is_land], 1 - settings.river_share, method="lower") if is_land.any() else 0
    flows, mouth = is_land & (drained > max(least, _FEWEST_DRAINED - 1)), _last_on_land(downstream, is_sea)
    flows &= np.bincount(mouth, flows, len(cells))[mouth] >= _SHORTEST_RIVER

    leaves = np.where(downstream == own, _ways_off_the_map(cells), cells.neighbours == downstream)
    rivers = np.where(flows, leaves.argmax(axis=0), NO_RIVER).astype(np.int8)
    return np.where(is_lake, height, level), rivers, np.where(is_lake, level, np.float32(NO_LAKE))


def _last_on_land(downstream: Ints, is_sea: Mask) -> Ints:
    return ends_of(np.where(is_sea[downstream], np.arange(len(downstream)), downstream))


def _ways_off_the_map(cells: Cells) -> Ints:
    """(6, N): highest for the open side that points most squarely outwards."""
    is_open = (cells.neighbours == NO_CELL).astype(np.int8)
    return is_open * (1 + np.roll(is_open, 1, axis=0) + np.roll(is_open, -1, axis=0))
