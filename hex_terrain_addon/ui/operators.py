"""Generate and Update."""

from dataclasses import asdict
from typing import Any

import bpy

from ..blender.rebuilding import EditsLost, Rebuild, was_edited
from ..blender.stored_sources import notes_of
from ..blender.terrain import create_terrain
from ..settings import SPECS, Settings
from . import actions, draft, forms, rna


def add_as_active(context: Any, obj: Any) -> None:
    context.collection.objects.link(obj)
    make_active(context, obj)


def make_active(context: Any, obj: Any) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def add_terrain(operator: Any, context: Any, settings: Settings) -> None:
    obj = create_terrain(settings)
    obj.location = context.scene.cursor.location
    add_as_active(context, obj)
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
        "reload": bpy.props.BoolProperty(name="Reload", description="Read the heightmap again", options={"SKIP_SAVE"}),
        "drop_edits": bpy.props.BoolProperty(
            name="Drop Edits", description="Drop the hand edits that do not fit the new map", options={"SKIP_SAVE"}
        ),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.has_terrain(cls, context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Read the heightmap or image again, and rebuild the terrain" if properties.reload else ""

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        mesh = context.object.data
        losses = ["The mesh was changed after it was built."] if was_edited(mesh) else []

        def rebuild_if_harmless() -> None:
            rebuild = Rebuild(mesh, draft.settings_of(mesh), reload=self.reload)
            if rebuild.edits_lost:
                losses.append(f"{EditsLost(rebuild.edits_lost).loss}.")
            if not losses:
                draft.apply(mesh, rebuild)

        if (outcome := actions.attempt(self, rebuild_if_harmless)) != {"FINISHED"} or not losses:
            return outcome
        self.drop_edits, message = True, " ".join([*losses, "Rebuilding discards that work."])
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Rebuild")

    def execute(self: Any, context: Any) -> set[Any]:
        def update() -> None:
            mesh = context.object.data
            draft.apply(mesh, Rebuild(mesh, draft.settings_of(mesh), reload=self.reload), drop_edits=self.drop_edits)

        return actions.attempt(self, update)


CLASSES = (HEX_TERRAIN_OT_generate, HEX_TERRAIN_OT_update)
