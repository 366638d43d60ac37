"""Generate, and adjusting it afterwards."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from typing import Any

import bpy

from ...base.progress import Steps
from ...settings.source_defaults import settings_from
from ...settings.terrain_settings import SPECS, Settings
from .. import actions, draft, forms, quickness, rna
from ..long_work import Working
from ..translation import tr
from .placement import place_terrain


class _Last:
    """The terrain that Generate last made."""

    settings, cells = Settings(), 0


def adjusted(settings: Settings) -> Any:
    """Return a terrain with the settings, or if that would be slow, the last terrain with them waiting for Update."""
    from ...blender.object.terrain import create_terrain, creating

    steps = creating(settings)
    try:
        while not quickness.is_slow_step(next(steps), settings):
            pass
    except StopIteration as stop:
        return stop.value
    obj = create_terrain(_Last.settings)
    draft.hold(obj.data, asdict(settings))
    return obj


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
        from ...blender.object.terrain import creating

        def making() -> Steps[Any]:
            self._show(settings_from(actions.given(self.properties, SPECS), draft.settings_of(context.scene)))
            return creating(self._settings)

        return self.work(context, making, partial(self._place, frame=True))

    def execute(self, context: Any) -> set[Any]:
        from ...blender.object.terrain import create_terrain

        if not self.options.is_repeat:
            return actions.attempt(self, lambda: self._place(context, create_terrain(self._settings)))
        if actions.attempt(self, lambda: self._place(context, adjusted(self._settings))) == {"FINISHED"}:
            return {"FINISHED"}
        # If it were cancelled, Blender would redo the last terrain, and it crashes doing that to a world.
        self._show(_Last.settings)
        return actions.attempt(self, lambda: self._place(context, create_terrain(_Last.settings)))

    def _place(self, context: Any, obj: Any, *, frame: bool = False) -> set[Any]:
        from ...blender.storage import stored_map

        header = stored_map.load_header(obj.data)
        _Last.settings, _Last.cells = header.settings, header.stats.cells
        return place_terrain(self, context, obj, frame=frame)

    def draw(self, context: Any) -> None:

        layout: Any = self.layout
        if not quickness.is_small(_Last.cells, _Last.settings, densest_type=0):
            layout.label(text="Too large to adjust here; use the sidebar")
            return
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


CLASSES = (HEX_TERRAIN_OT_generate,)
