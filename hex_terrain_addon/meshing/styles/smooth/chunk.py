"""The Smooth surface of a chunk. A seam is a side at which it meets another chunk, or another window."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....grid.cells import NO_CELL
from ....map.cutout import Cutout, with_rings
from ....settings.mesh_stages import MeshSettings
from ...mesh_data import MeshData, Part
from ...mesher import WALL_FOOT, water_and_base
from ...seams import SeamNormals, find_places, place_keys
from ...surface import Surface
from ...tiles import Tiles
from .bisection import bisect_hexagon
from .heights import pattern_points, surface_heights
from .points import SmoothPoints
from .surface import SmoothSurface
from .thinning import Thinning


class SmoothChunk(SmoothPoints):
    """It keeps every point on its seams at every preset. `around` holds it and two rings of cells more.

    Larger hexes cannot share those points, so where some preset has them, a skirt under each seam hides the gap.
    """

    def __init__(self, inner: Cutout, around: Cutout, settings: MeshSettings, *, has_skirt: bool) -> None:
        self._around, self._own, self._has_skirt = around, inner.index, has_skirt and not settings.solid
        self._all_tiles, pattern = Tiles(around.layout, around.cells, settings.gap), bisect_hexagon(settings.detail)
        z = surface_heights(replace(around, beyond=None), settings, pattern)
        # Tiles can round a point that they share differently, and its owner may be in the next chunk.
        Thinning(pattern, self._all_tiles.links, z).copy_from_owners(z)
        owner_tile, owner_corner = np.divmod(around.cells.corner_owners(self._all_tiles.links), 6)
        z[:6] = z[owner_corner, owner_tile]
        self._all_z = z
        goes_on = ~np.isnan(inner.heights_beside(np.arange(len(inner.cells))))
        self._seams = (inner.cells.neighbours == NO_CELL) & goes_on & (not settings.gap)
        super().__init__(inner, settings, z[:, self._own], self._seams)

    def _surface(self, z: Floats) -> Surface:
        """Return a surface that includes the cells around the chunk, which roads and rivers look into."""
        all_z = self._all_z.copy()
        all_z[:, self._own] = z
        return SmoothSurface(self._all_tiles, all_z, *water_and_base(self._around, self.settings), pattern=self.pattern)

    def _close(self, mesh: MeshData, kept: Mask, vertex: Ints) -> None:
        super()._close(mesh, kept, vertex)
        if self._has_skirt:
            rim = self._rim(kept, vertex)
            on_seam = self._seams[rim.side, rim.tile]
            tops = np.column_stack((rim.start, rim.end))[on_seam]
            feet = mesh.add_below(
                tops, min(self.map.floor, float(self._all_z.min())) - WALL_FOOT * self.tiles.layout.cell_size
            )
            mesh.add_faces(Part.WALL, np.column_stack((tops[:, 0], feet, tops[:, 1])), rim.tile[on_seam])

    def seam_normals(self) -> SeamNormals | None:
        side, tile = np.nonzero(self._seams)
        if not len(tile):
            return None
        pattern, near = self.pattern, with_rings(self._around.cells, np.unique(self._own[tile]), 1)
        point = pattern.triangles[pattern.cut_by == len(pattern.weights)]
        point = point[np.isin(point, pattern.sides).any(axis=1)][..., None]
        x, y = pattern_points(self._all_tiles, pattern, point, near, 1.0)
        corners = np.stack((x, y, self._all_z[point, near]), axis=-1).astype(np.float64)  # (triangles, 3, tiles, 3)
        edges = np.array([np.roll(corners, way, axis=1) - corners for way in (-1, 1)])
        places = np.unique(place_keys(*pattern_points(self.tiles, pattern, pattern.sides[side], tile[:, None], 1.0)))
        found, on_seam = find_places(places, place_keys(x, y))
        return SeamNormals(places, found[on_seam], edges[:, on_seam])
