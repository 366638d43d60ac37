"""Taking vertices out of any triangulation, one onto a neighbour, where that does least harm.

It is far slower than `lattice.py`, and does what that cannot: it works along the rim and the coasts.
Points are (3, V): axial q and r, and height. Triangles are (3, T).
"""

from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats, Ints, Mask, runs
from ...grid.chance import chance

Harm = Callable[[Floats], Floats]  # takes (3, 3, T) points of triangles; infinity forbids one
_THINNEST = 0.02  # a triangle's least doubled area
_SLIVER = 2e-4  # the harm of a triangle, for each time that it is longer than wide
_SHARE_A_ROUND, _SLACK = 0.5, 1e-3


def doubled_areas(q: Floats, r: Floats) -> Floats:
    return (q[1] - q[0]) * (r[2] - r[0]) - (q[2] - q[0]) * (r[1] - r[0])


def spans_under(q: Floats, r: Floats) -> tuple[Ints, Ints, Ints, Ints]:
    """Return each whole row of each of the (3, T) triangles: the triangle, r, the first q and the q after the last."""
    triangle, row = runs(_first_whole(r.min(axis=0)), _first_whole(r.max(axis=0) + 2 * _SLACK))
    west, east = q.min(axis=0)[triangle], q.max(axis=0)[triangle]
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
    triangle, row, area = triangle[run], row[run], doubled_areas(q, r)
    along_q, along_r = doubled_areas(z, r) / area, doubled_areas(q, z) / area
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
    was, count = np.arange(triangles.shape[1]), points.shape[1]
    cost, goal, is_stale = np.full(count, np.inf), np.arange(count), is_free
    tie = chance(np.arange(count))
    while (wanted := (len(was) - target + 1) // 2) > 0:
        vertex, its_goal, its_cost = _best_moves(
            points, triangles, is_stale, harm, None if kinds is None else kinds[was]
        )
        cost[is_stale] = np.inf
        cost[vertex], goal[vertex] = its_cost, its_goal
        if not len(able := np.flatnonzero(np.isfinite(cost))):
            break
        able = able[np.lexsort((tie[able], cost[able]))][: min(int(len(able) * _SHARE_A_ROUND) + 1, 3 * wanted)]
        going = _apart(able, triangles, count)[:wanted]
        moved, is_stale = np.arange(count), np.zeros(count, bool)
        moved[going] = goal[going]
        after = moved[triangles]
        is_stale[triangles[:, (after != triangles).any(axis=0)]] = True
        is_stale &= is_free
        stays = (after != after[[1, 2, 0]]).all(axis=0)
        triangles, was = after[:, stays], was[stays]
    return triangles, was


def _apart(vertices: Ints, triangles: Ints, count: int) -> Ints:
    """Return some of the vertices, in order, no two of which share a triangle. Earlier ones win."""
    place, is_chosen = np.full(count, count), np.zeros(count, bool)
    place[vertices] = np.arange(len(vertices))
    for _ in range(3):
        is_beaten = np.zeros(count, bool)
        is_beaten[triangles[place[triangles] > place[triangles].min(axis=0)]] = True
        is_chosen |= (place < count) & ~is_beaten
        place[triangles[:, is_chosen[triangles].any(axis=0)]] = count
    return vertices[is_chosen[vertices]]


def _best_moves(
    points: Floats, triangles: Ints, which: Mask, harm: Harm | None, kinds: Ints | None
) -> tuple[Ints, Ints, Floats]:
    """Return those of the vertices that can go, the neighbour that each had best go to, and what that costs."""
    corner, face = np.nonzero(which[triangles])
    order = np.argsort(triangles[corner, face], kind="stable")
    corner, face = corner[order], face[order]
    vertex, ahead, behind = (triangles[(corner + step) % 3, face] for step in range(3))
    # A move takes a vertex to the one `ahead` in one of its triangles, and changes all of them.
    move, other = runs(np.searchsorted(vertex, vertex), np.searchsorted(vertex, vertex, "right"))
    fan = np.array((ahead[move], ahead[other], behind[other]))
    is_left = (fan[0] != fan[1]) & (fan[0] != fan[2])
    area = doubled_areas(points[0][fan], points[1][fan])
    cost = np.where(np.bincount(move, is_left & (area < _THINNEST), len(vertex)) > 0, np.inf, 0)
    if kinds is not None:
        gained = area - doubled_areas(*points[:2, triangles[:, face]])[other]
        own, count = kinds[face[other]], int(np.ptp(kinds)) + 1
        pairs, pair = np.unique(move * count + (own - kinds.min()), return_inverse=True)
        cost += np.bincount(pairs // count, np.abs(np.bincount(pair, gained)), len(vertex))
        cost[move[is_left & (own < 0) & (points[2, fan[0]] != points[2, vertex[move]])]] = np.inf
    tried = is_left & np.isfinite(cost)[move]
    move, corners = move[tried], points[:, fan[:, tried]]
    longest = ((corners[:2] - corners[:2, [1, 2, 0]]) ** 2).sum(axis=0).max(axis=0)
    worst = np.zeros(len(vertex))
    np.maximum.at(worst, move, _SLIVER * longest / area[tried] + (harm(corners) if harm else 0))
    best = np.lexsort((cost + worst, vertex))[np.flatnonzero(np.diff(vertex, prepend=-1))]
    return vertex[best], ahead[best], (cost + worst)[best]
