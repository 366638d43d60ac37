"""Writing a terrain, or a heightmap."""

from typing import Any

import bpy

from ..blender import storage
from ..blender.export import exporting, terrain_heightmap
from ..blender.heightmap_export import exporting_heightmap
from ..blender.sources import resolved
from ..blender.terrain import source_files
from ..errors import TerrainError
from ..formats.heightmap import heightmap_of
from ..heights.prepare import prepare
from ..settings import EXPORT_SPECS, ExportOptions, names_in
from . import actions, draft, forms

_MESH_OPTIONS = {name: EXPORT_SPECS[name] for name in names_in("Export")}
_HEIGHTMAP_OPTIONS = {name: EXPORT_SPECS[name] for name in names_in("Heightmap Export")}
_WAITING = "Press Update first: the terrain does not show its settings yet"


class HEX_TERRAIN_OT_export(actions.SavesFile, bpy.types.Operator):
    """Write the active terrain alone, as OBJ, map JSON or .blend"""

    bl_idname = "hex_terrain.export"
    bl_label = "Export Hex Terrain"
    formats = {
        ".obj": ("OBJ", "The mesh, with an MTL file of materials"),
        ".json": ("Map JSON", "The cells, for a game to load or to export again"),
        ".blend": ("Blend", "A file that holds only this terrain"),
    }
    __annotations__ = actions.save_properties(formats) | actions.operator_properties(_MESH_OPTIONS, set())

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not actions.has_terrain(cls, context):
            return False
        cls.poll_message_set(_WAITING)
        return not draft.changes(context.object.data)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.ask_for_path(context, context.object.name)

    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("ending", *(_MESH_OPTIONS if self.ending == ".obj" else ())):
            self.layout.prop(self, name)

    def execute(self: Any, context: Any) -> set[Any]:
        def export() -> None:
            path = resolved(self.filepath)
            with exporting([path], ExportOptions(**actions.given(self.properties, _MESH_OPTIONS))) as write:
                write(context.object)
            self.report({"INFO"}, f"Exported {path.name}")

        return actions.attempt(self, export)


class HEX_TERRAIN_OT_export_heightmap(actions.SavesFile, bpy.types.Operator):
    """Write the prepared picture, or the active terrain's ground, as a heightmap"""

    bl_idname = "hex_terrain.export_heightmap"
    bl_label = "Export Heightmap"
    formats = {
        ".png": ("PNG", "16-bit grey"),
        ".exr": ("EXR", "Floats, which keep an elevation file's metres"),
        ".raw": ("RAW", "16-bit, as Unity imports it"),
        ".r8": ("R8", "8-bit RAW"),
        ".r16": ("R16", "16-bit RAW"),
        ".r32": ("R32", "RAW floats from 0 to 1"),
    }
    __annotations__ = {
        **actions.save_properties(formats),
        "source": bpy.props.EnumProperty(
            name="Heights Of",
            items=[
                ("TERRAIN", "Terrain", "The ground of the active terrain's cells"),
                ("PICTURE", "Prepared Picture", "The heightmap after the Prepare settings"),
            ],
            options={"SKIP_SAVE"},
        ),
        **actions.operator_properties(_HEIGHTMAP_OPTIONS, set()),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        if not storage.is_terrain(context.object):
            self.source = "PICTURE"
        return self.ask_for_path(context, "heights")

    def check(self: Any, context: Any) -> bool:
        """Choosing Unity chooses the one format that it imports."""
        if self.target == "UNITY" != getattr(self, "last_target", None):
            self.ending = ".raw"
        self.last_target = self.target
        return actions.SavesFile.check(self, context)

    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "source")
        self.layout.prop(self, "ending")
        for name in _HEIGHTMAP_OPTIONS:
            if name != "write_byte_order" or self.ending in (".raw", ".r16", ".r32"):
                forms.draw_setting(self.layout, self.properties, name)

    def execute(self, context: Any) -> set[Any]:
        return actions.attempt(self, lambda: self._export(context))

    def _export(self: Any, context: Any) -> None:
        owner, path = draft.owner_in(context), resolved(self.filepath)
        settings, options = (
            draft.settings_of(owner),
            ExportOptions(**actions.given(self.properties, _HEIGHTMAP_OPTIONS)),
        )
        with exporting_heightmap([path], options, source_files(owner, settings)) as write:
            if self.source == "PICTURE":
                if (source := draft.source_of(owner)) is None:
                    raise TerrainError("Choose a heightmap first.")
                heightmap = heightmap_of(prepare(source, settings), settings, options)
            elif not storage.is_terrain(context.object):
                raise TerrainError("Select a hex terrain first.")
            elif draft.changes(owner):
                raise TerrainError(f"{_WAITING}.")
            else:
                heightmap = terrain_heightmap(context.object, options)
            write(heightmap)
        self.report({"INFO"}, f"Exported {path.name}: black is {heightmap.low:,.6g} and white {heightmap.high:,.6g}")
        for note in heightmap.notes:
            self.report({"WARNING"}, forms.in_panel_words(note))


CLASSES = (HEX_TERRAIN_OT_export, HEX_TERRAIN_OT_export_heightmap)
