"""Making a height field of numbers that have no fixed white."""

import numpy as np
from numpy.typing import NDArray

from ..heights.field import HeightField

# Elevation files mark voids with -32768 or below, whether they say so or not; no real ground comes near.
_VOID_MAGNITUDE = 32767.0
# These mark voids too, unless other values lie near them, as in a trench.
_DEEP_MARKS, _TRENCH = (-10000.0, -9999.0), -9000.0
_HIGH_MARKS, _SKY = (32767.0, 65535.0), 30000.0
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
    elevations = HeightField(values, None)
    low, high = elevations.extremes
    if is_elevation or low < -_PICTURE_OVERSHOOT or high > 1 + _PICTURE_OVERSHOOT:
        return elevations
    return HeightField(values, 1.0)


def _mark_if_alone(values: NDArray, beyond: NDArray, marks: tuple[float, ...]) -> None:
    if np.isin(values[beyond], marks).all():
        values[beyond] = np.nan


def mark_nodata(values: NDArray, nodata: float | None) -> None:
    if nodata is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(nodata)] = np.nan
