"""The patches of a picture: pixels of one value that hang together by their sides."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints
from ..grid.regions import label_linked


def edge_of(grid: NDArray) -> NDArray:
    """Return the pixels along the four edges of a (rows, columns, ...) grid, in one line."""
    return np.concatenate((grid[0], grid[-1], grid[:, 0], grid[:, -1]))


class Patches:
    """`labels` is (rows, columns): each pixel's patch, from 0 up to `count`. Other arrays are (count,)."""

    def __init__(self, grid: NDArray) -> None:
        # There are far fewer runs along the rows than pixels, so it is the runs that are linked.
        starts_run = np.ones(grid.shape, bool)
        starts_run[:, 1:] = grid[:, 1:] != grid[:, :-1]
        run = np.cumsum(starts_run, dtype=np.int32).reshape(grid.shape) - 1
        is_link = (grid[1:] == grid[:-1]) & (starts_run[1:] | starts_run[:-1])
        first_run = label_linked(int(run[-1, -1]) + 1, run[1:][is_link], run[:-1][is_link])
        is_first = first_run == np.arange(len(first_run))
        self.count = int(is_first.sum())
        self.labels: Ints = (np.cumsum(is_first, dtype=np.int32) - 1)[first_run][run]
        self.values: NDArray = grid[starts_run][is_first]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels.ravel(), minlength=self.count)

    @cached_property
    def edge_shares(self) -> Floats:
        """How much of the picture's edge each patch holds."""
        edge = edge_of(self.labels)
        return np.bincount(edge, minlength=self.count) / len(edge)

    def rims(self, is_wanted: NDArray) -> tuple[Ints, Ints]:
        """Return two flat indices (R,) for each side of a pixel on a wanted patch's rim: inside it, and outside."""
        inside = []
        outside = []
        labels = self.labels.ravel()
        columns = self.labels.shape[1]
        pixel = np.flatnonzero(is_wanted[labels])
        column = pixel % columns
        has_neighbour_at = (
            (1, column < columns - 1),
            (-1, column > 0),
            (columns, pixel < len(labels) - columns),
            (-columns, pixel >= columns),
        )
        for step, has_neighbour in has_neighbour_at:
            own = pixel[has_neighbour]
            own = own[labels[own] != labels[own + step]]
            inside.append(own)
            outside.append(own + step)
        return np.concatenate(inside), np.concatenate(outside)

    def counts(self, pixels: Ints) -> Ints:
        """Return how many of these flat indices lie in each patch."""
        return np.bincount(self.labels.ravel()[pixels], minlength=self.count)

    def means(self, pixels: Ints, amounts: NDArray) -> Floats:
        """Return each patch's mean of the `amounts` (P,) at the flat indices `pixels` (P,), or 0 where it has none."""
        return np.bincount(self.labels.ravel()[pixels], amounts, self.count) / np.maximum(self.counts(pixels), 1)
