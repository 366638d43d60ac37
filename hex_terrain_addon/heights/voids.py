"""Filling the holes in a height field."""

import numpy as np
from numpy.typing import NDArray

from ..batches import cache_sized

# Each coarser level has a quarter of the pixels, so it can afford more smoothing.
_MOST_SWEEPS = 32
_SWEPT_PIXELS = 8_000_000


def fill_voids(values: NDArray) -> NDArray:
    """Stretch a membrane over each hole, from coarse to fine. It takes only means, so stays in the known range."""
    void = np.isnan(values)
    if not void.any():
        return values
    coarse = np.pad(fill_voids(_halved(values)), 1, mode="edge")
    filled = values.copy()
    for rows in cache_sized(len(coarse) - 2, values.shape[1]):
        fine = slice(2 * rows.start, 2 * rows.stop)
        if void[fine].any():
            guess = _doubled(_doubled(coarse[rows.start : rows.stop + 2].T).T)
            np.copyto(filled[fine], guess[: len(void[fine]), : values.shape[1]], where=void[fine])
    for _ in range(min(_SWEPT_PIXELS // values.size + 1, _MOST_SWEEPS)):
        _relax(filled, void)
    return filled


def _halved(values: NDArray) -> NDArray:
    """For each two by two pixels, the middle of their known values."""
    rows, columns = values.shape
    result = np.empty(((rows + 1) // 2, (columns + 1) // 2), np.float32)
    for batch in cache_sized(len(result), columns):
        block = values[2 * batch.start : 2 * batch.stop]
        if len(block) % 2 or columns % 2:
            block = np.pad(block, ((0, len(block) % 2), (0, columns % 2)), mode="edge")
        low, high = np.fmin(block[0::2], block[1::2]), np.fmax(block[0::2], block[1::2])
        result[batch] = (np.fmin(low[:, 0::2], low[:, 1::2]) + np.fmax(high[:, 0::2], high[:, 1::2])) / 2
    return result


def _doubled(padded: NDArray) -> NDArray:
    """Twice the rows between the first and the last, linearly interpolated."""
    values = padded[1:-1]
    result = np.empty_like(values, shape=(2 * len(values), values.shape[1]))
    result[0::2] = values + 0.25 * (padded[:-2] - values)
    result[1::2] = values + 0.25 * (padded[2:] - values)
    return result


def _relax(values: NDArray, void: NDArray) -> None:
    """Move each void to the mean of its four neighbours."""
    count = len(values)
    for rows in cache_sized(count, values.shape[1]):
        if void[rows].any():
            block = values[np.arange(rows.start - 1, min(rows.stop, count) + 1).clip(0, count - 1)]
            wide = np.column_stack((block[1:-1, 0], block[1:-1], block[1:-1, -1]))
            mean = ((block[:-2] + block[2:]) + (wide[:, :-2] + wide[:, 2:])) / 4
            np.copyto(values[rows], mean, where=void[rows])
