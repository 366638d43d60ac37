"""Wild pixels: specks and streaks that lie far above or below all the ground, with no slope that leads to them."""

import numpy as np

from ..base.arrays import Floats, Mask
from .patches import Patches
from .sampling import thinned

_FEW = 0.015  # of the pixels: the ground's usual range leaves out this many at each end
_LEADING_UP = 0.15  # of that range: ground this far past it is on its way to a peak
_SAMPLED_SIDE = 500
_SUDDEN = 0.5  # of a patch's rise, which comes in the one step at its rim
_LARGEST_SPECK, _WIDEST_STREAK = 32, 10  # pixels
_LONG = 30  # a streak's rim squared is this many times its area; a square's is 16 times


def wild_pixels(values: Floats, extremes: tuple[float, float]) -> Mask | None:
    """Return a mask of them, of the same shape as `values`, or None if there are none."""
    sample = thinned(values, _SAMPLED_SIDE)
    sample = sample[~np.isnan(sample)]
    if not len(sample):
        return None
    low, high = np.quantile(sample, (_FEW, 1 - _FEW), method="nearest").tolist()
    relief = high - low
    if not relief or (low - relief <= extremes[0] and extremes[1] <= high + relief):
        return None

    is_unusual = (values < low - _LEADING_UP * relief) | (values > high + _LEADING_UP * relief)
    patches = Patches(is_unusual)
    heights = values.ravel()
    pixels = np.flatnonzero(is_unusual)
    is_far_out = np.abs(heights[pixels] - (low + high) / 2) > 1.5 * relief
    inside, outside = patches.rims(patches.counts(pixels[is_far_out]) > 0)
    is_known = ~np.isnan(heights[outside])
    inside = inside[is_known]
    outside = outside[is_known]

    foot = patches.means(inside, heights[outside])
    rise = np.abs(patches.means(pixels, heights[pixels]) - foot)
    step = np.abs(patches.means(inside, heights[inside]) - foot)
    # A tower or a mesa is sudden too, but it is broad.
    area = patches.counts(pixels)
    rim = patches.counts(inside)
    is_streak = (rim**2 > _LONG * area) & (2 * area < _WIDEST_STREAK * rim)
    is_wild = (step > _SUDDEN * rise) & (is_streak | (area <= _LARGEST_SPECK))
    return is_wild[patches.labels] if is_wild.any() else None
