"""File > Import, and a file dropped on the viewport."""

from typing import Any

import bpy

from ..blender import storage
from ..reading.files import FORMAT_OF_ENDING
from ..settings import SPECS, names_in
from . import actions, draft, rna
from .operators import add_terrain, frame_in_viewport

_ABOUT_ONE_FILE = (*names_in("Reading", "Prepare"), "type_picture", "type_color")


class HEX_TERRAIN_OT_import_heightmap(bpy.types.Operator):
    """Add hex terrain from a heightmap file, with the sidebar's settings for the next terrain"""

    bl_idname = "hex_terrain.import_heightmap"
    bl_label = "Import as Hex Terrain"
    bl_options = {"UNDO"}
    __annotations__ = {
        "filepath": bpy.props.StringProperty(
            name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE", *rna.PATH_OPTIONS}
        ),
        "filter_glob": bpy.props.StringProperty(
            default=";".join(f"*{ending}" for ending in FORMAT_OF_ENDING), options={"HIDDEN"}
        ),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self: Any, context: Any) -> set[Any]:
        def add() -> None:
            add_terrain(self, context, draft.settings_of(context.scene))
            frame_in_viewport(context)

        scene = context.scene
        if scene.hex_terrain.heightmap not in ("", self.filepath):
            for name in _ABOUT_ONE_FILE:
                draft.change(scene, name, SPECS[name].default)
        draft.change(scene, "heightmap", self.filepath)
        outcome = actions.attempt(self, add)
        if "CANCELLED" in outcome and storage.is_terrain(context.object):
            # The sidebar then shows the refused file, whose reading can be put right there.
            context.view_layer.objects.active = None
        return outcome


class HEX_TERRAIN_FH_heightmap(bpy.types.FileHandler):
    bl_label = "Hex Terrain"
    bl_import_operator = HEX_TERRAIN_OT_import_heightmap.bl_idname
    bl_file_extensions = ";".join(FORMAT_OF_ENDING)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


CLASSES = (HEX_TERRAIN_OT_import_heightmap, HEX_TERRAIN_FH_heightmap)
