"""Which tile each cell has so far, and finding the tiles whose sides fit a cell."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL
from ...grid.coordinates import back
from ...map.hex_map import HexMap
from ...meshing.features.courses import FACING, built_cells
from ...meshing.mesher import tiles_of
from ...settings.mesh_stages import ScenerySettings
from .choosing import NONE
from .kit import Entry, Kit
from .placings import NO_TINT, Placings, Roll

SidesOf = Callable[[Entry, int], int]  # the bits of the sides that a model has after so many sixths of a turn
LEVEL_WITHIN = 1e-3  # cell sizes: tiles that differ by less are level
_PLAIN_ODDS = 8  # to one, against a tile with a thing on it


class Tiling:
    """What each cell has, as (N,) arrays. The steps in `laying.py` fill it in."""

    def __init__(self, kit: Kit, hex_map: HexMap, settings: ScenerySettings) -> None:
        count = len(hex_map.cells)
        self.kit = kit
        self.map = hex_map
        self.settings = settings
        self.size = hex_map.layout.cell_size * tiles_of(hex_map, settings).scale
        self.around = hex_map.grid.neighbours
        self.is_wet = hex_map.is_wet & hex_map.is_water if settings.water else np.zeros(count, bool)
        self.level = self._levels()  # the height of each tile's top
        self.roads = hex_map.roads.astype(np.intp)
        self.rivers = self._river_sides()

        self.model = np.full(count, NONE)
        self.plain_model = np.full(count, NONE)  # the plain tile of the cell's type
        self.tint = np.full(count, NO_TINT)
        self.turn = np.zeros(count, np.intp)  # in sixths
        self.tallness = np.ones(count)
        self.is_mirrored = np.zeros(count, bool)
        self.is_open = ~self.is_wet & (self.roads == 0) & (self.rivers == 0)  # plain land, which any tile may take
        self.is_open[built_cells(hex_map)] = False
        self.is_taken = np.zeros(count, bool)  # by a building, or by a model that a person placed

        self.ground = Placings(hex_map, settings.scenery_seed)
        self.dressing = Placings(hex_map, settings.scenery_seed)

    def _levels(self) -> Floats:
        hex_map = self.map
        step = self.settings.height_step
        water_drop = self.kit.water_drop * self.size
        if not self.kit.step:
            return np.where(self.is_wet, hex_map.top + water_drop, hex_map.height.astype(float))
        # Water tiles lie level with the lowest land, as the kit's coasts expect.
        shore = (np.floor(hex_map.sea_level / step) + 1) * step if step else hex_map.sea_level + water_drop
        return np.where(self.is_wet, np.maximum(hex_map.top, shore), hex_map.height.astype(float))

    def _river_sides(self) -> Ints:
        upstream, side = self.map.river_exits()
        downstream = self.around[side, upstream]
        bits = np.zeros(len(self.level) + 1, np.intp)  # the last takes those of NO_CELL
        np.bitwise_or.at(bits, upstream, 1 << side)
        np.bitwise_or.at(bits, downstream, 1 << back(side))
        return np.where(self.is_wet, 0, bits[:-1])

    def where_model(self, is_so: Callable[[Entry], bool], models: Ints | None = None) -> Mask:
        """Return whether each cell's model, or each of `models`, passes the test. NONE never does."""
        answers = np.array([*map(is_so, self.kit.entries), False])
        return answers[self.model if models is None else models]

    def has_thing(self) -> Mask:
        return self.where_model(lambda entry: entry.has_thing)

    def rises(self, cells: Ints) -> Floats:
        """Return (6, cells): how much higher the tile across each side is."""
        around = self.around[:, cells]
        rise = np.where(around == NO_CELL, 0, self.level[around] - self.level[cells])
        return np.where(np.abs(rise) < LEVEL_WITHIN * self.size, 0, rise)

    def lay(self, models: list[int], sides_of: SidesOf, cells: Ints, wanted: Ints) -> Ints:
        """Give each cell one of the models that has its `wanted` sides. Return the cells that got one."""
        model, turn = self._fitting(models, sides_of, cells, wanted)
        is_tile = self.where_model(lambda entry: entry.is_tile, model)
        tiled = cells[is_tile]
        self.model[tiled] = model[is_tile]
        self.turn[tiled] = turn[is_tile]
        self.is_open[tiled] = False

        is_laid_over = (model != NONE) & ~is_tile  # such as a path, which lies on the cell's own tile
        covered = cells[is_laid_over]
        self.ground.add(covered, model[is_laid_over], self.level[covered], FACING[turn[is_laid_over]])
        return cells[model != NONE]

    def _fitting(self, models: list[int], sides_of: SidesOf, cells: Ints, wanted: Ints) -> tuple[Ints, Ints]:
        """Return a model, or NONE, and its turn for each cell."""
        by_sides: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for model in models:
            for turn in range(6):
                by_sides[sides_of(self.kit.entries[model], turn)].append((model, turn))

        found = np.tile((NONE, 0), (len(cells), 1))
        grounds = self.plain_model[cells]
        for sides, ground in np.unique(np.column_stack((wanted, grounds)), axis=0).tolist():
            lots = self._lots(by_sides[sides], ground)
            if lots:
                is_alike = (wanted == sides) & (grounds == ground)
                found[is_alike] = self.ground.any_of(lots, cells[is_alike], Roll.FITTING_TILE)
        return found[:, 0], found[:, 1]

    def _lots(self, fitting: list[tuple[int, int]], ground: int) -> list[tuple[int, int]]:
        """Return the (model, turn) pairs to draw from, each as many times as its odds are.

        They have the cell's own ground where there are such models, or else the kit's plainest.
        """
        entries = self.kit.entries
        on_this_ground = [each for each in fitting if entries[each[0]].ground == ground]
        on_the_plainest = [each for each in fitting if entries[each[0]].ground == self.kit.base]
        lots = []
        for model, turn in on_this_ground or on_the_plainest or fitting:
            lots += [(model, turn)] * (1 if entries[model].has_thing else _PLAIN_ODDS)
        return lots
