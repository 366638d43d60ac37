"""The first screen: all that most people need. Its rows keep their places; only the notes under them come and go."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Mesh, UILayout

from ...base.errors import TerrainError
from ...blender.typed import present
from ...settings.mesh_stages import PRESET_SHARES
from ...settings.terrain_settings import SPECS
from .. import draft, following, forms, graph_watch, long_work
from ..translation import tr
from ..typed import active_mesh
from .heightmap import draw_unsure_coast
from .sidebar import Sidebar, header_in, values_in
from .source import draw_source

if TYPE_CHECKING:
    from ...blender.storage.stored_map import Header

ON_THE_FIRST_SCREEN = (
    *("heightmap", "object", "preset", "seed", "shape", "columns", "rows", "radius", "cell_size", "orientation"),
    *("style", "height", "sea_level", "resolution"),
)
_TALL = 1.4  # of the main buttons


class HEX_TERRAIN_PT_main(Sidebar, bpy.types.Panel):
    bl_label = "Hex Terrain"

    def draw(self, context: Context) -> None:
        layout = self.layout
        try:
            header = header_in(context)
        except TerrainError as error:
            forms.draw_message(layout, context, str(error), "ERROR")
            return
        _draw_new(layout, context, header)
        draw_source(layout, context)
        layout.separator(type="LINE")
        _draw_shape(layout, context, header)
        layout.separator(type="LINE")
        _draw_resolution(layout, context, header)
        _draw_export(layout, context, header)
        if header is not None:
            _draw_notes(layout, context, header)


def _draw_new(layout: UILayout, context: Context, header: Header | None) -> None:
    row = layout.row(align=True)
    row.scale_y = _TALL
    if step := long_work.progress():
        row.progress(factor=step.share, text=long_work.describe(step))
        return
    row.operator("hex_terrain.random_world")
    values = values_in(context)
    kind = draft.source_kind(draft.owner_in(context))
    chosen = {draft.FILE: values.heightmap or values.image, draft.OBJECT: values.object}
    button = row.row(align=True)
    button.enabled = bool(chosen.get(kind, True))
    button.operator("hex_terrain.generate", text=tr("New") if header else tr("Generate"), icon="ADD")


def _draw_shape(layout: UILayout, context: Context, header: Header | None) -> None:
    values = values_in(context)
    layout.use_property_split = True
    layout.use_property_decorate = False
    cells = layout.column()
    cells.enabled = not (header and header.from_file)
    forms.draw_setting(cells, values, "shape")
    count = "radius" if forms.applies("radius", values) else "columns"
    forms.draw_setting(cells, values, "hex_km" if values.use_hex_km else count)
    _draw_in_place(cells, context, "rows")
    forms.draw_setting(cells, values, "cell_size" if forms.applies("cell_size", values) else "map_width")
    forms.draw_setting(cells, values, "orientation")
    layout.use_property_split = False
    layout.row().prop(values, "style", expand=True)
    heights = layout.column()
    heights.enabled = cells.enabled and draft.source_kind(draft.owner_in(context)) != draft.BLANK
    _draw_in_place(heights, context, "height")
    _draw_in_place(heights, context, "sea_level")


def _draw_in_place(layout: UILayout, context: Context, name: str) -> None:
    """A setting that does not apply is greyed here, since hiding it would move all that is below."""
    column = layout.column()
    column.enabled = forms.applies(name, values_in(context))
    forms.draw_setting(column, values_in(context), name)


def _draw_resolution(layout: UILayout, context: Context, header: Header | None) -> None:
    values = values_in(context)
    presets = layout.column(align=True)
    presets.active = not values.use_face_budget and not values.tile_kit
    names = [name.upper() for name in PRESET_SHARES]
    for line in (names[:3], names[3:]):
        row = presets.row(align=True)
        for name in line:
            row.prop_enum(values, "resolution", name)
    text = tr("{:,} cells, {:,} triangles").format(header.stats.cells, header.stats.triangles) if header else ""
    layout.label(text=text, translate=False)


def is_waiting(mesh: Mesh) -> bool:
    is_behind = draft.waits_for_update(mesh) or graph_watch.is_behind(mesh)
    return is_behind and not following.is_following(mesh) and long_work.progress() is None


def draw_update(row: UILayout) -> None:
    row.operator("hex_terrain.update", text="Update", icon="CHECKMARK", depress=True)
    row.operator("hex_terrain.revert", icon="LOOP_BACK")


def _draw_export(layout: UILayout, context: Context, header: Header | None) -> None:
    row = layout.row(align=True)
    row.scale_y = _TALL
    if header and is_waiting(active_mesh(context)):
        draw_update(row)
    else:
        row.operator("hex_terrain.export", text="Export", icon="EXPORT")


def _draw_notes(layout: UILayout, context: Context, header: Header) -> None:
    from ...blender.object.floods import flood_of
    from ...blender.storage.stored_sources import load_choices, notes_of

    mesh = active_mesh(context)
    if problem := draft.problem_of(mesh):
        forms.draw_message(layout, context, problem, "ERROR")
    if flood := flood_of(mesh):
        forms.draw_message(layout, context, flood.describe(tr), "ERROR")
        layout.operator("hex_terrain.move_ashore")
    draw_unsure_coast(layout, context)
    for note in (*_on_the_resolution(context, header), *(() if header.from_file else notes_of(mesh))):
        forms.draw_message(layout, context, note, "INFO")
    layout.use_property_split = True
    for sentence, name in () if header.from_file else load_choices(mesh).sentences:
        forms.draw_message(layout, context, sentence, "INFO")
        if name in SPECS and name not in ON_THE_FIRST_SCREEN and SPECS[name].kind is not list:
            forms.draw_setting(layout, values_in(context), name)


def _on_the_resolution(context: Context, header: Header) -> list[str]:
    stats = header.stats
    units = present(context.scene).unit_settings
    if header.settings.tile_kit:
        return [tr("A terrain with a tile kit stays at Full")] if header.settings.is_thinned else []
    if stats.triangles >= stats.full_triangles:
        return []
    error = bpy.utils.units.to_string(units.system, "LENGTH", stats.height_error * units.scale_length, precision=3)
    notes = [(tr("Centers are off by up to {}") if stats.is_coarse else tr("Height error up to {}")).format(error)]
    if header.markers:
        notes.append(tr("Roads and settlements are not thinned"))
    if stats.spans_cells:
        notes.append(tr("Some faces are larger than a cell; a texture shows the cells"))
    return notes


CLASSES = (HEX_TERRAIN_PT_main,)
