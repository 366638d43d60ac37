"""A picture with a texel for each cell, which shows the cells on faces that are larger than they are.

Its lower half has the types' colours. Its upper half has the water's shallowness in red, its shores in green, and in
blue the wet cells of a style that has beaches.

The materials that read it belong to one terrain, so shared ones are copied first.
"""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh, NodeSocket, ShaderNodeTexImage

from ...base.arrays import Ints
from ...base.limits import MAX_TEXTURE_SIZE
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...meshing.builder import MeshStats
from ...meshing.look.coasts import AT_WALLS, shallows_and_shores
from ...meshing.uvs import grid_centres
from ...settings.mesh_stages import MeshSettings
from .. import attributes
from ..nodes.graphs.formulas import Draft, Socket
from ..typed import custom, pixels_of, present, set_default
from .hex_nodes import from_centre, parts, position
from .shading import OVER_WATER, shared_group
from .slots import TOP, WATER, SlotPlan, names_of
from .type_materials import OWN, dials_of, is_ours, look_of, shading_node

CELL_NODE = "Hex Cells"  # how the names of the nodes start
_GAMMA = 2.2


def show_cell_picture(
    mesh: Mesh, hex_map: HexMap, settings: MeshSettings, stats: MeshStats, plan: SlotPlan
) -> SlotPlan:
    """Give the materials a new picture, or take it from them if the mesh needs none."""
    ground = set(plan.by_type[:, TOP].tolist()) if stats.spans_cells else set()
    water = set(plan.by_type[:, WATER].tolist()) if stats.has_water_sheet else set()
    column, row = _texels(hex_map) if ground or water else (np.zeros(1, int),) * 2
    if max(np.ptp(column), 2 * np.ptp(row)) >= MAX_TEXTURE_SIZE:
        ground = set()
        water = set()
    image = None
    if ground or water:
        flags = 0 if settings.mesh_style.blends and not stats.is_coarse else AT_WALLS
        image = _picture(mesh, hex_map, plan, column - column.min(), row - row.min(), flags)
    earlier = set()
    for slot, material in enumerate(mesh.materials):
        is_wanted = slot in ground | water and is_ours(material)
        if material is None or not (is_wanted or OWN in custom(material)):
            continue
        if material.users - material.use_fake_user > 1 or material.library:
            material = mesh.materials[slot] = material.copy()
        earlier |= {getattr(node, key, None) for node in _own_nodes(material) for key in ("image", "node_tree")}
        if not is_wanted:
            remove_cell_nodes(material)
        elif OWN in custom(material) or _add_nodes(material, is_water=slot in water):
            _point_at(material, present(image), int(column.min()), int(row.min()), is_water=slot in water)
    # Undo does not bring back an image's pixels, so each change gets a new image.
    bpy.data.batch_remove([each for each in (*earlier, image) if each and not each.users])
    return replace(plan, names=names_of(mesh))


def _texels(hex_map: HexMap) -> tuple[Ints, Ints]:
    x, y = grid_centres(hex_map.layout, hex_map.cells)
    return np.floor(x / (2 * APOTHEM) + 0.25).astype(np.intp), np.rint(y / 1.5).astype(np.intp)


def _picture(mesh: Mesh, hex_map: HexMap, plan: SlotPlan, column: Ints, row: Ints, flags: int) -> Image:
    slots = plan.by_type[:, TOP].tolist()
    colors = [dials_of(mesh.materials[n], look_of(kind))["Color"] for n, kind in zip(slots, hex_map.types, strict=True)]
    pixels = np.ones((2, row.max() + 1, column.max() + 1, 4), np.float32)
    ground, water = pixels.reshape(2, -1, 4).transpose(0, 2, 1)
    texel = row * pixels.shape[2] + column
    ground[:3] = 0.5
    for channel, shades in zip(ground[:3], np.array(colors, np.float32).T ** (1 / _GAMMA), strict=True):
        channel[texel] = shades[hex_map.terrain]
    shallowness, _, shores = shallows_and_shores(hex_map, np.arange(len(row)), flags)
    water[0][texel], water[1][texel] = shallowness, shores / 255
    water[2][texel] = hex_map.is_wet & (attributes.DEPTH.name in mesh.attributes)
    image = bpy.data.images.new(CELL_NODE, pixels.shape[2], 2 * pixels.shape[1], is_data=True)
    pixels_of(image).foreach_set(pixels.ravel())
    image.pack()
    return image


def _texel(draft: Draft) -> None:
    here = position(draft)
    # A step into the wall keeps it inside its own column.
    here = here - draft.of(draft.node("ShaderNodeNewGeometry"), "True Normal") * 0.02
    x, y, _ = parts(here - from_centre(here))
    texel = draft.node("ShaderNodeCombineXYZ", (x / (2 * APOTHEM) + 0.25).math("FLOOR"), (y / 1.5).math("ROUND"))
    first = draft.takes("First", "The first texel", (0.0,) * 3)
    size = draft.takes("Size", "In texels", (1.0,) * 3)
    draft.gives("Vector", (draft.of(texel) - first + 0.5) / size)


def _own_nodes(material: Material) -> list[bpy.types.Node]:
    return [each for each in present(material.node_tree).nodes if each.name.startswith(CELL_NODE)]


def _coast_node(material: Material) -> bpy.types.Node | None:
    nodes = present(material.node_tree).nodes
    return next((each for each in nodes if getattr(each, "attribute_name", "") == attributes.COAST.name), None)


def _add_nodes(material: Material, *, is_water: bool) -> bool:
    """Feed the picture to the material, and return True. One that has a colour of its own plugged in is left."""
    tree = present(material.node_tree)
    coast = _coast_node(material)
    shading = shading_node(material)
    fed: list[NodeSocket] = []
    if is_water and coast:
        fed = [present(link.to_socket) for link in coast.outputs[1].links]
    elif shading and "Color" in shading.inputs and not shading.inputs["Color"].is_linked:
        fed = [shading.inputs["Color"]]
    if not fed:
        return False
    draft = Draft(tree)
    before = set(tree.nodes)
    texel = draft.node("ShaderNodeGroup", node_tree=shared_group("Hex Cell Texel", _texel))

    def texel_at(place: Socket) -> Socket:
        return draft.of(draft.node("ShaderNodeTexImage", place, interpolation="Closest", extension="EXTEND"))

    if not is_water and shading and OVER_WATER in shading.inputs:  # or a face of land would put sand in the sea
        tree.links.new(parts(texel_at(draft.of(texel) + (0.0, 0.5, 0.0)))[2].output, shading.inputs[OVER_WATER])  # noqa: RUF005
    value = texel_at(draft.of(texel))
    value = value * (1.0, -255.0, 0.0) if is_water else draft.of(draft.node("ShaderNodeGamma", value, _GAMMA))
    for socket in fed:
        tree.links.new(value.output, socket)
    for number, node in enumerate(each for each in tree.nodes if each not in before):
        node.name, node.location = CELL_NODE, (-1100 + 280 * number, 700)
    material[OWN] = True
    return True


def _point_at(material: Material, image: Image, column: int, row: int, *, is_water: bool) -> None:
    width, height = image.size
    for node in _own_nodes(material):
        if isinstance(node, ShaderNodeTexImage):
            node.image = image
        elif node.type == "GROUP":
            set_default(node.inputs["First"], (column, row - is_water * height // 2, 0))
            set_default(node.inputs["Size"], (width, height, 1))


def remove_cell_nodes(material: Material) -> None:
    if OWN not in custom(material):
        return
    tree = present(material.node_tree)
    own = _own_nodes(material)
    coast = _coast_node(material)
    fed = [present(link.to_socket) for link in tree.links if link.from_node in own and link.to_node not in own]
    for node in own:
        tree.nodes.remove(node)
    if coast:
        for socket in fed:
            tree.links.new(coast.outputs[1], socket)
    del material[OWN]
