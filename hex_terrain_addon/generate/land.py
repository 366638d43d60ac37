"""The ground with its rivers and lakes: all that a map's types are worked out from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.cells import Cells
from ..grid.layout import Bounds
from ..map.cutout import with_rings
from ..map.hex_map import Beyond, HexMap
from ..map.waters import NO_LAKE, NO_RIVER
from .ground import Ground
from .site import Site

_RINGS_BEYOND = 2  # a window meets the first, whose shores depend on the second


@dataclass(frozen=True, eq=False)
class Waters:
    """Arrays (N,) for the ground's cells. `height` is the ground once hollows have silted up and rivers have cut it."""

    height: Floats
    rivers: Ints
    lakes: Floats


@dataclass(frozen=True, eq=False)
class Land:
    """Lengths are in cell sizes."""

    site: Site
    cells: Cells  # the map's own: without those that lie on voids, or the margin that an endless ground has
    frame: Bounds | None  # where cells were left out, the box that all of them filled
    ground: Ground
    drained: Waters | None = None

    @classmethod
    def of(cls, ground: Ground, site: Site) -> "Land":
        cells = site.cells if ground.is_endless else ground.cells
        return cls(site, cells, site.frame if len(cells) < len(site.cells) else None, ground)

    @property
    def waters(self) -> Waters:
        ground = self.ground
        no_rivers = np.broadcast_to(np.int8(NO_RIVER), len(ground.cells))
        no_lakes = np.broadcast_to(np.float32(NO_LAKE), len(ground.cells))
        return self.drained or Waters(ground.height, no_rivers, no_lakes if ground.lakes is None else ground.lakes)

    @property
    def own(self) -> Ints | slice:
        """Where the map's own cells are among the ground's."""
        return self.ground.cells.index_of(self.cells.q, self.cells.r) if self.ground.is_endless else slice(None)

    @cached_property
    def bare_map(self) -> HexMap:
        """The land as a map that has no types yet."""
        ground = self.ground
        waters = self.waters
        own = self.own
        beyond = None
        if ground.is_endless:
            inside = np.arange(len(ground.cells))[own]
            around = np.setdiff1d(with_rings(ground.cells, inside[self.cells.is_rim], _RINGS_BEYOND), inside)
            beyond = Beyond(ground.cells[around], waters.height[around])
        return HexMap(
            self.site.unit,
            self.cells,
            waters.height[own],
            terrain=np.broadcast_to(np.int32(0), len(self.cells)),
            types=(),
            sea_level=ground.scale.sea_level,
            relief=ground.relief,
            full_height=ground.scale.height,
            frame=self.frame,
            beyond=beyond,
            rivers=waters.rivers[own],
            lakes=waters.lakes[own],
            place=ground.place,
        )
