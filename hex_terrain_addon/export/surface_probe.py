"""Measuring a written mesh: the height at which a ray from above first meets it at each cell's centre."""

from threading import Lock

import numpy as np

from ..base.arrays import Floats, Ints, cache_sized, runs
from ..map.hex_map import HexMap

_ON_THE_EDGE = 1e-6  # of a triangle: a centre is usually one of its corners
_ROUNDING = 0.05  # in cells
_UPRIGHT = 1e-5  # a triangle whose area from above is under this share of its longest side squared is a wall


class SurfaceProbe:
    """`transform` takes the terrain's own space to Blender's world, in which rays fall and `heights` are measured.

    Centres are filed under the whole axial coordinates that they are nearest to, seen from above, so each triangle is
    tried only against the few under its box. On a level terrain there is one to each.
    """

    def __init__(self, hex_map: HexMap, transform: Floats) -> None:
        layout = hex_map.layout
        cells = hex_map.cells
        self._transform = transform
        centres = np.column_stack((*layout.to_world(cells.q, cells.r), hex_map.height))
        steps = transform[:2, [0, 1, 3]] @ np.stack((*layout.to_world([0, 1, 0], [0, 0, 1]), np.ones(3)))
        self._origin = steps[:, 0]
        axes = steps[:, 1:] - steps[:, :1]
        if np.linalg.cond(axes) > 1e3:  # seen edge on
            axes = np.eye(2) * (np.abs(axes).max() or 1)
        self._to_axial = np.linalg.inv(axes)
        self._points = self._placed(centres, transform)[:, :2]
        slots = np.rint(self._points).astype(np.int64)
        self._slack = np.abs(self._points - slots).max() + _ROUNDING
        self._low = slots.min(axis=0)
        self._high = slots.max(axis=0)
        keys = self._key(*slots.T)
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]
        self.heights = np.full(len(cells), -np.inf)
        self._lock = Lock()  # chunks may be measured in several threads

    def _placed(self, points: Floats, matrix: Floats) -> Floats:
        """Return (..., 3): each point's axial coordinates, and its height in the world."""
        world = points @ matrix[..., :3, :3].swapaxes(-1, -2) + matrix[..., None, :3, 3]
        world[..., :2] = (world[..., :2] - self._origin) @ self._to_axial.T
        return world

    def _key(self, q: Ints, r: Ints) -> Ints:
        return r * (self._high[0] - self._low[0] + 1) + q

    def add(self, positions: Floats, triangles: Ints, matrices: Floats | None = None) -> None:
        """Measure a mesh in the terrain's own space, or its copies by (M, 4, 4) `matrices`. `triangles` is (T, 3)."""
        matrices = self._transform @ (np.eye(4)[None] if matrices is None else matrices)
        for copies in cache_sized(len(matrices), max(len(triangles), 1)):
            placed = self._placed(positions, matrices[copies])
            own = (triangles + len(positions) * np.arange(len(placed))[:, None, None]).reshape(-1, 3)
            axes = np.ascontiguousarray(placed.reshape(-1, 3).T)
            for batch in cache_sized(len(own)):
                self._add_triangles(axes, np.ascontiguousarray(own[batch].T))

    def _add_triangles(self, axes: Floats, corners: Ints) -> None:
        q, r = axes[0][corners], axes[1][corners]
        (first_q, last_q), (first_r, last_r) = (
            (
                np.maximum(np.ceil(each.min(axis=0) - self._slack), low).astype(np.int64),
                np.minimum(np.floor(each.max(axis=0) + self._slack), high).astype(np.int64),
            )
            for each, low, high in zip((q, r), self._low, self._high, strict=True)
        )
        triangle, row = runs(first_r, np.where(first_q <= last_q, last_r + 1, first_r))
        starts = np.searchsorted(self._keys, self._key(first_q[triangle], row))
        run, place = runs(starts, np.searchsorted(self._keys, self._key(last_q[triangle], row), "right"))
        triangle = triangle[run]
        cell = self._order[place]

        q = q[:, triangle] - self._points[cell, 0]
        r = r[:, triangle] - self._points[cell, 1]
        ahead = [1, 2, 0]
        behind = [2, 0, 1]
        shares = q[ahead] * r[behind] - q[behind] * r[ahead]
        area = shares.sum(axis=0)
        longest = ((q - q[ahead]) ** 2 + (r - r[ahead]) ** 2).max(axis=0)
        is_open = np.abs(area) > _UPRIGHT * longest
        shares /= np.where(is_open, area, 1)
        hit = np.flatnonzero(is_open & (shares.min(axis=0) >= -_ON_THE_EDGE))
        heights = (shares[:, hit] * axes[2][corners[:, triangle[hit]]]).sum(axis=0)
        with self._lock:
            np.maximum.at(self.heights, cell[hit], heights)
