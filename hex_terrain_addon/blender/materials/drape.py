"""A colour picture over the land. It is a material of ours, which the land's types take in place of their own."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Image, Material

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...map.terrain_types import TerrainType
from ...map.type_list import Types
from ...meshing.mesh_data import Look
from ...settings.terrain_settings import Settings
from ..images.sources import resolved
from ..nodes.node_adder import NodeAdder, tidy
from ..scratch import unused_name
from ..typed import custom, present, set_default
from .type_materials import material_for
from .type_textures import packed_image

_MAPPING = "hex_terrain_drape"


def draped(types: Types, settings: Settings, mapping: Floats) -> Types:
    """Return the types with the drape that the settings name, or with none. A material of the user's own stays."""
    if settings.drape and settings.uv != "map":
        raise TerrainError("A drape needs UVs that run across the map; set --uv map.")
    name = _material(packed_image(resolved(settings.drape).absolute()), mapping).name if settings.drape else ""
    return tuple(kind if kind.water or kind.material else replace(kind, material=name) for kind in undraped(types))


def undraped(types: Types) -> Types:
    def is_draped(kind: TerrainType) -> bool:
        material = bpy.data.materials.get(kind.material)
        return material is not None and _MAPPING in custom(material) and not kind.water

    return tuple(replace(kind, material="") if is_draped(kind) else kind for kind in types)


def _material(image: Image, mapping: Floats) -> Material:
    key = f"{image.name} {np.round(mapping[:2], 6).tolist()}"
    if known := next((each for each in bpy.data.materials if custom(each).get(_MAPPING) == key), None):
        return known
    material = material_for(Look(unused_name(), "#9aa878"))
    material.name = "drape"
    material[_MAPPING] = key
    tree = present(material.node_tree)
    add = NodeAdder(tree)
    turn = float(np.arctan2(mapping[1, 0], mapping[0, 0]))
    scale = np.array(((np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn)))) @ mapping[:2, :2]
    uv = add("ShaderNodeTexCoord").outputs["UV"]
    place = add("ShaderNodeMapping", uv, (*mapping[:2, 2], 0), (0, 0, turn), (*np.diag(scale), 1))
    texture = add("ShaderNodeTexImage", place.outputs[0], image=image, extension="EXTEND")
    shading = next(node for node in tree.nodes if node.type == "GROUP")
    tree.links.new(texture.outputs["Color"], shading.inputs["Color"])
    for name in {"Blends", "Variation"} & set(shading.inputs.keys()):
        set_default(shading.inputs[name], 0)
    tidy(tree)
    return material
