"""Making a mesh anew from some of its faces, or from copies of them, with its materials, shading, UVs and colours."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from bpy.types import Mesh

from ....base.arrays import Floats, Ints, Mask, gather
from ....base.threads import meanwhile
from ....meshing.edges import find_edges
from ....meshing.seams import unit_vectors
from ... import attributes
from ...attributes import Attribute
from ...normals import corner_normals
from .arrays import corner_vertices, face_values, positions_of


def triangulate(mesh: Mesh) -> None:
    """Split the polygons into triangles. The exporters would do it through BMesh, in many times the memory."""
    corners, face = attributes.triangles_of(mesh)
    _remake(mesh, corners.ravel(), np.full(len(face), 3, np.int8), face)


def keep_faces(mesh: Mesh, which: Mask) -> None:
    sizes = attributes.face_sizes(mesh)
    _remake(mesh, np.flatnonzero(which.repeat(sizes)), sizes[which], np.flatnonzero(which))


def join_copies(mesh: Mesh, matrices: Floats) -> None:
    """Replace the mesh by a copy of it under each of the (M, 4, 4) matrices."""
    sizes = attributes.face_sizes(mesh)
    _remake(mesh, np.arange(len(mesh.loops)), sizes, np.arange(len(sizes)), matrices)


def flipped_corners(sizes: Ints) -> Ints:
    """Return the order of the corners after a flip: each face keeps its first corner and reverses the others."""
    first = np.repeat(np.cumsum(sizes) - sizes, sizes)
    return first + (first - np.arange(len(first))) % sizes.repeat(sizes)


def _remake(mesh: Mesh, corners: Ints, sizes: Ints, faces: Ints, matrices: Floats | None = None) -> None:
    vertices = corner_vertices(mesh)
    used: Ints = np.arange(len(mesh.vertices), dtype=np.int32)
    if len(corners) < len(vertices):
        is_used = np.zeros(len(used), bool)
        is_used[vertices[corners]] = True
        used = np.flatnonzero(is_used)
        vertices = (np.cumsum(is_used, dtype=np.int32) - 1)[vertices]
    positions = positions_of(mesh).take(used, axis=0)
    has_own_normals = mesh.has_custom_normals or "sharp_edge" in mesh.attributes
    normals = corner_normals(mesh) if has_own_normals else None
    if matrices is None:
        vertices = gather(vertices, corners)
        normals = None if normals is None else normals[corners]
    else:
        linear = matrices[:, :3, :3]
        count = len(matrices)
        each_own = np.where(np.linalg.det(linear)[:, None] < 0, corners[flipped_corners(sizes)], corners)
        positions = (positions @ linear.swapaxes(1, 2) + matrices[:, None, :3, 3]).reshape(-1, 3)
        vertices = (vertices[each_own] + len(used) * np.arange(count)[:, None]).ravel()
        if normals is not None:
            normals = unit_vectors((normals[each_own] @ np.linalg.pinv(linear)).reshape(-1, 3))
        corners = each_own.ravel()
        sizes, faces, used = (np.tile(each, count) for each in (sizes, faces, used))

    are_triangles = len(sizes) and len(vertices) == 3 * len(sizes)
    blocks: list[Ints] = [vertices.astype(np.int32, copy=False).reshape(-1, 3)] if are_triangles else []
    with (
        meanwhile(find_edges, [blocks] if blocks else []) as searches,
        _keeping_layers(mesh, {"POINT": used, "CORNER": corners, "FACE": faces}),
    ):
        mesh.clear_geometry()
        mesh.vertices.add(len(positions))
        attributes.POSITION.write(mesh, positions)
        mesh.loops.add(len(vertices))
        attributes.CORNER_VERTEX.write(mesh, vertices)
        attributes.add_faces(mesh, np.cumsum(sizes) - sizes)
    for search in searches:
        attributes.add_edges(mesh, *search.result())
    mesh.update(calc_edges=not searches)
    if normals is not None:
        mesh.normals_split_custom_set(normals.tolist())


@contextmanager
def _keeping_layers(mesh: Mesh, sources: Mapping[str, Ints]) -> Iterator[None]:
    """Carry the layers over to the geometry that the block makes. `sources` says, by domain, what each element was."""
    layers = [Attribute(each.name, "FLOAT2", "CORNER") for each in mesh.uv_layers]
    layers += [Attribute(each.name, each.data_type, each.domain) for each in mesh.color_attributes]
    values = {each: read for each in layers if (read := each.read(mesh)) is not None}
    values |= {each: face_values(mesh, each) for each in (attributes.SLOT, attributes.SHARP)}
    uv_roles = {each.name: (each.active, each.active_render) for each in mesh.uv_layers}
    active_colors = mesh.color_attributes.active_color_name
    yield
    for each in list(values):
        each.write(mesh, values.pop(each).take(sources[each.domain], axis=0))
    for name, (is_active, renders) in uv_roles.items():
        if is_active:
            mesh.uv_layers.active = mesh.uv_layers[name]
        if renders:
            mesh.uv_layers[name].active_render = True
    if active_colors:
        mesh.color_attributes.active_color_name = active_colors
