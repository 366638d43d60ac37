"""What a look from above finds on a tile: its ground, and what else lies at its sides."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Mask
from ...grid.layout import APOTHEM
from ...meshing.features.courses import CORNERS, FACING
from .shapes import Shape

SIDES = 0.93 * APOTHEM * FACING
DIFFERENT = 0.09  # between two samples
_LOOKS = np.array((1, 1, 1, 3))  # how much red, green, blue and height count in telling two samples apart
_STANDS_OUT = 0.05  # in cell sizes, over the ground


def apart(first: Floats, second: Floats) -> Floats:
    """Compare samples, which are (..., 4): a colour and a height."""
    return np.linalg.norm((first - second) * _LOOKS, axis=-1)


def colors_apart(first: Floats, second: Floats) -> Floats:
    return np.linalg.norm(first[..., :3] - second[..., :3], axis=-1)


def typical(samples: Floats) -> Floats:
    """Return the sample that is most like the others."""
    samples = np.nan_to_num(samples)
    return samples[apart(samples[:, None], samples).sum(axis=1).argmin()]


def is_blue(samples: Floats) -> Mask:
    red, green, blue = np.moveaxis(samples[..., :3], -1, 0)
    return (blue > red + 0.2) & (blue > green - 0.05)


def bits_of(sides: Mask) -> int:
    return int(sides @ (1 << np.arange(6)))


@dataclass(frozen=True, eq=False)
class Top:
    """`sides` and `corners` are (6, 4) samples, NaN beside the model. Corner k comes before side k."""

    sides: Floats
    corners: Floats
    highest: float

    @classmethod
    def of(cls, shape: Shape, matrix: Floats) -> "Top":
        samples = shape.seen_at(matrix, np.append(SIDES, 0.84 * CORNERS))
        return cls(samples[:6], samples[6:], float(shape.points[:, 2].max() * matrix[2, 2] + matrix[2, 3]))

    @cached_property
    def ground(self) -> Floats:
        """The sample that its corners mostly have, where no road or river runs."""
        return typical(self.corners)

    @property
    def land(self) -> Floats:
        """The sample of a shore's dry ground, which is its highest at a corner."""
        corners = np.nan_to_num(self.corners, nan=-9)
        dry = corners[~is_blue(corners)] if not is_blue(corners).all() else corners
        return typical(dry[dry[:, 3] >= dry[:, 3].max() - 0.01])

    @property
    def has_thing(self) -> bool:
        return self.stands_over(self.ground)

    def stands_over(self, sample: Floats) -> bool:
        return bool(self.highest > sample[3] + _STANDS_OUT)

    @property
    def is_even(self) -> bool:
        """Whether one ground goes all round it."""
        return bool((colors_apart(self.sides, self.ground) < 1.5 * DIFFERENT).all())

    @property
    def is_water(self) -> bool:
        return bool(is_blue(self.sides).all())
