"""Filling the holes in a height field."""

import numpy as np

from ..base.arrays import Floats, cache_sized

# Each coarser level has a quarter of the pixels, so it can afford more smoothing.
_MOST_SWEEPS = 32
_SWEPT_PIXELS = 8_000_000


def fill_voids(values: Floats) -> Floats:
    """Stretch a membrane over each hole, from coarse to fine. It takes only means, so stays in the known range."""
    void_rows = np.isnan(values.min(axis=1))
    if not void_rows.any():
        return values
    coarse = np.pad(fill_voids(_halved(values)), 1, mode="edge")
    filled = np.empty_like(values)
    for rows in cache_sized(len(coarse) - 2, values.shape[1]):
        fine = slice(2 * rows.start, 2 * rows.stop)
        guess = values[fine]
        if void_rows[fine].any():
            guess = _doubled(_doubled(coarse[rows.start : rows.stop + 2].T).T)[: len(guess), : values.shape[1]]
        _known_or_else(values[fine], guess, out=filled[fine])
    for _ in range(min(_SWEPT_PIXELS // values.size + 1, _MOST_SWEEPS)):
        for rows in cache_sized(*values.shape):
            if void_rows[rows].any():
                _known_or_else(values[rows], _mean_of_neighbours(filled, rows), out=filled[rows])
    return filled


def _known_or_else(values: Floats, guess: Floats, out: Floats) -> None:
    """fmin and fmax pass over NaN, and unlike a mask they are as quick for scattered voids as for one hole."""
    np.fmax(values, np.fmin(values, guess), out=out)


def _halved(values: Floats) -> Floats:
    """For each two by two pixels, the middle of their known values."""
    rows, columns = values.shape
    result = np.empty(((rows + 1) // 2, (columns + 1) // 2), np.float32)
    for batch in cache_sized(len(result), columns):
        block = values[2 * batch.start : 2 * batch.stop]
        if len(block) % 2 or columns % 2:
            block = np.pad(block, ((0, len(block) % 2), (0, columns % 2)), mode="edge")
        low = np.fmin(block[0::2], block[1::2])
        high = np.fmax(block[0::2], block[1::2])
        result[batch] = (np.fmin(low[:, 0::2], low[:, 1::2]) + np.fmax(high[:, 0::2], high[:, 1::2])) / 2
    return result


def _doubled(padded: Floats) -> Floats:
    """Twice the rows between the first and the last, linearly interpolated."""
    values = padded[1:-1]
    result = np.empty_like(values, shape=(2 * len(values), values.shape[1]))
    result[0::2] = values + 0.25 * (padded[:-2] - values)
    result[1::2] = values + 0.25 * (padded[2:] - values)
    return result


def _mean_of_neighbours(values: Floats, rows: slice) -> Floats:
    block = values[rows]
    south = values[max(rows.start - 1, 0)]
    north = values[min(rows.stop, len(values) - 1)]
    tall = np.vstack((south, block, north))
    wide = np.column_stack((block[:, 0], block, block[:, -1]))
    return ((tall[:-2] + tall[2:]) + (wide[:, :-2] + wide[:, 2:])) * np.float32(0.25)
