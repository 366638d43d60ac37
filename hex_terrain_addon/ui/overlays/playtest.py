"""Drawing the overlays of the active terrain."""

from collections.abc import Callable
from typing import Any, TypeVar

import bpy
from bpy.types import Context, Object

from ...base import caches
from ...blender.object import live
from ...blender.shots.reveal import is_revealing
from ...blender.storage import stored_map
from ...blender.typed import mesh_of
from .. import probe
from ..properties.game_options import chosen_layer
from ..properties.options import options
from ..tools.pointer import is_workable
from ..typed import viewport
from . import labels, skin
from .tints import Tints

T = TypeVar("T")

_latest: dict[str, tuple[object, Any]] = {}


def _kept(name: str, key: object, make: Callable[[], T]) -> T:
    """Return what `make` last gave under this name, calling it again only if the key has changed."""
    if name not in _latest or _latest[name][0] != key:
        _latest[name] = key, make()
    return _latest[name][1]


def _terrain_shown(context: Context) -> Object | None:
    """Return the active terrain if it has overlays to draw, without reading its map."""
    obj = context.object
    space = viewport(context)
    chosen = options()
    if not (space.overlay.show_overlays and is_workable(obj) and obj.visible_get(viewport=space)):
        return None
    if is_revealing(obj):
        return None
    mesh = mesh_of(obj)
    is_switched_on = chosen.show_grid or chosen.show_cost or chosen.labels != "NONE"
    is_switched_on |= chosen.show_layer or chosen.show_starts
    is_marked = stored_map.has_fog(mesh) or stored_map.has_blocked_cells(mesh) or stored_map.load_header(mesh).markers
    return obj if (is_switched_on or is_marked or probe.asked_of(mesh)) and live.lies_on_its_cells(mesh) else None


def draw_on_surface() -> None:
    context = bpy.context
    chosen = options()
    if (obj := _terrain_shown(context)) is None:
        return
    mesh = mesh_of(obj)
    space = viewport(context)
    layers = {
        "cost": chosen.show_cost,
        "blocked": chosen.show_blocked and stored_map.has_blocked_cells(mesh),
        # Other kinds of shading run the materials, which draw the fog themselves.
        "fog": stored_map.has_fog(mesh) and space.shading.type == "SOLID",
    }
    answer = probe.answer_for(mesh)
    if not (answer or chosen.show_grid or any(layers.values()) or chosen.show_layer or chosen.show_starts):
        _latest.clear()
        return
    current = live.live_map(mesh)
    key = mesh.session_uid, current.header.checksums, layers["fog"]
    faces = _kept("skin", key, lambda: skin.skin_of(mesh, current, features=layers["fog"]))
    layer = chosen_layer(current.header) if chosen.show_layer else None
    starts = probe.board_of(current) if chosen.show_starts else None
    tints = _kept(
        "tints",
        (current, answer, layers, layer, starts),
        lambda: skin.TintTexture(current.board.map.cells, Tints(current, answer, layer=layer, starts=starts, **layers)),
    )
    if faces:
        skin.draw_skin(context, obj, current.header.layout, faces, tints, grid=chosen.show_grid)


def draw_in_pixels() -> None:
    context = bpy.context
    chosen = options()
    if (obj := _terrain_shown(context)) is None:
        return
    mesh = mesh_of(obj)
    if chosen.labels != "NONE":
        labels.draw_coordinates(context, obj, live.live_map(mesh), chosen.labels)
    if chosen.show_names and stored_map.load_header(mesh).markers:
        labels.draw_names(context, obj, live.live_map(mesh))
    if stored_map.has_fog(mesh):
        labels.draw_observers(context, obj, live.live_map(mesh))
    if answer := probe.answer_for(mesh):
        labels.draw_answer(context, obj, live.live_map(mesh), answer)
    if chosen.show_starts:
        labels.draw_worth(context, obj, live.live_map(mesh), probe.board_of(live.live_map(mesh)))
    if chosen.show_layer and (layer := chosen_layer(stored_map.load_header(mesh))):
        labels.draw_layer_legend(context, live.live_map(mesh), layer)
    if chosen.show_cost:
        labels.draw_legend(context, live.live_map(mesh))


def forget_all() -> None:
    _latest.clear()
    caches.forget_all()
    probe.ask(None)
    skin.forget_shader()
