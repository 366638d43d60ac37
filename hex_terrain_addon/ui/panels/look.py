"""The panels for how the cells lie and look: the rest of the grid and the style, the types, and the scenery."""

import bpy
from bpy.types import Context, Mesh

from .. import draft, forms
from ..properties import swatches
from ..properties.map_properties import TYPE
from ..typed import Owner, active_mesh
from . import lists
from .kit import draw_kit
from .main import ON_THE_FIRST_SCREEN
from .sidebar import Section, header_in, is_saved_map, values_in


class HEX_TERRAIN_PT_style(Section, bpy.types.Panel):
    bl_label = "Style and Size"
    bl_order = 5

    def draw(self, context: Context) -> None:
        for group in ("Style", "Resolution", *(() if is_saved_map(context) else ("Size", "Orientation"))):
            forms.draw_group(self.layout, values_in(context), group, skip=ON_THE_FIRST_SCREEN)


class HEX_TERRAIN_PT_types(Section, bpy.types.Panel):
    bl_label = "Terrain Types"
    bl_order = 6

    def draw(self, context: Context) -> None:
        values = values_in(context)
        if header_in(context):
            lists.draw_types(self.layout, context, active_mesh(context))
            if is_saved_map(context):
                return
            self.layout.separator(type="LINE")
        forms.draw_group(self.layout, values, "Terrain Types", skip=(*ON_THE_FIRST_SCREEN, "type_color"))
        if values.type_picture:
            swatches.draw_type_colors(self.layout, draft.owner_in(context))


def _has_collection(owner: Owner, name: str) -> bool:
    from ...blender.storage.links import collection_named

    return bool(collection_named(owner, name) if isinstance(owner, Mesh) else bpy.data.collections.get(name))


class HEX_TERRAIN_PT_scenery(Section, bpy.types.Panel):
    bl_label = "Scenery"
    bl_order = 7

    def draw_header(self, context: Context) -> None:
        self.layout.prop(values_in(context), "scenery", text="")

    def draw(self, context: Context) -> None:
        layout = self.layout
        owner = draft.owner_in(context)
        values = values_in(context)
        forms.draw_group(layout, values, "Scenery", skip=("scenery",))
        layout.operator("hex_terrain.load_kit", icon="FILE_FOLDER")
        draw_kit(layout, context, owner)
        if values.tile_kit and not _has_collection(owner, values.tile_kit):
            forms.draw_message(layout, context, "This file has no such collection.", "INFO")
        if header_in(context) and values.scenery:
            lists.draw_type_choice(layout, active_mesh(context))
            own = ("fits_cell",) if values.chosen_type_scenery else ()
            names = ("scenery", *own, "density", "size", "random_size", "random_turn")
            TYPE.draw(layout, context, active_mesh(context), names)


CLASSES = (HEX_TERRAIN_PT_style, HEX_TERRAIN_PT_types, HEX_TERRAIN_PT_scenery)
