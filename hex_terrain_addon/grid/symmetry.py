"""Turns and mirrors of the grid, and a map's symmetry under them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask
from .cells import NO_CELL, Cells
from .coordinates import DIRECTIONS, Pair, cube_round
from .layout import Layout

_SIXTH = np.array([[0, -1], [1, 1]])
_SIXTHS = {"rotate-2": 3, "rotate-3": 2, "rotate-6": 1}


@dataclass(frozen=True, eq=False)
class Motion:
    """Takes axial (q, r) to `matrix` @ (q, r) + `shift`."""

    matrix: Ints
    shift: Ints

    @classmethod
    def of(cls, layout: Layout, sixths: int = 0, *, mirrored: bool = False) -> "Motion":
        """Swap east and west about cell (0, 0) if `mirrored`, and then turn anticlockwise."""
        mirror = np.array([[-1, -1], [0, 1]] if layout.pointy else [[-1, 0], [1, 1]])
        turn = np.linalg.matrix_power(_SIXTH, sixths % 6)
        return cls(turn @ mirror if mirrored else turn, np.zeros(2, int))

    def moved(self, q: NDArray, r: NDArray) -> Pair:
        (a, b), (c, d) = self.matrix.tolist()
        return a * q + b * r + int(self.shift[0]), c * q + d * r + int(self.shift[1])

    def is_like(self, other: "Motion") -> bool:
        return np.array_equal(self.matrix, other.matrix) and np.array_equal(self.shift, other.shift)

    def then(self, other: "Motion") -> "Motion":
        return Motion(other.matrix @ self.matrix, other.matrix @ self.shift + other.shift)

    @cached_property
    def sides(self) -> Ints:
        """The side that each side becomes."""
        return ((DIRECTIONS @ self.matrix.T)[:, None] == DIRECTIONS).all(axis=2).argmax(axis=1)

    def moved_bits(self, bits: Ints) -> Ints:
        return ((np.arange(64)[:, None] >> np.arange(6) & 1) @ (1 << self.sides)).astype(np.uint8)[bits]

    def moved_sides(self, side: Ints) -> Ints:
        """Negative values, which stand for no side, stay as they are."""
        return np.where(side < 0, side, self.sides[side]).astype(side.dtype)


class Symmetry:
    """`motions` start with the one that moves nothing. They are about the map's centre, or near it."""

    def __init__(self, name: str, cells: Cells, layout: Layout) -> None:
        self.cells = cells
        self._unit = Layout(layout.orientation)
        step = Motion.of(layout, _SIXTHS.get(name, 0), mirrored=name == "mirror")
        centre = np.array((cells.q.mean(), cells.r.mean()))
        shift = centre - step.matrix @ centre
        if name == "mirror":
            along = np.array((1, 0) if layout.pointy else (2, -1))  # the shortest step due east
            shift = along * np.floor(shift[0] / along[0] + 0.49)
        step = Motion(step.matrix, np.array(cube_round(*shift)))
        self.motions = [Motion.of(layout)]
        for _ in range({"none": 0, "mirror": 1}.get(name, 6 // _SIXTHS.get(name, 6) - 1)):
            self.motions.append(self.motions[-1].then(step))

    @cached_property
    def images(self) -> Ints:
        """(motions, N): the cell that each goes to, or NO_CELL."""
        return np.array([self.cells.index_of(*each.moved(self.cells.q, self.cells.r)) for each in self.motions])

    @property
    def whole(self) -> Ints:
        """The cells whose images are all on the map."""
        return np.flatnonzero((self.images != NO_CELL).all(axis=0))

    @cached_property
    def leaders(self) -> tuple[Ints, Ints]:
        """For each cell, the westernmost of its images, and the motion that brings that one to it."""
        u, v = self._unit.to_lattice(self.cells.q, self.cells.r)
        place = np.append(u.astype(np.int64) * 2**24 + v, np.iinfo(np.int64).max)
        there = place[self.images].argmin(axis=0)
        return self.images[there, np.arange(len(u))], -there % len(self.motions)

    @cached_property
    def is_fixed(self) -> Mask:
        """(N,): whether a cell is one of its own images, as those on a mirror's axis are."""
        return (self.images[1:] == self.images[0]).any(axis=0)

    def is_even(self, values: NDArray) -> Mask:
        """Take a value for each cell (N,), and return where all of a cell's images have the same."""
        return ((values[self.images] == values) & (self.images != NO_CELL)).all(axis=0)

    @cached_property
    def side_images(self) -> Ints:
        """(motions, 6, N): where each side of each cell goes, as side * N + cell. A side with no image stays."""
        count = len(self.cells)
        own = np.arange(6 * count).reshape(6, count)
        moved = np.array([each.sides for each in self.motions])[:, :, None] * count + self.images[:, None]
        return np.where(self.images[:, None] == NO_CELL, own, moved)

    def weights(self, q: NDArray, r: NDArray, width: float) -> Floats:
        """Return how much each of the images of points counts. They are (motions, ...), and the west counts most."""
        x = self._unit.to_world(q, r)[0]
        weights = np.exp((x.min(axis=0) - x) / width)
        return weights / weights.sum(axis=0)

    def blended(self, values: Floats, width: float) -> Floats:
        """Return the cells' values made symmetric, with no crease where two parts meet."""
        images = np.where(self.images == NO_CELL, self.images[0], self.images)
        mixed = (self.weights(self.cells.q[images], self.cells.r[images], width) * values[images]).sum(axis=0)
        return mixed[self.leaders[0]]
