"""The sidebar's panels for editing and playtesting, and the tool header's popovers."""

from typing import Any

import bpy

from ...base.errors import USER_ERRORS, explain
from .. import forms
from ..actions import is_readable_terrain
from ..properties.map_properties import RULES
from ..properties.options import options
from ..tools.catalogue import GROUPS
from ..tools.toolbar import active_tool, draw_settings
from ..translation import tr
from . import lists
from .sidebar import Sidebar


class _OfTerrain:
    layout: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_readable_terrain(context.object) and context.mode == "OBJECT"


class _Part(_OfTerrain, Sidebar):
    bl_parent_id = "HEX_TERRAIN_PT_edit"
    bl_options: Any = {"DEFAULT_CLOSED"}


class _Popover(_OfTerrain):
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "HEADER"


class HEX_TERRAIN_PT_edit(_OfTerrain, Sidebar, bpy.types.Panel):
    bl_label = "Edit and Playtest"

    def draw(self, context: Any) -> None:
        from .. import probe

        column, active = self.layout.column(align=True), active_tool(context)
        inspect, *groups = GROUPS
        for group in (groups[0], groups[1], groups[2], groups[3] + inspect):
            row = column.row(align=True)
            for tool in group:
                row.operator("wm.tool_set_by_id", text=tr(tool.name.title()), depress=tool is active).name = tool.idname
        if active:
            draw_settings(context, self.layout.column(), active)
        if answer := probe.answer_for(context.object.data):
            row = self.layout.row()
            row.label(text=answer.text, translate=False)
            row.operator("hex_terrain.clear_probe", text="", icon="X")


class HEX_TERRAIN_PT_settlements(_Part, bpy.types.Panel):
    bl_label = "Settlements"

    def draw(self, context: Any) -> None:
        lists.draw_settlements(self.layout, context, context.object.data)


class HEX_TERRAIN_PT_rules(_Part, bpy.types.Panel):
    bl_label = "Rules"

    def draw(self, context: Any) -> None:
        RULES.draw(self.layout, context, context.object.data, RULES.specs)


class HEX_TERRAIN_PT_overlays(_Part, bpy.types.Panel):
    bl_label = "Overlays"

    def draw(self, context: Any) -> None:
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        for name in ("show_grid", "show_cost", "show_blocked", "show_names", "labels"):
            column.prop(options(), name)


class HEX_TERRAIN_PT_report(_Part, bpy.types.Panel):
    bl_label = "Map Report"

    def draw(self, context: Any) -> None:
        from ...blender.object.live import live_map
        from ...tactics.board import describe_report

        try:
            lines = describe_report(live_map(context.object.data).board.report, tr)
        except USER_ERRORS as error:
            forms.draw_message(self.layout, context, explain(error), "ERROR")
            return
        for line, is_warning in lines:
            forms.draw_message(self.layout, context, line, "ERROR" if is_warning else "DOT")


class HEX_TERRAIN_PT_type_popover(_Popover, bpy.types.Panel):
    bl_label = "Terrain Type"

    def draw(self, context: Any) -> None:
        lists.draw_type_choice(self.layout, context.object.data)


class HEX_TERRAIN_PT_settlement_popover(_Popover, bpy.types.Panel):
    bl_label = "Settlement"
    bl_ui_units_x = 13

    def draw(self, context: Any) -> None:
        lists.draw_settlements(self.layout, context, context.object.data)


CLASSES = (
    HEX_TERRAIN_PT_edit,
    HEX_TERRAIN_PT_settlements,
    HEX_TERRAIN_PT_rules,
    HEX_TERRAIN_PT_overlays,
    HEX_TERRAIN_PT_report,
    HEX_TERRAIN_PT_type_popover,
    HEX_TERRAIN_PT_settlement_popover,
)
