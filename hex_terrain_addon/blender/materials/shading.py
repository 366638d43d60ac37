"""The shader nodes that the terrain's materials share."""

from math import sqrt
from typing import cast

import bpy
import numpy as np
from bpy.types import Node, NodeSocket, NodeTree

from ...base.arrays import Floats
from ...base.colors import shades_of
from ...export.textures import OUTLINE_STRENGTH, OUTLINE_WIDTH, VARIATION
from ...tactics.fog import EXPLORED, UNSEEN
from .. import attributes
from ..nodes.node_adder import GroupSocket, NodeAdder, new_tree, tidy
from ..typed import custom, present, set_default

TAG = "hex_terrain_type"
_SHADING = "Hex Terrain Shading"
# The colour of fog, and how much of the ground's it replaces.
FOG_COLOR, FOG_SHARES = (0.012, 0.016, 0.028), {EXPLORED: 0.76, UNSEEN: 1.0}
_CLIFF, _SHALLOWS, _FOAM = "#8f7a62", "#52d0cc", "#f4fbfa"
# Of deep water, of the shallows and of foam.
WATER_ALPHAS = 0.8, 0.5, 0.9


def linear(color: str) -> tuple[float, ...]:
    """Convert #rrggbb to linear RGBA with an alpha of 1."""
    return *(each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shades_of(color)), 1.0


def to_srgb(shades: Floats) -> Floats:
    return np.where(shades <= 0.0031308, shades * 12.92, 1.055 * np.maximum(shades, 0) ** (1 / 2.4) - 0.055)


def show_fog() -> None:
    """Make the shading darken fogged faces. It is added on first use, which also serves files from before fog."""
    for group in bpy.data.node_groups:
        if custom(group).get(TAG) != _SHADING or group.library or attributes.FOG.name in group.nodes:
            continue
        add = NodeAdder(group)
        state = add("ShaderNodeAttribute", attribute_name=attributes.FOG.name, name=attributes.FOG.name).outputs[2]
        share = add.math("MINIMUM", add.math("MULTIPLY", state, FOG_SHARES[EXPLORED]), FOG_SHARES[UNSEEN])
        for output in [node for node in group.nodes if node.type == "GROUP_OUTPUT" and node.inputs[0].is_linked]:
            clear = output.inputs[0].links[0].from_socket
            fogged = add.vector("MULTIPLY_ADD", add.vector("SUBTRACT", FOG_COLOR, clear), share, clear)
            group.links.new(fogged, output.inputs[0])
        tidy(group)


def shading_group() -> NodeTree:
    """Return the shared node group that outlines cells, varies their colour a little and shows rock on cliffs."""
    for group in bpy.data.node_groups:
        if custom(group).get(TAG) == _SHADING and group.library is None:
            return group
    group = new_tree(_SHADING, "ShaderNodeTree")
    group[TAG] = _SHADING
    interface = present(group.interface)
    interface.new_socket("Color", in_out="OUTPUT", socket_type="NodeSocketColor")
    interface.new_socket("Color", in_out="INPUT", socket_type="NodeSocketColor")
    shares = {"Outline Width": OUTLINE_WIDTH, "Outline Strength": OUTLINE_STRENGTH, "Variation": VARIATION}
    for name, default in (*shares.items(), ("Cliffs", 0.85)):
        socket = cast(GroupSocket, interface.new_socket(name, in_out="INPUT", socket_type="NodeSocketFloat"))
        socket.default_value, socket.min_value, socket.max_value = default, 0, 1
    set_default(interface.new_socket("Cliff Color", socket_type="NodeSocketColor"), linear(_CLIFF))

    add = NodeAdder(group)
    color, width, strength, variation, cliffs, cliff_color = add("NodeGroupInput").outputs[:6]
    upness = add("ShaderNodeSeparateXYZ", add("ShaderNodeNewGeometry").outputs["Normal"]).outputs["Z"]
    strata = add("ShaderNodeTexNoise", noise_dimensions="1D")
    add.feed(strata.inputs["W"], add("ShaderNodeSeparateXYZ", add("ShaderNodeTexCoord").outputs["Object"]).outputs["Z"])
    set_default(strata.inputs["Scale"], 1.6)
    rock = add.vector("MULTIPLY", cliff_color, add.math("MULTIPLY_ADD", strata.outputs[0], 1.1, 0.45))
    color = add.mix(add("ShaderNodeMapRange", upness, 0.25, 0.45, cliffs, 0).outputs[0], color, rock)
    inset = add.math("SUBTRACT", 1, _distance_from_centre(add))
    on_border = add("ShaderNodeMapRange", inset, add.math("MULTIPLY", width, 0.5), width, strength, 0).outputs[0]
    cell = add("ShaderNodeAttribute", attribute_name=attributes.CELL.name).outputs[2]
    # Interpolation leaves the index a hair off, which white noise would turn into speckles.
    noise = add("ShaderNodeTexWhiteNoise", noise_dimensions="1D")
    group.links.new(add.math("ROUND", cell), noise.inputs["W"])
    tint = add.math("MULTIPLY_ADD", add.math("SUBTRACT", noise.outputs[0], 0.6), add.math("MULTIPLY", variation, 2), 1)
    brightness = add.math("MULTIPLY", tint, add.math("SUBTRACT", 1, on_border))
    add("NodeGroupOutput", add.vector("MULTIPLY", color, brightness))
    tidy(group)
    return group


def _distance_from_centre(add: NodeAdder) -> NodeSocket:
    """Add nodes that give 0 at a cell's centre and 1 on its border. The nearer of two grids of centres counts."""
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


def add_coast(tree: NodeTree, shading: Node, surface: Node) -> None:
    """Turn water pale and clear over the shallows, with ripples, and foam along the shore."""
    add = NodeAdder(tree)
    coast = add("ShaderNodeAttribute", attribute_name=attributes.COAST.name).outputs["Vector"]
    shallowness, shore, _ = add("ShaderNodeSeparateXYZ", coast).outputs
    ripples = add("ShaderNodeTexNoise", add("ShaderNodeAttribute", attribute_name=attributes.GRID.name).outputs[1])
    set_default(ripples.inputs["Scale"], 1.8)
    surf = add.math("MULTIPLY_ADD", ripples.outputs[0], 0.4, add.math("MINIMUM", shore, _distance_from_centre(add)))
    foam = add("ShaderNodeMapRange", surf, 0.93, 1.06, 0, 0.8).outputs[0]
    paleness = add.math("POWER", shallowness, 2)
    deep = add("ShaderNodeRGB", label="Deep Water").outputs[0]
    tree.links.new(add.mix(foam, add.mix(paleness, deep, linear(_SHALLOWS)), linear(_FOAM)), shading.inputs["Color"])
    alpha = add("ShaderNodeMapRange", paleness, 0, 1, *WATER_ALPHAS[:2]).outputs[0]
    tree.links.new(add("ShaderNodeMapRange", foam, 0, 1, alpha, WATER_ALPHAS[2]).outputs[0], surface.inputs["Alpha"])
    set_default(shading.inputs["Outline Strength"], 0.28)
    tidy(tree)
