"""Blurs and curves, for float32 grids without voids."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from ..base.arrays import Floats, cache_sized

_REACH = 4  # standard deviations
_STAIR_DISTANCES = (1, 2, 4, 8, 16, 32, 16, 8, 4, 2, 1)  # pixels
_CURVE_SAMPLES = 4097
_STEP_SAMPLES = 1_000_000


def gaussian_blur(values: Floats, sigma: float) -> Floats:
    """Mirrored at the edges. Through the Fourier transform, a wide blur costs no more than a narrow one."""
    blurred = np.ascontiguousarray(_blur_rows(np.ascontiguousarray(_blur_rows(values, sigma).T), sigma).T)
    return np.clip(blurred, values.min(), values.max(), out=blurred)


def _blur_rows(values: Floats, sigma: float) -> Floats:
    reach = ceil(_REACH * sigma)
    columns = values.shape[1]
    # The transform is quickest on lengths made of small factors.
    length = min(odd << (-(-(columns + 2 * reach) // odd) - 1).bit_length() for odd in (1, 3, 5, 9, 15))
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / max(sigma, 0.01)) ** 2)
    response = np.fft.rfft(kernel / kernel.sum(), length)
    result = np.empty_like(values)
    for rows in cache_sized(len(values), length // 4 + 1):
        padded = np.pad(values[rows].astype(np.float64), ((0, 0), (reach, reach)), mode="symmetric")
        result[rows] = np.fft.irfft(np.fft.rfft(padded, length) * response, length)[:, 2 * reach : 2 * reach + columns]
    return result


def step_of(values: Floats) -> float:
    """The usual gap between distinct values, which is 257 in an 8-bit picture saved with 16. NaN is passed over."""
    sample = values.ravel()[:: values.size // _STEP_SAMPLES + 1]
    gaps = np.diff(np.unique(sample[~np.isnan(sample)]))
    return float(np.quantile(gaps, 0.25, method="lower")) if len(gaps) else 0.0


def smooth_stairs(values: Floats, step: float) -> Floats:
    """Average over ever greater distances, each only where the ground rises about a step in it; so cliffs stay."""
    if not step:
        return values
    smooth = values.copy()
    for far in _STAIR_DISTANCES:
        padded = np.pad(smooth, far, mode="reflect", reflect_type="odd")
        most = np.float32(step * (1.3 + 2 / far))
        around = padded[2 * far :, far:-far], padded[: -2 * far, far:-far]
        beside = padded[far:-far, 2 * far :], padded[far:-far, : -2 * far]
        for rows in cache_sized(len(smooth), smooth.shape[1]):
            rises = np.array([side[rows] - smooth[rows] for side in (*around, *beside)])
            smooth[rows] += rises.sum(axis=0) / 6 * np.maximum(1 - (np.abs(rises).max(axis=0) / most) ** 2, 0) ** 2
    return np.clip(smooth, values - step, values + step).clip(values.min(), values.max())


def through_curve(shades: Floats, points: Sequence[float]) -> Floats:
    """`points` are the results at evenly spaced shades from 0 to 1. The cubic between them never overshoots."""
    y = np.array(points)
    rise = np.diff(y)
    before, after = np.append(rise[0], rise), np.append(rise, rise[-1])
    slope = np.divide(2 * before * after, before + after, out=np.zeros(len(y)), where=before * after > 0)
    x = np.linspace(0, 1, _CURVE_SAMPLES)
    piece = np.minimum(x * len(rise), len(rise) - 1).astype(np.intp)
    t = x * len(rise) - piece
    bend = (slope[piece] - rise[piece]) * (1 - t) - (slope[piece + 1] - rise[piece]) * t
    return np.interp(shades, x, y[piece] + t * rise[piece] + t * (1 - t) * bend).astype(np.float32)
