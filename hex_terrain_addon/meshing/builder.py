"""The mesh of a hex map in a style and at a resolution."""

from dataclasses import dataclass, replace

from ..base.errors import TerrainError
from ..base.memory import check_memory
from ..map.hex_map import HexMap
from ..settings.mesh_stages import PRESET_SHARES, MeshSettings
from .demands import USUAL, Demands
from .features.drawing import Drawing
from .features.rivers import add_rivers, river_triangles
from .features.works import add_roads_and_settlements
from .mesh_data import MeshData
from .mesher import GroundMesh, Mesher, level_tops, mesher_for
from .seams import SeamNormals
from .surface import Surface
from .tiles import Tiles

_BYTES_AT_FULL, _BYTES_TO_THIN = 100, 30  # for each triangle at Full, at the least


@dataclass(frozen=True)
class MeshStats:
    cells: int
    triangles: int
    full_triangles: int
    height_error: float = 0.0
    spans_cells: bool = False  # some faces are larger than a cell, so a texture shows the types
    has_water_sheet: bool = False  # and the water's shallows and shores
    full_ground: int = 0  # the triangles at Full without rivers, roads and settlements
    is_coarse: bool = False  # as its surface is


@dataclass(frozen=True, eq=False)
class BuiltMesh:
    data: MeshData
    surface: Surface
    stats: MeshStats
    seam_normals: SeamNormals | None = None

    @property
    def tiles(self) -> Tiles:
        return self.surface.tiles


def build_mesh(
    hex_map: HexMap, settings: MeshSettings, demands: Demands = USUAL, *, features: bool = True, full_ground: int = 0
) -> BuiltMesh:
    """Build the mesh of a map from `as_shown`. Roads and settlements are never thinned, but count in a face budget.

    `full_ground` is that figure of an earlier mesh of the same map and style, which spares counting it again.
    """
    settings.check_triangles(len(hex_map.cells))
    triangles = settings.estimate_triangles(len(hex_map.cells))
    needed = triangles * (_BYTES_TO_THIN if settings.is_thinned else _BYTES_AT_FULL)
    check_memory(needed, f"Some {triangles:,} triangles at Full need", "use fewer cells or less detail")
    if not features:
        hex_map = replace(hex_map, marks={}, markers=())
    rivers = river_triangles(hex_map, settings, thinned=False) if features else 0
    mesher = mesher_for(hex_map, settings, demands)
    if full_ground:
        mesher.full_triangles = full_ground
    ground, thinned = _ground(mesher, hex_map, rivers)
    data = ground.data
    bare = data.triangles
    has_edges = data.has_edges
    blocks = len(data.faces)
    drawing = Drawing(data, hex_map, ground.surface, settings.solid, thinned=thinned)
    add_roads_and_settlements(drawing)
    works = data.triangles - bare
    if works and thinned:  # at Full, roads have stairs
        works = _feature_triangles(hex_map, settings, thinned=False)
    full = ground.full_triangles + rivers + works
    if rivers:
        add_rivers(drawing, settings, thinned=thinned)
    data.group_features()
    if has_edges:
        data.supply_edges(blocks)
    stats = MeshStats(
        len(hex_map.cells),
        data.triangles,
        full,
        ground.height_error,
        ground.spans_cells,
        data.has_water_sheet,
        ground.full_triangles,
        ground.surface.is_coarse,
    )
    return BuiltMesh(data, ground.surface, stats, ground.seam_normals)


def surface_of(hex_map: HexMap, settings: MeshSettings) -> Surface:
    """Return the surface of a mesh that was built before, rebuilding the mesh only if necessary."""
    return build_mesh(hex_map, settings).surface if settings.is_thinned else mesher_for(hex_map, settings).surface()


def _feature_triangles(hex_map: HexMap, settings: MeshSettings, *, thinned: bool) -> int:
    features = MeshData()
    is_level = thinned or settings.mesh_style.has_relief
    # Only their number matters, and level tops are much quicker to make than relief.
    tops = level_tops(hex_map, settings) if is_level else mesher_for(hex_map, settings).surface()
    add_roads_and_settlements(Drawing(features, hex_map, tops, settings.solid, thinned=is_level))
    return features.triangles


def _ground(mesher: Mesher, hex_map: HexMap, rivers: int) -> tuple[GroundMesh, bool]:
    """Build the ground and say whether it is thinned. `rivers` is their triangles at Full, which count in a preset."""
    settings = mesher.settings
    full = mesher.full_triangles
    budget = settings.face_budget
    allowed = budget or round((full + rivers) * PRESET_SHARES[settings.resolution])
    if allowed >= full + rivers + (_feature_triangles(hex_map, settings, thinned=False) if budget else 0):
        return mesher.thinned(full), False
    reserved = _feature_triangles(hex_map, settings, thinned=True) if budget else 0
    reserved += river_triangles(hex_map, settings, thinned=True) if rivers else 0
    ground = mesher.thinned(max(allowed - reserved, 1))
    if budget and (needed := ground.data.triangles + reserved) > budget:
        what = "rivers, roads and settlements" if rivers else "roads and settlements"
        features = f", {reserved:,} of them for {what}" if reserved else ""
        raise TerrainError(f"A face budget of {budget:,} is too small: this terrain needs {needed:,}{features}.")
    return ground, True
