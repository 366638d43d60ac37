"""Putting a new terrain in the scene and in view."""

from __future__ import annotations

from typing import Any

import bpy

from .. import actions


def add_as_active(context: Any, obj: Any) -> None:
    context.collection.objects.link(obj)
    make_active(context, obj)


def make_active(context: Any, obj: Any) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def place_terrain(operator: Any, context: Any, obj: Any, *, frame: bool = False) -> set[Any]:
    from ...blender.storage.stored_sources import load_choices, notes_of

    obj.location = context.scene.cursor.location
    add_as_active(context, obj)
    actions.report_notes(operator, notes_of(obj.data))
    actions.report_notes(operator, load_choices(obj.data).lines, "INFO")
    if frame:
        frame_in_viewport(context)
        deselect_for_scenery(obj)
    return {"FINISHED"}


def deselect_for_scenery(obj: Any) -> None:
    """It stays active. Selected, every tree would have an orange outline."""
    from ...blender.instances import modifiers
    from ...blender.instances.modifiers import modifiers_of

    if modifiers_of(obj, modifiers.SCENERY, modifiers.TILE_KIT):
        obj.select_set(False)


def frame_in_viewport(context: Any) -> None:
    if context.area and context.area.type == "VIEW_3D":
        window = next(region for region in context.area.regions if region.type == "WINDOW")
        with context.temp_override(region=window):
            bpy.ops.view3d.view_selected()
