"""Where the cells of one map lie on another map of the same ground."""

from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import NO_CELL
from ..grid.coordinates import DIRECTIONS, Pair, cells_in_range, distance
from ..grid.layout import Layout
from ..grid.regions import label_regions
from .hex_map import HexMap

_NOTCH = 1.75  # in cell sizes: the furthest that a point in a map's ragged edge is from a cell's centre
_SEVERAL_CELLS_IN_ONE = 0.75  # the scale below which they are counted


def _unit(hex_map: HexMap) -> Layout:
    return Layout(hex_map.layout.orientation, hex_map.layout.offset)


def _moved(hex_map: HexMap, q: Ints, r: Ints, matrix: Floats) -> Pair:
    x, y = matrix[:2] @ np.stack((*_unit(hex_map).to_world(q, r), np.ones(len(q))))
    return x, y


def cells_around(hex_map: HexMap, x: Floats, y: Floats, rings: int) -> tuple[Ints, Floats]:
    """Return the indices of the cells around each point, and their distances, which are infinite off the map."""
    unit = _unit(hex_map)
    q, r = cells_in_range(*unit.to_cell(x, y), rings)
    index, (cell_x, cell_y) = hex_map.cells.index_of(q, r), unit.to_world(q, r)
    return index, np.where(index == NO_CELL, np.inf, np.hypot(cell_x - x[:, None], cell_y - y[:, None]))


def _cells_at(hex_map: HexMap, x: Floats, y: Floats) -> Ints:
    found = hex_map.cells.index_of(*_unit(hex_map).to_cell(x, y))
    outside = np.flatnonzero(found == NO_CELL)
    index, apart = cells_around(hex_map, x[outside], y[outside], 1)
    found[outside] = np.where(apart.min(axis=1) <= _NOTCH, index[np.arange(len(index)), apart.argmin(axis=1)], NO_CELL)
    return found


class Relayout:
    """`matrix` takes the ground from the old layout to the new. Without one, cells are matched by their coordinates."""

    def __init__(self, old: HexMap, new: HexMap, matrix: Floats | None) -> None:
        self.old, self.new, self.matrix = old, new, matrix
        self.scale = 1.0 if matrix is None else float(np.sqrt(abs(np.linalg.det(matrix))))

    @cached_property
    def under(self) -> Ints:
        """For each new cell, the old one under its centre, or NO_CELL."""
        new = self.new.cells
        if self.matrix is None:
            return self.old.cells.index_of(new.q, new.r)
        return _cells_at(self.old, *_moved(self.new, new.q, new.r, np.linalg.inv(self.matrix)))

    @cached_property
    def over(self) -> Ints:
        """For each old cell, the new one over its centre, or NO_CELL."""
        old = self.old.cells
        if self.matrix is None:
            return self.new.cells.index_of(old.q, old.r)
        return _cells_at(self.new, *self.points(old.q, old.r))

    def points(self, q: Ints, r: Ints) -> Pair:
        """Return where these old cells' centres are in the new layout."""
        return _moved(self.old, q, r, np.eye(3) if self.matrix is None else self.matrix)

    def by_area(self, labels: Ints) -> tuple[Ints, Ints]:
        """Return for each new cell an old one whose label covers it, and the old cells whose label finds no room.

        Label 0 is the background. A patch of any other that is too small to cover a cell still gets one that is free.
        """
        source, landed = self.under.copy(), np.flatnonzero(self.over != NO_CELL)
        if self.scale < _SEVERAL_CELLS_IN_ONE:
            target = self.over[landed]
            votes = target.astype(np.int64) * (int(labels.max()) + 1) + labels[landed]
            _, first, count = np.unique(votes, return_index=True, return_counts=True)
            most = first[2 * count > np.bincount(target)[target[first]]]
            outvoted = most[labels[landed[most]] != labels[source[target[most]]]]
            source[target[outvoted]] = landed[outvoted]

        ahead = self.old.cells.neighbours[:3]
        patch = label_regions(ahead, (ahead != NO_CELL) & (labels > 0) & (labels[ahead] == labels))

        def vanished() -> Ints:
            has_merged = (self.over != NO_CELL) & (np.append(labels, np.int32(0))[source[self.over]] == labels)
            shown = np.append(patch[source[source != NO_CELL]], patch[has_merged])
            return np.flatnonzero((labels > 0) & ~np.isin(patch, shown))

        small = np.intersect1d(vanished(), landed)
        small = small[np.append(labels, np.int32(0))[source[self.over[small]]] == 0]
        small = small[np.unique(patch[small], return_index=True)[1]]
        source[self.over[small]] = small
        return source, np.union1d(vanished(), np.flatnonzero((labels > 0) & (self.over == NO_CELL)))

    def traced(self, start: Ints, side: Ints, places: Ints) -> tuple[Ints, Mask]:
        """Return the old steps from `start` by `side` as (steps, length) chains of new cells, and which are whole.

        `places` has each old cell's new one. A chain that is shorter than the longest repeats its end.
        """
        new, old, unit = self.new, self.old.cells, _unit(self.new)
        end = self.old.grid.neighbours[side, start]
        first, last = places[start], np.append(places, np.int32(NO_CELL))[end]
        q, r, goal_q, goal_r = new.cells.q[first], new.cells.r[first], new.cells.q[last], new.cells.r[last]
        is_whole = (first != NO_CELL) & (last != NO_CELL)
        if len(seam := np.flatnonzero(is_whole & (old.neighbours[side, start] == NO_CELL))):
            # The goal's copy beyond the seam, if the new map is joined where the old one was.
            dq, dr = DIRECTIONS[side[seam]].T
            beyond = unit.to_cell(*self.points(old.q[start[seam]] + dq, old.r[start[seam]] + dr))
            around_q, around_r = cells_in_range(*beyond, 3)
            is_goal = new.grid.index_of(around_q, around_r) == last[seam, None]
            found = np.arange(len(seam)), is_goal.argmax(axis=1)
            goal_q[seam], goal_r[seam], is_whole[seam] = around_q[found], around_r[found], is_goal.any(axis=1)

        chain, (goal_x, goal_y) = [first], unit.to_world(goal_q, goal_r)
        for _ in range(2 * int(distance(q, r, goal_q, goal_r)[is_whole].max(initial=0))):
            going = is_whole & (chain[-1] != last)
            next_q, next_r = q[:, None] + DIRECTIONS[:, 0], r[:, None] + DIRECTIONS[:, 1]
            index, (x, y) = new.grid.index_of(next_q, next_r), unit.to_world(next_q, next_r)
            apart = np.where(index == NO_CELL, np.inf, np.hypot(x - goal_x[:, None], y - goal_y[:, None]))
            best = np.arange(len(q)), apart.argmin(axis=1)
            q, r = np.where(going, next_q[best], q), np.where(going, next_r[best], r)
            chain.append(np.where(going, index[best], chain[-1]))
        return np.column_stack(chain), is_whole & (chain[-1] == last)
