"""File > Import, and a file dropped on the viewport."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Operator

from ...base.paths import joined_paths, split_paths
from ...base.progress import finish
from ...blender.storage.terrain_mark import is_terrain
from ...blender.typed import present
from ...settings.formats import MAP_ENDINGS
from ...settings.readers import readable_endings
from ...settings.terrain_settings import LAYER, SPECS
from .. import actions, draft
from ..typed import Outcome, Owner, active_mesh, properties_of
from .placement import add_as_active, frame_in_viewport, place_terrain

_ABOUT_ONE_FILE = (
    *(name for name, spec in SPECS.items() if spec.group in ("Reading", "Prepare", "Real Place")),
    "type_picture",
    "type_color",
)
_OF_FEATURES = ".geojson"


class _OpensFiles(actions.OpensFile):
    if TYPE_CHECKING:
        directory: str
        files: Sequence[bpy.types.OperatorFileListElement]

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    @property
    def paths(self) -> list[str]:
        chosen = [os.path.join(self.directory, each.name) for each in self.files if each.name]  # noqa: PTH118 - Path would spoil //
        return sorted(chosen) or [self.filepath]


def _of_several(endings: Sequence[str]) -> dict[str, object]:
    return actions.open_properties(endings) | {
        "directory": bpy.props.StringProperty(subtype="DIR_PATH", options={"SKIP_SAVE", "HIDDEN"}),
        "files": bpy.props.CollectionProperty(type=bpy.types.OperatorFileListElement, options={"SKIP_SAVE", "HIDDEN"}),
    }


def _lay_over(owner: Owner, features: Sequence[str], covers: Sequence[str]) -> None:
    """Add features to those that a terrain, or the next one, has already."""
    if features:
        known = split_paths(draft.value_of(owner, "features"))
        draft.change(owner, "features", joined_paths(dict.fromkeys((*known, *features))))
    if covers:
        draft.change(owner, "type_picture", covers[0])


def _laid_over_active(operator: Operator, context: Context, features: Sequence[str], covers: Sequence[str]) -> Outcome:
    """A mesh that was edited waits for Update, which asks before it discards that."""
    from ...blender.object.rebuild import was_edited
    from ...blender.storage.stored_sources import load_choices

    def lay() -> None:
        _lay_over(draft.owner_in(context), features, covers)
        if is_terrain(context.object) and not was_edited(mesh := active_mesh(context)):
            draft.apply(mesh, finish(draft.rebuild_of(mesh).preparing()))
            actions.report_notes(operator, load_choices(mesh).notes, "INFO")

    return actions.attempt(operator, lay)


class HEX_TERRAIN_OT_add_features(_OpensFiles, bpy.types.Operator):
    """Lay the lakes, rivers, roads, woods and towns of GeoJSON files over the ground"""

    bl_idname = "hex_terrain.add_features"
    bl_label = "Add Features"
    bl_options = {"UNDO"}
    __annotations__ = _of_several((_OF_FEATURES, ".json"))

    def execute(self, context: Context) -> Outcome:
        return _laid_over_active(self, context, self.paths, ())


class HEX_TERRAIN_OT_import_heightmap(_OpensFiles, bpy.types.Operator):
    """Add hex terrain from a heightmap file, with the sidebar's settings for the next terrain"""

    bl_idname = "hex_terrain.import_heightmap"
    bl_label = "Import as Hex Terrain"
    bl_options = {"UNDO"}
    __annotations__ = _of_several((*readable_endings(), _OF_FEATURES))

    def execute(self, context: Context) -> Outcome:
        from ...blender.images.sources import is_land_cover, resolved
        from ...blender.object.terrain import create_terrain

        def add() -> None:
            place_terrain(self, context, create_terrain(draft.settings_of(scene)), frame=True, aside=True)

        scene = present(context.scene)
        features = [each for each in self.paths if each.lower().endswith(_OF_FEATURES)]
        covers = [each for each in self.paths if is_land_cover(resolved(each))]
        heightmap = joined_paths(each for each in self.paths if each not in (*features, *covers))
        if not heightmap and (features or covers):
            return _laid_over_active(self, context, features, covers)
        if properties_of(scene).heightmap not in ("", heightmap):
            for name in _ABOUT_ONE_FILE:
                draft.change(scene, name, SPECS[name].default)
        draft.change(scene, "heightmap", heightmap)
        _lay_over(scene, features, covers)
        outcome = actions.attempt(self, add)
        if "CANCELLED" in outcome and is_terrain(context.object):
            # The sidebar then shows the refused file, whose reading can be put right there.
            present(context.view_layer).objects.active = None
        return outcome


class HEX_TERRAIN_OT_import_map(actions.OpensFile, bpy.types.Operator):
    """Add hex terrain from map JSON, with all that it holds, or from the tiles of a hexagonal Tiled map"""

    bl_idname = "hex_terrain.import_map"
    bl_label = "Import Hex Terrain Map"
    bl_options = {"UNDO"}
    __annotations__ = actions.open_properties(MAP_ENDINGS) | actions.operator_properties(
        {"layer": LAYER}, {"SKIP_SAVE"}
    )
    if TYPE_CHECKING:
        layer: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    def execute(self, context: Context) -> Outcome:
        from ...blender.images.sources import resolved
        from ...blender.object.saved_maps import read_saved
        from ...blender.object.terrain import terrain_from_saved

        def add() -> None:
            saved, notes = read_saved(resolved(self.filepath), self.layer)
            add_as_active(context, terrain_from_saved(saved))
            actions.report_notes(self, notes)
            frame_in_viewport(context)

        return actions.attempt(self, add)


class _DroppedOnViewport:
    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


class HEX_TERRAIN_FH_heightmap(_DroppedOnViewport, bpy.types.FileHandler):
    bl_label = "Hex Terrain"
    bl_import_operator = HEX_TERRAIN_OT_import_heightmap.bl_idname
    bl_file_extensions = ";".join((*readable_endings(), _OF_FEATURES))


class HEX_TERRAIN_FH_map(_DroppedOnViewport, bpy.types.FileHandler):
    bl_label = "Hex Terrain Map"
    bl_import_operator = HEX_TERRAIN_OT_import_map.bl_idname
    bl_file_extensions = ";".join(MAP_ENDINGS)


CLASSES = (
    HEX_TERRAIN_OT_add_features,
    HEX_TERRAIN_OT_import_heightmap,
    HEX_TERRAIN_OT_import_map,
    HEX_TERRAIN_FH_heightmap,
    HEX_TERRAIN_FH_map,
)
