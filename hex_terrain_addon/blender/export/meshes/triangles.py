"""Splitting a mesh's polygons into triangles. The exporters would do it through BMesh, in many times the memory."""

import numpy as np
from bpy.types import Mesh

from ... import attributes
from ...attributes import Attribute
from .bundles import corner_normals, corner_vertices, face_values, positions_of


def triangulate(mesh: Mesh) -> None:
    """Split the polygons into triangles, keeping materials, shading, UVs and colours."""
    corners, face = attributes.triangles_of(mesh)
    corners = corners.ravel()
    layers = [Attribute(each.name, "FLOAT2", "CORNER") for each in mesh.uv_layers]
    layers += [Attribute(each.name, each.data_type, each.domain) for each in mesh.color_attributes]
    values = {each: read for each in layers if (read := each.read(mesh)) is not None}
    values = {each: read[corners] if each.domain == "CORNER" else read for each, read in values.items()}
    values |= {each: face_values(mesh, each)[face] for each in (attributes.SLOT, attributes.SHARP)}
    positions, vertices = positions_of(mesh), corner_vertices(mesh)[corners]
    has_own_normals = mesh.has_custom_normals or "sharp_edge" in mesh.attributes
    normals = corner_normals(mesh)[corners] if has_own_normals else None
    uv_roles = {each.name: (each.active, each.active_render) for each in mesh.uv_layers}
    active_colors = mesh.color_attributes.active_color_name

    mesh.clear_geometry()
    mesh.vertices.add(len(positions))
    attributes.POSITION.write(mesh, positions)
    mesh.loops.add(len(vertices))
    attributes.CORNER_VERTEX.write(mesh, vertices)
    attributes.add_faces(mesh, np.arange(0, len(vertices), 3, dtype=np.uintc))
    for each in list(values):
        each.write(mesh, values.pop(each))
    for name, (is_active, renders) in uv_roles.items():
        if is_active:
            mesh.uv_layers.active = mesh.uv_layers[name]
        if renders:
            mesh.uv_layers[name].active_render = True
    if active_colors:
        mesh.color_attributes.active_color_name = active_colors
    mesh.update(calc_edges=True)
    if normals is not None:
        mesh.normals_split_custom_set(normals.tolist())
