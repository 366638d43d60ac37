"""The rules, the chosen type and the chosen settlement as properties of `Mesh.hex_terrain`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...base.errors import USER_ERRORS, explain
from ...map.markers import SETTLEMENT_SPECS, Settlement
from ...map.rules import RULE_SPECS, Rules
from ...map.terrain_types import TYPE_SPECS, TerrainType
from ...settings.spec import Spec
from .. import draft, forms, rna
from .options import chosen, redraw

# A property's callback cannot report an error, so its panel does, until the terrain next changes.
_problems: dict[str, tuple[int, str, str]] = {}


@dataclass(frozen=True)
class Record:
    """Fields of something in the terrain, as properties named with `prefix`."""

    prefix: str
    specs: Mapping[str, Spec]
    read: Callable[[Any], Any]
    write: Callable[[Any, dict[str, Any]], None]
    blank: Any
    shapes_mesh: bool = False

    @property
    def dragged(self) -> dict[str, Spec]:
        """By property, the fields that change at every move of the mouse."""
        return {
            self.prefix + name: spec
            for name, spec in self.specs.items()
            if spec.kind in (int, float) or spec.unit == "color"
        }

    def properties(self) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for name, spec in self.specs.items():
            result |= rna.views_of(self.prefix + name, spec, partial(self._get, name), partial(self._put, name))
        return result

    def _get(self, name: str, owner: Any) -> Any:
        from ...blender.storage import stored_map

        return getattr((stored_map.is_readable(owner) and self.read(owner)) or self.blank, name)

    def _put(self, name: str, owner: Any, value: Any) -> None:
        from ...blender.storage import stored_map

        if not stored_map.is_readable(owner) or not self.read(owner) or value == self._get(name, owner):
            return
        try:
            self.write(owner, {name: value})
        except USER_ERRORS as error:
            _problems[self.prefix] = owner.session_uid, stored_map.load_header(owner).revision, explain(error)
        redraw()

    def draw(self, layout: Any, context: Any, mesh: Any, names: Iterable[str]) -> None:
        """On a large terrain, a dialog takes the place of dragging."""
        from ...blender.storage import stored_map

        column, is_quick = layout.column(), draft.follows_a_drag(mesh, shapes_mesh=self.shapes_mesh)
        column.use_property_split, column.use_property_decorate = True, False
        for name in names:
            row = column.column()
            row.enabled = is_quick or self.prefix + name not in self.dragged
            forms.draw_setting(row, mesh.hex_terrain, self.prefix + name, self.specs[name])
        if not is_quick:
            layout.operator("hex_terrain.change_values", icon="GREASEPENCIL").prefix = self.prefix
        *about, text = _problems.get(self.prefix, ("",))
        if about == [mesh.session_uid, stored_map.load_header(mesh).revision]:
            forms.draw_message(layout, context, text, "ERROR")


def _chosen_type(mesh: Any) -> TerrainType:
    from ...blender.object.terrain import types_of

    types = types_of(mesh)
    return types[chosen("type_index", types)]


def _change_type(mesh: Any, values: dict[str, Any]) -> None:
    from ...blender.object.editor import edit_types
    from ...map import type_list

    edit_types(mesh, lambda types: type_list.changed(types, chosen("type_index", types), values))


def _chosen_settlement(mesh: Any) -> Settlement | None:
    from ...blender.storage import stored_map

    settlements = stored_map.load_header(mesh).settlements
    return settlements[chosen("settlement_index", settlements)] if settlements else None


def _change_settlement(mesh: Any, values: dict[str, Any]) -> None:
    from ...blender.object.editor import edit
    from ...blender.storage import stored_map
    from ...map import brushes

    number = chosen("settlement_index", stored_map.load_header(mesh).settlements)
    edit(mesh, partial(brushes.change_settlement, number=number, **values))


def _rules(mesh: Any) -> Rules:
    from ...blender.storage import stored_map

    return stored_map.load_header(mesh).rules


def _change_rules(mesh: Any, values: dict[str, Any]) -> None:
    from ...blender.object.editor import edit_rules

    edit_rules(mesh, values)


RULES = Record("", RULE_SPECS, _rules, _change_rules, Rules())
TYPE = Record("chosen_type_", TYPE_SPECS, _chosen_type, _change_type, TerrainType())
SETTLEMENT = Record(
    "settlement_",
    {name: SETTLEMENT_SPECS[name] for name in ("name", "color", "radius")},
    _chosen_settlement,
    _change_settlement,
    Settlement(),
    shapes_mesh=True,
)
RECORDS = {each.prefix: each for each in (RULES, TYPE, SETTLEMENT)}
PROPERTIES = RULES.properties() | TYPE.properties() | SETTLEMENT.properties()
