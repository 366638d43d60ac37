"""Choosing the tops that spend a number of triangles best.

From most to fewest, what goes is: the rings that stand for terraces and bevels, the floor of open water, the lowest
walls, the hexagons of the gentlest land, and last the centres that their neighbours tell best.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, Mask, gather, in_order
from ...grid.cells import NO_CELL
from ...grid.chance import chance
from ...map.hex_map import HexMap
from ..look.coasts import lapping_levels
from ..tiles import Tiles
from .corners import Corners
from .lattice import Lattice
from .tops import MOST_RINGS, Tops

_CLOSE_ENOUGH = 0.004
_TRIES = 12
_LEEWAY = 0.1  # in cell sizes: how far a welded top may miss its cell's height
_UNDER_THE_WATER = 0.004  # in cell sizes: a face that lay in the water's own plane would flicker
_MOST_MISSING = 0.02  # the share of the land that may miss by more
_UNSEEN, _ON_THE_COAST = 0.1, 3.0  # how much a height counts under water, and where it meets the land
# Asked for nearly its own least, the lattice stops further above that, and leaves the rest to `collapse.py`.
_NEAR_THE_LEAST, _ROOM_TO_COLLAPSE = 1.1, 1.4
_AHEAD, _BEHIND = [1, 2, 0], [2, 0, 1]  # the slots beside each, round a corner
OF_A_HEXAGON = 4  # triangles


@dataclass(frozen=True, eq=False)
class Shape:
    """What a style's ground is like at Full. Arrays of corners are (6, N)."""

    height: Floats
    corners: Floats | None = None  # if it is one curved surface
    seam_points: Callable[[Ints, Ints], Floats] | None = None  # for sides and cells: (M, S, 3), between the corners
    shoulders: Callable[[], tuple[Floats, float]] | None = None  # where a top's rim falls to, and the top's size
    bevel: float = 0.0


class Ladder:
    """A mesh with no walls under its seams `has_low_seams`, so that the walls of the next one hide any step.

    Unless it `shows_all`, the floor of open water counts as hidden.
    """

    def __init__(
        self,
        hex_map: HexMap,
        tiles: Tiles,
        shape: Shape,
        is_wet: Mask,
        *,
        is_closed: bool = False,
        has_low_seams: bool = False,
        shows_all: bool = False,
    ) -> None:
        self._map = hex_map
        self._tiles = tiles
        self._shape = shape
        self._is_wet = is_wet
        self._is_closed = is_closed
        self._has_low_seams = has_low_seams
        self._corners = Corners(hex_map.cells)
        self._count = len(tiles)
        self._size = np.float32(hex_map.layout.cell_size)
        self._is_coast = self._beside(is_wet) & self._beside(~is_wet)
        self._is_seen = ~is_wet | self._is_coast | shows_all

    def _beside(self, which: Mask) -> Mask:
        """Return these cells and their neighbours."""
        return which | gather(np.append(which, np.False_), self._map.cells.neighbours).any(axis=0)

    def tops(self, target: int) -> Tops:
        """Return the best tops of at most that many triangles, or else those from which to collapse further."""
        can_all_be_hexagons = target > OF_A_HEXAGON * np.count_nonzero(self._is_seen)
        hexagons = self._all_hexagons(target) if can_all_be_hexagons else None
        if hexagons is not None:
            return hexagons
        lattice = self.centres()
        return self._some_hexagons(lattice, target) or self._fewer_centres(lattice, target)

    def _all_hexagons(self, target: int) -> Tops | None:
        """Return tops on which every cell that is seen is a hexagon, or None if those take too many triangles."""
        walled = self._with(self._is_seen)
        if walled.triangles <= target:
            return self._with_more(walled, target)
        spare_centres = (walled.triangles - target + 1) // 2  # each that goes saves two triangles
        if spare_centres <= self._floor.most:
            return replace(walled, slides=self._floor.slides(spare_centres))
        is_curved = self._shape.corners is not None  # and so has no walls to weld
        return None if is_curved else self._welded(self._on_bare_floor(walled), target)

    def _with_more(self, walled: Tops, target: int) -> Tops:
        """Spend what is left on the floor of open water, the shallowest first, and then on rings."""
        hidden = np.flatnonzero(~self._is_seen)
        whole = self._with(np.ones(self._count, bool)) if len(hidden) else walled
        if whole.triangles <= target:
            return self._ringed(whole, target)
        order: Ints = hidden[np.argsort(-self._shape.height[hidden])]
        return _best(target, walled, whole, len(order), lambda count: self._with(_and(self._is_seen, order[:count])))

    def _some_hexagons(self, lattice: Tops, target: int) -> Tops | None:
        """Return hexagons on the steepest land and centres elsewhere, or None if even the centres are too many."""
        open_water = np.count_nonzero(~self._is_seen)
        if lattice.triangles - 2 * open_water >= target:
            return None
        fewest = self._on_bare_floor(lattice)
        if fewest.triangles > target:
            return None
        order = self._by_relief()
        nothing = np.zeros(self._count, bool)

        def with_hexagons(count: int) -> Tops:
            return self._on_bare_floor(self._with(_and(nothing, order[:count])))

        return _best(target, fewest, self._on_bare_floor(self._with(self._is_seen)), len(order), with_hexagons)

    def _fewer_centres(self, lattice: Tops, target: int) -> Tops:
        """Leave out the centres that their neighbours tell best. Those on the rim, the coast and lakes stay."""
        weight = np.where(self._is_wet, np.float32(_UNSEEN), np.float32(1))
        is_lake = self._is_wet & (self._map.lakes > self._map.sea_level)
        is_kept = self._map.cells.is_rim | self._is_coast | is_lake
        centres = Lattice(self._map.cells, self._shape.height, weight, is_kept)
        least = lattice.triangles - 2 * centres.most
        aim = target
        if target < _NEAR_THE_LEAST * least:
            aim = max(target, min(int(least * _ROOM_TO_COLLAPSE), lattice.triangles))
        return replace(lattice, slides=centres.slides((lattice.triangles - aim + 1) // 2))

    def centres(self) -> Tops:
        return self._with(np.zeros(self._count, bool))

    def all_welded(self) -> Tops:
        whole = self._with(np.ones(self._count, bool))
        return whole if self._shape.corners is not None else self._weld(whole, self._gaps(whole), np.inf)

    @cached_property
    def _floor(self) -> Lattice:
        """The centres of the open water, which can go without being missed."""
        is_kept = self._beside(self._is_seen) | self._map.cells.is_rim
        return Lattice(self._map.cells, self._shape.height, np.ones(self._count, np.float32), is_kept)

    @cached_property
    def _bare_floor(self) -> Ints:
        return self._floor.slides(self._floor.most)

    def _on_bare_floor(self, tops: Tops) -> Tops:
        return tops if self._is_seen.all() else replace(tops, slides=self._bare_floor)

    @cached_property
    def _z(self) -> Floats:
        """(3, K): the heights at the corners when every cell is whole."""
        if (own := self._shape.corners) is None:
            return self._corners.around(self._shape.height, np.nan)
        z = self._corners.in_slots(own, np.nan)
        return np.where(np.isnan(z), z, np.fmax.reduce(z))

    def _with(self, is_whole: Mask, z: Floats | None = None) -> Tops:
        own = np.where(self._corners.around(is_whole, 0), self._z if z is None else z, np.float32(np.nan))
        has_centre = is_whole & (self._shape.corners is not None)
        rings = np.zeros(self._count, np.int8)
        return Tops(
            self._tiles, self._corners, self._shape.height, is_whole, self._with_outline(own), has_centre, rings,
            is_closed=self._is_closed,
        )  # fmt: skip

    def _with_outline(self, z: Floats) -> Floats:
        """Fill in the slots beyond the map's edge."""
        rim = np.flatnonzero(self._corners.is_rim)
        is_outside = self._corners.cells[:, rim] == NO_CELL
        lowest = np.asarray(np.fmin.reduce(np.where(is_outside, np.nan, z[:, rim])))
        mean: Floats = np.nanmean(self._z[:, rim], axis=0)
        outline: Floats = np.where(np.isnan(lowest), mean, lowest)
        if self._shape.corners is not None:
            outline = np.fmax.reduce(self._z[:, rim])
        elif self._has_low_seams:
            outline = np.where(np.isnan(self._seams), outline, np.fmin(self._seams, lowest))
        z[:, rim] = np.where(is_outside, outline, z[:, rim])
        return z

    @cached_property
    def _seams(self) -> Floats:
        """For each corner on the rim, NaN or a height that no mesh across the seam can be under."""
        rim = np.flatnonzero(self._map.cells.is_rim)
        beside = self._map.heights_beside(rim)
        own = self._shape.height[rim]
        goes_on = ~np.isnan(beside) & (self._map.cells.neighbours[:, rim] == NO_CELL)
        lowest = np.fmin(own, np.fmin(beside, np.roll(beside, 1, axis=0))) - np.float32(self._shape.bevel)
        result = np.full(len(self._corners.is_rim), np.nan, np.float32)
        on_seam = goes_on | np.roll(goes_on, 1, axis=0)
        result[self._corners.of_cell[:, rim][on_seam]] = lowest[on_seam]
        return result[self._corners.is_rim]

    @cached_property
    def _level(self) -> Floats:
        """(K,): the level of the water at each corner, or minus infinity."""
        return self._corners.around(np.where(self._is_wet, self._map.water_level, -np.inf), -np.inf).max(axis=0)

    @cached_property
    def _weight(self) -> Floats:
        """(K,): how much a wall at each corner is seen. Chance spreads the walls of one height evenly."""
        is_dry = self._corners.around(~self._is_wet, 0).any(axis=0)
        weight = np.where(is_dry, np.where(np.isfinite(self._level), _ON_THE_COAST, 1), _UNSEEN)
        return (weight * (1 + 0.01 * chance(np.arange(len(weight))))).astype(np.float32)

    def _by_relief(self) -> Ints:
        """Return the cells that are seen, those with the highest walls first."""
        if self._shape.corners is None:
            harm = (np.fmax.reduce(self._z) - np.fmin.reduce(self._z)) * self._weight
        else:
            harm = np.abs(
                np.fmax.reduce(self._z) - np.nanmean(self._corners.around(self._shape.height, np.nan), axis=0)
            )
        seen = np.flatnonzero(self._is_seen)
        return seen[np.argsort(-harm[self._corners.of_cell[:, seen]].max(axis=0), kind="stable")]

    def _ringed(self, whole: Tops, target: int) -> Tops:
        if self._shape.shoulders is None or target - whole.triangles < 12:
            return whole
        corner, inner = self._shape.shoulders()
        harm = np.abs(corner - self._shape.height).sum(axis=0) * np.where(self._is_wet, _UNSEEN, 1)
        order = np.argsort(-harm, kind="stable")[: np.count_nonzero(harm)]
        z = self._corners.in_slots(corner, np.nan)
        is_wet = self._corners.around(self._is_wet, 0)
        z = np.where(is_wet, np.minimum(z, self._level), np.maximum(z, np.minimum(self._level, self._z)))

        def ringed(count: int) -> Tops:
            rings = np.bincount(np.resize(order, count), minlength=self._count)
            own = np.where(self._corners.around(rings > 0, 0), z, self._z)
            return replace(self._with(whole.is_whole, own), rings=rings, inner=inner)

        most = min(MOST_RINGS * len(order), (target - whole.triangles) // 6 + 1)
        return _best(target, whole, ringed(most), most, ringed)

    def _welded(self, walled: Tops, target: int) -> Tops | None:
        """Weld the lowest walls. Return None if that cannot save enough, or leaves too many cells at a wrong height."""
        gaps = in_order(*(by_slot := self._gaps(walled)))
        # Of three heights, the first two to be welded save one triangle, and the last saves two.
        has_three = (gaps[0] > 0) & np.isfinite(gaps[1]) & ~self._corners.is_rim
        last = np.where(np.isfinite(gaps[1]), gaps[1], gaps[0])
        pool = np.concatenate((gaps[0][has_three],) * (1 + self._is_closed) + (last, last[~self._corners.is_rim]))
        pool = pool[(pool > 0) & np.isfinite(pool)]
        centres = 0
        for _ in range(2):
            nth = min(walled.triangles - target + 2 * centres, len(pool)) - 1
            tops = self._weld(walled, by_slot, np.partition(pool, nth)[nth] if len(pool) else 0)
            miss = self._misses(tops)
            centres = int((miss > _LEEWAY * self._size).sum())
            if (spare := (target - tops.triangles) // 2) >= centres:
                break
        if spare < max(centres - _MOST_MISSING * np.count_nonzero(~self._is_wet), 0):
            return None
        worst = np.argpartition(-miss, min(spare, self._count - 1))[:spare]
        return replace(tops, has_centre=_and(tops.has_centre, worst[tops.is_whole[worst]]))

    def _gaps(self, tops: Tops) -> Floats:
        """Return (3, K): the weighed difference between each slot and the next."""
        z = np.where(self._corners.cells == NO_CELL, np.float32(np.nan), tops.z)
        return np.abs(z - z[_AHEAD]) * self._weight

    def _weld(self, tops: Tops, gaps: Floats, highest: float) -> Tops:
        """Join the slots whose `gaps` (3, K) are at most `highest`."""
        joins = gaps <= highest  # of each slot with the next
        is_one = joins.sum(axis=0) >= 2  # two joins at a corner make the third
        joins |= is_one
        z = _joined_heights(tops.z, joins, is_level=~(gaps.max(axis=0) > 0))
        z = self._keeping_shores(z, joins)
        z = self._bringing_centres_back(z, is_one)
        return replace(tops, z=self._with_outline(z))

    def _keeping_shores(self, z: Floats, joins: Mask) -> Floats:
        """Take (3, K). Land that is welded to a sea floor ends just under the water, and other land stays over it."""
        is_wet = self._corners.around(self._is_wet, 0)
        joins_behind = joins[_BEHIND]

        def is_welded_to(which: Mask) -> Mask:
            return which | (joins & which[_AHEAD]) | (joins_behind & which[_BEHIND])

        is_moved = (joins | joins_behind) & is_welded_to(~is_wet)
        shore = self._level - _UNDER_THE_WATER * self._size
        return np.where(is_moved, np.where(is_welded_to(is_wet), shore, np.maximum(z, self._level)), z)

    def _bringing_centres_back(self, z: Floats, is_one: Mask) -> Floats:
        """Take z (3, K), and the corners (K,) that have one height. Move those, where a top has left its cell's height.

        A top's middle lies between its first and its fourth corner. Each corner is one of those for just one cell, so
        that cell may move it.
        """
        ends = self._corners.of_cell[[0, 3]]
        is_free = (is_one & np.isinf(self._level))[ends]
        miss = self._shape.height - (z[0, ends[0]] + z[1, ends[1]]) / 2
        allowed = 0.8 * _LEEWAY * self._size
        miss -= np.clip(miss, -allowed, allowed)
        shift = np.zeros(z.shape[1], np.float32)
        shift[ends] = np.where(is_free, 2 * miss / np.maximum(is_free.sum(axis=0), 1), 0)
        lowest_dry = np.float32(self._map.sea_level + 0.01 * self._size) if self._is_wet.any() else -np.inf
        return np.where(shift != 0, np.maximum(z + shift, np.fmin(z, lowest_dry)), z)

    def _misses(self, tops: Tops) -> Floats:
        """Return how far each top is from its cell's height at the centre. One that is awash is infinitely far."""
        middle = tops.middles()
        miss = np.abs(middle - self._shape.height) * np.where(self._is_wet, _UNSEEN, 1)
        above = middle - lapping_levels(self._map)
        is_awash = self._is_coast & (np.where(self._is_wet, -above, above) < 1e-3 * self._size)
        return np.where(is_awash & (middle != self._shape.height), np.inf, miss)


def _joined_heights(z: Floats, joins: Mask, *, is_level: Mask) -> Floats:
    """Take (3, K), and give the slots that are joined their mean. A corner (K,) that `is_level` keeps its height."""
    known = np.nan_to_num(z)
    z = np.where(joins, (known + known[_AHEAD]) / 2, z)
    z = np.where(joins[_BEHIND], (known + known[_BEHIND]) / 2, z)
    return np.where(joins.all(axis=0), np.where(is_level, known[0], known.mean(axis=0)), z)


def _and(mask: Mask, more: Ints) -> Mask:
    mask = mask.copy()
    mask[more] = True
    return mask


def _best(target: int, fewest: Tops, most: Tops, steps: int, make: Callable[[int], Tops]) -> Tops:
    """Search from `fewest`, at step 0, to `most`, at the last step, for the most triangles that keep to the target."""
    low, high = 0, steps
    if most.triangles <= target:
        return most
    for _ in range(_TRIES):
        if high - low < 2 or fewest.triangles >= target * (1 - _CLOSE_ENOUGH):
            break
        share = (target * (1 - _CLOSE_ENOUGH / 2) - fewest.triangles) / (most.triangles - fewest.triangles)
        tried = make(step := int(np.clip(low + share * (high - low), low + 1, high - 1)))
        if tried.triangles <= target:
            low = step
            fewest = tried
        else:
            high = step
            most = tried
    return fewest
