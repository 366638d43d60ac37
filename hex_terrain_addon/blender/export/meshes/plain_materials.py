"""Materials that exporters understand, under names that files can hold."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ....base.names import distinct_names
from ....meshing.mesh_data import Look
from ...materials.shading import TAG, linear, to_srgb
from ...materials.type_materials import WATER_SURFACE, is_ours, material_for, stands_for
from ...scratch import unused_name

_NAME = "hex_terrain_export_name"
_COLOR = len("#rrggbb")  # which ends the tag of a material of ours


def scratch_material(name: str, color: str, image: Any = None) -> Any:
    """All that are made with one name become one material in the file."""
    material = material_for(Look(unused_name(), color))
    material[_NAME] = name
    if image is not None:
        nodes, texture = material.node_tree.nodes, material.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image, texture.extension = image, "EXTEND"
        shading = next(node for node in nodes if node.type == "GROUP")
        material.node_tree.links.new(texture.outputs["Color"], shading.inputs["Color"])
    return material


def name_in_file(material: Any) -> str:
    """Ours lose the number that Blender added to tell them from others in the open file."""
    if _NAME in material:
        return material[_NAME]
    is_renamed = is_ours(material) and material.name != material[TAG][:-_COLOR]
    return re.sub(r"\.\d{3,}$", "", material.name) if is_renamed else material.name


def swap_for_plain(meshes: Iterable[Any], *, in_srgb: bool) -> list[tuple[Any, str]]:
    """Give the meshes copies of their materials, and return each copy with the name that it should have."""
    copies: dict[Any, tuple[Any, str]] = {}
    for mesh in meshes:
        for slot, material in enumerate(mesh.materials):
            if material is not None:
                if (key := material.get(_NAME, material.session_uid)) not in copies:
                    copies[key] = _plain_copy(material, in_srgb), name_in_file(material)
                mesh.materials[slot] = copies[key][0]
    materials, names = zip(*copies.values(), strict=True) if copies else ((), ())
    return list(zip(materials, distinct_names(names), strict=True))


def _plain_copy(material: Any, in_srgb: bool) -> Any:
    copy = material.copy()
    for surface in _surfaces(copy):
        if is_ours(material):
            _bypass_shading(copy, surface)
        if in_srgb:
            color = surface.inputs["Base Color"].default_value
            color[:3] = to_srgb(np.array(color[:3]))
    return copy


def _shading_input(surface: Any) -> Any:
    """The colour that goes into our node group, if that is what feeds the surface."""
    node: Any = next((link.from_node for link in surface.inputs["Base Color"].links), None)
    return node.inputs["Color"] if is_ours(getattr(node, "node_tree", None)) else None


def _surfaces(material: Any) -> list[Any]:
    return [node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED"] if material.node_tree else []


def _has_own_color(material: Any, socket: Any) -> bool:
    return np.allclose(socket.default_value, linear(material[TAG][-_COLOR:]), atol=1e-4)


def is_plain_color(material: Any) -> bool:
    """Whether it is ours, and still shows the colour that we gave it."""
    if not is_ours(material) or len(surfaces := _surfaces(material)) != 1:
        return False
    color, base = _shading_input(surfaces[0]), surfaces[0].inputs["Base Color"]
    return color is not None and not color.is_linked and all(_has_own_color(material, each) for each in (color, base))


def _bypass_shading(material: Any, surface: Any) -> None:
    """No exporter follows a colour through our node group; glTF's would write white."""
    tree, base, is_water = material.node_tree, surface.inputs["Base Color"], stands_for(material, WATER_SURFACE)
    material.use_backface_culling = True
    for link in surface.inputs["Alpha"].links if is_water else ():
        tree.links.remove(link)
    if (color := _shading_input(surface)) is None:
        return
    tree.links.remove(base.links[0])
    if color.is_linked and not is_water:
        tree.links.new(color.links[0].from_socket, base)
    elif not _has_own_color(material, color):
        base.default_value = color.default_value  # the user has changed the one that shows
