"""How water runs over any grid.

`neighbours` is (K, N), with NO_CELL off the grid and side k opposite side k + K / 2. `downstream` is (N,): the next
cell, or the cell itself where the water ends. Following it by doubling strides takes few passes however long the way.
"""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from .cells import NO_CELL


def strides(downstream: Ints) -> Iterator[Ints]:
    """Yield the cell 1, 2, 4, ... steps on, until all have arrived. It ends even if the water runs in a loop."""
    for _ in range(len(downstream).bit_length() + 1):
        yield downstream
        downstream, before = downstream.take(downstream), downstream
        if np.array_equal(downstream, before):
            return


def ends_of(downstream: Ints) -> Ints:
    *_, last = strides(downstream)
    return last


def gathered(downstream: Ints, amount: Floats | Mask) -> Floats:
    """Return each cell's own amount plus that of all the cells upstream."""
    count = len(downstream)
    # One more cell takes what leaves the ends, which would otherwise count themselves again.
    onward = np.append(np.where(downstream == np.arange(count), count, downstream), count)
    total = np.append(amount.astype(np.float64), 0.0)
    for ahead in strides(onward):
        total += np.bincount(ahead, total, count + 1)
    return total[:count]


def _steepest(neighbours: Ints, height: Floats, ease: Floats | None = None) -> Ints:
    """Return the neighbour to which the drop, times its (K, N) `ease`, is greatest."""
    downstream, best, beside = np.arange(len(height)), np.zeros_like(height), np.append(height, height.max())
    for side, other in enumerate(neighbours):
        drop = height - beside.take(other)
        if ease is not None:
            drop *= ease[side]
        np.copyto(downstream, other, where=drop > best)
        np.maximum(best, drop, out=best)
    return downstream


def spill_levels(neighbours: Ints, height: Floats, is_outlet: Mask) -> Floats:
    """Return how high water must stand on each cell to reach an outlet.

    Every basin joins the one over its lowest pass, which at least halves their number. A cell's level is the highest
    pass that it has been taken over by the time it has joined the outlets.
    """
    count = len(height)
    ends = ends_of(np.where(is_outlet, np.arange(count), _steepest(neighbours, height)))
    is_pit = (ends == np.arange(count)) & ~is_outlet
    basin = (np.cumsum(is_pit) * is_pit).take(ends)  # the outlets are basin 0
    half = neighbours[: len(neighbours) // 2]
    side, cell = np.nonzero((basin.take(half) != basin) & (half != NO_CELL))
    other = half[side, cell]
    passes = np.maximum(height[cell], height[other])
    order = np.argsort(passes, kind="stable")
    passes, first, second = passes[order], basin[cell[order]], basin[other[order]]
    own = np.arange(np.count_nonzero(is_pit) + 1)
    group: Ints = own
    level = np.full(len(own), -np.inf, height.dtype)
    while len(passes):
        lowest = np.full(len(own), len(passes))
        for end in (first, second):
            np.minimum.at(lowest, end, np.arange(len(passes)))
        leaving = np.flatnonzero(lowest[1:] < len(passes)) + 1
        joins: Ints = own.copy()
        over = np.full_like(level, -np.inf)
        joins[leaving] = first[lowest[leaving]] + second[lowest[leaving]] - leaving
        over[leaving] = passes[lowest[leaving]]
        joins = ends_of(np.where((joins[joins] == own) & (own < joins), own, joins))
        level, group = np.maximum(level, over[group]), joins[group]
        apart = joins[first] != joins[second]
        passes, first, second = passes[apart], joins[first[apart]], joins[second[apart]]
    return np.maximum(height, level.take(basin))


def drainage(neighbours: Ints, level: Floats, is_outlet: Mask, ease: Floats) -> Ints:
    """Return `downstream` over spill levels: the steepest descent, or on level ground a shortest way to a drop."""
    downstream = _steepest(neighbours, level, ease)
    is_stuck = np.append((downstream == np.arange(len(level))) & ~is_outlet, False)
    cells = np.flatnonzero(is_stuck)
    while len(cells):
        around = neighbours[:, cells]
        leads_out = (around != NO_CELL) & ~is_stuck[around] & (level[around] == level[cells])
        freed = leads_out.any(axis=0)
        cells, around = cells[freed], around[:, freed]
        downstream[cells] = around[(leads_out[:, freed] * ease[:, cells]).argmax(axis=0), np.arange(len(cells))]
        is_stuck[cells] = False
        cells = np.unique(around[is_stuck[around]])
    return downstream
