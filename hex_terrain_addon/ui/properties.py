"""`Mesh.hex_terrain` and `Scene.hex_terrain`: views of the draft that store nothing themselves."""

from typing import Any

import bpy

from ..setting_specs import Spec
from ..settings import SPECS
from . import draft, rna, swatches


def _changed(self: Any, context: Any) -> None:
    draft.apply_if_quick(self.id_data)


def _properties(name: str, spec: Spec) -> dict[str, Any]:
    choices = list(spec.choices)

    def get(self: Any) -> Any:
        value = draft.value_of(self.id_data, name)
        return choices.index(value) if choices else rna.to_rna(spec, value)

    def put(self: Any, value: Any) -> None:
        value = choices[value] if choices else rna.from_rna(spec, value)
        draft.change(self.id_data, name, value)

    def is_on(self: Any) -> bool:
        return draft.value_of(self.id_data, name) is not None

    def switch(self: Any, on: bool) -> None:
        if on != is_on(self):
            draft.change(self.id_data, name, draft.starting_value(self.id_data, name) if on else None)

    properties = {name: rna.value_property(spec, clamp=True, options=set(), get=get, set=put, update=_changed)}
    if spec.optional:
        properties[rna.switch_name(name)] = rna.switch_property(
            spec, options=set(), get=is_on, set=switch, update=_changed
        )
    return properties


class HexTerrainSettings(bpy.types.PropertyGroup):
    __annotations__ = {key: each for name, spec in SPECS.items() for key, each in _properties(name, spec).items()}
    __annotations__ |= swatches.PROPERTIES


CLASSES = (HexTerrainSettings,)
_OWNERS: tuple[Any, ...] = (bpy.types.Mesh, bpy.types.Scene)


def register() -> None:
    for owner in _OWNERS:
        owner.hex_terrain = bpy.props.PointerProperty(type=HexTerrainSettings)


def unregister() -> None:
    for owner in _OWNERS:
        del owner.hex_terrain
