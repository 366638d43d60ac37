"""The map itself: cells with heights and types."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import Cells
from ..grid.layout import Bounds, Layout
from ..grid.wrap import WrappedCells
from ..heights.sampling import interpolate
from .rules import Rules
from .settlements import Settlement
from .terrain_types import TerrainType

_UNSET: Any = None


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
    # The rest comes from hand edits. The arrays are (N,).
    levelled: NDArray = _UNSET  # bool: the surface ignores the relief here
    blocked: NDArray = _UNSET  # bool
    roads: NDArray = _UNSET  # uint8: bit k is set where a road leaves through side k
    settlements: tuple[Settlement, ...] = ()

    def __post_init__(self) -> None:
        for name, zero in (("levelled", np.False_), ("blocked", np.False_), ("roads", np.uint8(0))):
            if getattr(self, name) is _UNSET:
                object.__setattr__(self, name, np.broadcast_to(zero, len(self.cells)))

    @cached_property
    def joined(self) -> Cells | WrappedCells:
        """The cells as the rules join them."""
        return WrappedCells(self.cells, self.layout, self.frame) if self.rules.wrap else self.cells

    @property
    def is_water(self) -> NDArray:
        return np.array([kind.water for kind in self.types]).take(self.terrain)

    @cached_property
    def footing(self) -> NDArray:
        """float64 (N,): the height that one stands at, which on water is not the sea floor."""
        return np.where(self.is_water, np.maximum(self.height, self.sea_level), self.height).astype(np.float64)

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
