"""The shader nodes of the water's surface and of rivers, and the soft edges of ribbons."""

from bpy.types import Node, NodeTree

from ...meshing.look.coasts import AT_WALLS, OVER_LAND
from .. import attributes
from ..nodes.graphs.formulas import Draft, Socket
from ..nodes.node_adder import tidy
from .ground_nodes import FOAM
from .hex_nodes import attribute, distance_to, noise, parts, place
from .shading import rgb

_SHALLOWS, _BANK = rgb("#58ccd4"), rgb("#b9a678")
WATER_ALPHAS = 0.72, 0.3, 0.85  # of deep water, of the shallows and of foam
_WAVES = (0.2, 0.03), (0.46, 0.022)  # in cell sizes: how far from the land each band lies, and half its width


def add_water(tree: NodeTree, shading: Node, surface: Node) -> None:
    """Make water pale and clear over the shallows, with ripples, and bands of waves along the shore."""
    draft = Draft(tree)
    here, (shallowness, shores, _) = place(draft), parts(attribute(draft, attributes.COAST))
    shores = (shores * -1).math("ROUND")
    at_walls = shores.math("GREATER_THAN", AT_WALLS - 0.5)
    is_open = shores.math("MODULO", AT_WALLS).math("LESS_THAN", OVER_LAND - 0.5)
    from_land, bend = distance_to(shores), noise(here, 1.5)

    foam = (from_land + bend * 0.12).eased((0.07, 0.12), (1, 0)) * at_walls
    for number, (distance, half) in enumerate(_WAVES):
        band = (from_land + bend * 0.22 - distance).math("ABSOLUTE").eased((half / 2, half * 1.5), (1, 0))
        dashes = noise(here + (7.0 * number, 3.0, 0.0), 1.3).eased((-0.04, 0.06))  # noqa: RUF005
        foam = foam.math("MAXIMUM", band * dashes * is_open * (0.6 - 0.2 * number))
    foam = foam.math("MAXIMUM", _ripples(here) * 0.07)

    paleness, deep = shallowness * shallowness, draft.of(draft.node("ShaderNodeRGB", label="Deep Water"))
    draft.set(shading, color=foam.mixed(paleness.mixed(deep, _SHALLOWS), FOAM), outline_strength=0.14)
    alpha = foam.mapped((0, 1), (paleness.mapped((0, 1), WATER_ALPHAS[:2]), WATER_ALPHAS[2]))
    draft.set(surface, alpha=alpha * _is_seen(draft))
    tidy(tree)


def add_river(tree: NodeTree, shading: Node, surface: Node) -> None:
    """Give a river the sea's colours between earthen banks, and make it white where it falls."""
    draft = Draft(tree)
    here, (across, gone, _) = place(draft), parts(attribute(draft, attributes.COAST))
    fine = noise(here, 5)
    outwards, own = across.math("ABSOLUTE") + fine * 0.2, draft.of(draft.node("ShaderNodeRGB", label="River"))
    steepness = parts(draft.of(draft.node("ShaderNodeNewGeometry"), "Normal"))[2] * -1 + 1
    white = ((steepness + fine * 0.4).eased((0.16, 0.4)) * 0.9).math("MAXIMUM", _ripples(here * 2.0) * 0.15)
    color = white.mixed(outwards.eased((0.1, 0.7)).mixed(own, _SHALLOWS), FOAM)
    has_bank = gone.mapped((0, 0.1), (1, 0))
    draft.set(shading, color=(outwards.eased((0.72, 0.8)) * has_bank).mixed(color, _BANK))
    draft.set(surface, alpha=outwards.eased((0.88, 1), (1, 0)) * gone.eased((0, 0.8), (1, 0)) * _is_seen(draft))
    tidy(tree)


def add_soft_edges(tree: NodeTree, surface: Node) -> None:
    draft = Draft(tree)
    across = parts(attribute(draft, attributes.COAST))[0].math("ABSOLUTE")
    shadow = across.math("LESS_THAN", 1e-4).math("MAXIMUM", _is_seen(draft))  # a roof casts one, and a ribbon does not
    draft.set(surface, alpha=across.eased((0.6, 1), (1, 0)) * shadow)
    tidy(tree)


def _ripples(here: Socket) -> Socket:
    return noise(here * (1.0, 1.8, 1.0), 1.1).math("ABSOLUTE").eased((0, 0.022), (1, 0))


def _is_seen(draft: Draft) -> Socket:
    """Return 0 for the rays that look for shadows, so that light reaches what lies beneath."""
    return draft.of(draft.node("ShaderNodeLightPath"), "Is Shadow Ray") * -1 + 1
