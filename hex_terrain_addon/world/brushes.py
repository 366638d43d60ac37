"""What each brush does to the layer of hand edits. `cells` are distinct indices; `weight` is 0 to 1 for each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..grid.cells import NO_CELL, Cell
from ..grid.regions import label_regions
from ..limits import MAX_LENGTH
from .edits import EDIT_ARRAYS, LayeredMap
from .settlements import UNCLAIMED, Settlement, check_settlements, claims, next_settlement


def paint(layers: LayeredMap, cells: NDArray, kind: int) -> LayeredMap:
    return layers.with_edits(cells, painted=kind)


def fill(layers: LayeredMap, cell: int, kind: int) -> LayeredMap:
    """Paint all that hangs together with the cell and is of its type."""
    hex_map = layers.edited
    alike, neighbours = hex_map.terrain == hex_map.terrain[cell], hex_map.cells.neighbours
    region = label_regions(neighbours, alike & np.append(alike, False)[neighbours[:3]])
    return paint(layers, np.flatnonzero(region == region[cell]), kind)


def lift(layers: LayeredMap, cells: NDArray, amount: NDArray | float) -> LayeredMap:
    return layers.with_edits(cells, height=np.clip(layers.edits.height[cells] + amount, -MAX_LENGTH, MAX_LENGTH))


def flatten(layers: LayeredMap, cells: NDArray, height: NDArray | float) -> LayeredMap:
    return layers.with_edits(cells, height=height, levelled=True)


def smooth(layers: LayeredMap, cells: NDArray, weight: NDArray | float = 1.0) -> LayeredMap:
    """Move each cell towards the mean of itself and its neighbours."""
    height, around = layers.edited.height, layers.generated.cells.neighbours[:, cells]
    own = height[cells].astype(np.float64)
    rise = np.where(around == NO_CELL, 0, height[around] - own).sum(axis=0) / ((around != NO_CELL).sum(axis=0) + 1)
    return flatten(layers, cells, own + weight * rise)


def block(layers: LayeredMap, cells: NDArray, blocked: bool = True) -> LayeredMap:
    return layers.with_edits(cells, blocked=blocked)


def restore(layers: LayeredMap, cells: NDArray) -> LayeredMap:
    """Back to what was generated. Settlements stay."""
    return erase_roads(layers, cells).with_edits(cells, **{name: blank for name, (_, blank) in EDIT_ARRAYS.items()})


def lay_road(layers: LayeredMap, chain: NDArray) -> LayeredMap:
    """Join each cell to the next."""
    hex_map = layers.generated
    start, end = chain[:-1], chain[1:]
    leads_there = hex_map.joined.neighbours[:, start] == end
    for step in np.flatnonzero(~leads_there.any(axis=0))[:1]:
        first, second = hex_map.cells.listed(chain[step : step + 2])
        raise TerrainError(f"A road cannot go from {first} to {second}, which are not neighbours.")
    side, roads = leads_there.argmax(axis=0), layers.edits.roads.copy()
    np.bitwise_or.at(roads, start, (1 << side).astype(np.uint8))
    np.bitwise_or.at(roads, end, (1 << (side + 3) % 6).astype(np.uint8))
    return layers.with_edits(chain, roads=roads[chain])


def erase_roads(layers: LayeredMap, cells: NDArray) -> LayeredMap:
    roads = layers.edits.roads.copy()
    for side, beside in enumerate(layers.generated.joined.neighbours[:, cells]):
        roads[beside[beside != NO_CELL]] &= np.uint8(0b111111 ^ 1 << (side + 3) % 6)
    roads[cells] = 0
    return replace(layers, edits=replace(layers.edits, roads=roads))


def found_settlement(layers: LayeredMap, centre: Cell, buildings: tuple[Cell, ...] = (), **values: Any) -> LayeredMap:
    others = layers.edits.settlements
    return _settled(layers, (*others, replace(next_settlement(others, centre).changed(values), buildings=buildings)))


def change_settlement(layers: LayeredMap, number: int, **values: Any) -> LayeredMap:
    settlements = list(layers.edits.settlements)
    settlements[number] = settlements[number].changed(values)
    return _settled(layers, settlements)


def move_settlement(layers: LayeredMap, number: int, centre: Cell) -> LayeredMap:
    """With its buildings. It stays where it is if they would not all find a free cell."""
    settlements = list(layers.edits.settlements)
    each = settlements[number]
    buildings = tuple((q + centre[0] - each.q, r + centre[1] - each.r) for q, r in each.buildings)
    settlements[number] = replace(each, q=centre[0], r=centre[1], buildings=buildings)
    with suppress(TerrainError):
        return layers if centre == each.centre else _settled(layers, settlements)
    return layers


def remove_settlement(layers: LayeredMap, number: int) -> LayeredMap:
    settlements = layers.edits.settlements
    return layers.with_settlements(settlements[:number] + settlements[number + 1 :])


def toggle_building(layers: LayeredMap, cell: Cell) -> LayeredMap:
    """Pull down the building on a cell, or put one up for the settlement that claims it."""
    settlements, cells = list(layers.edits.settlements), layers.generated.cells
    number = next((number for number, each in enumerate(settlements) if cell in each.buildings), None)
    if number is not None:
        buildings = tuple(each for each in settlements[number].buildings if each != cell)
    elif (number := int(claims(settlements, cells)[cells.require([cell])[0]])) != UNCLAIMED:
        buildings = (*settlements[number].buildings, cell)
    else:
        raise TerrainError(f"No settlement claims cell {cell}; a building needs one.")
    settlements[number] = replace(settlements[number], buildings=buildings)
    return _settled(layers, settlements)


def _settled(layers: LayeredMap, settlements: Sequence[Settlement]) -> LayeredMap:
    check_settlements(settlements, layers.generated.cells)
    return layers.with_settlements(tuple(settlements))
