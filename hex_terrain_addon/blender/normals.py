"""A mesh's normals. Only along a seam do we set them ourselves."""

import bpy
import numpy as np
from bpy.types import Mesh

from ..base.arrays import Floats
from . import attributes
from .typed import custom, present

_OURS = "hex_terrain_normals"  # a checksum of the normals as we left them
LAYERS = {"custom_normal", "sharp_edge"}  # which Blender may add for custom normals
BYTES_A_CORNER = 110  # while they are set
_AUTOMATIC = [0.0, 0.0, 0.0]


def corner_normals(mesh: Mesh) -> Floats:
    normals = np.empty((len(mesh.loops), 3), np.float32)
    mesh.corner_normals.foreach_get("vector", normals.ravel())
    return normals


def set_smooth_normals(mesh: Mesh, normals: Floats) -> None:
    """Give the smooth faces these (V, 3) normals. Where one is zero, Blender works out its own."""
    vertex = present(attributes.CORNER_VERTEX.read(mesh))
    is_set = np.take(normals.any(axis=1), vertex)
    is_sharp = attributes.SHARP.read(mesh)
    if is_sharp is not None:
        is_set &= ~is_sharp.repeat(attributes.face_sizes(mesh))
    corners = np.flatnonzero(is_set)
    # Blender reads a list much faster than an array, and few corners need an entry of their own.
    listed = [_AUTOMATIC] * len(vertex)
    for corner, normal in zip(corners.tolist(), normals[vertex[corners]].tolist(), strict=True):
        listed[corner] = normal
    mesh.normals_split_custom_set(listed)


def mark_as_ours(mesh: Mesh) -> None:
    custom(mesh)[_OURS] = str(attributes.checksum(corner_normals(mesh)))


def are_ours(mesh: Mesh) -> bool:
    """Return whether the mesh has custom normals, and they are those that were marked."""
    if not mesh.has_custom_normals or _OURS not in custom(mesh):
        return False
    return bool(custom(mesh)[_OURS] == str(attributes.checksum(corner_normals(mesh))))


def clear(mesh: Mesh) -> None:
    with bpy.context.temp_override(mesh=mesh):
        bpy.ops.mesh.customdata_custom_splitnormals_clear()
    for name in LAYERS & set(mesh.attributes.keys()):
        mesh.attributes.remove(mesh.attributes[name])
