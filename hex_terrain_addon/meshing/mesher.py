"""What a style must be able to do. This base class suits any style that gives each cell a level top."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.tables import load
from ..map.cutout import Cutout
from ..map.hex_map import HexMap
from ..settings.mesh_stages import MeshSettings
from .demands import USUAL, Demands
from .mesh_data import MeshData
from .seams import SeamNormals
from .surface import Surface
from .thinning.coarse import CoarseMesh
from .thinning.ladder import Shape
from .thinning.surface import TriangleSurface
from .tiles import Tiles

GroundHeights = Callable[[Ints, Floats, Floats], Floats]  # takes cells, and an x and a y in each


class Mesher(ABC):
    def __init__(self, hex_map: HexMap, settings: MeshSettings, demands: Demands = USUAL) -> None:
        self.map = hex_map.with_seam()
        self.settings = settings
        self.demands = demands
        self.tiles = tiles_of(hex_map, settings)

    @abstractmethod
    def build(self) -> MeshData:
        """Return the mesh at Full."""

    def surface(self) -> Surface:
        """Return the top of the mesh at Full."""
        return level_tops(self.map, self.settings)

    @cached_property
    def full_mesh(self) -> MeshData:
        return self.build()

    @cached_property
    def full_triangles(self) -> int:
        return self.full_mesh.triangles

    def seam_normals(self) -> SeamNormals | None:
        """Return the normals where the mesh meets another window or its own far edge, if it is shaded smooth."""
        return None

    def shape(self) -> Shape:
        return Shape(level_tops(self.map, self.settings).z[0])

    def thinned(self, triangles: int) -> "GroundMesh":
        """Return the mesh of at most that many triangles, or else the smallest."""
        if triangles >= self.full_triangles:
            return GroundMesh(self.full_mesh, self.surface(), self.full_triangles)
        return coarse_ground(self.map, self.settings, self.demands, self.shape(), triangles, self.full_triangles)

    @classmethod
    def ground(cls, hex_map: HexMap, settings: MeshSettings) -> GroundHeights:
        """Return the heights of the bare ground, without water, gaps or river beds."""
        return lambda cell, x, y: hex_map.height[cell]

    @classmethod
    def chunk(
        cls, inner: Cutout, around: Cutout, settings: MeshSettings, demands: Demands, share: float
    ) -> "GroundMesh":
        """Build the `inner` cells at that share of Full, so that they meet their neighbours in `around`."""
        mesher = cls(inner, settings, demands)
        ground = mesher.thinned(round(mesher.full_triangles * share))
        return ground._replace(surface=widened(ground.surface, cls(around, settings, demands)))

    @classmethod
    def lowest_point(cls, around: Cutout, own: Ints, settings: MeshSettings) -> float:
        """Return how low the relief of the `own` cells dips. Only a style that has relief is asked."""
        return 0.0


class GroundMesh(NamedTuple):
    data: MeshData
    surface: Surface
    full_triangles: int
    height_error: float = 0.0
    spans_cells: bool = False  # some faces are larger than a cell
    seam_normals: SeamNormals | None = None


def coarse_ground(
    hex_map: HexMap, settings: MeshSettings, demands: Demands, shape: Shape, triangles: int, full: int
) -> GroundMesh:
    mesh = CoarseMesh(hex_map, settings, demands, level_tops(hex_map, settings), shape, triangles)
    return GroundMesh(mesh.data, mesh.surface, full, mesh.height_error, mesh.spans_cells)


def widened(surface: Surface, around: Mesher) -> Surface:
    """Return a chunk's surface with the cells around it too, which roads and rivers look into."""
    if not isinstance(surface, TriangleSurface):
        return around.surface()
    tops = level_tops(around.map, around.settings)
    return replace(surface, tiles=replace(tops.tiles, gap=0), z=tops.z, lakes=tops.lakes)


def mesher_class(settings: MeshSettings) -> type[Mesher]:
    return cast(type[Mesher], load(settings.mesh_style.mesher))


def mesher_for(hex_map: HexMap, settings: MeshSettings, demands: Demands = USUAL) -> Mesher:
    return mesher_class(settings)(hex_map, settings, demands)


def tiles_of(hex_map: HexMap, settings: MeshSettings) -> Tiles:
    return Tiles(hex_map.layout, hex_map.cells, settings.gap, settings.in_style("irregularity"))


def level_tops(hex_map: HexMap, settings: MeshSettings) -> Surface:
    """Return a surface with a level top on each cell. A solid is filled up to the water."""
    height = hex_map.top if settings.water and settings.solid else hex_map.height
    return Surface(tiles_of(hex_map, settings), height[None], *water_and_base(hex_map, settings))


def water_and_base(hex_map: HexMap, settings: MeshSettings) -> tuple[float, Floats | None, float]:
    """Return a surface's sea level, lakes and base."""
    base = settings.base if settings.solid else 0.0
    if not settings.water:
        return -np.inf, None, base
    return hex_map.sea_level, hex_map.lakes if hex_map.has_lakes else None, base
