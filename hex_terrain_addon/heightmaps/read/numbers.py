"""Making a height field of numbers that have no fixed white."""

import numpy as np

from ...base.arrays import Floats, Mask
from ..field import HeightField

SAMPLE_FORMATS = {"u": "unsigned", "i": "signed", "f": "float"}  # by numpy's kind
# Elevation files mark voids with -32768 or below, whether they say so or not; no real ground comes near.
_VOID_MAGNITUDE = 32767.0
# These mark voids too, unless other values lie near them, as in a trench.
_DEEP_MARKS, _TRENCH = (-10000.0, -9999.0), -9000.0
_HIGH_MARKS = (32767.0, 65535.0)
_SKY = 30000.0
_LOW_MARKS = (-99.0, -500.0, -999.0, float(np.float32(-999.9)), -1000.0, -8888.0, -9998.0, -9999.0, -10000.0)
_NINES = (9999.0, 99999.0, 999999.0)
_LEAST_GAP, _LEAST_GAP_SHARE = 50.0, 0.05  # between a mark and the ground: in the file's units, and of its relief
_SAMPLES, _BLENDED_SHARE = 1_000_000, 0.01  # resampling leaves a few pixels between a border and the ground
_NARROWEST_BORDER, _STRAY_SHARE = 0.02, 0.001  # of the pixels
_RIM_PIXELS = 2
_FEWEST_TO_JUDGE_BY = 100
# Float pictures overshoot black and white a little; past this the values are elevations.
_PICTURE_OVERSHOOT = 0.5


def field_of_numbers(values: Floats, *, is_elevation: bool, nodata: float | None = None) -> HeightField:
    """It is a picture only if it stays near 0 to 1. Marks the voids of float32 `values` in place."""
    # This also replaces signalling NaNs, which fmin and fmax would not pass over.
    with np.errstate(invalid="ignore"):
        values[~((values > -_VOID_MAGNITUDE) & (values <= 1e30))] = np.nan
    mark_nodata(values, nodata)
    if _mark_sentinels(values, is_tagged=nodata is not None):
        _mark_blended_rim(values)
    elevations = HeightField(values, None)
    low, high = elevations.extremes
    if is_elevation or low < -_PICTURE_OVERSHOOT or high > 1 + _PICTURE_OVERSHOOT:
        return elevations
    return HeightField(values, 1.0)


def _mark_sentinels(values: Floats, *, is_tagged: bool) -> bool:
    """Make voids of the marks that the file does not declare, and return whether there were any."""
    found = False
    if not is_tagged:
        found = _mark_if_alone(values, values < _TRENCH, _DEEP_MARKS) | _mark_if_alone(
            values, values > _SKY, _HIGH_MARKS
        )
    while (mark := _sentinel_in(values)) is not None:
        values[values == mark] = np.nan
        found = True
    return found


def _sentinel_in(values: Floats) -> float | None:
    """Return a mark such as -999, or the 0 of a border, that lies far from all the rest."""
    lowest = float(np.fmin.reduce(values, axis=None))
    highest = float(np.fmax.reduce(values, axis=None))
    sample = values.ravel()[:: values.size // _SAMPLES + 1]
    if lowest in _LOW_MARKS and _lies_far_below(lowest, sample):
        return lowest
    if highest in _NINES and _lies_far_below(-highest, -sample):
        return highest
    has_border = lowest <= 0 and any((edge == 0).any() for edge in (values[0], values[-1], values[:, 0], values[:, -1]))
    is_wide = has_border and np.mean(sample == 0) >= _NARROWEST_BORDER and np.mean(sample < 0) < _STRAY_SHARE
    return 0.0 if is_wide and _lies_far_below(0.0, sample) else None


def _lies_far_below(mark: float, sample: Floats) -> bool:
    if not len(rest := sample[sample > mark]):
        return False
    low, high = np.quantile(rest, (_BLENDED_SHARE * np.mean(sample == mark), 1), method="lower").tolist()
    return low < high and low - mark > max(_LEAST_GAP, _LEAST_GAP_SHARE * (high - low))


def _mark_if_alone(values: Floats, beyond: Mask, marks: tuple[float, ...]) -> bool:
    if not beyond.any() or not np.isin(values[beyond], marks).all():
        return False
    values[beyond] = np.nan
    return True


def _mark_blended_rim(values: Floats) -> None:
    """Resampling mixes a mark into the pixels beside it, which then lie far outside the rest of the ground."""
    near = np.isnan(values)
    for _ in range(_RIM_PIXELS):
        for lines in (near, near.T):
            lines[1:] |= lines[:-1]
            lines[:-1] |= lines[1:]
    if np.count_nonzero(~near) <= max(np.count_nonzero(~np.isnan(values)) / 2, _FEWEST_TO_JUDGE_BY):
        return
    low = float(values.min(where=~near, initial=np.inf))
    high = float(values.max(where=~near, initial=-np.inf))
    room = max(_LEAST_GAP, 2 * _LEAST_GAP_SHARE * (high - low))
    values[(values < low - room) | (values > high + room)] = np.nan


def mark_nodata(values: Floats, nodata: float | None) -> None:
    if nodata is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(nodata)] = np.nan
