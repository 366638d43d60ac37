"""Objects as they would be if they showed. Blender does not keep a disabled or excluded one up to date."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

import bpy
import numpy as np
from bpy.types import ID, Depsgraph, FloatColorAttribute, Mesh, NodeSocket, Object

from ....base.arrays import Floats
from ... import attributes
from ...instances.modifiers import FOR_PICTURES, PLACED, SCENERY, TILE_KIT, modifiers_of
from ...nodes.node_adder import NodeAdder, new_nodes_modifier, new_tree
from ...scratch import scene_of, unused_name
from ...typed import mesh_of, present
from .bundles import Copies

_WITH_BOUNDS = ("MESH", "CURVE", "SURFACE", "FONT", "META", "LATTICE")


@contextmanager
def _showing(doubles: Sequence[Object]) -> Iterator[Depsgraph]:
    """Yield a dependency graph of these copies, and then remove them."""
    try:
        for each in doubles:
            each.hide_viewport = False
        with scene_of(doubles) as scene:
            yield present(scene.view_layers[0].depsgraph)
    finally:
        bpy.data.batch_remove(doubles)


def world_matrix(obj: Object) -> Floats:
    if not (obj.parent or obj.constraints or obj.animation_data or obj.rigid_body):
        return np.array(obj.matrix_basis, np.float64)
    double = obj.copy()
    double.modifiers.clear()
    with _showing([double]) as graph:
        return np.array(double.evaluated_get(graph).matrix_world, np.float64)


def world_corners(objects: Sequence[Object]) -> Floats:
    """Return the (n, 3) world corners of the bounding boxes of the objects and their instances."""
    with _showing([each.copy() for each in objects]) as graph:
        boxes = [
            np.insert(np.array(present(each.object).bound_box), 3, 1, axis=1) @ np.array(each.matrix_world)[:3].T
            for each in graph.object_instances
            if present(each.object).type in _WITH_BOUNDS
        ]
    return np.reshape(boxes, (-1, 3))


def evaluated_copy(obj: Object, *, without: tuple[str, ...], joined: bool = False) -> tuple[Mesh, list[Copies]]:
    """Return the object's evaluated mesh and instances in its own space, skipping our modifiers named in `without`."""
    double = obj.copy()
    for modifier in modifiers_of(double, *without, *FOR_PICTURES):
        double.modifiers.remove(modifier)
    if joined:
        add = NodeAdder(new_tree(unused_name()))
        add("NodeGroupOutput", _realized(add))
        new_nodes_modifier(double, unused_name()).node_group = add.tree
    with _showing([double]) as graph:
        result = double.evaluated_get(graph)
        mesh = bpy.data.meshes.new_from_object(
            result, preserve_all_data_layers=bool(mesh_of(obj).shape_keys), depsgraph=graph
        )
        copies = _instances(graph, np.linalg.pinv(np.array(result.matrix_world, np.float64)))
    _take_object_materials(obj, mesh)
    if joined:
        _fill_layers(mesh)
    return mesh, copies


def _realized(add: NodeAdder) -> NodeSocket:
    """The instances' own copies of the faces' attributes would move those to the vertices."""
    parts = add("GeometryNodeSeparateComponents", add.geometry_input())
    instances = parts.outputs["Instances"]
    for each in (attributes.CELL, attributes.Q, attributes.R, attributes.TYPE, attributes.HEIGHT):
        node = add("GeometryNodeRemoveAttribute", instances)
        add.feed(node.inputs["Name"], each.name)
        instances = node.outputs[0]
    joined = add("GeometryNodeJoinGeometry", instances)
    add.tree.links.new(parts.outputs["Mesh"], joined.inputs[0])
    return add("GeometryNodeRealizeInstances", joined.outputs[0]).outputs[0]


def _take_object_materials(obj: Object, mesh: Mesh) -> None:
    for index, slot in enumerate(obj.material_slots[: len(mesh.materials)]):
        if slot.link == "OBJECT":
            mesh.materials[index] = slot.material


def kit_tiles(obj: Object) -> list[Copies]:
    """Return the instances of the terrain's tile kit, without its scenery."""
    return evaluated_copy(obj, without=(SCENERY, PLACED))[1] if modifiers_of(obj, TILE_KIT) else []


def parented_to(obj: Object) -> list[Object]:
    """Return the object's descendants that would show in a render."""
    return [each for each in obj.children_recursive if not each.hide_render]


def parented_models(obj: Object, own_transform: Floats) -> list[Copies]:
    """Return the evaluated meshes and instances of the terrain's descendants, in the terrain's own space."""
    if not (children := parented_to(obj)):
        return []
    doubles = [each.copy() for each in children]
    to_own_space = np.linalg.pinv(own_transform)
    models = []
    with _showing(doubles) as graph:
        for child, double in zip(children, doubles, strict=True):
            result = double.evaluated_get(graph)
            if child.type == "MESH" and len(mesh_of(result).polygons):
                _take_object_materials(child, mesh := bpy.data.meshes.new_from_object(result))
                models.append(
                    Copies(mesh_of(child).name, mesh, to_own_space @ np.array([result.matrix_world]), child.name)
                )
        return models + _instances(graph, to_own_space)


def _instances(graph: Depsgraph, to_own_space: Floats) -> list[Copies]:
    """Return the instances of each mesh that has faces. There may be 100,000, so the loop does little for each."""
    meshes: dict[ID | None, tuple[str, Mesh] | None] = {None: None}
    numbers: dict[ID | None, list[float]] = defaultdict(list)  # numpy is slow to read a Matrix itself
    for each in graph.object_instances:
        obj = present(each.object)
        data = obj.data if each.is_instance and obj.type == "MESH" else None
        if data not in meshes:
            has_faces = len(mesh_of(obj).polygons)
            meshes[data] = (mesh_of(obj).name, bpy.data.meshes.new_from_object(obj)) if has_faces else None
        first, second, third, fourth = each.matrix_world[:]
        numbers[data] += first[:] + second[:] + third[:] + fourth[:]
    found = {data: mesh for data, mesh in meshes.items() if mesh}
    return [Copies(*mesh, to_own_space @ np.reshape(numbers[data], (-1, 4, 4))) for data, mesh in found.items()]


def _fill_layers(mesh: Mesh) -> None:
    """Fill the UVs and colours that joining left at zero, where a part had no layer of that name."""
    uvs = attributes.UV.read(mesh)
    for name in [each.name for each in mesh.uv_layers if each.name != attributes.UV.name]:
        own = attributes.Attribute(name, "FLOAT2", "CORNER").read(mesh)
        if uvs is not None and own is not None:
            attributes.UV.write(mesh, uvs := np.where(uvs.any(axis=1, keepdims=True), uvs, own))
    for layer in cast(Iterable[FloatColorAttribute], mesh.color_attributes):
        colors = np.empty((len(layer.data), 4), np.float32)
        layer.data.foreach_get("color", colors.ravel())
        colors[~colors.any(axis=1)] = 1
        layer.data.foreach_set("color", colors.ravel())
