"""A Geometry Nodes modifier that puts instances on a terrain, from the points of an object that is in no scene."""

from collections.abc import Callable, Mapping, Sequence

import bpy
from bpy.types import Mesh, NodesModifier, NodeTree, Object
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints
from .. import attributes
from ..attributes import Attribute
from ..nodes.node_adder import NodeAdder, new_nodes_modifier, new_tree, tidy
from ..typed import custom, default_of

SCENERY, TILE_KIT, PLACED = INSTANCES = "Hex Scenery", "Hex Tile Kit", "Hex Placed"
REVEAL, NO_BORDERS = FOR_PICTURES = "Hex Reveal", "Hex No Borders"  # they come last, and no export has them
_TAG = "hex_terrain_instances"
_POINTS = "hex_terrain_points"
HELPER = "hex_terrain_helper"
_MODEL = Attribute("model", "INT", "POINT")
_TRANSFORM = Attribute("transform", "FLOAT4X4", "POINT")


def new_helper(name: str, role: str) -> Object:
    """Make an object with an empty mesh for nodes to read. It never renders, even if Append puts it in the scene."""
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj[HELPER] = role
    obj.hide_render = True
    return obj


def put_helpers_away() -> None:
    for collection in [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]:
        for obj in [each for each in collection.objects if custom(each).get(HELPER) and each.hide_render]:
            if collection.is_editable:
                collection.objects.unlink(obj)


def modifiers_of(obj: Object, *purposes: str) -> list[NodesModifier]:
    with_nodes = (each for each in obj.modifiers if isinstance(each, NodesModifier))
    return [each for each in with_nodes if each.node_group and custom(each.node_group).get(_TAG) in purposes]


def _objects_of(mesh: Mesh) -> list[Object]:
    return [obj for obj in bpy.data.objects if obj.data == mesh and obj.is_editable]


def _tagged_group(purpose: str) -> NodeTree:
    group = new_tree(purpose)
    group[_TAG] = purpose
    return group


def shared_group(purpose: str, add_nodes: Callable[[NodeTree], None]) -> NodeTree:
    """Find or make the one group that serves every terrain for this purpose."""
    for group in bpy.data.node_groups:
        if custom(group).get(_TAG) == purpose and group.library is None:
            return group
    group = _tagged_group(purpose)
    add_nodes(group)
    tidy(group)
    return group


def _new_modifier(obj: Object, purpose: str) -> NodesModifier:
    later = [obj.modifiers.find(each.name) for each in modifiers_of(obj, *FOR_PICTURES)]
    modifier = new_nodes_modifier(obj, purpose)
    if later:
        obj.modifiers.move(len(obj.modifiers) - 1, min(later))
    return modifier


def show_instances(
    mesh: Mesh, purpose: str, models: Sequence[Object], model: Ints, matrix: Floats, values: Mapping[Attribute, NDArray]
) -> None:
    """Put instances on the terrain. Each has an index into `models`, a (4, 4) `matrix`, and `values` of its own."""
    objects = _objects_of(mesh)
    put_helpers_away()
    modifiers = [(modifiers_of(obj, purpose) or [_new_modifier(obj, purpose)])[0] for obj in objects]
    groups = [each.node_group for each in modifiers]
    # A duplicated terrain shares the group and its points until one of the two changes.
    group = next((each for each in groups if each and each.users == groups.count(each) and each.is_editable), None)
    if group is None or not custom(group).get(_POINTS) or group[_POINTS].users > 2:
        group = _new_group(purpose)
    shown = [default_of(node.inputs[0]) for node in group.nodes if node.type == "OBJECT_INFO"]
    if shown != [group[_POINTS], *models]:
        _add_nodes(group, models, sinks=purpose == TILE_KIT)
    for modifier in modifiers:
        if modifier.node_group != group:
            modifier.node_group = group
    _remove_unused(groups)
    points = group[_POINTS].data
    points.clear_geometry()
    points.vertices.add(len(model))
    attributes.POSITION.write(points, matrix[:, :3, 3])
    _MODEL.write(points, model)
    _TRANSFORM.write(points, matrix.transpose(0, 2, 1))  # Blender keeps a matrix column by column
    for layer, each in values.items():
        layer.write(points, each)
    points.update()


def remove_instances(mesh: Mesh, *purposes: str) -> None:
    groups = []
    for obj in _objects_of(mesh):
        for modifier in modifiers_of(obj, *purposes):
            groups.append(modifier.node_group)
            obj.modifiers.remove(modifier)
    _remove_unused(groups)


def _remove_unused(groups: list[NodeTree | None]) -> None:
    for group in {each for each in groups if each and not each.users}:
        points = custom(group).get(_POINTS)
        unused = [group]
        if points and points.users <= 2:
            unused += [points, points.data]
        bpy.data.batch_remove(unused)


def _new_group(purpose: str) -> NodeTree:
    group = _tagged_group(purpose)
    group[_POINTS] = new_helper(f"{purpose} Points", purpose)
    return group


def _add_nodes(group: NodeTree, models: Sequence[Object], *, sinks: bool) -> None:
    group.nodes.clear()
    add = NodeAdder(group)
    ground = add.geometry_input()
    if sinks:
        down = add("ShaderNodeCombineXYZ", 0, 0, add.math("MULTIPLY", add.attribute(attributes.SINK), -1)).outputs[0]
        node = add("GeometryNodeSetPosition", ground, label="Make Room for the Tiles")
        group.links.new(down, node.inputs["Offset"])
        ground = node.outputs[0]
    points = add("GeometryNodeObjectInfo", group[_POINTS]).outputs["Geometry"]
    placed = add("GeometryNodeJoinGeometry")
    model = add.attribute(_MODEL)
    for index, obj in enumerate(models):
        # Its geometry, not the object as an instance: Blender keeps such an instance after the object is deleted.
        shape = add("GeometryNodeObjectInfo", obj).outputs["Geometry"]
        copies = add("GeometryNodeInstanceOnPoints", points, add.math("COMPARE", model, index, 0.5), shape)
        group.links.new(copies.outputs[0], placed.inputs[0])
    moved = add("GeometryNodeSetInstanceTransform", placed.outputs[0], True, add.attribute(_TRANSFORM))
    joined = add("GeometryNodeJoinGeometry", moved.outputs[0])
    group.links.new(ground, joined.inputs[0])
    add("NodeGroupOutput", joined.outputs[0])
    tidy(group)
