"""What walls and closed cells enclose, and whether another layout encloses the same."""

import numpy as np

from ...base.arrays import Ints, Mask
from ...grid.cells import NO_CELL
from ...grid.regions import is_beside, label_regions
from ..edits import LayeredMap
from ..fields import Domain
from ..terrain_types import UNPAINTED

NO_ROOM = -1


def is_painted_shut(layers: LayeredMap) -> Mask:
    """Return (N,): the cells that were painted with a type that no path enters."""
    painted = layers.edits["painted"]
    is_impassable = np.array([not kind.passable for kind in layers.generated.types])
    return (painted != UNPAINTED) & is_impassable[painted]


def _is_shut(layers: LayeredMap) -> Mask:
    return layers.edits["blocked"] | is_painted_shut(layers)


def _edge_bits(layers: LayeredMap) -> Ints:
    bits = np.zeros(layers.edits.count, np.uint8)
    for each in layers.edits.game.marks(Domain.EDGE):
        bits |= layers.edits[each.name]
    return bits


def has_barriers(layers: LayeredMap) -> bool:
    return bool(_is_shut(layers).any() or _edge_bits(layers).any())


def rooms_of(layers: LayeredMap, is_shut: Mask | None = None) -> Ints:
    """Return (N,): a label for each stretch of cells that no edge and no shut cell parts. A shut cell has NO_ROOM."""
    is_shut = _is_shut(layers) if is_shut is None else is_shut
    ahead = layers.generated.grid.neighbours[:3]
    has_edge = _edge_bits(layers) >> np.arange(3, dtype=np.uint8)[:, None] & 1 > 0
    is_open = (ahead != NO_CELL) & ~has_edge & ~is_shut & ~is_shut[ahead]
    return np.where(is_shut, NO_ROOM, label_regions(ahead, is_open))


class MovedRooms:
    """`source` has for each cell of the map `after` the cell that it shows of the map `before`, or NO_CELL."""

    def __init__(self, before: LayeredMap, after: LayeredMap, source: Ints) -> None:
        self._before = before
        self._old = rooms_of(before)
        self.new = rooms_of(after)
        was_in = np.append(self._old, np.int32(NO_ROOM))[source]
        votes = np.column_stack((was_in, self.new))[(was_in != NO_ROOM) & (self.new != NO_ROOM)]
        pairs, counts = np.unique(votes, axis=0, return_counts=True)
        old, new = pairs[np.argsort(counts, kind="stable")].T
        self._becomes = np.full(len(self._old) + 1, NO_ROOM)  # the last answers for NO_ROOM
        self._becomes[old] = new  # the last of several stays, which is the one with most of its cells

    def of_old(self, cells: Ints) -> Ints:
        """Return the new room that each of these old cells belongs in."""
        return self._becomes[self._old[cells]]

    @property
    def breached(self) -> Mask:
        """bool (old cells,): those by the walls of a room that is gone, or that has opened into a larger one."""
        rooms, sizes = np.unique(self._old[self._old != NO_ROOM], return_counts=True)
        rooms = rooms[np.argsort(-sizes, kind="stable")]
        places, largest = np.unique(self._becomes[rooms], return_index=True)
        is_intact = np.isin(self._old, rooms[largest[places != NO_ROOM]])
        by_shut = is_beside(self._before.generated.grid.neighbours, self._old == NO_ROOM)
        return (self._old != NO_ROOM) & ~is_intact & (by_shut | (_edge_bits(self._before) > 0))
