"""Writing the map from above. Blender's own fonts give a picture and a PDF their letters."""

from functools import cache
from pathlib import Path
from typing import cast

import bpy
import numpy as np
from bpy.types import TextCurve

from ...base.arrays import Ints, Points
from ...base.errors import TerrainError
from ...base.limits import MAX_FLAT_CELLS, MAX_TEXTURE_SIZE
from ...base.memory import check_memory
from ...base.names import printable
from ...export.formats.flat_map.drawing import FlatMap
from ...export.formats.flat_map.known import Known
from ...export.formats.flat_map.lettering import Glyph
from ...export.formats.flat_map.pages import PageGrid, add_legend, map_pages
from ...export.formats.flat_map.pdf import as_pdf
from ...export.formats.flat_map.pixels import as_pixels
from ...export.formats.flat_map.shapes import Sheet
from ...export.formats.flat_map.svg import as_svg
from ...export.formats.flat_map.tabletops import tabletop_note
from ...grid.layout import APOTHEM
from ...settings.export_options import USUAL_HEX_WIDTH
from ...tactics.board import Board
from ...tactics.fog import fog_states
from ..images.pixels import save_png
from ..scratch import unused_name
from ..storage import stored_map
from ..typed import mesh_of
from .meshes.arrays import positions_of, triangle_vertices
from .subject import Subject

_USUAL_PIXELS, _USUAL_SIDE = 64, 3000  # across a hex, and the most along the picture unless asked
_NAMES_ON_PAPER = 3.0, 5.5  # the least and the most millimetres


def _flat_map(subject: Subject, *, has_numbers: bool, lettering: float | None = None) -> FlatMap:
    hex_map = subject.shown
    if len(hex_map.cells) > MAX_FLAT_CELLS:
        raise TerrainError(f"A flat map shows at most {MAX_FLAT_CELLS:,} cells; lower --columns.")
    known = Known.all_of(hex_map)
    if not subject.options.reveal:
        fog = stored_map.load_layers(mesh_of(subject.obj)).fog
        known = Known.to_players(hex_map, None if fog is None else fog_states(fog, Board(hex_map).lines_of_sight))
    flat_map = FlatMap(known, has_numbers=has_numbers, lettering=lettering)
    if known.hidden:
        subject.note(f"The flat map is the players', without the {known.hidden}; --reveal gives the game master's.")
    if flat_map.names_left_out:
        subject.note(f"There is no room for some names ({flat_map.names_left_out:,}); a PDF's key lists them all.")
    return flat_map


def _sheet_of(subject: Subject) -> Sheet:
    flat_map = _flat_map(subject, has_numbers=bool(subject.options.hex_numbers))
    return flat_map.with_legend() if subject.options.legend else flat_map.sheet


def write_svg_map(subject: Subject, path: Path) -> None:
    text = as_svg(_sheet_of(subject), subject.options.hex_width or USUAL_HEX_WIDTH)
    path.write_text(text, encoding="utf-8", newline="\n")


def write_pdf_map(subject: Subject, path: Path) -> None:
    options = subject.options
    grid = PageGrid.of(subject.shown, options.paper, options.hex_width or USUAL_HEX_WIDTH)
    lettering = float(np.clip(0.7 * grid.scale, *_NAMES_ON_PAPER)) / grid.scale
    flat_map = _flat_map(subject, has_numbers=options.hex_numbers is not False, lettering=lettering)
    pages = map_pages(flat_map.sheet, grid)
    if options.legend:
        add_legend(pages, flat_map, subject.shown, grid)
    path.write_bytes(as_pdf(pages, _glyph))
    width, depth = (each * grid.scale for each in (flat_map.sheet.box.width, flat_map.sheet.box.depth))
    count = f"{len(pages)} pages" if len(pages) > 1 else "one page"
    subject.note(f"{path.name} has {count}, for a map of {width:.0f} by {depth:.0f} mm.")


def write_png_map(subject: Subject, path: Path) -> None:
    sheet = _sheet_of(subject)
    hexes = max(sheet.box.width, sheet.box.depth) / (2 * APOTHEM)
    hex_pixels = subject.options.hex_pixels or int(np.clip(_USUAL_SIDE / hexes, 2, _USUAL_PIXELS))
    picture = picture_of(sheet, hex_pixels)
    save_png(picture, path)
    subject.note(tabletop_note(subject.shown, hex_pixels, picture.shape[1], picture.shape[0]))


def picture_of(sheet: Sheet, hex_pixels: float) -> Ints:
    """The grid starts exactly at the top left, as a tabletop's does."""
    scale = hex_pixels / (2 * APOTHEM)
    box = sheet.box
    rows, columns = (max(round(each * scale), 1) for each in (box.depth, box.width))
    if max(rows, columns) > MAX_TEXTURE_SIZE:
        raise TerrainError(f"The picture would be over {MAX_TEXTURE_SIZE:,} pixels long; lower --hex-pixels.")
    check_memory(60 * rows * columns, f"A picture of {columns:,} by {rows:,} needs", "lower --hex-pixels")
    box = box._replace(east=box.west + columns / scale, south=box.north - rows / scale)
    return as_pixels(Sheet(box, sheet.layers), (rows, columns), _glyph)


@cache
def _glyph(character: str) -> Glyph:
    """Blender tells no letter's advance, so it is measured by how far the letter moves a bar that follows it."""
    character = printable(character).encode(errors="replace").decode()
    triangles = _triangles(character)
    bar = _triangles("|")
    followed = _triangles(f"{character}|")
    is_bar = np.abs(np.ptp(followed.imag, axis=1) - np.ptp(bar.imag)) < 1e-5
    return Glyph(triangles, float(followed[is_bar].real.max(initial=bar.real.max()) - bar.real.max()))


def _triangles(text: str) -> Points:
    curve = cast(TextCurve, bpy.data.curves.new(unused_name(), "FONT"))
    obj = bpy.data.objects.new(unused_name(), curve)
    try:
        curve.body = text
        curve.resolution_u = 3
        mesh = obj.to_mesh()
        if mesh is None or not len(mesh.polygons):
            return np.zeros((0, 3), complex)
        return (positions_of(mesh) @ np.array((1, 1j, 0)))[triangle_vertices(mesh)[0]]
    finally:
        bpy.data.batch_remove([obj, curve])
