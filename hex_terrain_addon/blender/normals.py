"""A mesh's normals. Only along a seam do we set them ourselves."""

import numpy as np
from bpy.types import Mesh

from ..base.arrays import Floats
from . import attributes
from .typed import present

LAYERS = {"custom_normal", "sharp_edge"}  # which Blender may add for custom normals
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
