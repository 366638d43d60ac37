"""What a cell sees."""

from functools import partial

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import TerrainError
from ..base.limits import MAX_BRUSH_RADIUS, MAX_SIGHT_STEPS
from ..grid.cells import NO_CELL, Cell
from ..grid.coordinates import DIRECTIONS, Pair, back, cells_in_range, distance
from ..map.hex_map import HexMap

_WAYS = np.zeros((3, 3), np.intp)  # the side for each step in q and r
_WAYS[tuple(DIRECTIONS.T)] = range(6)


class Sight:
    """Two cells see each other if no cell on the line between them rises above the line between their eyes.

    Where a line runs along cell borders, it is enough that one side is clear. Rounding is in whole numbers and by
    compass direction, so a line holds the same cells from either end, and sight is symmetric. Nothing sees
    over an edge that blocks sight.
    """

    def __init__(self, hex_map: HexMap) -> None:
        self._map = hex_map
        rules = hex_map.rules
        self._eyes = hex_map.footing + rules.eye_height
        cover = np.inf if rules.cover_height is None else rules.cover_height
        self.covers = covers = np.array([cover if kind.blocks_sight else 0.0 for kind in hex_map.types])
        self._tops = np.append(hex_map.footing + covers.take(hex_map.terrain), -np.inf)  # the last is NO_CELL's
        screens = [hex_map.values(kind.field.name) for kind in hex_map.game.edge_kinds if kind.blocks_sight]
        self.screens = np.append(np.bitwise_or.reduce(screens), np.uint8(0)) if np.any(screens) else None

    def seen_from(self, cell: Cell, radius: int) -> Ints:
        """Return the indices of the cells in view, its own among them, in order."""
        dq, dr = self._offsets(cell, radius)
        targets = self._map.grid.index_of(cell[0] + dq, cell[1] + dr)
        dq, dr, targets = (each[targets != NO_CELL] for each in (dq, dr, targets))
        if distance(dq, dr, 0, 0).sum(dtype=np.int64) > MAX_SIGHT_STEPS:
            raise TerrainError(f"Sight over {len(targets):,} cells would take too long; lower the radius.")
        are_clear = partial(self._are_clear, cell, self._eyes[self._map.cells.require([cell])[0]])
        seen = are_clear(dq, dr, self._eyes[targets], 0)
        seen[~seen] = are_clear(dq[~seen], dr[~seen], self._eyes[targets[~seen]], 1)
        return np.unique(targets[seen])

    def _offsets(self, cell: Cell, radius: int) -> Pair:
        if radius <= MAX_BRUSH_RADIUS:
            return cells_in_range(np.int64(0), np.int64(0), radius)
        grid = self._map.grid
        dq, dr = grid.copies_of(grid.q.astype(np.int64) - cell[0], grid.r.astype(np.int64) - cell[1])
        near = distance(dq, dr, 0, 0) <= radius
        return dq[near], dr[near]

    def _are_clear(self, cell: Cell, eye: float, dq: Ints, dr: Ints, far_eyes: Floats, side: int) -> Mask:
        """Return which lines of sight are clear, stepping along all at once. `side` picks how halves are rounded."""
        length = distance(dq, dr, 0, 0)
        clear = np.ones(len(dq), bool)
        going = np.flatnonzero(length > 1)
        for step in range(1, int(length.max(initial=0))):
            whole = length[going]
            q, r = _on_the_line(dq[going], dr[going], whole, step, side)
            tops = self._tops[self._map.grid.index_of(cell[0] + q, cell[1] + r)]
            hidden = tops * whole > eye * (whole - step) + far_eyes[going] * step
            clear[going[hidden]] = False
            going = going[~hidden & (whole > step + 1)]
        return clear if self.screens is None else clear & ~self._are_screened(cell, dq, dr, side, self.screens)

    def _are_screened(self, cell: Cell, dq: Ints, dr: Ints, side: int, screens: Ints) -> Mask:
        """Return which lines cross an edge that blocks sight."""
        length = distance(dq, dr, 0, 0)
        screened = np.zeros(len(dq), bool)
        for step in range(int(length.max(initial=0))):
            going = np.flatnonzero((length > step) & ~screened)
            (q, r), (next_q, next_r) = (
                _on_the_line(dq[going], dr[going], length[going], step + n, side) for n in (0, 1)
            )
            way = _WAYS[next_q - q, next_r - r]
            here, there = (self._map.grid.index_of(cell[0] + a, cell[1] + b) for a, b in ((q, r), (next_q, next_r)))
            screened[going] = (screens[here] >> way | screens[there] >> back(way)) & 1
        return screened


def _on_the_line(dq: Ints, dr: Ints, length: Ints, step: int, side: int) -> Pair:
    return (2 * step * dq + length - side) // (2 * length), (2 * step * dr + length - 1 + side) // (2 * length)
