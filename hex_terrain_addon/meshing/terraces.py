"""The shape of the Terraced style.

A tile is a flat top with a band around it. Across each side the band holds a bridge, which goes half of the way to
the neighbour's height along one of the profiles. Triangles fan from the bridge's ends to the tile's corners, which lie
at the middle one of their three tiles' heights. Neighbours thus agree on every point of their border, whatever the
third tile does.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..settings import Settings
from ..world.hex_map import HexMap

TOP = 0.68  # its size, as a share of the tile's
LEVEL, SLOPE, STEP, STEPS, CLIFF = range(5)
# From the top to the border: shares of the band's width, and shares of the way to the height at the border.
PROFILES = {
    SLOPE: ((0, 1), (0, 1)),
    STEP: ((0, 0.3, 1), (0, 1, 1)),
    STEPS: ((0, 0.22, 0.89, 1), (0, 2 / 3, 2 / 3, 1)),
    CLIFF: ((0, 0.6, 1), (0, 0, 1)),
}
# In cell sizes: the differences in height from which one step, and then two, take the place of a slope.
_STEPS_FROM = 0.18, 0.5


@dataclass(frozen=True, eq=False)
class Terraces:
    """`height` is (N,); the others are (6, N), by side or by corner."""

    height: NDArray
    beside: NDArray  # the neighbour's height, or without one the tile's own
    border: NDArray
    corner: NDArray
    profile: NDArray

    @classmethod
    def of(cls, hex_map: HexMap, settings: Settings) -> "Terraces":
        height, beside = hex_map.height, hex_map.heights_beside(np.arange(len(hex_map.cells)))
        level = np.append(hex_map.water_level, np.float32(hex_map.sea_level))[hex_map.cells.neighbours]
        is_ashore = (height > hex_map.water_level) & (beside > level)
        if settings.solid and settings.water:
            height, beside = np.maximum(height, hex_map.water_level), np.maximum(beside, level)
        before = np.roll(beside, 1, axis=0)
        corner = np.maximum(np.minimum(before, beside), np.minimum(np.maximum(before, beside), height))
        corner = np.where(np.isnan(corner), np.fmax(np.fmax(before, beside), height), corner)  # the map's edge
        beside = np.where(np.isnan(beside), height, beside)

        # The margin keeps rounding from telling apart differences that are all one height step.
        apart = np.abs(beside - height) / (hex_map.layout.cell_size * (1 + 1e-4))
        profile = SLOPE + np.digitize(apart, _STEPS_FROM) * (is_ashore & (settings.joins == "steps"))
        profile[apart > settings.cliff_height] = CLIFF
        profile[(beside == height) & (corner == height) & (np.roll(corner, -1, axis=0) == height)] = LEVEL
        return cls(height, beside, (height + beside) * np.float32(0.5), corner, profile.astype(np.int8))

    def heights_at(self, tile: NDArray, side: NDArray, left: NDArray, right: NDArray) -> NDArray:
        """`left` and `right` are a point's shares of the side's two corners."""
        depth, to_corner = (np.clip((each - TOP) / (1 - TOP), 0, 1) for each in (left + right, np.abs(right - left)))
        depth = (depth - to_corner) / np.maximum(1 - to_corner, 1e-9)
        share, profile = np.zeros(np.shape(depth)), self.profile[side, tile]
        for kind, points in PROFILES.items():
            share = np.where(profile == kind, np.interp(depth, *points), share)
        bridge = self.height[tile] + share * (self.border[side, tile] - self.height[tile])
        return bridge + to_corner * (self.corner[(side + (right > left)) % 6, tile] - bridge)
