"""Making a height field of numbers that have no fixed white."""

import numpy as np
from numpy.typing import NDArray

from ..field import HeightField

SAMPLE_FORMATS = {"u": "unsigned", "i": "signed", "f": "float"}  # by numpy's kind
# Elevation files mark voids with -32768 or below, whether they say so or not; no real ground comes near.
_VOID_MAGNITUDE = 32767.0
# These mark voids too, unless other values lie near them, as in a trench.
_DEEP_MARKS, _TRENCH = (-10000.0, -9999.0), -9000.0
_HIGH_MARKS, _SKY = (32767.0, 65535.0), 30000.0
_LOW_MARKS = (-99.0, -500.0, -999.0, float(np.float32(-999.9)), -1000.0, -8888.0, -9998.0, -9999.0, -10000.0)
_LEAST_GAP, _LEAST_GAP_SHARE = 50.0, 0.05  # between a mark and the ground: in the file's units, and of its relief
_SAMPLES, _BLENDED_SHARE = 1_000_000, 0.01  # resampling leaves a few pixels between a border and the ground
_NARROWEST_BORDER = 0.02  # of the pixels
# Float pictures overshoot black and white a little; past this the values are elevations.
_PICTURE_OVERSHOOT = 0.5


def field_of_numbers(values: NDArray, *, is_elevation: bool, nodata: float | None = None) -> HeightField:
    """It is a picture only if it stays near 0 to 1. Marks the voids of float32 `values` in place."""
    # This also replaces signalling NaNs, which fmin and fmax would not pass over.
    with np.errstate(invalid="ignore"):
        values[~((values > -_VOID_MAGNITUDE) & (values <= 1e30))] = np.nan
    mark_nodata(values, nodata)
    if nodata is None:
        _mark_if_alone(values, values < _TRENCH, _DEEP_MARKS)
        _mark_if_alone(values, values > _SKY, _HIGH_MARKS)
    if not np.isnan(lowest := np.fmin.reduce(values, axis=None)) and _is_sentinel(values, float(lowest)):
        values[values == lowest] = np.nan
    elevations = HeightField(values, None)
    low, high = elevations.extremes
    if is_elevation or low < -_PICTURE_OVERSHOOT or high > 1 + _PICTURE_OVERSHOOT:
        return elevations
    return HeightField(values, 1.0)


def _is_sentinel(values: NDArray, lowest: float) -> bool:
    """Whether the lowest value is a mark such as -999, or a border of zeros, that lies far below all the rest."""
    if lowest == 0:
        if not any((edge == 0).any() for edge in (values[0], values[-1], values[:, 0], values[:, -1])):
            return False
    elif lowest not in _LOW_MARKS:
        return False
    sample = values.ravel()[:: values.size // _SAMPLES + 1]
    if not len(rest := sample[sample > lowest]):
        return False
    if (share := np.mean(sample == lowest)) < _NARROWEST_BORDER and lowest == 0:
        return False
    low, high = np.quantile(rest, (_BLENDED_SHARE * share, 1), method="lower").tolist()
    return low < high and low - lowest > max(_LEAST_GAP, _LEAST_GAP_SHARE * (high - low))


def _mark_if_alone(values: NDArray, beyond: NDArray, marks: tuple[float, ...]) -> None:
    if np.isin(values[beyond], marks).all():
        values[beyond] = np.nan


def mark_nodata(values: NDArray, nodata: float | None) -> None:
    if nodata is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(nodata)] = np.nan
