"""Distances from a coast, for a sea or a land whose heights a file does not give."""

import numpy as np

from ...base.arrays import Floats, Mask
from ..filters import gaussian_blur
from ..sampling import resized, thinned

_PIXELS = 192  # along the longer side of the grid that distances are measured on
_STEPS = 24  # beyond this many of them, all is equally far
_MOST_PIXELS = 2048
_HILL_SIZE = 4.5  # in the pixels of that grid


def shares_of(mask: Mask) -> Floats:
    """As float32, and with no more pixels than any map can show."""
    return thinned(mask, _MOST_PIXELS).astype(np.float32)


def grown(mask: Mask) -> Mask:
    """By one pixel."""
    padded = np.pad(mask, 1, mode="edge")
    return mask | padded[2:, 1:-1] | padded[:-2, 1:-1] | padded[1:-1, 2:] | padded[1:-1, :-2]


def inwardness(mask: Mask) -> Floats:
    """A coarse float32 grid over the same ground: 0 at the edge of the mask, nearing 1 far inside it."""
    rows, columns = (max(round(_PIXELS * each / max(mask.shape)), 2) for each in mask.shape)
    inside = resized(shares_of(mask), (rows, columns)) > 0.5
    steps = np.zeros((rows, columns), np.float32)
    for step in range(_STEPS):
        steps += inside
        padded = np.pad(inside, 1, mode="edge")
        wide = padded[:, :-2] & padded[:, 1:-1] & padded[:, 2:]
        # Squares and crosses in turn make nearly round contours.
        inside = wide[1:-1] & (wide[:-2] & wide[2:] if step % 2 else padded[:-2, 1:-1] & padded[2:, 1:-1])
    return gaussian_blur(1 - (1 - steps / _STEPS) ** 2, 1.0)


def made_up_hills(shape: tuple[int, ...]) -> Floats:
    """Return a grid of heights from 0 to 1, which is the same every time."""
    hills = gaussian_blur(np.random.default_rng(0).random(shape, np.float32), _HILL_SIZE)
    return (hills - hills.min()) / (np.ptp(hills) or 1)


def rolling_land(inland: Floats) -> Floats:
    """Return heights from 0 to 1 for a land's `inwardness`: low hills that rise from the coast."""
    return np.sqrt(inland) * (0.15 + 0.85 * made_up_hills(inland.shape))
