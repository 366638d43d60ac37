"""How much ground a pixel covers."""

from dataclasses import dataclass, replace
from math import cos, isfinite, radians

EARTH_RADIUS = 6_371_000.0
_METRES_PER_DEGREE = radians(EARTH_RADIUS)
# Rasters of the whole globe centre their outer pixels on its edges.
_OVERHANG = 1.0


@dataclass(frozen=True)
class PixelSize:
    """In metres. With a `latitude`, the middle row's, pixels are in degrees and `east` is as at the equator."""

    east: float
    north: float
    latitude: float | None = None

    @property
    def across(self) -> float:
        """The true width of a pixel in the middle row."""
        return self.east * cos(radians(min(abs(self.latitude or 0), 89.9)))

    def moved_north(self, rows: float) -> "PixelSize":
        if self.latitude is None:
            return self
        return replace(self, latitude=self.latitude + rows * self.north / _METRES_PER_DEGREE)


@dataclass(frozen=True)
class MapGrid:
    """Where a raster lies, in the units of its map."""

    west: float
    south: float
    step_x: float
    step_y: float
    columns: int
    rows: int

    @property
    def middle_y(self) -> float:
        return self.south + self.step_y * self.rows / 2

    @property
    def looks_like_degrees(self) -> bool:
        """For files that do not say. A small grid in metres fits the globe too, but usually starts at 0, 0."""
        east, north = self.west + self.step_x * self.columns, self.south + self.step_y * self.rows
        on_globe = max(-self.west - 180, east - 360, -self.south - 90, north - 90) <= _OVERHANG
        at_origin = self.west == 0 and 0 in (self.south, north)
        return on_globe and (self.step_y < (0.01 if at_origin else 1) or abs(self.west + 180) <= _OVERHANG)

    def pixel_size(self, metres_per_unit: float | None) -> PixelSize | None:
        """`metres_per_unit` is None for degrees. Steps that no map has give no size."""
        if not (isfinite(self.middle_y) and all(1e-12 < step < 1e9 for step in (self.step_x, self.step_y))):
            return None
        if metres_per_unit is None:
            return PixelSize(self.step_x * _METRES_PER_DEGREE, self.step_y * _METRES_PER_DEGREE, self.middle_y)
        return PixelSize(self.step_x * metres_per_unit, self.step_y * metres_per_unit)
