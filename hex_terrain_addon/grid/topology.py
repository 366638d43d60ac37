"""Joining a map's east edge to its west edge."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Ints, Mask
from ..base.errors import TerrainError
from .cells import NO_CELL, Cell, Cells
from .coordinates import DIRECTIONS, Pair, axial_to_offset
from .layout import Bounds, Layout


@dataclass(frozen=True, eq=False)
class WrappedCells(Cells):
    """Cells that repeat every `period` (q, r), so that neighbours and ranges reach across the seam."""

    plain: Cells
    layout: Layout
    leans: bool  # the map is a parallelogram, whose columns follow q
    first_column: int
    period: Cell

    @classmethod
    def of(cls, cells: Cells, layout: Layout, frame: Bounds | None) -> "WrappedCells":
        """Join the cells' east edge to their west edge. `frame` is the map's box before any cells were left out."""
        col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
        leans = bool(np.ptp(cells.q) < np.ptp(col) or np.ptp(cells.r) < np.ptp(row))
        columns = cells.q if leans else col
        width = int(np.ptp(columns)) + 1
        if frame is not None:
            steps = round(frame.width / layout.lattice_step[0])
            width = max(width, steps // 2 if layout.pointy else steps // 3)
        is_staggered = not layout.pointy and not leans
        if is_staggered and width % 2:
            raise TerrainError(
                f"With --wrap on, a flat-topped map needs an even number of columns, and this has {width}."
            )
        period = width, -width // 2 if is_staggered else 0
        return cls(cells.q, cells.r, cells, layout, leans, int(columns.min()), period)

    def __getitem__(self, which: Ints | Mask) -> "WrappedCells":
        part = self.plain[which]
        return replace(self, q=part.q, r=part.r, plain=part)

    @property
    def flat(self) -> Cells:
        return self.plain

    def copies_of(self, q: Ints, r: Ints) -> Pair:
        turns = np.array([[-1], [0], [1]])
        return (q + turns * self.period[0]).ravel(), (r + turns * self.period[1]).ravel()

    def index_of(self, q: Ints, r: Ints) -> Ints:
        column = q if self.leans else axial_to_offset(q, r, self.layout.orientation, self.layout.offset)[0]
        turns = (column - self.first_column) // self.period[0]
        return self.plain.index_of(q - turns * self.period[0], r - turns * self.period[1])

    def around(self, centre: Cell, radius: int) -> tuple[Ints, Ints]:
        """Return the cells in range and their steps. A cell that is in range both ways counts once, the short way."""
        index, steps = super().around(centre, radius)
        order = np.argsort(steps, kind="stable")
        nearest = order[np.unique(index[order], return_index=True)[1]]
        return index[nearest], steps[nearest]

    @cached_property
    def neighbours(self) -> Ints:
        result = self.plain.neighbours.copy()
        side, cell = np.nonzero(result == NO_CELL)
        dq, dr = DIRECTIONS[side].T
        result[side, cell] = self.index_of(self.q[cell] + dq, self.r[cell] + dr)
        return result
