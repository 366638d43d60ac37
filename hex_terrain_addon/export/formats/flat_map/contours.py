"""Contour lines between the cells' centres."""

import numpy as np

from ....base.arrays import Floats, Points, runs
from ....grid.cells import NO_CELL, Cells

_ALONG = np.linspace(0, 1, 4)


def contours(cells: Cells, centres: Points, levels: Floats) -> Points:
    """Return (n, 4) curves along which `levels` (N,) is a whole number above 0."""
    own = np.arange(len(cells))
    triangles = np.hstack([np.stack((own, cells.neighbours[side], cells.neighbours[side + 1])) for side in (0, 1)])
    triangles = triangles[:, (triangles != NO_CELL).all(axis=0)]
    low, middle, high = np.take_along_axis(triangles, np.argsort(levels[triangles], axis=0, kind="stable"), axis=0)
    step = np.floor(levels).astype(np.intp).clip(0)
    triangle, level = runs(step[low] + 1, step[high] + 1)
    low = low[triangle]
    middle = middle[triangle]
    high = high[triangle]
    # A line crosses the side from the lowest corner to the highest, and one of the other two.
    is_below = level <= step[middle]
    start = np.append(low, np.where(is_below, low, middle))
    end = np.append(high, np.where(is_below, middle, high))
    level = np.tile(level, 2)
    share = (level - levels[start]) / (levels[end] - levels[start])
    crossing = centres[start] + share * (centres[end] - centres[start])

    # The corner at each crossing is rounded off, from the middle of one straight stretch to that of the next.
    half_way = np.tile(crossing.reshape(2, -1).mean(axis=0), 2)
    order = np.lexsort((level, end, start))
    is_pair = (np.diff(start[order]) == 0) & (np.diff(end[order]) == 0) & (np.diff(level[order]) == 0)
    first, second = order[:-1][is_pair], order[1:][is_pair]
    before = half_way[first, None]
    corner = crossing[first, None]
    after = half_way[second, None]
    return (1 - _ALONG) ** 2 * before + 2 * _ALONG * (1 - _ALONG) * corner + _ALONG**2 * after
