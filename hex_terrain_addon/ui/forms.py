"""Laying out settings, for the sidebar and for the operator's own panel alike."""

import textwrap
from typing import Any

import bpy

from ..settings import SPECS
from .rna import switch_name

_AS_BUTTONS = ("style", "orientation", "offset", "uv", "fit", "measure", "origin")


def applies(name: str, values: Any) -> bool:
    """Whether a setting has any effect, given the others."""
    conditions = {
        "columns": values.shape != "HEXAGON",
        "rows": values.shape in ("RECTANGLE", "PARALLELOGRAM"),
        "radius": values.shape == "HEXAGON",
        "cell_size": not values.use_map_width,
        "measure": not values.use_map_width,
        "detail": values.style == "SMOOTH",
        "height_step": values.style == "COLUMNS",
        "bevel": values.style == "COLUMNS",
        "base": values.solid,
    }
    return conditions.get(name, True)


def draw_group(layout: Any, values: Any, group: str, *, skip: tuple[str, ...] = ()) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    column = layout.column()
    for name, spec in SPECS.items():
        if spec.group == group and name not in skip and applies(name, values):
            draw_setting(column, values, name)


def draw_setting(layout: Any, values: Any, name: str) -> None:
    spec = SPECS[name]
    if name == "image":
        layout.prop_search(values, name, bpy.data, "images")
    elif spec.optional:
        row = layout.row(align=True, heading=spec.label)
        is_on = getattr(values, switch_name(name))
        row.prop(values, switch_name(name), text="" if is_on else spec.switch)
        if is_on:
            row.column(align=True).prop(values, name, text="")
    else:
        layout.row().prop(values, name, expand=name in _AS_BUTTONS)


def draw_message(layout: Any, context: Any, text: str, icon: str) -> None:
    """Labels do not wrap by themselves."""
    characters = max(int(context.region.width / context.preferences.system.ui_scale / 6.2) - 10, 16)
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, characters)):
        column.label(text=line, icon="BLANK1" if number else icon)
