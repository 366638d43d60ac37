"""Making a height field of numbers that have no fixed white."""

import numpy as np
from numpy.typing import NDArray

from ..heights.field import HeightField

# Elevation files mark voids with -32768 or below, whether they say so or not; no real ground comes near.
_VOID_MAGNITUDE = 32767.0
# These mark voids too, but they are also real depths: in a trench, other values lie close above them.
_DEEP_MARKS, _TRENCH = (-10000.0, -9999.0), -9000.0
# Float pictures overshoot black and white a little; past this the values are elevations.
_PICTURE_OVERSHOOT = 0.5


def field_of_numbers(values: NDArray, *, is_elevation: bool, nodata: float | None = None) -> HeightField:
    """It is a picture only if it stays near 0 to 1. Marks the voids of float32 `values` in place."""
    mark_nodata(values, nodata)
    values[(values <= -_VOID_MAGNITUDE) | (values > 1e30)] = np.nan
    if nodata is None and np.isin(values[deep := values < _TRENCH], _DEEP_MARKS).all():
        values[deep] = np.nan
    elevations = HeightField(values, None)
    low, high = elevations.extremes
    if is_elevation or low < -_PICTURE_OVERSHOOT or high > 1 + _PICTURE_OVERSHOOT:
        return elevations
    return HeightField(values, 1.0)


def mark_nodata(values: NDArray, nodata: float | None) -> None:
    if nodata is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(nodata)] = np.nan
