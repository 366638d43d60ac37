"""How much ground a pixel covers."""

from dataclasses import dataclass, replace
from math import cos, degrees, radians

EARTH_RADIUS = 6_371_000.0


@dataclass(frozen=True)
class PixelSize:
    """In metres. With a `latitude`, the middle row's, pixels are in degrees and `east` is as at the equator."""

    east: float
    north: float
    latitude: float | None = None
    radius: float = EARTH_RADIUS  # of the planet

    @property
    def across(self) -> float:
        """The true width of a pixel in the middle row."""
        return self.east * cos(radians(min(abs(self.latitude or 0), 89.9)))

    def moved_north(self, rows: float) -> "PixelSize":
        if self.latitude is None:
            return self
        return replace(self, latitude=self.latitude + degrees(rows * self.north / self.radius))
