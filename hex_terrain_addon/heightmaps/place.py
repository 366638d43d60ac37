"""Where a raster lies on its planet."""

from dataclasses import dataclass, field, replace
from math import atan, copysign, cos, degrees, hypot, isfinite, radians, sinh

from ..earth.systems import System
from .pixel_size import EARTH_RADIUS, PixelSize

DEGREES = "degrees"
MERCATOR = "Mercator"
LOCAL = "local"
_OVERHANG = 1.0  # rasters of the whole globe centre their outer pixels on its edges
_EQUATOR_RADIUS = 6_378_137.0


@dataclass(frozen=True)
class Projection:
    """Only as much of a coordinate system as sizes, latitudes and heights need. A `kind` of None is not stated."""

    kind: str | None = None
    metres_per_unit: float = 1.0
    radius: float = EARTH_RADIUS
    scale: float = 1.0  # Mercator's, at the equator
    false_northing: float = 0.0
    latitude: float | None = None  # of a local projection's origin
    zone: int = 0  # tells apart systems of one kind, where they say which they are
    metres_per_height: float = field(default=1.0, compare=False)
    is_depth: bool = field(default=False, compare=False)
    system: System | None = field(default=None, compare=False)  # all of it, where the file says enough

    @property
    def is_earth(self) -> bool:
        return abs(self.radius / EARTH_RADIUS - 1) < 0.02


@dataclass(frozen=True)
class Place:
    """The box that a raster covers, in the units of its projection."""

    west: float
    south: float
    step_x: float
    step_y: float
    columns: int
    rows: int
    projection: Projection = field(default_factory=Projection)
    is_turned: bool = False  # its rows do not run exactly from west to east

    @property
    def east(self) -> float:
        return self.west + self.step_x * self.columns

    @property
    def north(self) -> float:
        return self.south + self.step_y * self.rows

    @property
    def is_valid(self) -> bool:
        """False for numbers that no map has."""
        is_sized = all(1e-12 < each < 1e9 for each in (self.step_x, self.step_y, self.projection.metres_per_unit))
        return is_sized and abs(self.east) + abs(self.north) < 1e12 and 1 < self.projection.radius < 1e9

    def settled(self) -> tuple["Place", tuple[str, ...]]:
        """With the kind of coordinates that its numbers can be, and a note where that is a guess."""
        on_globe = max(-self.west - 180, self.east - 360, -self.south - 90, self.north - 90) <= _OVERHANG
        # A small grid in metres fits the globe too, but usually starts at 0, 0.
        at_origin = self.west == 0 and 0 in (self.south, self.north)
        is_fine = self.step_y < (0.01 if at_origin else 1) or abs(self.west + 180) <= _OVERHANG
        if self.projection.kind is None and on_globe and is_fine:
            note = "It does not name its coordinates, which are taken as degrees; if they are meters, set --pixel-size."
            return replace(self, projection=replace(self.projection, kind=DEGREES)), (note,)
        if self.projection.kind == DEGREES and max(-self.south, self.north) > 90 + max(_OVERHANG, min(self.step_y, 10)):
            note = "Its coordinates are labelled degrees but lie off the globe, so they are taken as meters."
            return replace(self, projection=replace(self.projection, kind=LOCAL, metres_per_unit=1.0)), (note,)
        return self, ()

    @property
    def system(self) -> System | None:
        projection = self.projection
        if projection.kind == DEGREES:
            return System() if projection.is_earth else System(radius=projection.radius, flattening=0)
        if projection.system is None or projection.system == System():  # which its numbers have belied
            return None
        return replace(projection.system, metres_per_unit=projection.metres_per_unit)

    def latitude_at(self, y: float) -> float | None:
        projection = self.projection
        if projection.kind == DEGREES:
            return min(max(y, -90), 90)
        northing = (y - projection.false_northing) * projection.metres_per_unit
        if projection.kind == MERCATOR:
            radius = _EQUATOR_RADIUS if projection.is_earth else projection.radius
            return degrees(atan(sinh(min(max(northing / radius / projection.scale, -4), 4))))
        if projection.latitude is None or not isfinite(projection.latitude + northing):
            return None
        if abs(projection.latitude) == 90:  # y does not run north there, so all of it gets the latitude of its middle
            x = (self.west + self.east) / 2
            y = (self.south + self.north) / 2 - projection.false_northing
            from_pole = max(hypot(x, y), (self.north - self.south) / 4) * projection.metres_per_unit
            return copysign(max(90 - degrees(from_pole / projection.radius), 0), projection.latitude)
        return min(max(projection.latitude + degrees(northing / projection.radius), -90), 90)

    @property
    def latitudes(self) -> tuple[float, float] | None:
        south = self.latitude_at(self.south)
        north = self.latitude_at(self.north)
        return None if south is None or north is None else (south, north)

    @property
    def pixel(self) -> PixelSize:
        projection = self.projection
        middle = self.latitude_at((self.south + self.north) / 2)
        if projection.kind == DEGREES:
            metres = radians(EARTH_RADIUS if projection.is_earth else projection.radius)
            return PixelSize(self.step_x * metres, self.step_y * metres, middle, degrees(metres))
        metres = projection.metres_per_unit
        if projection.kind == MERCATOR:  # whose metres shrink towards the poles
            metres *= cos(radians(middle or 0)) / projection.scale
        return PixelSize(self.step_x * metres, self.step_y * metres)
