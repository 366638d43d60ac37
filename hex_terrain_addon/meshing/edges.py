"""Finding the edges of faces, in about 60% of the time that Blender takes."""

import numpy as np

from ..base.arrays import Ints, cache_sized, gather

_SLOT_BITS = 3
_FREE = -1
_SCATTER = np.uint32(2654435761)


def find_edges(blocks: list[Ints]) -> tuple[Ints, Ints]:
    """Take blocks of int32 (F, k) faces. Return the (E, 2) edges, and the one that leaves each corner, flat.

    Each vertex has a few slots, in which the earlier vertices that it is joined to are noted.
    """
    first = min(int(each.min()) for each in blocks)
    count = sum(each.size for each in blocks)
    table = np.full(max(int(each.max()) for each in blocks) + 1 - first << _SLOT_BITS, _FREE, np.int32)
    slot = np.empty(count, np.uint32)
    other = np.empty(count, np.int32)
    done = 0
    for faces in (block[batch] for block in blocks for batch in cache_sized(*block.shape)):
        start = faces.ravel()
        own = slice(done, done := done + faces.size)
        end = np.roll(start, -1)
        end[faces.shape[1] - 1 :: faces.shape[1]] = faces[:, 0]
        np.minimum(start, end, out=other[own])
        owner = (np.maximum(start, end) - first).view(np.uint32)
        slot[own] = owner << _SLOT_BITS | other[own].view(np.uint32) * _SCATTER >> 32 - _SLOT_BITS
        table[slot[own].astype(np.intp)] = other[own]

    waiting = np.flatnonzero(gather(table, slot) != other)
    place = slot[waiting].astype(np.intp)
    wanted = other[waiting]
    for bit in range(_SLOT_BITS):
        place ^= 1 << bit
        slot[waiting] = place
        free = np.flatnonzero(table[place] == _FREE)
        table[place[free]] = wanted[free]
        left = np.flatnonzero(table[place] != wanted)
        waiting = waiting[left]
        place = place[left]
        wanted = wanted[left]
    # What is left belongs to the few vertices that have very many edges.
    others, other_of = np.unique(place >> _SLOT_BITS << 32 | wanted, return_inverse=True)

    taken = np.flatnonzero(table != _FREE)
    ends = np.empty((len(taken) + len(others), 2), np.int32)
    for batch in cache_sized(len(taken)):
        places = taken[batch]
        pairs = ends[: len(taken)][batch]
        pairs[:, 0], pairs[:, 1] = (places >> _SLOT_BITS) + first, table[places]
        table[places] = np.arange(batch.start, batch.start + len(places), dtype=np.int32)
    ends[len(taken) :, 0], ends[len(taken) :, 1] = (others >> 32) + first, others & 0xFFFFFFFF
    edge = gather(table, slot, out=other)
    edge[waiting] = len(taken) + other_of
    return ends, edge
