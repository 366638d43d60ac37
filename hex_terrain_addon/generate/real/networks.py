"""Tidying the links that real lines leave between cells. A network is (6, N), and alike from both ends of a link."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL, Cells
from ...grid.coordinates import back
from ...grid.regions import label_regions

_SHORTEST = 3  # cells, of a piece that joins nothing


def strengths(cells: Cells, start: Ints, end: Ints, weight: Floats | float) -> Floats:
    """Return the network of these steps' summed weights. Steps on or off the map are left out."""
    is_on_map = (start != NO_CELL) & (end != NO_CELL)
    start = start[is_on_map]
    end = end[is_on_map]
    weight = np.broadcast_to(weight, len(is_on_map))[is_on_map]
    side = (cells.neighbours[:, start] == end).argmax(axis=0)
    network = np.zeros((6, len(cells)))
    np.add.at(network, (side, start), weight)
    np.add.at(network, (back(side), end), weight)
    return network


def tidied(cells: Cells, strength: Floats) -> Mask:
    """Return the links without the smallest loops, the stubs and the scraps. What was joined stays joined."""
    links = _without_small_loops(cells, strength)
    around = cells.neighbours
    degree = links.sum(axis=0)
    is_stub = (degree == 1) & ~cells.is_rim & (links & (degree[around] > 2)).any(axis=0)
    links &= ~is_stub & ~is_stub[around]
    piece = label_regions(around, links[:3])
    return links & (np.bincount(piece)[piece] >= _SHORTEST)


def _without_small_loops(cells: Cells, strength: Floats) -> Mask:
    """Cut the weakest link of each triangle and each rhombus, which is never the only way between two cells."""
    side, cell = np.nonzero(strength[:3])
    rank = np.zeros((6, len(cells) + 1), np.int32)  # no two links have the same, and the last cell is for NO_CELL
    order = np.argsort(np.argsort(strength[side, cell], kind="stable")) + 1
    other = cells.neighbours[side, cell]
    rank[side, cell] = rank[back(side), other] = order
    around = np.column_stack((cells.neighbours, np.full(6, NO_CELL)))
    is_needless = np.zeros(len(cell), bool)
    for turns in ((1, -1), (-1, 1), (1, 0, -2), (-1, 0, 2), (2, 0, -1), (-2, 0, 1)):  # the other ways to its end
        at = cell
        weakest = np.full(len(cell), len(cell) + 1)
        for turn in turns:
            weakest = np.minimum(weakest, rank[(side + turn) % 6, at])
            at = around[(side + turn) % 6, at]
        is_needless |= weakest > order
    rank[side[is_needless], cell[is_needless]] = rank[back(side[is_needless]), other[is_needless]] = 0
    return rank[:, :-1] > 0
