"""The panels for what leaves Blender: pictures and films, and an export that is fitted onto a game's map."""

from collections.abc import Mapping

import bpy
from bpy.types import Context, UILayout

from ...base.errors import USER_ERRORS, explain
from ...blender.typed import present
from ...settings.shots import REVEAL_SPECS, SHOT_SPECS
from ...settings.spec import Spec
from .. import forms
from ..properties import fit
from ..properties.options import options
from ..translation import tr
from ..typed import active_object, set_arguments
from .sidebar import Section


def _draw_button(layout: UILayout, operator: str, specs: Mapping[str, Spec], text: str) -> None:
    """Draw an operator's options, and then the button that passes them on."""
    for name in specs:
        layout.prop(options(), name)
    set_arguments(layout.operator(operator, text=text), **{name: getattr(options(), name) for name in specs})


class HEX_TERRAIN_PT_render(Section, bpy.types.Panel):
    bl_label = "Render and Reveal"
    bl_order = 9
    needs_terrain = True

    def draw(self, context: Context) -> None:
        from ...blender.shots import reveal

        layout = self.layout.column()
        layout.use_property_split = True
        layout.use_property_decorate = False
        _draw_button(layout, "hex_terrain.set_up_render", SHOT_SPECS, tr("Set Up Render"))
        layout.separator(type="LINE")
        modifier = reveal.reveal_of(active_object(context))
        if modifier is None:
            _draw_button(layout, "hex_terrain.animate", REVEAL_SPECS, tr("Add Reveal"))
            return
        layout.operator_menu_enum("hex_terrain.animate", "order", text="Start From")
        keyed = layout.column()
        keyed.use_property_decorate = True
        for name in reveal.INPUTS:
            keyed.prop(*reveal.input_of(modifier, name), text=tr(name))
        layout.operator("hex_terrain.remove_reveal", icon="X")


class HEX_TERRAIN_PT_fit(Section, bpy.types.Panel):
    bl_label = "Fit onto a Game's Map"
    bl_order = 10
    needs_terrain = True

    def draw(self, context: Context) -> None:
        from ..overlays.fit import into_terrain, reference_for

        layout = self.layout.column()
        scene = present(context.scene)
        layout.use_property_split = True
        layout.use_property_decorate = False
        for name in fit.NAMES:
            forms.draw_setting(layout, fit.fit_of(scene), name)
        chosen = fit.options_of(scene)
        if not chosen.fit_file:
            return
        reference = reference_for(chosen)
        if reference.problem:
            forms.draw_message(layout, context, reference.problem, "ERROR")
            return
        try:
            into_terrain(active_object(context), chosen, reference)
        except USER_ERRORS as error:
            forms.draw_message(layout, context, explain(error), "ERROR")
            return
        forms.draw_message(layout, context, "The viewport shows that map's edges, and its land as dots.", "INFO")
        layout.operator("hex_terrain.export", text="Export", icon="EXPORT")


CLASSES = (HEX_TERRAIN_PT_render, HEX_TERRAIN_PT_fit)
