"""The shader nodes of the ground: they read the mesh's attributes and hand them to the look's formula."""

from bpy.types import NodeTree, ShaderNodeGroup

from ...meshing.look.blends import SIDES, UNDER_WATER
from ...meshing.look.depths import DRY
from ...meshing.look.formulas import DIALS, Dial, GroundPoint, ground_color
from .. import attributes
from ..nodes.graphs.formulas import Draft, Socket
from ..typed import present, set_default
from .hex_nodes import attribute, distance_to, inset, parts, place, steepness
from .shading import OVER_WATER, SHADING, linear, shared_group


def shading_group() -> NodeTree:
    return shared_group(SHADING, _shading)


def add_blank_shading() -> None:
    """Give new materials a shading group with dials and no nodes, which is all that an export reads of it.

    Building the nodes takes longer than a small export. Call this inside `leaving_nothing`, if nothing will be drawn.
    """
    shared_group(SHADING, _sockets)


def is_blank(shading: ShaderNodeGroup) -> bool:
    """Return whether this node's group is the one from `add_blank_shading`."""
    return not any(node.type == "GROUP_OUTPUT" for node in present(shading.node_tree).nodes)


def _takes(draft: Draft, name: str, dial: Dial) -> Socket:
    if not isinstance(dial.default, str):
        return draft.takes(name, dial.help, dial.default, (0, 1))
    set_default(present(draft.tree.interface).new_socket(name, socket_type="NodeSocketColor"), linear(dial.default))
    return draft.input_named(name)


def _sockets(draft: Draft) -> tuple[dict[str, Socket], Socket]:
    dials = {name: _takes(draft, name, dial) for name, dial in DIALS.items()}
    over_water = draft.takes(OVER_WATER, "Filled in where a face is larger than a cell", 0.0, (0, 1))
    present(draft.tree.interface).new_socket("Color", in_out="OUTPUT", socket_type="NodeSocketColor")
    return dials, over_water


def _shading(draft: Draft) -> None:
    dials, over_water = _sockets(draft)
    # Interpolation leaves whole numbers a hair off.
    red_green, rest = (each.math("ROUND") for each in parts(attribute(draft, attributes.BLEND))[:2])
    white = draft.node("ShaderNodeTexWhiteNoise", noise_dimensions="1D")
    ground = GroundPoint(
        place(draft),
        height=parts(draft.of(draft.node("ShaderNodeTexCoord"), "Object"))[2],
        steepness=steepness(draft),
        depth=attribute(draft, attributes.DEPTH) - DRY,
        is_wet=rest.math("GREATER_THAN", UNDER_WATER - 0.5).math("MAXIMUM", over_water),
        inset=inset(draft),
        chance=draft.of(draft.set(white, w=attribute(draft, attributes.CELL).math("ROUND"))),
        blend_color=_unpacked(red_green, rest),
        blend_distance=distance_to(rest),
    )
    draft.node("NodeGroupOutput", ground_color(ground, dials))


def _unpacked(red_green: Socket, rest: Socket) -> Socket:
    red, blue = ((each / size).math("FLOOR") for each, size in ((red_green, 256), (rest, SIDES)))
    shades = [each / 255 for each in (red, red_green - red * 256, blue.math("MODULO", 256))]
    to_linear = [((each + 0.055) / 1.055).math("POWER", 2.4) for each in shades]
    return rest.draft.of(rest.draft.node("ShaderNodeCombineXYZ", *to_linear))
