"""Taking walls, doors and other edges along to another layout, so that what they enclosed stays enclosed."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Ints
from ...grid.cells import NO_CELL, Cells
from ...grid.coordinates import DIRECTIONS, back, distance, line, set_sides
from ...grid.symmetry import Symmetry
from ..edits import LayeredMap
from .relayout import Relayout, cells_around
from .rooms import NO_ROOM, rooms_of

_NO_EDGE = -1


class Walls:
    """The edges of a map on a new layout. Tables of kinds are (6, N), and hold an index into the kinds of edge."""

    def __init__(self, layers: LayeredMap, relayout: Relayout) -> None:
        self._relayout, self._edge_kinds = relayout, layers.edits.game.edge_kinds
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
        arrays = {
            kind.field.name: np.packbits(self._new == number, axis=0, bitorder="little")[0]
            for number, kind in enumerate(self._edge_kinds)
        }
        return replace(layers, edits=layers.edits.replaced(**arrays))

    @property
    def lost(self) -> Ints:
        """The old cells that have an edge which found no place."""
        return self._missing()[1]

    def _with_small_rooms(self) -> Ints:
        """Return the old cell under each new one. A room that holds no new cell's centre gets the cell over it."""
        source, over = self._relayout.under.copy(), self._relayout.over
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
        grid, around = self._relayout.old.grid, self._relayout.new.grid.neighbours
        start = np.broadcast_to(self.source, around.shape)
        end = np.append(self.source, NO_CELL)[around]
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
        relayout, (side, cell) = self._relayout, self._missing()
        old, new, symmetry = relayout.old.grid, relayout.new.grid, relayout.old_symmetry
        first = _first_sides(symmetry)[side, cell]
        follows = (first != symmetry.side_images[0][side, cell]) & (self._old.ravel()[first] == self._old[side, cell])
        side, cell = (each[~follows & (relayout.over[cell] != NO_CELL)] for each in (side, cell))
        dq, dr = DIRECTIONS[side].T / 2
        x, y = relayout.points(old.q[cell] + dq, old.r[cell] + dr)

        near = cells_around(relayout.new, x, y, 1)[0][:, None, :]  # (edges, 1, 7), to be paired with six sides
        sides = np.arange(6)[:, None]
        unit = relayout.new.layout.unit
        side_x, side_y = unit.to_world(new.q[near] + DIRECTIONS[:, :1] / 2, new.r[near] + DIRECTIONS[:, 1:] / 2)
        apart = np.hypot(side_x - x[:, None, None], side_y - y[:, None, None])
        old_rooms = np.append(self._rooms, NO_ROOM)
        new_rooms = np.append(old_rooms[self.source], NO_ROOM)
        fits = (near != NO_CELL) & (new_rooms[near] == old_rooms[cell, None, None])
        fits = fits & (new_rooms[new.neighbours[sides, near]] == old_rooms[old.neighbours[side, cell], None, None])
        best_side, best = np.divmod(np.where(fits, apart, np.inf).reshape(len(cell), 42).argmin(axis=1), 7)
        found = np.flatnonzero(fits.any(axis=(1, 2)))
        self._put(best_side[found], near[found, 0, best[found]], self._old[side, cell][found])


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
