"""When the overlays are drawn, and when they forget what they have worked out."""

from typing import Any

import bpy

from ...blender.storage.terrain_mark import is_terrain
from ..deferred import are_imported, outlines, playtest

_draw_handles: list[Any] = []


def _draw_on_surfaces() -> None:
    context: Any = bpy.context
    if terrains := list(filter(is_terrain, context.visible_objects)):
        outlines.draw(terrains)
        playtest.draw_on_surface()


def _draw_in_pixels() -> None:
    if is_terrain(bpy.context.object):
        playtest.draw_in_pixels()


@bpy.app.handlers.persistent
def _after_change(scene: Any, depsgraph: Any) -> None:
    if are_imported():
        outlines.forget_changed(scene, depsgraph)


@bpy.app.handlers.persistent
def _after_undo(*_: Any) -> None:
    if are_imported():
        outlines.forget_all()


@bpy.app.handlers.persistent
def _before_load(*_: Any) -> None:
    if are_imported():
        outlines.forget_all()
        playtest.forget_all()


def _handlers() -> list[tuple[Any, Any]]:
    events = bpy.app.handlers
    undoing = [(each, _after_undo) for each in (events.undo_post, events.redo_post)]
    return [(events.depsgraph_update_post, _after_change), (events.load_pre, _before_load), *undoing]


def register() -> None:
    for draw, when in ((_draw_on_surfaces, "POST_VIEW"), (_draw_in_pixels, "POST_PIXEL")):
        _draw_handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", when))
    for handlers, handler in _handlers():
        handlers.append(handler)


def unregister() -> None:
    for handlers, handler in _handlers():
        handlers.remove(handler)
    while _draw_handles:
        bpy.types.SpaceView3D.draw_handler_remove(_draw_handles.pop(), "WINDOW")
    _before_load()
