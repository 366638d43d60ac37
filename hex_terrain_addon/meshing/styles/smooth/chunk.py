"""The Smooth surface of a chunk. A seam is a side at which it meets another chunk, or another window."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Floats, Ints
from ....map.cutout import Cutout
from ....settings.mesh_stages import MeshSettings
from ...demands import Demands
from ...mesher import water_and_base
from ...seams import SeamNormals
from ...surface import Surface
from ...tiles import Tiles
from .bisection import bisect_hexagon
from .heights import surface_heights
from .points import SmoothPoints
from .seam_normals import normals_along
from .surface import SmoothSurface
from .thinning import Thinning


class SmoothChunk(SmoothPoints):
    """It keeps every point on its seams at every preset. `around` holds it and two rings of cells more."""

    def __init__(self, inner: Cutout, around: Cutout, settings: MeshSettings, demands: Demands) -> None:
        self._inner = inner
        self._around = around
        self._own = inner.index
        self._all_tiles = Tiles(around.layout, around.cells, settings.gap)
        pattern = bisect_hexagon(settings.detail)
        z = surface_heights(around, settings, pattern, is_flooded=demands.is_flooded)
        # Tiles can round a point that they share differently, and its owner may be in the next chunk.
        Thinning(pattern, self._all_tiles.links, z).copy_from_owners(z)
        owner_tile, owner_corner = np.divmod(around.cells.corner_owners(self._all_tiles.links), 6)
        z[:6] = z[owner_corner, owner_tile]
        self._all_z = z
        super().__init__(inner, settings, demands, z[:, self._own])

    def _without_sides(self) -> SmoothPoints:
        return SmoothChunk(self._inner, self._around, self.settings, replace(self.demands, has_sides=False))

    def _surface(self, z: Floats) -> Surface:
        """Return a surface that includes the cells around the chunk, which roads and rivers look into."""
        all_z = self._all_z.copy()
        all_z[:, self._own] = z
        return SmoothSurface(self._all_tiles, all_z, *water_and_base(self._around, self.settings), pattern=self.pattern)

    def _normals_along(self, side: Ints, tile: Ints) -> SeamNormals:
        return normals_along(side, self._own[tile], self._around, self._all_z, self.settings, self.demands)
