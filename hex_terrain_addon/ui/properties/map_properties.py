"""The rules, the chosen type and the chosen settlement as properties of `Mesh.hex_terrain`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from bpy.types import Context, Mesh, UILayout

from ...base.errors import USER_ERRORS, explain
from ...map.markers import SETTLEMENT_SPECS, Settlement
from ...map.rules import RULE_SPECS, Rules
from ...map.terrain_types import TYPE_SPECS, TerrainType
from ...settings.spec import Checked, Spec
from .. import draft, following, forms, quickness, rna
from ..typed import Properties, custom_properties, properties_of
from .options import chosen, redraw

if TYPE_CHECKING:
    from ...blender.storage.stored_map import Header

# A property's callback cannot report an error, so its panel does, until the terrain next changes.
_problems: dict[str, tuple[int, str, str]] = {}


@dataclass(frozen=True)
class Record:
    """The values of the rules, or of the chosen one of several things, as properties named with `prefix`."""

    prefix: str
    specs: Mapping[str, Spec]
    items: Callable[[Mesh], Sequence[Checked]]
    index: str | None  # the option that says which of them is chosen
    write: Callable[[Mesh, int, dict[str, object]], None]
    blank: Checked
    shapes_mesh: bool = False

    def properties(self) -> Properties:
        result: Properties = {}
        for name, spec in self.specs.items():
            result |= rna.views_of(self.prefix + name, spec, partial(self._get, name), partial(self._put, name))
        return result

    def _chosen(self, mesh: Mesh) -> tuple[int, Checked] | None:
        from ...blender.storage import stored_map

        if not stored_map.is_readable(mesh) or not (items := self.items(mesh)):
            return None
        number = chosen(self.index, items) if self.index else 0
        return number, items[number]

    def _key(self, item: Checked) -> str:
        """Name the item in a way that outlasts a change in the order of its list."""
        return self.prefix + str(getattr(item, "centre", None) or getattr(item, "name", ""))

    def _get(self, name: str, mesh: Mesh) -> object:
        _, item = self._chosen(mesh) or (0, self.blank)
        return _waiting(mesh).get(self._key(item), {}).get(name, getattr(item, name))

    def _put(self, name: str, mesh: Mesh, value: object) -> None:
        if (found := self._chosen(mesh)) is None or value == self._get(name, mesh):
            return
        number, item = found
        spec = self.specs[name]
        waiting = _waiting(mesh)
        values = waiting.pop(self._key(item), {}) | {name: value}
        is_dragged = spec.kind in (int, float) or spec.unit == "color"
        try:
            if is_dragged and not quickness.follows_a_drag(mesh, shapes_mesh=self.shapes_mesh):
                item.changed(values)  # refuses a bad value now, while the user still sees it
                waiting[self._key(item)] = values
                if not quickness.takes_long(mesh, _header(mesh).settings):
                    following.when_let_go(mesh)
            else:
                self.write(mesh, number, values)
            _store_waiting(mesh, waiting)
        except USER_ERRORS as error:
            _problems[self.prefix] = mesh.session_uid, _header(mesh).revision, explain(error)
        redraw()

    def apply_waiting(self, mesh: Mesh) -> None:
        waiting = _waiting(mesh)
        for number, item in enumerate(self.items(mesh)):
            if values := waiting.get(self._key(item)):
                self.write(mesh, number, values)

    def draw(self, layout: UILayout, context: Context, mesh: Mesh, names: Iterable[str]) -> None:
        column = layout.column()
        column.use_property_split = True
        column.use_property_decorate = False
        for name in names:
            forms.draw_setting(column, properties_of(mesh), self.prefix + name, self.specs[name])
        *about, text = _problems.get(self.prefix, ("",))
        if about == [mesh.session_uid, _header(mesh).revision]:
            forms.draw_message(layout, context, text, "ERROR")


def _header(mesh: Mesh) -> "Header":
    from ...blender.storage import stored_map

    return stored_map.load_header(mesh)


def _waiting(mesh: Mesh) -> dict[str, dict[str, object]]:
    return json.loads(custom_properties(mesh).get(draft.WAITING, "{}"))


def _store_waiting(mesh: Mesh, waiting: Mapping[str, object]) -> None:
    if waiting:
        mesh[draft.WAITING] = json.dumps(waiting)
    elif draft.WAITING in custom_properties(mesh):
        del mesh[draft.WAITING]


def apply_waiting(mesh: Mesh) -> None:
    """Apply the values that were set on a terrain too large to follow their sliders."""
    if draft.WAITING in custom_properties(mesh):
        for record in (RULES, TYPE, SETTLEMENT):
            record.apply_waiting(mesh)
        _store_waiting(mesh, {})


def _types(mesh: Mesh) -> Sequence[TerrainType]:
    from ...blender.object.terrain import types_of

    return types_of(mesh)


def _change_type(mesh: Mesh, number: int, values: dict[str, object]) -> None:
    from ...blender.object.editor import edit_types
    from ...map import type_list

    edit_types(mesh, lambda types: type_list.changed(types, number, values))


def _change_settlement(mesh: Mesh, number: int, values: dict[str, Any]) -> None:
    from ...blender.object.editor import edit
    from ...map import brushes

    edit(mesh, partial(brushes.change_settlement, number=number, **values))


def _rules(mesh: Mesh) -> list[Rules]:
    return [_header(mesh).rules]


def _change_rules(mesh: Mesh, _: int, values: dict[str, object]) -> None:
    from ...blender.object.editor import edit_rules

    edit_rules(mesh, values)


RULES = Record("", {n: spec for n, spec in RULE_SPECS.items() if n != "wrap"}, _rules, None, _change_rules, Rules())
# The name `wrap` is the setting's, which makes the world itself join.
WRAP = Record("rule_", {"wrap": RULE_SPECS["wrap"]}, _rules, None, _change_rules, Rules())
TYPE = Record("chosen_type_", TYPE_SPECS, _types, "type_index", _change_type, TerrainType())
SETTLEMENT = Record(
    "settlement_",
    {name: SETTLEMENT_SPECS[name] for name in ("name", "color", "radius")},
    lambda mesh: _header(mesh).settlements,
    "settlement_index",
    _change_settlement,
    Settlement(),
    shapes_mesh=True,
)
PROPERTIES = RULES.properties() | WRAP.properties() | TYPE.properties() | SETTLEMENT.properties()
