"""The scale bar of a real place's flat map."""

import numpy as np

from ....grid.layout import APOTHEM
from ....map.hex_map import HexMap
from .shapes import HALO, INK, Sheet, Texts

_PARTS = 4


def round_step(most: float) -> float:
    """Return the largest of 1, 2 and 5 times a power of ten that is at most that."""
    power = 10.0 ** np.floor(np.log10(most))
    return float(max(each * power for each in (1, 2, 5) if each * power <= most * (1 + 1e-9)))


def hex_km_of(hex_map: HexMap) -> float | None:
    layout = hex_map.layout
    kilometres = hex_map.place.hex_km(layout.unit.box_of(hex_map.extent, layout)) if hex_map.place else None
    return kilometres if kilometres and np.isfinite(kilometres) else None


def add_scale_bar(sheet: Sheet, hex_map: HexMap, start: complex, longest: float, size: float) -> None:
    """Draw it eastwards from `start`, with its words above it. `size` is that of the letters."""
    if (hex_km := hex_km_of(hex_map)) is None:
        return
    per_km = 2 * APOTHEM * hex_map.layout.stretch_x / hex_km
    kilometres = round_step(longest / per_km)
    part = kilometres * per_km / _PARTS
    corners = start + part * np.arange(_PARTS)[:, None] + np.array((0, part, part + 0.4j * size, 0.4j * size))
    sheet.fill(corners, [INK, HALO] * (_PARTS // 2))
    sheet.line(np.column_stack((corners, corners[:, 0])), INK, 0.06 * size)
    words = f"{_spelled(kilometres)}; a hex is {_spelled(float(f'{hex_km:.3g}'))}"
    sheet.add(Texts(np.array([start + 0.75j * size]), [words], size, INK, is_centred=False))


def _spelled(kilometres: float) -> str:
    return f"{kilometres:,g} km" if kilometres >= 1 else f"{1000 * kilometres:g} m"
