"""The settings that the panel shows: a terrain's own, or a scene's for its next terrain, plus unapplied changes.

Changes are kept as JSON in a custom property of the mesh or scene, so undo and saving cover them.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeGuard

import bpy
from bpy.types import Context, Mesh

from ..base.errors import TerrainError, explain
from ..blender.storage.terrain_mark import is_terrain
from ..blender.typed import present
from ..settings.map_stages import USUAL_HEIGHT
from ..settings.source_defaults import SHOWCASE, showcase_for, with_cleared, with_implied
from ..settings.terrain_settings import HEIGHTMAP_SETTINGS, SOURCE_SETTINGS, SPECS, Settings
from . import quickness
from .typed import Owner, active_mesh, custom_properties

if TYPE_CHECKING:
    from ..blender.object.rebuild import Rebuild
    from ..heightmaps.field import HeightField

_CHANGES = "hex_terrain_changes"
_PROBLEM = "hex_terrain_problem"
WAITING = "hex_terrain_waiting"  # changes to the rules, types and settlements; see `map_properties`
FOLLOWING = "hex_terrain_following"  # the changes will be applied by themselves; see `following`
_CHOOSING = "hex_terrain_choosing"  # the kind of source that has been clicked, while it has no file or object
WORLD = "world"
FILE = "file"
OBJECT = "object"
BLANK = "blank"
_DEFAULTS = Settings()


def owner_in(context: Context) -> Owner:
    return active_mesh(context) if is_terrain(context.object) else present(context.scene)


def has_map(owner: Owner) -> TypeGuard[Mesh]:
    """Return whether the owner is the mesh of a terrain that this release can read."""
    from ..blender.storage import stored_map

    return isinstance(owner, Mesh) and stored_map.is_readable(owner)


def _applied(owner: Owner) -> Settings:
    from ..blender.storage import stored_map

    return stored_map.load_header(owner).settings if has_map(owner) else _DEFAULTS


def changes(owner: Owner) -> dict[str, Any]:
    return json.loads(custom_properties(owner).get(_CHANGES, "{}"))


def waits_for_update(mesh: Mesh) -> bool:
    return _CHANGES in custom_properties(mesh) or WAITING in custom_properties(mesh)


def _shown(owner: Owner) -> dict[str, Any]:
    """A scene keeps only what the user chose, so that what suits the source follows a change of it."""
    chosen = changes(owner)
    if isinstance(owner, Mesh):
        return vars(_applied(owner)) | chosen
    if source_kind(owner) == WORLD:
        chosen = showcase_for(chosen) | chosen
    return vars(_DEFAULTS) | with_implied(vars(_DEFAULTS), chosen)


def value_of(owner: Owner, name: str) -> Any:
    return _shown(owner)[name]


def settings_of(owner: Owner) -> Settings:
    return _applied(owner).changed(changes(owner) if isinstance(owner, Mesh) else _shown(owner))


def source_kind(owner: Owner) -> str:
    """Return the kind of source that the panel shows: one that the user is about to choose, or that of the settings."""
    from ..blender.storage import stored_map

    if _CHOOSING in custom_properties(owner):
        return custom_properties(owner)[_CHOOSING]
    values = changes(owner)
    if not values.keys() & set(SOURCE_SETTINGS):
        if not isinstance(owner, Mesh):
            return WORLD
        if has_map(owner) and stored_map.load_header(owner).from_file:
            return FILE
    values = vars(_applied(owner)) | values
    if values["preset"] != "none" or values["node_group"]:
        return WORLD
    if values["object"]:
        return OBJECT
    return FILE if values["heightmap"] or values["image"] else BLANK


def choose_source_kind(owner: Owner, kind: str) -> None:
    """A terrain stays as it is until its file or its object has been chosen."""
    custom_properties(owner).pop(_CHOOSING, None)
    if kind == source_kind(owner):
        return
    if kind == WORLD:
        change(owner, "preset", "island")
        _swap_showcase(owner, SHOWCASE, if_it_is=vars(_DEFAULTS))
    elif kind == BLANK or not has_map(owner):
        for name in SOURCE_SETTINGS:
            change(owner, name, SPECS[name].default)
        _swap_showcase(owner, vars(_DEFAULTS), if_it_is=SHOWCASE)
    if kind in (FILE, OBJECT):
        owner[_CHOOSING] = kind


def _swap_showcase(owner: Owner, values: Mapping[str, object], *, if_it_is: Mapping[str, object]) -> None:
    """The erosion, rivers and towns that came with a world go with it, unless the user has changed them."""
    names = ("erosion", "rivers", "settlements")
    if has_map(owner) and all(value_of(owner, name) == if_it_is[name] for name in names):
        hold(owner, changes(owner) | {name: values[name] for name in names})


def entries_of(owner: Owner, name: str) -> tuple[str, ...]:
    """Return the entries of a list setting, or none while it holds text that cannot be read as a list."""
    with suppress(TerrainError):
        return SPECS[name].check(name, value_of(owner, name))
    return ()


def uses_stored_source(owner: Owner, settings: Settings) -> TypeGuard[Mesh]:
    from ..generate.changes.work import reads_alike

    return has_map(owner) and reads_alike(settings, _applied(owner))


def source_of(owner: Owner) -> HeightField | None:
    """Return the heightmap that the settings shown would use."""
    from ..blender.images import sources
    from ..blender.object.inputs import located
    from ..blender.storage import stored_sources

    settings = settings_of(owner)
    if uses_stored_source(owner, settings):
        return stored_sources.load_heightmap(owner)
    return sources.read_source(located(owner, settings))


def problem_of(owner: Owner) -> str:
    return custom_properties(owner).get(_PROBLEM, "")


def change(owner: Owner, name: str, value: object) -> None:
    if SPECS[name].kind is list:  # in the form that it is compared in
        with suppress(TerrainError):
            value = list(SPECS[name].check(name, value))
    current = _shown(owner)
    given = {name: value}
    if name in SOURCE_SETTINGS and value and value != "none":
        replaced = [other for other in SOURCE_SETTINGS if not _blends(name, other, current | given)]
        given = {other: SPECS[other].default for other in replaced} | given
        if name not in HEIGHTMAP_SETTINGS and not _blends(name, "heightmap", current | given):  # a world is nowhere
            given |= {other: SPECS[other].default for other in ("features", "hex_km", "bounds")}
        if custom_properties(owner).pop(_CHOOSING, None) and name in HEIGHTMAP_SETTINGS:
            _swap_showcase(owner, vars(_DEFAULTS), if_it_is=SHOWCASE)
    if name == "range" and value and current["height"] is None and has_map(owner):
        given["height"] = starting_value(owner, "height")  # a range turns the automatic height off
    if name == "resolution":
        given["face_budget"] = None
    if isinstance(owner, Mesh):
        hold(owner, changes(owner) | with_implied(current, given))
        return
    chosen = changes(owner) | with_cleared(current, given)
    if name == "sea_level" and value is None:
        chosen.pop("land_share", None)
    owner[_CHANGES] = json.dumps(chosen)


def hold(mesh: Mesh, values: Mapping[str, object]) -> None:
    """Make these values the ones that the terrain does not show yet."""
    from ..blender.storage import stored_map

    pending, applied = (json.loads(json.dumps(each)) for each in (values, vars(_applied(mesh))))
    _forget(mesh)
    # A saved map's cells give way to a source that is chosen for it, even to the one that it was made from.
    is_saved_map = has_map(mesh) and stored_map.load_header(mesh).from_file
    chosen = [key for key in SOURCE_SETTINGS if is_saved_map and pending.get(key) not in (None, SPECS[key].default)]
    if differing := {key: each for key, each in pending.items() if each != applied[key] or key in chosen}:
        mesh[_CHANGES] = json.dumps(differing)


def revert(mesh: Mesh) -> None:
    """Drop all that waits, so that the panel shows the terrain as it is."""
    _forget(mesh)
    custom_properties(mesh).pop(WAITING, None)


def rebuild_of(mesh: Mesh, *, reload: bool = False, remake: bool = False) -> Rebuild:
    """Return a rebuild of the terrain with the settings that the panel shows."""
    from ..blender.object.change import Request
    from ..blender.object.rebuild import Rebuild
    from ..blender.storage import stored_map

    has_chosen_source = not changes(mesh).keys().isdisjoint(SOURCE_SETTINGS)
    if remake and not (has_chosen_source or stored_map.has_recipe(mesh)):
        raise TerrainError("This map does not record the settings that made it.")
    return Rebuild(mesh, Request(settings_of(mesh), reload=reload, remake=remake or has_chosen_source))


def _blends(first: str, second: str, values: Mapping[str, object]) -> bool:
    """Return whether two sources can be given together: a node group with a Heightmap input, and that heightmap."""
    from ..blender.nodes.graphs.inputs import sockets_named
    from ..generate import height_graph

    if {first, second} not in [{"node_group", each} for each in HEIGHTMAP_SETTINGS]:
        return False
    group = bpy.data.node_groups.get(str(values["node_group"]))
    return group is not None and bool(sockets_named(group, "INPUT", [height_graph.HEIGHTMAP]))


def starting_value(owner: Owner, name: str) -> object:
    """Return the value that an optional setting now has in effect, so that switching it on moves nothing."""
    import numpy as np

    from ..blender.storage import stored_map, stored_sources
    from ..heightmaps.preparation import prepare

    if not has_map(owner):
        return value_of(owner, "columns") if name == "rows" else SPECS[name].suggested
    header = stored_map.load_header(owner)
    if name in (chosen := stored_sources.load_choices(owner).values):
        return chosen[name]
    if name == "rows":
        with suppress(TerrainError):
            return quickness.laid_out(owner, settings_of(owner), header.settings).rows
    if name in ("hex_km", "bounds") and (place := (hex_map := stored_map.load_map(owner)).place):
        frame = hex_map.layout.unit.box_of(hex_map.extent, hex_map.layout)
        if name == "hex_km":
            return float(f"{place.hex_km(frame):.2g}")
        if place.system.is_convertible:
            return [round(each, 4) for each in place.in_degrees(frame)]
    if name == "sea_level":
        return min(max(header.sea_level / (header.full_height or USUAL_HEIGHT), 0.0), 1.0)
    if name == "land_share":
        return round(float(np.mean(~stored_map.load_map(owner).is_water)), 3)
    if name == "map_width":
        return stored_map.load_map(owner).extent.width
    if name == "range" and (field := stored_sources.load_heightmap(owner)):
        return list(prepare(field, header.settings).ends)
    if summary := stored_sources.load_summary(owner):
        if name == "raw_size":
            return list(summary.shape[::-1])
        if name == "pixel_size" and summary.pixel:
            return summary.pixel.north
    return SPECS[name].suggested


def apply(mesh: Mesh, rebuild: Rebuild, *, drop_edits: bool = False, change_cells: bool = False) -> None:
    rebuild.apply(mesh, drop_edits=drop_edits, change_cells=change_cells)
    _forget(mesh)


def hold_problem(owner: Owner, error: Exception) -> None:
    """Keep an error for the panel, since neither a property's callback nor a timer can report one."""
    owner[_PROBLEM] = explain(error)


def _forget(owner: Owner) -> None:
    for key in (_CHANGES, _PROBLEM, FOLLOWING):
        custom_properties(owner).pop(key, None)
