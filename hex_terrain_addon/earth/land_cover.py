"""Land-cover rasters, which are known by the numbers of their classes."""

import numpy as np

from ..base.arrays import Ints

BUILT_UP = "built-up"
FARMLAND = "farmland"
# The name of the terrain type that each class gets.
# fmt: off
SCHEMES = {
    "NLCD": {
        11: "water", 12: "snow", **dict.fromkeys((21, 22, 23, 24), BUILT_UP), 31: "rock",
        **dict.fromkeys((41, 42, 43), "forest"), 51: "tundra", 52: "steppe", 71: "grass",
        **dict.fromkeys((72, 73, 74), "tundra"), 81: FARMLAND, 82: FARMLAND, 90: "swamp", 95: "swamp",
    },
    "ESA WorldCover": {
        10: "forest", 20: "steppe", 30: "grass", 40: FARMLAND, 50: BUILT_UP, 60: "rock", 70: "snow", 80: "water",
        90: "swamp", 95: "swamp", 100: "tundra",
    },
}
# fmt: on
_NO_DATA = {0, 127, 250, 255}


def scheme_of(values: Ints) -> str:
    """Return the name of the scheme that has all of a picture's uint8 values as classes, or nothing."""
    is_present = np.zeros(256, bool)
    is_present[values] = True
    classes = set(np.flatnonzero(is_present).tolist()) - _NO_DATA
    return next((name for name, scheme in SCHEMES.items() if classes and classes <= scheme.keys()), "")
