"""Putting a new terrain in the scene and in view."""

from __future__ import annotations

import bpy
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ...blender.storage.terrain_mark import is_terrain
from ...blender.typed import mesh_of, present
from .. import actions, draft
from ..typed import Outcome, active_object, uncovered_span, viewport

FILM_WIDTH = 72  # of a viewport's longer side, in the millimetres of its lens
_ROOM_BETWEEN = 0.1  # two worlds, as a share of the width


def add_as_active(context: Context, obj: Object) -> None:
    present(context.collection).objects.link(obj)
    make_active(context, obj)


def make_active(context: Context, obj: Object) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    present(context.view_layer).objects.active = obj


def place_terrain(
    operator: bpy.types.Operator, context: Context, obj: Object, *, frame: bool = False, aside: bool = False
) -> Outcome:
    from ...blender.storage.stored_sources import load_choices, notes_of

    obj.location = present(context.scene).cursor.location
    if aside and draft.value_of(mesh_of(obj), "window") is None:  # a window has its place in its world
        _move_clear_of_others(context, obj)
    add_as_active(context, obj)
    actions.report_notes(operator, notes_of(mesh_of(obj)))
    actions.report_notes(operator, load_choices(mesh_of(obj)).lines, "INFO")
    if frame:
        frame_in_viewport(context)
    return {"FINISHED"}


def _move_clear_of_others(context: Context, obj: Object) -> None:
    """Move a new terrain east until it overlaps no other that is visible, nor the object that it was made from."""
    source = draft.value_of(mesh_of(obj), "object")
    others = [each for each in context.visible_objects if is_terrain(each) or each.name == source]

    def box(terrain: Object, matrix: Matrix) -> tuple[float, float, float, float]:
        x, y, _ = zip(*(matrix @ Vector(corner) for corner in terrain.bound_box), strict=True)
        return min(x), min(y), max(x), max(y)

    west, south, east, north = box(obj, Matrix.Translation(obj.location))
    shift = 0.0
    for other in sorted(box(each, each.matrix_world) for each in others):
        if other[0] < east + shift and other[2] > west + shift and other[1] < north and other[3] > south:
            shift = other[2] - west + _ROOM_BETWEEN * (east - west)
    obj.location.x += shift


def frame_in_viewport(context: Context) -> None:
    if context.area and context.area.type == "VIEW_3D":
        window = next(region for region in context.area.regions if region.type == "WINDOW")
        with context.temp_override(region=window):
            bpy.ops.view3d.view_selected()
            _fit_beside_the_sidebar(context)
        # From a map's distance, Blender's own near plane lets water flicker through low land.
        space = viewport(context)
        size = max(*active_object(context).dimensions[:2])
        space.clip_start, space.clip_end = max(space.clip_start, min(size / 300, 1.0)), max(space.clip_end, 10 * size)


def _fit_beside_the_sidebar(context: Context) -> None:
    """Move the view back and sideways, because Blender frames as if nothing lay over the viewport."""
    region = present(context.region)
    view = present(context.region_data)
    obj = active_object(context)
    if view.view_perspective == "CAMERA":
        return
    per_pixel = FILM_WIDTH / viewport(context).lens / max(region.width, region.height)
    left, right = ((each - region.width / 2) * per_pixel for each in uncovered_span(context))
    to_view = view.view_rotation.inverted()
    corners = [to_view @ (obj.matrix_world @ Vector(each) - view.view_location) for each in obj.bound_box]
    nearness = view.view_perspective == "PERSP"
    lowest = min(each.x + left * each.z * nearness for each in corners)
    highest = max(each.x + right * each.z * nearness for each in corners)
    view.view_distance = max(view.view_distance, (highest - lowest) / (right - left))
    aside = (lowest + highest - (left + right) * view.view_distance) / 2
    view.view_location += view.view_rotation @ Vector((aside, 0, 0))
