"""Measuring the hexagon of a tile model."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Points, cache_sized
from ...grid.layout import APOTHEM
from ..instances import upright

_ANGLES = np.radians(np.arange(-29.75, 30.1, 0.25))
_NORMALS = np.exp(1j * (_ANGLES[:, None] + np.pi / 3 * np.arange(3)))  # of a hexagon's sides, at each angle
_ALL_ROUND = np.exp(2j * np.pi * np.arange(72) / 72)
_TRIED_HEIGHTS = 0.02, 0.1, 0.25, 0.5, 1
_THINNEST = 0.02
_CORNER_SLACK = 0.16
_WIDTH_SLACK = 0.08


@dataclass(frozen=True, eq=False)
class Fit:
    """`matrix` makes the model a pointy hexagon of size 1, with the middle of its top on the origin."""

    matrix: Floats
    thickness: float

    @property
    def scale(self) -> float:
        return float(self.matrix[2, 2])


def measure(points: Floats) -> Fit | None:
    """Measure a model from its (V, 3) vertices, or return None if it is no regular hexagon from above.

    What stands on it, or hangs over its edge, does not count.
    """
    flat = points[:, 0] + 1j * points[:, 1]
    z = points[:, 2]
    tried = [_body_up_to(flat, z, z.min() + share * np.ptp(z)) for share in _TRIED_HEIGHTS] if len(z) else []
    if not (bodies := [each for each in tried if each]):
        return None
    # The lowest that is about as wide as any: a tile may stand on a narrower foot, or carry something a little wider.
    widest = max(abs(corner) for _, corner, _ in bodies)
    centre, corner, top = next(each for each in bodies if abs(each[1]) > (1 - _WIDTH_SLACK / 2) * widest)
    heading = np.exp(-1j * np.pi / 6) / corner
    size = abs(corner)
    shift = -centre * heading
    matrix = upright(shift.real, shift.imag, -top / size, np.array([heading]))[0]
    return Fit(matrix, max((top - z.min()) / size, _THINNEST))


def _body_up_to(flat: Points, z: Floats, top: float) -> tuple[complex, complex, float] | None:
    """Return the centre, corner and top of the hexagon around the points up to `top`, or None if it is irregular.

    The hexagon is followed upwards to where its corners end.
    """
    for _ in range(2):
        centre, corner, is_regular = _hexagon(flat[z <= top])
        corners = centre + corner * np.exp(1j * np.pi / 3 * np.arange(6))
        heights = [z[np.abs(flat - each) < _CORNER_SLACK * abs(corner)] for each in corners]
        if not (is_regular and all(map(len, heights))):
            return None
        top = sorted(each.max() for each in heights)[2]  # a wall or a tower may stand on some
    return centre, corner, top


def _hexagon(flat: Points) -> tuple[complex, complex, bool]:
    """Return the smallest hexagon around the points: its centre, the way to a corner, and whether it is regular."""
    along = (_outermost(flat)[:, None, None] * _NORMALS.conj()).real  # (points, angles, 3)
    spans = np.stack((along.min(axis=0), along.max(axis=0)), axis=-1)
    widths = spans[..., 1] - spans[..., 0]
    best = int(widths.sum(axis=1).argmin())
    centre = 2 / 3 * (spans[best].mean(axis=1) * _NORMALS[best]).sum()
    corner = widths[best].mean() / 2 / APOTHEM * _NORMALS[best, 0] * np.exp(-1j * np.pi / 6)
    return complex(centre), complex(corner), bool(np.ptp(widths[best]) < _WIDTH_SLACK * widths[best].mean())


def _outermost(flat: Points) -> Points:
    """Return the points that lie furthest out in some direction. Even a detailed model has few of those."""
    furthest = []
    for batch in cache_sized(len(_ALL_ROUND), values_each=len(flat)):
        along = (flat * _ALL_ROUND[batch, None]).real  # (directions, points)
        furthest.append(along.argmax(axis=1))
    return np.unique(flat[np.concatenate(furthest)])
