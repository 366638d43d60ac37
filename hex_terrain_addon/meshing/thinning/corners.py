"""The grid's corners, each listed once with the three cells that meet at it."""

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Ints
from ...grid.cells import NO_CELL, Cells


class Corners:
    """A corner has three slots, counter-clockwise. A cell's corner k is in slot k // 2.

    `of_cell` is (6, N), and `cells` is (3, K), with NO_CELL beyond the map's edge.
    """

    def __init__(self, cells: Cells) -> None:
        count = len(cells)
        around = cells.neighbours
        self.of_cell = np.empty((6, count), np.intp)
        self.of_cell[:2] = np.arange(2 * count).reshape(2, count)
        total = 2 * count
        for corner in range(2, 6):
            # It has a number already if the cell in an earlier slot is on the map.
            first, second = (around[corner], around[corner - 1]) if corner < 4 else (around[corner - 1], around[corner])
            number = np.where(first == NO_CELL, NO_CELL, self.of_cell[corner % 2, first])
            if corner >= 4:
                late = np.flatnonzero((first == NO_CELL) & (second != NO_CELL))
                number[late] = self.of_cell[corner - 2, second[late]]
            new = np.flatnonzero(number == NO_CELL)
            number[new] = total + np.arange(len(new))
            self.of_cell[corner], total = number, total + len(new)
        self.cells = self.in_slots(np.broadcast_to(np.arange(count), (6, count)), NO_CELL, total)
        self.is_rim = (self.cells == NO_CELL).any(axis=0)

    def in_slots(self, values: NDArray, missing: float, count: int | None = None) -> NDArray:
        """Return (6, N) values of the cells' corners as (3, K)."""
        result = np.full((3, count or self.cells.shape[1]), missing, values.dtype)
        for corner in range(6):
            result[corner // 2][self.of_cell[corner]] = values[corner]
        return result

    def around(self, values: NDArray, missing: float) -> NDArray:
        """Return (3, K): a value of each cell at each corner."""
        return np.append(values, values.dtype.type(missing))[self.cells]

    def slot_of(self, corner: int) -> Ints:
        """Return where this corner of each cell is in a flat (3, K) array."""
        return self.of_cell[corner % 6] + corner % 6 // 2 * self.cells.shape[1]
