"""Settlements, markers and roads that a change of the ground has put under water, and moving them ashore."""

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
from ..map.game.mirroring import mirrored, symmetry_of
from ..map.hex_map import HexMap
from ..map.markers import Marker, Settlement, settlements_among
from .board import Board
from .moves import entry_costs

_MOST_NAMED = 8
_FORDING = 25.0  # a step over water, in steps on land: a road goes round by land unless that is much longer


@dataclass(frozen=True)
class Flood:
    settlements: list[str]
    roads: list[list[Cell]]  # the cells of each stretch
    markers: list[Marker]  # other than settlements

    def __bool__(self) -> bool:
        return bool(self.settlements or self.roads or self.markers)

    def describe(self, tr: Callable[[str], str] = str) -> str:
        markers = (f"{each.kind} {each.name}".strip() for each in self.markers)
        names = [*self.settlements, *markers, *(tr("the road at {}").format(each[0]) for each in self.roads)]
        listed = ", ".join(names[:_MOST_NAMED]) + (", ..." if len(names) > _MOST_NAMED else "")
        return tr("Now under water: {}.").format(listed)


def _cells_of(marker: Marker) -> tuple[Cell, ...]:
    return marker.built_on or (marker.centre,)


def _stood_on(hex_map: HexMap) -> Ints:
    return hex_map.cells.find([cell for each in hex_map.markers for cell in _cells_of(each)])


def still_flooded(hex_map: HexMap, cells: Ints) -> NDArray:
    """Return those of the cells, by index, that are under water and hold a road, a building or a marker."""
    cells = cells[cells != NO_CELL]
    return cells[hex_map.is_wet[cells] & ((hex_map.roads[cells] > 0) | np.isin(cells, _stood_on(hex_map)))]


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
    markers = [each for each in hex_map.markers if sunk.intersection(_cells_of(each))]
    return Flood(
        [each.name for each in settlements_among(markers)],
        [hex_map.cells.listed(each) for each in _stretches(hex_map, flooded)],
        [each for each in markers if not isinstance(each, Settlement)],
    )


def moved_ashore(layers: LayeredMap, flooded: Ints, symmetry_name: str = "none") -> LayeredMap:
    """Move flooded buildings and markers to the nearest free land, and find flooded roads a new way.

    On a symmetric map, what has flooded twins is moved in the leading part, and the twins follow it.
    """
    hex_map = layers.edited
    symmetry = symmetry_of(hex_map, symmetry_name)
    is_flooded = np.isin(np.arange(len(hex_map.cells)), flooded)
    has_twins = is_flooded & symmetry.is_even(is_flooded) & ~symmetry.is_fixed
    if symmetry_name != "none" and has_twins.any():
        leading = np.flatnonzero(has_twins & (symmetry.leaders[1] == 0))
        across = [each for each in _stretches(hex_map, flooded) if np.isin(each, leading).any()]
        first = np.unique(np.concatenate([leading, *across]))
        layers = mirrored(layers, _moved_ashore(layers, first, ~symmetry.is_fixed), symmetry_name)
        flooded = still_flooded(layers.edited, np.setdiff1d(flooded, symmetry.images[:, first]))
    return _moved_ashore(layers, flooded, np.ones(len(hex_map.cells), bool))


def _moved_ashore(layers: LayeredMap, flooded: Ints, has_room: Mask) -> LayeredMap:
    hex_map = layers.edited
    cells = layers.generated.cells
    is_land = ~hex_map.is_wet & np.isfinite(entry_costs(hex_map))
    is_free = is_land & has_room
    is_free[_stood_on(hex_map)] = False

    def nearest(among: Mask, cell: Cell) -> int:
        if not len(index := np.flatnonzero(among)):
            raise TerrainError("There is too little dry land to move everything onto; lower the sea.")
        return int(index[distance(cells.q[index], cells.r[index], *cell).argmin()])

    sunk = set(cells.listed(flooded))
    landings = dict[int, int]()
    markers = []
    for each in hex_map.markers:
        places = {cell: cell for cell in _cells_of(each)}
        for cell in places:
            if cell in sunk or each.centre in sunk:  # buildings stay around their centre
                centre_q, centre_r = places[each.centre]
                place = nearest(is_free, (cell[0] + centre_q - each.q, cell[1] + centre_r - each.r))
                is_free[place] = False
                places[cell] = cells.listed(np.array([place]))[0]
                if each.built_on:
                    landings[int(cells.find([cell])[0])] = place
        markers.append(each.on_cells(places))

    ways: list[tuple[int, int]] = []
    for stretch in _stretches(hex_map, flooded):
        leaves = (hex_map.roads[stretch] >> np.arange(6)[:, None] & 1).astype(bool)
        beside = np.setdiff1d(hex_map.grid.neighbours[:, stretch][leaves], [*stretch, NO_CELL])
        dead_ends = [each for each in stretch[leaves.sum(axis=0) == 1] if each not in landings]
        ends = [*beside.tolist(), *(landings[each] for each in stretch.tolist() if each in landings)]
        ways += pairwise([*ends, *(nearest(is_land, each) for each in cells.listed(np.array(dead_ends, np.intp)))])

    layers = brushes.erase_roads(layers.with_markers(tuple(markers)), flooded)
    bridgeable = tuple(
        replace(kind, passable=True, cost=_FORDING) if kind.water or not kind.passable else kind
        for kind in hex_map.types
    )
    board = Board(replace(layers.edited, types=bridgeable)).with_rules(highest_step=None)
    for way in ways:
        layers = brushes.lay_road(layers, cells.find(board.path(*cells.listed(np.array(way))).cells))
    return layers
