"""Coordinate systems, from a .prj in WKT or in ArcInfo's old form, and putting a field in its place."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import cos, radians
from pathlib import Path

import numpy as np

from ...base.errors import errors_about
from ...base.limits import MAX_COMPANION_FILE, check_file_size
from ...earth.codes import utm
from ..field import HeightField
from ..pixel_size import EARTH_RADIUS
from ..place import DEGREES, LOCAL, MERCATOR, Place, Projection
from .systems import of_wkt

FOOT = 0.3048
US_FOOT = 1200 / 3937
_NUMBER = rb"([-+]?\d+\.?\d*(?:[eE][-+]?\d{1,2})?)"
_UNITS = {
    rb"(us|uss|s|i|intl?)?(ft|foot|feet)(us)?": FOOT,
    rb"mm|millimet(er|re)s?": 0.001,
    rb"cm|centimet(er|re)s?": 0.01,
    rb"dm|decimet(er|re)s?": 0.1,
    rb"km|kilomet(er|re)s?": 1000.0,
    rb"m|met(er|re)s?": 1.0,
}
_UTM_SOUTH = 10_000_000.0


def unit_named(text: bytes) -> float | None:
    """In metres."""
    return next(
        (size for name, size in _UNITS.items() if re.search(rb"(?i)(?<![a-z])(%b)(?![a-z])" % name, text)), None
    )


def is_foot(metres: float) -> bool:
    """The US survey foot is one too."""
    return abs(metres - FOOT) < 1e-4


def names_mercator(text: bytes) -> bool:
    """Transverse and oblique ones are true enough where they are used."""
    return bool(re.search(rb"(?i)mercator", text)) and not re.search(rb"(?i)transverse|oblique|UTM", text)


def mercator_scale(parallel: float | None, factor: float | None) -> float:
    scale = cos(radians(parallel)) if parallel and abs(parallel) < 89 else factor or 1.0
    return scale if 0.01 < scale < 100 else 1.0


def utm_zone(number: int, *, is_south: bool) -> Projection:
    system = utm(number, is_south=is_south)
    return Projection(LOCAL, false_northing=_UTM_SOUTH * is_south, latitude=0.0, zone=number, system=system)


def utm_named(text: bytes) -> Projection | None:
    found = re.search(rb"(?i)UTM[\s_]*zone[\s_]*(\d{1,2})([NS])", text)
    return utm_zone(int(found[1]), is_south=found[2].upper() == b"S") if found else None


def companion(path: Path, endings: Iterable[str]) -> bytes | None:
    """The contents of a small file of the same name beside it."""
    for ending in endings:
        for each in filter(Path.is_file, (path.with_suffix(ending), path.with_suffix(ending.upper()))):
            with errors_about(f"its '{each.name}'"):
                check_file_size(each, MAX_COMPANION_FILE)
            return each.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return None


def projection_beside(path: Path) -> Projection:
    text = companion(path, [".prj"]) or b""
    if re.match(rb"(?i)\s*Projection\s", text):
        return _from_arc_info(text)
    return from_wkt(text) if b"[" in text else Projection()


def _number_after(pattern: bytes, text: bytes) -> float | None:
    found = re.search(rb"(?i)(?:%b)\s*%b" % (pattern, _NUMBER), text[:20_000])
    return float(found[1]) if found else None


def _from_arc_info(text: bytes) -> Projection:
    entries = dict(re.findall(rb"(?m)^\s*(\w+)[ \t]+(\S+)", text.upper()))
    name = entries.get(b"PROJECTION", b"")
    linear = unit_named(entries.get(b"UNITS", b"")) or 1.0
    projection = Projection(DEGREES if name == b"GEOGRAPHIC" else MERCATOR if name == b"MERCATOR" else LOCAL)
    if name == b"UTM" and (zone := _number_after(rb"\nZone", text)) and abs(zone) <= 60:
        projection = utm_zone(int(abs(zone)), is_south=zone < 0 or bool(_number_after(rb"\nYshift", text)))
    return replace(
        projection, metres_per_unit=linear, metres_per_height=unit_named(entries.get(b"ZUNITS", b"")) or linear
    )


def from_wkt(text: bytes) -> Projection:
    map_part, _, height_part = re.sub(rb"VERT_?CR?S", b"\0", text).partition(b"\0")

    def parameter(*names: bytes) -> float | None:
        return _number_after(rb'"(?:%b)"\s*,' % b"|".join(names).replace(b" ", b"."), map_part)

    def unit(part: bytes) -> float | None:
        sizes = re.findall(rb'UNIT\["[^"]{0,99}"\s*,\s*' + _NUMBER, part)
        size = float(sizes[-1]) if sizes else unit_named(part.partition(b",")[0])
        return size if size and 1e-6 < size < 1e6 else None

    if b"PROJC" not in map_part and b"LOCAL_CS" not in map_part:
        projection = Projection(DEGREES)
    else:
        linear = (
            unit(re.split(rb"PROJECTION|CONVERSION", map_part)[-1]) or unit_named(map_part.partition(b",")[0]) or 1.0
        )
        projection = utm_named(map_part) or Projection(
            MERCATOR if names_mercator(map_part) else LOCAL,
            scale=mercator_scale(parameter(b"standard parallel 1"), parameter(b"scale factor")),
            false_northing=parameter(b"false northing") or 0.0,
            latitude=parameter(b"latitude of origin", b"latitude of center", b"latitude of natural origin"),
        )
        system = of_wkt(map_part, linear) if b"PROJC" in map_part else None
        projection = replace(projection, metres_per_unit=linear, system=system)
    return replace(
        projection,
        radius=_number_after(rb'(?:SPHEROID|ELLIPSOID)\["[^"]{0,99}"\s*,', map_part) or EARTH_RADIUS,
        metres_per_height=unit(height_part) or (1.0 if height_part else min(projection.metres_per_unit, 1.0)),
        is_depth=bool(re.search(rb'(?i),\s*down\s*[,\]]|"Direction"\s*,\s*-1', height_part)),
    )


def placed(field: HeightField, place: Place | None, projection: Projection) -> HeightField:
    """With its pixel size and latitudes, and its elevations upwards in metres or feet."""
    values = field.values
    reading = field.reading
    unit = projection.metres_per_height
    if field.white is None:
        is_feet = is_foot(unit)
        # Some files that are labelled as depths hold them as negative heights all the same.
        sign = -1 if projection.is_depth and sum(field.extremes) > 0 else 1
        if (factor := sign * (1 if is_feet else unit)) != 1:
            with np.errstate(over="ignore"):
                values = np.clip(values * np.float32(factor), -1e30, 1e30)
        reading = replace(reading, is_depth=projection.is_depth, is_earth=projection.is_earth)
        field = replace(field, values=values, metres_per_unit=unit if is_feet else 1.0)
    if place is None or not (place := replace(place, projection=projection)).is_valid:
        return replace(field, reading=reading)
    place, notes = place.settled()
    reading = replace(reading, notes=reading.notes + notes, latitudes=place.latitudes)
    return replace(field, pixel=place.pixel, place=place, reading=reading)
