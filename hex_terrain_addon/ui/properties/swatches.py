"""The settings that are lists of colours, as swatches with Blender's picker and eyedropper."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, PropertyGroup, UILayout

from ...base.colors import hex_of, shades_of
from ...base.errors import TerrainError
from ...map.terrain_types import DEFAULT_TYPES
from .. import actions, draft, following, preview
from ..typed import Outcome, Owner, properties_of, set_arguments

if TYPE_CHECKING:
    from ...map.type_list import Types

_MOST_SEA_SWATCHES = 16
_MOST_TYPE_SWATCHES = 64


def _swatch(name: str, read: Callable[[Owner], str], write: Callable[[Owner, str], None]) -> object:
    def get(self: PropertyGroup) -> list[float]:
        try:
            return shades_of(read(self.id_data))
        except (TerrainError, LookupError):
            return [0.0, 0.0, 0.0]

    def put(self: PropertyGroup, color: Sequence[float]) -> None:
        write(self.id_data, hex_of(color))

    return bpy.props.FloatVectorProperty(
        name=name, subtype="COLOR_GAMMA", min=0, max=1, options=set(), get=get, set=put, update=following.changed
    )


def _sea_swatch(index: int) -> object:
    def write(owner: Owner, color: str) -> None:
        colors = draft.entries_of(owner, "sea_color")
        draft.change(owner, "sea_color", [*colors[:index], color, *colors[index + 1 :]])

    return _swatch("Sea Color", lambda owner: draft.entries_of(owner, "sea_color")[index], write)


def _types(owner: Owner) -> Types:
    from ...blender.storage import stored_map

    return stored_map.load_header(owner).types if draft.has_map(owner) else DEFAULT_TYPES


def _palette(owner: Owner) -> list[tuple[int, str]]:
    from ...generate.types.type_picture import palette_of

    with suppress(TerrainError):
        return palette_of(_types(owner), draft.entries_of(owner, "type_color"))
    return palette_of(_types(owner), ())


def _type_swatch(index: int) -> object:
    def read(owner: Owner) -> str:
        return dict(reversed(_palette(owner)))[index]

    def write(owner: Owner, color: str) -> None:
        from ...generate.types.type_picture import color_entry

        types = _types(owner)
        palette = _palette(owner)
        given = palette[: len(draft.entries_of(owner, "type_color"))]
        shown = (index, dict(reversed(palette)).get(index))
        entries = [(index, color), *(each for each in given if each != shown)]
        draft.change(owner, "type_color", [color_entry(types[kind], each) for kind, each in entries])

    return _swatch("Color in the Picture", read, write)


PROPERTIES = {
    **{f"sea_swatch_{index}": _sea_swatch(index) for index in range(_MOST_SEA_SWATCHES)},
    **{f"type_swatch_{index}": _type_swatch(index) for index in range(_MOST_TYPE_SWATCHES)},
}


def draw_sea_colors(layout: UILayout, owner: Owner) -> None:
    count = min(len(draft.entries_of(owner, "sea_color")), _MOST_SEA_SWATCHES)
    column = layout.column(align=True)
    column.use_property_split = False
    for index in range(count):
        row = column.row(align=True)
        row.prop(properties_of(owner), f"sea_swatch_{index}", text="")
        set_arguments(row.operator("hex_terrain.remove_sea_color", text="", icon="X"), index=index)
    if count < _MOST_SEA_SWATCHES:
        column.operator("hex_terrain.add_sea_color", icon="ADD")


def draw_type_colors(layout: UILayout, owner: Owner) -> None:
    column = layout.column(align=True)
    in_picture = dict(_palette(owner))
    for index, kind in enumerate(_types(owner)[:_MOST_TYPE_SWATCHES]):
        row = column.row(align=True)
        row.active = index in in_picture
        row.prop(properties_of(owner), f"type_swatch_{index}", text=kind.name, translate=False)


def _set_sea_colors(owner: Owner, colors: list[str]) -> None:
    draft.change(owner, "sea_color", colors)
    following.follow(owner)


class HEX_TERRAIN_OT_add_sea_color(bpy.types.Operator):
    """Add the picture's commonest blue that is not yet sea; click the swatch to pick another color"""

    bl_idname = "hex_terrain.add_sea_color"
    bl_label = "Add Sea Color"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Context) -> Outcome:
        import numpy as np

        from ...heightmaps.colors import commonest_blue, commonest_color
        from ...heightmaps.preparation import colors_of, sea_mask

        def add() -> None:
            owner = draft.owner_in(context)
            shown = preview.current(owner)
            settings = draft.settings_of(owner)
            if shown.thumbnails is None:
                raise TerrainError(shown.problem or "Choose a heightmap first.")
            small = shown.thumbnails.small
            sea = sea_mask(small, settings)
            land = ~np.isnan(small.values) if sea is None else ~np.isnan(small.values) & ~sea
            pixels = colors_of(small)[land]
            color = commonest_blue(pixels) or (commonest_color(pixels) if len(pixels) else "000000")
            _set_sea_colors(owner, [*settings.sea_color, color])

        return actions.attempt(self, add)


class HEX_TERRAIN_OT_remove_sea_color(bpy.types.Operator):
    """Remove this sea color"""

    bl_idname = "hex_terrain.remove_sea_color"
    bl_label = "Remove Sea Color"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"index": bpy.props.IntProperty(min=0)}
    if TYPE_CHECKING:
        index: int

    def execute(self, context: Context) -> Outcome:
        owner = draft.owner_in(context)
        colors = draft.entries_of(owner, "sea_color")
        _set_sea_colors(owner, [*colors[: self.index], *colors[self.index + 1 :]])
        return {"FINISHED"}


CLASSES = (HEX_TERRAIN_OT_add_sea_color, HEX_TERRAIN_OT_remove_sea_color)
