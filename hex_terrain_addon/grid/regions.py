"""Which cells hang together."""

import numpy as np

from ..base.arrays import Ints, Mask


def label_regions(neighbours: Ints, joined: Mask) -> Ints:
    """Return the lowest index in each cell's region. `joined` (3, N) says which of the first three sides connect."""
    side, first = np.nonzero(joined)
    return label_linked(neighbours.shape[1], first, neighbours[side, first])


def label_linked(count: int, first: Ints, second: Ints) -> Ints:
    """Return (count,): the lowest index that each is linked to, by the links (L,) from `first` to `second`.

    Each round hangs every region on the lowest one that it touches, so few rounds are needed even for a maze.
    """
    label: Ints = np.arange(count, dtype=np.int32)
    while len(first):
        np.minimum.at(label, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(label, above := label.take(label)):
            label = above
        first, second = label.take(first), label.take(second)
        apart = first != second
        first, second = first[apart], second[apart]
    return label


def label_patches(neighbours: Ints, inside: Mask) -> Ints:
    """Label the regions that the `inside` cells form. Each other cell is a region of its own."""
    return label_regions(neighbours, inside & np.append(inside, False)[neighbours[:3]])


def is_beside(neighbours: Ints, marked: Mask) -> Mask:
    """Return for each column of the (sides, cells) `neighbours` whether one of them is marked."""
    return np.logical_or.reduce(np.append(marked, False)[neighbours])  # the last answers for NO_CELL
