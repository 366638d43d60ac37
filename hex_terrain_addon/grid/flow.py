"""How water runs over any grid.

`neighbours` is (K, N), with NO_CELL off the grid and side k opposite side k + K / 2. `downstream` is (N,): the next
cell, or the cell itself where the water ends. Following it by doubling strides takes few passes however long the way.
"""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Ints, Mask, cache_sized
from .cells import NO_CELL

_GLANCE = 61  # one cell in so many is compared first, which mostly settles it


def strides(downstream: Ints) -> Iterator[Ints]:
    """Yield the cell 1, 2, 4, ... steps on, until all have arrived. It ends even if the water runs in a loop."""
    for _ in range(len(downstream).bit_length() + 1):
        yield downstream
        downstream, before = downstream[downstream], downstream
        if np.array_equal(downstream[::_GLANCE], before[::_GLANCE]) and np.array_equal(downstream, before):
            return


def ends_of(downstream: Ints) -> Ints:
    *_, last = strides(downstream)
    return last


class Streams:
    """Sums along the ways that water takes."""

    def __init__(self, downstream: Ints) -> None:
        count = len(downstream)
        # One more cell takes what leaves the ends, which would otherwise count themselves again.
        onward = np.append(np.where(downstream == np.arange(count), count, downstream), count)
        *self._strides, _ = strides(onward)  # with the last, all have arrived

    def gathered(self, amount: Floats | Mask) -> Floats:
        """Return each cell's own amount plus that of all the cells upstream."""
        total = np.append(amount.astype(np.float64), 0.0)
        for ahead in self._strides:
            total += np.bincount(ahead, total, len(total))
        return total[:-1]

    def pulled(self, own: Floats, pull: Floats) -> Floats:
        """Return for each cell its `own` value plus `pull` times the result downstream."""
        own = np.append(own, 0.0)
        pull = np.append(pull, 0.0)
        for ahead in self._strides:
            own += pull * own[ahead]
            pull *= pull[ahead]
        return own[:-1]


def gathered(downstream: Ints, amount: Floats | Mask) -> Floats:
    return Streams(downstream).gathered(amount)


def _steepest(neighbours: Ints, height: Floats, ease: Floats | None = None) -> Ints:
    """Return the neighbour to which the drop, times its (K, N) `ease`, is greatest."""
    downstream = np.arange(len(height))
    beside = np.append(height, height.max())
    for batch in cache_sized(len(height)):
        own = height[batch]
        best = np.zeros_like(height[batch])
        way = np.zeros(len(own), np.int8)  # one more than the side
        for side, other in enumerate(neighbours[:, batch]):
            drop = own - beside[other]
            if ease is not None:
                drop *= ease[side, batch]
            np.maximum(way, (drop > best).view(np.int8) * np.int8(side + 1), out=way)
            np.maximum(best, drop, out=best)
        cell = downstream[batch]
        lower = neighbours.ravel()[(way.astype(np.intp) - 1) * len(height) + cell]
        downstream[batch] = np.where(way, lower, cell)
    return downstream


def spill_levels(neighbours: Ints, height: Floats, is_outlet: Mask) -> Floats:
    """Return how high water must stand on each cell to reach an outlet.

    Every basin joins the one over its lowest pass, which at least halves their number. A cell's level is the highest
    pass that it has been taken over by the time it has joined the outlets.
    """
    count = len(height)
    ends = ends_of(np.where(is_outlet, np.arange(count), _steepest(neighbours, height)))
    is_pit = (ends == np.arange(count)) & ~is_outlet
    basin = (np.cumsum(is_pit, dtype=np.int32) * is_pit)[ends]  # the outlets are basin 0
    half = neighbours[: len(neighbours) // 2]
    borders = [np.flatnonzero((basin[other] != basin) & (other != NO_CELL)) for other in half]
    cell = np.concatenate(borders)
    other = np.concatenate([each[own] for each, own in zip(half, borders, strict=True)])
    passes = np.maximum(height[cell], height[other])
    first = basin[cell].astype(np.intp)
    second = basin[other].astype(np.intp)
    own = np.arange(np.count_nonzero(is_pit) + 1)
    group: Ints = own
    level = np.full(len(own), -np.inf, height.dtype)
    while len(passes):
        least = np.full_like(level, np.inf)
        lowest = np.full(len(own), len(passes))
        for end in (first, second):
            np.minimum.at(least, end, passes)
        for end in (first, second):  # of equal passes all take the first, or basins could join in a ring
            tied = np.flatnonzero(passes == least[end])
            np.minimum.at(lowest, end[tied], tied)
        leaving = np.flatnonzero(lowest[1:] < len(passes)) + 1
        joins: Ints = own.copy()
        over = np.full_like(level, -np.inf)
        joins[leaving] = first[lowest[leaving]] + second[lowest[leaving]] - leaving
        over[leaving] = passes[lowest[leaving]]
        joins = ends_of(np.where((joins[joins] == own) & (own < joins), own, joins))
        level = np.maximum(level, over[group])
        group = joins[group]
        first, second = joins[first], joins[second]
        apart = np.flatnonzero(first != second)
        passes = passes[apart]
        first = first[apart]
        second = second[apart]
    return np.maximum(height, level.take(basin))


def drainage(neighbours: Ints, level: Floats, is_outlet: Mask, ease: Floats) -> Ints:
    """Return `downstream` over spill levels: the steepest descent, or on level ground a shortest way to a drop."""
    downstream = _steepest(neighbours, level, ease)
    is_stuck = np.append((downstream == np.arange(len(level))) & ~is_outlet, False)
    cells = np.flatnonzero(is_stuck)
    # From here on, each row is one of the stuck cells.
    around = neighbours.take(cells, axis=1).T.copy()
    row = np.cumsum(is_stuck) - 1
    is_level = (around != NO_CELL) & (level[around] == level[cells, None])
    appeal = ease.take(cells, axis=1).T * is_level
    around = np.where(is_level, around, cells[:, None])
    rows = np.flatnonzero(~is_stuck[around].all(axis=1))
    while len(rows):
        beside = around.take(rows, axis=0)
        way = (appeal.take(rows, axis=0) * ~is_stuck[beside]).argmax(axis=1)
        downstream[cells[rows]] = around[rows, way]
        is_stuck[cells[rows]] = False
        reached = np.sort(row[beside[is_stuck[beside]]])
        rows = reached[reached != np.append(-1, reached[:-1])]
    return downstream
