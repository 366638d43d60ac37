"""Coordinate systems, and the way between each and degrees of longitude and latitude."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..base.arrays import Floats, Points
from ..base.errors import TerrainError
from ..grid.coordinates import Pair
from .ellipsoids import WGS84, Ellipsoid, Shift, shifted

DEGREES, MERCATOR, TRANSVERSE, ALBERS, OTHER = METHODS = "degrees", "mercator", "transverse", "albers", "other"
TO_DEGREES = "gdalwarp -t_srs EPSG:4326 IN.tif OUT.tif"
# Krüger's series: each row gives one term, by the first three powers of the third flattening.
_TO_MAP = np.array(((1 / 2, -2 / 3, 5 / 16), (0, 13 / 48, -3 / 5), (0, 0, 61 / 240)))
_FROM_MAP = np.array(((1 / 2, -2 / 3, 37 / 96), (0, 1 / 48, 1 / 15), (0, 0, 17 / 480)))
_NEAR_THE_POLE = 89.9999


@dataclass(frozen=True)
class System:
    """Angles are in degrees. One of the OTHER method cannot be converted, and is only told apart by its `key`."""

    method: str = DEGREES
    longitude: float = 0.0  # of its origin
    latitude: float = 0.0
    scale: float = 1.0
    false_easting: float = 0.0  # in metres
    false_northing: float = 0.0
    parallels: tuple[float, ...] = ()  # along which a cone is true
    metres_per_unit: float = 1.0
    radius: float = WGS84.radius
    flattening: float = WGS84.flattening
    shift: Shift = ()  # to WGS 84
    key: str = ""
    name: str = field(default="", compare=False)

    @classmethod
    def from_stored(cls, values: Mapping[str, object]) -> "System":
        given = {name: tuple(each) if isinstance(each, list) else each for name, each in values.items()}
        return cls(**given)  # type: ignore[arg-type]

    @property
    def is_convertible(self) -> bool:
        return self.method != OTHER

    @property
    def ellipsoid(self) -> Ellipsoid:
        return Ellipsoid(self.radius, self.flattening)

    def check_convertible(self, whose: str, command: str = TO_DEGREES) -> None:
        if not self.is_convertible:
            raise TerrainError(
                f"The coordinate system of {whose}, {self.name or 'which has no name'}, cannot be converted here; "
                f"convert the file with '{command}'."
            )

    @np.errstate(all="ignore")
    def to_degrees(self, x: Floats, y: Floats) -> Pair:
        """Return longitudes and latitudes. Longitudes run on past 180, so that a map across that line is whole."""
        if self.method == DEGREES:
            longitude, latitude = np.radians(x), np.radians(np.clip(y, -90, 90))
        else:
            metres = (x + 1j * y) * self.metres_per_unit - complex(self.false_easting, self.false_northing)
            longitude, latitude = self._unprojected(metres / (self.scale * self.radius))
            longitude = longitude + np.radians(self.longitude)
        if self.shift:
            longitude, latitude = shifted(longitude, latitude, self.ellipsoid, self.shift, WGS84)
        return np.degrees(longitude), np.degrees(latitude)

    @np.errstate(all="ignore")
    def from_degrees(self, longitude: Floats, latitude: Floats) -> Pair:
        east = np.radians(longitude)
        north = np.radians(np.clip(latitude, -_NEAR_THE_POLE, _NEAR_THE_POLE))
        if self.shift:
            east, north = shifted(east, north, WGS84, tuple(-each for each in self.shift), self.ellipsoid)
        if self.method == DEGREES:
            return np.degrees(east), np.degrees(north)
        east = np.radians(near(np.degrees(east) - self.longitude, 0))
        metres = self._projected(east, north) * (self.scale * self.radius)
        place = (metres + complex(self.false_easting, self.false_northing)) / self.metres_per_unit
        return place.real, place.imag

    def _projected(self, east: Floats, north: Floats) -> Points:
        """Take radians from the origin's meridian and from the equator, and return x + iy in radii from the origin."""
        if self.method == MERCATOR:
            return east + 1j * self.ellipsoid.isometric(north)
        if self.method == TRANSVERSE:
            return self._transverse(east, north) - self._transverse(np.zeros(()), np.radians(self.latitude))
        cone, apex = self._cone
        return 1j * (apex - self._from_apex(north) * np.exp(1j * cone * east))

    def _unprojected(self, place: Points) -> Pair:
        if self.method == MERCATOR:
            return place.real, self.ellipsoid.from_isometric(place.imag)
        if self.method == TRANSVERSE:
            place = place + self._transverse(np.zeros(()), np.radians(self.latitude))
            turned: Points = 1j * place.conj() / self._meridian
            mercator = np.arcsinh(np.tan(turned - self._series(_FROM_MAP, turned)))
            return mercator.imag, self.ellipsoid.from_isometric(mercator.real)
        cone, apex = self._cone
        ray = (apex + 1j * place) * np.sign(cone)
        area = self._area(np.radians(self.latitude)) + cone * (apex**2 - np.abs(ray) ** 2)
        latitude = np.arcsin(np.clip(area / 2, -1, 1))
        for _ in range(4):
            across, along = self.ellipsoid.curvature(latitude)
            latitude = latitude + (area - self._area(latitude)) * self.radius**2 / (
                2 * across * along * np.cos(latitude)
            )
        return np.angle(ray) / cone, latitude

    @property
    def _third_flattening(self) -> float:
        return self.flattening / (2 - self.flattening)

    @property
    def _meridian(self) -> float:
        """The radius of a circle as long as a meridian, in radii of the equator."""
        return (1 + self._third_flattening**2 / 4) / (1 + self._third_flattening)

    def _series(self, terms: Floats, angle: Points) -> Points:
        sizes = terms @ self._third_flattening ** np.arange(1, 4)
        return sizes[0] * np.sin(2 * angle) + sizes[1] * np.sin(4 * angle) + sizes[2] * np.sin(6 * angle)

    def _transverse(self, east: Floats, north: Floats) -> Points:
        on_sphere = np.arctan(np.sinh(self.ellipsoid.isometric(north) + 1j * east))
        turned = self._meridian * (on_sphere + self._series(_TO_MAP, on_sphere))
        return turned.imag + 1j * turned.real

    def _area(self, latitude: Floats) -> Floats:
        """Return the area from the equator to each latitude, on a scale that has about 2 at the pole."""
        eccentricity = max(self.ellipsoid.eccentricity, 1e-9)
        sine = np.sin(latitude)
        stretched = eccentricity * sine
        return (1 - eccentricity**2) * (sine / (1 - stretched**2) + np.arctanh(stretched) / eccentricity)

    def _ring(self, latitude: Floats) -> Floats:
        return self.ellipsoid.curvature(latitude)[0] * np.cos(latitude) / self.radius

    @property
    def _opening(self) -> float:
        """The share of a full circle that the cone covers when it is laid flat. It is negative in the south."""
        first, second = np.radians(self.parallels)
        if first == second:
            return float(np.sin(first))
        return float((self._ring(first) ** 2 - self._ring(second) ** 2) / (self._area(second) - self._area(first)))

    @property
    def _cone(self) -> tuple[float, float]:
        """Its opening, and how far north of the origin its apex lies."""
        return self._opening, float(self._from_apex(np.radians(self.latitude)))

    def _from_apex(self, latitude: Floats) -> Floats:
        first = np.radians(self.parallels[0])
        opening = self._opening
        return np.sqrt(self._ring(first) ** 2 + opening * (self._area(first) - self._area(latitude))) / opening


def near(longitude: Floats, other: float | Floats) -> Floats:
    """Return the same longitudes, as the numbers that lie nearest to another."""
    return longitude - 360 * np.rint((longitude - other) / 360)


def converted(x: Floats, y: Floats, old: System, new: System) -> Pair:
    return (x, y) if old == new else new.from_degrees(*old.to_degrees(x, y))
