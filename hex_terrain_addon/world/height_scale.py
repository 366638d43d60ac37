"""From a heightmap's values to heights in Blender units."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..heights.field import PICTURE_SEA, HeightField
from ..limits import MAX_LENGTH
from ..settings import Settings

# Heights land on a grid that holds every 8 and 16-bit value, so rounding noise builds no hair-thin walls.
_LEVELS = 65535 * 4


@dataclass(frozen=True)
class HeightScale:
    """`low` becomes 0 and `high` becomes `height`."""

    low: float
    high: float
    height: float
    clamp: bool
    sea_level: float = 0.0
    deepest: float = 0.0
    summit: float = 0.0

    @classmethod
    def of(cls, field: HeightField, pixel_area: float, settings: Settings) -> "HeightScale":
        """`pixel_area` is how much of the finished map one pixel covers."""
        low, high = settings.range or field.ends
        if high <= low:  # level ground
            high = low + 1
        height = settings.height
        if settings.exaggeration is not None:
            height = _true_height(field, high - low, pixel_area, settings.exaggeration)
        scale = cls(low, high, height, clamp=settings.range is not None)
        # With a range, nothing may depend on this tile's own contents, or its neighbours would not match.
        deepest, summit = scale.heights(np.array(settings.range or field.extremes)).tolist()
        if settings.sea_level is not None:
            sea_level = settings.sea_level * height
        elif field.white is None or field.sea is not None:
            sea_level = replace(scale, clamp=False).heights(np.array([field.sea or 0.0])).item()
        elif summit > deepest:
            sea_level = deepest + PICTURE_SEA * (summit - deepest)
        else:  # a picture of one shade is a plain
            sea_level = -height
        return replace(scale, sea_level=float(np.float32(sea_level)), deepest=deepest, summit=summit)

    def heights(self, values: NDArray) -> NDArray:
        levels = np.rint((values - self.low) * (_LEVELS / (self.high - self.low)))
        if self.clamp:
            np.clip(levels, 0, _LEVELS, out=levels)
        return (levels.astype(np.float64) * (self.height / _LEVELS)).astype(np.float32)


def _true_height(field: HeightField, span: float, pixel_area: float, exaggeration: float) -> float:
    if field.white is not None:
        raise TerrainError("True scale needs elevations; if this picture's values are metres, set --encoding metres.")
    if field.pixel is None:
        raise TerrainError("True scale needs the size of a pixel, which this file does not give; set --pixel-size.")
    units_per_metre = (pixel_area / (field.pixel.across * field.pixel.north)) ** 0.5
    height = span * field.metres_per_unit * units_per_metre * exaggeration
    if height > MAX_LENGTH:
        raise TerrainError(f"The terrain would be {height:,.0f} tall; lower --exaggeration or check --pixel-size.")
    return height
