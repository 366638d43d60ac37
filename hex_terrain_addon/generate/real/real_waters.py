"""Lakes and rivers where maps have them."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask, gather
from ...grid.cells import NO_CELL, Cells
from ...grid.flow import drainage, ends_of, spill_levels
from ...grid.regions import label_patches, label_regions
from ...map.waters import NO_LAKE, NO_RIVER
from ..from_heightmap.wet_cells import with_level_lakes
from ..ground import Ground
from ..waters import cut_by_rivers, ways_off_the_map
from .networks import strengths
from .overlay import Crossings

_MOSTLY_WATER, _SOME_WATER = 0.42, 0.12  # of a cell
_FURTHEST_JOIN = 4  # cells from a river's end to other water
_DAMMED = 0.04  # of the land's relief: water that would stand so deep on a river's end leaves by that end


def with_real_lakes(ground: Ground, share: Floats, neighbours: Ints) -> Ground:
    """Put lakes where that share (N,) of each cell is water, in place of those that the survey's level parts gave."""
    is_lake = share > _MOSTLY_WATER
    # A lake that is narrower than a cell still gets the cells that hold most of it.
    is_narrow = (share > _SOME_WATER) & ~gather(np.append(is_lake, False), neighbours).any(axis=0)
    wetter = (gather(np.pad(share, (0, 1)), neighbours) > share).sum(axis=0)
    is_lake |= is_narrow & (wetter <= 1)
    return with_level_lakes(ground, is_lake, neighbours)


def real_rivers(ground: Ground, steps: Crossings) -> tuple[Floats, Ints]:
    """Return the cells' heights and rivers (N,). Files draw rivers either way round, so the ground decides the flow."""
    cells = ground.cells
    own = np.arange(len(ground.cells))
    lakes = np.full_like(ground.height, NO_LAKE) if ground.lakes is None else ground.lakes
    is_sea = ground.height <= ground.scale.sea_level
    is_lake = lakes > NO_LAKE
    top = np.maximum(np.maximum(ground.height, lakes), np.float32(ground.scale.sea_level))
    bed = (
        top if ground.valleys is None else np.where(is_sea | is_lake, top, (top + np.minimum(ground.valleys, top)) / 2)
    )
    bed = np.maximum(bed, np.float32(ground.scale.sea_level))

    links = strengths(cells, steps.start, steps.end, 1.0) > 0
    is_open = is_lake | (links.sum(axis=0) == 1)  # a river may be drawn only as far as the shore
    links |= is_lake & gather(np.append(is_open, False), cells.neighbours)
    links |= is_open & gather(np.append(is_lake, False), cells.neighbours)
    is_exit = np.zeros(len(cells) + 1, bool)
    is_exit[np.maximum(steps.start, steps.end)[np.minimum(steps.start, steps.end) == NO_CELL]] = True
    is_exit = is_exit[:-1]
    links |= _joins(cells, links, bed, is_sea, is_exit)

    around = np.where(links, cells.neighbours, NO_CELL)
    is_outlet = _outlets(around, bed, is_sea, is_exit | (links.sum(axis=0) == 1))
    level = spill_levels(around, bed, is_outlet)
    downstream = np.where(is_outlet, own, drainage(around, level, is_outlet, np.ones(links.shape)))
    flows = _without_spurs(links.any(axis=0) & ~is_sea & ~is_lake, downstream, links, is_lake, is_exit)

    height = _running_downhill(cells, ground.height, lakes, downstream, flows, around)
    leaves = np.where(downstream == own, ways_off_the_map(cells), cells.neighbours == downstream)
    has_river = flows & ((downstream != own) | (is_exit & cells.is_rim))
    return height, np.where(has_river, leaves.argmax(axis=0), NO_RIVER).astype(np.int8)


def _lowest_of_each(piece: Ints, bed: Floats, among: Mask) -> Ints:
    order = np.flatnonzero(among)
    order = order[np.argsort(bed[order], kind="stable")]
    return order[np.unique(piece[order], return_index=True)[1]]


def _joins(cells: Cells, links: Mask, bed: Floats, is_sea: Mask, is_exit: Mask) -> Mask:
    """Return links (6, N) that take each river which ends on dry land on, down to water that is near."""
    piece = label_regions(cells.neighbours, links[:3] & (cells.neighbours[:3] != NO_CELL))
    is_water = links.sum(axis=0) > 0
    mouths = _lowest_of_each(piece, np.where(is_sea, -np.inf, bed), is_water)
    mouths = mouths[~is_sea[mouths] & ~is_exit[mouths]]
    is_outlet = is_sea | cells.is_rim
    downhill = drainage(
        cells.neighbours, spill_levels(cells.neighbours, bed, is_outlet), is_outlet, np.ones(links.shape)
    )
    way = [mouths]
    has_arrived = [np.zeros(len(mouths), bool)]
    for _ in range(_FURTHEST_JOIN):
        beside = cells.neighbours[:, way[-1]]
        is_goal = (beside != NO_CELL) & (is_sea[beside] | (is_water[beside] & (piece[beside] != piece[mouths])))
        is_goal &= bed[beside] <= bed[mouths]
        onward = np.where(
            is_goal.any(axis=0), beside[is_goal.argmax(axis=0), np.arange(len(mouths))], downhill[way[-1]]
        )
        way.append(np.where(has_arrived[-1], way[-1], onward))
        has_arrived.append(has_arrived[-1] | is_goal.any(axis=0))
    ways = np.array(way)[:, has_arrived[-1]]
    is_step = ways[1:] != ways[:-1]
    return strengths(cells, ways[:-1][is_step], ways[1:][is_step], 1.0) > 0


def _outlets(around: Ints, bed: Floats, is_sea: Mask, is_end: Mask) -> Mask:
    """Return where water leaves: the sea, or else each network's lowest end, and any end that lies beyond a divide."""
    piece = label_regions(around, around[:3] != NO_CELL)
    is_outlet = is_sea.copy()
    has_end = np.bincount(piece, is_end)[piece] > 0
    is_outlet[_lowest_of_each(piece, bed, (np.bincount(piece, is_sea)[piece] == 0) & (is_end | ~has_end))] = True
    level = spill_levels(around, bed, is_outlet)
    is_dammed = level - bed > _DAMMED * np.ptp(bed)
    pond = label_patches(around, is_dammed)
    is_lowest = np.zeros(len(bed), bool)
    is_lowest[_lowest_of_each(pond, bed, is_dammed)] = True
    return is_outlet | (is_lowest & is_end)


def _without_spurs(flows: Mask, downstream: Ints, links: Mask, is_lake: Mask, is_exit: Mask) -> Mask:
    """Drop the single cells that a bend leaves beside a river. No line starts in them, and nothing runs in."""
    is_moving = downstream != np.arange(len(flows))
    feeders = np.bincount(downstream, (flows | is_lake) & is_moving, len(flows))
    is_spur = (feeders == 0) & (feeders[downstream] > 1) & (links.sum(axis=0) > 1) & ~is_exit
    is_alone = (feeders == 0) & (ends_of(downstream) == np.arange(len(flows)))
    return flows & ~is_spur & ~is_alone


def _running_downhill(
    cells: Cells, height: Floats, lakes: Floats, downstream: Ints, flows: Mask, around: Ints
) -> Floats:
    """Silt up the hollows on the way, as far as their banks hold, and lower only what then still stands in the way."""
    is_outlet = downstream == np.arange(len(cells))
    top = np.maximum(height, lakes)
    banks = gather(np.append(np.where(flows, np.inf, top), np.float32(np.inf)), cells.neighbours).min(axis=0)
    silted = np.maximum(height, np.minimum(spill_levels(around, top, is_outlet), banks)).astype(np.float32)
    return cut_by_rivers(cells, np.where(flows, silted, height), lakes, downstream, flows)
