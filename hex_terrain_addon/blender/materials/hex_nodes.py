"""Where a point lies in its cell, as shader nodes. The grid is regular and pointy, with cells of size one."""

from ...grid.layout import APOTHEM
from ...meshing.look.formulas import CellPoint, inset_of, side_distance
from .. import attributes
from ..attributes import Attribute
from ..nodes.graphs.formulas import Draft, Socket
from .shading import shared_group

_SIDE_DISTANCE = "Hex Side Distance"


def attribute(draft: Draft, own: Attribute) -> Socket:
    node = draft.node("ShaderNodeAttribute", attribute_name=own.name)
    return draft.of(node, 1 if own.data_type == "FLOAT2" else 2)


def parts(vector: Socket) -> list[Socket]:
    node = vector.draft.node("ShaderNodeSeparateXYZ", vector)
    return [vector.draft.of(node, axis) for axis in range(3)]


def position(draft: Draft) -> Socket:
    return attribute(draft, attributes.GRID) + attribute(draft, attributes.PLACE)


# In quotes, or typing's cache would keep Socket, and with it bpy, until Python has all but shut down. The bpy 4.2
# module crashes if it is freed that late.
def place(draft: Draft) -> "CellPoint[Socket]":
    x, y, _ = parts(position(draft))
    return CellPoint(x, y, _noise)


def steepness(draft: Draft) -> Socket:
    return parts(draft.of(draft.node("ShaderNodeNewGeometry"), "Normal"))[2] * -1 + 1


def _noise(x: Socket, y: Socket, octaves: int) -> Socket:
    draft = x.draft
    node = draft.node("ShaderNodeTexNoise", draft.of(draft.node("ShaderNodeCombineXYZ", x, y)), noise_dimensions="2D")
    return draft.of(draft.set(node, scale=1.0, detail=octaves)) - 0.5


def from_centre(position: Socket) -> Socket:
    """Return the way from the nearest centre. The centres form two rectangular grids."""
    half = (APOTHEM, 1.5, 1.0)
    first, second = (
        each.math("WRAP", half, tuple(-n for n in half)) for each in (position, position - (*half[:2], 0.0))
    )
    return second.math("LENGTH").math("LESS_THAN", first.math("LENGTH")).mixed(first, second)


def inset(draft: Draft) -> Socket:
    """Return 0 on a cell's border and 1 at its centre. It is 1 all over a terrain that has no outlines."""
    return inset_of(*parts(from_centre(attribute(draft, attributes.GRID)))[:2])


def _side_distance(draft: Draft) -> None:
    bits = draft.takes("Sides", "A bit for each side")
    x, y, _ = parts(from_centre(position(draft)))

    def is_unset(side: int) -> Socket:
        return (bits / 2 ** (side + 1)).math("FRACT").math("LESS_THAN", 0.5)

    draft.gives("Distance", side_distance(x, y, is_unset))


def distance_to(sides: Socket) -> Socket:
    """Return the distance to the nearest of the cell's sides whose bits are set, or at least 3 if none is."""
    group = shared_group(_SIDE_DISTANCE, _side_distance)
    return sides.draft.of(sides.draft.node("ShaderNodeGroup", sides, node_tree=group))
