"""The top of a built mesh as a height at any point, for what lies on it and for picking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL
from ..grid.coordinates import sector_shares
from ..grid.layout import Bounds
from ..map.hex_map import HexMap
from ..settings.terrain_settings import Settings
from .styles.smooth.bisection import Bisection
from .styles.terraced.terraces import Terraces
from .tiles import Tiles


@dataclass(frozen=True, eq=False)
class Surface:
    """`z` is (P, N) for the points of a `pattern`, or without one (1, N) for flat tops, which `terraces` may join."""

    tiles: Tiles
    z: NDArray
    pattern: Bisection | None
    water_level: float  # of the sea; minus infinity without water
    lakes: NDArray | None
    base: float  # how far walls reach below the ground
    terraces: Terraces | None = None
    cell_of_tile: NDArray | None = None  # None when tiles are the map's own cells

    @classmethod
    def of(cls, tiles: Tiles, z: NDArray, pattern: Bisection | None, hex_map: HexMap, settings: Settings) -> "Surface":
        sea, lakes = hex_map.sea_level, hex_map.lakes if hex_map.has_lakes else None
        if settings.water and settings.solid and pattern is None:
            z = np.maximum(z, hex_map.water_level)
        return cls(
            tiles, z, pattern, *((sea, lakes) if settings.water else (-np.inf, None)), settings.base * settings.solid
        )

    @property
    def has_walls(self) -> bool:
        return self.pattern is None or self.base > 0

    @cached_property
    def bounds(self) -> Bounds:
        return self.tiles.layout.bounds(self.tiles.cells.q, self.tiles.cells.r)

    @cached_property
    def height_range(self) -> tuple[float, float]:
        """From the foot of the walls to the highest point."""
        z = self.z if self.terraces is None else np.vstack((self.z, self.terraces.corner, self.terraces.border))
        return min(float(z.min()), 0.0) - self.base, max(float(z.max()), self.water_level)

    def tile_at(self, x: NDArray, y: NDArray) -> NDArray:
        return self.tiles.cells.index_of(*self.tiles.layout.to_cell(*self.tiles.straightened(x, y)))

    def water_on(self, tile: NDArray) -> NDArray | float:
        return self.water_level if self.lakes is None else np.maximum(self.lakes[tile], self.water_level)

    def heights_at(
        self, x: NDArray, y: NDArray, off_mesh: NDArray | float = np.nan, *, under_water: bool = False
    ) -> NDArray:
        """Of the ground or the water over it. A gap has the height of the tile's edge.

        Larger hexes do not cover every cell at the map's edge; `off_mesh` is the ground there.
        """
        x, y = self.tiles.straightened(x, y)
        tile = self.tiles.cells.index_of(*self.tiles.layout.to_cell(x, y))
        if self.terraces is not None:
            z = self.terraces.heights_at(tile, *self._shares(x, y, tile))
        elif self.pattern is not None:
            z = self._interpolated(self.pattern, tile, *self._shares(x, y, tile))
        else:
            z = self.z[0, tile]
        z = np.where(tile == NO_CELL, off_mesh, z)
        return z if under_water else np.maximum(z, np.where(tile == NO_CELL, self.water_level, self.water_on(tile)))

    def _shares(self, x: NDArray, y: NDArray, tile: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        q, r = self.tiles.layout.to_fractional(x, y)
        side, left, right = sector_shares(q - self.tiles.cells.q[tile], r - self.tiles.cells.r[tile])
        shrunk = np.maximum(left + right, self.tiles.scale)
        return side, left / shrunk, right / shrunk

    def _interpolated(
        self, pattern: Bisection, tile: NDArray, triangle: NDArray, left: NDArray, right: NDArray
    ) -> NDArray:
        apex = 1 - left - right
        for _ in pattern.levels:
            is_left = left >= right
            triangle = 2 * triangle + 7 - is_left
            apex, left, right = np.where(is_left, (2 * right, apex, left - right), (2 * left, right - left, apex))
        corners = self.z[pattern.triangles[triangle], tile[..., None]]
        return apex * corners[..., 0] + left * corners[..., 1] + right * corners[..., 2]
