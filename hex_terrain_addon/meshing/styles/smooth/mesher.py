"""The Smooth style."""

from dataclasses import replace
from functools import cached_property

from ....base.arrays import Ints
from ....map.cutout import Cutout
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings
from ...mesh_data import MeshData
from ...mesher import ChunkGround, GroundHeights, Mesher
from ...surface import Surface
from .bisection import bisect_hexagon
from .chunk import SmoothChunk
from .heights import smooth_ground, surface_heights
from .points import SmoothPoints


class SmoothMesher(Mesher):
    @cached_property
    def _points(self) -> SmoothPoints:
        return SmoothPoints(self.map, self.settings)

    def build(self) -> MeshData:
        return self._points.full_mesh()

    def surface(self) -> Surface:
        return self._points.full_surface()

    @cached_property
    def full_triangles(self) -> int:
        return self._points.full_triangles

    def thinned(self, triangles: int) -> tuple[MeshData, Surface, float]:
        if triangles >= self.full_triangles:
            return super().thinned(triangles)
        result = self._points.thinned(triangles)
        if result[0].triangles > triangles and self.map.has_sides:  # the ground matters more than the map's sides
            bare = replace(self.map, has_sides=False)
            return SmoothPoints(bare, self.settings, self._points.thinning.z).thinned(triangles)
        return result

    @classmethod
    def ground(cls, hex_map: HexMap, settings: MeshSettings) -> GroundHeights:
        return smooth_ground(hex_map)

    @classmethod
    def chunk(
        cls, inner: Cutout, around: Cutout, settings: MeshSettings, share: float, *, has_skirt: bool
    ) -> ChunkGround:
        points = SmoothChunk(inner, around, settings, has_skirt=has_skirt)
        full, normals = points.full_triangles, points.seam_normals()
        if share == 1:
            return ChunkGround(points.full_mesh(), points.full_surface(), full, 0.0, normals)
        data, surface, error = points.thinned(round(full * share))
        return ChunkGround(data, surface, full, error, normals)

    @classmethod
    def lowest_point(cls, around: Cutout, own: Ints, settings: MeshSettings) -> float:
        return float(surface_heights(around, settings, bisect_hexagon(settings.detail))[:, own].min())
