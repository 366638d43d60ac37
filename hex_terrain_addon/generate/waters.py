"""Where rivers run and lakes lie on new ground."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Mask, gather
from ..base.progress import RIVERS, Progress, Steps
from ..grid.cells import NO_CELL, Cells
from ..grid.chance import chance
from ..grid.flow import Streams, drainage, ends_of, strides
from ..map.waters import NO_LAKE, NO_RIVER, lake_levels
from ..settings.map_stages import TypeSettings, WaterSettings
from .ground import Ground
from .land import Land, Waters
from .types.type_rules import Survey

# With a land share set, lakes may take this much of the map, so the share holds whether or not they count as land.
_MOST_LAKES = 0.018
_FEWEST_DRAINED = 3
_SHORTEST_RIVER = 3
_GREAT_RIVERS = 0.035  # of the land
_TRENCH, _OVER_THE_SEA = 0.35, 0.05  # in cell sizes
_CLOSED_BASIN = 0.1  # of the map's relief


def draining(land: Land, settings: WaterSettings, climate: TypeSettings) -> Steps[Land]:
    """Add rivers and lakes to the land, in place of any that it has. The climate changes no height and no lake."""
    ground = land.ground
    joins = land.site.joins
    if ground.is_blank or not settings.rivers:
        return replace(land, drained=None)
    yield Progress(RIVERS)
    cells = joins.grid_of(ground.cells)
    leader = joins.leaders_of(ground.cells)
    basins = _basins(cells, ground, settings, keeps_land_share=land.site.settings.land_share is not None)
    area = basins.streams.gathered(np.ones(len(cells)))
    flows = basins.largest(area, settings.river_share)
    height = basins.height
    if ground.real is not None:
        height = cut_by_rivers(cells, height, basins.lakes, basins.downstream, flows)
    elif ground.has_valleys:
        height = _sunken(cells, basins, area, ground.scale.sea_level)
    waters = Waters(height[leader], np.full(len(cells), NO_RIVER, np.int8), basins.lakes[leader])

    if climate.biomes:
        runoff, is_ice = Survey(replace(land, drained=waters), climate).runoff()
        flows = _fed_by_rain(basins, runoff, is_ice, settings.river_share, flows if ground.real is not None else None)

    own = np.arange(len(cells))
    leaves = np.where(basins.downstream == own, ways_off_the_map(cells), cells.neighbours == basins.downstream)
    rivers: Ints = np.where(flows & ~basins.is_sink, leaves.argmax(axis=0), NO_RIVER).astype(np.int8)
    if joins.is_symmetric:
        rivers = joins.symmetric_rivers(ground.cells, rivers, ~basins.is_land)
    return replace(land, drained=replace(waters, rivers=rivers))


@dataclass(frozen=True, eq=False)
class _Basins:
    """Arrays are (N,). `height` is the ground once its shallow hollows have silted up."""

    height: Floats
    lakes: Floats
    downstream: Ints
    is_sea: Mask
    is_sink: Mask

    @cached_property
    def streams(self) -> Streams:
        return Streams(self.downstream)

    @cached_property
    def is_land(self) -> Mask:
        return ~self.is_sea & (self.lakes == NO_LAKE)

    def largest(self, water: Floats, share: float) -> Mask:
        """Return about this share of the land: the cells that carry the most water."""
        least = np.quantile(water[self.is_land], 1 - share, method="lower") if self.is_land.any() else 0
        return self.long_enough(self.is_land & (water > max(least, _FEWEST_DRAINED - 1)))

    def long_enough(self, flows: Mask) -> Mask:
        return flows & (np.bincount(self._mouths, flows, len(flows))[self._mouths] >= _SHORTEST_RIVER)

    @cached_property
    def _mouths(self) -> Ints:
        """The last cell on land, on the way down from each."""
        return ends_of(np.where(self.is_sea[self.downstream], np.arange(len(self.downstream)), self.downstream))


def _basins(cells: Cells, ground: Ground, settings: WaterSettings, *, keeps_land_share: bool) -> _Basins:
    height = ground.height
    is_sea = height <= ground.scale.sea_level
    bed = _bed_of(ground, is_sea)
    level, is_outlet = lake_levels(cells, bed, is_sea)
    is_sink = np.zeros_like(is_sea)
    if ground.real is None:
        height, lakes = _filled(height, level, settings.lake_depth, keeps_land_share=keeps_land_share)
    else:  # a survey shows its own lakes
        lakes = np.full_like(height, NO_LAKE) if ground.lakes is None else ground.lakes
        is_sink = _sinks(cells, bed, level) & ~is_sea
        if is_sink.any():
            level, is_outlet = lake_levels(cells, bed, is_sea | is_sink)
    ease = 0.5 + chance(settings.seed, cells.q, cells.r, np.arange(6)[:, None])
    downstream = np.where(is_sea | is_sink, np.arange(len(cells)), drainage(cells.neighbours, level, is_outlet, ease))
    return _Basins(height, lakes, downstream, is_sea, is_sink)


def _fed_by_rain(basins: _Basins, runoff: Floats, is_ice: Mask, share: float, possible: Mask | None) -> Mask:
    """Return the cells that carry the most rain, and whose river runs all the way down."""
    flows = basins.largest(basins.streams.gathered(runoff * ~is_ice), share) & ~is_ice
    if possible is not None:
        flows &= possible
    return basins.long_enough(flows & ~_upstream_of(basins.is_land & ~flows, basins.downstream))


def _upstream_of(is_marked: Mask, downstream: Ints) -> Mask:
    """Return the marked cells, and all whose water runs through one."""
    for ahead in strides(downstream):
        is_marked = is_marked | is_marked[ahead]
    return is_marked


def _sunken(cells: Cells, basins: _Basins, area: Floats, sea_level: float) -> Floats:
    """Return the heights with a trench for each great river, as deep as the sea and the lakes allow."""
    is_great = basins.largest(area, _GREAT_RIVERS)
    lowest = np.minimum(basins.height, np.float32(sea_level + _OVER_THE_SEA))
    lowered = np.where(is_great, np.maximum(basins.height - np.float32(_TRENCH), lowest), basins.height)
    return cut_by_rivers(cells, lowered, basins.lakes, basins.downstream, is_great)


def _bed_of(ground: Ground, is_sea: Mask) -> Floats:
    """Return (N,): the height at which water crosses each cell. A gorge is far below its cell's average."""
    bed = ground.height
    if ground.real is not None and ground.valleys is not None and not is_sea.all():
        lowest_land = ground.height[~is_sea].min()
        on_land = np.clip(ground.valleys, lowest_land if is_sea.any() else -np.inf, ground.height)
        bed = np.where(is_sea, ground.height, on_land)
    return bed if ground.lakes is None else np.maximum(bed, ground.lakes)


def _filled(height: Floats, level: Floats, shallow: float, *, keeps_land_share: bool) -> tuple[Floats, Floats]:
    """Return the heights and the lakes, once hollows hold water up to `level`, or silt where they are `shallow`."""
    depth = level - height
    if keeps_land_share:
        shallow = max(shallow, np.sort(depth)[-1 - int(_MOST_LAKES * len(height))])
    is_lake = depth > shallow
    return np.where(is_lake, height, level), np.where(is_lake, level, np.float32(NO_LAKE))


def _sinks(cells: Cells, bed: Floats, level: Floats) -> Mask:
    """Return the lowest cells of basins that are too deep for any river to leave them."""
    is_pit = bed <= gather(np.append(bed, np.float32(np.inf)), cells.neighbours).min(axis=0)
    return is_pit & (level - bed > _CLOSED_BASIN * np.ptp(level))


def cut_by_rivers(cells: Cells, height: Floats, lakes: Floats, downstream: Ints, flows: Mask) -> Floats:
    """Lower each river's cell to the lowest upstream of it, but not below a lake that it has yet to reach."""
    least = gather(np.append(lakes, np.float32(NO_LAKE)), cells.neighbours).max(axis=0)
    for ahead in strides(downstream):
        least = np.maximum(least, least[ahead])
    carriers = np.flatnonzero(flows | (lakes > NO_LAKE))
    surface = np.maximum(np.maximum(height, lakes), least)
    for ahead in strides(downstream):
        np.minimum.at(surface, ahead[carriers], surface[carriers])
    return np.where(flows, surface, height)


def ways_off_the_map(cells: Cells) -> Ints:
    """(6, N): highest for the open side that points most squarely outwards."""
    is_open = (cells.neighbours == NO_CELL).astype(np.int8)
    return is_open * (1 + np.roll(is_open, 1, axis=0) + np.roll(is_open, -1, axis=0))
