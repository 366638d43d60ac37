"""The map itself: cells with heights and types."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask, gather
from ..earth.georeference import Georeference
from ..earth.systems import near
from ..grid.cells import NO_CELL, Cells
from ..grid.coordinates import DIRECTIONS, Pair
from ..grid.layout import Bounds, Layout
from ..grid.topology import WrappedCells
from ..heightmaps.sampling import interpolate
from ..settings.mesh_stages import MeshSettings
from .game.kinds import Game
from .markers import Marker, Settlement, settlements_among
from .rules import Rules
from .terrain_types import TerrainType
from .waters import NO_LAKE, NO_RIVER, RiverNetwork, held_lakes, pool_levels

_UNSET: Any = None
_SHALLOWEST_POOL = 0.02  # in cell sizes
_BLANKS: dict[str, np.generic] = {
    "rivers": np.int8(NO_RIVER),
    "lakes": np.float32(NO_LAKE),
    "levelled": np.False_,
    "rails": np.uint8(0),
    "unstepped": np.float32(-np.inf),
}
CELL_ARRAYS = ("height", "terrain", *_BLANKS)


@dataclass(frozen=True, eq=False)
class Relief:
    """The ground between cell centres: float32 (rows, columns), with the outermost samples on `bounds`."""

    heights: Floats
    bounds: Bounds

    def at(self, x: Floats, y: Floats) -> Floats:
        rows, columns = self.heights.shape
        box = self.bounds
        return interpolate(
            self.heights, (x - box.west) * ((columns - 1) / box.width), (y - box.south) * ((rows - 1) / box.depth)
        )


@dataclass(frozen=True, eq=False)
class Beyond:
    """The cells that lie around a window of an endless world, or around a chunk. Its edge is built to meet them."""

    cells: Cells
    height: Floats
    water_level: Floats | None = None  # only around a chunk; a window has no lakes


@dataclass(frozen=True, eq=False)
class HexMap:
    """`height` is float32 (N,), the ground at each centre; `terrain` is int32 (N,), an index into `types`.

    The Smooth surface follows the relief, bent to pass through every cell's height.
    """

    layout: Layout
    cells: Cells
    height: Floats
    terrain: Ints
    types: tuple[TerrainType, ...]
    sea_level: float
    relief: Relief | None = None
    rules: Rules = field(default_factory=Rules)
    full_height: float | None = None  # the height of white
    frame: Bounds | None = None  # where cells were left out, the box that all of them filled
    beyond: Beyond | None = None
    rivers: Ints = _UNSET  # int8 (N,): the side by which a river leaves, or NO_RIVER
    lakes: Floats = _UNSET  # float32 (N,): the height of a lake's surface, or NO_LAKE
    place: Georeference | None = None
    rails: Ints = _UNSET  # uint8 (N,): a bit for each side that a real railway crosses
    unstepped: Floats = _UNSET  # float32 (N,): the tops before they were rounded to steps, if they were; not stored
    # The rest comes from hand edits. The arrays are (N,).
    levelled: Mask = _UNSET  # bool: the surface ignores the relief here
    marks: Mapping[str, NDArray] = field(default_factory=dict)  # by the name of a field; a blank one may be missing
    markers: tuple[Marker, ...] = ()
    game: Game = field(default_factory=Game)

    def __post_init__(self) -> None:
        for name, blank in _BLANKS.items():
            if getattr(self, name) is _UNSET:
                object.__setattr__(self, name, np.broadcast_to(blank, len(self.cells)))

    def values(self, name: str) -> NDArray:
        """Return a field's value on each cell."""
        return self.marks[name] if name in self.marks else self.game.fields[name].blanks(len(self.cells))

    @property
    def blocked(self) -> Mask:
        return self.values("blocked")

    @property
    def roads(self) -> Ints:
        return self.values("roads")

    def degrees(self, index: Ints | slice) -> Pair | None:
        """Return the longitudes and the latitudes of these cells' centres, if the map is of a real place."""
        if self.place is None or not self.place.system.is_convertible:
            return None
        longitude, latitude = self.place.to_degrees(
            *self.layout.unit.to_world(self.cells.q[index], self.cells.r[index])
        )
        return near(longitude, 0), latitude

    def elevations(self, index: Ints | slice) -> Floats | None:
        """Return the metres above sea level of these cells' ground, or of the water over it."""
        if self.place is None or not self.place.metres or not self.full_height:
            return None
        top = np.maximum(self.height[index], self.water_level[index])
        unstepped = self.unstepped[index]
        share = np.where(np.isinf(unstepped), top, unstepped).astype(np.float64) / self.full_height
        low, high = self.place.metres
        return low + share * (high - low)

    @cached_property
    def settlements(self) -> tuple[Settlement, ...]:
        return settlements_among(self.markers)

    @cached_property
    def has_rivers(self) -> bool:
        return bool(self.rivers.max() > NO_RIVER)

    @cached_property
    def has_lakes(self) -> bool:
        return bool(self.lakes.max() > NO_LAKE)

    @cached_property
    def water_level(self) -> Floats:
        """float32 (N,): the level of the sea, or of the cell's lake."""
        sea = np.broadcast_to(np.float32(self.sea_level), len(self.cells))
        return np.maximum(self.lakes, sea) if self.has_lakes else sea

    @property
    def top(self) -> Floats:
        """float32 (N,): the height of the ground, or of the water over it."""
        return np.maximum(self.height, self.water_level)

    @property
    def inlet(self) -> Floats:
        """float32 (N,): the lowest ground from which a river runs into each cell.

        A pond on level ground stands a little above that ground, and still takes its rivers.
        """
        if not self.has_lakes:
            return self.top
        sheet = np.float32(1.01 * _SHALLOWEST_POOL * self.layout.cell_size)
        return np.where(self.lakes > NO_LAKE, self.top - sheet, self.top)

    @cached_property
    def river_network(self) -> RiverNetwork:
        return RiverNetwork(self.grid, self.rivers, self.height, self.lakes, self.top)

    def river_exits(self) -> tuple[Ints, Ints]:
        """Return the cells that a river leaves, and by which side: each river's own, then the lakes that feed one."""
        running = np.flatnonzero(self.rivers != NO_RIVER)
        if not len(running):
            return running, running
        network = self.river_network
        out_of_lakes = (self.grid.neighbours[:, network.feeds] == network.fed).argmax(axis=0)
        return np.append(running, network.feeds), np.append(self.rivers[running], out_of_lakes)

    def heights_beside(self, cells: Ints) -> Floats:
        """Return float32 (6, cells): the height across each side, even beyond a window, or NaN if there is none."""
        return self._beside(cells, self.height, self.beyond.height if self.beyond else None, np.nan)

    @property
    def water_levels_beside(self) -> Floats:
        """float32 (6, N): the water level across each side."""
        outside = self.beyond.water_level if self.beyond else None
        return self._beside(np.arange(len(self.cells)), self.water_level, outside, self.sea_level)

    def _beside(self, cells: Ints, own: Floats, outside: Floats | None, missing: float) -> Floats:
        around = self.cells.neighbours.take(cells, axis=1)
        values = gather(np.append(own, np.float32(missing)), around)
        if self.beyond and outside is not None:
            side, row = np.nonzero(around == NO_CELL)
            dq, dr = DIRECTIONS[side].T
            index = self.beyond.cells.index_of(self.cells.q[cells[row]] + dq, self.cells.r[cells[row]] + dr)
            values[side, row] = np.append(outside, np.float32(missing))[index]
        return values

    def with_surroundings(self) -> Beyond:
        """Return the map's cells and those beyond it, which is all that a part of it can touch."""
        outside = self.beyond
        if outside is None:
            return Beyond(self.cells, self.height, self.water_level)
        cells = Cells(np.append(self.cells.q, outside.cells.q), np.append(self.cells.r, outside.cells.r))
        sea = np.full(len(outside.cells), self.sea_level, np.float32)
        levels = sea if outside.water_level is None else outside.water_level
        return Beyond(cells, np.append(self.height, outside.height), np.append(self.water_level, levels))

    def nearest_cells(self, x: Floats, y: Floats) -> Ints:
        """Return the index of the cell under each of a few points. A point off the map gets the nearest cell."""
        found = self.cells.index_of(*self.layout.to_cell(x, y))
        if len(outside := np.flatnonzero(found == NO_CELL)):
            rim = np.flatnonzero(self.cells.is_rim)
            rim_x, rim_y = self.layout.to_world(self.cells.q[rim], self.cells.r[rim])
            found[outside] = rim[np.hypot(rim_x - x[outside, None], rim_y - y[outside, None]).argmin(axis=1)]
        return found

    def flooded(self) -> "HexMap":
        """Return the map with the cells under water raised to its surface."""
        beyond = self.beyond and replace(self.beyond, height=np.maximum(self.beyond.height, np.float32(self.sea_level)))
        return replace(self, height=self.top, beyond=beyond)

    def on_ground(self, height: Floats) -> "HexMap":
        """Return the map with these heights, and with the lakes that they can hold."""
        lakes = self.lakes
        if self.has_lakes:
            lakes = held_lakes(self.ground_grid, self.height, height, self.sea_level, lakes)
        return replace(self, height=height, lakes=lakes)

    def with_pools(self, wanted: Mask, *, only_hollows: bool = False) -> "HexMap":
        """Return the map with water over those of the `wanted` cells that are dry."""
        if not len(dry := np.flatnonzero(wanted & ~self.is_wet)):
            return self
        least_depth = 0.0 if only_hollows else _SHALLOWEST_POOL * self.layout.cell_size
        level = pool_levels(self.grid, self.top, dry, least_depth)
        lakes = self.lakes.copy()
        lakes[dry] = np.where(level > self.height[dry], level, np.float32(NO_LAKE))
        return replace(self, lakes=lakes)

    @property
    def is_wet(self) -> Mask:
        """bool (N,): under the sea or a lake, whatever the cell's type."""
        return self.height <= self.water_level

    @cached_property
    def grid(self) -> Cells:
        """The cells as they are joined in play, across the seam too if the map wraps. Meshers use `cells`."""
        return WrappedCells.of(self.cells, self.layout, self.frame) if self.rules.wrap else self.cells

    @property
    def ground_grid(self) -> Cells:
        """The cells as their ground is joined: across the seam too, if the world was made without one."""
        return self.grid if self.game.is_seamless else self.cells

    def with_seam(self) -> "HexMap":
        """Return the map with the cells across its seam as those beyond it, so that its two edges are built to meet."""
        if self.beyond or not (self.game.is_seamless and self.rules.wrap):
            return self
        side, cell = np.nonzero(self.grid.neighbours != self.cells.neighbours)
        if not len(cell):  # voids have left out both edges
            return self
        places = np.column_stack((self.cells.q[cell], self.cells.r[cell])) + DIRECTIONS[side]
        outside = Cells(*np.unique(places, axis=0).T)
        index = self.grid.index_of(outside.q, outside.r)
        return replace(self, beyond=Beyond(outside, self.height[index], self.water_level[index]))

    @property
    def worth(self) -> Floats:
        """float64 (N,): the value of each cell's type and of its resource."""
        of_resource = np.array([*(each.value for each in self.game.resources), 0.0]).take(self.values("resource"))
        return np.array([kind.value for kind in self.types]).take(self.terrain) + of_resource

    @property
    def is_water(self) -> Mask:
        return np.array([kind.water for kind in self.types]).take(self.terrain)

    @cached_property
    def footing(self) -> Floats:
        """float64 (N,): the height that one stands at, which on water is not the sea floor."""
        return np.where(self.is_water, self.top, self.height).astype(np.float64)

    @cached_property
    def bounds(self) -> Bounds:
        return self.layout.bounds(self.cells.q, self.cells.r)

    @property
    def extent(self) -> Bounds:
        """What a picture of the whole map covers."""
        return self.frame or self.bounds

    def rescaled(self, layout: Layout, full_height: float) -> "HexMap":
        """Return the same ground on another layout of the same cells, and as tall as that height of white makes it."""
        hex_map = self if self.full_height in (None, full_height) else self._as_tall_as(full_height)
        relief = hex_map.relief
        return replace(
            hex_map,
            layout=layout,
            full_height=full_height,
            relief=relief and replace(relief, bounds=layout.box_of(relief.bounds, self.layout)),
            frame=self.frame and layout.box_of(self.frame, self.layout),
        )

    def _as_tall_as(self, full_height: float) -> "HexMap":
        # Heights are float32, so white arrives exactly only if its old height is taken as one too.
        was = float(np.float32(self.full_height))
        sea_level = np.float32(round(self.sea_level / was, 6) * full_height)

        def risen(heights: Floats) -> Floats:
            """No rounding may take a cell across the sea's level, or off it."""
            result = np.multiply(heights, full_height / was, dtype=np.float64).astype(np.float32)
            is_dry = heights > self.sea_level
            np.maximum(result, np.nextafter(sea_level, np.float32(np.inf)), out=result, where=is_dry)
            np.minimum(result, sea_level, out=result, where=~is_dry)
            result[heights == self.sea_level] = sea_level
            return result

        relief = self.relief
        beyond = self.beyond
        return replace(
            self,
            sea_level=float(sea_level),
            height=risen(self.height),
            lakes=risen(self.lakes) if self.has_lakes else self.lakes,
            relief=relief and replace(relief, heights=risen(relief.heights)),
            beyond=beyond and replace(beyond, height=risen(beyond.height)),
        )

    def stepped(self, step: float) -> "HexMap":
        """Return the map with heights rounded to multiples of `step`. Wet cells stay wet, and dry ones dry."""
        if not step:
            return self
        last_wet = np.floor(self.sea_level / step)

        def rounded(height: Floats) -> Floats:
            steps = np.rint(height.astype(np.float64) / step)
            return np.where(height <= self.sea_level, np.minimum(steps, last_wet), np.maximum(steps, last_wet + 1))

        steps = rounded(self.height)
        lakes = self.lakes
        beyond = self.beyond
        if self.has_lakes:
            brim = rounded(self.lakes)
            steps = np.where(self.lakes > NO_LAKE, np.minimum(steps, brim - 1), steps)
            lakes = (brim * step).astype(np.float32)
        if beyond:
            beyond = replace(beyond, height=(rounded(beyond.height) * step).astype(np.float32))
        height = (steps * step).astype(np.float32)
        unstepped = self.top if self.place else self.unstepped
        return replace(self, height=height, relief=None, lakes=lakes, beyond=beyond, unstepped=unstepped)


def as_shown(hex_map: HexMap, settings: MeshSettings) -> HexMap:
    """Return the map with the heights that the Full mesh has."""
    return hex_map.stepped(settings.in_style("height_step"))
