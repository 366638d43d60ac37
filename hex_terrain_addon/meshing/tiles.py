"""The hexagons that a mesh is built from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints, cache_sized
from ..base.errors import TerrainError
from ..grid.cells import NO_CELL, Cells
from ..grid.chance import chance
from ..grid.coordinates import CORNER_THIRDS, DIRECTIONS, Pair, corners_of, cube_round
from ..grid.layout import APOTHEM, Layout

# Thinner than this share of a cell, a gap or bevel would vanish in float32 and leave faces with no area.
_THINNEST = 0.002
_FARTHEST_STRAY = 0.17  # in cell sizes, along each axis; any further and a tile might not be convex


@dataclass(frozen=True, eq=False)
class Tiles:
    """One tile for each cell, shrunk about its centre so that `gap` lies between neighbours."""

    layout: Layout
    cells: Cells
    gap: float = 0.0
    irregularity: float = 0.0

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, which: Ints) -> "Tiles":
        return Tiles(self.layout, self.cells[which], self.gap, self.irregularity)

    @property
    def scale(self) -> float:
        return self.shrunk(1.0, self.gap / 2, "gap")

    def shrunk(self, scale: float, inset: float, cause: str) -> float:
        """Return the scale of a hexagon whose edges lie `inset` inside those of one at `scale`."""
        if not inset:
            return scale
        smaller = scale - max(inset / (APOTHEM * self.layout.cell_size), _THINNEST)
        if smaller < 25 * _THINNEST:
            raise TerrainError(f"The {cause} leaves nothing of cells of size {self.layout.cell_size:.4g}; lower it.")
        return smaller

    @cached_property
    def links(self) -> Ints:
        """(6, N): the tile joined to each side, or NO_CELL."""
        return np.full((6, len(self)), NO_CELL, np.int32) if self.gap else self.cells.neighbours

    def corners(self, scale: float, z: ArrayLike) -> Floats:
        """Return the corners' positions as float32 (N, 6, 3). `z` is one height, or one for each tile."""
        u, v = (axis.astype(np.float32) for axis in self.layout.to_lattice(self.cells.q, self.cells.r))
        corner_u, corner_v = (np.float32(scale) * axis.astype(np.float32) for axis in self.layout.corner_lattice)
        positions = np.empty((len(self), 6, 3), np.float32)
        heights = np.broadcast_to(np.asarray(z, np.float32), len(self))
        for batch in cache_sized(len(self), values_each=6):
            du = corner_u[:, None]
            dv = corner_v[:, None]
            if self.irregularity:
                du, dv = (scale * axis for axis in self._strayed_corners(u[batch], v[batch]))
            x, y = self.layout.lattice_to_world(du + u[batch], dv + v[batch])
            planes = positions[batch].T
            planes[0], planes[1], planes[2] = x, y, heights[batch]
        return positions

    def _strayed_corners(self, u: Floats, v: Floats) -> Pair:
        """Return the corners' (6, cells) lattice offsets from these centres. A shared corner strays alike for all."""
        corners = np.array(self.layout.corner_lattice)[..., None]
        most = _FARTHEST_STRAY * self.irregularity / np.array(Layout(self.layout.orientation).lattice_step)
        luck = chance(corners[0] + u, corners[1] + v, np.arange(2)[:, None, None])
        du, dv = corners + most[:, None, None] * (2 * luck - 1)
        return du, dv

    def straightened(self, x: Floats, y: Floats) -> Pair:
        """Return where points would be if no corner strayed.

        Each point moves with the triangle between its cell's centre and a side.
        """
        if not self.irregularity:
            return x, y
        layout = self.layout
        fractional = layout.to_fractional(np.ravel(x), np.ravel(y))
        u, v = layout.to_lattice(*fractional)
        cell = np.array(cube_round(*fractional))
        result = np.empty(cell.shape)
        pending = np.arange(len(u))
        for _ in range(3):  # a point is at most two sides away from the cell that would hold it
            centre_u, centre_v = layout.to_lattice(*cell[:, pending])
            du, dv = self._strayed_corners(centre_u, centre_v)
            turn = du * (v[pending] - centre_v) - dv * (u[pending] - centre_u)
            each = np.arange(len(pending))
            side = ((turn >= 0) & (np.roll(turn, -1, axis=0) < 0)).argmax(axis=0)
            start, end = corners_of(side)
            first, second = (start, each), (end, each)
            area = du[first] * dv[second] - dv[first] * du[second]
            left, right = -turn[second] / area, turn[first] / area
            offset = left * CORNER_THIRDS[start].T + right * CORNER_THIRDS[end].T
            result[:, pending] = cell[:, pending] + offset / 3
            pending = pending[left + right > 1]
            side = side[left + right > 1]
            if not len(pending):
                break
            cell[:, pending] += DIRECTIONS[side].T
        return layout.to_world(*result.reshape(2, *np.shape(x)))
