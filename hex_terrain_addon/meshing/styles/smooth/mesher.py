"""The Smooth style."""

from functools import cached_property

from ....base.arrays import Ints
from ....map.cutout import Cutout
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings
from ...demands import Demands
from ...mesh_data import MeshData
from ...mesher import GroundHeights, GroundMesh, Mesher, widened
from ...seams import SeamNormals
from ...surface import Surface
from ...thinning.surface import TriangleSurface
from .bisection import bisect_hexagon
from .chunk import SmoothChunk
from .heights import smooth_ground, surface_heights
from .points import SmoothPoints


class SmoothMesher(Mesher):
    @cached_property
    def _points(self) -> SmoothPoints:
        return SmoothPoints(self.map, self.settings, self.demands)

    def build(self) -> MeshData:
        return self._points.full_mesh()

    def surface(self) -> Surface:
        return self._points.full_surface()

    @cached_property
    def full_triangles(self) -> int:
        return self._points.full_triangles

    def thinned(self, triangles: int) -> GroundMesh:
        ground = self._points.ground(triangles, self.full_triangles)
        return ground._replace(seam_normals=self.seam_normals())

    def seam_normals(self) -> SeamNormals | None:
        return self._points.seam_normals() if self.map.beyond else None

    @classmethod
    def ground(cls, hex_map: HexMap, settings: MeshSettings) -> GroundHeights:
        return smooth_ground(hex_map)

    @classmethod
    def chunk(cls, inner: Cutout, around: Cutout, settings: MeshSettings, demands: Demands, share: float) -> GroundMesh:
        points = SmoothChunk(inner, around, settings, demands)
        ground = points.ground(round(points.full_triangles * share), points.full_triangles)
        if isinstance(ground.surface, TriangleSurface):
            ground = ground._replace(surface=widened(ground.surface, cls(around, settings, demands)))
        return ground._replace(seam_normals=points.seam_normals())

    @classmethod
    def lowest_point(cls, around: Cutout, own: Ints, settings: MeshSettings) -> float:
        z = surface_heights(around, settings, bisect_hexagon(settings.detail), is_flooded=False)
        return float(z[:, own].min())
