"""Standing each cell's tile at its level, on fillers that close the gap under it."""

import numpy as np

from ...base.arrays import Floats
from ...meshing.features.courses import FACING
from .choosing import NONE
from .tiling import LEVEL_WITHIN, Tiling

_MOST_FILLERS = 4  # under one tile; they are stretched to fit


def stand_tiles(tiling: Tiling) -> Floats:
    """Add the tiles and their fillers to `tiling.ground`. Return (N,): where each cell's models end below, or NaN."""
    kit = tiling.kit
    cells = np.flatnonzero(tiling.model != NONE)
    tiling.ground.add(
        cells,
        tiling.model[cells],
        tiling.level[cells],
        FACING[tiling.turn[cells]],
        tint=tiling.tint[cells],
        tallness=tiling.tallness[cells],
        is_mirrored=tiling.is_mirrored[cells],
    )
    thickness = np.array([*(each.thickness for each in kit.entries), np.nan])[tiling.model]
    underside = tiling.level - thickness * tiling.tallness * tiling.size
    fillers = kit.with_role("filler") or ([kit.base] if kit.step else [])
    if not fillers or not len(cells):
        return underside
    return underside - _fill_under(tiling, fillers[0], underside)


def _lowest_in_view(tiling: Tiling, floor: float) -> Floats:
    """Return (N,): how far down each cell can be seen from the side."""
    if tiling.settings.gap:
        return np.full(len(tiling.level), floor)
    lowest_of_a_tile = tiling.level - (tiling.kit.water_drop + 0.1) * tiling.size
    hides_below = np.where(tiling.model == NONE, tiling.map.height, lowest_of_a_tile)
    return np.append(hides_below, floor)[tiling.map.cells.neighbours].min(axis=0)


def _fill_under(tiling: Tiling, filler: int, underside: Floats) -> Floats:
    """Stack fillers under the tiles whose undersides could be seen. Return (N,): the height of each stack."""
    floor = min(float(np.nanmin(underside)), 0.0)
    gap = underside - _lowest_in_view(tiling, floor)
    cells = np.flatnonzero(gap > LEVEL_WITHIN * tiling.size)
    usual_height = tiling.kit.entries[filler].thickness * tiling.size
    count = np.ceil(gap[cells] / usual_height - 0.5).clip(1, _MOST_FILLERS).astype(np.intp)
    # A filler is squashed only where it would reach under the floor.
    least_height = np.minimum(usual_height, (underside[cells] - floor) / count)
    height = np.maximum(gap[cells] / count, least_height)

    stack, place = np.nonzero(np.arange(_MOST_FILLERS) < count[:, None])
    under = cells[stack]
    top = underside[under] - place * height[stack]
    tiling.ground.add(under, filler, top, tint=tiling.tint[under], tallness=height[stack] / usual_height)
    stacked = np.zeros(len(underside))
    stacked[cells] = count * height
    return stacked
