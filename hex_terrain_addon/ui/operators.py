"""Generate, Update and Export."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy

from ..blender import storage
from ..blender.export import WRITERS, exporting
from ..blender.terrain import create_terrain, was_edited
from ..errors import USER_ERRORS, explain
from ..setting_specs import Spec
from ..settings import EXPORT_SPECS, SPECS, ExportOptions, Settings
from . import draft, forms, rna


def _attempt(operator: Any, action: Callable[[], object]) -> set[Any]:
    try:
        action()
    except USER_ERRORS as error:
        operator.report({"ERROR"}, explain(error))
        return {"CANCELLED"}
    return {"FINISHED"}


def _operator_properties(specs: Mapping[str, Spec], options: set[str]) -> dict[str, Any]:
    properties = {name: rna.value_property(spec, clamp=False, options=options) for name, spec in specs.items()}
    switches = {rna.switch_name(name): spec for name, spec in specs.items() if spec.optional}
    return properties | {name: rna.switch_property(spec, options=options) for name, spec in switches.items()}


def _given(properties: Any, specs: Mapping[str, Spec]) -> dict[str, Any]:
    """The values that were passed. A script need not pass an optional setting's switch as well."""
    values = {}
    for name, spec in specs.items():
        switch = rna.switch_name(name)
        if spec.optional and properties.is_property_set(switch):
            values[name] = rna.from_rna(spec, getattr(properties, name)) if getattr(properties, switch) else None
        elif properties.is_property_set(name):
            values[name] = rna.from_rna(spec, getattr(properties, name))
    return values


def _has_terrain(operator: Any, context: Any) -> bool:
    operator.poll_message_set("Select a hex terrain in Object Mode")
    return storage.is_terrain(context.object) and context.mode == "OBJECT"


class HEX_TERRAIN_OT_generate(bpy.types.Operator):
    """Add hex terrain at the 3D cursor, from a heightmap or as a flat grid"""

    bl_idname = "hex_terrain.generate"
    bl_label = "Generate Hex Terrain"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = _operator_properties(SPECS, {"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Switch to Object Mode")
        return context.mode == "OBJECT"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        def generate_from_sidebar() -> None:
            self._show(draft.settings_of(context.scene).changed(_given(self.properties, SPECS)))
            self._generate(context)
            if context.area and context.area.type == "VIEW_3D":
                window = next(region for region in context.area.regions if region.type == "WINDOW")
                with context.temp_override(region=window):
                    bpy.ops.view3d.view_selected()

        return _attempt(self, generate_from_sidebar)

    def execute(self, context: Any) -> set[Any]:
        return _attempt(self, lambda: self._generate(context))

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
        obj = create_terrain(Settings(**_given(self.properties, SPECS)))
        obj.location = context.scene.cursor.location
        context.collection.objects.link(obj)
        for other in context.selected_objects:
            other.select_set(False)
        obj.select_set(True)
        context.view_layer.objects.active = obj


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
        return _has_terrain(cls, context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Read the heightmap or image again, and rebuild the terrain" if properties.reload else ""

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if was_edited(context.object.data):
            message = "The mesh was changed after it was built. Rebuilding discards those changes."
            return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Rebuild")
        return self.execute(context)

    def execute(self: Any, context: Any) -> set[Any]:
        return _attempt(self, lambda: draft.apply_changes(context.object.data, reload=self.reload))


class HEX_TERRAIN_OT_export(bpy.types.Operator):
    """Write the active terrain alone, as OBJ, map JSON or .blend"""

    bl_idname = "hex_terrain.export"
    bl_label = "Export Hex Terrain"
    __annotations__ = {
        "filepath": bpy.props.StringProperty(name="File Path", subtype="FILE_PATH", options=rna.PATH_OPTIONS),
        "check_existing": bpy.props.BoolProperty(default=True, options={"HIDDEN"}),
        "filter_glob": bpy.props.StringProperty(default=";".join(f"*{each}" for each in WRITERS), options={"HIDDEN"}),
        "ending": bpy.props.EnumProperty(
            name="Format",
            items=[
                (".obj", "OBJ", "The mesh, with an MTL file of materials"),
                (".json", "Map JSON", "The cells, for a game to load or to export again"),
                (".blend", "Blend", "A file that holds only this terrain"),
            ],
        ),
        **_operator_properties(EXPORT_SPECS, set()),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not _has_terrain(cls, context):
            return False
        cls.poll_message_set("Press Update first: the terrain does not show its settings yet")
        return not draft.changes(context.object.data)

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        self.filepath = self.filepath or bpy.path.clean_name(context.object.name)
        self.check(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self: Any, context: Any) -> bool:
        """Keep the name's ending and the format in step, following whichever of them the user just changed."""
        before, typed = (self.filepath, self.ending), Path(self.filepath).suffix.lower()
        if typed in WRITERS and self.ending == getattr(self, "last_ending", None):
            self.ending = typed
        elif Path(self.filepath).name:
            self.filepath = (self.filepath[: -len(typed)] if typed in WRITERS else self.filepath) + self.ending
        self.last_ending = self.ending
        return (self.filepath, self.ending) != before

    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("ending", *(EXPORT_SPECS if self.ending == ".obj" else ())):
            self.layout.prop(self, name)

    def execute(self: Any, context: Any) -> set[Any]:
        def export() -> None:
            path = Path(bpy.path.abspath(self.filepath))
            with exporting([path], ExportOptions(**_given(self.properties, EXPORT_SPECS))) as write:
                write(context.object)
            self.report({"INFO"}, f"Exported {path.name}")

        return _attempt(self, export)


CLASSES = (HEX_TERRAIN_OT_generate, HEX_TERRAIN_OT_update, HEX_TERRAIN_OT_export)
