"""Loading a tile kit from a folder, and correcting what a model is used as."""

from typing import TYPE_CHECKING, cast

import bpy
from bpy.types import Context, Event, SpaceView3D

from ...base.errors import TerrainError
from ...blender.typed import present
from ...settings.kit_roles import ROLES
from ...settings.spec import Spec
from .. import actions, draft, following, forms
from ..typed import Outcome, windows

_CORRECTION = {
    "role": Spec(str, "unused", "Use As", "What the model is used as", "", choices=ROLES),
    "shows": Spec(str, "", "Shows", "Words to go by instead of its name, such as forest, gate or castle red", ""),
}


class HEX_TERRAIN_OT_load_kit(bpy.types.Operator):
    """Build the map from a folder of glTF, FBX, OBJ or .blend models"""

    bl_idname = "hex_terrain.load_kit"
    bl_label = "Load Tile Kit"
    bl_options = {"UNDO"}
    __annotations__ = {"directory": bpy.props.StringProperty(subtype="DIR_PATH", options={"SKIP_SAVE"})}
    if TYPE_CHECKING:
        directory: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self, context: Context, event: Event) -> Outcome:
        present(context.window_manager).fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> Outcome:
        from ...blender.images.sources import resolved
        from ...blender.instances.kits.folders import imported

        def load() -> None:
            owner = draft.owner_in(context)
            draft.change(owner, "tile_kit", imported(resolved(self.directory)).name)
            following.follow(owner)
            for area in (each for window in windows() for each in window.screen.areas if each.type == "VIEW_3D"):
                shading = cast(SpaceView3D, area.spaces.active).shading
                if shading.type == "SOLID" and shading.color_type == "MATERIAL":  # which shows a textured kit as grey
                    shading.color_type = "TEXTURE"

        return actions.attempt(self, load)


class HEX_TERRAIN_OT_correct_kit(bpy.types.Operator):
    """Change what this model of the kit is used as"""

    bl_idname = "hex_terrain.correct_kit"
    bl_label = "Correct Model"
    bl_options = {"UNDO"}
    __annotations__ = actions.operator_properties(_CORRECTION, {"SKIP_SAVE"}) | {
        "model": bpy.props.StringProperty(options={"HIDDEN"})
    }
    if TYPE_CHECKING:
        model: str
        role: str
        shows: str

    def invoke(self, context: Context, event: Event) -> Outcome:
        return present(context.window_manager).invoke_props_dialog(self)

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        layout.label(text=self.model, translate=False)
        for name, spec in _CORRECTION.items():
            forms.draw_setting(layout, self.properties, name, spec)

    def execute(self, context: Context) -> Outcome:
        from ...blender.instances.kits.corrections import correct
        from ...blender.storage.links import collection_named

        def change() -> None:
            owner = draft.owner_in(context)
            kit = collection_named(owner if draft.has_map(owner) else None, draft.value_of(owner, "tile_kit"))
            if kit is None:
                raise TerrainError("Choose a tile kit first.")
            try:
                correct(kit, self.model, self.role.lower(), self.shows)
            finally:  # the .blend has the correction even if its folder cannot be written to
                following.follow(owner, even_unchanged=True)

        return actions.attempt(self, change)


CLASSES = (HEX_TERRAIN_OT_load_kit, HEX_TERRAIN_OT_correct_kit)
