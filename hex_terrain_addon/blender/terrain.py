"""Making and rebuilding terrain objects. Everything that can be refused is worked out before Blender's data changes."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..errors import TerrainError
from ..formats.map_json import SavedMap
from ..meshing.build import BuiltMesh, as_shown, build_mesh
from ..settings import FILE_SETTINGS, Settings
from ..world.generate import generate_map, same_map
from ..world.hex_map import HexMap
from . import sources, storage, stored_sources
from .slots import SlotPlan, fresh_slots, present_slots
from .upload import holds_other_work, upload, was_reshaped

NAME = "Hex Terrain"


def create_terrain(settings: Settings) -> Any:
    """A new object, not yet in any scene."""
    field, type_picture = sources.read_source(settings), sources.read_type_picture(settings)
    obj = _new_object(generate_map(settings, field, type_picture), settings, from_file=False)
    stored_sources.store_heightmap(obj.data, field)
    stored_sources.store_type_picture(obj.data, type_picture, sources.resolved(settings.type_picture))
    return obj


def terrain_from_saved(saved: SavedMap) -> Any:
    obj = _new_object(saved.hex_map, saved.settings, from_file=True)
    obj.matrix_world = Matrix(saved.transform.tolist())
    return obj


def saved_from_terrain(obj: Any) -> SavedMap:
    header = storage.load_header(obj.data)
    if was_reshaped(obj.data, header.checksums):
        raise TerrainError(
            "The mesh was edited or had a transform applied, so the cells' positions no longer match it; "
            "undo that or rebuild it with the refresh button."
        )
    settings = header.settings
    return SavedMap(as_shown(storage.load_map(obj.data), settings), settings, np.array(obj.matrix_world, np.float64))


def remove_terrain(obj: Any) -> None:
    """With the materials that only it uses, whose names the next terrain's would otherwise have to avoid."""
    bpy.data.batch_remove([obj, obj.data, *(material for material in obj.data.materials if material.users == 1)])


def rebuild_terrain(mesh: Any, settings: Settings, *, reload: bool = False) -> None:
    """Apply new settings in place. A file is read again only if it or its reading has changed, or on `reload`."""
    if not mesh.is_editable:
        raise TerrainError("This terrain is linked from another file; make it local to change it.")
    if mesh.is_editmode:
        raise TerrainError("Leave Edit Mode to rebuild the terrain.")
    if mesh.shape_keys:
        raise TerrainError("Rebuilding would lose this terrain's shape keys; remove them first.")
    old = storage.load_header(mesh)
    reload, found = reload and not old.from_file, located(mesh, settings)
    new_source = reload or not reads_alike(settings, old.settings)
    new_types = reload or settings.type_picture != old.settings.type_picture
    from_file = old.from_file and (settings.heightmap, settings.image) == (old.settings.heightmap, old.settings.image)
    if from_file or (not reload and same_map(settings, old.settings)):
        hex_map, new_source, new_types = storage.load_map(mesh), False, False
    else:
        new_types |= old.from_file
        field = sources.read_source(found) if new_source else stored_sources.load_heightmap(mesh)
        type_picture = sources.read_type_picture(found) if new_types else stored_sources.load_type_picture(mesh)
        hex_map = generate_map(settings, field, type_picture)
    shown = as_shown(hex_map, settings)
    built = build_mesh(shown, settings)

    if hex_map.types == old.types:
        slots = present_slots(mesh, hex_map.types, storage.load_slots(mesh))
    else:
        slots = fresh_slots(mesh, hex_map.types)
    _fill(mesh, hex_map, shown, built, settings, slots, from_file)
    if new_source:
        stored_sources.store_heightmap(mesh, field)
    if new_types:
        stored_sources.store_type_picture(mesh, type_picture, sources.resolved(found.type_picture))


def reads_alike(first: Settings, second: Settings) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in FILE_SETTINGS)


def located(owner: Any, settings: Settings) -> Settings:
    """Save As and Append do not remap our // paths, so one that leads nowhere means where it last led."""
    if not storage.is_readable(owner):
        return settings
    applied = storage.load_header(owner).settings
    for name, last in stored_sources.last_read_from(owner).items():
        path = getattr(settings, name)
        if last and path.startswith("//") and path == getattr(applied, name) and not sources.resolved(path).exists():
            settings = settings.changed({name: last})
    return settings


def source_files(owner: Any, settings: Settings) -> list[Path]:
    """The files that a terrain, or a scene's next terrain, is made from."""
    settings, image = located(owner, settings), bpy.data.images.get(settings.image)
    paths = (settings.heightmap, settings.type_picture, image.filepath_from_user() if image else "")
    return [sources.resolved(path) for path in paths if path]


def was_edited(mesh: Any) -> bool:
    """Whether a rebuild would discard someone's work on the mesh."""
    return holds_other_work(mesh, storage.load_header(mesh).checksums)


def _new_object(hex_map: HexMap, settings: Settings, *, from_file: bool) -> Any:
    shown = as_shown(hex_map, settings)
    built = build_mesh(shown, settings)
    mesh = bpy.data.meshes.new(NAME)
    _fill(mesh, hex_map, shown, built, settings, fresh_slots(mesh, hex_map.types), from_file)
    return bpy.data.objects.new(NAME, mesh)


def _fill(
    mesh: Any, hex_map: HexMap, shown: HexMap, built: BuiltMesh, settings: Settings, slots: SlotPlan, from_file: bool
) -> None:
    checksums = upload(mesh, built, shown, settings, slots)
    header = storage.Header(
        settings,
        built.stats,
        hex_map.layout,
        hex_map.types,
        hex_map.sea_level,
        hex_map.rules,
        from_file,
        checksums,
        hex_map.full_height,
    )
    storage.store_map(mesh, header, hex_map, slots)
