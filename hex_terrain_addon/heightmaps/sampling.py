"""Reading a grid of values at points, over hexagons and over windows.

Positions are in pixels: pixel (row, column) covers y from row to row + 1 and x from column to column + 1.
"""

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, cache_sized
from ..base.threads import in_threads

_EXTREMES = {"highest": np.maximum, "lowest": np.minimum}
# A hexagon narrower than this many pixels interpolates: averaging it would show the pixels as stairs.
_NARROWEST_AVERAGE = 1.25
_FEWEST_BANDS = 12
_AT_A_TIME = 12_000


def interpolate(values: Floats, x: Floats, y: Floats) -> Floats:
    """Bilinear, where whole numbers are the samples themselves. Outside the grid the edge continues."""
    rows, columns = values.shape
    x, y = np.clip(x, 0, columns - 1), np.clip(y, 0, rows - 1)
    left = np.minimum(np.floor(x), max(columns - 2, 0))
    below = np.minimum(np.floor(y), max(rows - 2, 0))
    across = (x - left).astype(np.float32, copy=False)
    up = (y - below).astype(np.float32, copy=False)
    index = (below.astype(np.int32) * np.int32(columns) + left.astype(np.int32)).astype(np.intp)
    flat = values.ravel()
    right = int(columns > 1)
    above = columns * (rows > 1)
    south = _mix(flat[index], flat[right:][index], across)
    north = _mix(flat[above:][index], flat[above + right :][index], across)
    return _mix(south, north, up)


def _mix(start: Floats, end: Floats, share: Floats) -> Floats:
    end -= start
    end *= share
    end += start
    return end


def sample_hexagons(values: Floats, x: Floats, y: Floats, corner_x: Floats, corner_y: Floats, mode: str) -> NDArray:
    """The average, highest or lowest of the pixels under each hexagon; the corners are offsets from (x, y)."""
    width = 2 * min(corner_x.max(), corner_y.max())
    area = 3 * corner_x.max() * corner_y.max()
    if max(width, area**0.5) < (_NARROWEST_AVERAGE if mode == "average" else 1):
        values = np.ascontiguousarray(values)
        return np.concatenate([interpolate(values, x[each] - 0.5, y[each] - 0.5) for each in cache_sized(len(x), 4)])
    # From the last pixel to the first, reduceat spends nothing on the stretches between hexagons.
    order = np.lexsort((-x, -y))
    result, flat = np.empty(len(x), np.float32), np.append(values, np.float32(0))  # a span may end past the last

    def sample(own: Ints) -> None:
        hexagons = _Hexagons(values, flat, x[own], y[own], corner_x, corner_y)
        result[own] = hexagons.average() if mode == "average" else hexagons.extreme(_EXTREMES[mode])

    in_threads(sample, np.array_split(order, max(len(x) // _AT_A_TIME, 1)))
    return result


class _Hexagons:
    """Scans all hexagons at once, one horizontal band of each at a time."""

    def __init__(self, values: Floats, flat: Floats, x: Floats, y: Floats, corner_x: Floats, corner_y: Floats) -> None:
        self.values = values
        self._flat = flat
        self.x = x
        self.y = y
        self.rows, self.columns = values.shape
        self.reach = float(corner_y.max())
        east = corner_x > 0
        if east.sum() == 2:  # pointy: the two tips belong to the outline too
            east = corner_x >= 0
        upwards = np.argsort(corner_y[east])
        self._outline = corner_y[east][upwards], corner_x[east][upwards]

    def _half_width(self, dy: Floats) -> Floats:
        return np.interp(dy, *self._outline, left=0, right=0)

    def _start_of(self, row: NDArray) -> Ints:
        return np.clip(row, 0, self.rows - 1).astype(np.intp) * self.columns

    def _reduce(self, operation: np.ufunc, first: Ints, stop: Ints) -> Floats:
        ends = np.empty(2 * len(first), np.intp)
        ends[::2], ends[1::2] = first, stop
        return operation.reduceat(self._flat[: ends.max(initial=0) + 1], ends)[::2]

    def average(self) -> Floats:
        # Small hexagons split each pixel row into several bands, to follow their slanted sides.
        per_row = int(np.ceil(_FEWEST_BANDS / (2 * self.reach)))
        # All the hexagons of a row have the same bands. The tables are (band, row).
        firsts = np.flatnonzero(np.diff(self.y, prepend=np.inf))
        y = self.y[firsts]
        lengths = np.diff(firsts, append=len(self.y))
        band = np.floor((y - self.reach) * per_row) + np.arange(int(2 * self.reach * per_row) + 2)[:, None]
        bottom = np.maximum(band / per_row - y, -self.reach)
        top = np.maximum(np.minimum((band + 1) / per_row - y, self.reach), bottom)
        total = np.zeros(len(self.x))
        area = np.zeros(len(self.x))
        for tables in zip(
            self._half_width((bottom + top) / 2), top - bottom, self._start_of(band // per_row), strict=True
        ):
            half, depth, start = (each.repeat(lengths) for each in tables)
            left = np.clip(self.x - half, 0, self.columns)
            right = np.clip(self.x + half, 0, self.columns)
            first, last = (np.minimum(end.astype(np.intp), self.columns - 1) for end in (left, right))
            area += (right - left) * depth
            left -= first
            right -= last + 1
            first += start
            last += start
            overhang = left * self._flat[first] - right * self._flat[last]
            total += (self._reduce(np.add, first, last + 1) - overhang) * depth
        return total / area

    def extreme(self, operation: np.ufunc) -> Floats:
        """Over the pixels whose centres lie inside, and always the one under the hexagon's own centre."""
        result = self.values[self.y.astype(np.intp), self.x.astype(np.intp)]
        first_row = np.ceil(self.y - self.reach - 0.5)
        for step in range(int(2 * self.reach) + 1):
            row = first_row + step
            half = self._half_width(row + 0.5 - self.y)
            start = self._start_of(row)
            first, stop = (
                np.ceil(end - 0.5).clip(0, self.columns).astype(np.intp) for end in (self.x - half, self.x + half)
            )
            operation(result, self._reduce(operation, start + first, start + stop), out=result, where=stop > first)
        return result


def resample(values: Floats, x: Floats, y: Floats, mode: str) -> Floats:
    """(len(y), len(x)): each evenly spaced position takes the pixels nearer to it than to the next."""
    across = _resample_rows(values, x, mode)
    if len(y) > 1 and y[1] - y[0] <= 1:
        return _interpolated(across, y, axis=0)
    return np.ascontiguousarray(_resample_rows(np.ascontiguousarray(across.T), y, mode).T)


def _interpolated(values: Floats, positions: Floats, axis: int) -> Floats:
    at = np.clip(positions - 0.5, 0, last := values.shape[axis] - 1)
    before = at.astype(np.intp)
    share = np.expand_dims((at - before).astype(np.float32), 1 - axis)
    return _mix(values.take(before, axis=axis), values.take(np.minimum(before + 1, last), axis=axis), share)


def thinned(grid: NDArray, most: int) -> NDArray:
    """Return a view of every few pixels of a (rows, columns, ...) grid, with at most `most` along a side."""
    every = -(-max(grid.shape[:2]) // most)
    return grid[::every, ::every]


def thickened(small: NDArray, shape: tuple[int, ...]) -> NDArray:
    """Return a grid of this shape, in which each pixel is the nearest one of a `thinned` grid over the same ground."""
    row, column = (np.arange(new) * old // new for old, new in zip(small.shape, shape, strict=False))
    return small.take(column, axis=1).take(row, axis=0)


def resized(values: Floats, shape: tuple[int, ...]) -> Floats:
    """Over the same ground."""
    if values.shape == shape:
        return values
    y, x = ((np.arange(new) + 0.5) * (old / new) for old, new in zip(values.shape, shape, strict=True))
    return resample(values, x, y, "average")


def _resample_rows(values: Floats, positions: Floats, mode: str) -> Floats:
    count = values.shape[1]
    spacing = positions[1] - positions[0] if len(positions) > 1 else count
    if spacing <= 1:
        return _interpolated(values, positions, axis=1)
    edges = np.clip(np.append(positions - spacing / 2, positions[-1] + spacing / 2), 0, count)
    if mode != "average":
        starts = np.ceil(edges - 0.5).astype(np.intp)
        return _EXTREMES[mode].reduceat(values[:, : starts[-1]], np.minimum(starts[:-1], starts[-1] - 1), axis=1)
    pixel = np.minimum(edges.astype(np.intp), count - 1)
    whole = np.add.reduceat(values[:, : pixel[-1] + 1], pixel, axis=1)[:, :-1]
    whole[:, pixel[1:] == pixel[:-1]] = 0  # reduceat gives one element for an empty span
    before_edge = values.take(pixel, axis=1) * (edges - pixel).astype(np.float32)
    return (whole + np.diff(before_edge, axis=1)) / np.diff(edges).astype(np.float32)
