"""Laying a kit's roads and rivers, with plain pieces of ours where it has no model that fits."""

from functools import partial
from itertools import combinations, product

import numpy as np

from ...base.arrays import Ints
from ...grid.coordinates import back, set_sides, turned_sides
from ...grid.layout import APOTHEM
from ...meshing.features.courses import FACING, built_cells
from . import fill_ins
from .ground_tiles import lay_ramps
from .kit import Entry
from .tiling import LEVEL_WITHIN, Tiling

_STRAIGHT = 0b1001  # sides 0 and 3
_SHORTEST_BRIDGE = 1.1  # apothems between the two sides' middles; a hairpin has 1


def _road_sides(entry: Entry, turn: int) -> int:
    return turned_sides(entry.roads, turn)


def _river_sides(entry: Entry, turn: int) -> int:
    return turned_sides(entry.rivers, turn)


def _mirrored(sides: int) -> int:
    """Mirror in the x axis, which takes side k to side -k."""
    return sum(1 << (-side % 6) for side in range(6) if sides >> side & 1)


def _crossing_sides(entry: Entry, turn: int, *, is_mirrored: bool) -> int:
    """Return six bits for the river's sides, over six for the road's. A model is mirrored before it is turned."""
    rivers = _mirrored(entry.rivers) if is_mirrored else entry.rivers
    roads = _mirrored(entry.roads) if is_mirrored else entry.roads
    return turned_sides(rivers, turn) << 6 | turned_sides(roads, turn)


class Ways:
    """`_roads` and `_rivers` are (N,): the sides that still need a model. The mesher draws what a kit lacks."""

    def __init__(self, tiling: Tiling) -> None:
        self._tiling = tiling
        self._kit = tiling.kit
        self._roads = tiling.roads * bool(self._kit.with_role("road"))
        self._rivers = tiling.rivers * bool(self._kit.with_role("river"))
        self._climbed = np.zeros(tiling.around.shape, np.float32)  # (6, N): how far a cell's ramp climbs to each side
        crossings = self._kit.with_role("crossing")
        self._crossing_tiles = [model for model in crossings if self._kit.entries[model].is_tile]
        self._bridges = [model for model in crossings if not self._kit.entries[model].is_tile]

    def lay(self) -> None:
        self._lay_straight_crossings()
        self._lay_bent_crossings()
        self._stand_bridges()
        self._lay_rivers()
        self._lay_roads()
        self._fill_in(self._roads, np.where(self._tiling.is_wet, fill_ins.DECK, fill_ins.ROAD_ARM))
        has_two_sides = self._rivers & (self._rivers - 1) > 0
        self._fill_in(self._rivers, np.where(has_two_sides, fill_ins.RIVER_ARM, fill_ins.SPRING))

    def _lay_crossings(self, cells: Ints, roads: Ints | int, *, is_mirrored: bool) -> Ints:
        """Lay the tiles that have each cell's river and these road sides. Return the cells that got one."""
        sides_of = partial(_crossing_sides, is_mirrored=is_mirrored)
        done = self._tiling.lay(self._crossing_tiles, sides_of, cells, self._rivers[cells] << 6 | roads)
        self._tiling.is_mirrored[done] = is_mirrored
        self._roads[done] = 0
        self._rivers[done] = 0
        return done

    def _lay_straight_crossings(self) -> None:
        for is_mirrored in (False, True):  # a kit may have a bridge for only one of the two diagonals
            cells = np.flatnonzero((self._roads > 0) & (self._rivers > 0))
            self._lay_crossings(cells, self._roads[cells], is_mirrored=is_mirrored)

    def _lay_bent_crossings(self) -> None:
        """Where a road bends over a river, lay a straight bridge, and a path from its end to the road's side."""
        paths = [model for model in self._kit.with_role("road") if not self._kit.entries[model].is_tile]
        if not paths or not self._crossing_tiles:
            return
        for entrance, aside, is_mirrored in product(range(6), (1, -1), (False, True)):
            bridge_end = 1 << back(entrance)
            way_out = 1 << (back(entrance) + aside) % 6
            bends_so = self._roads == (1 << entrance | way_out)
            cells = np.flatnonzero(bends_so & (self._rivers > 0) & (self._rivers & way_out == 0))
            done = self._lay_crossings(cells, 1 << entrance | bridge_end, is_mirrored=is_mirrored)
            self._tiling.lay(paths, _road_sides, done, np.full(len(done), bridge_end | way_out))

    def _stand_bridges(self) -> None:
        """Stand a bridge that is no tile over each crossing that is left."""
        if not self._bridges:
            return
        tiling = self._tiling
        crossings = np.flatnonzero((self._roads > 0) & (tiling.is_wet | (tiling.rivers > 0)))
        for first, second in combinations(range(6), 2):
            span = FACING[second] - FACING[first]
            cells = crossings[self._roads[crossings] == (1 << first | 1 << second)]
            if len(cells) and abs(span) > _SHORTEST_BRIDGE:
                middle = APOTHEM * (FACING[first] + FACING[second]) / 4
                tiling.dressing.add(cells, self._bridges[0], tiling.level[cells], span / abs(span), spot=middle)

    def _lay_rivers(self) -> None:
        cells = np.flatnonzero(self._rivers)
        done = self._tiling.lay(self._kit.with_role("river"), _river_sides, cells, self._rivers[cells])
        self._rivers[done] = 0

    def _lay_roads(self) -> None:
        tiling = self._tiling
        on_land = np.flatnonzero((self._roads > 0) & (tiling.rivers == 0) & ~tiling.is_wet)
        self._lay_climbs(np.setdiff1d(on_land, built_cells(tiling.map)))
        cells = on_land[self._roads[on_land] > 0]
        done = tiling.lay(self._kit.with_role("road"), _road_sides, cells, self._roads[cells])
        self._roads[done] = 0

    def _lay_climbs(self, cells: Ints) -> None:
        """Put ramps under those of the cells' roads that run straight uphill."""
        roads = self._roads[cells]
        has_road = roads >> np.arange(6)[:, None] & 1
        rises = self._tiling.rises(cells) * has_road
        uphill = rises.argmax(axis=0)
        rise = rises.max(axis=0, initial=0)
        is_straight = roads == _STRAIGHT << uphill % 3
        is_in_a_dip = rises[back(uphill), np.arange(len(cells))] > 0

        climbing = np.flatnonzero(is_straight & (rise > 0) & ~is_in_a_dip)
        has_ramp = lay_ramps(self._tiling, cells[climbing], uphill[climbing], rise[climbing], has_road=True)
        done = climbing[has_ramp]
        self._climbed[uphill[done], cells[done]] = rise[done]
        self._roads[cells[done]] = 0

    def _fill_in(self, sides: Ints, fill_in: Ints) -> None:
        """Lay an arm from each cell's middle to each of its `sides`. Both arrays are (N,)."""
        tiling = self._tiling
        cell, side = set_sides(sides)
        lift = 0.001 * tiling.size * side  # so that two arms share no plane
        tiling.ground.add(cell, len(self._kit.entries) + fill_in[cell], tiling.level[cell] + lift, FACING[side])

    def join_levels(self) -> None:
        if self._kit.with_role("road"):
            self._add_steps()
        if self._kit.with_role("river"):
            self._add_falls()

    def _add_steps(self) -> None:
        """Add a climb where a road meets a higher tile, unless a ramp leads up to it."""
        tiling = self._tiling
        cell, side = set_sides(tiling.roads)
        rise = tiling.rises(cell)[side, np.arange(len(cell))]
        is_short = rise - self._climbed[side, cell] > LEVEL_WITHIN * tiling.size
        cell = cell[is_short]
        foot = tiling.level[cell] - self._kit.road.depth * tiling.size
        tallness = rise[is_short] / tiling.size + 0.01
        model = len(self._kit.entries) + fill_ins.ROAD_CLIMB
        tiling.ground.add(cell, model, foot, FACING[side[is_short]], tallness=tallness)

    def _add_falls(self) -> None:
        """Add a waterfall on the lower of two tiles that a river joins."""
        tiling = self._tiling
        cell, side = set_sides(tiling.rivers)
        across = tiling.around[side, cell]
        rise = tiling.rises(cell)[side, np.arange(len(cell))]
        is_lower = rise > 0
        # A wet cell has no sides of its own, so the land beside it speaks for it.
        has_fall = is_lower | ((rise < 0) & tiling.is_wet[across])
        low = np.where(is_lower, cell, across)[has_fall]
        upstream = np.where(is_lower, side, back(side))[has_fall]
        depth = self._kit.water_drop + 0.02
        foot = tiling.level[low] - depth * tiling.size
        tallness = np.abs(rise[has_fall]) / tiling.size + depth - self._kit.river.depth + 0.01
        tiling.ground.add(low, len(self._kit.entries) + fill_ins.FALL, foot, FACING[upstream], tallness=tallness)
