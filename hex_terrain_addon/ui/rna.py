"""Settings as Blender properties. Choices are upper case there, and an optional setting gains a `use_` switch."""

from collections.abc import Callable
from typing import Any, TypeVar

import bpy
from bpy.types import PropertyGroup

from ..base.colors import hex_of, shades_of
from ..settings.spec import Spec
from .translation import CHOICES, CONTEXT
from .typed import Owner, Properties

OwnerT = TypeVar("OwnerT", bound=Owner)

# From 4.5, a path property must declare that it takes // paths.
PATH_OPTIONS: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
_SUBTYPES = {"length": "DISTANCE", "factor": "FACTOR", "path": "FILE_PATH"}


def switch_name(name: str) -> str:
    return f"use_{name}"


def _identifier(choice: str) -> str:
    return choice.upper().replace("-", "_")


def _is_color(spec: Spec) -> bool:
    return spec.kind is str and spec.unit == "color"


def to_rna(spec: Spec, value: Any) -> Any:
    if _is_color(spec):
        return shades_of(value)
    if spec.kind is list and spec.choices:
        return set(map(_identifier, value))
    if spec.kind is list:
        return value if isinstance(value, str) else ("; " if spec.unit == "inputs" else ", ").join(value)
    return _identifier(value) if spec.choices else spec.suggested if value is None else value


def from_rna(spec: Spec, value: Any) -> Any:
    if _is_color(spec):
        return "#" + hex_of(value)
    # Blender holds floats in 32 bits; seven digits give back the number that was typed.
    if spec.parts:
        return [float(f"{each:.7g}") if spec.kind is float else each for each in value]
    if spec.kind is float:
        return float(f"{value:.7g}")
    if spec.kind is list and spec.choices:
        return list(value)
    return value.lower() if spec.choices else value


def value_property(spec: Spec, *, clamp: bool, options: set[str], **hooks: object) -> object:
    """Define the property for a setting.

    Without `clamp`, a value out of range gets through to be refused, instead of silently becoming the limit.
    """
    common: dict[str, Any] = {
        "name": spec.label,
        "description": spec.help,
        "default": to_rna(spec, spec.default),
        **hooks,
    }
    common["translation_context"] = CHOICES if spec.choices else CONTEXT
    common["options"] = options | PATH_OPTIONS if spec.unit == "path" else options
    if spec.choices:
        is_set = spec.kind is list
        common["options"] = options | {"ENUM_FLAG"} if is_set else options
        items = [
            (_identifier(key), spec.choice_labels.get(key, key.title()), text, 1 << number if is_set else number)
            for number, (key, text) in enumerate(spec.choices.items())
        ]
        return bpy.props.EnumProperty(items=items, **common)
    if _is_color(spec):
        return bpy.props.FloatVectorProperty(subtype="COLOR_GAMMA", min=0, max=1, **common)
    if spec.kind is bool:
        return bpy.props.BoolProperty(**common)
    common["subtype"] = "NONE" if spec.parts else _SUBTYPES.get(spec.unit, "NONE")
    if spec.kind in (str, list):
        return bpy.props.StringProperty(**common)
    common |= {"soft_min": spec.low, "soft_max": spec.slider_high or spec.high}
    if clamp:
        common |= {"min": spec.low, "max": spec.high}
    if spec.parts:
        return (bpy.props.IntVectorProperty if spec.kind is int else bpy.props.FloatVectorProperty)(
            size=len(spec.parts), **common
        )
    return (bpy.props.IntProperty if spec.kind is int else bpy.props.FloatProperty)(**common)


def switch_property(spec: Spec, *, options: set[str], **hooks: object) -> object:
    props: Any = bpy.props
    return props.BoolProperty(
        name=spec.label, description=spec.help, translation_context=CONTEXT, options=options, **hooks
    )


def views_of(
    name: str,
    spec: Spec,
    read: Callable[[OwnerT], object],
    write: Callable[[OwnerT, Any], None],
    starting_value: Callable[[OwnerT], object] | None = None,
    **hooks: object,
) -> Properties:
    """Define a property, and its switch if it has one, that store nothing. The functions take the owner first."""

    def get(self: PropertyGroup) -> object:
        value = read(self.id_data)
        if value is None and spec.shows_choice and starting_value:
            value = starting_value(self.id_data)
        return list(spec.choices).index(str(value)) if spec.choices else to_rna(spec, value)

    def put(self: PropertyGroup, value: Any) -> None:
        write(self.id_data, list(spec.choices)[value] if spec.choices else from_rna(spec, value))

    def is_on(self: PropertyGroup) -> bool:
        return read(self.id_data) is not None

    def switch(self: PropertyGroup, on: bool) -> None:
        if on != is_on(self):
            write(self.id_data, (starting_value(self.id_data) if starting_value else spec.suggested) if on else None)

    properties = {name: value_property(spec, clamp=True, options=set(), get=get, set=put, **hooks)}
    if spec.optional:
        properties[switch_name(name)] = switch_property(spec, options=set(), get=is_on, set=switch, **hooks)
    return properties
