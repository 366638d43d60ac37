"""Making and rebuilding terrain objects. Everything that can be refused is worked out before Blender's data changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..errors import TerrainError
from ..formats.map_json import SavedMap
from ..meshing.build import height_step_of
from ..settings import FILE_SETTINGS, Settings
from ..world.edits import LayeredMap
from ..world.generate import generate_map, same_map
from ..world.hex_map import HexMap
from ..world.type_list import Types, in_place
from . import sources, storage, stored_sources
from .materials import is_ours
from .showing import Staged, show_built
from .slot_changes import with_material_names, with_types
from .slots import fresh_slots
from .upload import holds_other_work, was_reshaped
from .user_slots import followed_slots, has_mixed_features, present_slots

NAME = "Hex Terrain"


class EditsLost(TerrainError):
    """New settings would drop hand edits."""

    def __init__(self, count: int) -> None:
        self.loss = f"The hand edits on {count:,} {'cell' if count == 1 else 'cells'} do not fit the new map"
        super().__init__(f"{self.loss}; Update asks before it drops them (in a script, pass drop_edits=True).")


def create_terrain(settings: Settings) -> Any:
    """A new object, not yet in any scene."""
    field, type_picture = sources.read_source(settings), sources.read_type_picture(settings)
    obj = _new_object(LayeredMap.unedited(generate_map(settings, field, type_picture)), settings, from_file=False)
    stored_sources.store_heightmap(obj.data, field)
    stored_sources.store_type_picture(obj.data, type_picture, sources.resolved(settings.type_picture))
    return obj


def terrain_from_saved(saved: SavedMap) -> Any:
    obj = _new_object(saved.layers, saved.settings, from_file=True)
    obj.matrix_world = Matrix(saved.transform.tolist())
    return obj


def saved_from_terrain(obj: Any) -> SavedMap:
    header = storage.load_header(obj.data)
    if was_reshaped(obj.data, header.checksums):
        raise TerrainError(
            "The mesh was edited or had a transform applied, so the cells' positions no longer match it; "
            "undo that or rebuild it with the refresh button."
        )
    layers = storage.load_layers(obj.data).stepped(height_step_of(header.settings))
    layers = replace(layers, generated=replace(layers.generated, types=types_of(obj.data)))
    return SavedMap(layers, header.settings, np.array(obj.matrix_world, np.float64))


def types_of(mesh: Any) -> Types:
    types = storage.load_header(mesh).types
    return with_material_names(mesh, types, followed_slots(mesh, storage.load_slots(mesh)))


def remove_terrain(obj: Any) -> None:
    """With the materials that only it uses, whose names the next terrain's would otherwise have to avoid."""
    bpy.data.batch_remove([obj, obj.data, *(each for each in obj.data.materials if is_ours(each) and each.users == 1)])


def check_editable(mesh: Any) -> None:
    if not mesh.is_editable:
        raise TerrainError("This terrain is linked from another file; make it local to change it.")
    if mesh.is_editmode:
        raise TerrainError("Leave Edit Mode to change the terrain.")


def check_rebuildable(mesh: Any) -> None:
    check_editable(mesh)
    if mesh.shape_keys:
        raise TerrainError("Rebuilding would lose this terrain's shape keys; remove them first.")


class Rebuild:
    """New settings for a terrain. A file is read again only if it or its reading has changed, or on `reload`."""

    def __init__(self, mesh: Any, settings: Settings, *, reload: bool = False) -> None:
        check_rebuildable(mesh)
        self._mesh, self._settings = mesh, settings
        old, self._layers = storage.load_header(mesh), storage.load_layers(mesh)
        self._from_file = old.from_file and (settings.heightmap, settings.image) == (
            old.settings.heightmap,
            old.settings.image,
        )
        self._stores: list[Callable[[], None]] = []
        self.edits_lost = 0
        if not self._from_file and (reload or not same_map(settings, old.settings)):
            generated = replace(self._generate(old, reload), rules=old.rules)
            self.edits_lost = self._layers.count_lost(generated)
            self._layers = self._layers.over(generated, _height_scale(old, settings, generated))

    def _generate(self, old: storage.Header, reload: bool) -> HexMap:
        mesh, found = self._mesh, located(self._mesh, self._settings)
        if reload or not reads_alike(self._settings, old.settings):
            field = sources.read_source(found)
            self._stores.append(partial(stored_sources.store_heightmap, mesh, field))
        else:
            field = stored_sources.load_heightmap(mesh)
        if reload or old.from_file or self._settings.type_picture != old.settings.type_picture:
            picture, path = sources.read_type_picture(found), sources.resolved(found.type_picture)
            self._stores.append(partial(stored_sources.store_type_picture, mesh, picture, path))
        else:
            picture = stored_sources.load_type_picture(mesh)
        return generate_map(self._settings, field, picture, old.types)

    def apply(self, *, drop_edits: bool = False) -> None:
        if self.edits_lost and not drop_edits:
            raise EditsLost(self.edits_lost)
        mesh, staged = self._mesh, Staged.of(self._layers, self._settings)
        built, old = staged.build(), storage.load_header(mesh).types
        slots = present_slots(mesh, old, storage.load_slots(mesh))
        if staged.board.map.types != old:
            slots = with_types(mesh, slots, old, in_place(old, staged.board.map.types))
        show_built(mesh, staged, built, slots, from_file=self._from_file)
        for store in self._stores:
            store()


def _height_scale(old: storage.Header, settings: Settings, generated: HexMap) -> float:
    """Edited heights grow and shrink with the ground that they were made on."""
    is_same_ground = reads_alike(settings, old.settings) and settings.range == old.settings.range
    return (
        generated.full_height / old.full_height if is_same_ground and generated.full_height and old.full_height else 1
    )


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
    return holds_other_work(mesh, storage.load_header(mesh).checksums) or has_mixed_features(
        mesh, storage.load_slots(mesh)
    )


def _new_object(layers: LayeredMap, settings: Settings, *, from_file: bool) -> Any:
    staged = Staged.of(layers, settings)
    built = staged.build()
    mesh = bpy.data.meshes.new(NAME)
    show_built(mesh, staged, built, fresh_slots(mesh, layers.generated.types), from_file=from_file)
    return bpy.data.objects.new(NAME, mesh)
