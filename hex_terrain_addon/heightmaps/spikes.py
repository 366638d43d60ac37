"""Wild pixels: the few that lie far above or below all the ground, with no slope that leads to them."""

import numpy as np

from ..base.arrays import Floats, Ints, true_places

_FEW = 0.005  # of the pixels
_LEADING_UP = 0.15  # of the relief: ground this far past the usual is on its way to a peak
_SAMPLES = 250_000
_AROUND = np.arange(-4, 5)
_SPECK_SIZES, _MOST_WILD = (12, 32), 100_000  # pixels: the largest speck in a small and in a large picture
_SPECK_SHARE = 0.002


def wild_pixels(values: Floats, extremes: tuple[float, float]) -> tuple[Ints, Ints]:
    """Return their rows and columns."""
    every = max(int((values.size / _SAMPLES) ** 0.5), 1)
    sample, none = values[::every, ::every], np.zeros(0, np.intp)
    if not len(sample := sample[~np.isnan(sample)]):
        return none, none
    low, high = np.quantile(sample, (_FEW, 1 - _FEW), method="nearest").tolist()
    relief = high - low
    if not relief or (low - relief <= extremes[0] and extremes[1] <= high + relief):
        return none, none
    row, column = true_places((values < low - relief) | (values > high + relief))
    if len(row) > min(2 * _FEW * values.size + 1, _MOST_WILD):
        return none, none
    rows, columns = values.shape
    y, x = row[:, None, None] + _AROUND[:, None], column[:, None, None] + _AROUND
    is_inside = (y >= 0) & (y < rows) & (x >= 0) & (x < columns)
    window = np.where(is_inside, values[y.clip(0, rows - 1), x.clip(0, columns - 1)], np.nan)
    # A real peak or islet, with the slopes that lead up to it, is broader than a speck with its blurred rim.
    is_out = np.nan_to_num(np.maximum(window - high, low - window), nan=0) > _LEADING_UP * relief
    size = is_out.sum(axis=(1, 2))
    is_whole = size == is_out[:, 1:-1, 1:-1].sum(axis=(1, 2))
    is_speck = size <= np.where(is_whole, np.clip(_SPECK_SHARE * values.size, *_SPECK_SIZES), _SPECK_SIZES[0])
    wild = np.unique((y * columns + x)[is_out & is_speck[:, None, None]])
    return wild // columns, wild % columns
