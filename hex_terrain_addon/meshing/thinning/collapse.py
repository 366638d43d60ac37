"""Taking vertices out of any triangulation, one onto a neighbour, where that does least harm.

It is far slower than `lattice.py`, and does what that cannot: it works along the rim and the coasts.
Points are (3, V): axial q and r, and height. Triangles are (3, T).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, Mask, runs
from ...grid.chance import chance
from ...grid.layout import Layout

Harm = Callable[[Floats], Floats]  # takes (3, 3, T) points of triangles; infinity forbids one
_THINNEST = 0.02  # a triangle's least doubled area
_SLIVER = 2e-4  # the harm of a triangle, for each time that it is longer than wide
_SHARE_A_ROUND = 0.5  # of the vertices that could go, the cheapest
_SLACK = 1e-3  # in cells: a centre this near to a triangle's edge lies on it
_NEXT = [1, 2, 0]  # the corner after each


def axial_points(layout: Layout, positions: Floats) -> Floats:
    """Take (V, 3) positions, and return them as float64 (3, V) points."""
    x, y, z = positions.T.astype(np.float64)
    return np.array((*layout.to_fractional(x, y), z))


def doubled_areas(q: Floats, r: Floats) -> Floats:
    """Take (3, T) corners. The (T,) areas are positive where those run anticlockwise."""
    return (q[1] - q[0]) * (r[2] - r[0]) - (q[2] - q[0]) * (r[1] - r[0])


def spans_under(q: Floats, r: Floats) -> tuple[Ints, Ints, Ints, Ints]:
    """Return each whole row of each of the (3, T) triangles: the triangle, r, the first q and the q after the last."""
    triangle, row = runs(_first_whole(r.min(axis=0)), _first_whole(r.max(axis=0) + 2 * _SLACK))
    west = q.min(axis=0)[triangle]
    east = q.max(axis=0)[triangle]
    # The corners run anticlockwise, so an edge that falls bounds a row in the west, and one that rises in the east.
    for start, end in ((0, 1), (1, 2), (2, 0)):
        rise = r[end] - r[start]
        lean = (q[end] - q[start]) / np.where(np.abs(rise) > _SLACK, rise, 1)
        crossing = (q[start] - r[start] * lean)[triangle] + row * lean[triangle]
        np.maximum(west, crossing, out=west, where=(rise < -_SLACK)[triangle])
        np.minimum(east, crossing, out=east, where=(rise > _SLACK)[triangle])
    return triangle, row, _first_whole(west), _first_whole(east + 2 * _SLACK)


def centres_under(corners: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """Return each whole (q, r) in or on each of the (3, 3, T) triangles: the triangle, q, r and the height there."""
    q, r, z = corners
    triangle, row, first, stop = spans_under(q, r)
    run, column = runs(first, stop)
    triangle = triangle[run]
    row = row[run]
    # Each triangle's plane, by Cramer's rule.
    area = doubled_areas(q, r)
    along_q = doubled_areas(z, r) / area
    along_r = doubled_areas(q, z) / area
    base = z[0] - along_q * q[0] - along_r * r[0]
    return triangle, column, row, base[triangle] + along_q[triangle] * column + along_r[triangle] * row


def _first_whole(values: Floats) -> Ints:
    return np.ceil(values - _SLACK).astype(np.intp)


def collapsed(
    points: Floats, triangles: Ints, is_free: Mask, target: int, harm: Harm | None = None, kinds: Ints | None = None
) -> tuple[Ints, Ints]:
    """Return at most `target` triangles, or as few as can be, and which of the given ones each was.

    Only free vertices go, and they must not be on the outline. Borders between the triangles' `kinds` go last, and
    triangles of a negative kind stay level.
    """
    count = points.shape[1]
    origin = np.arange(triangles.shape[1])
    cost = np.full(count, np.inf)  # of each vertex's best move, which takes it to its `goal`
    goal = np.arange(count)
    is_stale = is_free  # its triangles have changed since its cost was worked out
    luck = chance(np.arange(count))  # decides between equal costs
    while len(origin) > target:
        moves = _Moves.of(triangles, is_stale)
        costs = _costs(moves, points, harm, None if kinds is None else kinds[origin])
        best = moves.cheapest_of_each_vertex(costs)
        cost[is_stale] = np.inf
        cost[moves.vertex[best]] = costs[best]
        goal[moves.vertex[best]] = moves.goal[best]

        able = np.flatnonzero(np.isfinite(cost))
        if not len(able):
            break
        wanted = (len(origin) - target + 1) // 2  # each vertex that goes takes two triangles with it
        tried = min(int(len(able) * _SHARE_A_ROUND) + 1, 3 * wanted)
        cheapest = able[np.lexsort((luck[able], cost[able]))][:tried]
        going = _apart(cheapest, triangles, count)[:wanted]

        stands_for = np.arange(count)
        stands_for[going] = goal[going]
        moved = stands_for[triangles]
        is_stale = np.zeros(count, bool)
        is_stale[triangles[:, (moved != triangles).any(axis=0)]] = True
        is_stale &= is_free
        has_area = (moved != moved[_NEXT]).all(axis=0)
        triangles = moved[:, has_area]
        origin = origin[has_area]
    return triangles, origin


def _apart(vertices: Ints, triangles: Ints, count: int) -> Ints:
    """Return some of the vertices, in order, no two of which share a triangle. Earlier ones win."""
    place = np.full(count, count)  # in the order, or `count` for a vertex that is out of the running
    place[vertices] = np.arange(len(vertices))
    is_chosen = np.zeros(count, bool)
    for _ in range(3):
        is_beaten = np.zeros(count, bool)
        is_beaten[triangles[place[triangles] > place[triangles].min(axis=0)]] = True
        is_chosen |= (place < count) & ~is_beaten
        place[triangles[:, is_chosen[triangles].any(axis=0)]] = count
    return vertices[is_chosen[vertices]]


class _Moves(NamedTuple):
    """M moves, each of a vertex onto a neighbour, in the order of their vertices. Together they change C triangles."""

    vertex: Ints  # (M,)
    goal: Ints  # (M,)
    move: Ints  # (C,): whose change it is
    face: Ints  # (C,): the triangle that changes
    before: Ints  # (3, C): its corners now
    after: Ints  # (3, C): and after the move, the goal first

    @classmethod
    def of(cls, triangles: Ints, may_go: Mask) -> "_Moves":
        """A vertex has one move for each of its triangles, onto that triangle's next corner."""
        corner, face = np.nonzero(may_go[triangles])
        order = np.argsort(triangles[corner, face], kind="stable")
        corner = corner[order]
        face = face[order]
        vertex, ahead, behind = (triangles[(corner + step) % 3, face] for step in range(3))
        # Each move changes every triangle of its vertex, and those are the triangles of the vertex's moves.
        move, sibling = runs(np.searchsorted(vertex, vertex), np.searchsorted(vertex, vertex, "right"))
        after = np.array((ahead[move], ahead[sibling], behind[sibling]))
        return cls(vertex, ahead, move, face[sibling], triangles[:, face[sibling]], after)

    def cheapest_of_each_vertex(self, costs: Floats) -> Ints:
        firsts = np.flatnonzero(np.diff(self.vertex, prepend=-1))
        return np.lexsort((costs, self.vertex))[firsts]


def _costs(moves: _Moves, points: Floats, harm: Harm | None, kinds: Ints | None) -> Floats:
    """Return (M,) what each move costs, or infinity if it is forbidden."""
    move = moves.move
    after = moves.after
    count = len(moves.vertex)
    remains = (after[0] != after[1]) & (after[0] != after[2])  # the two along the collapsed edge do not
    area = doubled_areas(points[0][after], points[1][after])
    cost = np.zeros(count)
    cost[move[remains & (area < _THINNEST)]] = np.inf  # it would be turned over, or all but
    if kinds is not None:
        kind = kinds[moves.face]
        gained = area - doubled_areas(*points[:2, moves.before])
        cost += _areas_that_change_kind(move, kind - kinds.min(), gained, count)
        tilts = points[2, after[0]] != points[2, moves.vertex[move]]
        cost[move[remains & (kind < 0) & tilts]] = np.inf

    tried = remains & np.isfinite(cost)[move]
    corners = points[:, after[:, tried]]
    longest_squared = ((corners[:2] - corners[:2, _NEXT]) ** 2).sum(axis=0).max(axis=0)
    harms = _SLIVER * longest_squared / area[tried] + (harm(corners) if harm else 0)
    worst = np.zeros(count)
    np.maximum.at(worst, move[tried], harms)
    return cost + worst


def _areas_that_change_kind(move: Ints, kind: Ints, gained: Floats, moves: int) -> Floats:
    """Take (C,) each changed triangle's move, kind from 0 up, and gain in area. Return (M,) the kinds' changes."""
    kinds = int(kind.max(initial=0)) + 1
    pairs, pair = np.unique(move * kinds + kind, return_inverse=True)
    return np.bincount(pairs // kinds, np.abs(np.bincount(pair, gained)), moves).astype(np.float64)
