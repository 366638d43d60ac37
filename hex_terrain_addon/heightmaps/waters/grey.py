"""The coast of a grey picture: at a flat floor, at a step up from a sea floor, or else guessed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ..field import PICTURE_SEA, HeightField
from ..filters import step_of
from ..patches import Patches, edge_of
from ..sampling import thinned
from .marks import Mark

_SIDE = 512
_SHADE = 1 / 255  # of the picture's range, in which all the shades here are counted
# Shares of the picture.
_LEAST_SEA, _LEAST_LAND, _SURELY_FLAT = 0.04, 0.0002, 0.2
_MOST_FLOODED = 0.32
_FLOODED_INLAND = 0.1
_FLOOR_OVER_NEXT = 2.5  # a flat floor has this many times the pixels of the shade above it
_BANDS = 64
_RARE = 5  # a step's shades are this many times rarer than those below and above it
_STEEPER = 2.5  # and it is this many times as steep as the floor
_SHELF_FLATTENS = 1.2
_DEEP_ENOUGH = 0.08  # a flat sea that is shallower gets a made-up floor
_MASK_TOLERANCE = 0.06


class _Shades:
    """A small copy of the picture: `grid` runs from 0 at its lowest to 1 at its highest, and has NaN in voids."""

    def __init__(self, field: HeightField) -> None:
        self.low, high = field.extremes
        self.range = high - self.low
        self.grid: Floats = (thinned(field.values, _SIDE) - np.float32(self.low)) / np.float32(self.range)
        is_known = ~np.isnan(self.grid)
        self.known: Floats = self.grid[is_known]
        east = np.diff(self.grid, axis=1, append=self.grid[:, -1:])
        north = np.diff(self.grid, axis=0, append=self.grid[-1:])
        self.steepness: Floats = np.nan_to_num(np.hypot(east, north))[is_known]
        own_step = step_of(self.known)
        self.step = float(np.clip(own_step, _SHADE, 8 * _SHADE))
        self.half_step = min(own_step, self.step) / 2  # which parts a shade from the next

    def share_between(self, low: float, high: float) -> float:
        return np.count_nonzero((self.known > low) & (self.known <= high)) / len(self.known)

    def value_of(self, shade: float) -> float:
        return self.low + shade * self.range


def with_grey_coast(field: HeightField, marks: Sequence[Mark]) -> HeightField:
    low, high = field.extremes
    if low == high or min(field.values.shape) < 8:
        return field
    shades = _Shades(field)
    if not len(shades.known):
        return field
    if (middle := _middle_of_mask(shades)) is not None:
        return _as_mask(field, shades, middle, marks)
    floor = _top_of_flat_floor(shades)
    step = _step(shades, floor)
    if floor is not None:
        level = floor if step is None else _top_of_shelf(shades, step)
    else:
        level = _guess(shades) if step is None else step
    marked = _level_as_marked(level, shades, marks)
    is_guess = floor is None and step is None
    if marked < 0:
        return replace(field, is_dry=True).deciding("no sea, as marked")
    if is_guess and not marks:
        return replace(field, sea_share=level, is_unsure=True)

    sea = shades.value_of(marked)
    if marks:
        return replace(field, sea=sea).deciding("the coast is as marked")
    if floor is None or level - floor > _DEEP_ENOUGH:
        field = replace(field, sea=sea, is_unsure=level != step)
        return field.deciding("the coast is the step up from its sea floor (set --sea-level)")
    return replace(field, sea=sea, flat_sea=field.values <= sea).deciding("its flat floor is sea (set --sea-level)")


def _middle_of_mask(shades: _Shades) -> float | None:
    """Return the shade between its two, if it has only two but for the rims between them."""
    dark, light = np.quantile(shades.known, (_LEAST_SEA, 1 - _LEAST_SEA)).tolist()
    near = _MASK_TOLERANCE * (light - dark)
    is_flat = (shades.known <= dark + near) | (shades.known >= light - near)
    # A blur widens the rims, but leaves no level ground on them.
    is_rim = shades.steepness > near / 4
    if light > 0.85 and light - dark > 0.15 and np.mean(is_flat | is_rim) > 0.98 and np.mean(is_flat) > 0.7:
        is_light = shades.known > (dark + light) / 2
        if np.mean(is_flat[is_light]) > 0.5:
            return (dark + light) / 2
    return None


def _as_mask(field: HeightField, shades: _Shades, middle: float, marks: Sequence[Mark]) -> HeightField:
    """The dark shade is sea, unless it is grey ink on white paper, or is in pieces that the light one surrounds."""
    is_light = shades.grid > middle
    patches = Patches(is_light)
    light = patches.sizes[patches.values]
    dark = patches.sizes[~patches.values]
    surrounds = bool(np.mean(edge_of(is_light)) > 0.25)
    is_ink = shades.value_of(2 * middle - 1) > (field.white or 1) / 2
    is_in_pieces = light.sum() > dark.sum() and light.max() / light.sum() > 1.4 * dark.max() / dark.sum()
    is_light_sea = surrounds and bool(is_ink or is_in_pieces)
    for mark in marks:
        is_light_sea = bool(is_light[mark.pixel_in(is_light)]) == mark.is_sea
    sea = (field.values > shades.value_of(middle)) == is_light_sea
    field = replace(field, sea=shades.value_of(PICTURE_SEA), flat_sea=sea, is_mask=True, is_unsure=surrounds)
    field = field.deciding(f"gentle land, since it is a mask (set --range 0 {field.white:g} for its own heights)")
    return field.deciding(f"its {'light' if is_light_sea else 'dark'} part is sea (set --coast-marks)")


def _top_of_flat_floor(shades: _Shades) -> float | None:
    is_low = shades.known <= PICTURE_SEA
    if np.mean(is_low) < _LEAST_SEA:
        return None
    values, counts = np.unique(shades.known[is_low], return_counts=True)
    floor = float(values[counts.argmax()])
    noise = 1.5 * float(np.median(shades.steepness[np.abs(shades.known - floor) <= 2 * shades.step]))
    for reach in (0.0, min(noise, 4 * _SHADE)):
        top = floor + reach
        share = shades.share_between(floor - reach - 1e-7, top)
        above = shades.share_between(top, top + max(2 * reach, 1.5 * shades.step))
        below = shades.share_between(-1, floor - reach - 1e-7)
        stands_out = share > _FLOOR_OVER_NEXT * above or (share > _SURELY_FLAT and not below and not reach)
        if _LEAST_SEA <= share <= 1 - _LEAST_LAND and stands_out and below < share / 4:
            return top + shades.half_step
    return None


def _step(shades: _Shades, floor: float | None) -> float | None:
    """Return a shade in the lowest run of rare shades. Above a flat floor, it must start at that floor."""
    bands = min(_BANDS, int(0.5 / shades.step))
    counts = np.bincount((shades.known * bands).astype(np.intp).clip(0, bands - 1), minlength=bands)
    counts = counts[:-1]  # summits are often cut off at white
    commonest_below = np.maximum.accumulate(counts)
    commonest_above = np.maximum.accumulate(counts[::-1])[::-1]
    share_below = np.cumsum(counts) / len(shades.known)
    is_rare = _RARE * counts < np.minimum(commonest_below, commonest_above)
    is_rare &= (share_below >= _LEAST_SEA) & (share_below[-1] - share_below >= _LEAST_SEA)
    if not is_rare.any():
        return None
    first = int(is_rare.argmax())
    if floor is not None and first / bands > floor + 4 / _BANDS:
        return None
    level = (first + 0.6 * _length_of_run(is_rare[first:])) / bands
    crossing = _steepness_across(shades.grid, level)
    return level if crossing > _STEEPER * np.median(shades.steepness[shades.known < level]) else None


def _length_of_run(is_in: Mask) -> int:
    return int(np.append(is_in, False).argmin())


def _steepness_across(grid: Floats, level: float) -> float:
    """Return the usual rise from a pixel below the level to its neighbour above it."""
    rises = [np.abs(np.diff(grid, axis=axis))[np.diff(grid > level, axis=axis)] for axis in (0, 1)]
    return float(np.median(np.nan_to_num(np.concatenate(rises))))


def _top_of_shelf(shades: _Shades, step: float) -> float:
    """Land grows steeper as it rises. Low ground that grows ever flatter is still under the sea."""
    is_low = (shades.known > step) & (shades.known <= PICTURE_SEA)
    if np.mean(is_low) < _SURELY_FLAT:
        return step
    band: Ints = (shades.known[is_low] / (2 * shades.step)).astype(np.intp)
    counts = np.bincount(band)
    steepness = np.bincount(band, shades.steepness[is_low]) / np.maximum(counts, 1)
    flattest = int(np.where(counts > 0.02 * len(band), steepness, np.inf).argmin())
    is_shelf = band < flattest
    if np.mean(is_shelf) < 0.5 or np.median(steepness[band[is_shelf]]) < _SHELF_FLATTENS * steepness[flattest]:
        return step
    return PICTURE_SEA


def _guess(shades: _Shades) -> float:
    """A fifth of the way up. Where that would drown a lowland, only an island gets much sea."""
    if shades.share_between(-1, PICTURE_SEA) <= 1 / 3:
        return PICTURE_SEA
    level = float(np.quantile(shades.known, _MOST_FLOODED))
    if np.mean(edge_of(shades.grid) <= level) < 0.6:
        level = float(np.quantile(shades.known, _FLOODED_INLAND))
    return level - shades.half_step


def _level_as_marked(level: float, shades: _Shades, marks: Sequence[Mark]) -> float:
    for mark in marks:
        around = mark.around(shades.grid)
        if np.isnan(around).all():
            continue
        shade = float(np.nanmedian(around))
        level = max(level, shade + shades.step) if mark.is_sea else min(level, shade - shades.step)
    return level
