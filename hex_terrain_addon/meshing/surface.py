"""The top of a built mesh as a height at any point, for what lies on it and for picking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL
from ..grid.coordinates import sector_shares
from ..grid.layout import Bounds
from ..settings import Settings
from .bisection import Bisection
from .tiles import Tiles


@dataclass(frozen=True, eq=False)
class Surface:
    """`z` is (P, N) for the points of a `pattern`, or without one (1, N) for flat tops."""

    tiles: Tiles
    z: NDArray
    pattern: Bisection | None
    water_level: float  # minus infinity without water
    base: float  # its thickness under a solid, or else 0

    @classmethod
    def of(cls, tiles: Tiles, z: NDArray, pattern: Bisection | None, sea_level: float, settings: Settings) -> "Surface":
        return cls(tiles, z, pattern, sea_level if settings.water else -np.inf, settings.base * settings.solid)

    @property
    def has_walls(self) -> bool:
        return self.pattern is None or self.base > 0

    @cached_property
    def bounds(self) -> Bounds:
        return self.tiles.layout.bounds(self.tiles.cells.q, self.tiles.cells.r)

    @cached_property
    def height_range(self) -> tuple[float, float]:
        """From the foot of the walls to the highest point."""
        return min(float(self.z.min()), 0.0) - self.base, max(float(self.z.max()), self.water_level)

    def tile_at(self, x: NDArray, y: NDArray) -> NDArray:
        return self.tiles.cells.index_of(*self.tiles.layout.to_cell(x, y))

    def heights_at(self, x: NDArray, y: NDArray, off_mesh: NDArray | float = np.nan) -> NDArray:
        """Of the ground or the water over it. A gap has the height of the tile's edge.

        Larger hexes do not cover every cell at the map's edge; `off_mesh` is the ground there.
        """
        tile = self.tile_at(x, y)
        z = self.z[0, tile] if self.pattern is None else self._interpolated(self.pattern, x, y, tile)
        return np.maximum(np.where(tile == NO_CELL, off_mesh, z), self.water_level)

    def _interpolated(self, pattern: Bisection, x: NDArray, y: NDArray, tile: NDArray) -> NDArray:
        q, r = self.tiles.layout.to_fractional(x, y)
        triangle, left, right = sector_shares(q - self.tiles.cells.q[tile], r - self.tiles.cells.r[tile])
        shrunk = np.maximum(left + right, self.tiles.scale)
        left, right = left / shrunk, right / shrunk
        apex = 1 - left - right
        for _ in pattern.levels:
            is_left = left >= right
            triangle = 2 * triangle + 7 - is_left
            apex, left, right = np.where(is_left, (2 * right, apex, left - right), (2 * left, right - left, apex))
        corners = self.z[pattern.triangles[triangle], tile[..., None]]
        return apex * corners[..., 0] + left * corners[..., 1] + right * corners[..., 2]
