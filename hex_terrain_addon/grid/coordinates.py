"""Integer hex coordinates. Every function takes and returns whole arrays; cells are axial (q, r)."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Floats, Ints

Pair = tuple[NDArray, NDArray]

# Counter-clockwise, from east (pointy) or from 30 degrees north of east (flat).
DIRECTIONS = np.array([(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)], dtype=np.int32)
# Three times the axial offset of each corner. Side k runs from corner k to k + 1 and faces direction k.
CORNER_THIRDS = DIRECTIONS + np.roll(DIRECTIONS, 1, axis=0)


Side = TypeVar("Side", int, NDArray)


def back(side: Side) -> Side:
    """Return the side by which the cell across `side` leads back."""
    return (side + 3) % 6


def corners_of(side: Side) -> tuple[Side, Side]:
    """Return the corners that a side runs from and to, anticlockwise."""
    return side, (side + 1) % 6


def axial_to_cube(q: ArrayLike, r: ArrayLike) -> tuple[NDArray, NDArray, NDArray]:
    q, r = np.broadcast_arrays(q, r)
    return q, r, -q - r


def _stagger(line: Ints, offset: str) -> Ints:
    # A shift rounds down, as negative lines need.
    return (line + 1) >> 1 if offset == "even" else line >> 1


def axial_to_offset(q: ArrayLike, r: ArrayLike, orientation: str, offset: str) -> Pair:
    """Return (col, row), with row 0 in the south."""
    q, r = np.broadcast_arrays(q, r)
    return (q + _stagger(r, offset), r) if orientation == "pointy" else (q, r + _stagger(q, offset))


def offset_to_axial(col: ArrayLike, row: ArrayLike, orientation: str, offset: str) -> Pair:
    col, row = np.broadcast_arrays(col, row)
    return (col - _stagger(row, offset), row) if orientation == "pointy" else (col, row - _stagger(col, offset))


def cube_round(q: ArrayLike, r: ArrayLike) -> Pair:
    """Return the cell that holds each fractional position."""
    q, r, s = axial_to_cube(q, r)
    whole_q = np.rint(q)
    whole_r = np.rint(r)
    whole_s = np.rint(s)
    # The axis that moved furthest is worked out again from the other two.
    moved_q = np.abs(whole_q - q)
    moved_r = np.abs(whole_r - r)
    moved_s = np.abs(whole_s - s)
    excess = whole_q + whole_r + whole_s
    is_q = moved_q >= np.maximum(moved_r, moved_s)
    is_r = ~is_q & (moved_r >= moved_s)
    return (whole_q - excess * is_q).astype(np.int32), (whole_r - excess * is_r).astype(np.int32)


def sector_shares(dq: Floats, dr: Floats) -> tuple[Ints, Floats, Floats]:
    """Return the side k that each offset from a cell's centre lies under, and its shares of corners k and k + 1."""
    reach = np.multiply.outer(DIRECTIONS[:, 0], 2 * dq + dr) + np.multiply.outer(DIRECTIONS[:, 1], dq + 2 * dr)
    side = reach.argmax(axis=0)
    first, second = np.take_along_axis(reach, np.stack((side + 5, side + 1)) % 6, axis=0)
    return side, first, second


def from_centre(dq: Floats, dr: Floats) -> Floats:
    """Return how far out each offset from a cell's centre lies: 0 at the centre, and 1 on the border."""
    return np.maximum(np.maximum(np.abs(2 * dq + dr), np.abs(dq + 2 * dr)), np.abs(dq - dr))


def neighbours(q: ArrayLike, r: ArrayLike) -> Pair:
    """Return each cell's six neighbours along a last axis, in the order of DIRECTIONS."""
    return np.add.outer(q, DIRECTIONS[:, 0]), np.add.outer(r, DIRECTIONS[:, 1])


def distance(q: ArrayLike, r: ArrayLike, other_q: ArrayLike, other_r: ArrayLike) -> Ints:
    dq, dr = np.subtract(q, other_q), np.subtract(r, other_r)
    return (np.abs(dq) + np.abs(dr) + np.abs(dq + dr)) // 2


def cells_in_range(q: ArrayLike, r: ArrayLike, radius: int) -> Pair:
    """Return every cell within `radius` steps, along a last axis, row by row."""
    span = np.arange(-radius, radius + 1, dtype=np.int32)
    dq, dr = np.meshgrid(span, span)
    inside = np.abs(dq + dr) <= radius
    return np.add.outer(q, dq[inside]), np.add.outer(r, dr[inside])


def ring(q: ArrayLike, r: ArrayLike, radius: int) -> Pair:
    """Return the cells exactly `radius` steps away, along a last axis, counter-clockwise."""
    steps = np.arange(radius, dtype=np.int32)[:, None]
    walk = radius * DIRECTIONS[:, None] + steps * np.roll(DIRECTIONS, -2, axis=0)[:, None]
    dq, dr = (walk.reshape(-1, 2) if radius else np.zeros((1, 2), np.int32)).T
    return np.add.outer(q, dq), np.add.outer(r, dr)


def line(q: ArrayLike, r: ArrayLike, end_q: ArrayLike, end_r: ArrayLike) -> Pair:
    """Return the cells from start to end, along a last axis. A line shorter than the longest repeats its end."""
    length = distance(q, r, end_q, end_r)[..., None]
    along = np.minimum(np.arange(length.max(initial=0) + 1) / np.maximum(length, 1), 1)
    # The nudge puts a line that runs along a border on the same side from either end.
    exact_q = np.asarray(q)[..., None] + np.subtract(end_q, q)[..., None] * along + 1e-7
    exact_r = np.asarray(r)[..., None] + np.subtract(end_r, r)[..., None] * along + 2e-7
    return cube_round(exact_q, exact_r)


def packed_sides(sides: NDArray) -> NDArray:
    """Take a switch for each side of each cell (6, N), and return them as uint8 (N,) with a bit for each side."""
    return np.packbits(sides, axis=0, bitorder="little")[0]


def turned_sides(bits: int, sixths: int) -> int:
    """Take a bit for each side, and return them after a turn anticlockwise."""
    return (bits << sixths | bits >> (6 - sixths)) & 0b111111


def set_sides(bits: NDArray) -> Pair:
    """Take a bit for each side of each cell, and return the cell and the side of every bit that is set."""
    cells = np.flatnonzero(bits)
    row, side = np.nonzero(bits[cells, None] >> np.arange(6) & 1)
    return cells[row], side
