"""Writing the textures that go with a mesh file, and laying them on its meshes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object

from ....export.ownership import sign
from ....export.textures import cell_texture, color_texture, texture_shape
from ....grid.layout import Bounds
from ....map.hex_map import HexMap
from ....settings.export_options import ExportOptions
from ....settings.terrain_settings import Settings
from ... import attributes
from ...images.pixels import save_png
from ...materials.slots import TOP, append_slot
from ...typed import present
from .bundles import corner_vertices, face_values, positions_of
from .carried_textures import texture_nodes
from .plain_materials import is_plain_color, scratch_material


def texture_paths(path: Path, options: ExportOptions) -> dict[str, Path]:
    endings = {"color_texture": "color", "cell_texture": "cells"}
    return {name: path.with_name(f"{path.stem}_{end}.png") for name, end in endings.items() if getattr(options, name)}


def texture_list(path: Path, options: ExportOptions) -> list[Path]:
    return list(texture_paths(path, options).values())


def write_textures(
    hex_map: HexMap, settings: Settings, box: Bounds, path: Path, options: ExportOptions
) -> Material | None:
    """Write the textures beside the mesh file at `path`. Return the material for the colour texture, or None."""
    paths = texture_paths(path, options)
    for name, draw in (("cell_texture", cell_texture), ("color_texture", color_texture)):
        if name in paths:
            save_png(draw(hex_map, settings, box, texture_shape(hex_map, box, options.texture_size)), paths[name])
            sign(paths[name])
    if not options.color_texture or options.engine.is_one_surface:  # its materials must stay the game's types
        return None
    return scratch_material(f"{path.stem}_ground", "#ffffff", bpy.data.images.load(str(paths["color_texture"])))


def lay_textures(meshes: Sequence[Mesh], box: Bounds, material: Material | None) -> None:
    """Map the textures onto meshes that are not yet moved. Faces with a user's material keep it, and their UVs."""
    for mesh in meshes:
        slot, is_plain = (
            face_values(mesh, attributes.SLOT),
            [not each or is_plain_color(each) for each in mesh.materials],
        )
        is_baked = np.array(is_plain or [True]).take(slot, mode="clip")
        across = (positions_of(mesh)[corner_vertices(mesh), :2] - (box.west, box.south)) / (box.width, box.depth)
        on_baked = is_baked.repeat(attributes.face_sizes(mesh))[:, None]
        # An OBJ gets the active layer, and a material reads the one that renders.
        for name in [each.name for each in mesh.uv_layers if each.active or each.active_render] or [attributes.UV.name]:
            layer = replace(attributes.UV, name=name)
            layer.write(mesh, across if (uvs := layer.read(mesh)) is None else np.where(on_baked, across, uvs))
        if material is not None:
            slot[is_baked & (face_values(mesh, attributes.PART) == TOP)] = append_slot(mesh, material)
            attributes.SLOT.write(mesh, slot)


def texture_files(obj: Object) -> list[Path]:
    """Return the image files that the object's materials read."""
    images = [present(node.image) for node in texture_nodes(slot.material for slot in obj.material_slots)]
    return [Path(bpy.path.abspath(each.filepath, library=each.library)) for each in images if each.filepath]
