"""The Prepare settings, applied to a heightmap that stays as it was read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import TerrainError
from ..settings.source_stages import PreparationSettings
from .colored_maps import NO_COVER, is_tinted_grey, land_shown
from .colors import nearest_color
from .field import PICTURE_SEA, HeightField
from .filters import gaussian_blur, smooth_stairs, step_of, through_curve
from .framing import Framing, with_bounds_as_crop
from .outside import sea_and_outside
from .spikes import wild_pixels
from .voids import fill_voids
from .waters.colored import picked_sea, sea_of
from .waters.grey import with_grey_coast
from .waters.marks import Mark, marks_on
from .waters.surveyed import SHORE_METRES, with_surveyed_waters

# Land starts well above sea level, so that a cell with some sea in it can still be dry.
_SHORE = 0.3
# Borders and lettering are darker than any ground, and must not set the land's levels.
_DARKEST_SHARE = 0.02
# Of the picture's longer side: about how far from the sea its land keeps rising.
_COAST_SHARE = 0.012
_LOW_SHORE = PICTURE_SEA + 0.03  # for a coloured map, whose coast is kept by a mask
# Ground is a shore up to SHORE_METRES, this slope across a pixel, or this share of the highest.
_SHORE_SLOPE, _SHORE_SHARE = 0.01, 0.05


def prepare(source: HeightField, settings: PreparationSettings) -> HeightField:
    """Voids stay voids, unless they are to be sea or, with Voids on Auto, are holes."""
    settings = with_bounds_as_crop(settings, source.values.shape, source.georeference)
    framing = Framing(source.values.shape, source.pixel, settings)
    marks = marks_on(source.values.shape, settings)
    if settings.coast_marks and source.white is None:
        raise TerrainError("Coast marks need a picture; this heightmap holds elevations, so set --sea-level.")
    if settings.coast_marks and settings.range:
        raise TerrainError("Give either coast marks or a range, not both.")
    field = source
    if settings.crop:
        colors = None if source.colors is None else framing.cropped(source.colors)
        field = replace(source, values=framing.cropped(source.values), colors=colors)
    _ = field.extremes  # refuses a crop that leaves only voids
    is_map = is_colored_map(field, settings)
    field, flooded = _with_voids_settled(field, settings, is_map=is_map)
    field = replace(field, range=settings.range, omits_voids=settings.voids in ("omit", "auto"))

    low, high = settings.range or field.ends
    void = np.isnan(field.values)
    sea = sea_mask(field, settings)
    if flooded is not None:
        void &= ~flooded
        if field.white is not None:
            sea = flooded if sea is None else sea | flooded
    if is_map:
        field = _as_shown(field, sea, marks, settings)
    elif sea is not None:
        sea = picked_sea(colors_of(field), sea, marks).mask if marks else sea
        field = _with_picked_sea(field, sea, settings)
    else:
        field = _with_own_waters(_toned_heights(field, flooded, settings), marks, settings)
    if is_map or sea is not None:
        field = replace(field, sea=low + PICTURE_SEA * (high - low))

    if settings.blur:
        field = replace(field, values=gaussian_blur(fill_voids(field.values), settings.blur))
    if void.any() and field.values is not source.values:
        field = replace(field, values=np.where(void, np.float32(np.nan), field.values))
    # Tiles with one range must also agree on their padding.
    return _arranged(field, framing, low if is_map or sea is not None or settings.range else None)


def _arranged(field: HeightField, framing: Framing, padding: float | None) -> HeightField:
    """Flip, turn and pad. With no `padding`, that is the lowest height."""
    field = replace(field, pixel=framing.pixel, colors=None)
    if not framing.rearranges:
        return field
    return replace(
        field,
        values=framing.arranged(field.values, field.extremes[0] if padding is None else padding),
        flat_sea=None if field.flat_sea is None else framing.arranged(field.flat_sea, True),
        lakes=None if field.lakes is None else framing.arranged(field.lakes, False),
        covers=None if field.covers is None else framing.arranged(field.covers, NO_COVER),
    )


def _stairless_and_inverted(field: HeightField, settings: PreparationSettings) -> Floats:
    values = _without_stairs(field) if settings.smooth_stairs else field.values
    return np.float32(sum(settings.range or field.ends)) - values if settings.invert else values


def _toned_heights(field: HeightField, flooded: Mask | None, settings: PreparationSettings) -> HeightField:
    values = _stairless_and_inverted(field, settings)
    if settings.levels or settings.curve:
        values = _toned_above_sea(values, settings.range or field.ends, field.white is None, settings)
    if flooded is not None:
        values = np.where(flooded, np.float32(0), values)
    return field if values is field.values else replace(field, values=values)


def _with_picked_sea(field: HeightField, sea: Mask, settings: PreparationSettings) -> HeightField:
    low, high = settings.range or field.ends
    shades = (_stairless_and_inverted(field, settings) - low) / (high - low)
    shades = _as_land_and_sea(shades, sea, field.colors is not None, settings)
    return replace(field, values=low + (high - low) * shades)


def _with_own_waters(field: HeightField, marks: Sequence[Mark], settings: PreparationSettings) -> HeightField:
    if settings.range:  # tiles with one range must not depend on their own contents
        return field
    if field.white is None:
        return with_surveyed_waters(field, may_be_noisy=settings.voids == "auto")
    return with_grey_coast(field, marks)


def _with_voids_settled(
    field: HeightField, settings: PreparationSettings, *, is_map: bool
) -> tuple[HeightField, Mask | None]:
    """The field with its holes filled, and the voids that are to be sea, if there are any."""
    void = np.isnan(field.values) if np.isnan(field.values.min()) else None
    if settings.voids == "sea":
        return field, void
    if settings.voids != "auto":
        return field, None
    if field.reading.proportion is not None:  # an object has no faults to mend, and the map takes its outline
        return field, None
    wild = None if is_map else wild_pixels(field.values, field.extremes)
    if wild is not None:
        tame = np.where(wild, np.float32(np.nan), field.values)
        field = replace(field, values=fill_voids(tame) if void is None else tame)
        count = np.count_nonzero(wild)
        field = field.deciding(f"{count:,} wild {'pixel is' if count == 1 else 'pixels are'} smoothed over")
    if void is None:
        return field, None
    sea, outside = sea_and_outside(field.values, void, None if is_map else _shore_of(field))
    values = fill_voids(np.where(sea, np.float32(0 if field.white is None else field.extremes[0]), field.values))
    values[outside] = np.nan
    shares = {"sea": sea.mean(), "left out": outside.mean()}
    if fates := [f"{share:.0%} is {fate}" for fate, share in shares.items() if share >= 0.005]:
        field = field.deciding(f"where there is no data, {' and '.join(fates)} (set --voids)")
    return replace(field, values=values), sea if field.white is None and sea.any() else None


def _shore_of(field: HeightField) -> tuple[float, float] | None:
    """The values at which the ground meets a sea."""
    low, high = field.extremes
    if field.white is not None:
        return low, low + PICTURE_SEA * (high - low)
    if high <= -low or not field.reading.is_earth:  # in a survey of the sea floor, the void is the land
        return None
    # The larger a pixel, the higher the ground in one that touches the sea.
    metres = SHORE_METRES + _SHORE_SLOPE * (field.pixel.north if field.pixel else 0)
    top = min(max(metres / field.metres_per_unit, _SHORE_SHARE * high), high / 4)
    return -top, top


def is_colored_map(field: HeightField, settings: PreparationSettings) -> bool:
    """Tiles with one range must not depend on their own contents, so theirs is taken by brightness."""
    if field.colors is None or not field.reading.shows_land or settings.range:
        return False
    is_land = ~np.isnan(field.values)
    if (sea := sea_mask(field, settings)) is not None:
        is_land &= ~sea
    return not is_land.any() or not is_tinted_grey(field.colors, is_land)


def _as_shown(
    field: HeightField, picked: Mask | None, marks: Sequence[Mark], settings: PreparationSettings
) -> HeightField:
    """Return the land and the sea of a coloured map. `picked` is what the settings make sea."""
    colors = colors_of(field)
    is_known = ~np.isnan(field.values)
    if settings.sea_color and picked is not None:
        sea = picked_sea(colors, picked, marks)
    else:
        sea = sea_of(colors, is_known, marks)
        sea = sea if picked is None else replace(sea, mask=sea.mask | picked)
    shades, covers = land_shown(colors, sea, is_known & ~sea.mask)
    shades = _toned(1 - shades if settings.invert else shades, settings)
    values = np.where(sea.mask, np.float32(0), _LOW_SHORE + (1 - _LOW_SHORE) * shades) * np.float32(field.white or 1)
    what = "its tints give the heights" if covers is None else "its colors give the types, on gentle land"
    field = replace(field, values=values, covers=covers, flat_sea=sea.mask, is_unsure=sea.is_unsure)
    field = field.deciding(sea.decision) if sea.decision else field
    return field.deciding(f"{what} (set --grey brightness for a heightmap)")


def colors_of(field: HeightField) -> Ints:
    """uint8 (rows, columns, 3 or 4), for a grey picture too."""
    if field.white is None:
        raise TerrainError("Sea colors need a picture; this heightmap holds elevations, with the sea at 0 m.")
    if field.colors is not None:
        return field.colors
    grey = np.rint(np.nan_to_num(field.values / field.white).clip(0, 1) * 255).astype(np.uint8)
    return np.repeat(grey[..., None], 3, axis=2)


def sea_mask(field: HeightField, settings: PreparationSettings) -> Mask | None:
    if not settings.sea_color:
        return None
    return (nearest_color(colors_of(field), settings.sea_color)[1] <= settings.sea_tolerance) & ~np.isnan(field.values)


def _without_stairs(field: HeightField) -> Floats:
    # A picture of a few far-apart shades has cliffs, not stairs.
    step = min(step_of(field.values), field.white / 255 if field.white else np.inf)
    smooth = smooth_stairs(fill_voids(field.values), step)
    if field.white is None:  # a sea at exactly 0 m must not rise into land
        np.minimum(smooth, 0, out=smooth, where=field.values <= 0)
    smooth[np.isnan(field.values)] = np.nan
    return smooth


def _toned(shades: Floats, settings: PreparationSettings) -> Floats:
    black, white = settings.levels or (0.0, 1.0)
    shades = np.clip((shades - black) / (white - black), 0, 1)
    return through_curve(shades, settings.curve) if settings.curve else shades


def _toned_above_sea(
    values: Floats, ends: tuple[float, float], is_elevation: bool, settings: PreparationSettings
) -> NDArray:
    """Where elevations have both land and sea, only the land changes, so the coast stays."""
    low, high = ends
    has_coast = is_elevation and low <= 0 < high
    low = 0.0 if has_coast else low
    toned = low + _toned((values - low) / (high - low or 1), settings) * (high - low)
    return np.where(values <= 0, values, toned) if has_coast else toned


def _as_land_and_sea(shades: Floats, sea: Mask, is_colour: bool, settings: PreparationSettings) -> Floats:
    if is_colour and not settings.range:  # tiles with one range must not depend on their own contents
        shades = _as_relief(shades, sea)
    return np.where(sea, np.float32(0), _SHORE + (1 - _SHORE) * _toned(shades, settings))


def _as_relief(shades: Floats, sea: Mask) -> Floats:
    """A coloured map's land is all much as bright, and would be a plateau ringed by cliffs."""
    land = shades[~sea & ~np.isnan(shades)]
    darkest, brightest = np.quantile(land, (_DARKEST_SHARE, 1)).tolist() if len(land) else (0, 0)
    if darkest < brightest:
        shades = np.clip((shades - darkest) / (brightest - darkest), 0, 1) ** 2
    inland = 1 - 2 * gaussian_blur(sea.astype(np.float32), _COAST_SHARE * max(sea.shape))
    return shades * np.maximum(inland, 0) ** 2
