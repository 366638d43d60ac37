"""Choosing every cell's tile and its turn."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import combinations, product

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL
from ...grid.coordinates import back, set_sides
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...map.markers import MODEL
from ...meshing.features.courses import FACING, built_cells
from ...meshing.mesher import tiles_of
from ...settings.mesh_stages import ScenerySettings
from . import fill_ins
from .choosing import NONE, choice_for
from .kit import Entry, Kit
from .placings import NO_TINT, Placings

Key = Callable[[Entry, int], int]  # the sides that a model has after so many sixths of a turn
_PLAIN_ODDS = 8  # to one, against a tile with a thing on it
_BITS, _SIDES = 1 << np.arange(6), np.arange(6)
_MOST_FILLERS = 4  # under one tile; they are stretched to fit
_SLOPES = 0.45  # the share of even slopes that get a ramp


def turned(bits: int, sixths: int) -> int:
    return (bits << sixths | bits >> (6 - sixths)) & 0b111111


def _roads_of(entry: Entry, sixths: int) -> int:
    return turned(entry.roads, sixths)


def _ways_of(entry: Entry, sixths: int, *, is_mirrored: bool) -> int:
    """Return a crossing's river and road sides as one number. A model is mirrored in its x axis before it is turned."""
    rivers, roads = (
        sum((bits >> side & 1) << -side % 6 for side in range(6)) if is_mirrored else bits
        for bits in (entry.rivers, entry.roads)
    )
    return 64 * turned(rivers, sixths) + turned(roads, sixths)


class Tiling:
    """(N,) arrays of what each cell has. `level` is the height of its tile's top. `is_open` cells are plain land."""

    def __init__(self, kit: Kit, hex_map: HexMap, settings: ScenerySettings) -> None:
        self.kit, self.map, self._settings = kit, hex_map, settings
        self.size = hex_map.layout.cell_size * tiles_of(hex_map, settings).scale
        self.ground, self.dressing = (Placings(hex_map, settings.scenery_seed) for _ in range(2))
        count, self.around = len(hex_map.cells), hex_map.grid.neighbours
        self.is_wet = hex_map.is_wet & hex_map.is_water if settings.water else np.zeros(count, bool)
        self.level = self._levels()
        self.model, self.tint = np.full(count, NONE), np.full(count, NO_TINT)
        self.turn, self.tallness = np.zeros(count, np.intp), np.ones(count)
        self.roads, self.rivers = hex_map.roads.astype(np.intp), self._river_sides()
        self.is_open = ~self.is_wet & (self.roads | self.rivers == 0)
        self.is_open[built_cells(hex_map)] = False
        self.is_taken = np.zeros(count, bool)  # by a model that a person placed
        self._ground_of = np.full(count, NONE)  # the plain tile of each cell's type
        self._is_mirrored = np.zeros(count, bool)
        self._lay_ground()
        self._lay_coasts()
        self._lay_transitions()
        rises = self._lay_ways()
        self._lay_slopes()
        self._lay_placed()
        self._join_levels(rises)

    def _levels(self) -> Floats:
        hex_map, step = self.map, self._settings.height_step
        if not self.kit.step:
            return np.where(self.is_wet, hex_map.top + self.kit.water_drop * self.size, hex_map.height.astype(float))
        # Water tiles lie level with the lowest land, as the kit's coasts expect.
        shore = (
            (np.floor(hex_map.sea_level / step) + 1) * step
            if step
            else hex_map.sea_level + self.kit.water_drop * self.size
        )
        return np.where(self.is_wet, np.maximum(hex_map.top, shore), hex_map.height.astype(float))

    def _river_sides(self) -> Ints:
        start, side = self.map.river_exits()
        bits = np.zeros(len(self.level) + 1, np.intp)  # the last takes those of NO_CELL
        np.bitwise_or.at(bits, np.append(start, self.around[side, start]), 1 << np.append(side, back(side)))
        return np.where(self.is_wet, 0, bits[:-1])

    def _lay_ground(self) -> None:
        """A plain tile is the rule. Roads, rivers and buildings get no tile with a thing on it."""
        for number, kind in enumerate(self.map.types):
            choice = choice_for(self.kit, kind)
            cells = np.flatnonzero(self.map.terrain == number)
            if not choice.plain or not len(cells):
                continue
            self.model[cells] = self.ground.any_of(choice.plain, cells, 7)
            self._ground_of[cells] = self.kit.entries[choice.plain[0]].ground
            self.tint[cells] = number
            is_free = self.is_open[cells] | (self.is_wet[cells] & (self.roads[cells] == 0))
            cells = cells[is_free & (self.ground.luck(cells, 15) < choice.share)]
            if choice.featured and self._settings.scenery:
                self.model[cells] = self.ground.any_of(choice.featured, cells, 16)
        if self._settings.turn_tiles:
            self.turn = (6 * self.ground.luck(np.arange(len(self.turn)), 6)).astype(np.intp)

    def has_thing(self) -> Mask:
        return np.array([*(each.has_thing for each in self.kit.entries), False])[self.model]

    def _fitting(self, models: list[int], key: Key, cells: Ints, wanted: Ints) -> tuple[Ints, Ints]:
        """Return one of the models and its turn for each cell, whose `key` is the wanted one, or NONE.

        It has the cell's own ground where there is such a model, and is seldom one with a thing on it.
        """
        options: dict[int, list[tuple[Entry, int]]] = defaultdict(list)
        for number in models:
            entry = self.kit.entries[number]
            for sixths in range(6):
                options[key(entry, sixths)].append((entry, 6 * number + sixths))
        found = np.full(len(cells), 6 * NONE)
        for value, ground in np.unique(np.column_stack((wanted, self._ground_of[cells])), axis=0).tolist():
            by_ground = ([each for each in options[value] if each[0].ground == n] for n in (ground, self.kit.base))
            fitting = next(filter(None, by_ground), options[value])
            if fitting:
                weighted = [code for entry, code in fitting for _ in range(1 if entry.has_thing else _PLAIN_ODDS)]
                own = (wanted == value) & (self._ground_of[cells] == ground)
                found[own] = self.ground.any_of(weighted, cells[own], 8)
        return found // 6, found % 6

    def _lay(self, models: list[int], key: Key, cells: Ints, wanted: Ints) -> Mask:
        """Give cells the tiles that fit them, and return which of them got one."""
        model, turn = self._fitting(models, key, cells, wanted)
        is_tile = np.array([*(each.is_tile for each in self.kit.entries), False])[model]
        own = cells[is_tile]
        self.model[own] = model[is_tile]
        self.turn[own] = turn[is_tile]
        self.is_open[own] = False
        is_laid_over = (model != NONE) & ~is_tile
        own = cells[is_laid_over]
        self.ground.add(own, model[is_laid_over], self.level[own], FACING[turn[is_laid_over]])
        return model != NONE

    def _rises(self, cells: Ints) -> Floats:
        """Return (6, cells): how much higher the tile across each side is."""
        around = self.around[:, cells]
        rise = np.where(around == NO_CELL, 0, self.level[around] - self.level[cells])
        return np.where(np.abs(rise) < 1e-3 * self.size, 0, rise)

    def _lay_coasts(self) -> None:
        if self.kit.with_role("coast"):
            is_wet = np.append(self.is_wet, np.False_)
            cells = np.flatnonzero(self.is_open & is_wet[self.around].any(axis=0))
            wanted = _BITS @ (is_wet[self.around[:, cells]] & (self._rises(cells) == 0))
            self._lay(self.kit.with_role("coast"), lambda each, n: turned(each.water, n), cells, wanted)

    def _lay_transitions(self) -> None:
        """Lay each where its two grounds meet on one level, both in the kit's own colours."""
        if not self.kit.with_role("transition"):
            return
        is_own = np.array([not choice_for(self.kit, kind).lender for kind in self.map.types])[self.map.terrain]
        ground = np.append(np.where(is_own, self._ground_of, NONE), NONE)
        for number in self.kit.with_role("transition"):
            entry = self.kit.entries[number]
            cells = np.flatnonzero(self.is_open & ~self.has_thing() & (ground[:-1] == entry.ground))
            wanted = _BITS @ ((ground[self.around[:, cells]] == entry.other) & (self._rises(cells) == 0))
            self._lay([number], lambda each, n: turned(each.other_sides, n), cells, wanted)

    def _lay_ways(self) -> Floats:
        """Lay roads and rivers, and return (6, N) how far each cell's own ramp climbs towards each side."""
        kit = self.kit
        roads = self.roads * bool(kit.with_role("road"))  # which loses each side that a model shows
        rivers = self.rivers * bool(kit.with_role("river"))
        self._lay_crossings(roads, rivers)
        cells = np.flatnonzero(rivers)
        rivers[
            cells[self._lay(kit.with_role("river"), lambda each, n: turned(each.rivers, n), cells, rivers[cells])]
        ] = 0

        cells = np.flatnonzero((roads > 0) & (self.rivers == 0) & ~self.is_wet)
        climbed = self._lay_climbs(roads, np.setdiff1d(cells, built_cells(self.map)))
        cells = cells[roads[cells] > 0]
        roads[cells[self._lay(kit.with_role("road"), _roads_of, cells, roads[cells])]] = 0

        for bits, model in (
            (roads, np.where(self.is_wet, fill_ins.DECK, fill_ins.ROAD_ARM)),
            (rivers, np.where(rivers & (rivers - 1), fill_ins.RIVER_ARM, fill_ins.SPRING)),
        ):
            cell, side = set_sides(bits)
            lift = 0.001 * self.size * side  # so that two arms share no plane
            self.ground.add(cell, len(kit.entries) + model[cell], self.level[cell] + lift, FACING[side])
        return climbed

    def _lay_climbs(self, roads: Ints, cells: Ints) -> Floats:
        """Put ramps under those of the cells' roads that run straight uphill. Return (6, N) how far each climbs."""
        rises = self._rises(cells) * (roads[cells] >> _SIDES[:, None] & 1)
        side = rises.argmax(axis=0)
        rise = rises.max(axis=0, initial=0)
        climbs = (roads[cells] == 0b1001 << side % 3) & (rise > 0) & (rises[back(side), np.arange(len(cells))] <= 0)
        climbs[climbs] = self._lay_ramps(cells[climbs], side[climbs], rise[climbs], has_road=True)
        climbed = np.zeros(self.around.shape, np.float32)
        climbed[side[climbs], cells[climbs]] = rise[climbs]
        roads[cells[climbs]] = 0
        return climbed

    def _lay_crossings(self, roads: Ints, rivers: Ints) -> None:
        """Lay the tiles on which a road crosses a river, and stand the kit's bridges over the other crossings."""
        tiles = [n for n in self.kit.with_role("crossing") if self.kit.entries[n].is_tile]
        for is_mirrored in (False, True):  # a kit may have a bridge for only one of the two diagonals
            cells = np.flatnonzero((roads > 0) & (rivers > 0))
            key = partial(_ways_of, is_mirrored=is_mirrored)
            done = cells[self._lay(tiles, key, cells, 64 * rivers[cells] + roads[cells])]
            self._is_mirrored[done] = is_mirrored
            roads[done] = rivers[done] = 0
        self._lay_bent_crossings(tiles, roads, rivers)
        bridges = [n for n in self.kit.with_role("crossing") if n not in tiles]
        cells = np.flatnonzero((roads > 0) & (self.is_wet | (self.rivers > 0))) if bridges else np.zeros(0, np.intp)
        for first, second in combinations(range(6), 2):
            span = FACING[second] - FACING[first]
            own = cells[roads[cells] == 1 << first | 1 << second]
            if len(own) and abs(span) > 1.1:  # a hairpin is too short for one
                middle = APOTHEM * (FACING[first] + FACING[second]) / 4
                self.dressing.add(own, bridges[0], self.level[own], span / abs(span), spot=middle)

    def _lay_bent_crossings(self, tiles: list[int], roads: Ints, rivers: Ints) -> None:
        """Where a road bends over a river, lay a straight bridge, and a path from its end to the road's side."""
        paths = [n for n in self.kit.with_role("road") if not self.kit.entries[n].is_tile]
        for side, aside, is_mirrored in product(range(6), (1, -1), (False, True)) if paths and tiles else ():
            end = back(side)
            wanted = (end + aside) % 6
            cells = np.flatnonzero((roads == 1 << side | 1 << wanted) & (rivers > 0) & (rivers >> wanted & 1 == 0))
            key = partial(_ways_of, is_mirrored=is_mirrored)
            done = cells[self._lay(tiles, key, cells, 64 * rivers[cells] + (1 << side | 1 << end))]
            self._is_mirrored[done] = is_mirrored
            self._lay(paths, _roads_of, done, np.full(len(done), 1 << end | 1 << wanted))
            roads[done] = rivers[done] = 0

    def _lay_ramps(self, cells: Ints, side: Ints, rise: Floats, *, has_road: bool) -> Mask:
        ramps = np.array(
            [n for n in self.kit.with_role("ramp") if bool(self.kit.entries[n].roads) == has_road], np.intp
        )
        if not len(ramps):
            return np.zeros(len(cells), bool)
        own_rise, uphill = np.array([(self.kit.entries[n].rise, self.kit.entries[n].uphill) for n in ramps]).T
        best = np.abs(rise[:, None] / self.size - own_rise).argmin(axis=1)
        tallness = rise / self.size / own_rise[best]
        fits = (tallness > 0.4) & (tallness < 2.1)
        cells, best = cells[fits], best[fits]
        self.model[cells], self.turn[cells] = ramps[best], (side[fits] - uphill[best].astype(np.intp)) % 6
        self.tallness[cells] = tallness[fits]
        self.is_open[cells] = False
        return fits

    def _lay_slopes(self) -> None:
        """Put ramps on some of the open cells that have three higher neighbours on one side, and none on the other."""
        if not self.kit.with_role("ramp"):
            return
        is_bare = np.array([kind.density < 1 and kind.cost < 3 for kind in self.map.types])[self.map.terrain]
        cells = np.flatnonzero(self.is_open & is_bare & ~self.has_thing())
        cells = cells[self.ground.luck(cells, 9) < _SLOPES]
        rises = self._rises(cells)
        higher, side = _BITS @ (rises > 0), np.full(64, NONE)
        side[[turned(0b100011, n) for n in range(6)]] = _SIDES
        rise = rises[side[higher], np.arange(len(cells))]
        is_even = (side[higher] != NONE) & (rise < 1.5 * self.kit.step * self.size)
        self._lay_ramps(cells[is_even], side[higher[is_even]], rise[is_even], has_road=False)

    def _lay_placed(self) -> None:
        numbers = {each.name: number for number, each in enumerate(self.kit.entries)}
        for marker in (each for each in self.map.markers if each.kind == MODEL):
            cell, number, turn = (
                self.map.cells.find([marker.centre]),
                numbers.get(marker.model),
                marker.turn,
            )
            if cell[0] == NO_CELL:
                continue
            self.is_taken[cell], self.is_open[cell] = True, False
            if number is None:  # one of the user's own objects
                continue
            if self.kit.entries[number].is_tile:
                self.model[cell], self.turn[cell], self.tint[cell], self.tallness[cell] = (
                    number,
                    round(turn / 60) % 6,
                    NO_TINT,
                    1,
                )
            else:
                self.dressing.add(cell, number, self.level[cell], np.exp(1j * np.radians(turn)))

    def _join_levels(self, climbed: Floats) -> None:
        """Add a climb where a road meets a higher tile, and a fall where a river does."""
        kit, first = self.kit, len(self.kit.entries)
        if kit.with_role("road"):
            cell, side = set_sides(self.roads)
            rise = self._rises(cell)[side, np.arange(len(cell))]
            left = rise - climbed[side, cell] > 1e-3 * self.size
            foot = self.level[cell[left]] - kit.road.depth * self.size
            self.ground.add(
                cell[left],
                first + fill_ins.ROAD_CLIMB,
                foot,
                FACING[side[left]],
                tallness=rise[left] / self.size + 0.01,
            )
        if kit.with_role("river"):
            cell, side = set_sides(self.rivers)
            other, rise = self.around[side, cell], self._rises(cell)[side, np.arange(len(cell))]
            # A wet cell has no sides of its own, so the land beside it speaks for it.
            keep = (rise > 0) | ((rise < 0) & self.is_wet[other])
            low, facing = np.where(rise > 0, cell, other)[keep], np.where(rise > 0, side, back(side))[keep]
            depth = kit.water_drop + 0.02
            tallness = np.abs(rise[keep]) / self.size + depth - kit.river.depth + 0.01
            self.ground.add(
                low, first + fill_ins.FALL, self.level[low] - depth * self.size, FACING[facing], tallness=tallness
            )

    def finish(self) -> Floats:
        """Add the tiles and their fillers to `ground`. Return where each cell's models end below, or NaN for none."""
        kit, cells = self.kit, np.flatnonzero(self.model != NONE)
        self.ground.add(
            cells,
            self.model[cells],
            self.level[cells],
            FACING[self.turn[cells]],
            tint=self.tint[cells],
            tallness=self.tallness[cells],
            is_mirrored=self._is_mirrored[cells],
        )
        thickness = np.array([*(each.thickness for each in kit.entries), np.nan])[self.model]
        bottom = self.level - thickness * self.tallness * self.size
        if not (fillers := kit.with_role("filler") or ([kit.base] if kit.step else [])) or not len(cells):
            return bottom
        floor = min(float(np.nanmin(bottom)), 0.0)
        shown = np.where(self.model == NONE, self.map.height, self.level - (kit.water_drop + 0.1) * self.size)
        lowest = (
            np.append(shown, floor)[self.map.cells.neighbours].min(axis=0)
            if not self._settings.gap
            else np.full(len(shown), floor)
        )
        cells = np.flatnonzero(bottom - lowest > 1e-3 * self.size)
        own, gap = kit.entries[fillers[0]].thickness * self.size, (bottom - lowest)[cells]
        count = np.minimum(np.ceil(gap / own - 0.5).clip(1), _MOST_FILLERS).astype(np.intp)
        each = np.maximum(gap / count, np.minimum(own, (bottom[cells] - floor) / count))
        row, place = np.nonzero(np.arange(_MOST_FILLERS) < count[:, None])
        under = cells[row]
        top = bottom[under] - place * each[row]
        self.ground.add(under, fillers[0], top, tint=self.tint[under], tallness=each[row] / own)
        bottom[cells] -= count * each
        return bottom
