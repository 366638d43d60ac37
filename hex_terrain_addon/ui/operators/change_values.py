"""Changing a type's, a settlement's or the rules' values at once, on a terrain that is too large to follow a slider."""

from typing import Any

import bpy

from .. import actions, forms, rna
from ..properties.map_properties import RECORDS


class HEX_TERRAIN_OT_change_values(actions.OnTerrain, bpy.types.Operator):
    """Change these values in a dialog, since this terrain is too large to follow a slider"""

    bl_idname = "hex_terrain.change_values"
    bl_label = "Change Values"
    __annotations__ = {
        "prefix": bpy.props.StringProperty(options={"HIDDEN", "SKIP_SAVE"}),
        **actions.operator_properties(
            {name: spec for record in RECORDS.values() for name, spec in record.dragged.items()}, {"SKIP_SAVE"}
        ),
    }

    def _values(self: Any) -> dict[str, Any]:
        return actions.given(self.properties, RECORDS[self.prefix].dragged)

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        shown, given, specs = context.object.data.hex_terrain, self._values(), RECORDS[self.prefix].dragged
        for name in specs.keys() - given.keys():
            for each in (name, *[rna.switch_name(name)] * specs[name].optional):
                setattr(self, each, getattr(shown, each))
        self.at_first = {name: each for name, each in self._values().items() if name not in given}
        return context.window_manager.invoke_props_dialog(self)

    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name, spec in RECORDS[self.prefix].dragged.items():
            forms.draw_setting(self.layout, self.properties, name, spec)

    def run(self: Any, context: Any) -> None:
        """Values that were left alone are not written, which would round them to 32 bits."""
        at_first, values = getattr(self, "at_first", {}), self._values()
        changed = {
            name.removeprefix(self.prefix): each
            for name, each in values.items()
            if (name, each) not in at_first.items()
        }
        RECORDS[self.prefix].write(context.object.data, changed)


CLASSES = (HEX_TERRAIN_OT_change_values,)
