"""Giving a terrain new settings. Everything that can be refused is worked out before Blender's data changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import TerrainError
from ..settings import FILE_SETTINGS, Settings
from ..world.generate import generate_map, same_map
from ..world.hex_map import HexMap
from ..world.type_list import in_place
from . import sources, storage, stored_sources
from .showing import Staged, show_built
from .slot_changes import with_types
from .terrain import located
from .upload import holds_other_work
from .user_slots import has_mixed_features, present_slots


class EditsLost(TerrainError):
    """New settings would drop hand edits."""

    def __init__(self, count: int) -> None:
        self.loss = f"The hand edits on {count:,} {'cell' if count == 1 else 'cells'} do not fit the new map"
        super().__init__(f"{self.loss}; Update asks before it drops them (in a script, pass drop_edits=True).")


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
        is_same_source = settings.heightmap == old.settings.heightmap and settings.image == old.settings.image
        self._from_file = old.from_file and is_same_source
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
    if is_same_ground and generated.full_height and old.full_height:
        return generated.full_height / old.full_height
    return 1.0


def reads_alike(first: Settings, second: Settings) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in FILE_SETTINGS)


def was_edited(mesh: Any) -> bool:
    """Whether a rebuild would discard someone's work on the mesh."""
    checksums, slots = storage.load_header(mesh).checksums, storage.load_slots(mesh)
    return holds_other_work(mesh, checksums) or has_mixed_features(mesh, slots)
