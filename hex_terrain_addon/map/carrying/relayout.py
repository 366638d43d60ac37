"""Where the cells of one map lie on another map of the same ground."""

from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL
from ...grid.coordinates import DIRECTIONS, Pair, cells_in_range, distance
from ...grid.regions import label_regions
from ...grid.symmetry import Symmetry
from ..game.mirroring import symmetry_of
from ..hex_map import HexMap

_NOTCH = 1.75  # in cell sizes: the furthest that a point in a map's ragged edge is from a cell's centre
_SEVERAL_CELLS_IN_ONE = 0.75  # the scale below which they are counted
_ROOM = 2  # rings of cells in which a thing looks for a place
_WORTH_THE_AXIS = 3.0  # in cell sizes: how much further a thing goes to stay on a symmetry's axis, or off it


def _moved(hex_map: HexMap, q: Ints, r: Ints, matrix: Floats) -> Pair:
    x, y = matrix[:2] @ np.stack((*hex_map.layout.unit.to_world(q, r), np.ones(len(q))))
    return x, y


def cells_around(hex_map: HexMap, x: Floats, y: Floats, rings: int) -> tuple[Ints, Floats]:
    """Return the indices of the cells around each point, and their distances, which are infinite off the map."""
    unit = hex_map.layout.unit
    q, r = cells_in_range(*unit.to_cell(x, y), rings)
    index = hex_map.cells.index_of(q, r)
    cell_x, cell_y = unit.to_world(q, r)
    return index, np.where(index == NO_CELL, np.inf, np.hypot(cell_x - x[:, None], cell_y - y[:, None]))


def _cells_at(hex_map: HexMap, x: Floats, y: Floats) -> Ints:
    found = hex_map.cells.index_of(*hex_map.layout.unit.to_cell(x, y))
    outside = np.flatnonzero(found == NO_CELL)
    index, apart = cells_around(hex_map, x[outside], y[outside], 1)
    found[outside] = np.where(apart.min(axis=1) <= _NOTCH, index[np.arange(len(index)), apart.argmin(axis=1)], NO_CELL)
    return found


def _evened(mapping: Ints, source: Symmetry, target: Symmetry) -> Ints:
    """Take a target cell for each source cell (N,), and give each the image of the one that its leader has."""
    leader, motion = source.leaders
    return np.where(mapping[leader] == NO_CELL, NO_CELL, target.images[motion, mapping[leader]])


class Relayout:
    """`matrix` takes the ground from the old layout to the new. Without one, cells are matched by their coordinates.

    If both maps have the `symmetry`, every part goes where the leading part does, so that no tie breaks it.
    """

    def __init__(self, old: HexMap, new: HexMap, matrix: Floats | None, symmetry: str = "none") -> None:
        self.old = old
        self.new = new
        self.symmetry = symmetry
        self.old_symmetry = symmetry_of(old, symmetry)
        self.new_symmetry = symmetry_of(new, symmetry)
        motions = zip(self.old_symmetry.motions, self.new_symmetry.motions, strict=True)
        if matrix is None and not all(before.is_like(after) for before, after in motions):
            matrix = np.eye(3)  # the leading part keeps its cells, and the others follow the axis
        self.matrix = matrix
        self.scale = 1.0 if matrix is None else float(np.sqrt(abs(np.linalg.det(matrix))))

    @cached_property
    def under(self) -> Ints:
        """For each new cell, the old one under its centre, or NO_CELL."""
        new = self.new.cells
        if self.matrix is None:
            return self.old.cells.index_of(new.q, new.r)
        under = _cells_at(self.old, *_moved(self.new, new.q, new.r, np.linalg.inv(self.matrix)))
        return _evened(under, self.new_symmetry, self.old_symmetry)

    @cached_property
    def over(self) -> Ints:
        """For each old cell, the new one over its centre, or NO_CELL."""
        old = self.old.cells
        if self.matrix is None:
            return self.new.cells.index_of(old.q, old.r)
        over = _cells_at(self.new, *self.points(old.q, old.r))
        return _evened(over, self.old_symmetry, self.new_symmetry)

    def places_near(self, cells: Ints) -> tuple[Ints, Floats]:
        """Return (cells, 19) twice: the new cells around each old one, or NO_CELL, and how far off each is."""
        leader, motion = (each[cells] for each in self.old_symmetry.leaders)
        index, apart = cells_around(self.new, *self.points(self.old.cells.q[leader], self.old.cells.r[leader]), _ROOM)
        apart += _WORTH_THE_AXIS * (self.new_symmetry.is_fixed[index] != self.old_symmetry.is_fixed[cells, None])
        is_off = (index == NO_CELL) | (self.over[cells, None] == NO_CELL)
        return np.where(is_off, NO_CELL, self.new_symmetry.images[motion[:, None], index]), apart

    def points(self, q: Ints, r: Ints) -> Pair:
        """Return where these old cells' centres are in the new layout."""
        return _moved(self.old, q, r, np.eye(3) if self.matrix is None else self.matrix)

    def by_area(self, labels: Ints) -> tuple[Ints, Ints]:
        """Return for each new cell an old one whose label covers it, and the old cells whose label finds no room.

        Label 0 is the background. A patch of any other that is too small to cover a cell still gets one that is free.
        """
        source = self.under.copy()
        landed = np.flatnonzero(self.over != NO_CELL)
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
        is_even = np.append(self.old_symmetry.is_even(labels), True)[source[self.new_symmetry.images]].all(axis=0)
        source = np.where(is_even, _evened(source, self.new_symmetry, self.old_symmetry), source)
        return source, np.union1d(vanished(), np.flatnonzero((labels > 0) & (self.over == NO_CELL)))

    def traced(self, start: Ints, side: Ints, places: Ints) -> tuple[Ints, Mask]:
        """Return the old steps from `start` by `side` as (steps, length) chains of new cells, and which are whole.

        `places` has each old cell's new one. A chain that is shorter than the longest repeats its end.
        """
        new = self.new
        old = self.old.cells
        unit = self.new.layout.unit
        end = self.old.grid.neighbours[side, start]
        first = places[start]
        last = np.append(places, np.int32(NO_CELL))[end]
        goal_q = new.cells.q[last]
        goal_r = new.cells.r[last]
        is_whole = (first != NO_CELL) & (last != NO_CELL)
        if len(seam := np.flatnonzero(is_whole & (old.neighbours[side, start] == NO_CELL))):
            # The goal's copy beyond the seam, if the new map is joined where the old one was.
            dq, dr = DIRECTIONS[side[seam]].T
            beyond = unit.to_cell(*self.points(old.q[start[seam]] + dq, old.r[start[seam]] + dr))
            around_q, around_r = cells_in_range(*beyond, 3)
            is_goal = new.grid.index_of(around_q, around_r) == last[seam, None]
            found = np.arange(len(seam)), is_goal.argmax(axis=1)
            goal_q[seam], goal_r[seam], is_whole[seam] = around_q[found], around_r[found], is_goal.any(axis=1)
        return self._walked(first, last, (goal_q, goal_r), is_whole)

    def traced_lines(self, start: Ints, side: Ints, places: Ints) -> tuple[Ints, Mask]:
        """Return whole chains of new cells for steps that have no direction, and which of the steps are whole.

        Of a step and its twins only one is traced, and the others are its images.
        """
        old = self.old_symmetry
        new = self.new_symmetry
        count = len(self.old.cells)
        end = self.old.grid.neighbours[side, start]
        ends = np.sort(np.stack((old.images[:, start], old.images[:, end])), axis=0).astype(np.int64)
        keys = ends[0] * count + ends[1]  # (motions, steps)
        has_twins = np.isin(keys, keys[0]).all(axis=0)
        leads = has_twins & (keys[0] == keys.min(axis=0))
        chains, is_whole = self.traced(start, side, places)
        shared = [chains[leads & is_whole]]

        # A line through the centre parts from its images where the new map has no cell there.
        centres = np.union1d(start[leads & is_whole], end[leads & is_whole])
        if len(hubs := places[centres[old.is_fixed[centres]]]):
            twins = new.images[1, hubs]
            shared.append(self._walked(hubs, twins, (self.new.cells.q[twins], self.new.cells.r[twins]), twins >= 0)[0])
        lines = [chains[~has_twins & is_whole], *(image[each] for each in shared for image in new.images)]
        longest = max(each.shape[1] for each in lines)
        chains = np.vstack([np.pad(each, ((0, 0), (0, longest - each.shape[1])), "edge") for each in lines])
        return chains[(chains != NO_CELL).all(axis=1)], is_whole

    def _walked(self, first: Ints, last: Ints, goal: Pair, is_whole: Mask) -> tuple[Ints, Mask]:
        """Walk from each of the new cells `first` to `last`, whose place on this side of any seam is `goal`."""
        new = self.new
        unit = self.new.layout.unit
        q, r = new.cells.q[first], new.cells.r[first]
        chain = [first]
        goal_x, goal_y = unit.to_world(*goal)
        for _ in range(2 * int(distance(q, r, *goal)[is_whole].max(initial=0))):
            going = is_whole & (chain[-1] != last)
            next_q = q[:, None] + DIRECTIONS[:, 0]
            next_r = r[:, None] + DIRECTIONS[:, 1]
            index = new.grid.index_of(next_q, next_r)
            x, y = unit.to_world(next_q, next_r)
            apart = np.where(index == NO_CELL, np.inf, np.hypot(x - goal_x[:, None], y - goal_y[:, None]))
            best = np.arange(len(q)), apart.argmin(axis=1)
            q = np.where(going, next_q[best], q)
            r = np.where(going, next_r[best], r)
            chain.append(np.where(going, index[best], chain[-1]))
        return np.column_stack(chain), is_whole & (chain[-1] == last)
