"""What goes under a flat map: its legend, its scale bar, and a key to its named hexes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....base.arrays import Points
from ....grid.layout import Bounds
from ....map.hex_map import HexMap
from .lettering import width_of
from .patterns import Pattern, add_pattern
from .scale_bar import add_scale_bar
from .shapes import INK, Sheet, Texts, discs

ROW = 2.3  # the height of a line, by the size of its letters
_LONGEST = 40  # letters


class Entry(NamedTuple):
    name: str
    shape: str = ""  # hex, line, mark or disc, or nothing for a line of the key
    color: tuple[int, ...] = INK
    pattern: Pattern | None = None
    width: float = 0.3  # of a line


def legend_sheet(
    entries: Sequence[Entry], key: Sequence[str], hex_map: HexMap, corner: complex, width: float, size: float
) -> Sheet:
    """Return a sheet that hangs from its north-west `corner`. It is a whole number of lines deep."""
    sheet = Sheet(Bounds(0, 0, 0, 0))
    lines = 0
    sheet.begin("Legend")
    if hex_map.place:
        add_scale_bar(sheet, hex_map, corner + size * (0.5 - 2.1j), width / 2, size)
        lines += 1
    for listed, indent in ((entries, 2.7), ([Entry(each) for each in key], 0.5)):
        if not listed:
            continue
        names = [each.name if len(each.name) <= _LONGEST else f"{each.name[: _LONGEST - 1]}…" for each in listed]
        column_width = size * (indent + 0.6 + max(map(width_of, names)))
        columns = max(int(width / column_width), 1)
        column, row = np.divmod(np.arange(len(listed)), -(-len(listed) // columns))
        places = corner + column * column_width - 1j * size * ROW * (lines + row + 0.5)
        for place, entry in zip(places[:, None] + 1.3 * size, listed, strict=True):
            _add_sample(sheet, entry, place, size)
        sheet.add(Texts(places + size * (indent - 0.32j), names, size, INK, is_centred=False))
        lines = lines + int(row.max()) + 1
        width = max(width, column_width)
    sheet.box = Bounds(corner.real, corner.imag - size * ROW * lines, corner.real + width, corner.imag)
    return sheet


def _add_sample(sheet: Sheet, entry: Entry, place: Points, size: float) -> None:
    if entry.shape == "line":
        sheet.line(place[:, None] + size * np.array((-0.8, 0.8)), entry.color, entry.width * size)
    elif entry.shape == "hex":
        corners = discs(place, 1.1 * size, 6)
        sheet.fill(corners, entry.color)
        sheet.line(corners[:, [*range(6), 0]], INK, 0.04 * size)
        add_pattern(sheet, entry.pattern, place + 0.15j * size, np.array(entry.color), 1.15 * size)
    elif entry.shape:
        sheet.fill(discs(place, 0.65 * size, {"mark": 4, "disc": 20}[entry.shape]), entry.color)
