"""Filling the holes in a height field."""

import numpy as np
from numpy.typing import NDArray


def fill_voids(values: NDArray) -> NDArray:
    """Replace NaN from ever coarser averages of the known values, so the fill stays within their range."""
    void = np.isnan(values)
    if not void.any():
        return values
    rows, columns = values.shape
    padded = np.pad(values, ((0, rows % 2), (0, columns % 2)), mode="edge")
    quarters = [padded[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    known = np.add.reduce([~np.isnan(quarter) for quarter in quarters], dtype=np.float32)
    total = np.nansum(quarters, axis=0)
    with np.errstate(invalid="ignore"):
        coarse = fill_voids(total / known)
    return np.where(void, _doubled(_doubled(coarse.T).T)[:rows, :columns], values)


def _doubled(values: NDArray) -> NDArray:
    """Twice the rows, linearly interpolated."""
    padded = np.pad(values, ((1, 1), (0, 0)), mode="edge")
    result = np.empty((2 * len(values), values.shape[1]), values.dtype)
    result[0::2] = values + 0.25 * (padded[:-2] - values)
    result[1::2] = values + 0.25 * (padded[2:] - values)
    return result
