"""What every step on a map costs."""

from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.cells import NO_CELL
from ..grid.coordinates import back
from ..map.hex_map import HexMap
from ..map.waters import NO_RIVER

# Heights are float32, so a step of exactly the highest allowed can measure a hair more.
_HEIGHT_NOISE = 1e-6


def entry_costs(hex_map: HexMap) -> Floats:
    """Return float64 (N,): the cost of walking into each cell off any road, or infinity."""
    costs = np.array([kind.cost if kind.passable else np.inf for kind in hex_map.types]).take(hex_map.terrain)
    costs[hex_map.blocked] = np.inf
    return costs


class Moves:
    """`links` and `costs` are (N, 6): where each side leads, and what that step costs, or infinity.

    Between cells that can be stood on, a step is possible both ways or neither.
    """

    def __init__(self, hex_map: HexMap) -> None:
        rules, entry = hex_map.rules, entry_costs(hex_map)
        self.links = np.ascontiguousarray(hex_map.grid.neighbours.T)
        self.costs = np.append(entry, np.inf)[self.links]  # the last answers for NO_CELL
        self.standable = np.isfinite(entry)
        self._add_roads(hex_map)
        if rules.river_cost and hex_map.has_rivers:
            self._add_rivers(hex_map)
        if rules.climb_cost or rules.highest_step is not None:
            height = hex_map.footing
            rise = height.take(self.links) - height[:, None]
            if rules.highest_step is not None:
                self.costs[np.abs(rise) > rules.highest_step + _HEIGHT_NOISE * np.abs(height).max()] = np.inf
            self.costs += rules.climb_cost * np.maximum(rise, 0, out=rise)

    @cached_property
    def open_sides(self) -> Ints:
        """uint8 (N,): bit k is set where a step through side k is possible."""
        return np.isfinite(self.costs).view(np.uint8) @ (1 << np.arange(6, dtype=np.uint8))

    def _add_rivers(self, hex_map: HexMap) -> None:
        side, rivers, roads = np.arange(6), hex_map.rivers, hex_map.roads
        follows = (rivers[:, None] == side) | (rivers[self.links] == back(side))
        is_bridged = (roads[:, None] >> side & 1).astype(bool)
        self.costs[(rivers[self.links] != NO_RIVER) & ~follows & ~is_bridged] += hex_map.rules.river_cost

    def _add_roads(self, hex_map: HexMap) -> None:
        """Apply the roads' costs. A road over an impassable type is a bridge, entered and left only along it."""
        cells = np.flatnonzero(hex_map.roads)
        links, side = self.links[cells], np.arange(6)
        along = (hex_map.roads[cells, None] >> side & hex_map.roads[links] >> back(side) & 1).astype(bool)
        along &= (links != NO_CELL) & ~hex_map.blocked[links]
        is_bridge = ~self.standable[cells] & ~hex_map.blocked[cells]
        off_road = np.where(is_bridge[:, None], np.inf, self.costs[cells])
        self.costs[cells] = np.where(along, np.minimum(self.costs[cells], hex_map.rules.road_cost), off_road)
        self.standable[cells[is_bridge]] = True
