"""Generate, and adjusting it afterwards."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial

import bpy
from bpy.types import Context, Event, Object

from ...base.progress import Steps
from ...blender.typed import mesh_of
from ...settings.source_defaults import settings_from
from ...settings.terrain_settings import SPECS, Settings
from .. import actions, draft, forms, quickness, rna
from ..long_work import Working
from ..translation import tr
from ..typed import Outcome, sub_panel
from .placement import place_terrain


class _Last:
    """The terrain that Generate last made."""

    settings = Settings()
    cells = 0


def adjusted(settings: Settings) -> Object:
    """Return a terrain with the settings, or if that would be slow, the last terrain with them waiting for Update."""
    from ...blender.object.terrain import create_terrain, creating

    steps = creating(settings)
    try:
        while not quickness.is_slow_step(next(steps), settings):
            pass
    except StopIteration as stop:
        return stop.value
    obj = create_terrain(_Last.settings)
    draft.hold(mesh_of(obj), asdict(settings))
    return obj


class HEX_TERRAIN_OT_generate(Working, bpy.types.Operator):
    """Add a terrain with the settings shown"""

    bl_idname = "hex_terrain.generate"
    bl_label = "Generate Hex Terrain"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = actions.operator_properties(SPECS, {"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self, context: Context, event: Event) -> Outcome:
        from ...blender.object.inputs import located
        from ...blender.object.terrain import creating

        def making() -> Steps[Object]:
            owner = draft.owner_in(context)
            self._show(settings_from(actions.given(self.properties, SPECS), located(owner, draft.settings_of(owner))))
            return creating(self._settings)

        return self.work(context, making, partial(self._place, frame=True))

    def execute(self, context: Context) -> Outcome:
        from ...blender.object.terrain import create_terrain

        if not self.options.is_repeat:
            return actions.attempt(self, lambda: self._place(context, create_terrain(self._settings)))
        if actions.attempt(self, lambda: self._place(context, adjusted(self._settings))) == {"FINISHED"}:
            return {"FINISHED"}
        # If it were cancelled, Blender would redo the last terrain, and it crashes doing that to a world.
        self._show(_Last.settings)
        return actions.attempt(self, lambda: self._place(context, create_terrain(_Last.settings)))

    def _place(self, context: Context, obj: Object, *, frame: bool = False) -> Outcome:
        from ...blender.storage import stored_map

        header = stored_map.load_header(mesh_of(obj))
        _Last.settings, _Last.cells = header.settings, header.stats.cells
        return place_terrain(self, context, obj, frame=frame, aside=frame or self.options.is_repeat)

    def draw(self, context: Context) -> None:
        layout = self.layout
        if not quickness.is_small(_Last.cells, _Last.settings, densest_type=0):
            layout.label(text="Too large to adjust here; use the sidebar")
            return
        for group in dict.fromkeys(spec.group for spec in SPECS.values()):
            header, body = sub_panel(layout, f"hex_terrain_{group}", closed=group != "Layout")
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


CLASSES = (HEX_TERRAIN_OT_generate,)
