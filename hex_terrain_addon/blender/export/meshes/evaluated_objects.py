"""Objects as they would be if they showed. Blender does not keep a disabled or excluded one up to date."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import attributes
from ...instances.modifiers import SCENERY, TILE_KIT, modifiers_of
from ...nodes.node_adder import NodeAdder
from ...scratch import scene_of, unused_name
from .bundles import Copies

_WITH_BOUNDS = ("MESH", "CURVE", "SURFACE", "FONT", "META", "LATTICE")


@contextmanager
def _showing(doubles: Sequence[Any]) -> Iterator[Any]:
    """Yield a dependency graph of these copies, and then remove them."""
    try:
        for each in doubles:
            each.hide_viewport = False
        with scene_of(doubles) as scene:
            yield scene.view_layers[0].depsgraph
    finally:
        bpy.data.batch_remove(doubles)


def world_matrix(obj: Any) -> NDArray:
    double = obj.copy()
    double.modifiers.clear()
    with _showing([double]) as graph:
        return np.array(double.evaluated_get(graph).matrix_world, np.float64)


def world_corners(objects: Sequence[Any]) -> NDArray:
    """(n, 3): of the boxes around their shapes and their instances."""
    with _showing([each.copy() for each in objects]) as graph:
        boxes = [
            np.insert(np.array(each.object.bound_box), 3, 1, axis=1) @ np.array(each.matrix_world)[:3].T
            for each in graph.object_instances
            if each.object.type in _WITH_BOUNDS
        ]
    return np.reshape(boxes, (-1, 3))


def evaluated_copy(obj: Any, *, without: tuple[str, ...], joined: bool = False) -> tuple[Any, list[Copies]]:
    """Its mesh after the modifiers, but for those of ours for these purposes, and its instances, in its own space."""
    data: Any = bpy.data
    double = obj.copy()
    for modifier in modifiers_of(double, *without):
        double.modifiers.remove(modifier)
    if joined:
        add = NodeAdder(data.node_groups.new(unused_name(), "GeometryNodeTree"))
        add("NodeGroupOutput", add("GeometryNodeRealizeInstances", add.geometry_input()).outputs[0])
        double.modifiers.new(unused_name(), "NODES").node_group = add.tree
    with _showing([double]) as graph:
        result = double.evaluated_get(graph)
        mesh = data.meshes.new_from_object(result, preserve_all_data_layers=bool(obj.data.shape_keys), depsgraph=graph)
        copies = _instances(graph, np.linalg.pinv(np.array(result.matrix_world, np.float64)))
    _take_object_materials(obj, mesh)
    if joined:
        _fill_layers(mesh)
    return mesh, copies


def _take_object_materials(obj: Any, mesh: Any) -> None:
    for index, slot in enumerate(obj.material_slots[: len(mesh.materials)]):
        if slot.link == "OBJECT":
            mesh.materials[index] = slot.material


def kit_tiles(obj: Any) -> list[Copies]:
    """The instances of its tile kit, without its scenery."""
    return evaluated_copy(obj, without=(SCENERY,))[1] if modifiers_of(obj, TILE_KIT) else []


def parented_to(obj: Any) -> list[Any]:
    """The objects under it that would show in a render."""
    return [each for each in obj.children_recursive if not each.hide_render]


def parented_models(obj: Any, own_transform: NDArray) -> list[Copies]:
    """Their meshes after their modifiers, and their instances, in its own space."""
    if not (children := parented_to(obj)):
        return []
    doubles, to_own_space, models = [each.copy() for each in children], np.linalg.pinv(own_transform), []
    with _showing(doubles) as graph:
        for child, double in zip(children, doubles, strict=True):
            result = double.evaluated_get(graph)
            if child.type == "MESH" and len(result.data.polygons):
                _take_object_materials(child, mesh := bpy.data.meshes.new_from_object(result))
                models.append(Copies(child.data.name, mesh, to_own_space @ np.array([result.matrix_world]), child.name))
        return models + _instances(graph, to_own_space)


def _instances(graph: Any, to_own_space: NDArray) -> list[Copies]:
    found: dict[int, tuple[str, Any, list[Any]]] = {}
    for each in graph.object_instances:
        if each.is_instance and each.object.type == "MESH" and len(each.object.data.polygons):
            if (key := each.object.data.as_pointer()) not in found:
                found[key] = each.object.data.name, bpy.data.meshes.new_from_object(each.object), []
            found[key][2].append(each.matrix_world.copy())
    return [Copies(name, mesh, to_own_space @ np.array(matrices)) for name, mesh, matrices in found.values()]


def _fill_layers(mesh: Any) -> None:
    """Joining matches layers by name, and leaves zeros where a part had none: no texture, or black."""
    uvs = attributes.UV.read(mesh)
    for name in [each.name for each in mesh.uv_layers if each.name != attributes.UV.name]:
        own = attributes.Attribute(name, "FLOAT2", "CORNER").read(mesh)
        if uvs is not None and own is not None:
            attributes.UV.write(mesh, uvs := np.where(uvs.any(axis=1, keepdims=True), uvs, own))
    for layer in mesh.color_attributes:
        colors = np.empty((len(layer.data), 4), np.float32)
        layer.data.foreach_get("color", colors.ravel())
        colors[~colors.any(axis=1)] = 1
        layer.data.foreach_set("color", colors.ravel())
