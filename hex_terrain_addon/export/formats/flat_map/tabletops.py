"""What to enter in a virtual tabletop, for its grid to lie on a picture's."""

import numpy as np

from ....grid.layout import APOTHEM
from ....map.hex_map import HexMap

# Roll20's hexes are not regular. These are its pixels from one to the next in a line, and from line to line.
_ROLL20 = {True: (75.1986, 66.9658), False: (79.6888, 69.5851)}
_SMALLEST_IN_FOUNDRY = 50  # pixels


def tabletop_note(hex_map: HexMap, hex_pixels: int, width: int, height: int) -> str:
    layout = hex_map.layout
    box = hex_map.bounds
    if (layout.stretch_x, layout.stretch_y) != (1, 1):
        return "Its hexes are stretched, so no virtual tabletop's grid fits the picture."
    x, y = layout.to_world(hex_map.cells.q, hex_map.cells.r)
    inset = x[np.argmax(y)] - box.west if layout.pointy else box.north - y[np.argmin(x)]
    is_first_shifted = round(inset / (APOTHEM * layout.cell_size)) % 2 == 0
    grid = f"Hexagonal {'Rows' if layout.pointy else 'Columns'}, {'Odd' if is_first_shifted else 'Even'}"
    foundry = f"Foundry: grid {grid}, size {hex_pixels}, scene {width} by {height}, padding 0."
    if hex_pixels < _SMALLEST_IN_FOUNDRY:
        foundry = f"For Foundry, raise --hex-pixels to {_SMALLEST_IN_FOUNDRY}."
    along, across = np.array(_ROLL20[layout.pointy]) / (hex_pixels, hex_pixels * APOTHEM)
    wide, tall = (along * width, across * height) if layout.pointy else (across * width, along * height)
    shift = f", half a hex {'right of' if layout.pointy else 'below'} the corner" * is_first_shifted
    return (
        f"{foundry} Roll20: grid Hex ({'V' if layout.pointy else 'H'}), picture {wide:.0f} by {tall:.0f} pixels{shift}."
    )
