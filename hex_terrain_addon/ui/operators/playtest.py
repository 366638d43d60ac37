"""The buttons that go with the playtest and settlement tools."""

from dataclasses import replace
from functools import partial
from typing import Any

import bpy

from .. import actions
from ..properties.options import chosen
from ..translation import tip


class _OnPath(actions.OnTerrain):
    @classmethod
    def poll(cls: Any, context: Any) -> bool:
        from .. import probe

        if not actions.has_terrain(cls, context):
            return False
        cls.poll_message_set(tip("Find a path first"))
        answer = probe.answer_for(context.object.data)
        return answer is not None and answer.cost is not None

    @staticmethod
    def path(context: Any) -> Any:
        from .. import probe

        return probe.answer_for(context.object.data)


class HEX_TERRAIN_OT_keep_path(_OnPath, bpy.types.Operator):
    """Add the path as a curve, with a point on each cell"""

    bl_idname = "hex_terrain.keep_path"
    bl_label = "Keep as Curve"

    def run(self, context: Any) -> None:
        import numpy as np

        from ...blender.object.live import live_map
        from ..overlays.pen import centres

        terrain, path = context.object, self.path(context)
        points = centres(live_map(terrain.data), path.cells)
        curve: Any = bpy.data.curves.new("Hex Path", "CURVE")
        curve.dimensions = "3D"
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", np.column_stack((points, np.ones(len(points)))).astype(np.float32).ravel())
        obj: Any = bpy.data.objects.new(curve.name, curve)
        obj.parent, obj.show_in_front, obj["cost"] = terrain, True, path.cost
        context.collection.objects.link(obj)


class HEX_TERRAIN_OT_lay_road(_OnPath, bpy.types.Operator):
    """Lay a road along the path"""

    bl_idname = "hex_terrain.lay_road"
    bl_label = "Lay Road"

    def run(self, context: Any) -> None:
        from ...blender.object.editor import edit
        from ...map import brushes

        edit(context.object.data, partial(brushes.lay_road, chain=self.path(context).cells))


class HEX_TERRAIN_OT_clear_probe(bpy.types.Operator):
    """Stop showing the path, reach or sight"""

    bl_idname = "hex_terrain.clear_probe"
    bl_label = "Clear"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        from .. import probe

        return actions.has_terrain(cls, context) and probe.asked_of(context.object.data) is not None

    def execute(self, context: Any) -> set[Any]:
        from .. import probe

        probe.ask(None)
        return {"FINISHED"}


class HEX_TERRAIN_OT_reset_fog(actions.OnTerrain, bpy.types.Operator):
    """Forget what was explored"""

    bl_idname = "hex_terrain.reset_fog"
    bl_label = "Reset Fog of War"
    __annotations__ = {"remove": bpy.props.BoolProperty(name="Remove", options={"SKIP_SAVE"})}

    @classmethod
    def poll(cls, context: Any) -> bool:
        from ...blender.storage import stored_map

        return actions.has_terrain(cls, context) and stored_map.has_fog(context.object.data)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return tip("Remove the fog of war and its observers") if properties.remove else ""

    def run(self: Any, context: Any) -> None:
        from ...blender.object.editor import edit
        from ...tactics import fog

        edit(context.object.data, partial(replace, fog=None) if self.remove else fog.unexplored)


class HEX_TERRAIN_OT_remove_settlement(actions.OnTerrain, bpy.types.Operator):
    """Remove the settlement and its buildings"""

    bl_idname = "hex_terrain.remove_settlement"
    bl_label = "Remove Settlement"

    def run(self, context: Any) -> None:
        from ...blender.object.editor import edit
        from ...blender.storage import stored_map
        from ...map import brushes

        number = chosen("settlement_index", stored_map.load_header(context.object.data).settlements)
        edit(context.object.data, partial(brushes.remove_settlement, number=number))


CLASSES = (
    HEX_TERRAIN_OT_keep_path,
    HEX_TERRAIN_OT_lay_road,
    HEX_TERRAIN_OT_clear_probe,
    HEX_TERRAIN_OT_reset_fog,
    HEX_TERRAIN_OT_remove_settlement,
)
