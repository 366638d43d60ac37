"""Laying out settings, for the sidebar and for the operator's own panel alike."""

import re
import textwrap
from typing import Literal
from unicodedata import east_asian_width

import bpy
from bpy.types import Context, UILayout, bpy_struct

from ..blender.typed import present
from ..map.rules import RULE_SPECS
from ..settings.export_options import EXPORT_SPECS
from ..settings.spec import Spec
from ..settings.terrain_settings import LAYER, SPECS
from .rna import from_rna, switch_name
from .translation import tr, translated_report
from .typed import ui_scale

_AS_BUTTONS = ("joins", "orientation", "offset", "uv", "fit", "measure", "origin", "voids")
_PICKED_FROM = {
    "image": "images",
    "object": "objects",
    "node_group": "node_groups",
    "tile_kit": "collections",
    "fit_object": "objects",
    "chosen_type_material": "materials",
    "chosen_type_scenery": "collections",
}
_FOR_SCRIPTS = re.compile(r" ?[(\uff08][^()]*drop_edits=True[)\uff09]")
_ALL_SPECS = RULE_SPECS | SPECS | EXPORT_SPECS | {"layer": LAYER}


class _AsSettings:
    """Reads Blender's properties as the settings that they stand for."""

    def __init__(self, values: bpy_struct) -> None:
        self._values = values

    def __getattr__(self, name: str) -> object:
        if SPECS[name].optional and not getattr(self._values, switch_name(name)):
            return None
        return from_rna(SPECS[name], getattr(self._values, name))


def applies(name: str, values: bpy_struct) -> bool:
    """Return whether a setting has any effect, given the other properties."""
    shows = _ALL_SPECS[name].shows
    return shows is None or shows(_AsSettings(values))


def draw_group(layout: UILayout, values: bpy_struct, group: str, *, skip: tuple[str, ...] = ()) -> None:
    layout.use_property_split = True
    layout.use_property_decorate = False
    column = layout.column()
    for name, spec in _ALL_SPECS.items():
        if spec.group == group and name not in skip and applies(name, values):
            draw_setting(column, values, name)


def draw_setting(layout: UILayout, values: bpy_struct, name: str, spec: Spec | None = None) -> None:
    spec = spec or _ALL_SPECS[name]
    if name in _PICKED_FROM:
        layout.prop_search(values, name, bpy.data, _PICKED_FROM[name])
    elif spec.choices and spec.kind is list:
        layout.column(align=True).prop(values, name)
    elif spec.shows_choice and _shows_its_value(values):
        draw_automatic(layout, values, name)
    elif spec.optional and spec.kind is not bool:
        row = layout.row(align=True, heading=tr(spec.label))
        is_on = getattr(values, switch_name(name))
        row.prop(values, switch_name(name), text="" if is_on else tr(spec.switch))
        if is_on and spec.parts:
            column = row.column(align=True)
            column.use_property_split = False
            for index, part in enumerate(spec.parts):
                column.prop(values, name, index=index, text=tr(part.title()), slider=spec.unit == "factor")
        elif is_on:
            row.prop(values, name, text="")
    else:
        layout.row().prop(values, name, expand=name in _AS_BUTTONS)


def _shows_its_value(values: bpy_struct) -> bool:
    """An operator's own properties do not know what would be chosen."""
    return isinstance(values.id_data, bpy.types.Mesh | bpy.types.Scene)


def labelled(layout: UILayout, label: str) -> UILayout:
    """Return a row for several controls beside one label, in line with the settings that have one each."""
    parts = layout.split(factor=0.4)
    parts.use_property_split = False
    left = parts.row()
    left.alignment = "RIGHT"
    left.label(text=tr(label))
    return parts.row(align=True)


def draw_automatic(layout: UILayout, values: bpy_struct, name: str) -> None:
    """Show the value that is in effect. Dragging it takes it over, and Auto gives it back."""
    parts = labelled(layout, SPECS[name].label).split(factor=0.68, align=True)
    parts.prop(values, name, text="")
    parts.prop(values, switch_name(name), text="Auto", toggle=True, invert_checkbox=True)


def in_panel_words(text: str) -> str:
    """Translate a message, and replace each command-line option in it with its setting's label in the panel."""

    def label(words: re.Match[str]) -> str:
        if not (spec := _ALL_SPECS.get(words[1].replace("-", "_"))):
            return words[0]
        is_choice = words[2].strip() in spec.choices
        return tr("{} to {}").format(tr(spec.label), words[2].strip()) if is_choice else tr(spec.label) + words[2]

    return re.sub(r"(?<![^ \uff0c\uff1b])--([a-z-]+)((?: [a-z][a-z-]*)?)", label, translated_report(text))


def draw_message(layout: UILayout, context: Context, text: str, icon: Literal["ERROR", "INFO", "DOT"]) -> None:
    """Draw a message as several labels, since a label does not wrap by itself."""
    text = _FOR_SCRIPTS.sub("", in_panel_words(tr(text)))
    widest = 2 if any(east_asian_width(each) == "W" for each in text) else 1
    characters = max(int(present(context.region).width / ui_scale(context) / 6.2) - 10, 16) // widest
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, characters)):
        column.label(text=line, translate=False, icon="BLANK1" if number else icon)
