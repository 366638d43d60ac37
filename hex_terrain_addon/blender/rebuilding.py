"""Giving a terrain new settings. Everything that can be refused is worked out before Blender's data changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from .. import stage_cache
from ..errors import TerrainError
from ..progress import MESH, Progress, Steps
from ..settings import FILE_SETTINGS, SOURCE_SETTINGS, Settings
from ..world.generate import Sources, generating, same_map
from ..world.hex_map import HexMap
from ..world.type_list import in_place
from . import links, sources, storage, stored_sources
from .graphs.fingerprint import fingerprint
from .graphs.node_graph import NodeGraph, group_for
from .showing import Staged, show_built
from .slot_changes import with_types
from .terrain import check_kit, located, store_stages
from .upload import holds_other_work
from .user_slots import has_mixed_features, present_slots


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
    """New settings for a terrain. A file is read again only if it or its reading has changed, or on `reload`.

    `preparing` changes nothing and holds on to none of Blender's data, so it can be given up at any step.
    """

    def __init__(self, mesh: Any, settings: Settings, *, reload: bool = False) -> None:
        check_rebuildable(mesh)
        self._settings, self._old, self._layers = settings, storage.load_header(mesh), storage.load_layers(mesh)
        old = self._old
        if settings.tile_kit != old.settings.tile_kit:
            check_kit(settings)
        self._from_file = old.from_file and all(
            getattr(settings, n) == getattr(old.settings, n) for n in SOURCE_SETTINGS
        )
        self._stores: list[Callable[[Any], None]] = []
        is_new_map = reload or not same_map(settings, old.settings) or _has_changed_graph(mesh)
        self._sources = self._read(mesh, reload) if is_new_map and not self._from_file else None
        self.edits_lost = 0

    def _read(self, mesh: Any, reload: bool) -> Sources:
        settings, old, found = self._settings, self._old, located(mesh, self._settings)
        if reload or not reads_alike(settings, old.settings):
            field = sources.read_source(found)
            self._stores.append(partial(stored_sources.store_heightmap, field=field))
        else:
            field = stored_sources.load_heightmap(mesh)
        if reload or old.from_file or settings.type_picture != old.settings.type_picture:
            picture, path = sources.read_type_picture(found), sources.resolved(found.type_picture)
            self._stores.append(partial(stored_sources.store_type_picture, colors=picture, path=path))
        else:
            picture = stored_sources.load_type_picture(mesh)
        if erosion := stored_sources.load_erosion(mesh):
            stage_cache.keep(erosion.key, erosion)
        group = graph_of(mesh, settings.preset, settings.node_group) or group_for(settings)
        self._graph = NodeGraph(group, settings, old.settings.node_input) if group else None
        return Sources(field, picture, self._graph)

    def preparing(self) -> Steps["Rebuild"]:
        if self._sources is not None:
            generated, erosion = yield from generating(self._settings, self._sources, self._old.types)
            generated = replace(generated, rules=self._old.rules)
            self.edits_lost = self._layers.count_lost(generated)
            self._layers = self._layers.over(generated, _height_scale(self._old, self._settings, generated))
            self._stores.append(partial(store_stages, graph=self._graph, erosion=erosion))
        yield Progress(MESH)
        return self

    def apply(self, mesh: Any, *, drop_edits: bool = False) -> None:
        if self.edits_lost and not drop_edits:
            raise TerrainError(
                f"The hand edits on {self.edits_lost:,} {'cell' if self.edits_lost == 1 else 'cells'} do not fit the "
                "new map; Update asks before it drops them (in a script, pass drop_edits=True)."
            )
        check_rebuildable(mesh)
        if storage.load_header(mesh).revision != self._old.revision:
            raise TerrainError("The terrain was changed while it was being rebuilt; press Update again.")
        staged, old = Staged.of(self._layers, self._settings), self._old.types
        built = staged.build()
        dressing, slots = (
            staged.dressing(mesh, lambda: built.surface),
            present_slots(mesh, old, storage.load_slots(mesh)),
        )
        if staged.board.map.types != old:
            slots = with_types(mesh, slots, old, in_place(old, staged.board.map.types))
        show_built(mesh, staged, built, dressing, slots, from_file=self._from_file)
        for store in self._stores:
            store(mesh)


def graph_of(mesh: Any, preset: str, node_group: str) -> Any:
    """The terrain's own node group, if these settings still name it."""
    applied = storage.load_header(mesh).settings
    return links.load_graph(mesh)[0] if (preset, node_group) == (applied.preset, applied.node_group) else None


def _has_changed_graph(mesh: Any) -> bool:
    group, digest = links.load_graph(mesh)
    return group is not None and fingerprint(group).digest != digest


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
