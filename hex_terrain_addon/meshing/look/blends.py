"""Where one terrain type reaches a little way into the cell beside it."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...base.colors import from_hex
from ...grid.cells import NO_CELL
from ...grid.coordinates import back, packed_sides
from ...grid.layout import Layout
from ...map.hex_map import HexMap

SIDES = 64
UNDER_WATER = 64 * 256


def side_bits(sides: Mask, layout: Layout) -> Ints:
    """Pack (6, N) into bits that are numbered as on the pointy grid that the materials draw on."""
    order = np.arange(6) if layout.pointy else (1 - np.arange(6)) % 6
    return packed_sides(sides[order]).astype(np.int32)


def blend_codes(hex_map: HexMap, *, blends: bool, has_water: bool) -> Floats:
    """Return float32 (N, 2), for each cell the sRGB colour that reaches into it and the sides that it comes by.

    The values are 256 red + green, and SIDES blue + the sides' bits, plus UNDER_WATER for a wet cell.
    """
    codes = np.zeros((len(hex_map.cells), 2), np.float32)
    if blends:
        donor, sides = donors(hex_map)
        red, green, blue = np.array([from_hex(kind.color) for kind in hex_map.types]).T
        codes[:, 0] = (256 * red + green)[donor]
        codes[:, 1] = SIDES * blue[donor] + side_bits(sides, hex_map.layout)
    if has_water:
        codes[hex_map.is_wet, 1] += UNDER_WATER
    return codes


def donors(hex_map: HexMap) -> tuple[Ints, Mask]:
    """Return the one type that reaches into each cell, and (6, N) by which sides. No border is crossed both ways."""
    around = hex_map.ground_grid.neighbours
    own = hex_map.terrain
    is_wet = hex_map.is_wet
    beside = own[around]
    differs = (around != NO_CELL) & (beside != own) & (is_wet[around] == is_wet)
    donor = np.where(differs, beside, -1).max(axis=0)
    sides = differs & (beside == donor) & (donor > own)
    # A cell that takes nothing from a later type has room for a border that its neighbour had no room for.
    is_left = differs & (donor < own) & ~sides[back(np.arange(6))[:, None], around]
    second = np.where(is_left, beside, -1).max(axis=0)
    return np.where(donor > own, donor, second).clip(0), sides | (is_left & (beside == second))
