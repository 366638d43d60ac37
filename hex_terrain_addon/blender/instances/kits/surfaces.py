"""Reading a model's triangles and their colours."""

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh, Node, NodeSocket, Object

from ....base.arrays import Floats, Ints
from ....base.colors import linear_of
from ....meshing.look.pixels import to_srgb
from ... import attributes
from ...nodes.evaluation import evaluated
from ...nodes.node_adder import NodeAdder
from ...typed import default_of, mesh_of, present, set_default

_GREY = (0.8, 0.8, 0.8)
_ROUGHNESS = 0.6


class Surfaces:
    """Reads each picture once."""

    def __init__(self) -> None:
        self._pixels: dict[int, Floats] = {}

    def of(self, obj: Object) -> tuple[Floats, Floats]:
        """Return the (T, 3, 3) triangles after modifiers, and their (T, 3) colours."""

        def realized(mesh: Mesh, add: NodeAdder, geometry: NodeSocket) -> NodeSocket:
            return add("GeometryNodeRealizeInstances", add("GeometryNodeObjectInfo", obj).outputs["Geometry"]).outputs[
                0
            ]

        if obj.type == "MESH" and not obj.modifiers:
            return self._of_mesh(mesh_of(obj))
        with evaluated(realized) as mesh:  # on the side, because a kit is usually hidden
            return self._of_mesh(mesh)

    def _of_mesh(self, mesh: Mesh) -> tuple[Floats, Floats]:
        positions = attributes.POSITION.read(mesh)
        vertices = attributes.CORNER_VERTEX.read(mesh)
        if positions is None or vertices is None or not len(mesh.polygons):
            return np.zeros((0, 3, 3)), np.zeros((0, 3))
        corners, face = attributes.triangles_of(mesh)
        return positions[vertices[corners]].astype(float), self.colors(mesh, corners, face)

    def colors(self, mesh: Mesh, corners: Ints, face: Ints) -> Floats:
        """Return the colour in the middle of each triangle."""
        slots = attributes.SLOT.read(mesh)
        colors = np.tile(_GREY, (len(face), 1))
        for slot, material in enumerate(mesh.materials):
            own = np.full(len(face), slot == 0) if slots is None else slots[face] == slot
            if material is not None and own.any():
                colors[own] = self._of_material(material, mesh, corners[own])
        return colors

    def _of_material(self, material: Material, mesh: Mesh, corners: Ints) -> Floats:
        nodes = material.node_tree.nodes if material.node_tree else ()
        socket = base_color(material)
        source = source_of(socket) if socket else next((node for node in nodes if node.type == "TEX_IMAGE"), None)
        image = getattr(source, "image", None)
        layer = mesh.uv_layers.active
        if image and all(image.size) and layer:
            uv = attributes.Attribute(layer.name, "FLOAT2", "CORNER").read(mesh)
            pixels = self._pixels_of(image)
            if uv is not None:
                x, y = np.floor(np.nan_to_num(uv[corners].mean(axis=1)) * image.size[:]).astype(np.intp).T
                return pixels[y % pixels.shape[0], x % pixels.shape[1], :3]
        if source and len(mesh.color_attributes):
            own = mesh.color_attributes[0]
            paint = attributes.Attribute(own.name, own.data_type, own.domain).read(mesh)
            vertices = attributes.CORNER_VERTEX.read(mesh)
            if paint is not None and vertices is not None:
                return to_srgb(paint[vertices[corners] if own.domain == "POINT" else corners, :3].mean(axis=1))
        return plain_color(material)

    def _pixels_of(self, image: Image) -> Floats:
        if image.session_uid not in self._pixels:
            pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
            image.pixels.foreach_get(pixels.ravel())  # type: ignore[attr-defined]
            self._pixels[image.session_uid] = to_srgb(pixels) if image.is_float else pixels
        return self._pixels[image.session_uid]


def base_color(material: Material | None) -> NodeSocket | None:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return next((each for node in nodes for each in node.inputs if each.name == "Base Color"), None)


def plain_color(material: Material | None) -> Floats:
    """Return a material's sRGB colour, without any picture."""
    if material is None:
        return np.array(_GREY)
    socket = base_color(material)
    return to_srgb(np.array((default_of(socket) if socket else material.diffuse_color)[:3]))


def plain_material(name: str, color: str) -> Material:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    surface = next(node for node in present(material.node_tree).nodes if node.type == "BSDF_PRINCIPLED")
    material.diffuse_color = shade = (*linear_of(color), 1)
    set_default(surface.inputs["Base Color"], shade)
    set_default(surface.inputs["Roughness"], _ROUGHNESS)
    return material


def source_of(socket: NodeSocket) -> Node | None:
    """Return the picture that feeds a socket, or else the vertex colours."""
    found = []
    for node in (link.from_node for link in socket.links if link.from_node):
        is_source = node.type in ("TEX_IMAGE", "VERTEX_COLOR", "ATTRIBUTE")
        found += [node] if is_source else list(filter(None, map(source_of, node.inputs)))
    return min(found, key=lambda node: node.type != "TEX_IMAGE", default=None)
