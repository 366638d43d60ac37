"""Valleys cut by running water, and slopes that crumble.

Water cuts in proportion to the slope and to the root of the area that it drains (the stream power law). It does so on
a coarse grid first and then on ever finer ones, so great valleys come out wide and their branches narrow.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..base import caches
from ..base.progress import EROSION, Progress, Steps
from ..grid.cells import NO_CELL
from ..grid.chance import chance
from ..grid.flow import Streams, drainage, spill_levels
from ..settings.map_stages import ErosionSettings
from .sampling import resized

_SIDES = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
_LENGTHS = np.sqrt((_SIDES**2).sum(axis=1)).astype(np.float32)
_COARSEST = 32
FEWEST_PIXELS = 256
_ROUNDS = 6
_CUTTING = 0.1
# Of the land's steepest tenth: the slope above which ground crumbles, at no and at full thermal erosion.
_TALUS = (2.0, 0.6)


@dataclass(frozen=True, eq=False)
class Erosion:
    """What is added to the heights, on its own grid. `key` tells from what it was worked out."""

    key: str
    change: NDArray

    def applied_to(self, values: NDArray, sea: float) -> NDArray:
        """A grid with fewer pixels than the change gains them. The coast stays where it is."""
        shape = max(values.shape, self.change.shape, key=np.prod)
        values = resized(values, shape)
        lowest = np.float32(sea) + (values - np.float32(sea)) * np.float32(0.1)
        return np.where(values > sea, np.maximum(values + resized(self.change, shape), lowest), values)


EROSIONS = caches.Recent[str, Erosion]()  # by key


def eroding(
    values: NDArray, aspect: float, sea: float, settings: ErosionSettings, fewest: int = FEWEST_PIXELS
) -> Steps[Erosion]:
    """`values` has no voids; `aspect` is its width over its depth on the ground."""
    side = min(max(*values.shape, fewest), settings.erosion_size)
    start = np.maximum(resized(values, _shape(side, aspect)), np.float32(sea))
    key = caches.key_of(start, sea, settings.seed, settings.hydraulic, settings.thermal)
    if (known := EROSIONS.recall(key)) is not None:
        return known
    sides = [side >> halvings for halvings in reversed(range(max(side // _COARSEST, 1).bit_length()))]
    change = np.zeros((2, 2), np.float32)
    done = 0
    work = _ROUNDS * sum(each**2 for each in sides)
    for each in sides:
        ground = resized(start, _shape(each, aspect))
        grid = _Grid(ground, sea, settings)
        height = grid.kept_dry(ground + resized(change, ground.shape))
        for number in range(_ROUNDS):
            yield Progress(EROSION, done / work, pixels=start.size)
            height = grid.kept_dry(grid.crumbled(grid.cut(height, number)))
            done = done + each**2
        change = height - ground
    return EROSIONS.keep(key, Erosion(key, change))


def _shape(side: int, aspect: float) -> tuple[int, int]:
    return max(round(side / max(aspect, 1)), 3), max(round(side * min(aspect, 1)), 3)


class _Grid:
    def __init__(self, ground: NDArray, sea: float, settings: ErosionSettings) -> None:
        self._settings = settings
        self._shape = ground.shape
        self._sea = np.float32(sea)
        rows, columns = ground.shape
        self._is_sea = ground <= self._sea
        # Water ends at the coast, so the open sea is left out.
        is_land = np.pad(~self._is_sea, 1)
        is_near = np.any([is_land[1 + y :, 1 + x :][:rows, :columns] for y, x in ((0, 0), *_SIDES)], axis=0)
        self._pixels = np.flatnonzero(is_near)
        padded = np.flatnonzero(np.pad(is_near, 1))
        place = np.full(is_land.size, NO_CELL)
        place[padded] = np.arange(len(padded))
        self._neighbours = np.array([place[padded + y * (columns + 2) + x] for y, x in _SIDES])
        self._is_outlet = ~is_land.ravel()[padded] | (self._neighbours == NO_CELL).any(axis=0)
        slopes = np.maximum(*map(np.abs, np.gradient(ground)))[~self._is_sea]
        steep = np.quantile(slopes, 0.9, method="lower") if len(slopes) else 0
        self._talus = np.float32(float(steep) * np.interp(settings.thermal, (0, 1), _TALUS))

    def kept_dry(self, height: NDArray) -> NDArray:
        return np.where(self._is_sea, self._sea, np.maximum(height, self._sea))

    def cut(self, height: NDArray, number: int) -> NDArray:
        if not self._settings.hydraulic or not len(self._pixels):
            return height
        result = height.copy()
        height = height.ravel()[self._pixels]
        # Chance in the choice of the way down keeps streams from following the grid's eight directions.
        luck = chance(self._settings.seed, number, self._pixels).astype(np.float32) + np.float32(0.2)
        ease = luck[self._neighbours]
        ease[1::2] /= _LENGTHS[1]
        level = spill_levels(self._neighbours, height, self._is_outlet)
        downstream = drainage(self._neighbours, level, self._is_outlet, ease)
        streams = Streams(downstream)
        # Nothing runs over a crest, so it keeps its height.
        power = _CUTTING * self._settings.hydraulic * (np.sqrt(streams.gathered(np.ones(len(height)))) - 1)
        # Each new height lies between the old one and the new one downstream.
        pull = power / (1 + power) * (height > height[downstream])
        result.put(self._pixels, streams.pulled(height * (1 - pull), pull))
        return result

    def crumbled(self, height: NDArray) -> NDArray:
        """What stands steeper than the talus slides onto the lower neighbour."""
        if not self._settings.thermal:
            return height
        height = height.copy()
        rows, columns = self._shape
        for (y, x), length in 2 * [*zip(_SIDES[:4], _LENGTHS[:4], strict=True)]:
            here = height[: rows - y, max(-x, 0) : columns - max(x, 0)]
            there = height[y:, max(x, 0) : columns - max(-x, 0)]
            slide = there - here
            most = self._talus * length
            slide -= np.minimum(np.maximum(slide, -most), most)
            slide *= np.float32(0.2)
            here += slide
            there -= slide
        return height
