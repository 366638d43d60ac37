"""The level parts of a thinned mesh: its water, or a solid's base."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...map.cutout import cut_out, with_rings
from ...map.hex_map import HexMap
from ..mesh_data import MeshData, Part
from ..solid import Rim, add_sheet, add_welded_corners
from ..tiles import Tiles
from .collapse import axial_points, collapsed
from .ladder import Ladder, Shape

# Shares of the whole mesh's triangles, over which a sheet is thinned. A large one is slow to thin, so it may take more.
_MOST_FOR_A_SMALL_SHEET, _MOST_FOR_A_LARGE_SHEET = 0.06, 0.2
_LARGE_SHEET = 1200  # triangles
_UNDER_A_BRIM = 0.02  # in cell sizes


class Sheet(NamedTuple):
    points: Floats  # float32 (V, 3)
    triangles: Ints  # (T, 3), facing up
    cell: Ints  # (T,)


def water_sheets(hex_map: HexMap, tiles: Tiles, is_wet: Mask, target: int) -> list[Sheet]:
    """Return the water over these cells. The sea is one sheet under the whole map, if that takes fewer triangles."""
    sheets = []
    is_sea = is_wet & (hex_map.water_level <= np.float32(hex_map.sea_level))
    if is_sea.any():
        sea, _ = whole_sheet(tiles, hex_map.sea_level, target)
        count = len(sea.triangles)
        if 2 * is_sea.sum() > count or len(_pools(hex_map, tiles, is_sea).triangles) > count:
            sheets.append(sea._replace(cell=np.full(count, is_sea.argmax())))
            is_wet = is_wet & ~is_sea
    if is_wet.any():
        sheets.append(_pools(hex_map, tiles, is_wet))
    return sheets


def whole_sheet(tiles: Tiles, z: float, target: int) -> tuple[Sheet, Ints]:
    """Return a sheet with the map's outline, and (N, 6) its point at each corner of each cell on the rim.

    `target` is the triangles of the whole mesh.
    """
    mesh = MeshData()
    rim = np.flatnonzero(tiles.cells.is_rim)
    corners = np.zeros((len(tiles), 6), np.int32)
    corners[rim] = add_welded_corners(mesh, tiles[rim], z)
    points_on_rim = mesh.vertex_count
    add_sheet(mesh, tiles, Rim.of_hexagons(corners, tiles.cells.neighbours), z, Part.WATER, upwards=True)
    triangles = np.concatenate([block.vertices for block in mesh.faces])
    cell = np.concatenate([block.tiles for block in mesh.faces])

    share = _MOST_FOR_A_LARGE_SHEET if len(cell) > _LARGE_SHEET else _MOST_FOR_A_SMALL_SHEET
    if len(cell) <= share * target:
        return Sheet(mesh.positions, triangles, cell), corners
    points = axial_points(tiles.layout, mesh.positions)
    if not tiles.irregularity:
        # Counted from its own first point, a sheet is like most other chunks', whose result is kept.
        points = np.rint(3 * (points - points[:, :1])) / 3 + 0.0  # the sum turns -0 into 0
    kept, origin = _fewest_triangles(points.tobytes(), triangles.astype(np.intp).tobytes(), points_on_rim)
    return Sheet(mesh.positions, kept.T, cell[origin]), corners


@lru_cache(maxsize=8)
def _fewest_triangles(points: bytes, triangles: bytes, fixed: int) -> tuple[Ints, Ints]:
    """Collapse a sheet of (3, V) points and (T, 3) triangles as far as its first `fixed` points allow."""
    axial = np.frombuffer(points).reshape(3, -1)
    is_free = np.arange(axial.shape[1]) >= fixed
    return collapsed(axial, np.frombuffer(triangles, np.intp).reshape(-1, 3).T, is_free, 0)


def _pools(hex_map: HexMap, tiles: Tiles, is_wet: Mask) -> Sheet:
    """Return water over these cells. It reaches to the centres around them, and so ends inside any ground."""
    near = with_rings(hex_map.cells, np.flatnonzero(is_wet), 1)
    part = cut_out(hex_map, near, beyond=None)
    lattice = Ladder(part, tiles[near], Shape(part.height), is_wet[near]).centres().faces()

    # The lattice's first points are the cells' centres, and the rest lie on its outline.
    level_at_point = np.full(len(lattice.points), -np.inf)
    level_at_point[: len(near)] = np.where(is_wet[near], part.water_level, -np.inf)
    touches_water = np.isfinite(level_at_point[lattice.triangles]).any(axis=0)
    corners = lattice.triangles[:, touches_water]  # (3, T)
    levels = level_at_point[corners]

    points = lattice.points[corners]  # each triangle has points of its own, since two pools may differ in level
    is_dry_centre = np.isinf(levels) & (corners < len(near))
    under_ground = np.where(is_dry_centre, points[..., 2] - _UNDER_A_BRIM * hex_map.layout.cell_size, np.nan)
    points[..., 2] = np.fmin(levels.max(axis=0), under_ground)
    wettest = corners[levels.argmax(axis=0), np.arange(corners.shape[1])]
    return Sheet(points.reshape(-1, 3), np.arange(corners.size).reshape(corners.shape).T, near[wettest])
