"""Materials that exporters understand, under names that files can hold."""

import re
from collections.abc import Iterable

import numpy as np
from bpy.types import Image, Material, Mesh, Node, NodeSocket

from ....base.names import distinct_names
from ....meshing.features.rivers import RIVER
from ....meshing.look.pixels import to_srgb
from ....meshing.mesh_data import Look
from ... import attributes
from ...materials.cell_picture import remove_cell_nodes
from ...materials.shading import TAG, linear
from ...materials.type_materials import OWN, WATER_SURFACE, is_ours, material_for, stands_for
from ...materials.type_textures import map_by_uvs, textures_of
from ...nodes.node_adder import NodeAdder
from ...scratch import unused_name
from ...typed import custom, default_of, present, set_default
from .arrays import face_values, used_slots

_NAME = "hex_terrain_export_name"
_COLOR = len("#rrggbb")  # which ends the tag of a material of ours


def scratch_material(name: str, color: str, image: Image | None = None, *, is_water: bool = False) -> Material:
    """Make a temporary material. All those with the same name become one material in the file."""
    material = material_for(Look(unused_name(), color))
    material[_NAME] = name
    if image is not None:
        tree = present(material.node_tree)
        texture = NodeAdder(tree)("ShaderNodeTexImage", image=image, extension="EXTEND")
        shading = next(node for node in tree.nodes if node.type == "GROUP")
        tree.links.new(texture.outputs["Color"], shading.inputs["Color"])
        if is_water:
            tree.links.new(texture.outputs["Alpha"], _surfaces(material)[0].inputs["Alpha"])
            set_default(_surfaces(material)[0].inputs["Roughness"], 0.3)
            material.surface_render_method = "BLENDED"
    return material


def name_in_file(material: Material) -> str:
    """Return the name to export a material under. Ours lose the suffix, such as .001, that Blender added."""
    if _NAME in custom(material):
        return material[_NAME]
    is_renamed = is_ours(material) and material.name != material[TAG][:-_COLOR]
    return re.sub(r"\.\d{3,}$", "", material.name) if is_renamed else material.name


def drop_unused_slots(mesh: Mesh) -> None:
    """A file would list the materials that no face shows. Engines make a slot for each, and Godot warns."""
    used = used_slots(mesh)
    if len(used) == len(mesh.materials):
        return
    slots = face_values(mesh, attributes.SLOT).clip(0, len(mesh.materials) - 1)
    materials = [mesh.materials[slot] for slot in used]
    mesh.materials.clear()
    for material in materials:
        mesh.materials.append(material)
    attributes.SLOT.write(mesh, np.searchsorted(used, slots))


def swap_for_plain(meshes: Iterable[Mesh], *, in_srgb: bool) -> list[tuple[Material, str]]:
    """Give the meshes copies of their materials, and return each copy with the name that it should have."""
    copies: dict[str | int, tuple[Material, str]] = {}
    for mesh in meshes:
        for slot, material in enumerate(mesh.materials):
            if material is not None:
                if (key := custom(material).get(_NAME, material.session_uid)) not in copies:
                    copies[key] = _plain_copy(material, in_srgb), name_in_file(material)
                mesh.materials[slot] = copies[key][0]
    materials, names = zip(*copies.values(), strict=True) if copies else ((), ())
    return list(zip(materials, distinct_names(names), strict=True))


def _plain_copy(material: Material, in_srgb: bool) -> Material:
    copy = material.copy()
    remove_cell_nodes(copy)
    map_by_uvs(copy)
    for surface in _surfaces(copy):
        if is_ours(material):
            _bypass_shading(copy, surface)
        if in_srgb:
            color = default_of(surface.inputs["Base Color"])
            color[:3] = to_srgb(np.array(color[:3]))
    if is_ours(material):
        _remove_idle_groups(copy)
    return copy


def _remove_idle_groups(material: Material) -> None:
    """The glTF exporter searches every group hundreds of times, even one that feeds nothing."""
    nodes = present(material.node_tree).nodes
    for node in [each for each in nodes if is_ours(getattr(each, "node_tree", None))]:
        if not _reaches_the_output(node):
            nodes.remove(node)


def _reaches_the_output(node: Node) -> bool:
    links = (link for socket in node.outputs for link in socket.links)
    return node.type == "OUTPUT_MATERIAL" or any(_reaches_the_output(present(each.to_node)) for each in links)


def _shading_input(surface: Node) -> NodeSocket | None:
    """Return the Color input of our shading group, or None if that group does not feed the surface."""
    node: Node | None = next((link.from_node for link in surface.inputs["Base Color"].links), None)
    return node.inputs["Color"] if node and is_ours(getattr(node, "node_tree", None)) else None


def _surfaces(material: Material) -> list[Node]:
    return [node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED"] if material.node_tree else []


def _has_own_color(material: Material, socket: NodeSocket) -> bool:
    return np.allclose(default_of(socket), linear(material[TAG][-_COLOR:]), atol=1e-4)


def is_plain_color(material: Material) -> bool:
    """Return whether the material is ours and still shows the colour that we gave it."""
    if not is_ours(material) or len(surfaces := _surfaces(material)) != 1:
        return False
    color = _shading_input(surfaces[0])
    base = surfaces[0].inputs["Base Color"]
    if color is None or (color.is_linked and OWN not in custom(material)) or textures_of(material):
        return False
    return all(_has_own_color(material, each) for each in (color, base))


def _bypass_shading(material: Material, surface: Node) -> None:
    """Link the colour straight to the surface. No exporter follows it through our node group."""
    tree = present(material.node_tree)
    base = surface.inputs["Base Color"]
    is_water = stands_for(material, WATER_SURFACE) or stands_for(material, RIVER)
    material.use_backface_culling = True
    for link in surface.inputs["Alpha"].links:
        if present(link.from_node).type in ("MATH", "MAP_RANGE"):  # as ours are; a picture of the user's stays
            tree.links.remove(link)
    if (color := _shading_input(surface)) is None:
        return
    tree.links.remove(base.links[0])
    if color.is_linked and not is_water:
        tree.links.new(color.links[0].from_socket, base)
    elif not _has_own_color(material, color):
        set_default(base, default_of(color))  # the user has changed the one that shows
