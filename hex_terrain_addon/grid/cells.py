"""A set of cells and how they touch."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Ints, Mask, cache_sized
from ..base.errors import TerrainError
from ..base.limits import MAX_CELLS, MAX_COORDINATE
from .coordinates import DIRECTIONS, Pair, cells_in_range, distance

NO_CELL = -1
Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Cells:
    """Axial coordinates as int32 (N,), in any order. A cell's index is its place in these arrays."""

    q: Ints
    r: Ints

    def __len__(self) -> int:
        return len(self.q)

    def __getitem__(self, which: Ints | Mask) -> "Cells":
        return Cells(self.q[which], self.r[which])

    @property
    def flat(self) -> "Cells":
        """The same cells as they lie in the plane, which differs only on a map that wraps."""
        return self

    @property
    def is_rim(self) -> Mask:
        """bool (N,): whether any of the cell's sides is the map's edge."""
        return (self.neighbours == NO_CELL).any(axis=0)

    def is_like(self, other: "Cells") -> bool:
        """Return whether they are the same cells in the same order, and both wrap or neither does."""
        return type(self) is type(other) and np.array_equal(self.q, other.q) and np.array_equal(self.r, other.r)

    def copies_of(self, q: Ints, r: Ints) -> Pair:
        """Return those places, and on a map that wraps also the places a turn of the world east and west of them."""
        return q, r

    @cached_property
    def _rows(self) -> "_RowTable":
        return _RowTable(self.q, self.r)

    def index_of(self, q: Ints, r: Ints) -> Ints:
        """Return the index of each cell asked for, or NO_CELL."""
        rows = self._rows
        row = np.clip(r - rows.first_r, 0, len(rows.base) - 1).astype(np.intp)
        return rows.table[rows.base[row] + np.minimum(np.maximum(q, rows.first_q[row]), rows.last_q[row])]

    def find(self, cells: Iterable[Cell]) -> Ints:
        """Return the index of each (q, r) in a list that may come from a user, or NO_CELL."""
        try:
            pairs = np.array([(q, r) for q, r in cells], np.float64).reshape(-1, 2)
        except (TypeError, ValueError, OverflowError) as error:
            raise TerrainError("A cell is a pair of whole numbers, (q, r).") from error
        whole = np.where(np.abs(pairs) <= MAX_COORDINATE, pairs, 0).astype(np.int32)
        return np.where((whole == pairs).all(axis=1), self.index_of(*whole.T), NO_CELL)

    def require(self, cells: Iterable[Cell]) -> Ints:
        cells = list(cells)
        index = self.find(cells)
        if len(missing := np.flatnonzero(index == NO_CELL)):
            q, r = cells[missing[0]]
            raise TerrainError(f"Cell ({q}, {r}) is not on the map; cells are axial (q, r), not columns and rows.")
        return index

    def listed(self, index: Ints) -> list[Cell]:
        return list(zip(self.q[index].tolist(), self.r[index].tolist(), strict=True))

    def around(self, centre: Cell, radius: int) -> tuple[Ints, Ints]:
        """Return the indices of the cells within `radius`, and how many steps away each is."""
        q, r = cells_in_range(*centre, radius)
        index = self.index_of(q, r)
        return index[index != NO_CELL], distance(q, r, *centre)[index != NO_CELL]

    @cached_property
    def neighbours(self) -> Ints:
        """(6, N): the cell across each side, or NO_CELL."""
        rows = self._rows
        result = np.empty((6, len(self)), np.int32)
        for batch in cache_sized(len(self), values_each=2):
            q = self.q[batch].astype(np.intp)
            row = (self.r[batch] - rows.first_r).astype(np.intp)
            slots = {dr: rows.base[row + dr] + q for dr in (-1, 0, 1)}
            for side, (dq, dr) in enumerate(DIRECTIONS.tolist()):
                result[side, batch] = rows.table[slots[dr] + dq]
        return result

    def corner_owners(self, neighbours: Ints | None = None) -> Ints:
        """Return (6, N): for each corner, the lowest `6 * cell + corner` among the cells that share it.

        Pass `neighbours` with links cut to keep those cells' corners apart.
        """
        neighbours = self.neighbours if neighbours is None else neighbours
        owners = 6 * np.arange(len(self), dtype=np.int32) + np.arange(6, dtype=np.int32)[:, None]
        for corner in range(6):
            for other, its_corner in cells_at_corner(neighbours, corner):
                np.minimum(owners[corner], 6 * other + its_corner, out=owners[corner], where=other != NO_CELL)
        return owners


def cells_at_corner(neighbours: Ints, corner: int) -> list[tuple[Ints, int]]:
    """Return the two other cells at each cell's `corner`, and the number that the corner has in each."""
    return [(neighbours[corner - 1], (corner + 2) % 6), (neighbours[corner], (corner + 4) % 6)]


class _RowTable:
    """Cell indices in one padded run per row, so a thin or leaning map takes no more room than a square one."""

    def __init__(self, q: Ints, r: Ints) -> None:
        self.first_r = int(r.min()) - 1
        row = (r - self.first_r).astype(np.intp)
        count = int(row.max()) + 2
        lowest = np.full(count + 2, q.max(), np.int32)
        highest = np.full(count + 2, q.min(), np.int32)
        runs = np.append(0, np.flatnonzero(r[1:] != r[:-1]) + 1)  # cells mostly come row by row
        np.minimum.at(lowest, row[runs] + 1, np.minimum.reduceat(q, runs))
        np.maximum.at(highest, row[runs] + 1, np.maximum.reduceat(q, runs))
        # Each run reaches one past its own row and both next to it, which covers every neighbour.
        self.first_q = np.minimum.reduce([lowest[:-2], lowest[1:-1], lowest[2:]]) - 1
        self.last_q = np.maximum(np.maximum.reduce([highest[:-2], highest[1:-1], highest[2:]]) + 1, self.first_q)
        lengths = self.last_q - self.first_q + 1
        ends = np.cumsum(lengths, dtype=np.int64)
        if ends[-1] > 16 * MAX_CELLS:
            raise TerrainError("The cells lie too far apart to be one map.")
        self.base = ends - lengths - self.first_q
        self.table = np.full(ends[-1], NO_CELL, np.int32)
        self.table[self.base[row] + q] = np.arange(len(q), dtype=np.int32)
