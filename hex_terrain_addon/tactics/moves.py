"""What every step on a map costs."""

from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import NO_CELL
from ..grid.coordinates import back, set_sides
from ..grid.regions import label_regions
from ..map.game.kinds import Unit
from ..map.hex_map import HexMap
from ..map.waters import NO_RIVER

# Heights are float32, so a step of exactly the highest allowed can measure a hair more.
_HEIGHT_NOISE = 1e-6
ON_FOOT = Unit()


def entry_costs(hex_map: HexMap, unit: Unit = ON_FOOT) -> Floats:
    """Return float64 (N,): the cost of walking into each cell off any road, or infinity."""
    costs = np.array([np.inf if each < 0 else each for each in unit.costs_on(hex_map.types)]).take(hex_map.terrain)
    costs[hex_map.blocked] = np.inf
    return costs


def takes_roads(unit: Unit, hex_map: HexMap) -> bool:
    """A unit that can enter no land, such as a boat, has no use for a road."""
    costs = zip(unit.costs_on(hex_map.types), hex_map.types, strict=True)
    return unit is ON_FOOT or any(cost >= 0 and not kind.water for cost, kind in costs)


def highest_step(hex_map: HexMap) -> float:
    limit = hex_map.rules.highest_step
    return np.inf if limit is None else limit + _HEIGHT_NOISE * float(np.abs(hex_map.footing).max())


def river_sides(hex_map: HexMap) -> Ints:
    """Return uint8 (N,): the sides by which a river enters or leaves each cell, as bits."""
    cell = np.flatnonzero(hex_map.rivers != NO_RIVER)
    side = hex_map.rivers[cell]
    bits = np.zeros(len(hex_map.cells) + 1, np.uint8)  # the last takes what leaves the map
    bits[cell] = 1 << side
    np.bitwise_or.at(bits, hex_map.grid.neighbours[side, cell], (1 << back(side)).astype(np.uint8))
    return bits[:-1]


class Moves:
    """`links` and `costs` are (N, 6): where each side leads, and what that step costs, or infinity.

    Between cells that can be stood on, a step is possible both ways or neither.
    """

    def __init__(self, hex_map: HexMap, unit: Unit = ON_FOOT) -> None:
        rules = hex_map.rules
        entry = entry_costs(hex_map, unit)
        self.links = np.ascontiguousarray(hex_map.grid.neighbours.T)
        self.costs = np.append(entry, np.inf)[self.links]  # the last answers for NO_CELL
        self.standable = np.isfinite(entry)
        if unit.flies:
            return
        ways: list[tuple[Ints, float]] = []  # each way's bits, and its cost
        if takes_roads(unit, hex_map):
            ways.append((hex_map.roads, rules.road_cost))
        if unit.river_cost is not None and hex_map.has_rivers:
            ways.append((river_sides(hex_map), unit.river_cost))
        self._add_ways(hex_map, ways)
        if rules.river_cost and hex_map.has_rivers:
            self._add_rivers(hex_map)
        for kind in hex_map.game.edge_kinds:
            self.costs[set_sides(hex_map.values(kind.field.name))] += kind.cost if kind.passable else np.inf
        if rules.climb_cost or rules.highest_step is not None:
            height = hex_map.footing
            rise = height.take(self.links) - height[:, None]
            if rules.highest_step is not None:
                self.costs[np.abs(rise) > highest_step(hex_map)] = np.inf
            self.costs += rules.climb_cost * np.maximum(rise, 0, out=rise)

    @cached_property
    def open_sides(self) -> Ints:
        """uint8 (N,): bit k is set where a step through side k is possible."""
        return np.isfinite(self.costs).view(np.uint8) @ (1 << np.arange(6, dtype=np.uint8))

    @cached_property
    def regions(self) -> Ints:
        """(N,): the same number for cells that reach one another."""
        return label_regions(self.links.T, np.isfinite(self.costs[:, :3].T) & self.standable)

    def steps_along(self, bits: Ints, cells: Ints) -> Mask:
        """Return (cells, 6): the steps that follow a road or a river."""
        links = self.links[cells]
        side = np.arange(6)
        return (bits[cells, None] >> side & bits[links] >> back(side) & 1).astype(bool) & (links != NO_CELL)

    def _add_rivers(self, hex_map: HexMap) -> None:
        side = np.arange(6)
        rivers = hex_map.rivers
        roads = hex_map.roads
        follows = (rivers[:, None] == side) | (rivers[self.links] == back(side))
        is_bridged = (roads[:, None] >> side & 1).astype(bool)
        self.costs[(rivers[self.links] != NO_RIVER) & ~follows & ~is_bridged] += hex_map.rules.river_cost

    def _add_ways(self, hex_map: HexMap, ways: list[tuple[Ints, float]]) -> None:
        """Apply the costs of roads or rivers. One over an impassable type is entered and left only along it."""
        has_way = np.logical_or.reduce([bits > 0 for bits, _ in ways], initial=False)
        cells = np.flatnonzero(has_way)
        is_bridge = ~self.standable[cells] & ~hex_map.blocked[cells]
        costs = np.where(is_bridge[:, None], np.inf, self.costs[cells])
        for bits, cost in ways:
            along = self.steps_along(bits, cells) & ~hex_map.blocked[self.links[cells]]
            costs = np.where(along, np.minimum(self.costs[cells], np.minimum(costs, cost)), costs)
        self.costs[cells] = costs
        self.standable[cells[is_bridge]] = True
