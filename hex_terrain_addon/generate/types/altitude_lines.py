"""Where forest, bare rock and snow begin: as the settings say, or by real altitude and latitude."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats
from ...settings.map_stages import TypeSettings
from ...settings.terrain_settings import SPECS
from ..ground import Ground

UNKNOWN_LATITUDE = 45.0
# Round figures, in metres, for the usual tree and snow lines at each latitude.
_LATITUDES = (0, 20, 30, 40, 45, 50, 55, 60, 70, 80, 90)
_TREE_LINES = (3800, 4000, 3700, 2700, 2150, 1600, 1100, 900, 300, 0, 0)
_SNOW_LINES = (4800, 5400, 5000, 3600, 2900, 2400, 1900, 1500, 1000, 300, 0)
_MOUNTAINS = 700.0  # metres of relief, below which steep cells are only the height's exaggeration
_WOODED_SLOPE = 28.0  # degrees, at a height that was chosen to suit


@dataclass(frozen=True, eq=False)
class AltitudeLines:
    """`tree` and `snow` are shares of the way from the sea to the summit, for all cells or for each."""

    tree: Floats | float
    snow: Floats | float
    rock_slope: float
    wood_slope: float  # the slope that brings woods furthest down

    @classmethod
    def of(cls, ground: Ground, settings: TypeSettings) -> "AltitudeLines":
        tree, snow, steep = (SPECS[name].suggested for name in ("tree_line", "snow_line", "rock_slope"))
        rock, steep = steep, _WOODED_SLOPE if ground.is_scaled_to_suit else steep
        if (real := ground.real) is not None and real.is_earth:
            latitude, relief = (
                np.abs(UNKNOWN_LATITUDE if real.latitude is None else real.latitude),
                real.highest - real.lowest,
            )
            tree, snow = (
                (np.interp(latitude, _LATITUDES, lines) - real.lowest) / max(relief, 1e-9)
                for lines in (_TREE_LINES, _SNOW_LINES)
            )
            rock = 90.0 if relief < _MOUNTAINS and not ground.is_true_to_scale else rock
        elif real is not None or ground.covers is not None:
            tree, snow, rock = np.inf, np.inf, rock if real else 90.0
        if settings.rock_slope is not None:
            rock = steep = settings.rock_slope
        given_tree, given_snow = settings.tree_line, settings.snow_line
        return cls(tree if given_tree is None else given_tree, snow if given_snow is None else given_snow, rock, steep)

    @property
    def as_settings(self) -> dict[str, float]:
        tree, snow = (round(float(np.clip(each, 0, 1).mean()), 3) for each in (self.tree, self.snow))
        return {"tree_line": tree, "snow_line": snow, "rock_slope": self.rock_slope}
