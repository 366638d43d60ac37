"""Drawing a map from above: types, shading, waters, roads, edges, marks, names and a legend."""

import numpy as np

from ....base.arrays import Floats, Ints, Points
from ....base.colors import from_hex
from ....grid.cells import NO_CELL
from ....grid.coordinates import axial_to_offset
from ....grid.layout import Bounds
from ....map.game.sides import edges_of
from ....map.hex_map import HexMap
from ....map.markers import MODEL, START, Settlement, owner_color
from ....map.territory import UNCLAIMED, claims
from ....meshing.features.courses import CORNERS, FACING, Reaches, road_spokes, to_world
from ....settings.export_options import ExportOptions
from .scale_bar import add_scale_bar
from .shapes import HALO, Sheet, Texts, discs

_INK, _RIVER, _ROAD, _COAST = (44, 40, 36), (74, 160, 205), (128, 92, 54), (38, 84, 112)
_ALONG = np.linspace(0, 1, 6)
_TREE, _TREES = np.array([-0.17 - 0.17j, 0.17 - 0.17j, 0.27j]), np.array([-0.3 - 0.14j, 0.3 - 0.18j, 0.02 + 0.26j])
_PEAK = np.array([[-0.5 - 0.3j, 0.08 - 0.3j, 0.45j], [0.08 - 0.3j, 0.5 - 0.3j, 0.45j]])
_HOUSE = np.array([-0.3 - 0.28j, 0.3 - 0.28j, 0.3 + 0.12j, 0.42j, -0.3 + 0.12j])


def drawn(hex_map: HexMap, options: ExportOptions) -> Sheet:
    return _Drawer(hex_map).sheet(options)


class _Drawer:
    def __init__(self, hex_map: HexMap) -> None:
        self._map, self._every = hex_map, np.arange(len(hex_map.cells))
        self._sheet = Sheet(Bounds(*(each / hex_map.layout.cell_size for each in hex_map.bounds)))
        self._centres = self._placed(self._every, np.zeros(len(self._every), complex))
        self._mark_size = max(self._sheet.box.width / 50, 1.0)  # so that starts and names show on a large map
        self._legend: list[tuple[str, tuple[int, ...], str]] = []  # each entry's shape, colour and name

    def _placed(self, cells: Ints, shape: Points) -> Points:
        x, y = to_world(self._map, cells, shape)
        return (x + 1j * y) / self._map.layout.cell_size

    def _sides(self, side: Ints, cell: Ints) -> Points:
        return self._placed(cell, CORNERS[np.column_stack((side, (side + 1) % 6))])

    def sheet(self, options: ExportOptions) -> Sheet:
        self._add_ground()
        self._add_ways()
        self._add_edges()
        self._add_marks()
        if options.hex_numbers:
            hex_map, layout = self._map, self._map.layout
            col, row = axial_to_offset(hex_map.cells.q, hex_map.cells.r, layout.orientation, layout.offset)
            texts = [f"{one}.{other}" for one, other in zip(col.tolist(), row.tolist(), strict=True)]
            self._sheet.shapes.append(Texts(self._centres + 0.45j, texts, 0.25, _INK))
        self._add_names()
        if options.legend:
            self._add_legend()
        return self._sheet

    def _light(self) -> Floats:
        """Return how bright each cell is in a light from the north-west. Water darkens with its depth."""
        hex_map, around, top = self._map, self._map.joined.neighbours, self._map.top
        rise = np.where(around == NO_CELL, 0, top[around] - top) / hex_map.layout.cell_size
        slope = (FACING * (1 if hex_map.layout.pointy else np.exp(1j * np.pi / 6))) @ rise / 5.2
        depth = top - hex_map.height
        lit = 1 + 0.26 * np.tanh(1.6 * (slope * np.exp(1j * np.pi / 4)).real)
        return np.where(hex_map.is_wet, 1.18 - 0.25 * depth / max(float(depth.max()), 1e-9), lit)

    def _add_ground(self) -> None:
        hex_map, sheet, around = self._map, self._sheet, self._map.cells.neighbours
        colors = np.array([from_hex(kind.color) for kind in hex_map.types])[hex_map.terrain] * self._light()[:, None]
        colors += 0.1 * (np.array(HALO) - colors)
        sheet.fill(self._placed(self._every, np.tile(CORNERS, (len(colors), 1))), colors, abut=True)
        self._legend += [
            ("hex", from_hex(hex_map.types[n].color), hex_map.types[n].name) for n in np.unique(hex_map.terrain)
        ]
        sheet.line(self._sides(*np.nonzero((np.arange(6)[:, None] < 3) | (around == NO_CELL))), _INK, 0.03, 0.2)
        is_coast = ~hex_map.is_wet & hex_map.is_wet[around] & (around != NO_CELL)
        sheet.line(self._sides(*np.nonzero(is_coast)), _COAST, 0.1, 0.85)

        is_clear = ~hex_map.is_wet & (hex_map.roads == 0) & (hex_map.rivers < 0)
        is_high = np.array([bool({"rock", "snow"} & set(kind.stands_for[:1])) for kind in hex_map.types])[
            hex_map.terrain
        ]
        is_wood = np.array([kind.blocks_sight for kind in hex_map.types])[hex_map.terrain] & ~is_high
        woods = np.flatnonzero(is_clear & is_wood)
        for spot in _TREES:
            sheet.fill(self._centres[woods, None] + spot + _TREE, 0.62 * colors[woods])
        land = hex_map.height[~hex_map.is_wet]
        peaks = np.flatnonzero(is_clear & is_high & (hex_map.height > np.quantile(land, 0.75) if len(land) else False))
        for half, shade in zip(_PEAK, (0.86, 0.58), strict=True):
            sheet.fill(self._centres[peaks, None] + half, shade * colors[peaks])

    def _add_ways(self) -> None:
        hex_map, sheet = self._map, self._sheet
        if hex_map.has_rivers:
            reaches = Reaches.of(hex_map)
            courses, widths = self._placed(reaches.spokes.cell, reaches.spokes.at(_ALONG)), reaches.width.min(axis=1)
            widths = np.where(hex_map.is_wet[reaches.spokes.cell], 0, np.clip(np.rint(widths * 8), 2, 4) * 0.09)
            for width in np.unique(widths[widths > 0]).tolist():
                sheet.line(courses[widths == width], _RIVER, width)
            self._legend.append(("line", _RIVER, "river"))
        if hex_map.roads.any():
            spokes = road_spokes(hex_map)[0]
            for color, width in ((HALO, 0.26), (_ROAD, 0.15)):
                sheet.line(self._placed(spokes.cell, spokes.at(_ALONG)), color, width)
            self._legend.append(("line", _ROAD, "road"))
        if hex_map.rails.any():
            spokes = road_spokes(hex_map, hex_map.rails)[0]
            sheet.line(self._placed(spokes.cell, spokes.at(_ALONG)), _INK, 0.16)
            sheet.line(self._placed(spokes.cell, spokes.at(np.array((0.3, 0.5, 0.7)))), HALO, 0.08)
            self._legend.append(("line", _INK, "railway"))
        owner, around = claims(hex_map.settlements, hex_map.grid), hex_map.grid.neighbours
        side, cell = np.nonzero((owner != UNCLAIMED) & ((owner[around] != owner) | (around == NO_CELL)))
        for number, each in enumerate(hex_map.settlements):
            sheet.line(
                self._sides(side[owner[cell] == number], cell[owner[cell] == number]), from_hex(each.color), 0.11, 0.75
            )

    def _add_edges(self) -> None:
        hex_map, sheet = self._map, self._sheet
        cell, side, kind = edges_of(hex_map)
        for number in np.unique(kind).tolist():
            own, lines = hex_map.game.edge_kinds[number], self._sides(side[kind == number], cell[kind == number])
            sheet.line(lines, _INK, 0.16 if own.passable else 0.26)
            sheet.line(lines, from_hex(own.color), 0.1 if own.passable else 0.16)
            self._legend.append(("line", from_hex(own.color), own.name))

    def _add_marks(self) -> None:
        hex_map, sheet, resource = self._map, self._sheet, self._map.values("resource")
        for number in np.unique(resource[resource >= 0]).tolist():
            own, places = hex_map.game.resources[number], self._centres[resource == number] - 0.36j
            sheet.fill(discs(places, 0.34, 4), HALO)
            sheet.fill(discs(places, 0.26, 4), from_hex(own.color))
            self._legend.append(("mark", from_hex(own.color), own.name))
        for town in hex_map.settlements:
            places = self._centres[hex_map.cells.find(town.built_on), None]
            scale = np.where(np.arange(len(places)), 0.9, 1.4)[:, None]
            sheet.fill(places + 1.25 * scale * _HOUSE, HALO)
            sheet.fill(places + scale * _HOUSE, from_hex(town.color))
        others = [each for each in hex_map.markers if each.kind not in (Settlement.kind, MODEL)]
        kinds, starts = list(dict.fromkeys(each.kind for each in others)), 0
        for each in others:
            place, is_start = self._centres[hex_map.cells.find([each.centre])], each.kind == START
            color = from_hex(owner_color(starts if is_start else -1 - kinds.index(each.kind)))
            starts += is_start
            sheet.fill(discs(place, 0.72 * self._mark_size if is_start else 0.42, 20), HALO)
            sheet.fill(discs(place, 0.6 * self._mark_size if is_start else 0.32, 20), color)
        self._legend += [
            ("disc", from_hex(owner_color(0 if kind == START else -1 - n)), kind) for n, kind in enumerate(kinds)
        ]

    def _add_names(self) -> None:
        hex_map = self._map
        inside = [each for each in hex_map.markers if each.kind == START and len(each.name) <= 2]
        below = [each for each in hex_map.markers if each.name and each not in inside]
        for markers, shift, size, color in ((inside, -0.28j, 0.8, HALO), (below, -1.35j, 0.8, _INK)):
            if markers:
                places = self._centres[hex_map.cells.find(each.centre for each in markers)] + shift * self._mark_size
                self._sheet.shapes.append(
                    Texts(places, [each.name for each in markers], size * self._mark_size, color, color is _INK)
                )

    def _add_legend(self) -> None:
        sheet, box = self._sheet, self._sheet.box
        size = max(0.5, box.width / 75)
        width = size * (3 + 0.6 * min(max(len(name) for _, _, name in self._legend), 30))
        row, column = np.divmod(np.arange(len(self._legend)), max(int(box.width / width), 1))
        places = box.west + 1.5 * size + column * width + 1j * (box.south - size * (1.8 + 1.9 * row))
        for place, (shape, color, _) in zip(places[:, None], self._legend, strict=True):
            if shape == "line":
                sheet.line(place[:, None] + size * np.array((-0.6, 0.6)), color, 0.3 * size)
            else:
                sheet.fill(discs(place, 0.65 * size, {"hex": 6, "mark": 4, "disc": 20}[shape]), color)
        names = [name for _, _, name in self._legend]
        sheet.shapes.append(Texts(places + size * (1.1 - 0.32j), names, size, _INK, is_centred=False))
        south = float(places.imag.min()) - (4 if self._map.place else 1.6) * size
        add_scale_bar(sheet, self._map, complex(box.west + size, south + size), box.width / 3, size)
        sheet.box = box._replace(south=south, east=max(box.east, box.west + width + size))
