"""Adding and removing a game's layers, kinds of edge and units."""

from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Event

from ...blender.typed import present
from ...map.game.kind_settings import EdgeSettings, LayerSettings, UnitSettings
from ...settings.spec import Spec, specs_of
from .. import actions, forms
from ..typed import Outcome, Properties, active_mesh

_LAYER = specs_of(LayerSettings) | {
    "choices": Spec(str, "", "Choices", "For a choice: its names, with commas between; cells start with the first", ""),
}
_EDGE = specs_of(EdgeSettings)
_UNIT = specs_of(UnitSettings) | {
    "costs": Spec(str, "", "Costs", "Where they differ from the types' own, such as forest=1, water=2, rock=-1", ""),
}


def _properties(specs: dict[str, Spec]) -> Properties:
    return actions.operator_properties(specs, {"SKIP_SAVE"})


class _Adding(actions.OnTerrain):
    """One with the name of another replaces it."""

    specs: dict[str, Spec]

    def invoke(self, context: Context, event: Event) -> Outcome:
        return present(context.window_manager).invoke_props_dialog(self)

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        for name, spec in self.specs.items():
            forms.draw_setting(self.layout, self.properties, name, spec)


class HEX_TERRAIN_OT_add_layer(_Adding, bpy.types.Operator):
    """Add a layer of values on the cells"""

    bl_idname = "hex_terrain.add_layer"
    bl_label = "Add Layer"
    specs = _LAYER
    __annotations__ = _properties(_LAYER)

    def run(self, context: Context) -> None:
        from ...blender.api import TerrainMap

        values = {"name": ""} | actions.given(self.properties, _LAYER)
        choices = [each.strip() for each in values.pop("choices", "").split(",") if each.strip()]
        TerrainMap(active_mesh(context)).add_layer(**values, choices=choices if values.get("kind") == "choice" else [])


class HEX_TERRAIN_OT_add_edge_kind(_Adding, bpy.types.Operator):
    """Add a kind of edge for the Edge tool to draw"""

    bl_idname = "hex_terrain.add_edge_kind"
    bl_label = "Add Edge Kind"
    specs = _EDGE
    __annotations__ = _properties(_EDGE)

    def run(self, context: Context) -> None:
        from ...blender.api import TerrainMap

        TerrainMap(active_mesh(context)).add_edge_kind(**{"name": ""} | actions.given(self.properties, _EDGE))


class HEX_TERRAIN_OT_add_unit(_Adding, bpy.types.Operator):
    """Add a unit with costs of its own"""

    bl_idname = "hex_terrain.add_unit"
    bl_label = "Add Unit"
    specs = _UNIT
    __annotations__ = _properties(_UNIT)

    def run(self, context: Context) -> None:
        from ...blender.api import TerrainMap
        from ...map.own_fields import parse_values

        values = {"name": ""} | actions.given(self.properties, _UNIT)
        costs = parse_values(values.pop("costs", ""))
        TerrainMap(active_mesh(context)).add_unit(**values, costs=costs)


class HEX_TERRAIN_OT_remove_kind(actions.OnTerrain, bpy.types.Operator):
    """Remove it from the game, and from all cells"""

    bl_idname = "hex_terrain.remove_kind"
    bl_label = "Remove"
    __annotations__ = {"key": bpy.props.StringProperty(), "index": bpy.props.IntProperty(min=0)}
    if TYPE_CHECKING:
        key: str
        index: int

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit
        from ...map.edits import LayeredMap

        def without(layers: LayeredMap) -> LayeredMap:
            game = layers.generated.game
            kinds = getattr(game, self.key)
            return layers.with_game(replace(game, **{self.key: kinds[: self.index] + kinds[self.index + 1 :]}))

        edit(active_mesh(context), without)


CLASSES = (HEX_TERRAIN_OT_add_layer, HEX_TERRAIN_OT_add_edge_kind, HEX_TERRAIN_OT_add_unit, HEX_TERRAIN_OT_remove_kind)
