"""Where cells lie in the terrain's own space: X east, Y north."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Floats, Ints, cache_sized
from .coordinates import CORNER_THIRDS, Pair, cube_round

# Distance from a cell's centre to its edge, for a size of one.
APOTHEM = sqrt(3) / 2


class Bounds(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @property
    def width(self) -> float:
        return self.east - self.west

    @property
    def depth(self) -> float:
        return self.north - self.south

    @property
    def center(self) -> tuple[float, float]:
        return (self.west + self.east) / 2, (self.south + self.north) / 2

    def pixel_centres(self, rows: int, columns: int) -> Iterator[tuple[slice, Floats, Floats]]:
        """Yield a few rows at a time of a picture that covers the box, with their x and y. Row 0 is in the south."""
        along_x = self.west + (np.arange(columns) + 0.5) * (self.width / columns)
        along_y = self.south + (np.arange(rows) + 0.5) * (self.depth / rows)
        for batch in cache_sized(rows, columns // 12 + 1):  # on smaller strips, threads mostly wait for one another
            x, y = np.meshgrid(along_x, along_y[batch], copy=False)
            yield batch, x, y


@dataclass(frozen=True)
class Layout:
    """`cell_size` is from centre to corner, before stretching; the origin is where cell (0, 0) lies.

    Positions pass through a lattice (u, v) on which every centre and corner is a whole number. Cells that
    share a corner therefore compute it to the same bit.
    """

    orientation: str = "pointy"
    offset: str = "odd"
    cell_size: float = 1.0
    stretch_x: float = 1.0
    stretch_y: float = 1.0
    origin_x: float = 0.0
    origin_y: float = 0.0

    @property
    def pointy(self) -> bool:
        return self.orientation == "pointy"

    @property
    def unit(self) -> "Layout":
        """The same grid with cells of size one, unstretched, and with cell (0, 0) at the origin."""
        return Layout(self.orientation, self.offset)

    @property
    def mean_size(self) -> float:
        """The size of an unstretched cell of the same area."""
        return self.cell_size * sqrt(self.stretch_x * self.stretch_y)

    def box_of(self, box: Bounds, other: "Layout") -> Bounds:
        """Return the box that covers the same cells here as `box` does in the other layout."""
        if other == self:
            return box
        step_x, step_y = other.lattice_step
        u = (np.array((box.west, box.east)) - other.origin_x) / step_x
        v = (np.array((box.south, box.north)) - other.origin_y) / step_y
        (west, east), (south, north) = (each.tolist() for each in self.lattice_to_world(u.round(9), v.round(9)))
        return Bounds(west, south, east, north)

    @property
    def lattice_step(self) -> tuple[float, float]:
        x, y = (APOTHEM, 0.5) if self.pointy else (0.5, APOTHEM)
        return x * self.cell_size * self.stretch_x, y * self.cell_size * self.stretch_y

    @property
    def corner_lattice(self) -> Pair:
        """Offsets of the six corners from the centre."""
        u, v = self.to_lattice(*CORNER_THIRDS.T)
        return u // 3, v // 3

    def to_lattice(self, q: ArrayLike, r: ArrayLike) -> Pair:
        q, r = np.broadcast_arrays(q, r)
        return (2 * q + r, 3 * r) if self.pointy else (3 * q, 2 * r + q)

    def lattice_to_world(self, u: NDArray, v: NDArray) -> Pair:
        step_x, step_y = self.lattice_step
        return u * step_x + self.origin_x, v * step_y + self.origin_y

    def to_world(self, q: ArrayLike, r: ArrayLike) -> Pair:
        return self.lattice_to_world(*self.to_lattice(q, r))

    def to_fractional(self, x: ArrayLike, y: ArrayLike) -> Pair:
        """Return axial coordinates, not yet rounded to a cell."""
        step_x, step_y = self.lattice_step
        u = (np.asarray(x) - self.origin_x) / step_x
        v = (np.asarray(y) - self.origin_y) / step_y
        return ((u - v / 3) / 2, v / 3) if self.pointy else (u / 3, (v - u / 3) / 2)

    def to_cell(self, x: ArrayLike, y: ArrayLike) -> Pair:
        return cube_round(*self.to_fractional(x, y))

    def bounds(self, q: Ints, r: Ints) -> Bounds:
        """Return the box around these cells, corners included."""
        u, v = self.to_lattice(q, r)
        corner_u, corner_v = self.corner_lattice
        west, south = self.lattice_to_world(u.min() + corner_u.min(), v.min() + corner_v.min())
        east, north = self.lattice_to_world(u.max() + corner_u.max(), v.max() + corner_v.max())
        return Bounds(float(west), float(south), float(east), float(north))
