"""Several tiles as one ground."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...base.arrays import Ints
from ...base.errors import TerrainError, errors_about
from ...base.limits import check_pixels
from ..field import HeightField
from ..place import DEGREES, Place
from ..sampling import resized
from .numbered_tiles import laid_out

_LEAST_COVERED = 0.05  # of the box around the tiles


def as_one_ground(tiles: Mapping[str, HeightField]) -> HeightField:
    """The tiles are by name. The ground has the finest tile's pixels; where two overlap, the earlier one's."""
    if not tiles:
        raise TerrainError("Every pixel of every tile is marked as no data, so there are no heights.")
    if len(tiles) == 1:
        return next(iter(tiles.values()))
    numbered = laid_out(tiles)
    if numbered is None:
        return _by_place(tiles)
    # Their places are in pixels, and say nothing of the ground's size.
    return replace(_by_place(numbered), pixel=None, place=None)


def _by_place(tiles: Mapping[str, HeightField]) -> HeightField:
    (first_name, first), *others = tiles.items()
    places = _places(tiles)
    for name, tile in others:
        if tile.white != first.white or not _is_same_system(places[name], places[first_name]):
            what = "kinds of height" if tile.white != first.white else "coordinate systems"
            raise TerrainError(f"'{first_name}' and '{name}' have different {what}; join them with gdalwarp first.")
    boxes = list(places.values())
    step_x = min(each.step_x for each in boxes)
    step_y = min(each.step_y for each in boxes)
    west = min(each.west for each in boxes)
    south = min(each.south for each in boxes)
    spans = {
        name: (
            _span(each.south - south, each.step_y * each.rows, step_y),
            _span(each.west - west, each.step_x * each.columns, step_x),
        )
        for name, each in places.items()
    }
    rows, columns = (max(span[axis].stop for span in spans.values()) for axis in (0, 1))
    shapes = {name: (y.stop - y.start, x.stop - x.start) for name, (y, x) in spans.items()}
    if sum(down * across for down, across in shapes.values()) < _LEAST_COVERED * rows * columns:
        raise TerrainError("The tiles lie too far apart to be one ground; give only neighboring ones.")
    with errors_about("Cannot join the tiles"):
        check_pixels(columns, rows)
    for one, other in (pair for pair in combinations(spans, 2) if spans[pair[0]] == spans[pair[1]]):
        raise TerrainError(f"'{one}' and '{other}' cover the same ground; give only the one that holds the heights.")

    values = np.full((rows, columns), np.nan, np.float32)
    is_resized = any(tile.values.shape != shapes[name] for name, tile in tiles.items())
    has_colors = not is_resized and any(tile.colors is not None for tile in tiles.values())
    colors = np.zeros((rows, columns, 4), np.uint8) if has_colors else None
    for name, tile in tiles.items():
        is_free = np.isnan(values[spans[name]])
        own = resized(tile.values, shapes[name]) * np.float32(tile.metres_per_unit / first.metres_per_unit)
        np.copyto(values[spans[name]], own, where=is_free)
        if colors is not None:
            np.copyto(colors[spans[name]], _colors_of(tile), where=is_free[..., None])
    place = Place(west, south, step_x, step_y, columns, rows, places[first_name].projection)
    notes = tuple(dict.fromkeys(note for tile in tiles.values() for note in tile.reading.notes))
    reading = replace(first.reading, notes=notes, latitudes=place.latitudes)
    return replace(first, values=values, colors=colors, pixel=place.pixel, place=place, reading=reading)


def _colors_of(tile: HeightField) -> Ints:
    """A tile of a coloured map may be all grey, as snow is."""
    if tile.colors is not None:
        return tile.colors
    grey = np.rint(np.nan_to_num(tile.values / (tile.white or 1)).clip(0, 1) * 255)
    return np.dstack((grey, grey, grey, 255 * ~np.isnan(tile.values))).astype(np.uint8)


def _places(tiles: Mapping[str, HeightField]) -> dict[str, Place]:
    places = {}
    for name, tile in tiles.items():
        if tile.place is None or tile.place.is_turned:
            unplaced = "does not say where it lies, by coordinates or by a name such as NAME_x0_y0"
            cause = unplaced if tile.place is None else "is turned from north"
            raise TerrainError(f"'{name}' {cause}, so it cannot be joined with other tiles; give one file.")
        places[name] = tile.place
    first = next(iter(places.values()))
    if first.projection.kind == DEGREES:  # tiles on both sides of the date line
        places = {
            name: replace(each, west=each.west + 360 * round((first.west - each.west) / 360))
            for name, each in places.items()
        }
    return places


def _is_same_system(first: Place, second: Place) -> bool:
    """One that does not name its system may be in any but degrees."""
    one = first.projection
    other = second.projection
    if None in (one.kind, other.kind):
        return DEGREES not in (one.kind, other.kind)
    return replace(one, radius=one.is_earth) == replace(other, radius=other.is_earth)


def _span(start: float, length: float, step: float) -> slice:
    return slice(round(start / step), round(start / step) + round(length / step))
