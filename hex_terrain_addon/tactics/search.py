"""Cheapest costs from one cell."""

import heapq

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.cells import NO_CELL
from ..grid.coordinates import back
from .moves import Moves

# A round of array steps takes as long as this many cells taken one by one.
_WORTH_ARRAYS = 32
_FEWEST_BY_HEAP = 512
_SIDES = [tuple(side for side in range(6) if bits >> side & 1) for bits in range(64)]


class Search:
    """Dijkstra's search, in whole bands of similar cost while those are broad, and by a heap while they are not.

    A cell is taken up again whenever its cost falls, so the order affects only the speed. `cost` is exact for the
    goal and for every cell that is cheaper than the goal or within the budget.
    """

    def __init__(self, moves: Moves, start: int, goal: int = NO_CELL, budget: float = np.inf) -> None:
        self._moves = moves
        self._goal = goal
        self._budget = budget
        count = len(moves.links)
        self.cost = np.full(count + 1, np.inf)  # the last answers for NO_CELL
        self.came_from = np.full(count, NO_CELL, np.int32)
        self._is_waiting = np.zeros(count, bool)
        self.cost[start] = 0
        band = _typical_step(moves.costs) * 2
        waiting: Ints = np.array([start], np.intp)
        while len(waiting):
            known = self.cost.take(waiting)
            least = known.min()
            if least > budget or least >= self.cost[goal]:
                break
            in_band = known <= least + band
            if np.count_nonzero(in_band) >= _WORTH_ARRAYS + len(waiting) // 100:
                waiting = np.concatenate((waiting[~in_band], self._all_at_once(waiting[in_band], known[in_band])))
            else:
                waiting = self._one_by_one(waiting, known)

    def _all_at_once(self, cells: Ints, known: Floats) -> Ints:
        """Step out of these cells, and return those that now wait and did not before."""
        self._is_waiting[cells] = False
        targets = self._moves.links.take(cells, axis=0).ravel().astype(np.intp)
        offers = (self._moves.costs.take(cells, axis=0) + known[:, None]).ravel()
        better = np.flatnonzero(offers < self.cost.take(targets))
        targets = targets.take(better)
        offers = offers.take(better)
        np.minimum.at(self.cost, targets, offers)
        best = np.flatnonzero(offers == self.cost.take(targets))
        targets = targets.take(best)
        sources = cells.take(better.take(best) // 6)
        self.came_from[targets] = sources
        # Of several equal offers one was written last, which lists each target once.
        fresh = targets[(self.came_from.take(targets) == sources) & ~self._is_waiting.take(targets)]
        self._is_waiting[fresh] = True
        return fresh

    def _one_by_one(self, waiting: Ints, known: Floats) -> Ints:
        """Take enough cells to repay making the heap, and return all that still need taking."""
        heap = sorted(zip(known.tolist(), waiting.tolist(), strict=True))
        links = self._moves.links.ravel().data
        costs = self._moves.costs.ravel().data
        cost = self.cost.data
        came_from = self.came_from.data
        goal = self._goal
        budget = self._budget
        open_sides = self._moves.open_sides.data
        pop = heapq.heappop
        push = heapq.heappush
        for _ in range(max(_FEWEST_BY_HEAP, 4 * len(heap))):
            if not heap:
                break
            so_far, cell = pop(heap)
            if so_far > budget or cell == goal:
                return waiting[:0]
            if so_far == cost[cell]:
                first = 6 * cell
                for side in _SIDES[open_sides[cell]]:
                    step = first + side
                    if (offer := so_far + costs[step]) < cost[target := links[step]]:
                        cost[target], came_from[target] = offer, cell
                        push(heap, (offer, target))
        self._is_waiting[waiting] = False
        waiting = np.array([cell for so_far, cell in heap if so_far == cost[cell]], np.intp)
        self._is_waiting[waiting] = True
        return waiting

    def route_to(self, cell: int) -> Ints:
        """Return the cells from the start to a cell that was reached."""
        route = [cell]
        came_from = self.came_from.data
        while (cell := came_from[cell]) != NO_CELL:
            route.append(cell)
        return np.array(route[::-1])

    def straightest_route_to(self, cell: int, off_course: Floats) -> Ints:
        """Return a cheapest route that keeps to cells with a low `off_course`, instead of making a dog-leg."""
        route = [cell]
        sides_back = back(np.arange(6))
        while self.came_from[cell] != NO_CELL:
            before = self._moves.links[cell]
            known = self.cost[before]
            # Steps that cost nothing could lead round in a circle, so there the search's own choice stands.
            tight = before[
                (known + self._moves.costs[before, sides_back] == self.cost[cell]) & (known < self.cost[cell])
            ]
            cell = tight[off_course[tight].argmin()] if len(tight) else self.came_from[cell]
            route.append(cell)
        return np.array(route[::-1])


def _typical_step(costs: Floats) -> float:
    sample = costs[:: max(len(costs) // 500, 1) | 1]
    possible = sample[np.isfinite(sample)]
    return float(np.median(possible)) if len(possible) else 0.0
