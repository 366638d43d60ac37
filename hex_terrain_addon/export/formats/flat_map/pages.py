"""A flat map at true size, over as few pages as hold it. A page's own lengths are millimetres from its bottom left."""

from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

import numpy as np

from ....base.errors import TerrainError
from ....base.limits import MAX_PAGES
from ....grid.layout import APOTHEM, Bounds
from ....map.hex_map import HexMap
from .drawing import FlatMap
from .legend import ROW, legend_sheet
from .shapes import INK, Sheet, Texts

PAPERS = {"a4": (210.0, 297.0), "a3": (297.0, 420.0), "letter": (215.9, 279.4)}
MARGIN = 10.0
OVERLAP = 10.0
_LETTERS = 3.2  # in the legend


class View(NamedTuple):
    """A part of a sheet, with its north-west corner at a place on the page."""

    sheet: Sheet
    box: Bounds
    corner: complex
    scale: float  # millimetres for each of the sheet's units


@dataclass
class Page:
    size: tuple[float, float]
    views: list[View] = field(default_factory=list)


@dataclass(frozen=True)
class PageGrid:
    size: tuple[float, float]
    across: int
    down: int
    scale: float  # millimetres in a cell size

    @classmethod
    def of(cls, hex_map: HexMap, paper: str, hex_width: float) -> "PageGrid":
        """Turn the paper whichever way takes fewer pages."""
        scale = hex_width / (2 * APOTHEM)
        box = hex_map.bounds
        lengths = np.array((box.width, box.depth)) * (scale / hex_map.layout.cell_size)
        if 2 * scale > (room := min(PAPERS[paper]) - 2 * MARGIN):
            raise TerrainError(
                f"A hex of {hex_width:g} mm does not fit on the paper; lower --hex-width to {int(room * APOTHEM)}."
            )
        ways = []
        for size in (PAPERS[paper], PAPERS[paper][::-1]):
            across, down = (
                np.ceil((lengths - OVERLAP) / (np.array(size) - 2 * MARGIN - OVERLAP) - 1e-9).clip(1).tolist()
            )
            ways.append(cls(size, int(across), int(down), scale))
        best = min(ways, key=lambda each: each.across * each.down)
        if (count := best.across * best.down) > MAX_PAGES:
            raise TerrainError(f"The map would take {count:,} pages, over the limit of {MAX_PAGES}; lower --hex-width.")
        return best

    @property
    def room(self) -> complex:
        return complex(*self.size) - 2 * MARGIN * (1 + 1j)

    @property
    def corner(self) -> complex:
        return complex(MARGIN, self.size[1] - MARGIN)


def map_pages(sheet: Sheet, grid: PageGrid) -> list[Page]:
    """Return them row by row, from the top left."""
    pages = []
    whole = sheet.box
    room = grid.room / grid.scale
    step = room - OVERLAP * (1 + 1j) / grid.scale
    for row, column in np.ndindex(grid.down, grid.across):
        west = whole.west + column * step.real
        north = whole.north - row * step.imag
        box = Bounds(west, max(north - room.imag, whole.south), min(west + room.real, whole.east), north)
        marks = _margins(grid, row, column)
        views = [View(sheet, box, grid.corner, grid.scale), View(marks, marks.box, 1j * grid.size[1], 1.0)]
        pages.append(Page(grid.size, views))
    return pages


def _margins(grid: PageGrid, row: int, column: int) -> Sheet:
    """Return the page's caption, and marks for cutting down the middle of each overlap."""
    width, height = grid.size
    inset = MARGIN + OVERLAP / 2
    sheet = Sheet(Bounds(0, 0, width, height))
    tick = np.array((MARGIN - 6, MARGIN - 0.5))
    sheet.begin("Margins")
    for x in [inset] * (column > 0) + [width - inset] * (column < grid.across - 1):
        sheet.line(x + 1j * np.array((tick, height - tick)), INK, 0.15)
    for y in [height - inset] * (row > 0) + [inset] * (row < grid.down - 1):
        sheet.line(np.array((tick, width - tick)) + 1j * y, INK, 0.15)
    words = f"Print at actual size: a hex is {2 * APOTHEM * grid.scale:.4g} mm across."
    if grid.across * grid.down > 1:
        words = f"Row {row + 1} of {grid.down}, column {column + 1} of {grid.across}. {words} Cut from mark to mark."
    sheet.add(Texts(np.array([complex(inset + 3, MARGIN - 4)]), [words], 2.6, INK, is_centred=False))
    return sheet


def add_legend(pages: list[Page], flat_map: FlatMap, hex_map: HexMap, grid: PageGrid) -> None:
    """Put the legend and the key where the last page has room, or else on pages of their own."""
    size = _LETTERS / grid.scale
    last = pages[-1].views[0]
    room = grid.room / grid.scale
    used = complex(last.box.width + size, last.box.depth + size)
    for left, above in ((0.0, used.imag), (used.real, 0.0)):
        sheet = legend_sheet(flat_map.legend, flat_map.key, hex_map, 0, max(room.real - left, 20 * size), size)
        if sheet.box.width <= room.real - left and sheet.box.depth <= room.imag - above:
            pages[-1].views.append(View(sheet, sheet.box, grid.corner + complex(left, -above) * grid.scale, grid.scale))
            return
    sheet = legend_sheet(flat_map.legend, flat_map.key, hex_map, 0, room.real, size)
    depth = int(room.imag / (ROW * size)) * ROW * size
    for number in range(ceil(sheet.box.depth / depth - 1e-9)):
        box = Bounds(0, -(number + 1) * depth, room.real, -number * depth)
        pages.append(Page(grid.size, [View(sheet, box, grid.corner, grid.scale)]))
