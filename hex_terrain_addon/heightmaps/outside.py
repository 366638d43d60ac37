"""Which voids are holes in the ground, which are sea, and which are not part of the map at all."""

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import NO_CELL
from ..grid.regions import is_beside, label_regions
from .voids import fill_voids

_MOST_BLOCKS = 256  # along a side of the coarse grid on which it is decided
_LARGE = 0.005  # of the picture
_NEARLY_ALL = 0.8  # of a void's rim


def _blocks(grid: NDArray, size: int, operation: np.ufunc, dtype: type) -> NDArray:
    for axis in (0, 1):
        grid = operation.reduceat(grid, np.arange(0, grid.shape[axis], size), axis=axis, dtype=dtype)
    return grid


def _neighbours(shape: tuple[int, ...]) -> Ints:
    """(4, pixels): east, north, west and south."""
    index = np.pad(np.arange(shape[0] * shape[1]).reshape(shape), 1, constant_values=NO_CELL)
    return np.array([index[1:-1, 2:], index[2:, 1:-1], index[1:-1, :-2], index[:-2, 1:-1]]).reshape(4, -1)


def sea_and_outside(values: Floats, void: Mask, shore: tuple[float, float] | None) -> tuple[Mask, Mask]:
    """Two masks of pixels. Ground that comes within the `shore` values is a coast; without them there is none.

    A large void is sea where its rim is a coast. Elsewhere it is outside if it reaches the picture's edge.
    """
    size = -(-max(values.shape) // _MOST_BLOCKS)
    voids, pixels = (_blocks(each, size, np.add, np.int32) for each in (void, np.broadcast_to(True, void.shape)))
    is_void = (2 * voids > pixels).ravel()
    neighbours = _neighbours(voids.shape)
    region = label_regions(neighbours, is_void & np.append(is_void, False)[neighbours[:2]])
    is_large = is_void & (np.bincount(region)[region] >= max(_LARGE * len(region), 4))
    reaches_edge = np.bincount(region, (neighbours == NO_CELL).any(axis=0))[region] > 0
    is_sea = np.zeros_like(is_large)

    side, block = np.nonzero(is_large & ~np.append(is_void, True)[neighbours])
    if shore is not None and len(block):
        rim = neighbours[side, block]
        lowest = _blocks(values, size, np.fmin, np.float32).ravel()
        lowest = np.fmin(lowest[rim], lowest[block])
        is_coast = (shore[0] <= lowest) & (lowest <= shore[1])
        rims, coasts = (np.bincount(region[block], each, len(region))[region] for each in (None, is_coast))
        # A country has both a coast and a border, and each part of the void goes with the rim that is nearer.
        nearby = np.full(len(region), np.nan, np.float32)
        nearby[rim] = is_coast
        is_by_coast = fill_voids(nearby.reshape(voids.shape)).ravel() > 0.5
        is_mixed = reaches_edge & (coasts > (1 - _NEARLY_ALL) / 2 * rims)
        is_sea = is_large & ((coasts >= _NEARLY_ALL * rims) | (is_mixed & is_by_coast))

    def in_pixels(blocks: NDArray) -> Mask:
        """With the voids in the blocks around, which the ground partly fills."""
        grown = (blocks | (~is_large & is_beside(neighbours, blocks))).reshape(voids.shape)
        return void & grown.repeat(size, axis=0)[: len(void)].repeat(size, axis=1)[:, : void.shape[1]]

    sea = in_pixels(is_sea)
    return sea, in_pixels(is_large & reaches_edge & ~is_sea) & ~sea
