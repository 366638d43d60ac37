"""The buttons that go with the playtest and settlement tools."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context

from ...blender.typed import mesh_of, present
from .. import actions
from ..properties.options import chosen
from ..translation import tip
from ..typed import Outcome, active_mesh, active_object

if TYPE_CHECKING:
    from ..probe import Answer


class _OnPath(actions.OnTerrain):
    @classmethod
    def poll(cls, context: Context) -> bool:
        from .. import probe

        if not actions.has_terrain(cls, context):
            return False
        cls.poll_message_set(tip("Find a path first"))
        answer = probe.answer_for(active_mesh(context))
        return answer is not None and answer.cost is not None

    @staticmethod
    def path(context: Context) -> "Answer":
        from .. import probe

        return present(probe.answer_for(active_mesh(context)))


class HEX_TERRAIN_OT_keep_path(_OnPath, bpy.types.Operator):
    """Add the path as a curve, with a point on each cell"""

    bl_idname = "hex_terrain.keep_path"
    bl_label = "Keep as Curve"

    def run(self, context: Context) -> None:
        import numpy as np

        from ...blender.object.live import live_map
        from ..overlays.pen import centres

        terrain = active_object(context)
        path = self.path(context)
        points = centres(live_map(mesh_of(terrain)), path.cells)
        curve = bpy.data.curves.new("Hex Path", "CURVE")
        curve.dimensions = "3D"
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", np.column_stack((points, np.ones(len(points)))).astype(np.float32).ravel())
        obj = bpy.data.objects.new(curve.name, curve)
        obj.parent, obj.show_in_front, obj["cost"] = terrain, True, path.cost
        present(context.collection).objects.link(obj)


class HEX_TERRAIN_OT_lay_road(_OnPath, bpy.types.Operator):
    """Lay a road along the path"""

    bl_idname = "hex_terrain.lay_road"
    bl_label = "Lay Road"

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit
        from ...map import brushes

        edit(active_mesh(context), partial(brushes.lay_road, chain=self.path(context).cells))


class HEX_TERRAIN_OT_clear_probe(bpy.types.Operator):
    """Stop showing the path, reach or sight"""

    bl_idname = "hex_terrain.clear_probe"
    bl_label = "Clear"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        from .. import probe

        return actions.has_terrain(cls, context) and probe.asked_of(active_mesh(context)) is not None

    def execute(self, context: Context) -> Outcome:
        from .. import probe

        probe.ask(None)
        return {"FINISHED"}


class HEX_TERRAIN_OT_reset_fog(actions.OnTerrain, bpy.types.Operator):
    """Forget what was explored"""

    bl_idname = "hex_terrain.reset_fog"
    bl_label = "Reset Fog of War"
    __annotations__ = {"remove": bpy.props.BoolProperty(name="Remove", options={"SKIP_SAVE"})}
    if TYPE_CHECKING:
        remove: bool

    @classmethod
    def poll(cls, context: Context) -> bool:
        from ...blender.storage import stored_map

        return actions.has_terrain(cls, context) and stored_map.has_fog(active_mesh(context))

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return tip("Remove the fog of war and its observers") if properties.remove else ""

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit
        from ...tactics import fog

        edit(active_mesh(context), partial(replace, fog=None) if self.remove else fog.unexplored)


class HEX_TERRAIN_OT_remove_settlement(actions.OnTerrain, bpy.types.Operator):
    """Remove the settlement and its buildings"""

    bl_idname = "hex_terrain.remove_settlement"
    bl_label = "Remove Settlement"

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit
        from ...blender.storage import stored_map
        from ...map import brushes

        number = chosen("settlement_index", stored_map.load_header(active_mesh(context)).settlements)
        edit(active_mesh(context), partial(brushes.remove_settlement, number=number))


CLASSES = (
    HEX_TERRAIN_OT_keep_path,
    HEX_TERRAIN_OT_lay_road,
    HEX_TERRAIN_OT_clear_probe,
    HEX_TERRAIN_OT_reset_fog,
    HEX_TERRAIN_OT_remove_settlement,
)
