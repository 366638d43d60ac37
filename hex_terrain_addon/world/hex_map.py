"""The map itself: cells with heights and types."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import Cells
from ..grid.layout import Bounds, Layout
from ..heights.sampling import interpolate
from .terrain_types import TerrainType


@dataclass(frozen=True)
class Rules:
    """How a game should price a step, beyond the cost of the cell entered."""

    climb_cost: float = 0.0


@dataclass(frozen=True, eq=False)
class Relief:
    """The ground between cell centres: float32 (rows, columns), with the outermost samples on `bounds`."""

    heights: NDArray
    bounds: Bounds

    def at(self, x: NDArray, y: NDArray) -> NDArray:
        rows, columns = self.heights.shape
        box = self.bounds
        return interpolate(
            self.heights, (x - box.west) * ((columns - 1) / box.width), (y - box.south) * ((rows - 1) / box.depth)
        )


@dataclass(frozen=True, eq=False)
class HexMap:
    """`height` is float32 (N,), the ground at each centre; `terrain` is int32 (N,), an index into `types`.

    The Smooth surface follows the relief, bent to pass through every cell's height.
    """

    layout: Layout
    cells: Cells
    height: NDArray
    terrain: NDArray
    types: tuple[TerrainType, ...]
    sea_level: float
    relief: Relief | None = None
    rules: Rules = field(default_factory=Rules)
    full_height: float | None = None  # the height of white
    frame: Bounds | None = None  # where cells were left out, the box that all of them filled

    @cached_property
    def bounds(self) -> Bounds:
        return self.layout.bounds(self.cells.q, self.cells.r)

    @property
    def extent(self) -> Bounds:
        """What a picture of the whole map covers."""
        return self.frame or self.bounds

    def stepped(self, step: float) -> "HexMap":
        """With heights rounded to multiples of `step`, each cell staying on its own side of the sea."""
        if not step:
            return self
        steps = np.rint(self.height.astype(np.float64) / step)
        last_wet = np.floor(self.sea_level / step)
        steps = np.where(self.height <= self.sea_level, np.minimum(steps, last_wet), np.maximum(steps, last_wet + 1))
        return replace(self, height=(steps * step).astype(np.float32), relief=None)
