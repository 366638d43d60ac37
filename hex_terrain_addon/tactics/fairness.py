"""How equal a map's starts are, by the worth of the land that each reaches first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.cells import NO_CELL
from .moves import Moves
from .search import Search

REACH = 12.0
FAIR = 0.9
EVENLY_SPACED = 0.8
_RIVALS, _NARROW = 3, 2  # how many nearest rivals' routes are searched for passes, and the widest pass in cells


def costs_from(moves: Moves, cells: Ints) -> Floats:
    """Return (cells, N), rounded so that sums in another order tie."""
    return np.array([Search(moves, cell).cost[:-1] for cell in cells.tolist()]).round(9)


def by_land_or_sea(on_foot: Floats, with_boats: Floats) -> Floats:
    """Return the costs that spacing goes by: a boat is taken only where there is no way on foot."""
    return np.where(np.isfinite(on_foot), on_foot, with_boats)


def shares_of(costs: Floats) -> Floats:
    """Take costs as (..., starts, N), and return each start's share of each cell."""
    is_first = (costs == costs.min(axis=-2, keepdims=True)) & (costs <= REACH)
    return is_first / np.maximum(is_first.sum(axis=-2, keepdims=True), 1)


def ratio(values: Floats) -> Floats:
    """Return the lowest over the highest along the last axis: 1 if all are 0, and 0 if one is infinite."""
    low, high = values.min(axis=-1), values.max(axis=-1)
    is_plain = np.isfinite(high) & (high > 0)
    return np.where(is_plain, np.maximum(low, 0) / np.where(is_plain, high, 1), (low == high) & np.isfinite(high))


@dataclass(frozen=True, eq=False)
class Standing:
    moves: Moves
    starts: Ints
    worth_of_cells: Floats
    voyages: Callable[[], Moves]  # the moves of those who may also take a boat

    @cached_property
    def _costs(self) -> Floats:
        return costs_from(self.moves, self.starts)

    @cached_property
    def shares(self) -> Floats:
        return shares_of(self._costs)

    @property
    def worth(self) -> Floats:
        return self.shares @ self.worth_of_cells

    @cached_property
    def _apart(self) -> Floats:
        """(starts, starts): the costs on foot."""
        return self._costs[:, self.starts] + np.diag(np.full(len(self.starts), np.inf))

    @cached_property
    def to_nearest(self) -> Floats:
        apart = self._costs[:, self.starts]
        if np.isinf(apart).any():
            apart = by_land_or_sea(self._costs, costs_from(self.voyages(), self.starts))[:, self.starts]
        return (apart + np.diag(np.full(len(self.starts), np.inf))).min(axis=1)

    @cached_property
    def chokepoints(self) -> Ints:
        """The narrow places on the cheapest routes between rivals."""
        routes: list[Ints] = [np.zeros(0, np.intp)]
        for start, apart in zip(self.starts.tolist(), self._apart, strict=True):
            search = Search(self.moves, start)
            routes += [
                search.route_to(self.starts[n])[1:-1] for n in np.argsort(apart)[:_RIVALS] if np.isfinite(apart[n])
            ]
        cells = np.unique(np.concatenate(routes))
        width = []
        for side in range(6):
            here = cells
            steps = np.zeros(len(cells), int)
            for _ in range(_NARROW):
                goes_on = (here != NO_CELL) & np.isfinite(self.moves.costs[here, side])
                here = np.where(goes_on, self.moves.links[here, side], NO_CELL)
                steps = steps + goes_on
            width.append(steps)
        return cells[(np.add(width[:3], width[3:]) < _NARROW).any(axis=0)]
