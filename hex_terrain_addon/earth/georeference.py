"""Where a picture or a map lies on its planet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..grid.coordinates import Pair
from ..grid.layout import APOTHEM, Bounds
from .systems import DEGREES, System, converted, near

_ALONG_A_SIDE = 17


@dataclass(frozen=True)
class Georeference:
    """`matrix` is two rows of three, and takes a point (x, y, 1) to the units of the `system`.

    A picture's points are pixels from its south-west corner. A map's are cell sizes from cell (0, 0), unstretched.
    """

    system: System
    matrix: tuple[float, ...]
    metres: tuple[float, ...] = ()  # of a map of elevations: those of height 0, and of its full height

    @classmethod
    def of_picture(cls, system: System, box: tuple[float, ...], shape: tuple[int, ...]) -> "Georeference":
        west, south, east, north = box
        return cls(system, ((east - west) / shape[1], 0.0, west, 0.0, (north - south) / shape[0], south))

    @classmethod
    def from_stored(cls, values: Mapping[str, Any]) -> "Georeference":
        return cls(System.from_stored(values["system"]), tuple(values["matrix"]), tuple(values["metres"]))

    @property
    def _square(self) -> Floats:
        return np.array((*self.matrix, 0, 0, 1), np.float64).reshape(3, 3)

    def after(self, step: Floats) -> "Georeference":
        """Return that of other points, which the (3, 3) `step` takes to ours."""
        return Georeference(self.system, tuple((self._square @ step)[:2].ravel().tolist()))

    def to_system(self, x: Floats, y: Floats) -> Pair:
        return _applied(self._square, x, y)

    def to_degrees(self, x: Floats, y: Floats) -> Pair:
        return self.system.to_degrees(*self.to_system(x, y))

    def from_system(self, system: System, x: Floats, y: Floats, middle: tuple[float, float]) -> Pair:
        """Return our points for those of any system. Of a place's longitudes, that nearest to our `middle` counts."""
        x, y = converted(x, y, system, self.system)
        if self.system.method == DEGREES:
            x = near(x, self.to_system(*np.array(middle))[0])
        return self.from_own_system(x, y)

    def from_own_system(self, x: Floats, y: Floats) -> Pair:
        return _applied(np.linalg.inv(self._square), x, y)

    def ground_steps(self, x: Floats, y: Floats, step: float = 1e-3) -> Pair:
        """Return the metres of ground in one unit along x and in one along y, at each point."""
        if not self.system.is_convertible:
            along_x, along_y = np.hypot(*self._square[:2, :2]) * self.system.metres_per_unit
            return np.full_like(x, along_x), np.full_like(x, along_y)
        longitude, latitude = np.radians(self.to_degrees(np.stack((x, x + step, x)), np.stack((y, y, y + step))))
        # A web map's latitudes are those of GPS, although it is drawn as if the Earth were round.
        ellipsoid = System().ellipsoid if self.system.radius == System().radius else self.system.ellipsoid
        across, along = ellipsoid.curvature(latitude[0])
        east = (longitude[1:] - longitude[0]) * across * np.cos(latitude[0])
        north = (latitude[1:] - latitude[0]) * along
        along_x, along_y = np.hypot(east, north) / step
        return along_x, along_y

    def hex_km(self, box: Bounds) -> float:
        """Return the kilometres between two centres at the middle of a map that fills the box."""
        along_x, along_y = self.ground_steps(*np.array(box.center)[:, None])
        return float(np.sqrt(along_x * along_y).item() * 2 * APOTHEM / 1000)

    def in_degrees(self, box: Bounds) -> Bounds:
        return box_around(*self.to_degrees(*lattice_over(box)))


def _applied(matrix: Floats, x: Floats, y: Floats) -> Pair:
    (xx, xy, east), (yx, yy, north), _ = matrix
    return xx * x + xy * y + east, yx * x + yy * y + north


def lattice_over(box: Bounds) -> Pair:
    """Return points all over a box, whose sides may be curved in another system."""
    x, y = np.meshgrid(np.linspace(box.west, box.east, _ALONG_A_SIDE), np.linspace(box.south, box.north, _ALONG_A_SIDE))
    return x.ravel(), y.ravel()


def box_around(x: Floats, y: Floats) -> Bounds:
    return Bounds(float(x.min()), float(y.min()), float(x.max()), float(y.max()))


def spelled_degrees(place: Georeference, box: Bounds) -> str:
    """Return what a box covers, as --bounds takes it."""
    return " ".join(f"{each:.3f}" for each in place.in_degrees(box))
