"""A whole coordinate system, from GeoTIFF's keys or from WKT."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ...earth.codes import described, of_code
from ...earth.ellipsoids import WGS84
from ...earth.systems import ALBERS, MERCATOR, OTHER, TRANSVERSE, System

# GeoTIFF's keys. Where there are several, files use any of them.
_CODE, _CONVERSION, _METHOD, _RADIUS, _POLAR_RADIUS, _INVERSE_FLATTENING = 3072, 3074, 3075, 2057, 2058, 2059
_KEYS = {
    "longitude": (3080, 3084, 3088),
    "latitude": (3081, 3085, 3089),
    "scale": (3092,),
    "easting": (3082, 3086),
    "northing": (3083, 3087),
    "first": (3078,),
    "second": (3079,),
}
_METHODS = {1: TRANSVERSE, 7: MERCATOR, 11: ALBERS}
_USER_DEFINED = 32767
_FIRST_OF_THE_PROJECTION = 3072
_WKT_NAMES = {
    "longitude": rb"central.meridian|longitude.of.(?:center|natural.origin|false.origin)",
    "latitude": rb"latitude.of.(?:origin|center|natural.origin|false.origin)",
    "scale": rb"scale.factor[\w ]*",
    "easting": rb"false.easting|easting.at.false.origin",
    "northing": rb"false.northing|northing.at.false.origin",
    "first": rb"standard.parallel.1|latitude.of.1st.standard.parallel",
    "second": rb"standard.parallel.2|latitude.of.2nd.standard.parallel",
}
_WKT_METHODS = {
    rb"transverse.mercator|gauss.kruger": TRANSVERSE,
    rb"albers[\w ]*": ALBERS,
    rb"mercator(?:.[12]SP|.\(variant [AB]\))?": MERCATOR,
}
_NUMBER = rb"\s*,\s*([-+]?\d+\.?\d*(?:[eE][-+]?\d{1,2})?)"


def of_geotiff(keys: Mapping[int, float], name: bytes, metres_per_unit: float) -> System:
    called = name.decode(errors="replace")[:80]
    code = int(keys.get(_CODE, _USER_DEFINED))
    if code != _USER_DEFINED and (of_code(code).is_convertible or _METHOD not in keys):
        return replace(of_code(code, called), metres_per_unit=metres_per_unit)
    radius = keys.get(_RADIUS, WGS84.radius)
    flattening = 1 - keys[_POLAR_RADIUS] / (radius or 1) if _POLAR_RADIUS in keys else WGS84.flattening
    if _INVERSE_FLATTENING in keys:
        flattening = 1 / (keys[_INVERSE_FLATTENING] or np.inf)
    earth = System(metres_per_unit=metres_per_unit, radius=radius, flattening=flattening, name=called)

    def parameter(what: str) -> float | None:
        return next((keys[each] for each in _KEYS[what] if each in keys), None)

    system = _from_parts(_METHODS.get(int(keys.get(_METHOD, 0)), OTHER), parameter, earth)
    if (zone := of_code(int(keys.get(_CONVERSION, 0)))).method == TRANSVERSE:
        system = replace(zone, metres_per_unit=metres_per_unit, radius=radius, flattening=flattening, name=called)
    key = str(sorted((each, value) for each, value in keys.items() if _FIRST_OF_THE_PROJECTION < each < 4096))
    return described(system, key if code == _USER_DEFINED else f"EPSG:{code}")


def of_wkt(text: bytes, metres_per_unit: float) -> System:
    """`text` is that of a projected system, without the part about heights."""
    text = text[:20_000]
    name = re.search(rb'"([^"]{0,80})', text)
    called = name[1].decode(errors="replace") if name else ""
    code = re.search(rb'(?:AUTHORITY|ID)\["EPSG"\s*,\s*"?(\d{4,6})"?\]\s*\][\s,]*$', text)
    if code and of_code(int(code[1])).is_convertible:
        return of_code(int(code[1]), called)
    if re.search(rb"(?i)pseudo.mercator|auxiliary.sphere", text):
        return of_code(3857, called)
    shape = re.search(rb'(?:SPHEROID|ELLIPSOID)\["[^"]{0,99}"' + _NUMBER + _NUMBER, text)
    radius, flattening = (float(shape[1]), 1 / (float(shape[2]) or np.inf)) if shape else WGS84
    earth = System(metres_per_unit=metres_per_unit, radius=radius, flattening=flattening, name=called)

    def parameter(what: str) -> float | None:
        found = re.search(rb'(?i)"(?:%b)"%b' % (_WKT_NAMES[what], _NUMBER), text)
        return float(found[1]) if found else None

    methods = (
        each for words, each in _WKT_METHODS.items() if re.search(rb'(?i)(PROJECTION|METHOD)\["(%b)"' % words, text)
    )
    system = _from_parts(next(methods, OTHER), parameter, earth)
    return described(system, f"EPSG:{code[1].decode()}" if code else called)


def _from_parts(method: str, parameter: Callable[[str], float | None], earth: System) -> System:
    """`earth` has the unit, the ellipsoid and the name."""
    first, second = parameter("first") or 0.0, parameter("second") or 0.0
    scale = parameter("scale") or 1.0
    if method == MERCATOR and 0 < abs(first) < 89 and 0 <= earth.flattening < 0.1 and earth.radius:
        parallel = np.radians(first)
        scale = float(earth.ellipsoid.curvature(parallel)[0] * np.cos(parallel) / earth.radius)
    return replace(
        earth,
        method=method,
        longitude=parameter("longitude") or 0.0,
        latitude=parameter("latitude") or 0.0,
        scale=scale,
        false_easting=(parameter("easting") or 0.0) * earth.metres_per_unit,
        false_northing=(parameter("northing") or 0.0) * earth.metres_per_unit,
        parallels=(first, second) if method == ALBERS else (),
    )
