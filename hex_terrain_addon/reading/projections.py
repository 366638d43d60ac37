"""What the name or the WKT of a map projection says about its metres."""

import re
from math import cosh

from ..heights.pixel_size import MapGrid

FOOT = 0.3048
_MERCATOR_RADIUS = 6_378_137.0


def names_feet(text: bytes) -> bool:
    return bool(re.search(rb"(?i)(?<![a-z])(ft|ftus|foot|feet)(?![a-z])", text))


def mercator_shrinkage(text: bytes, grid: MapGrid) -> float:
    """Mercator's metres are true only at the equator. Transverse and oblique ones are true enough where used."""
    is_mercator = re.search(rb"(?i)(web|pseudo|world|spherical).mercator|mercator.auxiliary", text)
    return 1 / cosh(min(abs(grid.middle_y) / _MERCATOR_RADIUS, 4)) if is_mercator else 1.0
