"""One material for each terrain type, shared by all terrains."""

from math import sqrt
from typing import Any

import bpy

from ..world.terrain_types import TerrainType
from . import attributes
from .nodes import NodeAdder

WATER_SURFACE = TerrainType("water surface", "#2f8fbd")
_WATER_ALPHA = 0.6
# Solid view's light is dim; this brings its colours near the palette's.
_SOLID_VIEW_GAIN = 1.5
_TAG = "hex_terrain_type"
_SHADING = "Hex Terrain Shading"


def stands_for(material: Any, kind: TerrainType) -> bool:
    return material is not None and material.get(_TAG) == kind.name + kind.color


def material_for(kind: TerrainType) -> Any:
    for material in bpy.data.materials:
        if stands_for(material, kind) and material.library is None:
            return material
    # A line break in the name would start a new statement in OBJ and MTL files.
    material = bpy.data.materials.new("".join(each if each.isprintable() else " " for each in kind.name))
    material[_TAG] = kind.name + kind.color
    _paint(material, kind)
    return material


def _linear(color: str) -> tuple[float, ...]:
    channels = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return tuple(each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)


def _paint(material: Any, kind: TerrainType) -> None:
    color = _linear(kind.color)
    alpha, roughness = (_WATER_ALPHA, 0.25) if kind is WATER_SURFACE else (1.0, 0.9)
    material.diffuse_color = (*(min(each * _SOLID_VIEW_GAIN, 1) for each in color), alpha)
    material.roughness = roughness
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    surface = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    # The OBJ exporter reads the colour from this socket even though it is linked.
    surface.inputs["Base Color"].default_value = (*color, 1)
    surface.inputs["Roughness"].default_value = roughness
    surface.inputs["Alpha"].default_value = alpha
    if kind is WATER_SURFACE:
        material.surface_render_method = "BLENDED"
    else:
        surface.inputs["Specular IOR Level"].default_value = 0.1
    shading = tree.nodes.new("ShaderNodeGroup")
    shading.node_tree = _shading_group()
    shading.location = surface.location.x - 240, surface.location.y
    shading.inputs["Color"].default_value = (*color, 1)
    if kind is WATER_SURFACE:
        shading.inputs["Variation"].default_value = 0
    tree.links.new(shading.outputs["Color"], surface.inputs["Base Color"])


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
