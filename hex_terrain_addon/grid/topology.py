"""Joining a map's east edge to its west edge."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..base.errors import TerrainError
from .cells import NO_CELL, Cells
from .coordinates import DIRECTIONS, axial_to_offset
from .layout import Bounds, Layout


class WrappedCells:
    """Answers like `Cells`, for a map that repeats every `period` (q, r). `frame` is as in `HexMap`."""

    def __init__(self, cells: Cells, layout: Layout, frame: Bounds | None) -> None:
        self._cells, self._layout = cells, layout
        col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
        self._leans = np.ptp(cells.q) < np.ptp(col) or np.ptp(cells.r) < np.ptp(row)
        columns = self._column(cells.q, cells.r)
        self._first, width = int(columns.min()), int(np.ptp(columns)) + 1
        if frame is not None:
            steps = round(frame.width / layout.lattice_step[0])
            width = max(width, steps // 2 if layout.pointy else steps // 3)
        is_staggered = not layout.pointy and not self._leans
        if is_staggered and width % 2:
            raise TerrainError(
                f"With --wrap on, a flat-topped map needs an even number of columns, and this has {width}."
            )
        self.period = width, -width // 2 if is_staggered else 0

    def _column(self, q: NDArray, r: NDArray) -> NDArray:
        return q if self._leans else axial_to_offset(q, r, self._layout.orientation, self._layout.offset)[0]

    def index_of(self, q: NDArray, r: NDArray) -> NDArray:
        turns = (self._column(q, r) - self._first) // self.period[0]
        return self._cells.index_of(q - turns * self.period[0], r - turns * self.period[1])

    @cached_property
    def neighbours(self) -> NDArray:
        result = self._cells.neighbours.copy()
        side, cell = np.nonzero(result == NO_CELL)
        dq, dr = DIRECTIONS[side].T
        result[side, cell] = self.index_of(self._cells.q[cell] + dq, self._cells.r[cell] + dr)
        return result
