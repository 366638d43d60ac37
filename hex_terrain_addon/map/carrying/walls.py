"""Taking walls, doors and other edges along to another layout, so that what they enclosed stays enclosed."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL, Cells
from ...grid.coordinates import DIRECTIONS, back, distance, line, packed_sides, set_sides
from ...grid.symmetry import Symmetry
from ..edits import LayeredMap
from .relayout import Relayout, cells_around
from .rooms import NO_ROOM, rooms_of

_NO_EDGE = -1


class Walls:
    """The edges of a map on a new layout. Tables of kinds are (6, N), and hold an index into the kinds of edge."""

    def __init__(self, layers: LayeredMap, relayout: Relayout) -> None:
        self._relayout = relayout
        self._edge_kinds = layers.edits.game.edge_kinds
        self._old = np.full((6, layers.edits.count), _NO_EDGE, np.int16)
        for number, kind in enumerate(self._edge_kinds):
            cell, side = set_sides(layers.edits[kind.field.name])
            self._old[side, cell] = number
        self._new = np.full((6, len(relayout.new.cells)), _NO_EDGE, np.int16)
        self.source = relayout.under  # for each new cell, the old one that it shows
        if (self._old == _NO_EDGE).all():
            return
        self._rooms = rooms_of(layers, np.zeros(layers.edits.count, bool))
        self.source = self._with_small_rooms()
        self._leading_sides = self._leading_new_sides()
        self._put_between_cells()
        self._put_missing()

    def put_on(self, layers: LayeredMap) -> LayeredMap:
        arrays = {kind.field.name: packed_sides(self._new == number) for number, kind in enumerate(self._edge_kinds)}
        return replace(layers, edits=layers.edits.replaced(**arrays))

    @property
    def lost(self) -> Ints:
        """The old cells that have an edge which found no place."""
        return self._missing()[1]

    def _with_small_rooms(self) -> Ints:
        """Return the old cell under each new one. A room that holds no new cell's centre gets the cell over it."""
        source = self._relayout.under.copy()
        over = self._relayout.over
        is_shown = np.isin(self._rooms, self._rooms[source[source != NO_CELL]])
        hidden = np.flatnonzero(~is_shown & (over != NO_CELL))
        source[over[hidden]] = hidden
        return source

    def _leading_new_sides(self) -> Ints:
        """Return (6, N): the side that each new one copies, as side * N + cell. Near one-sided edges it is itself."""
        old, new = self._relayout.old_symmetry, self._relayout.new_symmetry
        is_even = (self._old.ravel()[old.side_images] == self._old).all(axis=(0, 1))
        is_even = np.append(is_even, True)[self.source[new.images]].all(axis=0)
        is_even = is_even & np.append(is_even, True)[new.cells.neighbours]
        own = new.side_images[0]
        return np.where(is_even, _first_sides(new), np.minimum(own, _from_across(own, new.cells)))

    def _put(self, side: Ints, cell: Ints, kind: Ints) -> None:
        """Put edges on these sides, as seen from both their cells, and on their twins."""
        kinds = self._new.ravel()
        kinds[self._leading_sides[side, cell]] = kind
        self._new = kinds[self._leading_sides]

    def _put_between_cells(self) -> None:
        """Put an edge between two new cells wherever the line between their old cells crosses one."""
        grid = self._relayout.old.grid
        around = self._relayout.new.grid.neighbours
        start = np.broadcast_to(self.source, around.shape)
        end = np.append(self.source, np.int32(NO_CELL))[around]
        leads = self._leading_sides == self._relayout.new_symmetry.side_images[0]
        side, cell = np.nonzero(leads & (start != NO_CELL) & (end != NO_CELL) & (start != end))
        if not len(cell):
            return
        start, end = start[side, cell], end[side, cell]

        chain = _shortest_lines(grid, start, end)
        is_step = (grid.neighbours[:, chain[:, :-1]] == chain[:, 1:]) & (chain[:, :-1] != NO_CELL)
        crossed = np.where(is_step, self._old[:, chain[:, :-1]], _NO_EDGE).max(axis=0)  # (lines, steps)
        # A line that cuts a corner leaves its room and comes back.
        is_parted = (self._rooms[start] != self._rooms[end]) | ((crossed != _NO_EDGE).sum(axis=1) % 2 == 1)
        firmness = np.array([*(1 if kind.passable else 2 for kind in self._edge_kinds), 0])
        firmest = crossed[np.arange(len(chain)), firmness[crossed].argmax(axis=1)]
        self._put(side, cell, np.where(is_parted, firmest, _NO_EDGE))

    def _missing(self) -> tuple[Ints, Ints]:
        """Return the sides and cells of the old edges that have none of their kind on or beside their new cell."""
        side, cell = np.nonzero(self._old != _NO_EDGE)
        place = self._relayout.over[cell]
        near = np.vstack((place, self._relayout.new.grid.neighbours[:, place]))
        is_found = ((self._new[:, near] == self._old[side, cell]) & (near != NO_CELL)).any(axis=(0, 1))
        is_missing = ~is_found | (place == NO_CELL)
        return side[is_missing], cell[is_missing]

    def _put_missing(self) -> None:
        """Give a door that no line has crossed the nearest side between the same two rooms."""
        side, cell = self._leading_missing()
        around, apart = self._sides_near(side, cell)
        fits = self._parts_the_same_rooms(side, cell, around)
        nearest = np.where(fits, apart, np.inf).reshape(len(cell), 6 * 7).argmin(axis=1)
        new_side, neighbour = np.divmod(nearest, 7)
        found = np.flatnonzero(fits.any(axis=(1, 2)))
        self._put(new_side[found], around[found, 0, neighbour[found]], self._old[side, cell][found])

    def _leading_missing(self) -> tuple[Ints, Ints]:
        """Return the missing edges that are still on the map, without those that a twin brings along."""
        side, cell = self._missing()
        symmetry = self._relayout.old_symmetry
        first = _first_sides(symmetry)[side, cell]
        is_first = first == symmetry.side_images[0][side, cell]
        has_twin = self._old.ravel()[first] == self._old[side, cell]
        is_wanted = (is_first | ~has_twin) & (self._relayout.over[cell] != NO_CELL)
        return side[is_wanted], cell[is_wanted]

    def _sides_near(self, side: Ints, cell: Ints) -> tuple[Ints, Floats]:
        """Return the new cells around each old edge (edges, 1, 7), and how far off their sides are (edges, 6, 7)."""
        relayout = self._relayout
        old, new = relayout.old.grid, relayout.new.grid
        half_q, half_r = DIRECTIONS.T / 2
        x, y = relayout.points(old.q[cell] + half_q[side], old.r[cell] + half_r[side])
        around = cells_around(relayout.new, x, y, 1)[0][:, None, :]
        side_q = new.q[around] + half_q[:, None]
        side_r = new.r[around] + half_r[:, None]
        side_x, side_y = relayout.new.layout.unit.to_world(side_q, side_r)
        return around, np.hypot(side_x - x[:, None, None], side_y - y[:, None, None])

    def _parts_the_same_rooms(self, side: Ints, cell: Ints, around: Ints) -> Mask:
        """Return (edges, 6, 7): which sides of the cells `around` lie between the two rooms that the old edge did."""
        old_rooms = np.append(self._rooms, np.int32(NO_ROOM))
        new_rooms = np.append(old_rooms[self.source], np.int32(NO_ROOM))
        old_across = self._relayout.old.grid.neighbours[side, cell]
        new_across = self._relayout.new.grid.neighbours[np.arange(6)[:, None], around]
        is_inside = (around != NO_CELL) & (new_rooms[around] == old_rooms[cell, None, None])
        return is_inside & (new_rooms[new_across] == old_rooms[old_across, None, None])


def _from_across(sides: Ints, grid: Cells) -> Ints:
    """Take a value for each side of each cell (6, N), and return those that the cells across them have."""
    return np.where(grid.neighbours == NO_CELL, sides, sides[back(np.arange(6))[:, None], grid.neighbours])


def _first_sides(symmetry: Symmetry) -> Ints:
    """Return (6, N): the lowest side * N + cell among each side's images, from either of its cells."""
    first = symmetry.side_images.min(axis=0)
    return np.minimum(first, _from_across(first, symmetry.cells))


def _shortest_lines(grid: Cells, start: Ints, end: Ints) -> Ints:
    """Return (lines, length): the cells from each start to its end, across the seam where that is shorter."""
    q, r = (each.reshape(-1, len(end)) for each in grid.copies_of(grid.q[end], grid.r[end]))
    nearest = distance(q, r, grid.q[start], grid.r[start]).argmin(axis=0), np.arange(len(end))
    return grid.index_of(*line(grid.q[start], grid.r[start], q[nearest], r[nearest]))
