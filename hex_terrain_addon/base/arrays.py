"""Working through long arrays quickly."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]
Points = NDArray[np.complexfloating]  # in a plane, as x + iy

_VALUES_IN_CACHE = 32_768
_TURNED_AT_ONCE = 1000


def cache_sized(count: int, values_each: int = 1) -> list[slice]:
    """Return slices whose temporaries stay in the processor's cache, where array steps run much faster."""
    step = max(_VALUES_IN_CACHE // values_each, 1)
    return [slice(start, start + step) for start in range(0, count, step)]


def gather(values: NDArray, index: Ints, out: NDArray | None = None) -> NDArray:
    """Return `values[index]` for flat values, twice as fast as numpy does with a long int32 index."""
    out = np.empty(index.shape, values.dtype) if out is None else out
    source = index.reshape(-1)
    target = out.reshape(-1)
    for batch in cache_sized(index.size):
        target[batch] = values[source[batch].astype(np.intp, copy=False)]
    return out


def true_places(mask: Mask) -> tuple[Ints, Ints]:
    """Return `np.nonzero` of a (rows, columns) mask, many times faster."""
    rows, columns = mask.shape
    column = np.flatnonzero(mask if mask.flags.c_contiguous else _in_rows(mask))
    row = np.arange(rows).repeat(np.diff(np.searchsorted(column, np.arange(rows + 1) * columns)))
    for batch in cache_sized(len(column)):
        column[batch] -= row[batch] * columns
    return row, column


def _in_rows(mask: Mask) -> Mask:
    """Return a transposed mask as a contiguous one.

    It is turned in small blocks, since a long stride, and above all one that is a power of two, defeats the cache.
    """
    result = np.empty(mask.shape, bool)
    for start in range(0, len(mask), _TURNED_AT_ONCE):
        block = slice(start, start + _TURNED_AT_ONCE)
        result[block] = mask[block].copy(order="K")
    return result


def runs(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Return two arrays: the index of each run, and every whole number from its start up to its stop."""
    lengths = np.maximum(stops - starts, 0)
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) + (starts + lengths - np.cumsum(lengths))[run]


def equal_runs(values: NDArray) -> tuple[Ints, Ints]:
    """Return where each run of equal values starts in a flat array, and its length."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    return starts, np.diff(starts, append=len(values))


def in_order(first: NDArray, second: NDArray, third: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """Return the lowest, the middle and the highest at each place, with NaN last. It is far quicker than `np.sort`."""
    low, high = np.fmin(first, second), np.maximum(first, second)
    return np.fmin(low, third), np.fmin(high, np.maximum(low, third)), np.maximum(high, third)
