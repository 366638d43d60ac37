"""Lines and areas on cells of size one. Points are x + iy, and each belongs to the part whose number it has."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points, cache_sized, runs
from ...grid.cells import NO_CELL, Cells
from ...grid.coordinates import cells_in_range, line
from ...grid.layout import APOTHEM, Bounds, Layout
from ..placement import Placement

_STEP = 0.4  # between the places at which a line is looked at
_PIXELS, _MOST_PIXELS = 4, 16_000_000  # along one cell size, and in all
_BEYOND = 3.0  # how far outside the map a line is followed, to see where it leaves


def steps_along(
    points: Points, part: Ints, cells: Cells, unit: Layout, cost: Floats, pull: float
) -> tuple[Ints, Ints, Ints]:
    """Return the cell that each step of the lines leaves, the one that it enters, and its part. Off the map is NO_CELL.

    A line gives way by up to `pull` to the cells around it that have the lowest `cost` (N,).
    """
    box = unit.bounds(cells.q, cells.r)
    places, segment = _sampled(points, part, Bounds(*np.add(box, (-_BEYOND, -_BEYOND, _BEYOND, _BEYOND))))
    q, r = np.empty((2, len(places)), np.int32)
    for batch in cache_sized(len(places), 7):
        q[batch], r[batch] = _snapped(places[batch], cells, unit, cost, pull)
    is_swallowed = _are_swallowed(places, part[segment], q, r)
    q[is_swallowed], r[is_swallowed] = unit.to_cell(places.real[is_swallowed], places.imag[is_swallowed])
    moves = np.flatnonzero((segment[1:] == segment[:-1]) & ((q[1:] != q[:-1]) | (r[1:] != r[:-1])))
    chain_q, chain_r = line(q[moves], r[moves], q[moves + 1], r[moves + 1])  # giving way may skip a cell
    chain = cells.index_of(chain_q, chain_r)
    move, step = np.nonzero(chain[:, 1:] != chain[:, :-1])
    return chain[move, step], chain[move, step + 1], part[segment[moves[move]]]


def _are_swallowed(places: Points, part: Ints, q: Ints, r: Ints) -> Mask:
    """Return the places of lines that are half a cell long, and have all given way to one cell."""
    is_first = np.diff(part, prepend=-1) != 0
    line_of = np.cumsum(is_first) - 1
    first = np.flatnonzero(is_first)[line_of]
    has_moved = np.bincount(line_of, (q != q[first]) | (r != r[first])) > 0
    is_long = np.bincount(line_of, np.abs(places - places[first]) > APOTHEM) > 0
    return (is_long & ~has_moved)[line_of]


def _sampled(points: Points, part: Ints, box: Bounds) -> tuple[Points, Ints]:
    """Return places along the segments within the box, ends included, and the first point of each one's segment."""
    first = np.flatnonzero(part[1:] == part[:-1])
    start = points[first]
    along = points[first + 1] - points[first]
    enters = np.zeros(len(first))
    leaves = np.ones(len(first))
    for at, by, low, high in (
        (start.real, along.real, box.west, box.east),
        (start.imag, along.imag, box.south, box.north),
    ):
        crossings = (np.array((low, high))[:, None] - at) / np.where(by == 0, 1e-30, by)
        enters = np.maximum(enters, crossings.min(axis=0))
        leaves = np.minimum(leaves, crossings.max(axis=0))
    inside = np.flatnonzero(enters <= leaves)
    start = (start + enters * along)[inside]
    along = ((leaves - enters) * along)[inside]
    count = (np.abs(along) / _STEP).astype(np.intp) + 1
    row, number = runs(np.zeros_like(count), count + 1)
    return start[row] + along[row] * (number / count[row]), first[inside][row]


def _snapped(places: Points, cells: Cells, unit: Layout, cost: Floats, pull: float) -> tuple[Ints, Ints]:
    own_q, own_r = unit.to_cell(places.real, places.imag)
    q, r = cells_in_range(own_q, own_r, 1)
    own = cells.index_of(own_q, own_r)
    around = cells.index_of(q, r)
    dearness = cost[np.where(around == NO_CELL, own[:, None], around)]
    dearness = (dearness - dearness.min(axis=1, keepdims=True)) / (np.ptp(dearness, axis=1, keepdims=True) + 1e-9)
    x, y = unit.to_world(q, r)
    best = (np.abs(x + 1j * y - places[:, None]) + pull * dearness * (own != NO_CELL)[:, None]).argmin(axis=1)
    row = np.arange(len(places))
    return q[row, best], r[row, best]


def shares_inside(points: Points, part: Ints, is_hole: Mask, cells: Cells, unit: Layout) -> Floats:
    """Return (N,): how much of each cell the rings cover. `is_hole` is by part, and rings may run either way round."""
    if not len(points):
        return np.zeros(len(cells), np.float32)
    box = unit.bounds(cells.q, cells.r)
    density = min(_PIXELS, (_MOST_PIXELS / (box.width * box.depth)) ** 0.5)
    rows = int(box.depth * density) + 1
    columns = int(box.width * density) + 1
    x = (points.real - box.west) * (columns / box.width) - 0.5
    y = (points.imag - box.south) * (rows / box.depth) - 0.5
    onward = _next_in_ring(part)
    weight = -np.sign(y[onward] - y) * np.sign(ring_areas(points, part))[part] * np.where(is_hole[part], -1, 1)
    low, high = (np.ceil(each(y, y[onward]).clip(0, rows)).astype(np.intp) for each in (np.minimum, np.maximum))
    edge, row = runs(low, high)
    crossing = x[edge] + (row - y[edge]) * (x[onward[edge]] - x[edge]) / (y[onward[edge]] - y[edge])
    pixel = row * (columns + 1) + np.ceil(crossing.clip(0, columns)).astype(np.intp)
    winding = np.bincount(pixel, weight[edge], rows * (columns + 1)).reshape(rows, -1).cumsum(axis=1)
    return Placement(unit, box, 1, "stretch").share_of_cells(winding[:, :-1] > 0.5, cells)


def _next_in_ring(part: Ints) -> Ints:
    starts = np.flatnonzero(np.diff(part, prepend=-1))
    onward = np.arange(1, len(part) + 1)
    onward[np.append(starts[1:], len(part)) - 1] = starts
    return onward


def ring_areas(points: Points, part: Ints) -> Floats:
    """Return each part's area, which is negative where its ring runs clockwise."""
    ahead = points[_next_in_ring(part)]
    return np.bincount(part, (ahead.real + points.real) * (ahead.imag - points.imag)) / 2
