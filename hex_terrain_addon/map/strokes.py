"""The cells that a dragged brush has passed over."""

from typing import TypeVar

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.cells import NO_CELL, Cell, Cells
from ..grid.coordinates import distance, line

Place = TypeVar("Place")  # a cell, or its index


class Stroke:
    """What it covers depends only on where it has been, so its effect is the same however fast it is dragged."""

    def __init__(self, grid: Cells, radius: int) -> None:
        self._grid = grid
        self._radius = radius
        self.covered: Ints = np.zeros(0, np.intp)
        self._nearness = np.zeros(len(grid), np.float32)
        self.trails: list[list[Cell]] = []  # each a chain of neighbours; leaving the map starts another
        self._is_on_map = False

    @property
    def first(self) -> Cell:
        return self.trails[0][0]

    @property
    def last(self) -> Cell:
        return self.trails[-1][-1]

    def move_to(self, cell: Cell | None) -> bool:
        """Drag the brush to a cell, or off the map for None, and return whether it came to a new cell."""
        if cell is None or (self._is_on_map and cell == self.last):
            self._is_on_map = cell is not None
            return False
        if self._is_on_map:
            q, r = (axis[1:] for axis in line(*self.last, *cell))
        else:
            q, r = line(*cell, *cell)
        for step, index in zip(zip(q.tolist(), r.tolist(), strict=True), self._grid.flat.index_of(q, r), strict=True):
            if index != NO_CELL:
                self._enter(step)
            self._is_on_map = index != NO_CELL
        return True

    def _enter(self, cell: Cell) -> None:
        if not self._is_on_map:
            self.trails.append([])
        self.trails[-1].append(cell)
        index, steps = self._grid.around(cell, self._radius)
        self._nearness[index] = np.maximum(self._nearness[index], 1 - steps / (self._radius + 1))
        self.covered = np.union1d(self.covered, index)

    @property
    def falloff(self) -> Floats:
        """For the covered cells: 1 along the trail, easing towards 0 past the radius."""
        nearness = self._nearness[self.covered].astype(np.float64)
        return nearness * nearness * (3 - 2 * nearness)


def without_wobbles(trail: list[Cell]) -> list[Cell]:
    """Return the trail without its dips into the cells beside it, which as a road would make little triangles."""
    chain: list[Cell] = []
    for cell in trail:
        while len(chain) > 1 and distance(*chain[-2], *cell) <= 1:
            chain.pop()
        if chain[-1:] != [cell]:
            chain.append(cell)
    return chain


def without_loops(trail: list[Place]) -> list[Place]:
    chain: list[Place] = []
    for cell in trail:
        if cell in chain:
            del chain[chain.index(cell) :]
        chain.append(cell)
    return chain
