"""The shader nodes of the ground: blends, cliffs, beaches, the sea floor and outlines."""

from bpy.types import NodeTree

from ...export.textures import OUTLINE_STRENGTH, OUTLINE_WIDTH, VARIATION
from ...meshing.look.blends import SIDES, UNDER_WATER
from ...meshing.look.depths import DRY
from .. import attributes
from ..nodes.graphs.formulas import Draft, Socket
from ..typed import present, set_default
from .hex_nodes import attribute, distance_to, inset, noise, parts, place
from .shading import SHADING, linear, rgb, shared_group

FOAM, LAGOON = rgb("#f4fbfa"), rgb("#74d6cc")
_CLIFF, _BEACH, _WET_SAND, _ABYSS = "#b09a7c", rgb("#e9d8a6"), rgb("#c9b888"), rgb("#1b5a94")


def shading_group() -> NodeTree:
    return shared_group(SHADING, _shading)


def _takes_color(draft: Draft, name: str, color: str) -> Socket:
    set_default(present(draft.tree.interface).new_socket(name, socket_type="NodeSocketColor"), linear(color))
    return draft.input_named(name)


def _shading(draft: Draft) -> None:
    color = _takes_color(draft, "Color", "#000000")
    width = draft.takes("Outline Width", "As a share of the way to the cell's centre", OUTLINE_WIDTH, (0, 1))
    strength = draft.takes("Outline Strength", "How much darker an outline is", OUTLINE_STRENGTH, (0, 1))
    variation = draft.takes("Variation", "How much the colour varies, between cells and within them", VARIATION, (0, 1))
    cliffs = draft.takes("Cliffs", "How much rock shows on steep ground", 0.92, (0, 1))
    rock = _takes_color(draft, "Cliff Color", _CLIFF)
    steepest = draft.takes("Cliff Slope", "From 0 for level ground to 1 for a wall: where rock begins", 0.42, (0, 1))
    shores = draft.takes("Shores", "How much beaches, foam and the colour of the depths show", 1.0, (0, 1))
    blends = draft.takes("Blends", "How much the types beside a cell show along its border", 1.0, (0, 1))

    here, (red_green, rest, _) = place(draft), parts(attribute(draft, attributes.BLEND))
    rest, fine = rest.math("ROUND"), noise(here, 3.1)
    is_wet = rest.math("GREATER_THAN", UNDER_WATER - 0.5)
    steepness = parts(draft.of(draft.node("ShaderNodeNewGeometry"), "Normal"))[2] * -1 + 1

    reach = (distance_to(rest) - fine * 0.5).eased((0.1, 0.2), (1, 0)) * blends
    color = _mottled(reach.mixed(color, _unpacked(red_green.math("ROUND"), rest)), here, fine, variation)
    on_cliff = (steepness + fine * 0.25 - steepest).eased((0, 0.14)) * cliffs
    depth = attribute(draft, attributes.DEPTH) - DRY
    is_level = steepness.mapped((0.75, 0.9), (1, 0)) * shores
    color = ((depth + fine * 0.1).eased((-0.15, -0.1)) * is_level * (is_wet * -1 + 1)).mixed(color, _BEACH)
    color = on_cliff.mixed(color, rock * _strata(draft, here))
    color = is_level.mixed(color, _by_the_water(color, depth, is_wet, fine))

    on_border = inset(attribute(draft, attributes.GRID)).mapped((width * 0.4, width), (strength, 0))
    on_border = (
        on_border
        * depth.mapped((-0.1, 0), (1, 0)).math("MAXIMUM", shores * -1 + 1)
        * steepness.mapped((0.45, 0.75), (1, 0))
    )
    present(draft.tree.interface).new_socket("Color", in_out="OUTPUT", socket_type="NodeSocketColor")
    draft.node("NodeGroupOutput", color * (on_border * -1 + 1))


def _unpacked(red_green: Socket, rest: Socket) -> Socket:
    red, blue = ((each / size).math("FLOOR") for each, size in ((red_green, 256), (rest, SIDES)))
    shades = [each / 255 for each in (red, red_green - red * 256, blue.math("MODULO", 256))]
    to_linear = [((each + 0.055) / 1.055).math("POWER", 2.4) for each in shades]
    return rest.draft.of(rest.draft.node("ShaderNodeCombineXYZ", *to_linear))


def _mottled(color: Socket, here: Socket, fine: Socket, variation: Socket) -> Socket:
    """Vary the colour from cell to cell, in broad warm and cool patches, and in small tufts."""
    draft = color.draft
    # Interpolation leaves the index a hair off, which white noise would turn into speckles.
    white = draft.node("ShaderNodeTexWhiteNoise", noise_dimensions="1D")
    draft.set(white, w=attribute(draft, attributes.CELL).math("ROUND"))
    tufts = (fine + noise(here, 9, 0) * 0.5).eased((0.02, 0.1))
    brightness = ((draft.of(white) - 0.5) * 0.9 - tufts * 0.7 + 0.2) * variation + 1
    warmth = (noise(here, 0.45) * variation * 12 + 0.5).mixed((0.88, 0.98, 1.04), (1.12, 1.02, 0.94))
    return color * warmth * brightness


def _strata(draft: Draft, here: Socket) -> Socket:
    height = parts(draft.of(draft.node("ShaderNodeTexCoord"), "Object"))[2]
    layers = draft.node("ShaderNodeTexNoise", noise_dimensions="1D")
    draft.set(layers, w=height + noise(here, 0.7, 0) * 0.35, scale=4.5, detail=1.5)
    return draft.of(layers).eased((0.36, 0.64), (0.72, 1.2))


def _by_the_water(color: Socket, depth: Socket, is_wet: Socket, fine: Socket) -> Socket:
    """Add wet sand, foam along the shoreline, and a floor that is pale in the shallows and dark in the depths."""
    is_dry = is_wet * -1 + 1
    color = (depth.eased((-0.04, -0.015)) * is_dry * 0.8).mixed(color, _WET_SAND)
    pale = (depth.eased((0, 0.08)) * is_dry).math("MAXIMUM", depth.eased((0.12, 0.6), (0.9, 0)) * is_wet)
    color = (depth.mapped((0.35, 2.2), (0, 0.8)) * is_wet).mixed(pale.mixed(color, LAGOON), _ABYSS)
    foam = depth.eased((-0.008, 0)) * (depth + fine * 0.08).eased((0.025, 0.04), (1, 0)) * is_dry
    return foam.mixed(color, FOAM)
