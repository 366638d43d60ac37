"""The sea and the lakes of elevations."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Mask
from ..field import HeightField
from ..filters import step_of
from ..patches import Patches, edge_of
from ..sampling import thickened, thinned

SHORE_METRES = 15.0
_SIDE = 1024
_SAMPLES = 250_000
_LEAST_SEA = 0.01  # of the pixels
_LEAST_NOISY_SEA = 0.05
_NOISY_CROSSINGS = 0.2
LOWEST_DRY_LAND, _LOWEST_POLDER = -450.0, -8.0  # metres
_OPEN_SEA = 0.05  # of the picture's edge
_SMALLEST_LAKE, _LAKE_SHARE = 16, 0.00005  # in pixels, and as a share of them
_HIGHER_SHORE = 0.85  # of a lake's rim; the rest is its dam or its outlet
_LEAST_RISE = 1.5  # steps between values: the flats of a gentle slope in whole metres rise by one
_TERRACED = 0.4  # where this much else is level too, that says nothing
_LOWEST_BANK = 0.3  # metres: ground that was drawn from contours has flats with hardly a rim


def with_surveyed_waters(field: HeightField, *, may_be_noisy: bool) -> HeightField:
    if not field.reading.is_earth:
        return field
    if may_be_noisy:
        field = _with_calm_sea(field)
    small = thinned(field.values, _SIDE)
    lakes = _level_hollows(small, _LOWEST_BANK / field.metres_per_unit)
    low, high = field.extremes
    if low <= 0 < high:
        field = _with_sea(field, np.where(lakes, np.float32(np.nan), small))
    if not field.is_dry and field.flat_sea is None:
        lakes &= small > 0
    if field.reading.is_depth or not lakes.any():
        return field
    return replace(field, lakes=thickened(lakes, field.values.shape))


def _with_calm_sea(field: HeightField) -> HeightField:
    """Radar gives the sea as a little noise around 0 m."""
    low, high = field.extremes
    if low > 0 or high <= 0:
        return field
    flat = field.values.ravel()
    every = field.values.size // _SAMPLES | 1
    sample = flat[:-1:every]
    beside = flat[1::every]
    noise = min(SHORE_METRES / field.metres_per_unit, high / 100)
    is_near = np.abs(sample) <= noise
    share = np.mean(is_near)
    if share <= _LEAST_NOISY_SEA:
        return field
    is_below = sample[is_near] < 0
    # Real lowland lies on one side of 0 m for a stretch, while noise crosses it from one pixel to the next.
    is_noisy = np.mean(is_below != (beside[is_near] < 0)) > _NOISY_CROSSINGS
    if not (is_noisy or (share > 0.5 and np.mean(is_below) > 0.03)):
        return field
    field = replace(field, values=np.where(field.values <= noise, np.float32(0), field.values))
    return field.deciding(f"ground below {noise:.3g} is taken as noise on the sea")


def _with_sea(field: HeightField, ground: Floats) -> HeightField:
    """`ground` is a thinned copy of the values, with NaN for its lakes."""
    metres = ground * np.float32(field.metres_per_unit)
    is_flat = np.mean(ground == 0) >= _LEAST_SEA and _stands_out_at_zero(ground)
    lowest = np.fmin.reduce(metres, axis=None)
    reaches_edge = np.mean(edge_of(metres) < _LOWEST_POLDER) > _OPEN_SEA
    has_floor = field.reading.is_depth or lowest < LOWEST_DRY_LAND or (reaches_edge and not is_flat)
    if has_floor:
        return replace(field, flat_sea=field.values <= 0) if is_flat else field
    if not is_flat:
        return replace(field, is_dry=field.extremes[0] < 0)
    return replace(field, flat_sea=_flat_sea(field.values, ground))


def _stands_out_at_zero(ground: Floats) -> bool:
    """Return whether 0 m is a surface, and not just one of the contours of a lowland in whole metres."""
    step = step_of(ground)
    beside = (ground != 0) & (np.abs(ground) < 1.5 * step)
    return bool(np.sum(ground == 0) > beside.sum())


def _flat_sea(values: Floats, ground: Floats) -> Mask:
    """Return the sea at 0 m, with the specks below it. Broad land that lies lower, such as a polder, is dry."""
    below = Patches(ground < 0)
    is_broad = below.values & (below.sizes >= _smallest_lake(ground))
    is_sunken = is_broad[below.labels] | np.isnan(ground)
    return (values == 0) | ((values < 0) & ~thickened(is_sunken, values.shape))


def _smallest_lake(ground: Floats) -> float:
    return max(_SMALLEST_LAKE, _LAKE_SHARE * ground.size)


def _level_hollows(ground: Floats, lowest_bank: float) -> Mask:
    """Return the patches of one height that have higher ground around them."""
    corner = ground[:-1, :-1]
    is_level = (corner == ground[1:, :-1]) & (corner == ground[:-1, 1:]) & (corner == ground[1:, 1:]) & (corner != 0)
    if is_level.sum() < _SMALLEST_LAKE / 2:
        return np.zeros(ground.shape, bool)
    in_square = np.zeros(ground.shape, bool)
    for rows in (np.s_[:-1], np.s_[1:]):
        in_square[rows, :-1] |= is_level
        in_square[rows, 1:] |= is_level
    patches = Patches(np.where(in_square, ground, np.float32(np.inf)))
    inside, outside = patches.rims(np.isfinite(patches.values) & (patches.sizes >= _smallest_lake(ground)))
    rise = ground.ravel()[outside] - ground.ravel()[inside]
    is_shore = np.nan_to_num(rise) != 0
    inside = inside[is_shore]
    rise = rise[is_shore]
    is_hollow = patches.means(inside, rise > 0) >= _HIGHER_SHORE
    has_banks = patches.means(inside, rise > max(_LEAST_RISE * step_of(ground), lowest_bank)) >= 0.5
    lakes = (is_hollow & has_banks)[patches.labels]
    return lakes if np.mean(in_square & ~lakes) < _TERRACED else np.zeros_like(lakes)
