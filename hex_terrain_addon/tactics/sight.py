"""What a cell sees."""

from functools import partial

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import TerrainError
from ..base.limits import MAX_BRUSH_RADIUS, MAX_SIGHT_STEPS
from ..grid.cells import NO_CELL, Cell
from ..grid.coordinates import Pair, cells_in_range, distance
from ..map.hex_map import HexMap


class Sight:
    """Two cells see each other if no cell on the line between them rises above the line between their eyes.

    Where a line runs along cell borders, it is enough that one side is clear. Rounding is in whole numbers and by
    compass direction, so a line holds the same cells from either end, and sight is symmetric.
    """

    def __init__(self, hex_map: HexMap) -> None:
        self._map, rules = hex_map, hex_map.rules
        self._eyes = hex_map.footing + rules.eye_height
        cover = np.inf if rules.cover_height is None else rules.cover_height
        covers = np.array([cover if kind.blocks_sight else 0.0 for kind in hex_map.types])
        self._tops = np.append(hex_map.footing + covers.take(hex_map.terrain), -np.inf)  # the last is NO_CELL's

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
        clear, going = np.ones(len(dq), bool), np.flatnonzero(length > 1)
        for step in range(1, int(length.max(initial=0))):
            whole = length[going]
            q = (2 * step * dq[going] + whole - side) // (2 * whole)
            r = (2 * step * dr[going] + whole - 1 + side) // (2 * whole)
            tops = self._tops[self._map.grid.index_of(cell[0] + q, cell[1] + r)]
            hidden = tops * whole > eye * (whole - step) + far_eyes[going] * step
            clear[going[hidden]] = False
            going = going[~hidden & (whole > step + 1)]
        return clear
