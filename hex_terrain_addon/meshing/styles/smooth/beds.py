"""River beds and level water in the Smooth surface. Heights are (P, N), and stay equal on shared borders."""

from collections.abc import Iterator

import numpy as np

from ....base.arrays import Floats, Ints
from ....map.hex_map import HexMap
from ....map.waters import NO_LAKE
from ...features.courses import CORNERS, Reaches, between
from .bisection import Bisection

_ALONG = np.linspace(0, 1, 7)
_BANK_TOP = 0.5  # from a river's middle; no further, so that a bed leaves its cell through one side only


def carve_rivers(z: Floats, pattern: Bisection, hex_map: HexMap) -> None:
    """Bring the ground beside each river to the height of its bed, which only falls."""
    reaches = Reaches.of(hex_map)
    points = pattern.weights[:, :6] @ CORNERS
    spokes = reaches.spokes
    cells, column = np.unique(spokes.cell, return_inverse=True)
    pull, pulled, strongest = np.zeros((3, len(cells), len(points)))
    samples = spokes.at(_ALONG), between(reaches.width, _ALONG), between(reaches.bed, _ALONG)
    for middle, width, bed in zip(*(each.T[..., None] for each in samples), strict=True):
        distance = np.abs(points - middle)
        nearness = 1 / (distance**4 + 1e-6)
        np.add.at(pull, column, nearness)
        np.add.at(pulled, column, nearness * bed)
        np.maximum.at(strongest, column, _share(distance, width))
    strongest[:, pattern.sides] = 0
    z[:, cells] += (strongest * (pulled / pull - z[:, cells].T)).T

    on_side = pattern.sides[spokes.side, 1:-1]
    cell = spokes.cell[:, None]
    share = _share(np.abs(points[on_side] - spokes.at(np.ones(1))), reaches.width[:, 1:])
    z[on_side, cell] += share * (reaches.bed[:, 1:] - z[on_side, cell])


def _share(distance: Floats, width: Floats) -> Floats:
    return np.clip((_BANK_TOP - distance) / (_BANK_TOP - np.clip(width / 2, 0.26, 0.44)), 0, 1)


def level_water(z: Floats, pattern: Bisection, hex_map: HexMap) -> None:
    """Make the cells of the sea and of each lake level from border to border, with no land under the sea."""
    wet = hex_map.is_wet
    np.maximum(z, np.float32(hex_map.sea_level), out=z)
    z[:, wet] = hex_map.water_level[wet]
    for points, levels in _along_borders(pattern, hex_map, np.where(wet, hex_map.water_level, np.float32(NO_LAKE))):
        shore = np.flatnonzero(levels.max(axis=0) > NO_LAKE)
        z[np.ix_(points, shore)] = levels[:, shore].max(axis=0)


def _along_borders(pattern: Bisection, hex_map: HexMap, own: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yield the points of each side, then each corner, with the levels (2 or 3, N) of the cells that meet there."""
    beside = np.append(own, np.float32(NO_LAKE))[hex_map.ground_grid.neighbours]
    for side in range(6):
        yield pattern.sides[side], np.array([own, beside[side]])
    for corner in range(6):
        yield np.array([corner]), np.array([own, beside[corner - 1], beside[corner]])
