"""The top of a Smooth mesh."""

from dataclasses import dataclass, field

import numpy as np

from ....base.arrays import Floats, Ints
from ...surface import Surface
from .bisection import Bisection


@dataclass(frozen=True, eq=False)
class SmoothSurface(Surface):
    """`z` is (P, N), for the points of the `pattern`."""

    pattern: Bisection = field(kw_only=True)

    is_curved = True

    def _ground_at(self, x: Floats, y: Floats, tile: Ints) -> Floats:
        pattern = self.pattern
        triangle, left, right = self._shares(x, y, tile)
        apex = 1 - left - right
        for _ in pattern.levels:
            is_left = left >= right
            triangle = 2 * triangle + 7 - is_left
            apex, left, right = np.where(is_left, (2 * right, apex, left - right), (2 * left, right - left, apex))
        corners = self.z[pattern.triangles[triangle], tile[..., None]]
        return apex * corners[..., 0] + left * corners[..., 1] + right * corners[..., 2]
