"""The top of a mesh whose triangles follow no pattern."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, cache_sized, runs
from ...base.threads import in_threads
from ..seams import find_places
from ..surface import Surface
from .collapse import doubled_areas

_SLACK = 1e-5  # a point this share of a triangle outside it still counts, so that no crack lets it through
_MOST_BOXES_ACROSS = 16  # to a cell


@dataclass(frozen=True, eq=False)
class TriangleSurface(Surface):
    """`z` has the cells' heights, which stand in where there is no triangle."""

    points: Floats = field(kw_only=True)
    triangles: Ints = field(kw_only=True)  # (3, T), none of them upright

    is_curved = True
    has_steps = True
    is_coarse = True

    @property
    def _all_heights(self) -> Floats:
        return self.points[:, 2]

    @cached_property
    def _boxes(self) -> "_Boxes":
        q, r = self.tiles.layout.to_fractional(*self.points[:, :2].T.astype(np.float64))
        return _Boxes(*(each[self.triangles] for each in (q, r, self.points[:, 2].astype(np.float64))))

    def _ground_under(self, x: Floats, y: Floats, straight: tuple[Floats, Floats], tile: Ints) -> Floats:
        z = self.over_triangles(x, y)
        return np.where(np.isnan(z), self.z[0, tile], z)

    def over_triangles(self, x: Floats, y: Floats) -> Floats:
        """Return the height of the highest triangle at each point, or NaN."""
        flat_x = np.ravel(x)
        flat_y = np.ravel(y)
        z = np.empty(len(flat_x))
        boxes = self._boxes

        def fill(batch: slice) -> None:
            z[batch] = boxes.highest(*self.tiles.layout.to_fractional(flat_x[batch], flat_y[batch]))

        in_threads(fill, cache_sized(len(z), values_each=4))
        return z.reshape(np.shape(x))


class _Boxes:
    """Triangles, listed by the boxes of a grid that they reach into. `q`, `r` and `z` are (3, T)."""

    def __init__(self, q: Floats, r: Floats, z: Floats) -> None:
        self._q = q
        self._r = r
        self._z = z
        # The triangles of roads and rivers are far smaller than a cell, and so are the boxes for them.
        area = float((np.ptp(q, axis=0) * np.ptp(r, axis=0)).sum())
        self._per_cell = int(np.clip(2 * np.sqrt(q.shape[1] / max(area, 1e-9)), 1, _MOST_BOXES_ACROSS))
        west, east = self._reach(q)
        south, north = self._reach(r)
        triangle, row = runs(south, north + 1)
        run, column = runs(west[triangle], east[triangle] + 1)
        keys = _key(column, row[run])
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        self._triangle = triangle[run][order]
        first = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
        # Each box that is in use, and where its triangles start. One that no point reaches ends them.
        self._keys = np.append(keys[first], np.iinfo(np.int64).max)
        self._first = np.append(first, len(keys))

    def _box(self, along: Floats) -> Ints:
        return np.floor(along * self._per_cell).astype(np.intp)

    def _reach(self, corners: Floats) -> tuple[Ints, Ints]:
        """Return each triangle's first and last box along one axis."""
        slack = 2 * _SLACK * np.ptp(corners, axis=0)
        return self._box(corners.min(axis=0) - slack), self._box(corners.max(axis=0) + slack)

    def highest(self, q: Floats, r: Floats) -> Floats:
        key = _key(self._box(q), self._box(r))
        box, is_in_use = find_places(self._keys, key)
        point, place = runs(self._first[box], self._first[box + is_in_use])
        triangle = self._triangle[place]
        # (3, pairs of a point and a triangle in its box): the corners as seen from the point, and its share of each
        to_q = self._q.take(triangle, axis=1) - q[point]
        to_r = self._r.take(triangle, axis=1) - r[point]
        shares = to_q[[1, 2, 0]] * to_r[[2, 0, 1]] - to_q[[2, 0, 1]] * to_r[[1, 2, 0]]
        shares /= np.maximum(doubled_areas(to_q, to_r), 1e-12)
        inside = np.flatnonzero((shares.min(axis=0) > -_SLACK) & (shares.sum(axis=0) > 0.5))

        z = (shares.take(inside, axis=1) * self._z.take(triangle[inside], axis=1)).sum(axis=0)
        result = np.full(len(q), -np.inf)
        np.maximum.at(result, point[inside], z)
        return np.where(np.isinf(result), np.nan, result)


def _key(column: Ints, row: Ints) -> Ints:
    return (row.astype(np.int64) << 32) + column
