"""What our shader node groups share: colours, finding them again, and fog."""

import bpy
from bpy.types import NodeTree

from ...base.colors import linear_of
from ...tactics.fog import EXPLORED, FOG_COLOR, FOG_SHARES, UNSEEN
from .. import attributes
from ..nodes.graphs.formulas import Draft, Recipe
from ..nodes.node_adder import NodeAdder, new_tree, tidy
from ..typed import custom

TAG = "hex_terrain_type"
SHADING = "Hex Terrain Shading"
OVER_WATER = "Over Water"  # an input of the ground's group
EDITION, PRESENT_EDITION = "hex_terrain_edition", 2  # the groups of release 0.6 and earlier have none


def linear(color: str) -> tuple[float, ...]:
    """Convert #rrggbb to linear RGBA with an alpha of 1."""
    return *linear_of(color), 1.0


def shared_group(name: str, recipe: Recipe) -> NodeTree:
    """Find or make a shader node group of ours. The user's changes to it apply to new terrains too."""
    for group in bpy.data.node_groups:
        own = custom(group)
        if (own.get(TAG), own.get(EDITION), group.library) == (name, PRESENT_EDITION, None):
            return group
    group = new_tree(name, "ShaderNodeTree")
    group[TAG], group[EDITION] = name, PRESENT_EDITION
    recipe(Draft(group))
    tidy(group)
    return group


def show_fog() -> None:
    """Make the shading darken fogged faces. It is added on first use, which also serves files from before fog."""
    for group in bpy.data.node_groups:
        if custom(group).get(TAG) != SHADING or group.library or attributes.FOG.name in group.nodes:
            continue
        add = NodeAdder(group)
        state = add("ShaderNodeAttribute", attribute_name=attributes.FOG.name, name=attributes.FOG.name).outputs[2]
        share = add.math("MINIMUM", add.math("MULTIPLY", state, FOG_SHARES[EXPLORED]), FOG_SHARES[UNSEEN])
        for output in [node for node in group.nodes if node.type == "GROUP_OUTPUT" and node.inputs[0].is_linked]:
            clear = output.inputs[0].links[0].from_socket
            fogged = add.vector("MULTIPLY_ADD", add.vector("SUBTRACT", FOG_COLOR, clear), share, clear)
            group.links.new(fogged, output.inputs[0])
        tidy(group)
