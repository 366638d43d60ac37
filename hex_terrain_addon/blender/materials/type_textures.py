"""A terrain type's own pictures. Each is packed into the .blend, and the type then holds the image's name."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import bpy
from bpy.types import Image, Material, ShaderNodeTexImage

from ...map.terrain_types import TEXTURES, TerrainType
from ..images.sources import read_colors, resolved
from ..nodes.node_adder import NodeAdder, tidy
from ..typed import custom, present

_NAMES = "hex_terrain_textures"
TEXTURE_NODE = "Hex Texture"  # how the names of the nodes start
_REPEATS = 0.5  # to a Blender unit


def packed_image(file: Path) -> Image:
    """Return the picture as an image that outlasts its file. One that was packed before is used again."""
    for image in bpy.data.images:
        if not (packed := image.packed_file) or not image.name.startswith(file.name[:50]):
            continue
        if not file.is_file() or (packed.size == file.stat().st_size and packed.data == file.read_bytes()):
            return image
    read_colors(file)  # which says what is wrong with a file, if anything is
    image = bpy.data.images.load(str(file))
    image.pack()
    return image


def with_packed_textures(kind: TerrainType, known: set[str]) -> TerrainType:
    """Load the textures that are given as paths. Those that are `known` stay, though this .blend may lack them."""
    paths = {
        field: name
        for field, name in zip(TEXTURES, kind.textures, strict=True)
        if name and name not in known and name not in bpy.data.images
    }
    return kind.changed({field: packed_image(resolved(path).absolute()).name for field, path in paths.items()})


def textures_of(material: Material) -> tuple[str, ...]:
    return tuple(json.loads(custom(material).get(_NAMES, "[]")))


def set_textures(material: Material, names: tuple[str, ...]) -> None:
    if names == textures_of(material):
        return
    material[_NAMES], tree = json.dumps(names), present(material.node_tree)
    for node in [each for each in tree.nodes if each.name.startswith(TEXTURE_NODE)]:
        tree.nodes.remove(node)
    surface, shading = (next((n for n in tree.nodes if n.type == kind), None) for kind in ("BSDF_PRINCIPLED", "GROUP"))
    if not names or surface is None or shading is None:
        return
    add = NodeAdder(tree)
    inputs = (shading.inputs["Color"], surface.inputs["Normal"], surface.inputs["Roughness"])
    place = add("ShaderNodeTexCoord", name=TEXTURE_NODE).outputs["Object"]
    place = add("ShaderNodeMapping", place, (0, 0, 0), (0, 0, 0), (_REPEATS,) * 3, name=TEXTURE_NODE).outputs[0]
    for socket, image in zip(inputs, map(bpy.data.images.get, names), strict=True):
        if image is None:
            continue
        if socket.name != "Color":
            present(image.colorspace_settings).is_data = True
        value = add("ShaderNodeTexImage", place, image=image, name=TEXTURE_NODE).outputs["Color"]
        if socket.name == "Normal":
            bumps = add("ShaderNodeNormalMap", name=TEXTURE_NODE)
            tree.links.new(value, bumps.inputs["Color"])
            value = bumps.outputs[0]
        tree.links.new(value, socket)
    tidy(tree)


def map_by_uvs(material: Material) -> None:
    """Make a copy that is to be exported read its UVs, which hold the positions that the original reads."""
    links = material.node_tree.links if material.node_tree and textures_of(material) else ()
    for link in [each for each in links if present(each.from_socket).name == "Object"]:
        if (node := present(link.from_node)).name.startswith(TEXTURE_NODE):
            present(material.node_tree).links.new(node.outputs["UV"], present(link.to_socket))


def texture_nodes(materials: Iterable[Material | None]) -> Iterator[ShaderNodeTexImage]:
    for tree in (material.node_tree for material in materials if material and material.node_tree):
        yield from (node for node in tree.nodes if isinstance(node, ShaderNodeTexImage) and node.image)
