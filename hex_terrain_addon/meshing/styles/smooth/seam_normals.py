"""The Smooth surface on both sides of a seam, from which the normals there are worked out."""

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....grid.cells import NO_CELL, Cells
from ....grid.coordinates import cells_in_range
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings
from ...demands import Demands
from ...seams import SeamNormals, find_places, place_keys
from ...tiles import Tiles
from .bisection import Bisection, bisect_hexagon
from .heights import pattern_points, surface_heights


def normals_along(
    side: Ints, cell: Ints, hex_map: HexMap, z: Floats, settings: MeshSettings, demands: Demands
) -> SeamNormals:
    """Return the normals along these sides of these cells of the map, whose heights are `z`, (P, N)."""
    pattern = bisect_hexagon(settings.detail)
    tiles = Tiles(hex_map.layout, hex_map.cells)
    places = np.unique(place_keys(*pattern_points(tiles, pattern, pattern.sides[side], cell[:, None], 1.0)))
    near, near_z = _surroundings(hex_map, np.unique(cell), z, settings, demands)
    point = _outermost_triangles(pattern)[..., None]
    every = np.arange(len(near))
    x, y = pattern_points(Tiles(hex_map.layout, near), pattern, point, every, 1.0)
    corners = np.stack((x, y, near_z[point, every]), axis=-1).astype(np.float64)  # (triangles, 3, tiles, 3)
    edges = np.array([np.roll(corners, way, axis=1) - corners for way in (-1, 1)])
    found, on_seam = find_places(places, place_keys(x, y))
    return SeamNormals(places, found[on_seam], edges[:, on_seam])


def _outermost_triangles(pattern: Bisection) -> Ints:
    """Return the (T, 3) points of the finest triangles that touch a tile's outline."""
    finest = pattern.triangles[pattern.cut_by == len(pattern.weights)]
    return finest[np.isin(finest, pattern.sides).any(axis=1)]


def _surroundings(
    hex_map: HexMap, cell: Ints, z: Floats, settings: MeshSettings, demands: Demands
) -> tuple[Cells, Floats]:
    """Return these cells and all that touch them, even from the next window or round the world, with (P, M) heights."""
    q, r = cells_in_range(hex_map.cells.q[cell], hex_map.cells.r[cell], 1)
    r, q = np.unique((r.ravel(), q.ravel()), axis=1)
    near = Cells(q, r)
    index = hex_map.ground_grid.index_of(q, r)
    near_z = z[:, index]
    is_known: Mask = index != NO_CELL
    if hex_map.beyond:
        outside = np.flatnonzero(~is_known & (hex_map.beyond.cells.index_of(q, r) != NO_CELL))
        if len(outside):
            near_z[:, outside] = _heights_beyond(hex_map, near[outside], settings, demands)
            is_known[outside] = True
    return near[np.flatnonzero(is_known)], near_z[:, is_known]


def _heights_beyond(hex_map: HexMap, cells: Cells, settings: MeshSettings, demands: Demands) -> Floats:
    """Return the (P, M) heights that the next window gives these cells."""
    known = hex_map.with_surroundings()
    height = known.height[known.cells.index_of(cells.q, cells.r)]
    no_types = np.zeros(len(cells), np.int32)
    strip = HexMap(hex_map.layout, cells, height, no_types, (), hex_map.sea_level, hex_map.relief, beyond=known)
    return surface_heights(strip, settings, bisect_hexagon(settings.detail), is_flooded=demands.is_flooded)
