"""The height at which a ground looks like land: neither a table nor a bed of nails."""

import numpy as np
from numpy.typing import NDArray

from ..grid.layout import Bounds
from ..settings.map_stages import USUAL_HEIGHT
from .placement import Placement

# Slopes are measured between this many points across the map, as a Smooth mesh of the default size has. More cells
# therefore change nothing.
_POINTS, _MOST_POINTS = 336, 4000
_STEEP_SHARE = 0.95
# In degrees, the slope that all but the steepest land stays under, and the most relief as a share of the map's width.
RUGGED, GENTLE = (50.0, 1 / 7), (22.0, 1 / 24)
_PRESET_HEIGHTS, _CELLS_FOR_FULL_HEIGHT = {"mountains": 16.0, "canyons": 14.0}, 48 * 48


def steep_slope(shades: NDArray, void: NDArray | None, sea: float, placement: Placement, frame: Bounds) -> float:
    """Rise over run of the steepest land but a twentieth, if `shades` were heights over the `frame`."""
    box = placement.bounds
    rows = int(np.clip(round(_POINTS * box.depth / box.width), 3, _MOST_POINTS))
    x, y = np.linspace(box.west, box.east, _POINTS), np.linspace(box.south, box.north, rows)
    ground = placement.resampled(shades, x, y, "average")
    is_land = ground[1:, 1:] > sea
    if is_land.any():
        ground = np.maximum(ground, sea)
    else:  # a sea floor is all there is to see
        is_land = ~is_land
    north = np.diff(ground, axis=0)[:, 1:] * ((rows - 1) / frame.depth)
    east = np.diff(ground, axis=1)[1:] * ((_POINTS - 1) / frame.width)
    if void is not None and (is_land & (is_shown := placement.resampled(void, x, y, "average")[1:, 1:] < 0.5)).any():
        is_land &= is_shown
    return float(np.quantile(np.hypot(north, east)[is_land], _STEEP_SHARE))


def suitable_height(slope: float, relief: float, most_relief: float, degrees: float) -> float:
    """`slope` and `relief` are those at a height of 1. It has three digits, so that it can be typed again."""
    height = min(np.tan(np.radians(degrees)) / max(slope, 1e-30), most_relief / relief)
    return float(f"{height * 0.995:.3g}")


def preset_height(preset: str, cell_count: int) -> float:
    """A preset that fits its map has narrower mountains on fewer cells, so they must be lower too."""
    share = 1.0 if preset == "endless" else min(cell_count / _CELLS_FOR_FULL_HEIGHT, 1.0) ** 0.5
    return float(f"{_PRESET_HEIGHTS.get(preset, USUAL_HEIGHT) * share:.3g}")
