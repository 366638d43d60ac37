"""Mesh arrays into a Blender mesh."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..meshing.build import BuiltMesh
from ..meshing.mesh_data import MeshData, Part
from ..meshing.uvs import grid_coordinates, map_uvs, tile_uvs
from ..settings import Settings
from ..world.hex_map import HexMap
from . import attributes
from .slots import SlotPlan

WRITTEN = {"position", "UVMap", "sharp_face", "material_index", *attributes.OWN}


def upload(mesh: Any, built: BuiltMesh, hex_map: HexMap, settings: Settings, slots: SlotPlan) -> None:
    """Replace the mesh's geometry. Each array is freed before the next is made, which keeps the peak low."""
    data = built.data
    mesh.clear_geometry()
    corner_vertices = _joined([block.vertices for block in data.faces])
    _write_topology(mesh, data, corner_vertices)
    uvs = map_uvs(data, corner_vertices, hex_map.bounds) if settings.uv == "map" else tile_uvs(data, built.tiles)
    attributes.write(mesh, "UVMap", "FLOAT2", "CORNER", uvs)
    del uvs, corner_vertices
    mesh.uv_layers.active = mesh.uv_layers[0]
    mesh.uv_layers[0].active_render = True
    if settings.outlines:
        attributes.write(mesh, attributes.GRID, "FLOAT2", "POINT", grid_coordinates(data, built.tiles.layout))
    _write_face_attributes(mesh, built, hex_map, slots)
    mesh.update(calc_edges=not data.has_edges)


def _joined(blocks: list[Any]) -> NDArray:
    return np.concatenate([block.ravel() for block in blocks])


def _write_topology(mesh: Any, data: MeshData, corner_vertices: NDArray) -> None:
    mesh.vertices.add(data.vertex_count)
    attributes.write(mesh, "position", "FLOAT_VECTOR", "POINT", data.positions)
    mesh.loops.add(len(corner_vertices))
    attributes.write(mesh, ".corner_vert", "INT", "CORNER", corner_vertices)
    starts, start = [], 0
    for block in data.faces:
        starts.append(np.arange(start, start + block.vertices.size, block.vertices.shape[1], dtype=np.uint32))
        start += block.vertices.size
    mesh.polygons.add(sum(map(len, starts)))
    mesh.polygons.foreach_set("loop_start", _joined(starts))
    if data.has_edges:
        mesh.edges.add(data.edge_count)
        attributes.write(mesh, ".edge_verts", "INT32_2D", "EDGE", _joined(data.edge_blocks))
        attributes.write(mesh, ".corner_edge", "INT", "CORNER", _joined([block.edges for block in data.faces]))


def _write_face_attributes(mesh: Any, built: BuiltMesh, hex_map: HexMap, slots: SlotPlan) -> None:
    blocks = built.data.faces

    def faces_in(*parts: Part) -> NDArray:
        return _joined([np.full(len(block.vertices), block.part in parts) for block in blocks])

    cell = np.concatenate([block.tiles for block in blocks], dtype=np.intp)
    if built.cell_of_tile is not None:
        cell = built.cell_of_tile[cell]
    water, terrain = faces_in(Part.WATER, Part.WATER_WALL), hex_map.terrain.take(cell)
    attributes.write(mesh, attributes.CELL, "INT", "FACE", cell)
    attributes.write(mesh, attributes.Q, "INT", "FACE", hex_map.cells.q.take(cell))
    attributes.write(mesh, attributes.R, "INT", "FACE", hex_map.cells.r.take(cell))
    attributes.write(mesh, attributes.HEIGHT, "FLOAT", "FACE", hex_map.height.take(cell))
    attributes.write(mesh, attributes.TYPE, "INT", "FACE", terrain)
    attributes.write(mesh, attributes.WATER, "BOOLEAN", "FACE", water)
    attributes.write(mesh, "sharp_face", "BOOLEAN", "FACE", ~faces_in(Part.SURFACE))
    attributes.write(mesh, "material_index", "INT", "FACE", slots.of_faces(hex_map, cell, water))
