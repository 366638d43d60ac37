"""Drawing a map from above: types, shading, contours, waters, roads, edges, marks, numbers and names."""

import numpy as np

from ....base.arrays import Floats, Ints, Mask, Points
from ....base.colors import from_hex
from ....grid.cells import NO_CELL
from ....grid.coordinates import corners_of
from ....grid.layout import Bounds
from ....map.game.sides import edges_of
from ....map.hex_map import HexMap
from ....map.markers import MODEL, START, Marker, Settlement, owner_color
from ....map.territory import UNCLAIMED, claims
from ....meshing.features.courses import CORNERS, FACING, Reaches, road_spokes, to_world
from .contours import contours
from .known import Known
from .legend import Entry, legend_sheet
from .names import Names, hex_numbers
from .patterns import add_pattern, patterns_of
from .scale_bar import round_step
from .shapes import HALO, INK, Fills, Sheet, Texts, discs

_RIVER = (52, 132, 190)
_ROAD = (150, 62, 40)
_COAST = (38, 84, 112)
_CONTOUR = (134, 92, 48)
_FOG = (196, 197, 200)
_PAPER_ON_LAND, _PAPER_ON_WATER, _FOG_ON_EXPLORED = 0.36, 0.55, 0.6  # shares of a cell's colour
_LEVELS, _MOST_CONTOURS = 7, 40  # the fewest contours from the lowest land to the highest, and the most
_ALONG = np.linspace(0, 1, 6)
_HOUSE = np.array([-0.3 - 0.28j, 0.3 - 0.28j, 0.3 + 0.12j, 0.42j, -0.3 + 0.12j])
_NUMBER_SIZE = 0.3
_NUMBER_AT = 0.46j


def _placed(hex_map: HexMap, cells: Ints, shape: Points) -> Points:
    x, y = to_world(hex_map, cells, shape)
    return (x + 1j * y) / hex_map.layout.cell_size


def _sides(hex_map: HexMap, side: Ints, cell: Ints) -> Points:
    return _placed(hex_map, cell, CORNERS[np.column_stack(corners_of(side))])


def _hexagons(hex_map: HexMap, cells: Ints) -> Points:
    return _placed(hex_map, cells, np.tile(CORNERS, (len(cells), 1)))


def _centres(hex_map: HexMap) -> Points:
    return _placed(hex_map, np.arange(len(hex_map.cells)), np.zeros(len(hex_map.cells), complex))


class FlatMap:
    """Names have the size `lettering`, in cell sizes. Left out, it lets them be read with all the map in view."""

    def __init__(self, known: Known, *, has_numbers: bool, lettering: float | None = None) -> None:
        self._known = known
        whole = known.whole
        self.sheet = Sheet(Bounds(*(each / whole.layout.cell_size for each in whole.bounds)))
        self._lettering = lettering or max(self.sheet.box.width / 70, 0.7)
        self._start_radius = max(0.9 * self._lettering, 0.7)
        self.legend: list[Entry] = []
        self._map = known.part or whole
        self._centres = _centres(self._map)
        self._markers = [each for each in self._map.markers if each.kind != MODEL] if known.part else []
        if known.part:
            self._add_ground()
            self._add_contours()
        self._add_fog()
        self._add_grid()
        if known.part:
            self._add_waters()
            self._add_ways()
            self._add_borders()
            self._add_walls()
            self._add_marks()
        names = self._placed_names()
        self.names_left_out = names.left_out
        if has_numbers:
            self._add_numbers(names)
        self.sheet.begin("Names")
        for texts in names.texts:
            self.sheet.add(texts)

    @property
    def key(self) -> list[str]:
        """A line for each named hex."""
        named = [each for each in self._markers if each.name]
        numbers = hex_numbers(self._known.whole, self._known.whole.cells.find(each.centre for each in named))
        names = (each.name if each.built_on else f"{each.kind} {each.name}" for each in named)
        return sorted(f"{number} {name}" for number, name in zip(numbers, names, strict=True))

    def with_legend(self) -> Sheet:
        box = self.sheet.box
        size = max(0.5, box.width / 85)
        legend = legend_sheet(
            self.legend, (), self._known.whole, complex(box.west, box.south - size / 2), box.width, size
        )
        box = box._replace(south=legend.box.south - size / 2, east=max(box.east, legend.box.east))
        return Sheet(box, self.sheet.layers + legend.layers)

    def _light(self) -> Floats:
        """Return how bright each cell is in a light from the north-west."""
        hex_map = self._map
        around = self._map.ground_grid.neighbours
        top = self._map.top
        rise = np.where(around == NO_CELL, 0, top[around] - top) / hex_map.layout.cell_size
        slope = (FACING * (1 if hex_map.layout.pointy else np.exp(1j * np.pi / 6))) @ rise / 5.2
        return np.where(hex_map.is_wet, 1, 1 + 0.17 * np.tanh(2 * (slope * np.exp(1j * np.pi / 4)).real))

    def _add_ground(self) -> None:
        hex_map = self._map
        sheet = self.sheet
        colors = np.array([from_hex(kind.color) for kind in hex_map.types], float)
        paper = np.array([_PAPER_ON_WATER if kind.water else _PAPER_ON_LAND for kind in hex_map.types])
        colors += paper[:, None] * (np.array(HALO) - colors)
        shaded = colors[hex_map.terrain] * self._light().round(2)[:, None]
        sheet.begin("Terrain")
        sheet.fill(_hexagons(hex_map, np.arange(len(shaded))), shaded, abut=True)

        sheet.begin("Symbols")
        is_clear = (hex_map.roads | hex_map.rails == 0) & (hex_map.rivers < 0)
        is_clear[hex_map.cells.find(cell for each in self._markers for cell in (each.centre, *each.built_on))] = False
        patterns = patterns_of(hex_map.types)
        for number in np.unique(hex_map.terrain).tolist():
            add_pattern(sheet, patterns[number], self._centres[is_clear & (hex_map.terrain == number)], colors[number])
            color = tuple(colors[number].astype(int).tolist())
            self.legend.append(Entry(hex_map.types[number].name, "hex", color, patterns[number]))

    def _add_contours(self) -> None:
        hex_map = self._map
        metres = self._map.elevations(slice(None))
        top = hex_map.top.astype(np.float64)
        heights = top - max(hex_map.sea_level, top.min()) if metres is None else metres
        if not (span := float(np.ptp(heights))) > 1e-6:
            return
        step = round_step(span / _LEVELS)
        levels = heights / step - np.floor(heights.min() / step + 1e-6) - 1e-6
        self.sheet.begin("Contours")
        self.sheet.line(contours(hex_map.cells, self._centres, levels.clip(0, _MOST_CONTOURS)), _CONTOUR, 0.045, 0.6)
        self.legend.append(Entry("contour" if metres is None else f"contour, {step:g} m", "line", _CONTOUR, width=0.08))

    def _add_fog(self) -> None:
        known = self._known
        self.sheet.begin("Fog")
        self.sheet.fill(_hexagons(known.whole, np.flatnonzero(known.is_unseen)), _FOG, abut=True)
        if known.is_dim.any():
            veil = _hexagons(self._map, np.flatnonzero(known.is_dim))
            self.sheet.add(Fills(veil, np.broadcast_to(_FOG, (len(veil), 3)), opacity=_FOG_ON_EXPLORED))
        self.legend += [Entry("unseen", "hex", _FOG)] * bool(known.is_unseen.any())

    def _add_grid(self) -> None:
        whole = self._known.whole
        is_own: Mask = (np.arange(6)[:, None] < 3) | (whole.cells.neighbours == NO_CELL)
        self.sheet.begin("Grid")
        self.sheet.line(_sides(whole, *np.nonzero(is_own)), INK, 0.035, 0.42)

    def _add_waters(self) -> None:
        hex_map = self._map
        sheet = self.sheet
        around = self._map.cells.neighbours
        sheet.begin("Waters")
        is_coast = ~hex_map.is_wet & hex_map.is_wet[around] & (around != NO_CELL)
        sheet.line(_sides(hex_map, *np.nonzero(is_coast)), _COAST, 0.1)
        if hex_map.has_rivers:
            reaches = Reaches.of(hex_map)
            courses = _placed(hex_map, reaches.spokes.cell, reaches.spokes.at(_ALONG))
            widths = reaches.width.min(axis=1)
            widths = np.where(hex_map.is_wet[reaches.spokes.cell], 0, np.clip(np.rint(widths * 8), 2, 4) * 0.08)
            for width in np.unique(widths[widths > 0]).tolist():
                sheet.line(courses[widths == width], _RIVER, width)
            self.legend.append(Entry("river", "line", _RIVER))

    def _add_ways(self) -> None:
        hex_map = self._map
        sheet = self.sheet
        sheet.begin("Roads")
        if hex_map.roads.any():
            spokes = road_spokes(hex_map)[0]
            for color, width in ((_ROAD, 0.24), (HALO, 0.1)):
                sheet.line(_placed(hex_map, spokes.cell, spokes.at(_ALONG)), color, width)
            self.legend.append(Entry("road", "line", _ROAD))
        if hex_map.rails.any():
            spokes = road_spokes(hex_map, hex_map.rails)[0]
            sheet.line(_placed(hex_map, spokes.cell, spokes.at(_ALONG)), INK, 0.09)
            sleepers = spokes.banks(np.array((0.25, 0.75)), 0.32).reshape(-1, 2)
            sheet.line(_placed(hex_map, spokes.cell.repeat(2), sleepers), INK, 0.06)
            self.legend.append(Entry("railway", "line", INK, width=0.15))

    def _add_borders(self) -> None:
        hex_map = self._map
        sheet = self.sheet
        sheet.begin("Borders")
        owner = claims(hex_map.settlements, hex_map.grid)
        around = hex_map.grid.neighbours
        side, cell = np.nonzero((owner != UNCLAIMED) & ((owner[around] != owner) | (around == NO_CELL)))
        for number, each in enumerate(hex_map.settlements):
            is_own = (owner[cell] == number) & (each.radius > 0)
            sheet.line(_sides(hex_map, side[is_own], cell[is_own]), from_hex(each.color), 0.11, 0.75)

    def _add_walls(self) -> None:
        hex_map = self._map
        sheet = self.sheet
        sheet.begin("Walls")
        cell, side, kind = edges_of(hex_map)
        for number in np.unique(kind).tolist():
            own = hex_map.game.edge_kinds[number]
            lines = _sides(hex_map, side[kind == number], cell[kind == number])
            sheet.line(lines, INK, 0.16 if own.passable else 0.26)
            sheet.line(lines, from_hex(own.color), 0.1 if own.passable else 0.16)
            self.legend.append(Entry(own.name, "line", from_hex(own.color)))

    def _radius_of(self, marker: Marker) -> float:
        return {START: self._start_radius, Settlement.kind: 0.55}.get(marker.kind, 0.42)

    def _add_marks(self) -> None:
        hex_map = self._map
        sheet = self.sheet
        resource = self._map.values("resource")
        sheet.begin("Marks")
        for number in np.unique(resource[resource >= 0]).tolist():
            own = hex_map.game.resources[number]
            places = self._centres[resource == number] - 0.36j
            sheet.fill(discs(places, 0.34, 4), HALO)
            sheet.fill(discs(places, 0.26, 4), from_hex(own.color))
            self.legend.append(Entry(own.name, "mark", from_hex(own.color)))
        for town in hex_map.settlements:
            places = self._centres[hex_map.cells.find(town.built_on), None] - 0.15j
            scale = np.where(np.arange(len(places)), 0.8, 1.15)[:, None]
            sheet.fill(places + 1.25 * scale * _HOUSE, INK)
            sheet.fill(places + scale * _HOUSE, from_hex(town.color))
        others = [each for each in self._markers if each.kind != Settlement.kind]
        kinds = list(dict.fromkeys(each.kind for each in others))
        starts = 0
        for each in others:
            place = self._centres[hex_map.cells.find([each.centre])]
            radius = self._radius_of(each)
            color = from_hex(owner_color(starts if each.kind == START else -1 - kinds.index(each.kind)))
            starts += each.kind == START
            sheet.fill(discs(place, radius, 20), HALO)
            sheet.fill(discs(place, 0.8 * radius, 20), color)
            if _is_named_inside(each):
                sheet.add(Texts(place - 0.38j * radius, [each.name], 1.1 * radius, HALO))
        for number, kind in enumerate(kinds):
            self.legend.append(Entry(kind, "disc", from_hex(owner_color(0 if kind == START else -1 - number))))

    def _placed_names(self) -> Names:
        places = self._centres[self._map.cells.find(each.centre for each in self._markers)]
        names = Names(places, [self._radius_of(each) for each in self._markers], self.sheet.box)
        for each, place in zip(self._markers, places.tolist(), strict=True):
            if each.name and not _is_named_inside(each):
                names.add(each.name, place, self._radius_of(each), self._lettering)
        return names

    def _add_numbers(self, names: Names) -> None:
        whole = self._known.whole
        places = _centres(whole) + _NUMBER_AT * whole.layout.stretch_y
        is_covered = names.cover(places + 0.35j * _NUMBER_SIZE, _NUMBER_SIZE * (1.5 + 0.45j))
        is_covered[whole.cells.find(each.centre for each in self._markers if each.kind == START)] = True
        shown = np.flatnonzero(~is_covered)
        self.sheet.begin("Numbers")
        if len(shown):
            numbers = hex_numbers(whole, shown)
            self.sheet.add(Texts(places[shown], numbers, _NUMBER_SIZE * min(1, 4.8 / len(numbers[0])), INK))


def _is_named_inside(marker: Marker) -> bool:
    return marker.kind == START and 0 < len(marker.name) <= 2
