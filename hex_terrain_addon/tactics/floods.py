"""Settlements and roads that a change of the ground has put under water, and moving them ashore."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Ints, Mask
from ..base.errors import TerrainError
from ..grid.cells import NO_CELL, Cell
from ..grid.coordinates import distance
from ..grid.regions import label_regions
from ..map import brushes
from ..map.edits import LayeredMap
from ..map.hex_map import HexMap
from .board import Board
from .moves import entry_costs

_MOST_NAMED = 8
_FORDING = 25.0  # a step over water, in steps on land: a road goes round by land unless that is much longer


@dataclass(frozen=True)
class Flood:
    settlements: list[str]
    roads: list[list[Cell]]  # the cells of each stretch

    def __bool__(self) -> bool:
        return bool(self.settlements or self.roads)

    def describe(self, tr: Callable[[str], str] = str) -> str:
        names = [*self.settlements, *(tr("the road at {}").format(each[0]) for each in self.roads)]
        listed = ", ".join(names[:_MOST_NAMED]) + (", ..." if len(names) > _MOST_NAMED else "")
        return tr("Now under water: {}.").format(listed)


def _built_on(hex_map: HexMap) -> Ints:
    return hex_map.cells.find([cell for each in hex_map.settlements for cell in each.built_on])


def still_flooded(hex_map: HexMap, cells: Ints) -> NDArray:
    """Return those of the cells, by index, that are under water and hold a road or a building."""
    cells = cells[cells != NO_CELL]
    return cells[hex_map.is_wet[cells] & ((hex_map.roads[cells] > 0) | np.isin(cells, _built_on(hex_map)))]


def _stretches(hex_map: HexMap, flooded: Ints) -> list[Ints]:
    """Return the flooded cells of each piece of road that hangs together."""
    on_road = np.zeros(len(hex_map.cells), bool)
    on_road[flooded] = hex_map.roads[flooded] > 0
    ahead = hex_map.grid.neighbours[:3]
    leads = (hex_map.roads >> np.arange(3, dtype=np.uint8)[:, None] & 1).astype(bool) & (ahead != NO_CELL)
    cells = np.flatnonzero(on_road)
    stretch = label_regions(ahead, leads & on_road & on_road[ahead])[cells]
    return [cells[stretch == each] for each in np.unique(stretch)]


def flood_on(hex_map: HexMap, flooded: Ints) -> Flood:
    sunk = set(hex_map.cells.listed(flooded))
    names = [each.name for each in hex_map.settlements if sunk.intersection(each.built_on)]
    return Flood(names, [hex_map.cells.listed(each) for each in _stretches(hex_map, flooded)])


def moved_ashore(layers: LayeredMap, flooded: Ints) -> LayeredMap:
    """Move flooded buildings to the nearest free land, and find flooded roads a new way between the same ends."""
    hex_map, cells = layers.edited, layers.generated.cells
    is_land = ~hex_map.is_wet & np.isfinite(entry_costs(hex_map))
    is_free = is_land.copy()
    is_free[_built_on(hex_map)] = False

    def nearest(among: Mask, cell: Cell) -> int:
        if not len(index := np.flatnonzero(among)):
            raise TerrainError("There is too little dry land to move everything onto; lower the sea.")
        return int(index[distance(cells.q[index], cells.r[index], *cell).argmin()])

    sunk, landings, settlements = set(cells.listed(flooded)), dict[int, int](), []
    for each in hex_map.settlements:
        places = list(each.built_on)
        for number, cell in enumerate(each.built_on):
            if cell in sunk or each.centre in sunk:  # buildings stay around their centre
                wanted = cell[0] + places[0][0] - each.q, cell[1] + places[0][1] - each.r
                place = landings[int(cells.find([cell])[0])] = nearest(is_free, wanted)
                is_free[place], places[number] = False, cells.listed(np.array([place]))[0]
        settlements.append(replace(each, q=places[0][0], r=places[0][1], buildings=tuple(places[1:])))

    ways: list[tuple[int, int]] = []
    for stretch in _stretches(hex_map, flooded):
        leaves = (hex_map.roads[stretch] >> np.arange(6)[:, None] & 1).astype(bool)
        beside = np.setdiff1d(hex_map.grid.neighbours[:, stretch][leaves], [*stretch, NO_CELL])
        dead_ends = [each for each in stretch[leaves.sum(axis=0) == 1] if each not in landings]
        ends = [*beside.tolist(), *(landings[each] for each in stretch.tolist() if each in landings)]
        ways += pairwise([*ends, *(nearest(is_land, each) for each in cells.listed(np.array(dead_ends, np.intp)))])

    layers = brushes.erase_roads(layers.with_settlements(tuple(settlements)), flooded)
    bridgeable = tuple(
        replace(kind, passable=True, cost=_FORDING) if kind.water or not kind.passable else kind
        for kind in hex_map.types
    )
    board = Board(replace(layers.edited, types=bridgeable)).with_rules(highest_step=None)
    for way in ways:
        layers = brushes.lay_road(layers, cells.find(board.path(*cells.listed(np.array(way))).cells))
    return layers
