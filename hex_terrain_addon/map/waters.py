"""Rivers and lakes. A cell's river is the side by which it leaves; its lake is the height of the water over it."""

from copy import copy

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import NO_CELL, Cells
from ..grid.flow import ends_of, gathered, spill_levels
from ..grid.regions import label_patches, label_regions

NO_RIVER = -1
NO_LAKE = -np.inf
# In cell sizes: a spring's width, and the one that a river comes ever nearer to.
_WIDTHS = 0.27, 1.0
_CELLS_TO_HALF_WIDEN = 16


def lake_levels(cells: Cells, height: Floats, is_sea: Mask) -> tuple[Floats, Mask]:
    """Return how high water would stand on each cell, and the cells by which it leaves the land."""
    is_outlet = is_sea | cells.is_rim
    return spill_levels(cells.neighbours, height, is_outlet), is_outlet


def held_lakes(cells: Cells, before: Floats, height: Floats, sea_level: float, lakes: Floats) -> Floats:
    """Return the lakes (N,) once the ground has gone from `before` to `height`.

    A lake whose bed and shore have not moved stays. Any other fills its bed, but no higher than it was or than its
    shore. Only what was sea takes its water; a new pit, however deep, fills instead.
    """
    was_lake = lakes > NO_LAKE
    moved = np.flatnonzero(height != before)
    near = np.union1d(moved, cells.neighbours[:, moved])
    disturbed = near[(near != NO_CELL) & was_lake[near]]
    if not len(disturbed):
        return lakes
    is_sea = (height <= sea_level) & (before <= sea_level)
    level = spill_levels(cells.neighbours, height, (is_sea | cells.is_rim) & ~was_lake)

    def highest_in_region(inside: Mask, values: Floats) -> Floats:
        region = label_patches(cells.neighbours, inside)
        highest = np.full(len(cells), NO_LAKE, np.float32)
        np.maximum.at(highest, region[inside], values[inside])
        return highest[region]

    level = np.minimum(level, highest_in_region(level > height, lakes))
    held = highest_in_region(level > np.maximum(height, sea_level), np.where(was_lake, level, NO_LAKE))
    lake = label_patches(cells.neighbours, was_lake)
    return np.where(was_lake & ~np.isin(lake, lake[disturbed]), lakes, held)


def pool_levels(cells: Cells, top: Floats, pooled: Ints, least_depth: float) -> Floats:
    """Return the water level on the cells at the indices `pooled`. `top` is each cell's ground, or its water.

    A hollow fills until it would spill onto another cell; the map's edge holds it in. Water that would leave any of
    its cells bare stands `least_depth` higher.
    """
    near = np.union1d(pooled, cells.neighbours[:, pooled])
    near = near[near != NO_CELL]
    neighbours = cells[near].neighbours
    top = top[near]
    is_pooled = np.isin(near, pooled)
    level = spill_levels(neighbours, top, ~is_pooled)
    ahead = neighbours[:3]
    pool = label_regions(neighbours, (ahead != NO_CELL) & is_pooled & is_pooled[ahead] & (level[ahead] == level))
    has_bare_cell = np.bincount(pool, level == top)[pool] > 0
    return (level + np.float32(least_depth) * has_bare_cell)[is_pooled]


def reached_by(cells: Cells, start: Ints, side: Ints, top: Floats) -> Ints:
    """Return the cells that water reaches from `start` through `side`, or NO_CELL where it leaves the map.

    A map is made before it is told to wrap, so a river that meets higher ground across the seam still leaves it.
    """
    end = cells.neighbours[side, start]
    return np.where((cells.flat.neighbours[side, start] == NO_CELL) & (top[end] > top[start]), NO_CELL, end)


def next_cells(cells: Cells, rivers: Ints, top: Floats) -> Ints:
    """Return where each river leads: the cell itself if it has none, or if that leaves the map."""
    downstream = np.arange(len(cells))
    running = np.flatnonzero(rivers != NO_RIVER)
    onward = reached_by(cells, running, rivers[running], top)
    downstream[running] = np.where(onward == NO_CELL, running, onward)
    return downstream


def flowing(cells: Cells, rivers: Ints, height: Floats, water_level: Floats, inlet: Floats) -> Ints:
    """Return the rivers without the stretches that lie under water or would run uphill. All arrays are (N,)."""
    top = np.maximum(height, water_level)
    runs = (height > water_level) & (inlet[next_cells(cells, rivers, top)] <= top)
    return np.where(runs, rivers, np.int8(NO_RIVER))


class RiverNetwork:
    """`widths` is in cell sizes, where a river leaves each cell. `feeds` lists the lake cells that a river leaves from,
    and `fed` the cells that it leaves them for."""

    def __init__(self, cells: Cells, rivers: Ints, height: Floats, lakes: Floats, top: Floats) -> None:
        self.downstream = downstream = next_cells(cells, rivers, top)
        self.feeds: Ints = np.zeros(0, np.intp)
        self.fed: Ints = np.zeros(0, np.intp)
        is_lake = lakes > NO_LAKE
        has_river = rivers != NO_RIVER
        if is_lake.any():
            lake = label_patches(cells.neighbours, is_lake)
            self._find_outlets(cells, has_river, height, lakes, lake)
            outlet = np.arange(len(cells))
            outlet[lake[self.feeds]] = self.fed
            downstream = np.where(is_lake, outlet[lake], downstream)
        upstream = np.maximum(gathered(downstream, has_river) - 1, 0)
        narrowest, widest = _WIDTHS
        self.widths = has_river * (narrowest + (widest - narrowest) * upstream / (upstream + _CELLS_TO_HALF_WIDEN))

    def within(self, index: Ints) -> "RiverNetwork":
        """Return a network with only the widths and outlets of these cells, whose indices are ascending."""
        part = copy(self)
        is_inside = np.isin(self.feeds, index) & np.isin(self.fed, index)
        part.feeds, part.fed = (np.searchsorted(index, cells[is_inside]) for cells in (self.feeds, self.fed))
        part.widths = self.widths[index]
        return part

    def _find_outlets(self, cells: Cells, has_river: Mask, height: Floats, lakes: Floats, lake: Ints) -> None:
        """Find each lake's outlet: the river on its brim that starts furthest upstream and ends lower down."""
        running = np.flatnonzero(has_river)
        end = ends_of(self.downstream)
        around = cells.neighbours[:, running]
        is_on_brim = (around != NO_CELL) & (lakes[around] >= height[running]) & (lakes[end[running]] < lakes[around])
        side, row = np.nonzero(is_on_brim)
        order = np.argsort(gathered(self.downstream, has_river)[running[row]], kind="stable")
        feeds = around[side, row][order]
        fed = running[row][order]
        _, first = np.unique(lake[feeds], return_index=True)
        self.feeds, self.fed = feeds[first], fed[first]
