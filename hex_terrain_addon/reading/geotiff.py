"""What GeoTIFF's and GDAL's tags say about the ground."""

import re
from dataclasses import dataclass
from math import hypot

from ..heights.pixel_size import MapGrid, PixelSize
from . import tiff_tags as tag
from .projections import FOOT, mercator_shrinkage, names_feet
from .tiff_tags import TiffTags

_MODEL, _PROJECTION, _LINEAR_UNITS, _VERTICAL_SYSTEM, _VERTICAL_UNITS = 1024, 3072, 3076, 4096, 4099
_PROJECTED, _GEOGRAPHIC = 1, 2
# All by EPSG code.
_METRES = {9001: 1.0, 9002: FOOT, 9003: 1200 / 3937, 9036: 1000.0}
_MERCATORS = (3857, 3785, 3395)
_UTM = range(32601, 32761)
_UNNAMED_UNIT = "It does not name its map's unit, which is taken as metres; if it is feet, set --pixel-size."


@dataclass(frozen=True)
class Geography:
    """A stored number times `scale`, plus `offset`, is a height in units of `metres_per_unit`."""

    is_placed: bool = False
    pixel: PixelSize | None = None
    south_first: bool = False
    east_first: bool = False
    nodata: float | None = None
    scale: float = 1.0
    offset: float = 0.0
    metres_per_unit: float = 1.0
    notes: tuple[str, ...] = ()


def read_geography(tags: TiffTags) -> Geography:
    entries = tags[tag.GEO_KEYS][4:].tolist() if tag.GEO_KEYS in tags else []
    keys = {key: value for key, where, _, value in zip(*[iter(entries)] * 4, strict=False) if where == 0}
    first_band = dict(re.findall(rb'sample="0" role="(\w+)">([^<]+)<', tags.text(tag.GDAL_METADATA)))
    # A system with heights is named like "California zone 3 (ftUS) + NAVD88 height", and then has no unit keys.
    names = tags.text(tag.GEO_NAMES)
    map_name, _, height_name = names.split(b"|")[0].partition(b" + ")
    linear = _METRES.get(keys.get(_LINEAR_UNITS, 0), FOOT if names_feet(map_name) else 1.0)
    if unit := first_band.get(b"unittype", height_name):
        vertical = FOOT if names_feet(unit) else 1.0
    else:  # heights that name no unit are in feet where the map is
        vertical = 1.0 if _VERTICAL_SYSTEM in keys else min(linear, 1.0)
    vertical = _METRES.get(keys.get(_VERTICAL_UNITS, 0), vertical)
    projection = keys.get(_PROJECTION)
    is_unit_known = names or _LINEAR_UNITS in keys or projection in (None, *_MERCATORS, *_UTM)

    pixel, step_x, step_y = None, 1.0, -1.0
    if placement := _placement(tags):
        x, y, step_x, step_y = placement
        columns, rows = tags.number(tag.WIDTH), tags.number(tag.HEIGHT)
        west, south = min(x, x + step_x * columns), min(y, y + step_y * rows)
        grid = MapGrid(west, south, abs(step_x), abs(step_y), columns, rows)
        linear *= mercator_shrinkage(b"Web Mercator" if projection in _MERCATORS else names, grid)
        model = keys.get(_MODEL)
        in_degrees = model == _GEOGRAPHIC or (model != _PROJECTED and grid.looks_like_degrees)
        pixel = grid.pixel_size(None if in_degrees else linear)
    return Geography(
        is_placed=placement is not None or tag.GEO_KEYS in tags,
        pixel=pixel,
        south_first=step_y > 0,
        east_first=step_x < 0,
        nodata=float(text.replace(b",", b".")) if (text := tags.text(tag.NODATA).strip()) else None,
        scale=float(first_band.get(b"scale", 1)),
        offset=float(first_band.get(b"offset", 0)),
        metres_per_unit=vertical,
        notes=() if is_unit_known else (_UNNAMED_UNIT,),
    )


def _placement(tags: TiffTags) -> tuple[float, float, float, float] | None:
    """Where the first pixel's corner lies, and the steps to the next column and row."""
    if tag.TRANSFORMATION in tags:
        xx, xy, _, x, yx, yy, _, y = tags[tag.TRANSFORMATION][:8].tolist()
        if (xx, xy, x, yx, yy, y) == (1, 0, 0, 0, 1, 0):  # how programs say that it lies nowhere
            return None
        return (x, y, hypot(xx, yx), -hypot(xy, yy)) if xy or yx else (x, y, xx, yy)
    if tag.PIXEL_SCALE in tags:
        step_x, step_y = tags[tag.PIXEL_SCALE][:2].tolist()
        column, row, _, x, y = tags[tag.TIE_POINTS][:5].tolist() if tag.TIE_POINTS in tags else [0.0] * 5
        return x - column * step_x, y + row * step_y, step_x, -step_y
    return None
