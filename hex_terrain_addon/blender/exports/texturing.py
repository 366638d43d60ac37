"""Writing the textures that go with a mesh file, and laying them on its meshes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engines.textures import cell_texture, color_texture, texture_shape
from ...export_options import ExportOptions
from ...grid.layout import Bounds
from ...settings import Settings
from ...world.hex_map import HexMap
from .. import attributes
from ..images import save_png
from ..materials import is_ours
from ..slots import TOP, append_slot
from .bundles import corner_vertices, face_values, positions_of
from .plain_materials import scratch_material


def texture_paths(path: Path, options: ExportOptions) -> dict[str, Path]:
    endings = {"color_texture": "color", "cell_texture": "cells"}
    return {name: path.with_name(f"{path.stem}_{end}.png") for name, end in endings.items() if getattr(options, name)}


def write_textures(hex_map: HexMap, settings: Settings, box: Bounds, path: Path, options: ExportOptions) -> Any:
    """Beside the mesh file at `path`. Returns the material that shows the colour texture, or None."""
    paths = texture_paths(path, options)
    for name, draw in (("cell_texture", cell_texture), ("color_texture", color_texture)):
        if name in paths:
            save_png(draw(hex_map, settings, box, texture_shape(hex_map, box, options.texture_size)), paths[name])
    if not options.color_texture or options.target == "warband":  # whose materials must stay its terrain types
        return None
    return scratch_material(f"{path.stem}_ground", "#ffffff", bpy.data.images.load(str(paths["color_texture"])))


def lay_textures(meshes: Sequence[Any], box: Bounds, material: Any) -> None:
    """Faces with a material of the user's keep it, and their UVs. The meshes are in the terrain's own space."""
    for mesh in meshes:
        slot, uvs = face_values(mesh, attributes.SLOT), attributes.UV.read(mesh)
        is_own = np.array([each is None or is_ours(each) for each in mesh.materials] or [True]).take(slot, mode="clip")
        across = (positions_of(mesh)[corner_vertices(mesh), :2] - (box.west, box.south)) / (box.width, box.depth)
        on_own = is_own.repeat(attributes.face_sizes(mesh))[:, None]
        attributes.UV.write(mesh, across if uvs is None else np.where(on_own, across, uvs))
        if material is not None:
            slot[is_own & (face_values(mesh, attributes.PART) == TOP)] = append_slot(mesh, material)
            attributes.SLOT.write(mesh, slot)
