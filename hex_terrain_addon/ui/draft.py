"""The settings that the panel shows: a terrain's own, or a scene's for its next terrain, plus unapplied changes.

Changes are kept as JSON in a custom property of the mesh or scene, so undo and saving cover them.
"""

from __future__ import annotations

import json
import math
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import bpy

from ..base.errors import USER_ERRORS, TerrainError, explain
from ..base.progress import EROSION, NODE_GRAPH
from ..blender.storage.terrain_mark import is_terrain
from ..map.terrain_types import TYPE_SPECS
from ..settings.map_stages import USUAL_HEIGHT
from ..settings.source_defaults import with_implied
from ..settings.terrain_settings import SOURCE_SETTINGS, SPECS, Settings

if TYPE_CHECKING:
    from ..blender.object.rebuild import Rebuild
    from ..heightmaps.field import HeightField

_CHANGES, _PROBLEM = "hex_terrain_changes", "hex_terrain_problem"
# Up to these sizes a rebuild takes about a third of a second, which still follows a dragged slider.
_LIVE_TRIANGLES = 1_500_000
_LIVE_RECOLORED_TRIANGLES = 10_000_000
_LIVE_PIXELS = 4100 * 4100
_LIVE_FILTERED_PIXELS = 1500 * 1500
_LIVE_GRAPH_STEPS = 5
_LIVE_SCENERY = 250_000  # pieces, if every cell had the densest type
_DEFAULTS = Settings()


def owner_in(context: Any) -> Any:
    return context.object.data if is_terrain(context.object) else context.scene


def _applied(owner: Any) -> Settings:
    from ..blender.storage import stored_map

    return stored_map.load_header(owner).settings if stored_map.is_readable(owner) else _DEFAULTS


def changes(owner: Any) -> dict[str, Any]:
    return json.loads(owner.get(_CHANGES, "{}"))


def value_of(owner: Any, name: str) -> Any:
    return changes(owner).get(name, getattr(_applied(owner), name))


def settings_of(owner: Any) -> Settings:
    return _applied(owner).changed(changes(owner))


def entries_of(owner: Any, name: str) -> tuple[str, ...]:
    """Of a setting that is a list. Empty while it holds text that cannot be read as one."""
    with suppress(TerrainError):
        return SPECS[name].check(name, value_of(owner, name))
    return ()


def uses_stored_source(owner: Any, settings: Settings) -> bool:
    from ..blender.object.rebuild import reads_alike
    from ..blender.storage import stored_map

    return stored_map.is_readable(owner) and reads_alike(settings, _applied(owner))


def source_of(owner: Any) -> HeightField | None:
    """The heightmap that the settings shown would use."""
    from ..blender.images import sources
    from ..blender.object.terrain import located
    from ..blender.storage import stored_sources

    settings = settings_of(owner)
    if uses_stored_source(owner, settings):
        return stored_sources.load_heightmap(owner)
    return sources.read_source(located(owner, settings))


def problem_of(owner: Any) -> str:
    return owner.get(_PROBLEM, "")


def change(owner: Any, name: str, value: Any) -> None:
    from ..blender.storage import stored_map

    if SPECS[name].kind is list:  # in the form that it is compared in
        with suppress(TerrainError):
            value = list(SPECS[name].check(name, value))
    current, given = asdict(_applied(owner)) | changes(owner), {name: value}
    if value and value != "none" and name in SOURCE_SETTINGS:
        replaced = [other for other in SOURCE_SETTINGS if not _blends(name, other, current | given)]
        given = {other: SPECS[other].default for other in replaced} | given
    if name == "range" and value and current["height"] is None and stored_map.is_readable(owner):
        given["height"] = starting_value(owner, "height")  # a range turns the automatic height off
    pending = json.loads(json.dumps(changes(owner) | with_implied(current, given)))
    if name == "resolution":
        pending["face_budget"] = None
    applied = json.loads(json.dumps(asdict(_applied(owner))))
    _forget(owner)
    # A saved map's cells give way to a source that is chosen for it, even to the one that it was made from.
    is_saved_map = stored_map.is_readable(owner) and stored_map.load_header(owner).from_file
    chosen = [key for key in SOURCE_SETTINGS if is_saved_map and pending.get(key) not in (None, SPECS[key].default)]
    if differing := {key: each for key, each in pending.items() if each != applied[key] or key in chosen}:
        owner[_CHANGES] = json.dumps(differing)


def rebuild_of(mesh: Any, *, reload: bool = False, remake: bool = False) -> Rebuild:
    """With the settings shown."""
    from ..blender.object.rebuild import Rebuild
    from ..blender.storage import stored_map

    has_chosen_source = not changes(mesh).keys().isdisjoint(SOURCE_SETTINGS)
    if remake and not (has_chosen_source or stored_map.has_recipe(mesh)):
        raise TerrainError("This map does not record the settings that made it.")
    return Rebuild(mesh, settings_of(mesh), reload=reload, remake=remake or has_chosen_source)


def _blends(first: str, second: str, values: dict[str, Any]) -> bool:
    """Whether two sources can be given together: a node group with a Heightmap input, and that heightmap."""
    from ..blender.nodes.graphs.inputs import sockets_named
    from ..generate import height_graph

    if {first, second} not in ({"node_group", "heightmap"}, {"node_group", "image"}):
        return False
    group = bpy.data.node_groups.get(values["node_group"])
    return group is not None and bool(sockets_named(group, "INPUT", [height_graph.HEIGHTMAP]))


def starting_value(owner: Any, name: str) -> Any:
    """What an optional setting is now in effect, so that switching it on moves nothing."""
    import numpy as np

    from ..blender.storage import stored_map, stored_sources
    from ..generate.pipeline import count_rows
    from ..heightmaps.preparation import prepare

    if not stored_map.is_readable(owner):
        return SPECS[name].suggested
    header = stored_map.load_header(owner)
    if name in (chosen := stored_sources.load_choices(owner).values):
        return chosen[name]
    if name == "rows":
        return count_rows(header.settings, _aspect(owner, header.settings))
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


def apply(mesh: Any, rebuild: Rebuild, *, drop_edits: bool = False) -> None:
    rebuild.apply(mesh, drop_edits=drop_edits)
    _forget(mesh)


def changed(self: Any, context: Any) -> None:
    """The update callback of every property that is a view of the draft."""
    apply_if_quick(self.id_data)


def apply_if_quick(owner: Any, *, even_unchanged: bool = False) -> None:
    """A property's callback cannot report an error, so it is left for the panel to show."""
    from ..blender.object.rebuild import was_edited
    from ..blender.storage import stored_map

    if not stored_map.is_readable(owner) or not (changes(owner) or even_unchanged):
        return
    try:
        if not _is_quick(owner, settings_of(owner)) or was_edited(owner):
            return
        rebuild = rebuild_of(owner)
        for step in rebuild.preparing():
            if step.stage == EROSION or (step.stage == NODE_GRAPH and 0 < step.share < 1 / _LIVE_GRAPH_STEPS):
                return
        apply(owner, rebuild)
    except USER_ERRORS as error:
        owner[_PROBLEM] = explain(error)


def follows_a_drag(mesh: Any, *, shapes_mesh: bool) -> bool:
    """For values that are no settings. The answer must not change in mid-drag, so it is for the densest scenery."""
    from ..blender.storage import stored_map

    header = stored_map.load_header(mesh)
    most_triangles = _LIVE_TRIANGLES if shapes_mesh else _LIVE_RECOLORED_TRIANGLES
    return _is_small(header.stats.cells, header.settings, TYPE_SPECS["density"].slider_high or 0, most_triangles)


def _forget(owner: Any) -> None:
    for key in (_CHANGES, _PROBLEM):
        if key in owner:
            del owner[key]


def _aspect(mesh: Any, settings: Settings) -> float | None:
    from ..blender.storage import stored_sources
    from ..heightmaps.framing import Framing

    if summary := stored_sources.load_summary(mesh):
        return Framing(summary.shape, summary.pixel, settings).aspect
    shape = stored_sources.type_picture_shape(mesh)
    return Framing(shape, None, settings).aspect if shape else None


def _pixels_are_quick(mesh: Any, settings: Settings) -> bool:
    from ..blender.storage import stored_sources

    summary = stored_sources.load_summary(mesh)
    is_filtered = settings.blur or settings.smooth_stairs or settings.sea_color or settings.curve
    most = _LIVE_FILTERED_PIXELS if is_filtered else _LIVE_PIXELS
    type_pixels = math.prod(stored_sources.type_picture_shape(mesh) or (0,))
    return (summary is None or math.prod(summary.shape) <= most) and type_pixels <= _LIVE_FILTERED_PIXELS


def _is_quick(mesh: Any, settings: Settings) -> bool:
    from ..blender.object.rebuild import reads_alike
    from ..blender.storage import stored_map
    from ..generate.pipeline import count_rows, needs_ground
    from ..grid.shapes import count_cells

    header = stored_map.load_header(mesh)
    cells = header.stats.cells
    if not header.from_file and needs_ground(settings, header.settings):
        if not _pixels_are_quick(mesh, settings):
            return False
        is_same_picture = reads_alike(settings, header.settings)
        rows = count_rows(settings, _aspect(mesh, settings if is_same_picture else header.settings))
        cells = count_cells(settings.shape, settings.columns, rows, settings.radius)
    return _is_small(cells, settings, max(kind.density for kind in header.types), _LIVE_TRIANGLES)


def _is_small(cells: int, settings: Settings, densest_type: float, most_triangles: int) -> bool:

    pieces = cells * settings.scenery * settings.scenery_density * densest_type
    return settings.estimate_triangles(cells) <= most_triangles and pieces <= _LIVE_SCENERY
