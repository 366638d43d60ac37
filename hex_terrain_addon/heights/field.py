"""A heightmap as it was read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError

# Elevation files mark voids with -32768 or below, whether they say so or not; no real ground comes near.
_VOID_MAGNITUDE = 32767.0
# Float pictures overshoot black and white a little; past this the values are elevations.
_PICTURE_OVERSHOOT = 0.5


@dataclass(frozen=True, eq=False)
class HeightField:
    """`values` is float32 (rows, columns) in the file's own units, row 0 in the south, NaN in voids.

    `white` is the value of white in a picture, and None for elevations in metres.
    """

    values: NDArray
    white: float | None

    @property
    def aspect(self) -> float:
        return self.values.shape[1] / self.values.shape[0]

    @cached_property
    def extremes(self) -> tuple[float, float]:
        low, high = float(np.fmin.reduce(self.values, axis=None)), float(np.fmax.reduce(self.values, axis=None))
        if np.isnan(low):
            raise TerrainError("Every pixel is transparent or marked as no data, so there are no heights.")
        return low, high


def field_of_numbers(values: NDArray, *, is_elevation: bool) -> HeightField:
    """For data with no fixed white, which is a picture only if it stays near 0 to 1. Marks voids in place."""
    values[(values <= -_VOID_MAGNITUDE) | (values > 1e30)] = np.nan
    elevations = HeightField(values, None)
    low, high = elevations.extremes
    if is_elevation or low < -_PICTURE_OVERSHOOT or high > 1 + _PICTURE_OVERSHOOT:
        return elevations
    return HeightField(values, 1.0)
