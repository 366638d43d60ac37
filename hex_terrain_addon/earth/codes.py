"""Coordinate systems by their EPSG codes, and from the parts that a file lists."""

from dataclasses import replace
from math import isfinite

from .ellipsoids import WGS84, Ellipsoid, Shift
from .systems import ALBERS, DEGREES, MERCATOR, OTHER, TRANSVERSE, System

_AIRY = Ellipsoid(6_377_563.396, 1 / 299.3249646)
_IRISH_AIRY = Ellipsoid(6_377_340.189, 1 / 299.3249646)
_BESSEL = Ellipsoid(6_377_397.155, 1 / 299.1528128)
_GEOGRAPHIC = (4326, 4979, 4269, 4258, 4283, 7844, 4167, 4617, 4674, 6668, 6318, 4612, 4490, 4171)
# Each family's codes, the zone of the first, and whether they lie south of the equator.
_UTM = (
    *((range(32601, 32661), 1, False), (range(26901, 26924), 1, False), (range(6330, 6349), 1, False)),
    *((range(25828, 25839), 28, False), (range(3006, 3007), 33, False), (range(3067, 3068), 35, False)),
    *((range(32701, 32761), 1, True), (range(28348, 28359), 48, True), (range(7846, 7860), 46, True)),
    *((range(31978, 31986), 18, True), (range(16001, 16061), 1, False), (range(16101, 16161), 1, True)),
)


def _surveyed(system: System, ellipsoid: Ellipsoid, shift: Shift) -> System:
    return replace(system, radius=ellipsoid.radius, flattening=ellipsoid.flattening, shift=shift)


_BRITISH = (446.448, -125.157, 542.06, 0.15, 0.247, 0.842, -20.489)
_IRISH = (482.5, -130.6, 564.6, -1.042, -0.214, -0.631, 8.15)
_GERMAN = (598.1, 73.7, 418.2, 0.202, 0.045, -2.455, 6.7)
_SYSTEMS = {
    **dict.fromkeys(_GEOGRAPHIC, System()),
    **dict.fromkeys((3857, 3785, 900913), System(MERCATOR, flattening=0)),
    3395: System(MERCATOR),
    3832: System(MERCATOR, 150),
    27700: _surveyed(System(TRANSVERSE, -2, 49, 0.9996012717, 400_000, -100_000), _AIRY, _BRITISH),
    29903: _surveyed(System(TRANSVERSE, -8, 53.5, 1.000035, 200_000, 250_000), _IRISH_AIRY, _IRISH),
    **{
        31464 + zone: _surveyed(System(TRANSVERSE, 3 * zone, 0, 1, 1e6 * zone + 500_000), _BESSEL, _GERMAN)
        for zone in (2, 3, 4, 5)
    },
    2100: _surveyed(System(TRANSVERSE, 24, 0, 0.9996, 500_000), WGS84, (-199.87, 74.79, 246.62, 0, 0, 0, 0)),
    2157: System(TRANSVERSE, -8, 53.5, 0.99982, 600_000, 750_000),
    2180: System(TRANSVERSE, 19, 0, 0.9993, 500_000, -5_300_000),
    2193: System(TRANSVERSE, 173, 0, 0.9996, 1_600_000, 10_000_000),
    3059: System(TRANSVERSE, 24, 0, 0.9996, 500_000, -6_000_000),
    3346: System(TRANSVERSE, 24, 0, 0.9998, 500_000),
    3763: System(TRANSVERSE, -8.133108333, 39.668258333),
    3765: System(TRANSVERSE, 16.5, 0, 0.9999, 500_000),
    3794: System(TRANSVERSE, 15, 0, 0.9999, 500_000, -5_000_000),
    3826: System(TRANSVERSE, 121, 0, 0.9999, 250_000),
    5179: System(TRANSVERSE, 127.5, 38, 0.9996, 1_000_000, 2_000_000),
    5186: System(TRANSVERSE, 127, 38, 1, 200_000, 600_000),
    9377: System(TRANSVERSE, -73, 4, 0.9992, 5_000_000, 2_000_000),
    **dict.fromkeys((5070, 6350), System(ALBERS, -96, 23, parallels=(29.5, 45.5))),
    3005: System(ALBERS, -126, 45, 1, 1_000_000, parallels=(50, 58.5)),
    3310: System(ALBERS, -120, 0, 1, 0, -4_000_000, (34, 40.5)),
    3338: System(ALBERS, -154, 50, parallels=(55, 65)),
    3577: System(ALBERS, 132, 0, parallels=(-18, -36)),
}


def utm(zone: int, *, is_south: bool) -> System:
    return System(TRANSVERSE, 6 * zone - 183, 0, 0.9996, 500_000, 10_000_000 * is_south)


def of_code(code: int, name: str = "") -> System:
    name = name or f"EPSG:{code}"
    for codes, first, is_south in _UTM:
        if code in codes:
            return replace(utm(first + codes.index(code), is_south=is_south), name=name)
    return replace(_SYSTEMS.get(code, System(OTHER, key=f"EPSG:{code}")), name=name)


def described(system: System, key: str) -> System:
    """Take a system that a file spells out. `key` is what tells it from others if it cannot be converted.

    One on an older survey's ellipsoid lies some hundred metres from where its numbers say, unless we know its shift.
    """
    numbers = (system.longitude, system.latitude, system.false_easting, system.false_northing, *system.parallels)
    is_sane = all(isfinite(each) for each in numbers) and 0.01 < system.scale < 100 and 0 <= system.flattening < 0.1
    is_sane &= 1 < system.radius < 1e9 and 1e-6 < system.metres_per_unit < 1e6
    is_sane &= system.method != ALBERS or abs(sum(system.parallels)) > 1e-6
    if is_sane and (system.method == DEGREES or system.shift):
        return system
    for known in _SYSTEMS.values():
        if known.shift and known.radius != WGS84.radius and _outline(known) == _outline(system):
            return replace(known, name=system.name, metres_per_unit=system.metres_per_unit)
    is_older_survey = system.flattening > 0 and 2 < abs(system.radius - WGS84.radius) < 1000
    return (
        system
        if is_sane and not is_older_survey and system.is_convertible
        else System(OTHER, key=key, name=system.name)
    )


def _outline(system: System) -> tuple[object, ...]:
    return system.method, system.longitude, system.latitude, system.false_easting, round(system.radius, 0)
