"""The land that a coloured map shows: heights from an atlas's tints, or else gentle ground and what covers it."""

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import cache_sized
from .colors import Tones, color_distance
from .filters import gaussian_blur
from .sampling import resized, thickened, thinned
from .voids import fill_voids
from .waters.colored import ColoredSea
from .waters.distances import inwardness, made_up_hills, rolling_land

COVERS = ("grass", "forest", "steppe", "desert", "rock", "snow", "tundra")  # names of default types
_GRASS, _FOREST, _STEPPE, _DESERT, _ROCK, _SNOW, _TUNDRA = range(len(COVERS))
NO_COVER = -1
_RISES = np.array([0.0, 0.08, 0.05, 0.05, 0.7, 0.15, 0.05, 0.0], np.float32)  # by cover; the last is NO_COVER's
_YELLOW_AND_BROWN, _LIME_AND_YELLOW = (0.22, 0.5), (0.1, 0.27)  # where these tints start, as heights
_MOST_PIXELS = 1024
_SAMPLED_SIDE = 384
_ONE_INK = 0.88  # of the land
_DARKEST_ATLAS = 110
_INK = 0.1  # of an atlas's land, at most, has a colour that is no tint
_WOODED_HILLS = 0.56
_GREY = 0.055  # the saturation below which a colour has no hue to speak of


def is_tinted_grey(colors: NDArray, is_known: NDArray) -> bool:
    """Whether it is one hue from dark to light, as a heightmap is that was saved in sepia or in one channel."""
    tones = Tones.of(thinned(colors, _SAMPLED_SIDE)[thinned(is_known, _SAMPLED_SIDE)])
    hues = tones.hue[(tones.saturation > 0.15) & (tones.value > 0.15)]
    if len(hues) <= 0.02 * len(tones.hue):  # grey, but for a label or a marker
        return True
    dark, usual, light = np.quantile(tones.value, (0.02, 0.5, 0.98)).tolist()
    is_between = np.abs(tones.value - (dark + light) / 2) < (light - dark) / 6
    if 180 < np.median(hues) < 260 and np.mean(is_between) < 0.03:  # ice in a blue sea, with no shades between them
        return False
    is_ink_on_paper = light - usual < (light - dark) / 4
    return bool(np.ptp(np.quantile(hues, (0.02, 0.98))) < 12 and light - dark > 0.25 and not is_ink_on_paper)


def _tint_heights(colors: NDArray) -> NDArray:
    """From 0 to 1: green, yellow, brown, grey and white. A colour that no atlas uses for land is NaN."""
    heights = np.empty(colors.shape[:2], np.float32)
    for rows in cache_sized(len(colors), colors.shape[1]):
        hue, saturation, value = Tones.of(colors[rows])
        brownness = np.interp(hue, (30, 50), (1, 0))
        tint = np.interp(hue, (15, 30, 45, 60, 100, 150), (0.62, 0.55, 0.42, 0.3, 0.06, 0)) + 0.35 * brownness * (
            1 - value
        )
        paleness = np.where(saturation < _GREY, 1, np.interp(saturation, (_GREY, 0.3), (1, 0)) * (hue < 35))
        is_foreign = ((hue > 170) & (saturation > 0.15)) | (value < 0.2)
        heights[rows] = np.where(is_foreign, np.nan, tint + paleness * (0.6 + 0.4 * value - tint))
    return heights


def _is_atlas(heights: NDArray, is_sea: NDArray) -> bool:
    """Tints lie in rings, green on the coast. On other maps, ice and desert reach the sea and forest meets rock."""
    # A low country's atlas stops at yellow. With so few tints, only a coast tells it from grass and steppe.
    return _lies_in_rings(heights, _YELLOW_AND_BROWN, is_sea) or bool(
        is_sea.any() and _lies_in_rings(heights, _LIME_AND_YELLOW, is_sea)
    )


def _lies_in_rings(heights: NDArray, band_starts: tuple[float, float], is_sea: NDArray) -> bool:
    band = np.where(np.isnan(heights), np.nan, np.digitize(heights, band_starts))
    known = band[~np.isnan(band)]
    if not len(known) or min(np.mean(known == each) for each in range(3)) < 0.005:
        return False
    far = max(max(band.shape) // 200, 1)
    apart = np.concatenate([np.abs(each[far:] - each[:-far]).ravel() for each in (band, band.T)])
    coast = np.concatenate([each[far:][sea[:-far]] for each, sea in _from_each_side(band, is_sea)])
    coast = coast[~np.isnan(coast)]
    return bool(np.sum(apart == 2) < 0.1 * np.sum(apart >= 1) and np.sum(coast > 0) <= 0.25 * len(coast))


def _from_each_side(first: NDArray, second: NDArray) -> list[tuple[NDArray, NDArray]]:
    return [(np.rot90(first, turns), np.rot90(second, turns)) for turns in range(4)]


def _covers(colors: NDArray, is_land: NDArray) -> NDArray:
    hue, saturation, value = Tones.of(colors)
    is_green = (hue >= 57) & (hue < 180) & (saturation >= _GREY)
    is_earthy = (hue > 5) & (hue < 57)
    tests = [
        (_SNOW, (value > 0.86) & ((saturation < _GREY / 2) | ((hue > 170) & (saturation < 0.15)))),
        (_DESERT, (value > 0.93) & is_earthy),  # the palest sand
        (_SNOW, (value > 0.75) & (saturation < _GREY) & ((hue > 170) | (saturation < _GREY / 2))),  # in shade
        (_ROCK, saturation < _GREY),
        (_TUNDRA, (saturation < 0.11) & (value < 0.88)),
        (_GRASS, is_green),
        (_FOREST, is_earthy & (hue >= 40) & (value < 0.4)),  # olive, as woods are from above
        (_STEPPE, is_earthy & (((hue >= 40) & (value < 0.68)) | (hue >= 53))),
        (_ROCK, is_earthy & (value < 0.58)),
        (_DESERT, is_earthy),
    ]
    covers = np.select([test for _, test in tests], [cover for cover, _ in tests], _GRASS).astype(np.int16)
    if len(greens := value[is_green & is_land]):
        # Maps are printed pale or deep, so forest is the darker of this map's own greens.
        dark, light = np.quantile(greens, (0.05, 0.95)).tolist()
        covers[(covers == _GRASS) & is_green & (value < ((dark + light) / 2 if light - dark > 0.08 else 0.5))] = _FOREST
    covers[~is_land | (value < 0.12)] = NO_COVER  # black is for borders and lettering
    return covers


def _is_blank(land: NDArray) -> bool:
    """Whether the land (P, 3) is all of one ink, which then says nothing of the ground. Ice is not paper white."""
    ink = np.median(land, axis=0)
    cover = _covers(ink[None], np.ones(1, bool))[0]
    if cover == _FOREST or (cover == _SNOW and ink.min() < 252):
        return False
    return bool(np.mean(color_distance(land, ink) < 0.03) > _ONE_INK)


def land_shown(colors: NDArray, sea: ColoredSea, is_land: NDArray) -> tuple[NDArray, NDArray | None]:
    """Heights from 0 to 1 for every pixel, and unless they come from tints, a grid of indices into COVERS."""
    small = thinned(colors, _MOST_PIXELS)
    land = thinned(is_land, _MOST_PIXELS)
    tints = np.where(land, _tint_heights(small), np.nan)
    samples = thinned(colors, _SAMPLED_SIDE)[thinned(is_land, _SAMPLED_SIDE), :3]
    has_tints = len(samples) and np.median(samples.max(axis=1)) > _DARKEST_ATLAS and np.isnan(tints[land]).mean() < _INK
    if has_tints and not sea.is_political and _is_atlas(tints, thinned(sea.mask, _MOST_PIXELS)):
        heights = np.where(sea.mask, np.float32(0), _tint_heights(colors))
        heights = fill_voids(np.where(is_land | sea.mask, heights, np.float32(np.nan)))
        return gaussian_blur(heights, max(heights.shape) / 250), None  # which also turns bands into slopes

    inland = inwardness(~sea.mask)
    covers = _covers(small, land)
    if sea.is_on_parchment:  # the land is paper too, and what is green on it is woods
        is_green = Tones.of(small).hue > 70
        covers = np.select(
            [(covers == _DESERT) | (covers == _STEPPE), (covers == _GRASS) & is_green], [_GRASS, _FOREST], covers
        )
    if len(samples) and (sea.is_political or _is_blank(samples)):
        is_wooded = thickened(made_up_hills(inland.shape), land.shape) > _WOODED_HILLS
        covers = np.where(land, np.where(is_wooded, _FOREST, _GRASS), NO_COVER)
    rise = gaussian_blur(resized(_RISES[covers], inland.shape), 1.2)
    return resized(0.3 * rolling_land(inland) + rise * np.minimum(4 * inland, 1), sea.mask.shape), covers.astype(
        np.int16
    )
