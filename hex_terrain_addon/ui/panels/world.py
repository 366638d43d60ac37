"""The panels for a world's own settings, and for what any land can be given: erosion, rivers and a climate."""

import bpy
from bpy.types import Context

from ...settings.map_stages import SIDES
from .. import draft, forms, graph_watch
from ..properties import biome_table, node_inputs
from ..translation import tr
from ..typed import set_arguments
from .main import ON_THE_FIRST_SCREEN
from .sidebar import Section, header_in, values_in


class HEX_TERRAIN_PT_world(Section, bpy.types.Panel):
    bl_label = "World"
    bl_order = 2
    sources = (draft.WORLD,)

    def draw(self, context: Context) -> None:
        from ...blender.nodes.graphs.inputs import fits_one_map

        layout = self.layout
        owner = draft.owner_in(context)
        forms.draw_group(layout, values_in(context), "World", skip=(*ON_THE_FIRST_SCREEN, "node_input"))
        group = node_inputs.group_shown(owner)
        if group is None:
            return
        node_inputs.draw_inputs(layout, owner, group)
        layout.operator("hex_terrain.edit_graph", icon="NODETREE")
        if header_in(context) and not fits_one_map(group):
            layout.label(text="Add Neighbor")
            row = layout.row(align=True)
            for side in SIDES:
                set_arguments(row.operator("hex_terrain.add_neighbour", text=tr(side.title())), side=side.upper())
        graph_watch.watch()


class HEX_TERRAIN_PT_nature(Section, bpy.types.Panel):
    bl_label = "Erosion, Rivers and Climate"
    bl_order = 4
    sources = (draft.WORLD, draft.FILE, draft.OBJECT)
    makes_cells = True

    def draw(self, context: Context) -> None:
        layout = self.layout
        values = values_in(context)
        forms.draw_group(layout, values, "Erosion")
        forms.draw_group(layout, values, "Rivers")
        forms.draw_setting(layout, values, "biomes")
        if values.biomes or values.ruleset:  # whose types may go by the climate
            forms.draw_group(layout, values, "Climate", skip=("biomes", "biome_table"))
        if values.biomes:
            biome_table.draw(layout, draft.owner_in(context))
        if draft.source_kind(draft.owner_in(context)) != draft.WORLD:
            forms.draw_setting(layout, values, "seed")
            forms.draw_setting(layout, values, "land_share")


CLASSES = (HEX_TERRAIN_PT_world, HEX_TERRAIN_PT_nature)
