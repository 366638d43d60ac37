"""Bringing our materials from release 0.6 and earlier up to date, with all that the user set or plugged into them."""

from collections.abc import Iterable
from typing import cast

import bpy
import numpy as np
from bpy.types import Material, Mesh, Node, NodeSocket, NodeTree, ShaderNodeGroup, ShaderNodeTree

from ...meshing.features.rivers import RIVER
from ...meshing.look.formulas import deepened
from ...meshing.mesh_data import Look
from .. import attributes
from ..typed import custom, default_of, present, set_default
from .ground_nodes import shading_group
from .shading import EDITION, PRESENT_EDITION, SHADING, TAG, linear
from .type_materials import WATER_SURFACE, add_own_nodes, shading_node, stands_for

_UPGRADED_FROM = "hex_terrain_upgraded_from"
# What those releases made: the nodes in their shading group, those that fog added, and the values of its inputs.
_GROUP_SIZES, _FOG_NODES = (25, 34), 5
_DIALS = {"Outline Width": 0.08, "Outline Strength": 0.5, "Variation": 0.14, "Cliffs": 0.85}
_CLIFFS = {"desert": "#b9683e", "sand": "#c4aa78", "rock": "#85807c", "snow": "#838891", "tundra": "#83837c"}
_USUAL_CLIFF = "#8f7a62"
_SURF_OUTLINE = 0.28
_WATER_ALPHA = 0.6


def upgrade_materials(mesh: Mesh, looks: Iterable[Look]) -> None:
    """Upgrade the mesh's materials for these looks. One that another mesh still needs as it was is copied first."""
    if not any(_is_earlier(group) and group.users > group.use_fake_user for group in bpy.data.node_groups):
        return
    looks = [WATER_SURFACE, *looks]
    for slot, material in enumerate(mesh.materials):
        shading = shading_node(material)
        if material is None or shading is None or not _is_earlier(shading.node_tree) or EDITION in custom(material):
            continue
        if look := next((each for each in looks if stands_for(material, each)), None):
            mesh.materials[slot] = _upgraded(material, look)


def _is_earlier(group: NodeTree | None) -> bool:
    return group is not None and custom(group).get(TAG) == SHADING and EDITION not in custom(group)


def _upgraded(earlier: Material, look: Look) -> Material:
    for each in bpy.data.materials:
        if custom(each).get(_UPGRADED_FROM) == earlier.name_full and stands_for(each, look):
            return each
    material = earlier
    if earlier.users - earlier.use_fake_user > 1 or earlier.library:
        material = earlier.copy()
        material[_UPGRADED_FROM] = earlier.name_full
    material[EDITION] = PRESENT_EDITION
    tree = present(material.node_tree)
    shading = present(shading_node(material))
    surface = next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None)
    surf = _surf_ends(tree) if look is WATER_SURFACE else []
    users_dials = _users_dials(shading, look, has_surf=bool(surf))
    color = tuple(default_of(shading.inputs["Color"])) if "Color" in shading.inputs else None
    _swap_group(tree, shading)
    if surface and color:
        set_default(shading.inputs["Color"], color)
        _renew_own_nodes(tree, shading, surface, look, surf)
    for name in users_dials.keys() & set(shading.inputs.keys()):
        set_default(shading.inputs[name], users_dials[name])
    return material


def _users_dials(shading: Node, look: Look, *, has_surf: bool) -> dict[str, list[float] | float]:
    """Return the inputs of the shading that differ from what the earlier release gave them."""
    given: dict[str, object] = {**_DIALS, "Cliff Color": linear(_CLIFFS.get(look.name, _USUAL_CLIFF))}
    if look is WATER_SURFACE or not look.outlined:
        given |= {"Variation": 0, "Cliffs": 0}
    if has_surf or not look.outlined:
        given["Outline Strength"] = _SURF_OUTLINE if has_surf else 0
    sockets = (each for each in shading.inputs if hasattr(each, "default_value"))
    values = {each.name: np.array(default_of(each)).tolist() for each in sockets}
    return {
        name: value
        for name, value in values.items()
        if name not in given or not np.allclose(value, np.array(given[name]), atol=1e-4)
    }


def _swap_group(tree: NodeTree, shading: ShaderNodeGroup) -> None:
    """Give the node the present group, unless the user has built on the earlier one."""
    earlier = present(shading.node_tree)
    if len(earlier.nodes) - _FOG_NODES * (attributes.FOG.name in earlier.nodes) not in _GROUP_SIZES:
        return
    feeds = {each.name: _source_of(each) for each in shading.inputs}
    takers = [present(link.to_socket) for link in shading.outputs[0].links]
    shading.node_tree = None  # or values would stay in sockets that have other names now
    shading.node_tree = cast(ShaderNodeTree, shading_group())
    for name, source in feeds.items():
        if source is not None and name in shading.inputs:
            tree.links.new(source, shading.inputs[name])
    for socket in takers:
        tree.links.new(shading.outputs[0], socket)
    if not earlier.library:
        earlier.use_fake_user = True  # in case a value within it was the user's


def _renew_own_nodes(tree: NodeTree, shading: Node, surface: Node, look: Look, surf: list[Node]) -> None:
    """Put the present nodes of water, rivers and ribbons in the place of the `surf`, and keep the user's links."""
    fed = shading.inputs["Color"], surface.inputs["Alpha"]
    earlier = _with_all_upstream(surf)
    color = tuple(default_of(fed[0]))
    if look is WATER_SURFACE:
        own_color = next((node for node in earlier if node.type == "RGB"), None)
        color = tuple(default_of(own_color.outputs[0])) if own_color else (*deepened(color[:3]), 1)
    has_usual_alpha = abs(default_of(fed[1]) - (_WATER_ALPHA if look is WATER_SURFACE else 1)) < 1e-4
    users: dict[NodeSocket, NodeSocket | None] = {}  # the sockets that the user has fed, or left unfed on purpose
    for socket, is_as_given in zip(fed, (True, has_usual_alpha), strict=True):
        source = _source_of(socket)
        if (source.node not in earlier) if source else (surf or not is_as_given):
            users[socket] = source
    takers = [[present(link.to_socket) for each in end.outputs for link in each.links] for end in surf]
    takers = [[each for each in sockets if each.node not in earlier] for sockets in takers]
    for node in earlier:
        tree.nodes.remove(node)

    known = set(tree.nodes)
    add_own_nodes(tree, shading, surface, look)
    if look is WATER_SURFACE or look.name == RIVER.name:
        set_default(next(node for node in tree.nodes if node.type == "RGB" and node not in known).outputs[0], color)
    for socket, sockets in zip(fed, takers, strict=False):
        for taker in sockets:
            tree.links.new(present(_source_of(socket)), taker)
    for socket, source in users.items():
        for link in socket.links:
            tree.links.remove(link)
        if source is not None:
            tree.links.new(source, socket)


def _source_of(socket: NodeSocket) -> NodeSocket | None:
    return socket.links[0].from_socket if socket.links else None


def _surf_ends(tree: NodeTree) -> list[Node]:
    """Return the two nodes that gave the water its colour and its alpha, which the foam's node fed."""
    for foam in (node for node in tree.nodes if node.type == "MAP_RANGE"):
        fed = {present(link.to_node).type: present(link.to_node) for link in foam.outputs[0].links}
        if fed.keys() >= {"MIX", "MAP_RANGE"}:
            return [fed["MIX"], fed["MAP_RANGE"]]
    return []


def _with_all_upstream(nodes: list[Node]) -> set[Node]:
    found = set[Node]()
    pending = list(nodes)
    while pending:
        found.add(node := pending.pop())
        sources = (present(link.from_node) for each in node.inputs for link in each.links)
        pending += [each for each in sources if each not in found]
    return found
