"""The mesh of a hex map in a style and at a resolution."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import TerrainError
from ..base.memory import check_memory
from ..generate.pipeline import check_triangles, estimate_triangles
from ..map.hex_map import HexMap
from ..settings.terrain_settings import PRESET_SHARES, Settings
from .features.drawing import Drawing
from .features.rivers import add_rivers, river_pieces, river_triangles
from .features.roads_and_settlements import add_roads_and_settlements
from .larger_hexes import enlarge, height_error
from .mesh_data import MeshData
from .styles.columns import build_columns
from .styles.smooth.mesher import SmoothSurface
from .styles.terraced.mesher import FOOT, build_terraced
from .styles.terraced.terraces import Terraces
from .surface import Surface
from .tiles import Tiles

# Smooth keeps its cell borders even if that overshoots a preset by this much.
OVERSHOOT = 1.12
_CLOSE_ENOUGH = 0.03
_TRIES = 24
_BYTES_AT_FULL, _BYTES_TO_THIN = 100, 30  # for each triangle at Full, at the least
# Counts jump as whole rows of hexagons come and go; shifting the grid fills in the jumps.
_SHIFTS = ((0.0, 0.0), (1 / 3, 1 / 3), (0.5, 0.0), (0.0, 0.5), (0.2, 0.45))


@dataclass(frozen=True)
class MeshStats:
    cells: int
    triangles: int
    full_triangles: int
    height_error: float = 0.0
    hex_scale: float = 1.0  # above 1 when the mesh is made of larger hexagons


@dataclass(frozen=True, eq=False)
class BuiltMesh:
    data: MeshData
    surface: Surface
    stats: MeshStats

    @property
    def tiles(self) -> Tiles:
        return self.surface.tiles


def height_step_of(settings: Settings) -> float:
    return settings.height_step if settings.style != "smooth" else 0.0


def as_shown(hex_map: HexMap, settings: Settings) -> HexMap:
    """The map with the heights that the Full mesh has."""
    return hex_map.stepped(height_step_of(settings))


def build_mesh(hex_map: HexMap, settings: Settings, *, features: bool = True) -> BuiltMesh:
    """`hex_map` comes from `as_shown`. Roads and settlements are never thinned, but a face budget includes them."""
    check_triangles(len(hex_map.cells), settings)
    triangles = estimate_triangles(len(hex_map.cells), settings)
    needed = triangles * (_BYTES_TO_THIN if settings.is_thinned else _BYTES_AT_FULL)
    check_memory(needed, f"Some {triangles:,} triangles at Full need", "use fewer cells or less detail")
    if not features:
        return _ground(replace(hex_map, roads=np.zeros_like(hex_map.roads), settlements=()), settings, 0)[0]
    rivers = river_triangles(hex_map, settings, thinned=False)
    built, thinned = _ground(hex_map, settings, rivers)
    data, stats, has_edges, blocks = built.data, built.stats, built.data.has_edges, len(built.data.faces)
    drawing = Drawing(data, hex_map, built.surface, settings.solid)
    add_roads_and_settlements(drawing)
    full = stats.full_triangles + rivers + data.triangles - stats.triangles
    if rivers:
        add_rivers(drawing, river_pieces(settings, thinned=thinned))
    data.group_features()
    if has_edges:
        data.supply_edges(blocks)
    return replace(built, stats=replace(stats, triangles=data.triangles, full_triangles=full))


def surface_of(hex_map: HexMap, settings: Settings, stats: MeshStats) -> Surface:
    """That of a mesh that was built before."""
    if settings.style != "smooth" and stats.hex_scale == 1:
        return tops_of(hex_map, settings)
    if settings.style == "smooth" and not settings.is_thinned:
        return SmoothSurface(hex_map, settings).full_surface()
    return build_mesh(hex_map, settings).surface


def _feature_triangles(hex_map: HexMap, settings: Settings) -> int:
    features = MeshData()
    add_roads_and_settlements(Drawing(features, hex_map, tops_of(hex_map, settings), settings.solid))
    return features.triangles


def _ground(hex_map: HexMap, settings: Settings, rivers: int) -> tuple[BuiltMesh, bool]:
    """And whether it is thinned. `rivers` is their triangles at Full, which count towards a preset."""
    smooth = SmoothSurface(hex_map, settings) if settings.style == "smooth" else None
    if smooth is None:
        data, surface = full_mesh(hex_map, settings)
    full, budget, error = smooth.full_triangles if smooth else data.triangles, settings.face_budget, 0.0
    reserved = _feature_triangles(hex_map, settings) if budget else 0
    allowed = budget or round((full + rivers) * PRESET_SHARES[settings.resolution])
    thinned = allowed < full + rivers + reserved
    reserved += river_triangles(hex_map, settings, thinned=True) if thinned and rivers else rivers
    target = max(allowed - reserved, 1 if budget else allowed // 2, 1)
    if smooth:
        data, surface, error = (*smooth.full(), error) if target >= full else smooth.thinned(target)
    built = BuiltMesh(data, surface, MeshStats(len(hex_map.cells), data.triangles, full, error))
    if data.triangles > target * (1 if budget else OVERSHOOT):
        built = _from_larger_hexes(hex_map, replace(settings, detail=1), target, built)
    if budget and (needed := built.stats.triangles + reserved) > budget:
        what = "rivers, roads and settlements" if rivers else "roads and settlements"
        features = f", {reserved:,} of them for {what}" if reserved else ""
        raise TerrainError(f"A face budget of {budget:,} is too small: this terrain needs {needed:,}{features}.")
    return built, thinned


def tiles_of(hex_map: HexMap, settings: Settings) -> Tiles:
    return Tiles(hex_map.layout, hex_map.cells, settings.gap, settings.irregularity * (settings.style == "terraced"))


def tops_of(hex_map: HexMap, settings: Settings) -> Surface:
    tiles = tiles_of(hex_map, settings)
    tops = Surface.of(tiles, hex_map.height[None], None, hex_map, settings)
    if settings.style != "terraced":
        return tops
    return replace(tops, terraces=Terraces.of(hex_map, settings), base=tops.base or FOOT * tiles.layout.cell_size)


def full_mesh(hex_map: HexMap, settings: Settings) -> tuple[MeshData, Surface]:
    if settings.style == "smooth":
        return SmoothSurface(hex_map, settings).full()
    tops = tops_of(hex_map, settings)
    if tops.terraces is not None:
        return build_terraced(tops.tiles, tops.terraces, hex_map, settings), tops
    return build_columns(tops.tiles, hex_map, settings), tops


def _from_larger_hexes(hex_map: HexMap, settings: Settings, target: int, smallest: BuiltMesh) -> BuiltMesh:
    """Search for the size of hexagon whose mesh comes nearest the target; with a budget, nearest from below."""

    def miss(triangles: int) -> tuple[bool, float]:
        return bool(settings.face_budget and triangles > target), abs(triangles / target - 1)

    best, best_data, best_surface = None, smallest.data, smallest.surface
    scale = (smallest.stats.triangles / target) ** 0.5
    widest = max(hex_map.bounds.width, hex_map.bounds.depth) / hex_map.layout.cell_size
    for attempt in range(_TRIES):
        larger = enlarge(hex_map, min(max(scale, 1.001), 2 * widest), _SHIFTS[attempt % len(_SHIFTS)])
        data, surface = full_mesh(larger.hex_map, settings)
        if miss(data.triangles) < miss(best_data.triangles):
            best, best_data, best_surface = larger, data, surface
        if miss(best_data.triangles) <= (False, _CLOSE_ENOUGH):
            break
        aim = target * (1 - _CLOSE_ENOUGH / 2) if settings.face_budget else target
        scale *= float(np.sqrt(data.triangles / aim))
    if best is None:
        return smallest
    stats = replace(
        smallest.stats,
        triangles=best_data.triangles,
        height_error=height_error(hex_map, best, smooth=settings.style == "smooth"),
        hex_scale=best.hex_map.layout.cell_size / hex_map.layout.cell_size,
    )
    return BuiltMesh(best_data, replace(best_surface, cell_of_tile=best.stands_for), stats)
