"""Generate and Update."""

from dataclasses import asdict
from typing import Any

import bpy

from ..blender.stored_sources import notes_of
from ..blender.terrain import create_terrain, was_edited
from ..settings import SPECS, Settings
from . import actions, draft, forms, rna


def add_terrain(operator: Any, context: Any, settings: Settings) -> None:
    obj = create_terrain(settings)
    obj.location = context.scene.cursor.location
    context.collection.objects.link(obj)
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj
    for note in notes_of(obj.data, settings):
        operator.report({"WARNING"}, forms.in_panel_words(note))


def frame_in_viewport(context: Any) -> None:
    if context.area and context.area.type == "VIEW_3D":
        window = next(region for region in context.area.regions if region.type == "WINDOW")
        with context.temp_override(region=window):
            bpy.ops.view3d.view_selected()


class HEX_TERRAIN_OT_generate(bpy.types.Operator):
    """Add hex terrain at the 3D cursor, from a heightmap or as a flat grid"""

    bl_idname = "hex_terrain.generate"
    bl_label = "Generate Hex Terrain"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = actions.operator_properties(SPECS, {"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        def generate_from_sidebar() -> None:
            self._show(draft.settings_of(context.scene).changed(actions.given(self.properties, SPECS)))
            self._generate(context)
            frame_in_viewport(context)

        return actions.attempt(self, generate_from_sidebar)

    def execute(self, context: Any) -> set[Any]:
        return actions.attempt(self, lambda: self._generate(context))

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for group in dict.fromkeys(spec.group for spec in SPECS.values()):
            header, body = layout.panel(f"hex_terrain_{group}", default_closed=group != "Layout")
            header.label(text=group)
            if body:
                forms.draw_group(body, self.properties, group)

    def _show(self, settings: Settings) -> None:
        """Put the settings in our own properties, which is what Adjust Last Operation runs from."""
        for name, value in asdict(settings).items():
            setattr(self.properties, name, rna.to_rna(SPECS[name], value))
            if SPECS[name].optional:
                setattr(self.properties, rna.switch_name(name), value is not None)

    def _generate(self, context: Any) -> None:
        add_terrain(self, context, Settings(**actions.given(self.properties, SPECS)))


class HEX_TERRAIN_OT_update(bpy.types.Operator):
    """Rebuild the terrain with the settings shown"""

    bl_idname = "hex_terrain.update"
    bl_label = "Update Hex Terrain"
    bl_options = {"UNDO"}
    __annotations__ = {
        "reload": bpy.props.BoolProperty(name="Reload", description="Read the heightmap again", options={"SKIP_SAVE"})
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.has_terrain(cls, context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Read the heightmap or image again, and rebuild the terrain" if properties.reload else ""

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if was_edited(context.object.data):
            message = "The mesh was changed after it was built. Rebuilding discards those changes."
            return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Rebuild")
        return self.execute(context)

    def execute(self: Any, context: Any) -> set[Any]:
        return actions.attempt(self, lambda: draft.apply_changes(context.object.data, reload=self.reload))


CLASSES = (HEX_TERRAIN_OT_generate, HEX_TERRAIN_OT_update)
