"""The plate under a piece, with its joints and its number. Points are x + iy.

A piece has tabs towards later pieces, and sockets for those of earlier ones, so each is laid in from above in its turn.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ...base.arrays import Floats, Ints, Points, cache_sized
from ...grid.cells import NO_CELL
from ...grid.coordinates import back, corners_of
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap

CLEARANCE = 0.2
PLATE = 2.0
SMALLEST_JOINED = 8.0
_UNDER_THE_GROUND = 0.25  # a tab is this much thinner than its plate
_ENGRAVED, _STEP, _SLIVER = 0.4, 0.01, 1e-3  # the depth of a number, and the widths of a step and of a sliver
# Of a dovetail, as shares of a hex's side: half its neck, half its head, and its depth.
_NECK, _HEAD, _DEPTH, _LONGEST_SIDE = 0.12, 0.2, 0.22, 30.0
_JOINTS_BETWEEN_TWO = 3
# The boxes of a digit's bars, which is 3 wide and 5 high: clockwise from the top, and then the middle one.
_BARS = np.array(
    [
        (0.7, 4.3, 2.3, 5),
        (2.4, 2.6, 3, 4.8),
        (2.4, 0.2, 3, 2.4),
        (0.7, 0, 2.3, 0.7),
        (0, 0.2, 0.6, 2.4),
        (0, 2.6, 0.6, 4.8),
        (0.7, 2.15, 2.3, 2.85),
    ]
)
_DIGITS = ("012345", "12", "01346", "01236", "1256", "02356", "023456", "012", "0123456", "012356")
_DIGIT_STEP = 4
_TALLEST_NUMBER = 14.0

# Takes points and the edges (E, 2) that must be kept, and returns anticlockwise triangles (T, 3) over their hull.
Triangulator = Callable[[Points, Ints], Ints]


def tab_depth(hex_width: float) -> float:
    return _DEPTH * min(hex_width / (2 * APOTHEM), _LONGEST_SIDE) + CLEARANCE


class Plates:
    def __init__(self, hex_map: HexMap, pieces: Sequence[Ints], scale: Floats, triangulate: Triangulator) -> None:
        self._cells = hex_map.cells
        self._pieces = pieces
        self._triangulate = triangulate
        layout = hex_map.layout
        x, y = layout.to_world(self._cells.q, self._cells.r)
        self._centres = x * scale[0] + 1j * y * scale[1]
        x, y = np.multiply(layout.corner_lattice, np.array(layout.lattice_step)[:, None])
        self._corners = x * scale[0] + 1j * y * scale[1]
        self._side = min(float(np.abs(self._corners - np.roll(self._corners, 1)).min()), _LONGEST_SIDE)
        self._piece_of = np.full(len(self._cells) + 1, -1)  # the last answers for NO_CELL
        for number, cells in enumerate(pieces):
            self._piece_of[cells] = number
        self._joints = self._chosen_joints()

    def _chosen_joints(self) -> Ints:
        """Return (6, N): 1 where a side has a tab, and -1 where it has a socket. A few are spread along each border."""
        around = self._cells.neighbours
        own = self._piece_of[:-1]
        cell, side = np.nonzero((self._piece_of[around] > own).T)
        pair = own[cell] * len(self._pieces) + self._piece_of[around[side, cell]]
        order = np.argsort(pair, kind="stable")
        _, starts, counts = np.unique(pair[order], return_index=True, return_counts=True)
        shares = (np.arange(_JOINTS_BETWEEN_TWO) + 0.5) / _JOINTS_BETWEEN_TWO
        chosen = order[starts[:, None] + (counts[:, None] * shares).astype(np.intp)]
        joints = np.zeros(around.shape, np.int8)
        joints[side[chosen], cell[chosen]] = 1
        joints[back(side[chosen]), around[side[chosen], cell[chosen]]] = -1
        return joints

    def solid(self, number: int) -> tuple[Floats, Ints]:
        """Return the points (V, 3) and the triangles (T, 3) of a piece's plate. Pieces count from 0."""
        outlines = self._outlines(number)
        bars = self._bars(number) if len(self._pieces) > 1 else np.zeros((0, 4))
        rim, top = (np.concatenate(each) for each in zip(*outlines, strict=True))
        rim_edges = _ring_edges([len(each) for each, _ in outlines])
        bar_edges = len(rim) + _ring_edges([4] * len(bars))
        flat = np.append(rim, bars)
        # Each tab steps down between two lines across its root, which must be edges.
        first = np.flatnonzero((top[:-1] == PLATE) & (top[1:] < PLATE))
        across = np.vstack((np.column_stack((first, first + 5)), np.column_stack((first + 1, first + 4))))
        above = self._within(rim, rim_edges, across)
        below = self._within(flat, np.vstack((rim_edges, bar_edges)), across[:0])
        roofs = len(rim) + 4 * np.arange(len(bars))[:, None, None] + np.array(((0, 2, 1), (0, 3, 2)))

        heights = np.concatenate((np.zeros(len(flat)), top, np.full(bars.size, _ENGRAVED)))
        points = np.column_stack((np.tile(flat.real, 2), np.tile(flat.imag, 2), heights))
        start, end = np.vstack((rim_edges, bar_edges[:, ::-1])).T
        walls = np.stack((start, end, end + len(flat), start, end + len(flat), start + len(flat)), axis=1)
        parts = (below[:, ::-1], above + len(flat), roofs + len(flat), walls)
        return points, np.vstack([each.reshape(-1, 3) for each in parts])

    def _within(self, points: Points, rings: Ints, kept: Ints) -> Ints:
        """Return the triangles that an odd number of the rings go round."""
        triangles = self._triangulate(points, np.vstack((rings, kept)))
        first, second, third = points[triangles.T]
        # Rounding leaves slivers outside a straight stretch of the hull, and no test could tell their side.
        longest = np.abs((first - second, second - third, third - first)).max(axis=0)
        triangles = triangles[((second - first).conj() * (third - first)).imag > _SLIVER * longest]
        start, end = points[rings.T]
        crossings = np.zeros(len(triangles), int)
        for batch in cache_sized(len(triangles), len(rings)):
            middle = points[triangles[batch]].mean(axis=1)[:, None]
            spans = (start.imag > middle.imag) != (end.imag > middle.imag)
            is_left = (((end - start).conj() * (middle - start)).imag > 0) == (end.imag > start.imag)
            crossings[batch] = (spans & is_left).sum(axis=1)
        return triangles[crossings % 2 == 1]

    def _outlines(self, number: int) -> list[tuple[Points, Floats]]:
        """Return each ring around the piece, with the piece on its left, and the plate's height at each point."""
        around = self._cells.neighbours
        cells = self._pieces[number]
        side, row = np.nonzero(self._piece_of[around[:, cells]] != number)
        left = dict.fromkeys(zip(cells[row].tolist(), side.tolist(), strict=True))
        rings = []
        while left:
            cell, way = next(iter(left))
            ring = []
            while (cell, way) in left:
                del left[cell, way]
                ring.append((cell, way))
                onward = int(around[(way + 1) % 6, cell])
                is_inside = onward != NO_CELL and self._piece_of[onward] == number
                cell, way = (onward, (way - 1) % 6) if is_inside else (cell, (way + 1) % 6)
            rings.append(self._ring(*np.array(ring).T))
        return rings

    def _ring(self, cell: Ints, side: Ints) -> tuple[Points, Floats]:
        start, end = (self._centres[cell] + self._corners[each] for each in corners_of(side))
        along = (end - start) / np.abs(end - start)
        before = np.roll(along, 1)
        corners = start + 0.5j * CLEARANCE * (along + before) / (1 + (along * before.conj()).real)
        points = []
        tops = []
        for corner, middle, heading, joint in zip(
            corners, (start + end) / 2, along, self._joints[side, cell], strict=True
        ):
            shape, top = self._dovetail(int(joint))
            points += [corner, *(middle + heading * shape)]
            tops += [PLATE, *top]
        return np.array(points), np.array(tops)

    def _dovetail(self, joint: int) -> tuple[Points, list[float]]:
        """Return a joint on a side that runs east along y = 0, with the piece north of it; and its heights."""
        neck = _NECK * self._side
        head = _HEAD * self._side
        depth = _DEPTH * self._side
        half = CLEARANCE / 2
        if joint > 0:
            east = np.array((neck + 1j * half, neck + 1j * (half - _STEP), head - 1j * depth))
            return np.append(-east.conj(), east[::-1]), [PLATE, *[PLATE - _UNDER_THE_GROUND] * 4, PLATE]
        if joint == 0:
            return np.zeros(0, complex), []
        flare = (head - neck) / (depth + half - _STEP)
        reach = np.array((half, depth + CLEARANCE))
        east = neck + flare * (reach + half - _STEP) + CLEARANCE * np.hypot(1, flare) + 1j * reach
        return np.append(-east.conj(), east[::-1]), [PLATE] * 4

    def _bars(self, number: int) -> Points:
        """Return (n, 4): the anticlockwise bars of the piece's number, mirrored so that they read from below."""
        cells = self._pieces[number]
        digits = str(number + 1)
        is_inner = (self._piece_of[self._cells.neighbours[:, cells]] == number).all(axis=0)
        places = self._centres[cells[is_inner] if is_inner.any() else cells]
        place = places[np.abs(places - self._centres[cells].mean()).argmin()]
        apothem = float(np.abs(self._corners + np.roll(self._corners, 1)).min()) / 2
        radius = 0.95 * ((2 * apothem if is_inner.any() else apothem) - _DEPTH * self._side - 2 * CLEARANCE)
        half = complex(_DIGIT_STEP * len(digits) - 1, 5) / 2
        bars = [
            _BARS[int(bar)] + np.array((1, 0, 1, 0)) * _DIGIT_STEP * n
            for n, each in enumerate(digits)
            for bar in _DIGITS[int(each)]
        ]
        west, south, east, north = np.array(bars).T
        corners = np.column_stack((east + 1j * south, west + 1j * south, west + 1j * north, east + 1j * north)) - half
        return place - corners.conj() * min(radius / abs(half), _TALLEST_NUMBER / 5)


def _ring_edges(sizes: Sequence[int]) -> Ints:
    """Return (E, 2) for rings of these sizes, whose points follow one another."""
    start = np.arange(sum(sizes))
    stops = np.cumsum(sizes, dtype=np.intp)
    end = start + 1
    end[stops - 1] = stops - np.array(sizes, np.intp)
    return np.column_stack((start, end))
