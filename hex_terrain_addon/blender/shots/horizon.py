"""A sea that goes on from the edges of the terrains to the horizon."""

from collections.abc import Sequence
from typing import cast

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Vector
from mathutils.geometry import delaunay_2d_cdt

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError
from ...grid.cells import NO_CELL
from ...grid.coordinates import corners_of
from ...meshing.look.blends import UNDER_WATER
from ...meshing.look.coasts import shallowness
from ...meshing.look.depths import DRY
from ...meshing.uvs import grid_points
from .. import attributes
from ..materials.type_materials import WATER_SURFACE, material_for, material_of_type
from ..object.live import LiveMap, live_map
from ..typed import mesh_of

REACH = 60  # how many times as far as the terrains are wide


def sea_around(terrains: Sequence[Object]) -> Object:
    """Return the water, with a hole for each terrain, over a floor. It is like the first sea that they have."""
    coastal = next((each for each in terrains if len(_open_sea(live_map(mesh_of(each))))), None)
    if coastal is None:
        raise TerrainError("No sea reaches the edge of this terrain, so there is none to carry on to the horizon.")
    live = live_map(mesh_of(coastal))
    hex_map = live.board.map
    open_sea = _open_sea(live)
    into_own_space = np.linalg.pinv(np.array(coastal.matrix_world))
    places = [into_own_space @ np.array(each.matrix_world) for each in terrains]
    points, triangles = _sheet([live_map(mesh_of(each)) for each in terrains], places)

    floor = float(np.quantile(hex_map.height[open_sea], 0.25))
    water = np.column_stack((points, np.full(len(points), hex_map.sea_level)))
    bed = np.column_stack((points, np.full(len(points), floor)))
    mesh = bpy.data.meshes.new("Hex Sea")
    mesh.from_pydata(np.vstack((water, bed)).tolist(), [], np.vstack((triangles, triangles + len(points))).tolist())
    mesh.materials.append(material_for(WATER_SURFACE))
    mesh.materials.append(material_of_type(hex_map.types[np.bincount(hex_map.terrain[open_sea]).argmax()]))
    attributes.SLOT.write(mesh, np.repeat((0, 1), len(triangles)))
    attributes.BLEND.write(mesh, np.repeat(((0, 0), (0, UNDER_WATER)), len(triangles), axis=0))
    attributes.PLACE.write(mesh, np.tile(grid_points(water.astype(np.float32), live.surface.tiles), (2, 1)))
    depth = (hex_map.sea_level - floor) / hex_map.layout.cell_size
    attributes.DEPTH.write(mesh, np.repeat((0, depth + DRY), len(points)))
    attributes.COAST.write(mesh, np.tile((float(shallowness(np.array(depth))), 0), (2 * len(points), 1)))
    sea = bpy.data.objects.new("Hex Sea", mesh)
    sea.matrix_world = coastal.matrix_world
    return sea


def _open_sea(live: LiveMap) -> Ints:
    hex_map = live.board.map
    return np.flatnonzero(hex_map.cells.is_rim & (hex_map.height <= hex_map.sea_level))


def _sheet(maps: list[LiveMap], places: list[Floats]) -> tuple[Floats, Ints]:
    """Return the points (P, 2) and the triangles (T, 3) of a disc without the maps, each at its (4, 4) place."""
    ends = np.vstack([_moved(_outline(live), place) for live, place in zip(maps, places, strict=True)])
    size = float(np.ptp(ends, axis=0).max())
    # Ever larger rings keep the triangles near the map small, where their attributes must be exact.
    turns = np.exp(2j * np.pi * np.arange(12) / 12)
    rings = (size * np.geomspace(1, REACH, 5)[:, None] * turns).ravel()
    far = ends.mean(axis=0) + np.column_stack((rings.real, rings.imag))
    edges = np.arange(len(ends)).reshape(-1, 2).tolist()
    given = [Vector(each) for each in np.vstack((ends, far))]
    found = cast(tuple[list[Vector], object, list[list[int]]], delaunay_2d_cdt(given, edges, [], 0, size * 1e-6, False))
    points = np.array(found[0])
    triangles = np.array(found[2])
    for live, place in zip(maps, places, strict=True):
        middles = _moved(points[triangles].mean(axis=1), np.linalg.pinv(place))
        triangles = triangles[live.surface.tile_at(middles[:, 0], middles[:, 1]) == NO_CELL]
    return points, triangles


def _outline(live: LiveMap) -> Floats:
    """Return (2 * sides, 2): both ends of each side that no cell lies beyond."""
    tiles = live.surface.tiles
    side, cell = np.nonzero(tiles.cells.neighbours == NO_CELL)
    corners = tiles[cell].corners(1.0, 0)[..., :2]
    each = np.arange(len(cell))
    return np.stack([corners[each, end] for end in corners_of(side)], axis=1).reshape(-1, 2)


def _moved(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:2, :2].T + matrix[:2, 3]
