"""Blender's objects as meshes that Godot draws many times."""

import hashlib
from typing import NamedTuple

import numpy as np
from bpy.types import Mesh, Object

from ....base.arrays import Floats, Ints
from ....export.formats.godot import meshes, shaders
from ....export.formats.godot.meshes import Patch
from ....export.formats.godot.values import Resource
from ....export.formats.godot.works import TO_GODOT
from ... import attributes
from ...instances.kits.surfaces import Surfaces
from ...instances.models import Model
from ...normals import corner_normals
from ...typed import mesh_of
from ..meshes.arrays import corner_vertices, face_values, positions_of
from ..meshes.evaluated_objects import evaluated_copy
from .materials import Materials


class Shape(NamedTuple):
    """The part of a model that has one material."""

    name: str  # which depends only on how it looks
    mesh: Resource
    picture: str
    positions: Floats  # (V, 3), in Blender's axes
    triangles: Ints


class Models:
    """Converts each object once."""

    def __init__(self, materials: Materials) -> None:
        self._materials = materials
        self._surfaces = Surfaces()
        self._of_object: dict[Object, list[tuple[Shape, Floats]]] = {}

    def shapes(self, model: Model) -> list[tuple[Shape, Floats]]:
        """Return a model's shapes, each with its (4, 4) matrix."""
        return [(shape, matrix @ within) for obj, matrix in model.pieces for shape, within in self._shapes_of(obj)]

    def _shapes_of(self, obj: Object) -> list[tuple[Shape, Floats]]:
        if obj not in self._of_object:
            placed: list[tuple[Mesh, Floats]] = []
            if obj.type == "MESH" and not obj.modifiers:
                placed = [(mesh_of(obj), np.eye(4)[None])]
            elif obj.type == "MESH":
                mesh, copies = evaluated_copy(obj, without=())
                placed = [(mesh, np.eye(4)[None]), *((each.mesh, each.matrices) for each in copies)]
            self._of_object[obj] = [
                (shape, matrix) for mesh, matrices in placed for shape in self.of_mesh(mesh) for matrix in matrices
            ]
        return self._of_object[obj]

    def of_mesh(self, mesh: Mesh) -> list[Shape]:
        if not len(mesh.polygons):
            return []
        corners, face = attributes.triangles_of(mesh)
        slot = face_values(mesh, attributes.SLOT)[face]
        positions = positions_of(mesh)[corner_vertices(mesh)]
        layer = mesh.uv_layers.active
        own_uvs = attributes.Attribute(layer.name, "FLOAT2", "CORNER").read(mesh) if layer else None
        # A row for each corner of each triangle: its position, normal, colour and UV.
        rows = np.zeros((len(face), 3, 11), np.float32)
        rows[..., :3] = positions[corners]
        rows[..., 3:6] = corner_normals(mesh)[corners]
        by_picture: dict[str, list[int]] = {}
        for number in np.unique(slot).tolist():
            finish = self._materials.finish(mesh.materials[number] if number < len(mesh.materials) else None)
            own = slot == number
            if finish.picture:
                uvs = positions[:, :2] if own_uvs is None or finish.repeats else own_uvs
                rows[own, :, 9:] = finish.mapped(uvs)[corners[own]]
            else:
                rows[own, :, 6:9] = self._surfaces.colors(mesh, corners[own], face[own])[:, None]
            by_picture.setdefault(finish.picture, []).append(number)
        return [_shape(rows[np.isin(slot, slots)], picture) for picture, slots in by_picture.items()]

    def material_of(self, picture: str) -> int:
        return self._materials.number_of(shaders.PLAIN, picture)


def _shape(corners: Floats, picture: str) -> Shape:
    """`corners` is (T, 3, 11). Equal ones become one vertex."""
    rows = corners.reshape(-1, corners.shape[2])
    _, first, index = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    positions, normals, colors, uvs = np.split(rows[first], (3, 6, 9), axis=1)
    colors = np.insert(np.rint(255 * colors.clip(0, 1)), 3, meshes.IS_INSTANCE, axis=1).astype(np.uint8)
    turn = TO_GODOT[:3, :3].T
    triangles = index.reshape(-1, 3)
    extra = np.zeros((len(first), 4))
    patch = Patch(triangles, positions @ turn, normals @ turn, colors, extra, uvs if picture else None)
    name = hashlib.sha256(rows.tobytes() + picture.encode(errors="replace")).hexdigest()[:10]
    return Shape(name, meshes.array_mesh([[patch]]), picture, positions, triangles)
