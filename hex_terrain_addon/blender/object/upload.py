"""Mesh arrays into a Blender mesh, and noticing when someone has changed it since."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import bpy
import numpy as np
from bpy.types import Mesh

from ...base.arrays import Floats, Ints
from ...base.memory import check_memory
from ...base.threads import meanwhile
from ...map.game.kinds import Game
from ...map.hex_map import HexMap
from ...meshing.builder import BuiltMesh, MeshStats
from ...meshing.edges import find_edges
from ...meshing.look.blends import blend_codes
from ...meshing.look.depths import depths_of, has_depths
from ...meshing.mesh_data import MeshData, Part, concatenated
from ...meshing.uvs import corner_uvs, grid_coordinates
from ...settings.terrain_settings import Settings
from .. import attributes, normals
from ..attributes import CORNER_VERTEX, POSITION, SHARP, UV, checksum
from ..materials.slots import PART_CODES, PARTS, SlotPlan

Checksums = dict[str, int]


def check_room_for(data: MeshData) -> None:
    """Refuse a mesh that would not fit in memory. Call this before clearing the old mesh."""
    corners = sum(each.vertices.size for each in data.faces)
    faces = sum(len(each.vertices) for each in data.faces)
    size = 36 * data.vertex_count + (40 if data.has_edges else 56) * corners + 56 * faces
    check_memory(size, f"A mesh of {data.triangles:,} triangles needs", "use fewer cells or less detail")


@contextmanager
def uploading(
    mesh: Mesh, built: BuiltMesh, hex_map: HexMap, settings: Settings, slots: SlotPlan, *, shaded: bool = False
) -> Iterator[Checksums]:
    """Fill an empty mesh. Its edges are found while the block runs, and are in it only afterwards.

    The UVs are worked out on another core. Each other array is freed before the next is made, which keeps the peak low.
    Only a `shaded` mesh gets the attributes that our materials read.
    """
    data = built.data
    corner_vertices = data.corner_vertices()
    checksums = {POSITION.name: checksum(data.positions), CORNER_VERTEX.name: checksum(corner_vertices)}
    unjoined = [] if data.has_edges else [[each.vertices for each in data.faces]]
    uvs_of = partial(corner_uvs, tiles=built.tiles, hex_map=hex_map, settings=settings)
    with meanwhile(find_edges, unjoined) as searches, meanwhile(uvs_of, [data]) as unwrapping:
        _write_topology(mesh, data, corner_vertices)
        if not searches:
            attributes.add_edges(mesh, *data.take_edges())
        _write_vertex_attributes(mesh, built, hex_map, settings, shaded=shaded)
        _write_cell_attributes(mesh, built, hex_map, slots)
        checksums |= _write_uvs_and_shading(mesh, data, unwrapping.pop().result())
        try:
            yield checksums
        finally:
            for search in searches:
                attributes.add_edges(mesh, *search.result())
            mesh.update()


def _write_uvs_and_shading(mesh: Mesh, data: MeshData, uvs: Floats) -> Checksums:
    sharp = concatenated([np.full(len(block.vertices), block.part != Part.SURFACE) for block in data.faces])
    UV.write(mesh, uvs)
    SHARP.write(mesh, sharp)
    mesh.uv_layers.active = mesh.uv_layers[0]
    mesh.uv_layers[0].active_render = True
    return {UV.name: checksum(uvs), SHARP.name: checksum(sharp)}


def _write_vertex_attributes(
    mesh: Mesh, built: BuiltMesh, hex_map: HexMap, settings: Settings, *, shaded: bool
) -> None:
    data = built.data
    if settings.outlines or shaded:
        places = grid_coordinates(data, built.tiles)
        (attributes.GRID if settings.outlines else attributes.PLACE).write(mesh, places)
        if shaded and has_depths(hex_map, settings):
            attributes.DEPTH.write(mesh, depths_of(data, hex_map, places, beaches=not built.stats.is_coarse))
    if data.coasts:
        attributes.COAST.write(mesh, data.coast_values)


def repaint(mesh: Mesh, hex_map: HexMap, slots: Ints, slots_before: Ints) -> None:
    """Give the faces their cells' types. Only those whose slot has changed in the (N, parts) tables get a new one."""
    cell, part, slot = (each.read(mesh) for each in (attributes.CELL, attributes.PART, attributes.SLOT))
    if cell is None or part is None:
        return
    attributes.TYPE.write(mesh, hex_map.terrain.take(cell, mode="clip"))
    slot = np.zeros_like(cell) if slot is None else slot
    differs = slots != slots_before
    faces = np.flatnonzero(differs.any(axis=1).take(cell, mode="clip") & (part < PARTS))
    place = cell[faces] * PARTS + part[faces]
    slot[faces] = np.where(differs.take(place, mode="clip"), slots.take(place, mode="clip"), slot[faces])
    attributes.SLOT.write(mesh, slot)


def write_blends(mesh: Mesh, hex_map: HexMap, settings: Settings, stats: MeshStats) -> None:
    blends = not stats.spans_cells and not settings.gap
    codes = blend_codes(hex_map, blends=blends, has_water=settings.water) if settings.mesh_style.blends else None
    if codes is None or not codes[:, 1].any() or (cell := attributes.CELL.read(mesh)) is None:
        attributes.BLEND.remove(mesh)
    else:  # viewed as one 64-bit value, a pair is copied in a single step
        attributes.BLEND.write(mesh, codes.view(np.int64).ravel().take(cell, mode="clip").view(np.float32))


def write_fields(mesh: Mesh, hex_map: HexMap) -> None:
    """Give each face its cell's value of every field that has an attribute."""
    shown = [each for each in hex_map.game.marks() if each.attribute]
    if shown and (cell := attributes.CELL.read(mesh)) is not None:
        for each in shown:
            attribute = attributes.of_field(each.attribute, is_float=each.is_float)
            attribute.write(mesh, hex_map.values(each.name).take(cell, mode="clip"))


def was_reshaped(mesh: Mesh, checksums: Checksums) -> bool:
    return checksum(POSITION.read(mesh)) != checksums[POSITION.name]


def holds_other_work(mesh: Mesh, checksums: Checksums, game: Game) -> bool:
    """Return whether the mesh holds anything that another upload would not bring back."""
    # Layers that start with a dot are Blender's bookkeeping, but for seams.
    layers = {layer.name for layer in mesh.attributes if not layer.name.startswith(".") or layer.name == ".uv_seam"}
    has_our_normals = normals.are_ours(mesh)
    if has_our_normals:
        layers -= normals.LAYERS
    return (
        not layers <= attributes.OURS | {each.attribute for each in game.marks()}
        or (mesh.has_custom_normals and not has_our_normals)
        or any(obj.vertex_groups for obj in bpy.data.objects if obj.data == mesh)
        or any(checksum(each.read(mesh)) != checksums[each.name] for each in (POSITION, CORNER_VERTEX, UV, SHARP))
    )


def _write_topology(mesh: Mesh, data: MeshData, corner_vertices: Ints) -> None:
    mesh.vertices.add(data.vertex_count)
    POSITION.write(mesh, data.positions)
    mesh.loops.add(len(corner_vertices))
    CORNER_VERTEX.write(mesh, corner_vertices)
    starts = []
    start = 0
    for block in data.faces:
        starts.append(np.arange(start, start + block.vertices.size, block.vertices.shape[1], dtype=np.uint32))
        start += block.vertices.size
    attributes.add_faces(mesh, concatenated(starts))


def _write_cell_attributes(mesh: Mesh, built: BuiltMesh, hex_map: HexMap, slots: SlotPlan) -> None:
    blocks = built.data.faces
    cell = np.concatenate([block.tiles for block in blocks], dtype=np.intp)
    ground = slice(sum(len(block.tiles) for block in blocks if not block.look))  # roads and settlements come last
    part = concatenated([np.full(len(block.vertices), PART_CODES[block.part], np.int32) for block in blocks])
    attributes.CELL.write(mesh, cell)
    attributes.Q.write(mesh, hex_map.cells.q[cell])
    attributes.R.write(mesh, hex_map.cells.r[cell])
    attributes.HEIGHT.write(mesh, hex_map.height[cell])
    attributes.TYPE.write(mesh, hex_map.terrain[cell])
    attributes.PART.write(mesh, part)
    place = cell[ground]  # worked out in place, since it is as long as the mesh
    place *= PARTS
    place += part[ground]
    slot = slots.of_cells(hex_map).ravel()[place]
    attributes.SLOT.write(mesh, concatenated([slot, slots.of_features()]) if slots.runs else slot)
