"""Generate and Update."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from time import perf_counter
from typing import Any

import bpy

from ..blender.recognising import is_terrain
from ..errors import TerrainError
from ..progress import Steps, finish
from ..settings import SPECS, Settings
from ..source_defaults import settings_from
from . import actions, draft, forms, rna
from .deferred import (
    Rebuild,
    create_terrain,
    creating,
    estimate_triangles,
    instancing,
    modifiers_of,
    notes_of,
    storage,
    was_edited,
)
from .translating import tip, tr
from .working import Working

_SECONDS_TO_ADJUST, _TRIANGLES_TO_ADJUST = 3.0, 6_500_000


def add_as_active(context: Any, obj: Any) -> None:
    context.collection.objects.link(obj)
    make_active(context, obj)


def make_active(context: Any, obj: Any) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def place_terrain(operator: Any, context: Any, obj: Any, *, frame: bool = False) -> set[Any]:
    obj.location = context.scene.cursor.location
    add_as_active(context, obj)
    actions.report_notes(operator, notes_of(obj.data, storage.load_header(obj.data).settings))
    if frame:
        frame_in_viewport(context)
        deselect_for_scenery(obj)
    return {"FINISHED"}


def deselect_for_scenery(obj: Any) -> None:
    """It stays active. Selected, every tree would have an orange outline."""
    if modifiers_of(obj, instancing.SCENERY, instancing.TILE_KIT):
        obj.select_set(False)


def frame_in_viewport(context: Any) -> None:
    if context.area and context.area.type == "VIEW_3D":
        window = next(region for region in context.area.regions if region.type == "WINDOW")
        with context.temp_override(region=window):
            bpy.ops.view3d.view_selected()


def adjusted(settings: Settings) -> Any:
    """Adjust Last Operation runs at every move of a slider, and cannot be stopped."""
    until, steps = perf_counter() + _SECONDS_TO_ADJUST, creating(settings)
    try:
        while True:
            step = next(steps)
            if perf_counter() > until or estimate_triangles(step.cells, settings) > _TRIANGLES_TO_ADJUST:
                raise TerrainError("That takes too long to follow a slider; change it in the sidebar and press Update.")
    except StopIteration as stop:
        return stop.value


class HEX_TERRAIN_OT_generate(Working, bpy.types.Operator):
    """Add hex terrain at the 3D cursor, from a heightmap or a seed, or as a flat grid"""

    bl_idname = "hex_terrain.generate"
    bl_label = "Generate Hex Terrain"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = actions.operator_properties(SPECS, {"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        def making() -> Steps[Any]:
            self._show(settings_from(actions.given(self.properties, SPECS), draft.settings_of(context.scene)))
            return creating(self._settings)

        return self.work(context, making, partial(place_terrain, self, frame=True))

    def execute(self, context: Any) -> set[Any]:
        make = adjusted if self.options.is_repeat else create_terrain
        return actions.attempt(self, lambda: place_terrain(self, context, make(self._settings)))

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for group in dict.fromkeys(spec.group for spec in SPECS.values()):
            header, body = layout.panel(f"hex_terrain_{group}", default_closed=group != "Layout")
            header.label(text=tr(group))
            if body:
                forms.draw_group(body, self.properties, group)

    def _show(self, settings: Settings) -> None:
        """Put the settings in our own properties, which is what Adjust Last Operation runs from."""
        for name, value in asdict(settings).items():
            setattr(self.properties, name, rna.to_rna(SPECS[name], value))
            if SPECS[name].optional:
                setattr(self.properties, rna.switch_name(name), value is not None)

    @property
    def _settings(self) -> Settings:
        return settings_from(actions.given(self.properties, SPECS))


class Updating(Working):
    """Rebuilds the active terrain. With a window, it asks before it loses any work."""

    def _preparing(self, mesh: Any) -> Steps[Rebuild]:
        return Rebuild(mesh, draft.settings_of(mesh), reload=getattr(self, "reload", False)).preparing()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.work(context, lambda: self._preparing(context.object.data), self._apply_if_harmless)

    def _apply_if_harmless(self, context: Any, rebuild: Rebuild) -> set[Any]:
        if not is_terrain(context.object):
            return {"CANCELLED"}
        losses = [tr("The mesh was changed after it was built.")] if was_edited(context.object.data) else []
        if rebuild.edits_lost:
            losses.append(tr("Cells whose hand edits do not fit the new map: {:,}.").format(rebuild.edits_lost))
        if not losses:
            draft.apply(context.object.data, rebuild)
            return {"FINISHED"}
        operators: Any = bpy.ops
        question = " ".join([*losses, tr("Rebuilding discards that work.")])
        operators.hex_terrain.update("INVOKE_DEFAULT", True, reload=getattr(self, "reload", False), question=question)
        return {"CANCELLED"}

    def execute(self, context: Any) -> set[Any]:
        def update() -> None:
            mesh = context.object.data
            draft.apply(mesh, finish(self._preparing(mesh)), drop_edits=getattr(self, "drop_edits", False))

        return actions.attempt(self, update)


class HEX_TERRAIN_OT_update(Updating, bpy.types.Operator):
    """Rebuild the terrain with the settings shown"""

    bl_idname = "hex_terrain.update"
    bl_label = "Update Hex Terrain"
    bl_options = {"UNDO"}
    __annotations__ = {
        "reload": bpy.props.BoolProperty(name="Reload", description="Read the heightmap again", options={"SKIP_SAVE"}),
        "drop_edits": bpy.props.BoolProperty(
            name="Drop Edits", description="Drop the hand edits that do not fit the new map", options={"SKIP_SAVE"}
        ),
        "question": bpy.props.StringProperty(options={"SKIP_SAVE", "HIDDEN"}),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.has_terrain(cls, context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return tip("Read the heightmap or image again, and rebuild the terrain") if properties.reload else ""

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        if not self.question:
            return Updating.invoke(self, context, event)
        self.drop_edits = True
        return context.window_manager.invoke_confirm(self, event, message=self.question, confirm_text="Rebuild")


CLASSES = (HEX_TERRAIN_OT_generate, HEX_TERRAIN_OT_update)
