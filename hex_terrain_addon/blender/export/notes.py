"""What an export leaves out, or an engine will make of it."""

from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np

from ...base.arrays import Floats
from ...export.surface_probe import SurfaceProbe
from ...settings.export_options import EXPORT_SPECS, ExportOptions
from ...settings.formats import Format, MeshTraits
from ...settings.spec import option_name
from .mesh_export import options_for
from .meshes.evaluated_objects import parented_to
from .subject import Subject

_MESH_ONLY = ("lods", "collision", "chunk_size", "chunk_vertices", "color_texture", "cell_texture")


def unused_options(formats: Sequence[Format], options: ExportOptions) -> list[str]:
    meshes = [each.mesh for each in formats if each.mesh]
    given = [name for name in _MESH_ONLY if getattr(options, name) not in (EXPORT_SPECS[name].default, False)]
    return [
        f"No output has a use for {option_name(name)}; an .obj, .glb, .gltf or .fbx would."
        for name in given
        if not any(name in each.options for each in formats if not each.mesh)
        if not any(getattr(options_for(each, options), name) == getattr(options, name) for each in meshes)
    ]


def notes_on_fit(options: ExportOptions) -> list[str]:
    """Blender's importer stands a Y-up file upright, which for some targets leaves it half a circle from north."""
    reference = bpy.data.objects.get(options.fit_object)
    if reference and options.engine.turns_files and np.allclose(reference.rotation_euler, (np.pi / 2, 0, 0), atol=1e-3):
        return [
            f"'{reference.name}' was imported with Blender's axes, so {options.engine.label} will have the export "
            "turned half round about its origin; give that map's file as --fit-file instead."
        ]
    return []


def notes_on_mesh(
    subject: Subject,
    path: Path,
    traits: MeshTraits,
    *,
    was_rebuilt: bool,
    probe: SurfaceProbe | None,
    sizes: Sequence[Floats],
) -> list[str]:
    notes = []
    obj = subject.obj
    options = subject.options
    if sizes:
        width, depth, height = np.max(sizes, axis=0)
        what = path.name if len(sizes) == 1 else "The largest piece"
        notes.append(f"{what} is {width:.1f} by {depth:.1f} mm, and {height:.1f} mm high.")
    could_have_scenery = subject.settings.scenery and not options.engine.is_one_surface
    if could_have_scenery and not traits.has_instances and options.write_scenery is None:
        notes.append("The OBJ holds the ground without its scenery; --write-scenery adds a copy of every piece.")
    if options.engine.joins_obj_meshes and traits.has_mtl and (options.lods or options.collision != "none"):
        notes.append(
            f"{options.engine.label} imports an OBJ as one mesh, with its LODs and collision joined; "
            "write a .glb instead."
        )
    if was_rebuilt and subject.has_modifiers:
        notes.append(f"{path.name} was built from the map, without the terrain's modifiers and shape keys.")
    elif probe and subject.has_modifiers:
        notes.append(f"The modifiers are in {path.name} and in cells.surface, but not in the cells' x, y and z.")
    if probe and (missed := np.count_nonzero(np.isinf(probe.heights))):
        notes.append(
            f"{path.name} has no ground at the centers of {missed:,} cells; cells.surface has the map's there."
        )
    if options.engine.is_one_surface and parented_to(obj):
        notes.append(
            f"A {options.engine.label} map is one surface, so the models that are parented to the terrain "
            "were left out."
        )
    return notes
