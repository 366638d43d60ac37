"""What a mesh file holds of one terrain or one chunk, and moving that into the file's space."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...meshing.build import MeshStats
from ...meshing.smooth_chunk import SeamNormals
from .. import attributes
from ..instancing import modifiers_of
from ..nodes import NodeAdder
from .scratch import unused_name

_SKEW = 1e-4


@dataclass(eq=False)
class Copies:
    """Instances of one mesh; `matrices` is (M, 4, 4)."""

    name: str
    mesh: Any
    matrices: NDArray


@dataclass(eq=False)
class Piece:
    mesh: Any
    stats: MeshStats
    preset: str
    seam_normals: SeamNormals | None = None


@dataclass(eq=False)
class Bundle:
    """Its meshes are scratch copies. `levels` runs from the finest down."""

    name: str
    levels: list[Piece]
    copies: list[Copies] = field(default_factory=list)
    collision: Piece | None = None

    @property
    def pieces(self) -> list[Piece]:
        return [*self.levels, *filter(None, [self.collision])]

    def move(self, matrix: NDArray) -> None:
        for piece in self.pieces:
            _move_piece(piece, matrix)
        self.copies = [part for each in self.copies for part in _moved_copies(each, matrix)]


def evaluated_copy(obj: Any, *, without: tuple[str, ...], joined: bool = False) -> tuple[Any, list[Copies]]:
    """Its mesh after the modifiers, but for those of ours for these purposes, and its instances, in its own space."""
    data: Any = bpy.data
    scene, double = data.scenes.new(unused_name()), obj.copy()
    scene.frame_current, double.hide_viewport = getattr(bpy.context.scene, "frame_current", 1), False
    for modifier in modifiers_of(double, *without):
        double.modifiers.remove(modifier)
    if joined:
        add = NodeAdder(data.node_groups.new(unused_name(), "GeometryNodeTree"))
        add("NodeGroupOutput", add("GeometryNodeRealizeInstances", add.geometry_input()).outputs[0])
        double.modifiers.new(unused_name(), "NODES").node_group = add.tree
    scene.collection.objects.link(double)
    scene.view_layers[0].update()
    graph = scene.view_layers[0].depsgraph
    result = double.evaluated_get(graph)
    mesh = data.meshes.new_from_object(result, preserve_all_data_layers=bool(obj.data.shape_keys), depsgraph=graph)
    copies = _instances(graph, np.linalg.pinv(np.array(result.matrix_world, np.float64)))
    data.batch_remove([scene, double])
    return mesh, copies


def _instances(graph: Any, to_own_space: NDArray) -> list[Copies]:
    found: dict[int, tuple[str, Any, list[Any]]] = {}
    for each in graph.object_instances:
        if each.is_instance and each.object.type == "MESH" and len(each.object.data.polygons):
            if (key := each.object.data.as_pointer()) not in found:
                found[key] = each.object.data.name, bpy.data.meshes.new_from_object(each.object), []
            found[key][2].append(each.matrix_world.copy())
    return [Copies(name, mesh, to_own_space @ np.array(matrices)) for name, mesh, matrices in found.values()]


def positions_of(mesh: Any) -> NDArray:
    return _or_zeros(attributes.POSITION.read(mesh), (len(mesh.vertices), 3), np.float32)


def face_values(mesh: Any, attribute: attributes.Attribute) -> NDArray:
    return _or_zeros(attribute.read(mesh), (len(mesh.polygons),), np.int32)


def corner_vertices(mesh: Any) -> NDArray:
    return _or_zeros(attributes.CORNER_VERTEX.read(mesh), (len(mesh.loops),), np.int32)


def _or_zeros(values: NDArray | None, shape: tuple[int, ...], dtype: type) -> NDArray:
    """Blender drops some attributes that hold nothing else."""
    return np.zeros(shape, dtype) if values is None else values


def triangle_count(mesh: Any) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def engine_vertices(mesh: Any) -> int:
    """At most. An engine needs a vertex for each normal, UV and material that meet at one of Blender's."""
    sizes, is_flat = attributes.face_sizes(mesh), face_values(mesh, attributes.SHARP).astype(bool)
    uvs = _or_zeros(attributes.UV.read(mesh), (len(mesh.loops), 2), np.float32).view(np.int64)[:, 0]
    points = corner_vertices(mesh).astype(np.int64) << 20 | face_values(mesh, attributes.SLOT).repeat(sizes)
    keys = np.stack((points, uvs))[:, ~is_flat.repeat(sizes)]
    keys = keys[:, np.lexsort(keys)]
    smooth = np.count_nonzero((keys[:, 1:] != keys[:, :-1]).any(axis=0)) + bool(keys.size)
    return int(smooth + 3 * (sizes[is_flat] - 2).sum())


def _transform(mesh: Any, matrix: NDArray) -> None:
    if not np.array_equal(matrix, np.eye(4)):
        attributes.POSITION.write(mesh, positions_of(mesh) @ matrix[:3, :3].T + matrix[:3, 3])
        mesh.update()
    if np.linalg.det(matrix[:3, :3]) < 0:
        mesh.flip_normals()


def _move_piece(piece: Piece, matrix: NDArray) -> None:
    mesh, seams = piece.mesh, piece.seam_normals
    normals = seams.at(positions_of(mesh), matrix[:3, :3]) if seams else None
    _transform(mesh, matrix)
    if normals is not None:
        is_smooth = ~face_values(mesh, attributes.SHARP).astype(bool).repeat(attributes.face_sizes(mesh))
        # Zeros leave Blender's own normal.
        mesh.normals_split_custom_set((normals[corner_vertices(mesh)] * is_smooth[:, None]).tolist())


def _moved_copies(copies: Copies, matrix: NDArray) -> list[Copies]:
    """A node in a file cannot be skewed, so an instance that is gets a mesh of its own."""
    matrices = matrix @ copies.matrices
    axes = matrices[:, :3, :3] / np.maximum(np.linalg.norm(matrices[:, :3, :3], axis=1, keepdims=True), 1e-300)
    is_skewed = np.abs(np.triu(axes.transpose(0, 2, 1) @ axes, 1)).max(axis=(1, 2)) > _SKEW
    result = [Copies(copies.name, copies.mesh, matrices[~is_skewed])] * (not is_skewed.all())
    for each in matrices[is_skewed]:
        place, skew = np.array(Matrix.Translation(each[:3, 3])), each.copy()
        skew[:3, 3] = 0
        result.append(Copies(copies.name, copies.mesh.copy(), place[None]))
        _transform(result[-1].mesh, skew)
    return result
