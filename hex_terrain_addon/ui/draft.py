"""The settings that the panel shows: a terrain's own, or a scene's for its next terrain, plus unapplied changes.

Changes are kept as JSON in a custom property of the mesh or scene, so undo and saving cover them.
"""

import json
from dataclasses import asdict
from typing import Any

from ..blender import storage
from ..blender.terrain import rebuild_terrain, was_edited
from ..errors import USER_ERRORS, explain
from ..grid.shapes import count_cells
from ..settings import SPECS, Settings
from ..world.generate import count_rows, estimate_triangles, same_map

_CHANGES, _PROBLEM = "hex_terrain_changes", "hex_terrain_problem"
# Up to these sizes a rebuild takes about a third of a second, which still follows a dragged slider.
_LIVE_TRIANGLES = 1_500_000
_LIVE_PIXELS = 4100 * 4100
_DEFAULTS = Settings()


def owner_in(context: Any) -> Any:
    return context.object.data if storage.is_terrain(context.object) else context.scene


def _applied(owner: Any) -> Settings:
    return storage.load_header(owner).settings if storage.is_readable(owner) else _DEFAULTS


def changes(owner: Any) -> dict[str, Any]:
    return json.loads(owner.get(_CHANGES, "{}"))


def value_of(owner: Any, name: str) -> Any:
    return changes(owner).get(name, getattr(_applied(owner), name))


def settings_of(owner: Any) -> Settings:
    return _applied(owner).changed(changes(owner))


def problem_of(owner: Any) -> str:
    return owner.get(_PROBLEM, "")


def change(owner: Any, name: str, value: Any) -> None:
    pending = changes(owner) | {name: value}
    if value and name in ("heightmap", "image"):
        pending["image" if name == "heightmap" else "heightmap"] = ""
    if name == "resolution":
        pending["face_budget"] = None
    applied = json.loads(json.dumps(asdict(_applied(owner))))
    _forget(owner)
    if differing := {key: each for key, each in pending.items() if each != applied[key]}:
        owner[_CHANGES] = json.dumps(differing)


def starting_value(owner: Any, name: str) -> Any:
    """What an optional setting is now in effect, so that switching it on moves nothing."""
    if not storage.is_readable(owner):
        return SPECS[name].suggested
    header = storage.load_header(owner)
    if name == "rows":
        return count_rows(header.settings, _aspect(owner))
    if name == "sea_level":
        return min(max(header.sea_level / header.settings.height, 0.0), 1.0)
    if name == "map_width":
        return storage.load_map(owner).bounds.width
    if name == "range" and (field := storage.load_source(owner)):
        return list(field.extremes) if field.white is None else [0.0, field.white]
    return SPECS[name].suggested


def apply_changes(mesh: Any, *, reload: bool = False) -> None:
    rebuild_terrain(mesh, settings_of(mesh), reload=reload)
    _forget(mesh)


def apply_if_quick(owner: Any) -> None:
    """A property's callback cannot report an error, so it is left for the panel to show."""
    if not storage.is_readable(owner) or not changes(owner):
        return
    try:
        if _is_quick(owner, settings_of(owner)) and not was_edited(owner):
            apply_changes(owner)
    except USER_ERRORS as error:
        owner[_PROBLEM] = explain(error)


def _forget(owner: Any) -> None:
    for key in (_CHANGES, _PROBLEM):
        if key in owner:
            del owner[key]


def _aspect(mesh: Any) -> float | None:
    size = storage.source_size(mesh)
    return size[0] / size[1] if size else None


def _is_quick(mesh: Any, settings: Settings) -> bool:
    header = storage.load_header(mesh)
    cells = header.stats.cells
    if not header.from_file and not same_map(settings, header.settings):
        width, height = storage.source_size(mesh) or (0, 0)
        if width * height > _LIVE_PIXELS:
            return False
        cells = count_cells(settings.shape, settings.columns, count_rows(settings, _aspect(mesh)), settings.radius)
    return estimate_triangles(cells, settings) <= _LIVE_TRIANGLES
