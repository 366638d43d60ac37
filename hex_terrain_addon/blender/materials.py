"""One material for each terrain type, shared by all terrains."""

from math import sqrt
from typing import Any

import bpy

from ..heights.colors import shades_of
from ..meshing.mesh_data import Look
from ..tactics.fog import EXPLORED, UNSEEN
from ..world.terrain_types import TerrainType
from . import attributes
from .nodes import NodeAdder

WATER_SURFACE = Look("water surface", "#2f8fbd")
_WATER_ALPHA = 0.6
# Solid view's light is dim; this brings its colours near the palette's.
_SOLID_VIEW_GAIN = 1.5
_TAG = "hex_terrain_type"
_SHADING = "Hex Terrain Shading"
# The colour of fog, and how much of the ground's it replaces.
FOG_COLOR, FOG_SHARES = (0.012, 0.016, 0.028), {EXPLORED: 0.76, UNSEEN: 1.0}


def look_of(kind: TerrainType) -> Look:
    return Look(kind.name, kind.color)


def is_ours(material: Any) -> bool:
    return material is not None and _TAG in material


def stands_for(material: Any, look: Look) -> bool:
    return material is not None and material.get(_TAG) == look.name + look.color


def material_of_type(kind: TerrainType) -> Any:
    return bpy.data.materials.get(kind.material) or material_for(look_of(kind))


def material_for(look: Look) -> Any:
    if (material := _existing(look)) is not None:
        return material
    # One that was left unused in another colour would otherwise hold on to the name.
    materials: Any = bpy.data.materials
    material = materials.get(_material_name(look))
    if not is_ours(material) or material.users or material.library:
        material = materials.new(_material_name(look))
        _add_nodes(material, look)
    material[_TAG] = look.name + look.color
    _set_color(material, look)
    return material


def restyled(material: Any, old: Look, new: Look, *, in_place: bool) -> Any:
    """With the user's other changes to it kept, and its other users left alone."""
    is_shared = not in_place or material.users - material.use_fake_user > 1 or material.library
    if (is_shared or new.name != old.name) and (existing := _existing(new)) is not None:
        return existing
    if is_shared:
        material = material.copy()
    material[_TAG] = new.name + new.color
    if new.name != old.name:
        material.name = _material_name(new)
    if new.color != old.color:
        _set_color(material, new)
    return material


def _linear(color: str) -> tuple[float, ...]:
    return tuple(each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shades_of(color))


def _existing(look: Look) -> Any:
    return next((each for each in bpy.data.materials if stands_for(each, look) and each.library is None), None)


def _material_name(look: Look) -> str:
    """A line break would start a new statement in OBJ and MTL files."""
    return "".join(each if each.isprintable() else " " for each in look.name)


def _set_color(material: Any, look: Look) -> None:
    color = _linear(look.color)
    material.diffuse_color[:3] = [min(each * _SOLID_VIEW_GAIN, 1) for each in color]
    for node in material.node_tree.nodes:
        if node.type == "BSDF_PRINCIPLED":  # the OBJ exporter reads this socket even though it is linked
            node.inputs["Base Color"].default_value = (*color, 1)
        elif node.type == "GROUP" and is_ours(node.node_tree):
            node.inputs["Color"].default_value = (*color, 1)


def _add_nodes(material: Any, look: Look) -> None:
    alpha, roughness = (_WATER_ALPHA, 0.25) if look is WATER_SURFACE else (1.0, 0.9)
    material.diffuse_color[3], material.roughness = alpha, roughness
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    surface = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    surface.inputs["Roughness"].default_value = roughness
    surface.inputs["Alpha"].default_value = alpha
    if look is WATER_SURFACE:
        material.surface_render_method = "BLENDED"
    else:
        surface.inputs["Specular IOR Level"].default_value = 0.1
    shading = tree.nodes.new("ShaderNodeGroup")
    shading.node_tree = _shading_group()
    shading.location = surface.location.x - 240, surface.location.y
    if look is WATER_SURFACE or not look.outlined:
        shading.inputs["Variation"].default_value = 0
    if not look.outlined:
        shading.inputs["Outline Strength"].default_value = 0
    tree.links.new(shading.outputs["Color"], surface.inputs["Base Color"])


def show_fog() -> None:
    """Make the shading darken fogged faces. It is added on first use, which also serves files from before fog."""
    groups: Any = bpy.data.node_groups
    for group in groups:
        if group.get(_TAG) != _SHADING or group.library or attributes.FOG.name in group.nodes:
            continue
        add = NodeAdder(group)
        state = add("ShaderNodeAttribute", attribute_name=attributes.FOG.name, name=attributes.FOG.name).outputs[2]
        share = add.math("MINIMUM", add.math("MULTIPLY", state, FOG_SHARES[EXPLORED]), FOG_SHARES[UNSEEN])
        for output in [node for node in group.nodes if node.type == "GROUP_OUTPUT" and node.inputs[0].is_linked]:
            clear = output.inputs[0].links[0].from_socket
            fogged = add.vector("MULTIPLY_ADD", add.vector("SUBTRACT", FOG_COLOR, clear), share, clear)
            group.links.new(fogged, output.inputs[0])
            output.location.x = fogged.node.location.x + 200


def _shading_group() -> Any:
    """Darkens a colour along the cell borders and varies it a little from cell to cell."""
    groups: Any = bpy.data.node_groups
    for group in groups:
        if group.get(_TAG) == _SHADING and group.library is None:
            return group
    group = groups.new(_SHADING, "ShaderNodeTree")
    group[_TAG] = _SHADING
    group.interface.new_socket("Color", in_out="OUTPUT", socket_type="NodeSocketColor")
    group.interface.new_socket("Color", in_out="INPUT", socket_type="NodeSocketColor")
    for name, default in (("Outline Width", 0.08), ("Outline Strength", 0.5), ("Variation", 0.14)):
        socket = group.interface.new_socket(name, in_out="INPUT", socket_type="NodeSocketFloat")
        socket.default_value, socket.min_value, socket.max_value = default, 0, 1

    add = NodeAdder(group)
    color, width, strength, variation = add("NodeGroupInput").outputs[:4]
    inset = add.math("SUBTRACT", 1, _distance_from_centre(add))
    on_border = add("ShaderNodeMapRange", inset, add.math("MULTIPLY", width, 0.5), width, strength, 0).outputs[0]
    cell = add("ShaderNodeAttribute", attribute_name=attributes.CELL.name).outputs[2]
    # Interpolation leaves the index a hair off, which white noise would turn into speckles.
    noise = add("ShaderNodeTexWhiteNoise", noise_dimensions="1D")
    group.links.new(add.math("ROUND", cell), noise.inputs["W"])
    tint = add.math("MULTIPLY_ADD", add.math("SUBTRACT", noise.outputs[0], 0.6), add.math("MULTIPLY", variation, 2), 1)
    brightness = add.math("MULTIPLY", tint, add.math("SUBTRACT", 1, on_border))
    add("NodeGroupOutput", add.vector("MULTIPLY", color, brightness))
    return group


def _distance_from_centre(add: NodeAdder) -> Any:
    """0 at a cell's centre and 1 on its border. The centres form two rectangular grids; the nearer one counts."""
    position = add("ShaderNodeAttribute", attribute_name=attributes.GRID.name).outputs["Vector"]
    half = (sqrt(3) / 2, 1.5, 1)
    on_even_row = add.vector("ABSOLUTE", add.vector("WRAP", position, half, tuple(-each for each in half)))
    distances = []
    for local in (on_even_row, add.vector("SUBTRACT", half, on_even_row)):
        east, slanted = (
            add("ShaderNodeVectorMath", local, normal, operation="DOT_PRODUCT").outputs["Value"]
            for normal in ((2 / sqrt(3), 0, 0), (1 / sqrt(3), 1, 0))
        )
        distances.append(add.math("MAXIMUM", east, slanted))
    return add.math("MINIMUM", *distances)
