"""Reading a mesh as arrays."""

import numpy as np
from bpy.types import Mesh
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints
from ... import attributes


def positions_of(mesh: Mesh) -> Floats:
    return _or_zeros(attributes.POSITION.read(mesh), (len(mesh.vertices), 3), np.float32)


def face_values(mesh: Mesh, attribute: attributes.Attribute) -> NDArray:
    return _or_zeros(attribute.read(mesh), (len(mesh.polygons),), np.int32)


def corner_vertices(mesh: Mesh) -> Ints:
    return _or_zeros(attributes.CORNER_VERTEX.read(mesh), (len(mesh.loops),), np.int32)


def triangle_vertices(mesh: Mesh) -> tuple[Ints, Ints]:
    """Return the (T, 3) vertices of the mesh's triangles, and the face that each belongs to."""
    corners, face = attributes.triangles_of(mesh)
    return corner_vertices(mesh)[corners], face


def _or_zeros(values: NDArray | None, shape: tuple[int, ...], dtype: type) -> NDArray:
    """Return zeros for missing values, because Blender drops some attributes that hold only zeros."""
    return np.zeros(shape, dtype) if values is None else values


def triangle_count(mesh: Mesh) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def engine_vertices(mesh: Mesh) -> int:
    """Return an upper bound on the vertices in a game engine, which splits them by normal, UV and material."""
    sizes = attributes.face_sizes(mesh)
    is_flat = face_values(mesh, attributes.SHARP).astype(bool)
    uvs = _or_zeros(attributes.UV.read(mesh), (len(mesh.loops), 2), np.float32).view(np.int64)[:, 0]
    points = corner_vertices(mesh).astype(np.int64) << 20 | face_values(mesh, attributes.SLOT).repeat(sizes)
    keys = np.stack((points, uvs))[:, ~is_flat.repeat(sizes)]
    keys = keys[:, np.lexsort(keys)]
    smooth = np.count_nonzero((keys[:, 1:] != keys[:, :-1]).any(axis=0)) + bool(keys.size)
    return int(smooth + 3 * (sizes[is_flat] - 2).sum())


def used_slots(mesh: Mesh) -> list[int]:
    """Return the material slots that faces show. A face whose index is past the end shows the last."""
    if not mesh.materials:
        return []
    slots = face_values(mesh, attributes.SLOT).clip(0, len(mesh.materials) - 1)
    return np.flatnonzero(np.bincount(slots)).tolist()
