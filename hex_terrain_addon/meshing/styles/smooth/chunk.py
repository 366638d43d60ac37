"""The Smooth surface of a chunk. A seam is a side at which it meets another chunk, or another window."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Floats
from ....map.cutout import Cutout, with_rings
from ....settings.mesh_stages import MeshSettings
from ...demands import Demands
from ...mesher import water_and_base
from ...seams import SeamNormals, find_places, place_keys
from ...surface import Surface
from ...tiles import Tiles
from .bisection import bisect_hexagon
from .heights import pattern_points, surface_heights
from .points import SmoothPoints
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
        z = surface_heights(replace(around, beyond=None), settings, pattern, is_flooded=demands.is_flooded)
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

    def seam_normals(self) -> SeamNormals | None:
        if self._seams is None or not self._seams.any():
            return None
        side, tile = np.nonzero(self._seams)
        pattern = self.pattern
        near = with_rings(self._around.cells, np.unique(self._own[tile]), 1)
        point = pattern.triangles[pattern.cut_by == len(pattern.weights)]
        point = point[np.isin(point, pattern.sides).any(axis=1)][..., None]
        x, y = pattern_points(self._all_tiles, pattern, point, near, 1.0)
        corners = np.stack((x, y, self._all_z[point, near]), axis=-1).astype(np.float64)  # (triangles, 3, tiles, 3)
        edges = np.array([np.roll(corners, way, axis=1) - corners for way in (-1, 1)])
        places = np.unique(place_keys(*pattern_points(self.tiles, pattern, pattern.sides[side], tile[:, None], 1.0)))
        found, on_seam = find_places(places, place_keys(x, y))
        return SeamNormals(places, found[on_seam], edges[:, on_seam])
