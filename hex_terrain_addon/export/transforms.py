"""Instances' matrices, taken apart as files hold them."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats

_TO_Y_UP = np.array([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)])


class Transforms(NamedTuple):
    places: Floats  # (M, 3)
    turns: Floats  # (M, 3, 3)
    scales: Floats  # (M, 3)

    @classmethod
    def with_y_up(cls, matrices: Floats) -> "Transforms":
        """Take (M, 4, 4) matrices that are in Blender's axes and have no skew."""
        matrices = _TO_Y_UP @ matrices @ _TO_Y_UP.T
        linear = matrices[:, :3, :3]
        scales = np.linalg.norm(linear, axis=1) * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None]
        return cls(matrices[:, :3, 3], linear / np.where(scales, scales, 1)[:, None], scales)

    @property
    def quaternions(self) -> Floats:
        """(M, 4), as x, y, z and w."""
        (a, b, c), (d, e, f), (g, h, i) = self.turns.transpose(1, 2, 0)
        # Each row is the quaternion times one of its own parts; the largest is the most exact.
        rows = np.array(
            [
                (1 + a - e - i, b + d, c + g, h - f),
                (b + d, 1 - a + e - i, f + h, c - g),
                (c + g, f + h, 1 - a - e + i, d - b),
                (h - f, c - g, d - b, 1 + a + e + i),
            ]
        )
        turn: Floats = rows[np.diagonal(rows).argmax(axis=1), :, np.arange(len(a))]
        return turn / np.linalg.norm(turn, axis=1)[:, None]

    @property
    def euler_angles(self) -> Floats:
        """(M, 3): radians about x, then y, then z. The first follows from the last, so a quarter turn is no trouble."""
        (a, b, c), (d, e, f), (g, _, _) = self.turns.transpose(1, 2, 0)
        about_z = np.arctan2(d, a)
        sine = np.sin(about_z)
        cosine = np.cos(about_z)
        about_x = np.arctan2(sine * c - cosine * f, cosine * e - sine * b)
        return np.column_stack((about_x, np.arctan2(-g, np.hypot(a, d)), about_z))
