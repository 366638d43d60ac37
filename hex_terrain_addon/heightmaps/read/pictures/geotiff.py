"""What GeoTIFF's and GDAL's tags, or a world file, say about the ground."""

import re
from dataclasses import dataclass, field, replace
from math import hypot
from pathlib import Path

from ....base.errors import TerrainError
from ....earth.georeference import Georeference
from ...pixel_size import EARTH_RADIUS
from ...place import DEGREES, LOCAL, MERCATOR, Place, Projection
from ..projections import (
    FOOT,
    US_FOOT,
    companion,
    mercator_scale,
    names_mercator,
    projection_beside,
    unit_named,
    utm_named,
    utm_zone,
)
from ..systems import of_geotiff
from . import tiff_tags as tag
from .tiff_tags import TiffTags

# GeoTIFF's keys.
_MODEL, _SEMI_MAJOR_AXIS, _PROJECTION, _METHOD, _LINEAR_UNITS, _LINEAR_UNIT_SIZE = 1024, 2057, 3072, 3075, 3076, 3077
_PARALLEL = 3078
_FALSE_NORTHING = 3083
_SCALE = 3092
_VERTICAL_SYSTEM = 4096
_VERTICAL_UNITS = 4099
_ORIGIN_LATITUDES = (3081, 3085, 3089)
_PROJECTED = 1
_GEOGRAPHIC = 2
_MERCATOR_METHOD = 7
_USER_DEFINED = 32767
# All by EPSG code.
_METRES = {9001: 1.0, 9002: FOOT, 9003: US_FOOT, 9036: 1000.0, 1033: 0.01, 1025: 0.001}
_MERCATORS = (3857, 3785, 3395, 3832)
_UTM_NORTH = (*range(32601, 32661), *range(26901, 26924), *range(25828, 25839))
_UTM_SOUTH = range(32701, 32761)
# A file names these by their code alone. Each has the latitude of its origin, and its false northing.
# fmt: off
_NATIONAL_GRIDS: dict[int, tuple[float, float]] = {
    27700: (49, -100000), 2157: (53.5, 750000), 29903: (53.5, 250000), 2154: (46.5, 6600000), 2056: (47, 1200000),
    21781: (47, 200000), 28992: (52.2, 463000), 31370: (90, 5400088), 3812: (50.8, 665262), 3035: (52, 3210000),
    3034: (52, 2800000), 31287: (47.5, 400000), 31466: (0, 0), 31467: (0, 0), 31468: (0, 0),
    2180: (0, -5300000), 3006: (0, 0), 3067: (0, 0), 3057: (65, 500000), 3301: (57.5, 6375000),
    3059: (0, -6000000), 3346: (0, 0), 2100: (0, 0), 3763: (39.7, 0), 23700: (47.1, 200000), 3844: (46, 500000),
    3794: (0, -5000000), 5070: (23, 0), 6350: (23, 0), 3310: (0, -4000000), 3338: (50, 0), 3005: (45, 0),
    3978: (49, 0), 3979: (49, 0), 3347: (63.4, 3000000), 6372: (12, 0), 6362: (12, 0), 2193: (0, 10000000),
    3577: (0, 0), 3112: (0, 0), 5179: (38, 2000000), 5186: (38, 600000), 3826: (0, 0), 5880: (0, 10000000),
    9377: (4, 2000000),
}
# fmt: on
_POLAR_GRIDS = dict.fromkeys((3413, 3411, 3995, 3996, 6931), 90.0) | dict.fromkeys((3031, 3412, 3976, 6932), -90.0)
_DEPTHS = (5336, 5612, 5706, 5715, 5831, *range(5861, 5868), 5873, 6357, 6358)
# Exif's number, by the way that a picture's columns follow one another on the ground, and the way that its rows do.
_ORIENTATIONS = {
    ("east", "south"): 1,
    ("west", "south"): 2,
    ("west", "north"): 3,
    ("east", "north"): 4,
    ("south", "east"): 5,
    ("south", "west"): 6,
    ("north", "west"): 7,
    ("north", "east"): 8,
}
_UNNAMED_UNIT = "It does not name its map's unit, which is taken as meters; if it is feet, set --pixel-size."

Transform = tuple[float, float, float, float, float, float]  # x and y of the first corner, of a column, and of a row


@dataclass(frozen=True)
class Geography:
    """A stored number times `scale`, plus `offset`, is a height in the projection's unit for heights."""

    is_placed: bool = False
    place: Place | None = None
    projection: Projection = field(default_factory=Projection)
    orientation: int = 1  # as in Exif: what puts north at the top
    nodata: float | None = None
    scale: float = 1.0
    offset: float = 0.0
    notes: tuple[str, ...] = ()
    has_world_file: bool = False


def read_geography(tags: TiffTags) -> Geography:
    entries = tags[tag.GEO_KEYS][4:].tolist() if tag.GEO_KEYS in tags else []
    doubles = dict(enumerate(tags[tag.GEO_DOUBLES].tolist())) if tag.GEO_DOUBLES in tags else {}
    listed = list(zip(*[iter(entries)] * 4, strict=False))
    keys = {key: value for key, where, _, value in listed if where == 0}
    keys |= {key: doubles[at] for key, where, _, at in listed if where == tag.GEO_DOUBLES and at in doubles}
    first_band = dict(re.findall(rb'sample="0" role="(\w+)">([^<]+)<', tags.text(tag.GDAL_METADATA)))
    names = tags.text(tag.GEO_NAMES)
    projection = _projection(keys, names, first_band)
    transform = _transform(tags)
    is_unit_known = names or _LINEAR_UNITS in keys or _PROJECTION not in keys or projection.kind == MERCATOR
    geography = Geography(
        is_placed=tag.GEO_KEYS in tags,
        projection=projection,
        nodata=float(text.replace(b",", b".")) if (text := tags.text(tag.NODATA).strip()) else None,
        scale=float(first_band.get(b"scale", 1)),
        offset=float(first_band.get(b"offset", 0)),
        notes=() if is_unit_known or projection.latitude is not None else (_UNNAMED_UNIT,),
    )
    return (
        with_transform(geography, transform, tags.number(tag.WIDTH), tags.number(tag.HEIGHT))
        if transform
        else geography
    )


def _projection(keys: dict[int, float], names: bytes, first_band: dict[bytes, bytes]) -> Projection:
    # A system with heights is named like "California zone 3 (ftUS) + NAVD88 height", and then has no unit keys.
    map_name, _, height_name = names.split(b"|")[0].partition(b" + ")
    code = int(keys.get(_PROJECTION, 0))
    model = keys.get(_MODEL)
    if model == _GEOGRAPHIC:
        projection = Projection(DEGREES)
    elif code in _UTM_NORTH or code in _UTM_SOUTH:
        projection = utm_zone(code % 100, is_south=code in _UTM_SOUTH)
    elif code in _MERCATORS or keys.get(_METHOD) == _MERCATOR_METHOD or names_mercator(names):
        scale = mercator_scale(keys.get(_PARALLEL), keys.get(_SCALE))
        projection = Projection(MERCATOR, scale=scale, false_northing=keys.get(_FALSE_NORTHING, 0.0))
    else:
        latitude, northing = _NATIONAL_GRIDS.get(code, (_POLAR_GRIDS.get(code), 0.0))
        projection = utm_named(map_name) or Projection(
            LOCAL if model == _PROJECTED else None,
            false_northing=keys.get(_FALSE_NORTHING, northing),
            latitude=next((keys[each] for each in _ORIGIN_LATITUDES if each in keys), latitude),
            zone=code % _USER_DEFINED,
        )
    linear = _METRES.get(int(keys.get(_LINEAR_UNITS, 0))) or keys.get(_LINEAR_UNIT_SIZE) or unit_named(map_name) or 1.0
    if unit := first_band.get(b"unittype", height_name):
        vertical = unit_named(unit) or 1.0
    else:  # heights that name no unit are in feet where the map is
        vertical = 1.0 if _VERTICAL_SYSTEM in keys or not 0 < linear < 1 else linear
    return replace(
        projection,
        metres_per_unit=linear,
        system=of_geotiff(keys, map_name, linear)
        if model != _GEOGRAPHIC and _PROJECTION in keys
        else projection.system,
        radius=keys.get(_SEMI_MAJOR_AXIS, EARTH_RADIUS),
        metres_per_height=_METRES.get(int(keys.get(_VERTICAL_UNITS, 0)), vertical),
        is_depth=keys.get(_VERTICAL_SYSTEM) in _DEPTHS
        or b"depth" in (names + first_band.get(b"description", b"")).lower(),
    )


def _transform(tags: TiffTags) -> Transform | None:
    if tag.TRANSFORMATION in tags:
        xx, xy, _, x, yx, yy, _, y = tags[tag.TRANSFORMATION][:8].tolist()
        transform = x, y, xx, yx, xy, yy
        return None if transform == (0, 0, 1, 0, 0, 1) else transform  # how programs say that it lies nowhere
    if tag.PIXEL_SCALE in tags:
        step_x, step_y = tags[tag.PIXEL_SCALE][:2].tolist()
        column, row, _, x, y = tags[tag.TIE_POINTS][:5].tolist() if tag.TIE_POINTS in tags else [0.0] * 5
        return x - column * step_x, y + row * step_y, step_x, 0, 0, -step_y
    return None


def with_transform(geography: Geography, transform: Transform, columns: int, rows: int) -> Geography:
    """The picture is mirrored and turned by quarters until north is as near to the top as that can bring it."""
    x, y, column_x, column_y, row_x, row_y = transform
    x = x + (column_x * columns + row_x * rows) / 2
    y = y + (column_y * columns + row_y * rows) / 2
    step_x = hypot(column_x, column_y)
    step_y = hypot(row_x, row_y)
    if abs(column_x) >= abs(column_y):
        orientation = _ORIENTATIONS["west" if column_x < 0 else "east", "north" if row_y > 0 else "south"]
        is_turned = bool(column_y or row_x)
    else:
        orientation = _ORIENTATIONS["north" if column_y > 0 else "south", "west" if row_x < 0 else "east"]
        is_turned = bool(column_x or row_y)
        columns, rows, step_x, step_y = rows, columns, step_y, step_x
    place = Place(x - step_x * columns / 2, y - step_y * rows / 2, step_x, step_y, columns, rows, is_turned=is_turned)
    return replace(geography, is_placed=True, place=place, orientation=orientation)


def with_world_file(geography: Geography, path: Path, columns: int, rows: int) -> Geography:
    """As in GDAL, what the picture itself says comes first."""
    ending = path.suffix.lower()
    endings = (f"{ending[:2]}{ending[-1]}w", f"{ending}w", ".wld") if ending else (".wld",)
    if geography.place is not None or (text := companion(path, endings)) is None:
        return geography
    try:
        column_x, column_y, row_x, row_y, x, y = map(float, text.replace(b",", b".").split())
    except ValueError as error:
        raise TerrainError("the world file beside it must hold six numbers.") from error
    if geography.projection.kind is None:
        geography = replace(geography, projection=projection_beside(path))
    corner = x - (column_x + row_x) / 2, y - (column_y + row_y) / 2  # a world file gives the first pixel's centre
    geography = replace(geography, has_world_file=not geography.is_placed)
    return with_transform(geography, (*corner, column_x, column_y, row_x, row_y), columns, rows)


def georeference_of(geography: Geography) -> Georeference | None:
    if geography.place is None or geography.place.is_turned:
        return None
    place = replace(geography.place, projection=geography.projection)
    if not place.is_valid or (system := place.settled()[0].system) is None:
        return None
    return Georeference.of_picture(
        system, (place.west, place.south, place.east, place.north), (place.rows, place.columns)
    )
