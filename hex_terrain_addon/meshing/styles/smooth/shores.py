"""Rounded shores in the Smooth surface. Heights are (P, N), and stay equal on shared borders.

All of a wet cell lies under its water, and the shoreline runs through the land cells beside it.
"""

import numpy as np

from ....base.arrays import Floats, Ints
from ....map.hex_map import HexMap
from ...features.courses import CORNERS
from ...look.wetness import nearness, wetness
from ...tiles import Tiles
from .bisection import Bisection

_SHORELINE, _WOBBLE = 0.33, 0.05  # the wetness at which land meets water, and how far that wanders
_BEACH_SLOPE, _SHELF_SLOPE = 0.5, 0.55  # in cell sizes for each unit of wetness
_CLEAR = 0.01  # in cell sizes: the least between the water and the ground, away from the shoreline
_HOLDS_A_LAKE = 0.08  # the wetness from which a lake's bank is raised to hold it


def shape_shores(z: Floats, pattern: Bisection, hex_map: HexMap) -> None:
    own = np.arange(len(hex_map.cells))
    sea = np.float32(hex_map.sea_level)
    height = np.vstack((hex_map.height, hex_map.heights_beside(own)))
    level = np.vstack((hex_map.water_level, hex_map.water_levels_beside))
    is_present = ~np.isnan(height)
    is_wet = height <= level
    clear = np.float32(_CLEAR * hex_map.layout.cell_size)
    weights = nearness(pattern.weights[:, :6] @ CORNERS)

    if hex_map.has_lakes:
        is_lake = is_wet & (level > sea)
        near = np.flatnonzero(is_lake.any(axis=0))
        wet = wetness(weights, is_lake[:, near], is_present[:, near])
        sharp = weights.astype(np.float64) ** 4
        surface = sharp @ np.where(is_lake, level, 0)[:, near] / np.maximum(sharp @ is_lake[:, near], 1e-300)
        shaped = _shaped(z[:, near], surface, wet - _shoreline(pattern, hex_map, near), hex_map.layout.cell_size)
        z[:, near] += np.minimum(wet / _HOLDS_A_LAKE, 1) * (shaped - z[:, near])

    is_sea = is_wet & (level <= sea)
    is_open = (is_sea == is_present).all(axis=0)
    coast = np.flatnonzero(is_sea.any(axis=0) & ~is_open)
    offshore = wetness(weights, is_sea[:, coast], is_present[:, coast]) - _shoreline(pattern, hex_map, coast)
    shaped = _shaped(z[:, coast], sea, offshore, hex_map.layout.cell_size)
    is_inland = ~is_sea.any(axis=0) & ~(is_wet & (level > sea)).any(axis=0)
    lowest = np.where(is_inland, np.minimum(sea + clear, hex_map.height), np.float32(-np.inf))
    np.clip(z, lowest, np.where(is_open, sea - clear, np.float32(np.inf)), out=z)
    z[:, coast] = shaped


def _shoreline(pattern: Bisection, hex_map: HexMap, cells: Ints) -> Floats:
    q, r = hex_map.cells.q[cells], hex_map.cells.r[cells]
    place = (pattern.weights[:, :6] @ CORNERS)[:, None] + (3**0.5 * (q + r / 2) + 1.5j * r)
    wobble = 0 if hex_map.game.is_seamless else _WOBBLE  # which would differ across the seam
    return _SHORELINE + wobble * np.sin(2.3 * place.real + 1.7 * np.sin(1.9 * place.imag))


def _shaped(z: Floats, level: Floats | np.float32, offshore: Floats, size: float) -> Floats:
    """Return the ground with a beach above the shoreline and a shelf below it. `offshore` is 0 on that line."""
    land = np.maximum(z - level, _CLEAR * size)
    floor = np.maximum(level - z, _CLEAR * size)
    beach = np.minimum(-offshore * _BEACH_SLOPE * size, land)
    shelf = offshore * _SHELF_SLOPE * size
    above = beach + (land - beach) * _eased(-offshore, 0.05, 0.28)
    below = shelf + (floor - shelf) * _eased(offshore, 0.1, 0.62)
    return level + np.where(offshore < 0, above, -below)


def _eased(value: Floats, start: float, end: float) -> Floats:
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def lake_corners(hex_map: HexMap) -> tuple[Ints, Ints, Floats]:
    """Return the corners of dry cells that touch a lake: their numbers, their cells, and the lake's level."""
    level = hex_map.water_levels_beside
    is_lake = (level > np.float32(hex_map.sea_level)) & ~hex_map.is_wet
    level = np.where(is_lake, level, -np.inf)
    level = np.maximum(level, np.roll(level, 1, axis=0))
    corner, cell = np.nonzero(np.isfinite(level))
    return corner, cell, level[corner, cell]


def kites(tiles: Tiles, corner: Ints, tile: Ints, level: Floats, height: Floats) -> Floats:
    """Return (kites, 4, 3): the part of each tile that lies nearest to that corner. Its centre stays dry."""
    outline = tiles[tile].corners(tiles.scale, level)
    each = np.arange(len(tile))
    before, tip, after = (outline[each, (corner + step) % 6] for step in (-1, 0, 1))
    centre = outline.mean(axis=1)
    centre[:, 2] = np.minimum(level, height - _CLEAR * tiles.layout.cell_size)
    return np.stack((centre, (before + tip) / 2, tip, (tip + after) / 2), axis=1)
