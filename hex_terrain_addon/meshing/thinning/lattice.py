"""Leaving out centres from the lattice of triangles between them.

A centre whose coordinates are both multiples of 2, 4 or 8 belongs to a coarser lattice too. Any other lies halfway
along an edge of the next coarser one, and goes by sliding to that edge's end. It may go once none needs it.
"""

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL, Cells
from ...grid.coordinates import DIRECTIONS

_LEVELS = 4
_STEPS = np.array((DIRECTIONS[:3].T, (DIRECTIONS[1:4] + DIRECTIONS[2:5]).T))  # along each way, and across it
_ALWAYS = np.float32(np.inf).view(np.int32)  # a rank above any error's


class Lattice:
    """Up to `most` centres can go, the least missed first. Each saves two triangles."""

    def __init__(self, cells: Cells, height: Floats, weight: Floats, is_kept: Mask) -> None:
        # The bits of a positive float sort as an integer, so adding one puts a centre after those that need it.
        rank = np.where(is_kept, _ALWAYS, 0).astype(np.int32)
        self._levels: list[tuple[Ints, Ints]] = []
        rest = np.arange(len(cells))
        for level in range(_LEVELS):
            way = (cells.q[rest] >> level & 1) + 2 * (cells.r[rest] >> level & 1) - 1
            own, way, rest = rest[way >= 0], way[way >= 0], rest[way < 0]
            along, across = (_STEPS << level).take(way, axis=2)
            q = cells.q[own]
            r = cells.r[own]
            needs = [cells.index_of(q + dq, r + dr) for dq, dr in (along, -along, across, -across)]
            miss = np.abs(height[own] - (height[needs[0]] + height[needs[1]]) / 2) * weight[own]
            rank[own] = np.maximum(rank[own], miss.astype(np.float32).view(np.int32))
            rank[own[np.min(needs, axis=0) == NO_CELL]] = _ALWAYS
            later = rank[own] + 1
            for other in needs:
                np.maximum.at(rank, other[other != NO_CELL], later[other != NO_CELL])
            # All slide one way round each triangle; two that slid apart would leave a third on a bare edge.
            self._levels.append((own, np.where(way == 1, needs[1], needs[0])))
        rank[rest] = _ALWAYS
        self._free = np.flatnonzero(rank < _ALWAYS)
        self._rank = rank[self._free]
        self.most = len(self._free)
        self._count = len(cells)

    def slides(self, count: int) -> Ints:
        """Return the centre that stands in for each, when that many are left out."""
        result = np.arange(self._count)
        goes = np.zeros(self._count, bool)
        if count > 0:
            goes[self._free[np.argpartition(self._rank, count - 1)[:count]]] = True
        for own, end in reversed(self._levels):
            result[own[goes[own]]] = result[end[goes[own]]]
        return result
