"""Finding room for names, and numbering hexes."""

from collections.abc import Sequence

import numpy as np

from ....base.arrays import Ints, Mask, Points
from ....grid.coordinates import axial_to_offset
from ....grid.layout import Bounds
from ....map.hex_map import HexMap
from .lettering import width_of
from .shapes import INK, Texts

_TALL, _BASELINE = 1.1, 0.3  # a name's height, and how far its baseline lies under its middle, by its size
_SIZES = (1.0, 0.75, 0.55)
# Below, above, east, west, and then the corners.
_WAYS = np.array([-1j, 1j, 1, -1, 1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j])


def hex_numbers(hex_map: HexMap, index: Ints) -> list[str]:
    """Return these cells' columns and rows, counted from 0101 at the top left."""
    cells = hex_map.cells
    layout = hex_map.layout
    col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
    digits = max(2, len(str(max(np.ptp(col), np.ptp(row)) + 1)))
    numbers = (col[index] - col.min() + 1).astype(np.int64) * 10**digits + (row.max() - row[index] + 1)
    return [str(each).zfill(2 * digits) for each in numbers.tolist()]


class Names:
    """Boxes are a centre and half a size, each as x + iy."""

    def __init__(self, marks: Points, radii: Sequence[float], box: Bounds) -> None:
        self._box = box
        self._marks = len(marks)
        self._centres = marks
        self._halves = np.array(radii) * (1 + 1j)
        self.texts: list[Texts] = []
        self.left_out = 0

    def add(self, name: str, place: complex, radius: float, size: float) -> None:
        """Put a name beside its mark where it covers no other, in smaller letters if need be."""
        for own in (size * each for each in _SIZES):
            half = complex(width_of(name), _TALL) * own / 2
            reach = half + (radius + 0.02) * (1 + 1j)
            centres = place + _WAYS.real * reach.real + 1j * _WAYS.imag * reach.imag
            box = self._box
            centres = (
                centres.real.clip(box.west + half.real, max(box.east - half.real, box.west + half.real))
                + 1j * centres.imag
            )
            is_free = ~_overlaps(centres, half, self._centres, self._halves)
            is_free &= (centres.imag - half.imag >= box.south) & (centres.imag + half.imag <= box.north)
            if is_free.any() and 2 * half.real <= box.width:
                centre = centres[is_free.argmax()]
                self._centres, self._halves = np.append(self._centres, centre), np.append(self._halves, half)
                self.texts.append(Texts(np.array([centre - 1j * _BASELINE * own]), [name], own, INK, has_halo=True))
                return
        self.left_out += 1

    def cover(self, centres: Points, half: complex) -> Mask:
        """Return which of these boxes lie under a name."""
        covered = np.zeros(len(centres), bool)
        for number in range(self._marks, len(self._centres)):
            covered |= _overlaps(centres, half, self._centres[number, None], self._halves[number, None])
        return covered


def _overlaps(centres: Points, half: complex, others: Points, halves: Points) -> Mask:
    apart = centres[:, None] - others
    reach = half + halves
    return ((np.abs(apart.real) < reach.real) & (np.abs(apart.imag) < reach.imag)).sum(axis=1) > 0
