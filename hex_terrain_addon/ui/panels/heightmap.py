"""The panels that show how the heightmap was read and what preparing it gives."""

from contextlib import suppress
from pathlib import Path

import bpy
from bpy.types import Context, UILayout

from ...base.errors import TerrainError
from ...blender.typed import present
from ...settings.readers import RAW_DEPTHS
from .. import draft, forms, preview
from ..operators.coast import draw_coast
from ..properties import swatches
from ..translation import tr
from ..typed import active_mesh, properties_of, set_arguments, sub_panel, ui_scale
from .sidebar import Section

_RAW_SETTINGS = ("raw_size", "raw_depth", "byte_order", "first_row", "raw_header")
_ICON_UNIT = 20  # pixels, at an interface scale of one


def _draw_state(layout: UILayout, context: Context) -> preview.Preview | None:
    try:
        shown = preview.latest(context)
    except TerrainError as error:
        forms.draw_message(layout, context, str(error), "ERROR")
        return None
    if shown is None:
        layout.label(text="Reading the heightmap...")
    elif shown.problem and shown.problem != draft.problem_of(draft.owner_in(context)):
        forms.draw_message(layout, context, shown.problem, "ERROR")
    return shown


def draw_unsure_coast(layout: UILayout, context: Context) -> None:
    """Show the picture if its coast is a guess or was marked, unless the user has set the sea some other way."""
    from ...blender.storage.stored_making import has_unsure_coast

    mesh = active_mesh(context)
    if any(draft.value_of(mesh, name) is not None for name in ("sea_level", "land_share", "range")):
        return
    if has_unsure_coast(mesh) or draft.entries_of(mesh, "coast_marks"):
        with suppress(TerrainError):  # the panel shows what is wrong with a setting
            shown = preview.latest(context)
            if shown and "coast" in shown.icons:
                draw_coast(layout, context, shown.icons["coast"])


class _OfHeightmap(Section):
    makes_cells = True

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not super().poll(context):
            return False
        owner = draft.owner_in(context)
        is_blended = draft.value_of(owner, "node_group")  # which may take a heightmap
        return bool(is_blended) or draft.source_kind(owner) in (draft.FILE, draft.OBJECT)


class HEX_TERRAIN_PT_heightmap(_OfHeightmap, bpy.types.Panel):
    bl_label = "Heightmap"
    bl_order = 3

    def draw(self, context: Context) -> None:
        from ...heightmaps.read.report import describe_facts

        layout = self.layout
        values = properties_of(draft.owner_in(context))
        shown = _draw_state(layout, context)
        if shown and shown.facts:
            column = layout.box().column(align=True)
            for label, value in describe_facts(shown.facts, tr):
                row = column.split(factor=0.36)
                row.label(text=label)
                row.label(text=value, translate=False)
        is_raw = Path(values.heightmap).suffix.lower() in RAW_DEPTHS or values.use_raw_size
        hidden = ["object", "height", *(() if is_raw else _RAW_SETTINGS)]
        if not values.node_group:  # or else the first screen shows the group, and not the file
            hidden.append("heightmap")
        if values.object:
            hidden += ["image", "encoding", "grey", "pixel_size"]
        if not (shown and shown.facts.get("unit")) and not values.use_exaggeration:  # which needs elevations
            hidden.append("exaggeration")
        forms.draw_group(layout, values, "Source", skip=tuple(hidden))
        forms.draw_group(layout, values, "Reading", skip=tuple(hidden))
        header, body = sub_panel(layout, "hex_terrain_place", closed=False)
        header.label(text="Real Place")
        if body:
            forms.draw_group(body, values, "Real Place")
            forms.draw_setting(body, values, "type_picture")
            body.operator("hex_terrain.add_features", icon="FILE_FOLDER")


class HEX_TERRAIN_PT_prepare(_OfHeightmap, bpy.types.Panel):
    bl_label = "Prepare"
    bl_parent_id = "HEX_TERRAIN_PT_heightmap"

    def draw(self, context: Context) -> None:
        layout = self.layout
        owner = draft.owner_in(context)
        shown = _draw_state(layout, context)
        if shown and "coast" in shown.icons and not properties_of(owner).use_range:
            draw_coast(layout, context, shown.icons["coast"])
        if shown and shown.icons:
            width = present(context.region).width / ui_scale(context) / _ICON_UNIT - 3
            layout.template_icon(icon_value=shown.icons["prepared"], scale=min(width, 12))
        if not (shown and shown.facts.get("unit")) or properties_of(owner).sea_color:  # elevations have no colours
            swatches.draw_sea_colors(layout, owner)
        forms.draw_group(layout, properties_of(owner), "Prepare", skip=("sea_color", "coast_marks"))
        set_arguments(
            layout.operator("hex_terrain.export_heightmap", text="Save Heightmap", icon="FILE_IMAGE"), source="PICTURE"
        )


CLASSES = (HEX_TERRAIN_PT_heightmap, HEX_TERRAIN_PT_prepare)
