"""Making pictures of the ground join from east to west, or symmetric. Positions are those of unit-sized cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...base.errors import TerrainError
from ...grid.cells import NO_CELL, Cells
from ...grid.flow import ends_of
from ...grid.layout import Bounds, Layout
from ...grid.symmetry import Symmetry
from ...grid.topology import WrappedCells
from ...heightmaps.sampling import interpolate
from ...map.waters import NO_RIVER

_BAND, _MARGIN = 0.12, 0.16  # shares of the way round the world: over which its two edges fade, and the room for that


@dataclass(frozen=True, eq=False)
class Joins:
    """`cells` are those of the whole shape, before any is left out."""

    cells: Cells
    unit: Layout
    wraps: bool = False
    symmetry_name: str = "none"

    def __post_init__(self) -> None:
        if self.wraps and self.symmetry_name not in ("none", "mirror", "rotate-2"):
            raise TerrainError(
                "A world that wraps can be mirrored or turned by half; set --symmetry mirror or rotate-2."
            )

    @property
    def are_any(self) -> bool:
        return self.wraps or self.is_symmetric

    @property
    def is_symmetric(self) -> bool:
        return self.symmetry_name != "none"

    @cached_property
    def bounds(self) -> Bounds:
        return self.unit.bounds(self.cells.q, self.cells.r)

    def grid_of(self, cells: Cells) -> Cells:
        return WrappedCells.of(cells, self.unit, self.bounds) if self.wraps else cells

    def leaders_of(self, cells: Cells) -> Ints | slice:
        """Return an index that gives each cell the value of its counterpart in the leading part."""
        return self.symmetry_of(cells).leaders[0] if self.is_symmetric else slice(None)

    def symmetry_of(self, cells: Cells) -> Symmetry:
        return Symmetry(self.symmetry_name, self.grid_of(cells), self.unit)

    @cached_property
    def period(self) -> float:
        return float(self.unit.to_world(*WrappedCells.of(self.cells, self.unit, None).period)[0])

    @property
    def wide(self) -> Bounds:
        """The bounds with a margin in the east and the west, if the world wraps."""
        margin = _MARGIN * self.period if self.wraps else 0
        return self.bounds._replace(west=self.bounds.west - margin, east=self.bounds.east + margin)

    @property
    def blend_width(self) -> float:
        return max(1.5, 0.025 * self.bounds.width)

    def _round_the_world(self, x: Floats) -> Floats:
        middle = self.bounds.center[0]
        return middle + (x - middle + self.period / 2) % self.period - self.period / 2

    def across_the_seam(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each place on the map, the same place a turn of the world away, and how much that one counts."""
        own = self._round_the_world(x)
        outwards = own - self.bounds.center[0]
        inside = np.clip((self.period / 2 - np.abs(outwards)) / (_BAND * self.period), 0, 1)
        return own, own - np.copysign(self.period, outwards), 0.5 - 0.25 * inside * (3 - inside**2)

    def unrolled(self, picture: Floats) -> Floats:
        """Return a picture of the map as one of `wide`."""
        x, y = _centres(self.wide, picture.shape[0], round(picture.shape[1] * self.wide.width / self.bounds.width))
        return _at(picture, self.bounds, self._round_the_world(x), y)

    def rolled(self, wide: Floats) -> Floats:
        """Return a picture of `wide` as one of the map, whose edges fade into each other."""
        x, y = _centres(self.bounds, wide.shape[0], max(round(wide.shape[1] * self.bounds.width / self.wide.width), 2))
        own, other, share = self.across_the_seam(x)
        return ((1 - share) * _at(wide, self.wide, own, y) + share * _at(wide, self.wide, other, y)).astype(np.float32)

    def bent_to_meet(self, picture: Floats) -> Floats:
        """Return a picture of the map with both edges bent to meet, and symmetric. One that is so already stays."""
        x, y = _centres(self.bounds, *picture.shape)
        if self.wraps:
            own, _, share = self.across_the_seam(x)
            middle = self.bounds.center[0]
            west, east = (_at(picture, self.bounds, 0 * x + middle + way * self.period / 2, y) for way in (-1, 1))
            picture = _at(picture, self.bounds, own, y) + share * np.sign(own - middle) * (west - east)
        if self.is_symmetric:
            symmetry = self.symmetry_of(self.cells)
            q, r = np.array([each.moved(*self.unit.to_fractional(x, y)) for each in symmetry.motions]).swapaxes(0, 1)
            x, y = self.unit.to_world(q, r)
            weights = symmetry.weights(q, r, self.blend_width)
            if self.wraps:  # the seam is an axis too
                x = self._round_the_world(x)
                side = np.sin(2 * np.pi * (x - x.mean(axis=0)) / self.period) * self.period / (2 * np.pi)
                weights = np.exp(-side / self.blend_width)
                weights /= weights.sum(axis=0)
            picture = (weights * _at(picture, self.bounds, x, y)).sum(axis=0)
        return picture.astype(np.float32)

    def symmetric_rivers(self, cells: Cells, rivers: Ints, is_wet: Mask) -> Ints:
        """Return the rivers of the leading part in every part. One that would have to choose a side is left out."""
        symmetry = self.symmetry_of(cells)
        own = np.arange(len(cells))
        leader, motion = symmetry.leaders
        rivers = np.array([each.moved_sides(rivers[leader]) for each in symmetry.motions])[motion, own]
        rivers[(symmetry.images[1:] == own).any(axis=0)] = NO_RIVER
        onward = symmetry.cells.neighbours[rivers, own]
        ends = ends_of(np.where((rivers == NO_RIVER) | (onward == NO_CELL), own, onward))
        arrives = is_wet[ends] | ((rivers[ends] != NO_RIVER) & (onward[ends] == NO_CELL))
        return np.where(arrives, rivers, NO_RIVER).astype(np.int8)


def _centres(box: Bounds, rows: int, columns: int) -> tuple[Floats, Floats]:
    x, y = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    return box.west + x * box.width, box.south + y * box.depth


def _at(picture: Floats, box: Bounds, x: Floats, y: Floats) -> Floats:
    rows, columns = picture.shape
    across = (x - box.west) * (columns / box.width) - 0.5
    up = (y - box.south) * (rows / box.depth) - 0.5
    return interpolate(picture, across.clip(0, columns - 1), up.clip(0, rows - 1))
