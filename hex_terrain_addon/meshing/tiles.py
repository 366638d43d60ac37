"""The hexagons that a mesh is built from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..batches import cache_sized
from ..errors import TerrainError
from ..grid.cells import NO_CELL, Cells
from ..grid.layout import APOTHEM, Layout

# Thinner than this share of a cell, a gap or bevel would vanish in float32 and leave faces with no area.
_THINNEST = 0.002


@dataclass(frozen=True, eq=False)
class Tiles:
    """One tile for each cell, shrunk about its centre so that `gap` lies between neighbours."""

    layout: Layout
    cells: Cells
    gap: float = 0.0

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, which: NDArray) -> "Tiles":
        return Tiles(self.layout, self.cells[which], self.gap)

    @property
    def scale(self) -> float:
        return self.shrunk(1.0, self.gap / 2, "gap")

    def shrunk(self, scale: float, inset: float, cause: str) -> float:
        """The scale of a hexagon whose edges lie `inset` inside those of one at `scale`."""
        if not inset:
            return scale
        smaller = scale - max(inset / (APOTHEM * self.layout.cell_size), _THINNEST)
        if smaller < 25 * _THINNEST:
            raise TerrainError(f"The {cause} leaves nothing of cells of size {self.layout.cell_size:.4g}; lower it.")
        return smaller

    @cached_property
    def links(self) -> NDArray:
        """(6, N): the tile joined to each side, or NO_CELL."""
        return np.full((6, len(self)), NO_CELL, np.int32) if self.gap else self.cells.neighbours

    def corners(self, scale: float, z: ArrayLike) -> NDArray:
        """float32 (N, 6, 3); `z` is one height or one for each tile."""
        u, v = (axis.astype(np.float32) for axis in self.layout.to_lattice(self.cells.q, self.cells.r))
        corner_u, corner_v = (np.float32(scale) * axis.astype(np.float32) for axis in self.layout.corner_lattice)
        positions = np.empty((len(self), 6, 3), np.float32)
        heights = np.broadcast_to(np.asarray(z, np.float32), len(self))
        for batch in cache_sized(len(self), values_each=6):
            x, y = self.layout.lattice_to_world(corner_u[:, None] + u[batch], corner_v[:, None] + v[batch])
            planes = positions[batch].T
            planes[0], planes[1], planes[2] = x, y, heights[batch]
        return positions
