"""The settings that are lists of colours, as swatches with Blender's picker and eyedropper."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy

from ...base.colors import hex_of, shades_of
from ...base.errors import TerrainError
from ...map.terrain_types import DEFAULT_TYPES
from .. import actions, draft, preview

if TYPE_CHECKING:
    from ...map.type_list import Types

_MOST_SEA_SWATCHES, _MOST_TYPE_SWATCHES = 16, 64


def _swatch(name: str, read: Callable[[Any], str], write: Callable[[Any, str], None]) -> Any:
    def get(self: Any) -> list[float]:
        try:
            return shades_of(read(self.id_data))
        except (TerrainError, LookupError):
            return [0.0, 0.0, 0.0]

    def put(self: Any, color: Any) -> None:
        write(self.id_data, hex_of(color))

    props: Any = bpy.props
    return props.FloatVectorProperty(
        name=name, subtype="COLOR_GAMMA", min=0, max=1, options=set(), get=get, set=put, update=draft.changed
    )


def _sea_swatch(index: int) -> Any:
    def write(owner: Any, color: str) -> None:
        colors = draft.entries_of(owner, "sea_color")
        draft.change(owner, "sea_color", [*colors[:index], color, *colors[index + 1 :]])

    return _swatch("Sea Colour", lambda owner: draft.entries_of(owner, "sea_color")[index], write)


def _types(owner: Any) -> Types:
    from ...blender.storage import stored_map

    return stored_map.load_header(owner).types if stored_map.is_readable(owner) else DEFAULT_TYPES


def _palette(owner: Any) -> list[tuple[int, str]]:
    from ...generate.type_picture import palette_of

    with suppress(TerrainError):
        return palette_of(_types(owner), draft.entries_of(owner, "type_color"))
    return palette_of(_types(owner), ())


def _type_swatch(index: int) -> Any:
    from ...generate.type_picture import color_entry

    def read(owner: Any) -> str:
        return dict(reversed(_palette(owner)))[index]

    def write(owner: Any, color: str) -> None:
        types, palette = _types(owner), _palette(owner)
        given, shown = (
            palette[: len(draft.entries_of(owner, "type_color"))],
            (index, dict(reversed(palette)).get(index)),
        )
        entries = [(index, color), *(each for each in given if each != shown)]
        draft.change(owner, "type_color", [color_entry(types[kind], each) for kind, each in entries])

    return _swatch("Colour in the Picture", read, write)


PROPERTIES = {
    **{f"sea_swatch_{index}": _sea_swatch(index) for index in range(_MOST_SEA_SWATCHES)},
    **{f"type_swatch_{index}": _type_swatch(index) for index in range(_MOST_TYPE_SWATCHES)},
}


def draw_sea_colors(layout: Any, owner: Any) -> None:
    count = min(len(draft.entries_of(owner, "sea_color")), _MOST_SEA_SWATCHES)
    column = layout.column(align=True)
    column.use_property_split = False
    for index in range(count):
        row = column.row(align=True)
        row.prop(owner.hex_terrain, f"sea_swatch_{index}", text="")
        row.operator("hex_terrain.remove_sea_color", text="", icon="X").index = index
    if count < _MOST_SEA_SWATCHES:
        column.operator("hex_terrain.add_sea_color", icon="ADD")


def draw_type_colors(layout: Any, owner: Any) -> None:
    column = layout.column(align=True)
    in_picture = dict(_palette(owner))
    for index, kind in enumerate(_types(owner)[:_MOST_TYPE_SWATCHES]):
        row = column.row(align=True)
        row.active = index in in_picture
        row.prop(owner.hex_terrain, f"type_swatch_{index}", text=kind.name, translate=False)


def _set_sea_colors(owner: Any, colors: list[str]) -> None:
    draft.change(owner, "sea_color", colors)
    draft.apply_if_quick(owner)


class HEX_TERRAIN_OT_add_sea_color(bpy.types.Operator):
    """Add the picture's commonest blue that is not yet sea; click the swatch to pick another colour"""

    bl_idname = "hex_terrain.add_sea_color"
    bl_label = "Add Sea Colour"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Any) -> set[Any]:
        import numpy as np

        from ...heightmaps.colors import commonest_blue, commonest_color
        from ...heightmaps.preparation import colors_of, sea_mask

        def add() -> None:
            owner = draft.owner_in(context)
            shown, settings = preview.current(owner), draft.settings_of(owner)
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
    """Remove this sea colour"""

    bl_idname = "hex_terrain.remove_sea_color"
    bl_label = "Remove Sea Colour"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"index": bpy.props.IntProperty(min=0)}

    def execute(self: Any, context: Any) -> set[Any]:
        owner = draft.owner_in(context)
        colors = draft.entries_of(owner, "sea_color")
        _set_sea_colors(owner, [*colors[: self.index], *colors[self.index + 1 :]])
        return {"FINISHED"}


CLASSES = (HEX_TERRAIN_OT_add_sea_color, HEX_TERRAIN_OT_remove_sea_color)
