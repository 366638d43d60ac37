"""One hexagon, split into six triangles and halved again and again.

Each triangle is cut from its newest point to the middle of the opposite edge, the hexagon's own edge first.
Neighbours cut their shared edges alike, so a set of points that includes each one's parents has no cracks.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ....base.arrays import Floats, Ints

CENTRE = 6  # points 0 to 5 are the corners
FIXED_POINTS = 7


@dataclass(frozen=True, eq=False)
class Bisection:
    """P points, numbered level by level, and the T triangles of all levels."""

    weights: Floats  # (P, 7): each point as a mix of the corners and the centre
    levels: tuple[slice, ...]  # the points that each round of cuts adds
    ends: Ints  # (P, 2): the edge that a point halves
    children: Ints  # (P, 4): the points that need this one, with repeats; unset on the last level
    # For each level, (points, K): all that lie in the triangles a point halves, with repeats.
    reach: tuple[Ints, ...]
    sides: Ints  # (6, S): the points along each side, from its first corner to its last
    triangles: Ints  # (T, 3): newest point first, counter-clockwise
    cut_by: Ints  # (T,): the point that halves a triangle, or P if none does


@cache
def bisect_hexagon(detail: int) -> Bisection:
    """Halve a hexagon's triangles until the last level has at least 6 * detail**2 of them."""
    weights = list(np.eye(FIXED_POINTS))
    ends = [(point, point) for point in range(FIXED_POINTS)]
    children: dict[int, list[int]] = {}
    levels = []
    triangles = []
    cut_by = []
    current = [(CENTRE, corner, (corner + 1) % 6) for corner in range(6)]
    while len(current) < 6 * detail**2:
        first = len(weights)
        halves = []
        middles: dict[frozenset[int], int] = {}
        for apex, left, right in current:
            middle = middles.setdefault(frozenset((left, right)), len(weights))
            if middle == len(weights):
                weights.append((weights[left] + weights[right]) / 2)
                ends.append((left, right))
            children.setdefault(apex, []).append(middle)
            cut_by.append(middle)
            halves += [(middle, apex, left), (middle, right, apex)]
        levels.append(slice(first, len(weights)))
        triangles += current
        current = halves

    mix = np.array(weights)
    sides = []
    for side in range(6):
        ahead = mix[:, (side + 1) % 6]
        points = np.flatnonzero(mix[:, side] + ahead == 1)
        sides.append(points[np.argsort(ahead[points])])
    return Bisection(
        weights=mix,
        levels=tuple(levels),
        ends=np.array(ends),
        children=np.array([(children.get(point, [0]) * 4)[:4] for point in range(len(mix))]),
        reach=_reach(levels, cut_by),
        sides=np.array(sides),
        triangles=np.array(triangles + current),
        cut_by=np.array(cut_by + [len(mix)] * len(current)),
    )


def _reach(levels: list[slice], cut_by: list[int]) -> tuple[Ints, ...]:
    """Work out `Bisection.reach`. Triangles are listed level by level, so the halves of t are 2t + 6 and 2t + 7."""
    in_triangle: dict[int, set[int]] = {}
    by_point: dict[int, set[int]] = {}
    for triangle, point in reversed(list(enumerate(cut_by))):
        halves = (in_triangle.get(2 * triangle + 6 + half, ()) for half in (0, 1))
        in_triangle[triangle] = {point}.union(*halves)
        by_point.setdefault(point, set()).update(in_triangle[triangle])
    tables = []
    for level in levels:
        rows = [sorted(by_point[point]) for point in range(level.start, level.stop)]
        width = max(map(len, rows))
        tables.append(np.array([row + row[:1] * (width - len(row)) for row in rows]))
    return tuple(tables)
