"""The mesh of a hex map in a style and at a resolution."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..settings import PRESET_SHARES, Settings
from ..world.generate import check_triangles
from ..world.hex_map import HexMap
from .columns import build_columns
from .features import add_features
from .larger_hexes import enlarge, height_error
from .mesh_data import MeshData
from .smooth import SmoothSurface
from .surface import Surface
from .tiles import Tiles

# Smooth keeps its cell borders even if that overshoots a preset by this much.
_OVERSHOOT = 1.12
_CLOSE_ENOUGH = 0.03
_TRIES = 24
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
    cell_of_tile: NDArray | None = None  # None when tiles are the map's own cells

    @property
    def tiles(self) -> Tiles:
        return self.surface.tiles


def height_step_of(settings: Settings) -> float:
    return settings.height_step if settings.style == "columns" else 0.0


def as_shown(hex_map: HexMap, settings: Settings) -> HexMap:
    """The map with the heights that the Full mesh has."""
    return hex_map.stepped(height_step_of(settings))


def build_mesh(hex_map: HexMap, settings: Settings) -> BuiltMesh:
    """`hex_map` comes from `as_shown`. Roads and settlements are never thinned, but a face budget includes them."""
    check_triangles(len(hex_map.cells), settings)
    built = _ground(hex_map, settings, _feature_triangles(hex_map, settings) if settings.face_budget else 0)
    data, stats, has_edges, blocks = built.data, built.stats, built.data.has_edges, len(built.data.faces)
    add_features(data, hex_map, built.surface, solid=settings.solid)
    if has_edges:
        data.supply_edges(blocks)
    full = stats.full_triangles + data.triangles - stats.triangles
    return replace(built, stats=replace(stats, triangles=data.triangles, full_triangles=full))


def surface_of(hex_map: HexMap, settings: Settings, stats: MeshStats) -> Surface:
    """That of a mesh that was built before."""
    if settings.style == "columns" and stats.hex_scale == 1:
        return _column_tops(hex_map, settings)
    return build_mesh(hex_map, settings).surface


def _feature_triangles(hex_map: HexMap, settings: Settings) -> int:
    features = MeshData()
    add_features(features, hex_map, _column_tops(hex_map, settings), solid=settings.solid)
    return features.triangles


def _ground(hex_map: HexMap, settings: Settings, reserved: int) -> BuiltMesh:
    """`reserved` triangles of a face budget are not for the ground."""
    error = 0.0
    if settings.style == "smooth":
        smooth = SmoothSurface(hex_map, settings)
        full = smooth.full_triangles
        target = _target(full, settings, reserved)
        data, surface, error = (*smooth.full(), error) if target >= full else smooth.thinned(target)
    else:
        data, surface = _full_mesh(hex_map, settings)
        full = data.triangles
        target = _target(full, settings, reserved)
    built = BuiltMesh(data, surface, MeshStats(len(hex_map.cells), data.triangles, full, error))
    if data.triangles > target * (1 if settings.face_budget else _OVERSHOOT):
        built = _from_larger_hexes(hex_map, replace(settings, detail=1), target, built)
    if settings.face_budget and (needed := built.stats.triangles + reserved) > settings.face_budget:
        features = f", {reserved:,} of them for roads and settlements" if reserved else ""
        raise TerrainError(
            f"A face budget of {settings.face_budget:,} is too small: this terrain needs {needed:,}{features}."
        )
    return built


def _target(full: int, settings: Settings, reserved: int) -> int:
    budget = settings.face_budget
    return max(budget - reserved if budget else round(full * PRESET_SHARES[settings.resolution]), 1)


def _column_tops(hex_map: HexMap, settings: Settings) -> Surface:
    tiles = Tiles(hex_map.layout, hex_map.cells, settings.gap)
    return Surface.of(tiles, hex_map.height[None], None, hex_map.sea_level, settings)


def _full_mesh(hex_map: HexMap, settings: Settings) -> tuple[MeshData, Surface]:
    if settings.style == "smooth":
        return SmoothSurface(hex_map, settings).full()
    tops = _column_tops(hex_map, settings)
    return build_columns(tops.tiles, hex_map.height, hex_map.sea_level, settings), tops


def _from_larger_hexes(hex_map: HexMap, settings: Settings, target: int, smallest: BuiltMesh) -> BuiltMesh:
    """Search for the size of hexagon whose mesh comes nearest the target; with a budget, nearest from below."""

    def miss(triangles: int) -> tuple[bool, float]:
        return bool(settings.face_budget and triangles > target), abs(triangles / target - 1)

    best, best_data, best_surface = None, smallest.data, smallest.surface
    scale = (smallest.stats.triangles / target) ** 0.5
    widest = max(hex_map.bounds.width, hex_map.bounds.depth) / hex_map.layout.cell_size
    for attempt in range(_TRIES):
        larger = enlarge(hex_map, min(max(scale, 1.001), 2 * widest), _SHIFTS[attempt % len(_SHIFTS)])
        data, surface = _full_mesh(larger.hex_map, settings)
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
    return BuiltMesh(best_data, best_surface, stats, best.stands_for)
