"""Choosing which points of the Smooth surface to keep. Arrays are (P, N): point of the bisection, then tile."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints, Mask
from ....grid.cells import NO_CELL
from .bisection import CENTRE, FIXED_POINTS, Bisection

# A tile without its centre takes four triangles instead of six.
CENTRELESS = np.array([(0, 2, 4), (0, 1, 2), (2, 3, 4), (4, 5, 0)])
_ALWAYS = np.float32(np.inf).view(np.int32)  # a rank above any error's


class Thinning:
    """A point on a side exists in both tiles that share it; one of them owns it.

    The points on the sides that `seams` (6, N) marks are always kept, with those that they need.
    `closing` (6, N) is the triangles of wall and base that each point on an open side brings with it.
    """

    def __init__(
        self, pattern: Bisection, links: Ints, z: Floats, seams: Mask | None = None, closing: Ints | None = None
    ) -> None:
        self._closing = closing
        self.pattern = pattern
        self.z = z
        self._seams = seams
        self.is_open = links == NO_CELL
        self._costs: dict[bool, Ints] = {}
        self._joins = []
        for side in range(3):
            tile = np.flatnonzero(~self.is_open[side])
            self._joins.append((side, tile, links[side, tile]))

    def _twins(self, points: slice) -> list[tuple[tuple, tuple]]:
        """Return the indices of these points in their owners, and of the same points in the tiles across the side."""
        sides = self.pattern.sides
        along = np.flatnonzero((sides[0] >= points.start) & (sides[0] < points.stop))
        return [
            (np.ix_(sides[side, along], tile), np.ix_(sides[side + 3, -1 - along], other))
            for side, tile, other in self._joins
        ]

    @property
    def _refining(self) -> slice:
        return slice(FIXED_POINTS, len(self.z))

    def copy_from_owners(self, values: NDArray) -> None:
        for owned, twin in self._twins(self._refining):
            values[twin] = values[owned]

    @cached_property
    def owned(self) -> Mask:
        """Whether each tile owns each of its points. Corners, which three tiles share, are left to the caller."""
        owned = np.ones(self.z.shape, bool)
        for _, twin in self._twins(self._refining):
            owned[twin] = False
        return owned

    @cached_property
    def _rank(self) -> Ints:
        """The worst height error in the triangles that a point halves, raised above that of every point that needs it.

        The bits of a positive float sort as an integer, so adding one puts a parent strictly first.
        """
        pattern = self.pattern
        z = self.z
        rank = np.zeros(z.shape, np.int32)
        unsplit = z.copy()
        for depth, level in reversed(list(enumerate(pattern.levels))):
            for finer in pattern.levels[depth:]:
                unsplit[finer] = self._halfway(unsplit, finer)
            error = unsplit[level.start :] - z[level.start :]
            np.abs(error, out=error)
            rank[level] = error[pattern.reach[depth].T - level.start].max(axis=0).view(np.int32)
            if self._seams is not None:
                for points, is_seam in zip(pattern.sides, self._seams, strict=True):
                    rank[np.ix_(points[(points >= level.start) & (points < level.stop)], is_seam)] = _ALWAYS
            if level != pattern.levels[-1]:
                np.maximum(rank[level], rank[pattern.children[level].T].max(axis=0) + 1, out=rank[level])
            for owned, twin in self._twins(level):
                rank[owned] = rank[twin] = np.maximum(rank[owned], rank[twin])
        return rank

    def _halfway(self, z: Floats, level: slice) -> Floats:
        left, right = self.pattern.ends[level].T
        middle = z.take(left, axis=0)
        middle += z.take(right, axis=0)
        middle *= np.float32(0.5)
        return middle

    def costs(self, *, closed: bool) -> Ints:
        """Return the triangles that each point adds, counted at its owner, to the bare ground or a `closed` mesh."""
        if closed not in self._costs:
            costs = self._costs[closed] = self.owned * np.int8(2)
            costs[:FIXED_POINTS] = 0
            for side in range(6):
                rim = np.flatnonzero(self.is_open[side])
                more = self._closing[side, rim] if closed and self._closing is not None else 0
                costs[np.ix_(self.pattern.sides[side, 1:-1], rim)] = 1 + more
        return self._costs[closed]

    def keep(self, triangles: int, *, closed: bool, level: Floats | None = None) -> Mask:
        """Choose the points that best spend `triangles` beyond six a tile.

        A negative number gives up centres, but none that would then be on the other side of the water's `level`.
        """
        kept = np.zeros(self.z.shape, bool)
        kept[:FIXED_POINTS] = True
        owed = 0
        if self._seams is not None:
            kept |= self._rank >= _ALWAYS
            owed = int(self.costs(closed=closed).sum(where=kept, dtype=np.int64))
        if triangles <= owed:
            centreless = self._centreless_surface(self.z[:6])
            order = np.argsort(np.abs(centreless - self.z).max(axis=0), kind="stable")
            if level is not None:
                order = order[((centreless[CENTRE] > level) == (self.z[CENTRE] > level))[order]]
            if owed:
                order = order[~kept[FIXED_POINTS:, order].any(axis=0)]
            kept[CENTRE, order[: (1 + owed - triangles) // 2]] = False
            return kept
        costs = self.costs(closed=closed)
        # With each rank listed once for every triangle that it costs, the cut-off is a plain selection.
        pool = np.repeat(self._rank.ravel(), costs.ravel())
        if len(pool) <= triangles:
            return np.ones_like(kept)
        pool.partition(len(pool) - triangles - 1)
        cutoff = pool[len(pool) - triangles - 1]
        kept |= self._rank > cutoff
        left = triangles - np.count_nonzero(pool[-triangles:] > cutoff)
        tied = np.flatnonzero(self._rank == cutoff)
        tied = tied[costs.ravel()[tied] > 0]
        kept.ravel()[tied[np.cumsum(costs.ravel()[tied]) <= left]] = True
        self.copy_from_owners(kept)
        return kept

    def surface(self, kept: Mask) -> Floats:
        """Return the height at every point of the mesh that has only the kept ones."""
        z = self.z.copy()
        for level in self.pattern.levels:
            z[level] = np.where(kept[level], z[level], self._halfway(z, level))
        if (bare := ~kept[CENTRE]).any():
            z[:, bare] = self._centreless_surface(z[:6, bare])
        return z

    def _centreless_surface(self, corner_z: Floats) -> Floats:
        angles = np.arange(6) * np.pi / 3
        corners = np.column_stack((np.cos(angles), np.sin(angles), np.ones(6)))
        points = self.pattern.weights @ np.vstack((corners, (0, 0, 1)))
        mix = np.zeros((len(points), 6), np.float32)
        for triangle in CENTRELESS:
            shares = points @ np.linalg.inv(corners[triangle])
            inside = np.flatnonzero(shares.min(axis=1) > -1e-9)
            mix[inside] = 0
            mix[np.ix_(inside, triangle)] = shares[inside]
        return mix @ corner_z
