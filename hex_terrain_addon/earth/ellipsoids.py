"""The shapes that the Earth is taken to have, and the way from an older survey's degrees to those of GPS."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..grid.coordinates import Pair

# Metres along x, y and z, seconds of arc about each, and parts per million of scale, as EPSG lists them.
Shift = tuple[float, ...]


class Ellipsoid(NamedTuple):
    radius: float = 6_378_137.0  # of the equator
    flattening: float = 1 / 298.257223563

    @property
    def eccentricity(self) -> float:
        return (self.flattening * (2 - self.flattening)) ** 0.5

    def curvature(self, latitude: Floats) -> Pair:
        """Return the radii from west to east and from south to north, at latitudes in radians."""
        squeeze = 1 - (self.eccentricity * np.sin(latitude)) ** 2
        across = self.radius / np.sqrt(squeeze)
        return across, across * (1 - self.eccentricity**2) / squeeze

    def isometric(self, latitude: Floats) -> Floats:
        """Return how far north of the equator Mercator's map puts each latitude, in radii."""
        return np.arcsinh(np.tan(latitude)) - self.eccentricity * np.arctanh(self.eccentricity * np.sin(latitude))

    def from_isometric(self, isometric: Floats) -> Floats:
        latitude = np.arctan(np.sinh(isometric))
        for _ in range(4):  # each round is 150 times nearer
            bulge = self.eccentricity * np.arctanh(self.eccentricity * np.sin(latitude))
            latitude = np.arctan(np.sinh(isometric + bulge))
        return latitude


WGS84 = Ellipsoid()


def shifted(longitude: Floats, latitude: Floats, old: Ellipsoid, shift: Shift, new: Ellipsoid) -> Pair:
    """Take radians on one ellipsoid to those on another."""
    across = old.curvature(latitude)[0]
    ring = across * np.cos(latitude)
    up = across * (1 - old.eccentricity**2) * np.sin(latitude)
    point = np.stack((ring * np.cos(longitude), ring * np.sin(longitude), up), axis=-1)
    turn = np.radians(np.array(shift[3:6]) / 3600)
    x, y, z = np.moveaxis(shift[:3] + (1 + shift[6] / 1e6) * (point + np.cross(turn, point)), -1, 0)
    # This leaves out the few metres that the point now lies off the surface, which move it by millimetres.
    return np.arctan2(y, x), np.arctan2(z, np.hypot(x, y) * (1 - new.eccentricity**2))
