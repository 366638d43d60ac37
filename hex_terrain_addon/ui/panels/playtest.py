"""The sidebar's panels for editing and playtesting, and the tool header's popovers."""

import bpy
from bpy.types import Context

from ...base.errors import USER_ERRORS, explain
from .. import forms
from ..actions import is_readable_terrain
from ..properties.map_properties import RULES, WRAP
from ..properties.options import options
from ..tools.catalogue import GROUPS
from ..tools.toolbar import active_tool, draw_settings
from ..translation import tr
from ..typed import PanelMixin, active_mesh, set_arguments
from . import lists
from .sidebar import Section, Sidebar, is_saved_map, values_in


class _OfTerrain(PanelMixin):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_readable_terrain(context.object) and context.mode == "OBJECT"


class _Part(_OfTerrain, Sidebar):
    bl_parent_id = "HEX_TERRAIN_PT_edit"
    bl_options = {"DEFAULT_CLOSED"}


class _Popover(_OfTerrain):
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"


class HEX_TERRAIN_PT_edit(_OfTerrain, Sidebar, bpy.types.Panel):
    bl_label = "Edit and Playtest"
    bl_order = 1

    def draw(self, context: Context) -> None:
        from .. import probe

        column = self.layout.column(align=True)
        active = active_tool(context)
        inspect, *groups = GROUPS
        for group in (*groups[:3], groups[3][:3], groups[3][3:], groups[4] + inspect):
            row = column.row(align=True)
            for tool in group:
                set_arguments(
                    row.operator("wm.tool_set_by_id", text=tr(tool.name.title()), depress=tool is active),
                    name=tool.idname,
                )
        if active and active.name == "settlement":
            lists.draw_settlements(self.layout, context, active_mesh(context))
        elif active:
            draw_settings(context, self.layout.column(), active)
        if answer := probe.answer_for(active_mesh(context)):
            row = self.layout.row()
            row.label(text=answer.text, translate=False)
            row.operator("hex_terrain.clear_probe", text="", icon="X")


class HEX_TERRAIN_PT_game(Section, bpy.types.Panel):
    bl_label = "Game"
    bl_order = 8

    def draw(self, context: Context) -> None:
        if not is_saved_map(context):
            forms.draw_group(self.layout, values_in(context), "Game")
        if not _OfTerrain.poll(context):
            return
        self.layout.separator(type="LINE")
        RULES.draw(self.layout, context, active_mesh(context), RULES.specs)
        WRAP.draw(self.layout, context, active_mesh(context), WRAP.specs)
        self.layout.separator(type="LINE")
        self._draw_kinds(context)

    def _draw_kinds(self, context: Context) -> None:
        from ...blender.storage import stored_map

        game = stored_map.load_header(active_mesh(context)).game
        row = self.layout.row(align=True)
        row.operator("hex_terrain.load_types", icon="FILEBROWSER")
        row.operator("hex_terrain.save_types", icon="FILE_TICK")
        for key, adding in (("layers", "add_layer"), ("edge_kinds", "add_edge_kind"), ("units", "add_unit")):
            column = self.layout.column(align=True)
            column.operator(f"hex_terrain.{adding}", icon="ADD")
            for index, kind in enumerate(getattr(game, key)):
                row = column.row()
                row.label(text=kind.name, translate=False)
                set_arguments(
                    row.operator("hex_terrain.remove_kind", text="", icon="X", emboss=False), key=key, index=index
                )


class HEX_TERRAIN_PT_overlays(_Part, bpy.types.Panel):
    bl_label = "Overlays"

    def draw(self, context: Context) -> None:
        column = self.layout.column()
        column.use_property_split = True
        column.use_property_decorate = False
        for name in (
            "show_grid",
            "show_cost",
            "show_blocked",
            "show_names",
            "show_starts",
            "show_layer",
            "layer",
            "labels",
        ):
            column.prop(options(), name)


class HEX_TERRAIN_PT_report(_Part, bpy.types.Panel):
    bl_label = "Map Report"

    def draw(self, context: Context) -> None:
        from ...blender.object.live import live_map
        from ...tactics.board import describe_report
        from .. import probe

        self.layout.prop(options(), "unit")
        try:
            lines = describe_report(probe.board_of(live_map(active_mesh(context))).report, tr)
        except USER_ERRORS as error:
            forms.draw_message(self.layout, context, explain(error), "ERROR")
            return
        for line, is_warning in lines:
            forms.draw_message(self.layout, context, line, "ERROR" if is_warning else "DOT")


class HEX_TERRAIN_PT_type_popover(_Popover, bpy.types.Panel):
    bl_label = "Terrain Type"

    def draw(self, context: Context) -> None:
        lists.draw_type_choice(self.layout, active_mesh(context))


class HEX_TERRAIN_PT_settlement_popover(_Popover, bpy.types.Panel):
    bl_label = "Settlement"
    bl_ui_units_x = 13

    def draw(self, context: Context) -> None:
        lists.draw_settlements(self.layout, context, active_mesh(context))


CLASSES = (
    HEX_TERRAIN_PT_edit,
    HEX_TERRAIN_PT_overlays,
    HEX_TERRAIN_PT_report,
    HEX_TERRAIN_PT_game,
    HEX_TERRAIN_PT_type_popover,
    HEX_TERRAIN_PT_settlement_popover,
)
