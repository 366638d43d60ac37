"""One material for each terrain type, shared by all terrains."""

from typing import cast

import bpy
from bpy.types import ID, Material, Node, NodeTree, ShaderNodeGroup

from ...base.colors import linear_of
from ...base.names import printable
from ...map.terrain_types import TerrainType
from ...meshing.features.rivers import RIVER
from ...meshing.look.formulas import DIALS, Constant, deepened
from ...meshing.mesh_data import Look
from ..nodes.node_adder import NodeAdder
from ..typed import custom, default_of, present, set_default
from .ground_nodes import is_blank, shading_group
from .shading import TAG, linear
from .type_textures import set_textures, textures_of
from .water_nodes import add_river, add_soft_edges, add_water

WATER_SURFACE = Look("water surface", "#2f8fbd")
OWN = "hex_terrain_own"  # marks a material that shows the cells of one terrain
_WATER_ALPHA = 0.6
# Solid view's light is dim; this brings its colours near the palette's.
_SOLID_VIEW_GAIN = 1.5
_CLIFFS = {"desert": "#b9683e", "rock": "#a39b92", "snow": "#9a9fa9", "tundra": "#98988f"}
_CLIFFS |= {"water": "#6aa3ac", "deep water": "#4a7c9c"}
_LOOSE = ("sand",)  # it lies only on gentle slopes


def look_of(kind: TerrainType) -> Look:
    return Look(kind.name, kind.color, textures=kind.textures if any(kind.textures) else ())


def is_ours(material: ID | None) -> bool:
    return material is not None and TAG in custom(material)


def stands_for(material: Material | None, look: Look) -> bool:
    if material is None or custom(material).get(TAG) != look.name + look.color:
        return False
    return textures_of(material) == look.textures


def material_of_type(kind: TerrainType) -> Material:
    return bpy.data.materials.get(kind.material) or material_for(look_of(kind))


def material_for(look: Look) -> Material:
    if (material := _existing(look)) is not None:
        return material
    # One that was left unused in another colour would otherwise hold on to the name.
    material = bpy.data.materials.get(printable(look.name))
    if material is None or not is_ours(material) or material.users or material.library:
        material = bpy.data.materials.new(printable(look.name))
        _add_nodes(material, look)
    material[TAG] = look.name + look.color
    _set_color(material, look)
    set_textures(material, look.textures)
    return material


def restyled(material: Material, old: Look, new: Look, *, in_place: bool) -> Material:
    """Return the material in a new look, keeping the user's other changes. A shared material is left unchanged."""
    is_shared = not in_place or material.users - material.use_fake_user > 1 or material.library
    if (is_shared or new.name != old.name) and (existing := _existing(new)) is not None:
        return existing
    if is_shared:
        material = material.copy()
    material[TAG] = new.name + new.color
    if new.name != old.name:
        material.name = printable(new.name)
    if new.color != old.color:
        _set_color(material, new)
    set_textures(material, new.textures)
    return material


def _existing(look: Look) -> Material | None:
    shared = (each for each in bpy.data.materials if each.library is None and not (each.users and OWN in custom(each)))
    return next((each for each in shared if stands_for(each, look)), None)


def _set_color(material: Material, look: Look) -> None:
    color = linear(look.color)[:3]
    material.diffuse_color[:3] = [min(each * _SOLID_VIEW_GAIN, 1) for each in color]
    for node in present(material.node_tree).nodes:
        if node.type == "BSDF_PRINCIPLED":  # exports take their colour from this socket
            set_default(node.inputs["Base Color"], (*color, 1))
        elif isinstance(node, ShaderNodeGroup) and is_ours(node.node_tree) and "Color" in node.inputs:
            set_default(node.inputs["Color"], (*color, 1))
        elif node.type == "RGB" and look is WATER_SURFACE:
            set_default(node.outputs[0], (*deepened(color), 1))
        elif node.type == "RGB" and look.name == RIVER.name:
            set_default(node.outputs[0], (*color, 1))


def _add_nodes(material: Material, look: Look) -> None:
    alpha, roughness = {WATER_SURFACE: (_WATER_ALPHA, 0.25), RIVER: (1.0, 0.3)}.get(look, (1.0, 0.9))
    material.diffuse_color[3], material.roughness = alpha, roughness
    if material.node_tree is None:
        material.use_nodes = True
    tree = present(material.node_tree)
    surface = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    set_default(surface.inputs["Roughness"], roughness)
    set_default(surface.inputs["Alpha"], alpha)
    if look is WATER_SURFACE:
        material.surface_render_method = "BLENDED"
    else:
        set_default(surface.inputs["Specular IOR Level"], 0.1)
    shading = NodeAdder(tree)("ShaderNodeGroup", node_tree=shading_group())
    shading.location = surface.location.x - 240, surface.location.y
    tree.links.new(shading.outputs["Color"], surface.inputs["Base Color"])
    add_own_nodes(tree, shading, surface, look)


def add_own_nodes(tree: NodeTree, shading: Node, surface: Node, look: Look) -> None:
    """Set the look's own dials, and add the nodes that water, rivers and soft ribbons have."""
    for name, value in _own_dials(look).items():
        if name in shading.inputs:  # the user may have taken some out of the group
            set_default(shading.inputs[name], linear(value) if isinstance(value, str) else value)
    if is_blank(cast(ShaderNodeGroup, shading)):
        return
    if look is WATER_SURFACE:
        add_water(tree, shading, surface)
    elif look.name == RIVER.name:
        add_river(tree, shading, surface)
    elif look.is_soft:
        add_soft_edges(tree, surface)


def shading_node(material: Material | None) -> ShaderNodeGroup | None:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return next((each for each in nodes if isinstance(each, ShaderNodeGroup) and is_ours(each.node_tree)), None)


def dials_of(material: Material | None, look: Look) -> dict[str, Constant]:
    """Return the inputs of the material's shading as the user left them, or else those that the look starts with."""
    usual = {name: dial.default for name, dial in DIALS.items()} | _own_dials(look) | {"Color": look.color}
    dials = {name: linear_of(value) if isinstance(value, str) else value for name, value in usual.items()}
    inputs = dict(node.inputs.items()) if (node := shading_node(material)) else {}
    for name in dials.keys() & inputs.keys():
        value = default_of(inputs[name])
        dials[name] = value if isinstance(value, float) else tuple(value[:3])
    return dials


def water_color_of(material: Material | None, look: Look) -> Constant:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    if node := next((each for each in nodes if each.type == "RGB"), None):
        return tuple(default_of(node.outputs[0])[:3])
    return deepened(linear_of(look.color)) if look is WATER_SURFACE else linear_of(look.color)


def _own_dials(look: Look) -> dict[str, float | str]:
    values: dict[str, float | str] = {"Cliff Color": _CLIFFS[look.name]} if look.name in _CLIFFS else {}
    if look is WATER_SURFACE or not look.outlined:
        values |= {"Variation": 0, "Cliffs": 0, "Shores": 0, "Blends": 0}
    if look.name in _LOOSE:
        values["Cliff Slope"] = 0.22
    if not look.outlined:
        values["Outline Strength"] = 0
    return values
