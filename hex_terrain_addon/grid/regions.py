"""Which cells hang together."""

import numpy as np

from ..base.arrays import Ints, Mask


def label_regions(neighbours: Ints, joined: Mask) -> Ints:
    """Return the lowest index in each cell's region. `joined` (3, N) says which of the first three sides connect.

    Each round hangs every region on the lowest one that it touches, so few rounds are needed even for a maze.
    """
    label: Ints = np.arange(neighbours.shape[1], dtype=np.int32)
    first: Ints
    side, first = np.nonzero(joined)
    second = neighbours[side, first]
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
