"""Choosing 256 colours for a picture, by cutting the most varied box of its colours in two again and again."""

import heapq

import numpy as np

from ..base.arrays import Floats, Ints, equal_runs

_COLORS = 256
_SHIFTS = np.array((0, 6, 12, 18))  # of each channel's six highest bits in a key


def with_palette(pixels: Ints) -> tuple[Ints, Ints]:
    """Take uint8 (rows, columns, 4). Return a uint8 (colours, 4) palette, and each pixel's uint8 index into it."""
    packed = pixels.reshape(-1, 4).view("<u4")[:, 0]
    # Neighbours are mostly alike, so each run of one colour is looked at once.
    top_bits = packed & np.uint32(0xFCFCFCFC)
    starts, lengths = equal_runs(top_bits)
    keys = _keys(top_bits[starts])
    is_used = np.zeros(1 << 24, bool)
    is_used[keys] = True
    used = np.flatnonzero(is_used)
    colors = (used[:, None] >> _SHIFTS & 63) * 4 + 1.5
    sample = _keys(packed[:: max(len(packed) // 100_003, 1)])
    weights = 1 + np.bincount(np.searchsorted(used, sample), minlength=len(used))

    boxes = _boxes(colors, np.sqrt(weights))  # so that rare foam keeps its shades too
    palette = np.array([np.average(colors[box], axis=0, weights=weights[box]) for box in boxes])
    index_of_key = np.zeros(1 << 24, np.uint8)
    for number, box in enumerate(boxes):
        index_of_key[used[box]] = number
    index = index_of_key[keys].repeat(lengths)
    return np.rint(palette).astype(np.uint8), index.reshape(pixels.shape[:2])


def _keys(packed: Ints) -> Ints:
    return (packed >> 2 & 0x3F | packed >> 4 & 0xFC0 | packed >> 6 & 0x3F000 | packed >> 8 & 0xFC0000).astype(np.intp)


def _boxes(colors: Floats, weights: Floats) -> list[Ints]:
    """Return groups of the (n, 4) colours, as their indices."""

    def entry(box: Ints) -> tuple[float, int, Ints, Ints]:
        offsets = colors[box] - np.average(colors[box], axis=0, weights=weights[box])
        spreads = weights[box] @ offsets**2
        is_low = offsets[:, spreads.argmax()] < 0
        return -float(spreads.sum()), int(box[0]), box[is_low], box[~is_low]

    heap = [entry(np.arange(len(colors)))]
    while len(heap) < _COLORS and heap[0][0] < -1:
        _, _, low, high = heapq.heappop(heap)
        heapq.heappush(heap, entry(low))
        heapq.heappush(heap, entry(high))
    return [np.append(low, high) for _, _, low, high in heap]
