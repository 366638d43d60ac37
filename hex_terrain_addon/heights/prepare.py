"""The Prepare settings, applied to a heightmap that stays as it was read."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..settings import SPECS, Settings, names_in
from .colors import nearest_color
from .field import PICTURE_SEA, HeightField
from .filters import gaussian_blur, smooth_stairs, step_of, through_curve
from .framing import Framing
from .voids import fill_voids

# Land starts well above sea level, so that a cell with some sea in it can still be dry.
_SHORE = 0.3
# Borders and lettering are darker than any ground, and must not set the land's levels.
_DARKEST_SHARE = 0.02
# Of the picture's longer side: about how far from the sea its land keeps rising.
_COAST_SHARE = 0.012


def prepare(source: HeightField, settings: Settings) -> HeightField:
    """Voids stay voids, unless they are to be sea."""
    names = ("pixel_size", *names_in("Prepare"))
    if settings.voids != "sea" and all(getattr(settings, name) == SPECS[name].default for name in names):
        return source
    framing = Framing(source.values.shape, source.pixel, settings)
    colors = None if source.colors is None else framing.cropped(source.colors)
    field = replace(source, values=framing.cropped(source.values), colors=colors)
    ends = low, high = settings.range or field.ends
    _ = field.extremes  # refuses a crop that leaves only voids
    void, sea = np.isnan(field.values), sea_mask(field, settings)
    floods = settings.voids == "sea" and void.any()
    if floods and field.white is not None:
        sea = void if sea is None else sea | void

    values = _without_stairs(field) if settings.smooth_stairs else field.values
    if settings.invert:
        values = np.float32(sum(ends)) - values
    if sea is not None:
        values = low + (high - low) * _as_land_and_sea((values - low) / (high - low), sea, colors is not None, settings)
    elif settings.levels or settings.curve:
        values = _toned_above_sea(values, ends, field.white is None, settings)
    if floods and sea is None:
        values = np.where(void, np.float32(0), values)
    if settings.blur:
        values = gaussian_blur(fill_voids(values), settings.blur)
    if void.any() and not floods:
        values = np.where(void, np.float32(np.nan), values)

    # Tiles with one range must also agree on their padding.
    lowest = low if sea is not None or settings.range else float(np.nanmin(values))
    sea_level = source.sea if sea is None else low + PICTURE_SEA * (high - low)
    return replace(field, values=framing.arranged(values, lowest), pixel=framing.pixel, colors=None, sea=sea_level)


def colors_of(field: HeightField) -> NDArray:
    """uint8 (rows, columns, 3 or 4), for a grey picture too."""
    if field.white is None:
        raise TerrainError("Sea colours need a picture; this heightmap holds elevations, with the sea at 0 m.")
    if field.colors is not None:
        return field.colors
    grey = np.rint(np.nan_to_num(field.values / field.white).clip(0, 1) * 255).astype(np.uint8)
    return np.repeat(grey[..., None], 3, axis=2)


def sea_mask(field: HeightField, settings: Settings) -> NDArray | None:
    if not settings.sea_color:
        return None
    return (nearest_color(colors_of(field), settings.sea_color)[1] <= settings.sea_tolerance) & ~np.isnan(field.values)


def _without_stairs(field: HeightField) -> NDArray:
    # A picture of a few far-apart shades has cliffs, not stairs.
    step = min(step_of(field.values), field.white / 255 if field.white else np.inf)
    smooth = smooth_stairs(fill_voids(field.values), step)
    if field.white is None:  # a sea at exactly 0 m must not rise into land
        np.minimum(smooth, 0, out=smooth, where=field.values <= 0)
    smooth[np.isnan(field.values)] = np.nan
    return smooth


def _toned(shades: NDArray, settings: Settings) -> NDArray:
    black, white = settings.levels or (0.0, 1.0)
    shades = np.clip((shades - black) / (white - black), 0, 1)
    return through_curve(shades, settings.curve) if settings.curve else shades


def _toned_above_sea(values: NDArray, ends: tuple[float, float], is_elevation: bool, settings: Settings) -> NDArray:
    """Where elevations have both land and sea, only the land changes, so the coast stays."""
    low, high = ends
    has_coast = is_elevation and low <= 0 < high
    low = 0.0 if has_coast else low
    toned = low + _toned((values - low) / (high - low or 1), settings) * (high - low)
    return np.where(values <= 0, values, toned) if has_coast else toned


def _as_land_and_sea(shades: NDArray, sea: NDArray, is_colour: bool, settings: Settings) -> NDArray:
    if is_colour and not settings.range:  # tiles with one range must not depend on their own contents
        shades = _as_relief(shades, sea)
    return np.where(sea, np.float32(0), _SHORE + (1 - _SHORE) * _toned(shades, settings))


def _as_relief(shades: NDArray, sea: NDArray) -> NDArray:
    """A coloured map's land is all much as bright, and would be a plateau ringed by cliffs."""
    land = shades[~sea & ~np.isnan(shades)]
    darkest, brightest = np.quantile(land, (_DARKEST_SHARE, 1)).tolist() if len(land) else (0, 0)
    if darkest < brightest:
        shades = np.clip((shades - darkest) / (brightest - darkest), 0, 1) ** 2
    inland = 1 - 2 * gaussian_blur(sea.astype(np.float32), _COAST_SHARE * max(sea.shape))
    return shades * np.maximum(inland, 0) ** 2
