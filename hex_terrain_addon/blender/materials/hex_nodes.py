"""Where a point lies in its cell, as shader nodes. The grid is regular and pointy, with cells of size one."""

from functools import reduce
from math import cos, pi, sin

from ...grid.layout import APOTHEM
from .. import attributes
from ..attributes import Attribute
from ..nodes.graphs.formulas import Draft, Socket
from .shading import shared_group


def attribute(draft: Draft, own: Attribute) -> Socket:
    node = draft.node("ShaderNodeAttribute", attribute_name=own.name)
    return draft.of(node, 1 if own.data_type == "FLOAT2" else 2)


def parts(vector: Socket) -> list[Socket]:
    node = vector.draft.node("ShaderNodeSeparateXYZ", vector)
    return [vector.draft.of(node, axis) for axis in range(3)]


def place(draft: Draft) -> Socket:
    return attribute(draft, attributes.GRID) + attribute(draft, attributes.PLACE)


def noise(position: Socket, scale: float, detail: float = 1.0) -> Socket:
    """Return values around 0, mostly within 0.25 of it."""
    node = position.draft.node("ShaderNodeTexNoise", position, noise_dimensions="2D")
    return position.draft.of(position.draft.set(node, scale=scale, detail=detail)) - 0.5


def from_centre(position: Socket) -> Socket:
    """Return the way from the nearest centre. The centres form two rectangular grids."""
    half = (APOTHEM, 1.5, 1.0)
    first, second = (
        each.math("WRAP", half, tuple(-n for n in half)) for each in (position, position - (*half[:2], 0.0))
    )
    return second.math("LENGTH").math("LESS_THAN", first.math("LENGTH")).mixed(first, second)


def inset(position: Socket) -> Socket:
    """Return 0 on a cell's border and 1 at its centre."""
    local = from_centre(position).math("ABSOLUTE")
    return local.dot((1 / APOTHEM, 0.0, 0.0)).math("MAXIMUM", local.dot((0.5 / APOTHEM, 1.0, 0.0))) * -1 + 1


def _side_distance(draft: Draft) -> None:
    bits, local = draft.takes("Sides", "A bit for each side"), from_centre(place(draft))
    distances = []
    for side in range(6):
        east, north = cos(side * pi / 3), sin(side * pi / 3)
        ahead = local.dot((east, north, 0.0)) - APOTHEM
        aside = (local.dot((-north, east, 0.0)).math("ABSOLUTE") - 0.5).math("MAXIMUM", 0)
        is_unset = (bits / 2 ** (side + 1)).math("FRACT").math("LESS_THAN", 0.5)
        distances.append(ahead * ahead + aside * aside + is_unset * 9)
    draft.gives("Distance", reduce(lambda least, each: least.math("MINIMUM", each), distances).math("SQRT"))


def distance_to(sides: Socket) -> Socket:
    """Return the distance to the nearest of the cell's sides whose bits are set, or at least 3 if none is."""
    group = shared_group("Hex Side Distance", _side_distance)
    return sides.draft.of(sides.draft.node("ShaderNodeGroup", sides, node_tree=group))
