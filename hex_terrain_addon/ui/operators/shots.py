"""Setting up a picture of the terrain, and its reveal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Event
from mathutils import Matrix

from ...base.errors import TerrainError
from ...blender.typed import present
from ...settings.shots import REVEAL_SPECS, SHOT_SPECS, Reveal, Shot
from .. import actions
from ..typed import Outcome, active_mesh, active_object, viewport
from .placement import FILM_WIDTH

if TYPE_CHECKING:
    from ...blender.shots.studio import View

_CAMERA_FILM = 36
_UNDER_WAY = 0.45  # of a reveal


class _OfReadableTerrain(actions.OnTerrain):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        from ...blender.storage import stored_map

        return actions.has_terrain(cls, context) and stored_map.is_readable(active_mesh(context))


def _is_in_viewport(context: Context) -> bool:
    return context.area is not None and context.area.type == "VIEW_3D"


def _present_view(context: Context) -> View:
    from ...blender.shots.studio import View

    if not _is_in_viewport(context):
        raise TerrainError("There is no viewport to take the view from; frame the whole map instead.")
    space = viewport(context)
    eye = present(space.region_3d)
    camera = present(context.scene).camera
    if eye.view_perspective == "CAMERA" and camera and isinstance(camera.data, bpy.types.Camera):
        width = camera.data.ortho_scale if camera.data.type == "ORTHO" else None
        return View(camera.matrix_world.copy(), camera.data.lens * _CAMERA_FILM / camera.data.sensor_width, width)
    matrix = Matrix.LocRotScale(eye.view_location, eye.view_rotation, None)
    is_flat = eye.view_perspective == "ORTHO"
    back = eye.view_distance + (max(*active_object(context).dimensions[:]) if is_flat else 0)
    width = eye.view_distance * FILM_WIDTH / space.lens if is_flat else None
    return View(matrix @ Matrix.Translation((0, 0, back)), space.lens * _CAMERA_FILM / FILM_WIDTH, width)


class HEX_TERRAIN_OT_set_up_render(_OfReadableTerrain, bpy.types.Operator):
    """Add a camera, a sun and a sky for the visible terrains"""

    bl_idname = "hex_terrain.set_up_render"
    bl_label = "Set Up Render"
    __annotations__ = actions.operator_properties(SHOT_SPECS, {"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        from ...blender.shots import studio

        shot = Shot(**actions.given(self.properties, SHOT_SPECS))
        view = _present_view(context) if shot.view == "current" else None
        present(context.view_layer).update()
        visible = dict.fromkeys((active_object(context), *context.visible_objects))
        studio.set_up(present(context.scene), list(filter(actions.is_readable_terrain, visible)), shot, view)
        if _is_in_viewport(context):
            present(viewport(context).region_3d).view_perspective = "CAMERA"


class HEX_TERRAIN_OT_animate(_OfReadableTerrain, bpy.types.Operator):
    """Let the cells rise into place, with their scenery, water and buildings"""

    bl_idname = "hex_terrain.animate"
    bl_label = "Add Reveal"
    __annotations__ = actions.operator_properties(REVEAL_SPECS, {"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Outcome:
        outcome = self.execute(context)
        scene = present(context.scene)
        if "FINISHED" in outcome and scene.frame_current <= scene.frame_start:  # where nothing would show
            scene.frame_set(scene.frame_start + round(_UNDER_WAY * self._reveal.frames))
        return outcome

    @property
    def _reveal(self) -> Reveal:
        return Reveal(**actions.given(self.properties, REVEAL_SPECS))

    def run(self, context: Context) -> None:
        from ...blender.shots.reveal import add_reveal

        if not active_object(context).is_editable:
            raise TerrainError("A terrain that is linked from another file cannot be animated; make it local first.")
        add_reveal(active_object(context), present(context.scene), self._reveal.order, self._reveal.frames)


class HEX_TERRAIN_OT_remove_reveal(actions.OnTerrain, bpy.types.Operator):
    """Take the reveal off the terrain"""

    bl_idname = "hex_terrain.remove_reveal"
    bl_label = "Remove Reveal"

    def run(self, context: Context) -> None:
        from ...blender.shots.reveal import remove_reveal

        remove_reveal(active_object(context))


CLASSES = (HEX_TERRAIN_OT_set_up_render, HEX_TERRAIN_OT_animate, HEX_TERRAIN_OT_remove_reveal)
