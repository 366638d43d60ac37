"""The mesh of a hex map in a style and at a resolution."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..settings import PRESET_SHARES, Settings
from ..world.generate import check_triangles
from ..world.hex_map import HexMap
from .columns import build_columns
from .larger_hexes import enlarge, height_error
from .mesh_data import MeshData
from .smooth import SmoothSurface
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
    tiles: Tiles
    stats: MeshStats
    cell_of_tile: NDArray | None = None  # None when tiles are the map's own cells


def as_shown(hex_map: HexMap, settings: Settings) -> HexMap:
    """The map with the heights that the Full mesh has."""
    return hex_map.stepped(settings.height_step) if settings.style == "columns" else hex_map


def build_mesh(hex_map: HexMap, settings: Settings) -> BuiltMesh:
    """`hex_map` comes from `as_shown`."""
    cells = len(hex_map.cells)
    check_triangles(cells, settings)
    tiles = Tiles(hex_map.layout, hex_map.cells, settings.gap)
    if settings.style == "smooth":
        surface = SmoothSurface(hex_map, settings)
        full = surface.full_triangles
        target = _target(full, settings)
        data, error = (surface.full(), 0.0) if target >= full else surface.thinned(target)
    else:
        data, error = _full_mesh(hex_map, settings), 0.0
        full = data.triangles
        target = _target(full, settings)
    built = BuiltMesh(data, tiles, MeshStats(cells, data.triangles, full, error))
    if data.triangles <= target * (1 if settings.face_budget else _OVERSHOOT):
        return built
    return _from_larger_hexes(hex_map, replace(settings, detail=1), target, built)


def _target(full: int, settings: Settings) -> int:
    return settings.face_budget or max(round(full * PRESET_SHARES[settings.resolution]), 1)


def _full_mesh(hex_map: HexMap, settings: Settings) -> MeshData:
    if settings.style == "smooth":
        return SmoothSurface(hex_map, settings).full()
    tiles = Tiles(hex_map.layout, hex_map.cells, settings.gap)
    return build_columns(tiles, hex_map.height, hex_map.sea_level, settings)


def _from_larger_hexes(hex_map: HexMap, settings: Settings, target: int, smallest: BuiltMesh) -> BuiltMesh:
    """Search for the size of hexagon whose mesh comes nearest the target; with a budget, nearest from below."""

    def miss(triangles: int) -> tuple[bool, float]:
        return bool(settings.face_budget and triangles > target), abs(triangles / target - 1)

    best, best_data = None, smallest.data
    scale = (smallest.stats.triangles / target) ** 0.5
    widest = max(hex_map.bounds.width, hex_map.bounds.depth) / hex_map.layout.cell_size
    for attempt in range(_TRIES):
        larger = enlarge(hex_map, min(max(scale, 1.001), 2 * widest), _SHIFTS[attempt % len(_SHIFTS)])
        data = _full_mesh(larger.hex_map, settings)
        if miss(data.triangles) < miss(best_data.triangles):
            best, best_data = larger, data
        if miss(best_data.triangles) <= (False, _CLOSE_ENOUGH):
            break
        aim = target * (1 - _CLOSE_ENOUGH / 2) if settings.face_budget else target
        scale *= float(np.sqrt(data.triangles / aim))
    if miss(best_data.triangles)[0]:
        raise TerrainError(f"A face budget of {target:,} is too small: this terrain needs {best_data.triangles:,}.")
    if best is None:
        return smallest
    coarse = best.hex_map
    stats = replace(
        smallest.stats,
        triangles=best_data.triangles,
        height_error=height_error(hex_map, best, smooth=settings.style == "smooth"),
        hex_scale=coarse.layout.cell_size / hex_map.layout.cell_size,
    )
    return BuiltMesh(best_data, Tiles(coarse.layout, coarse.cells, settings.gap), stats, best.stands_for)
