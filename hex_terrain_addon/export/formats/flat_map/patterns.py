"""The symbols that tell terrain types apart without their colours. Points are in cell sizes from a cell's centre."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....base.arrays import Floats, Points
from ....map.terrain_types import TerrainType, plain_name
from .shapes import Sheet, discs

# They keep clear of the top of the cell, where its number is.
_THREE, _TWO = np.array([-0.38 + 0.08j, 0.38 + 0.02j, -0.02 - 0.42j]), np.array([-0.3 + 0.05j, 0.26 - 0.36j])
_MANY = np.array([-0.5 + 0.1j, 0.05 + 0.16j, 0.52 + 0.02j, -0.25 - 0.25j, 0.28 - 0.32j, -0.04 - 0.62j])
_LINE = 0.045


class Pattern(NamedTuple):
    parts: Points  # (n, points)
    is_filled: bool = False


def _at(spots: Points, *parts: Sequence[complex]) -> Points:
    return (spots[:, None, None] + np.array(parts)).reshape(-1, len(parts[0]))


_SQUARE = (-0.13 - 0.13j, 0.13 - 0.13j, 0.13 + 0.13j, -0.13 + 0.13j)
_WAVE = (-0.3, -0.15 + 0.07j, 0, 0.15 + 0.07j, 0.3)
_BY_ROLE = {
    "forest": Pattern(_at(_THREE, (-0.16 - 0.15j, 0.16 - 0.15j, 0.25j)), True),
    "jungle": Pattern(discs(_THREE, 0.19, 8), True),
    "rock": Pattern(
        np.array([(-0.55 - 0.36j, -0.18 + 0.2j, 0.1 - 0.22j), (-0.02 - 0.45j, 0.28 + 0.02j, 0.56 - 0.45j)])
    ),
    "snow": Pattern(_at(np.array([-0.15j]), *((-arm, arm) for arm in 0.22j * np.exp(1j * np.pi / 3 * np.arange(3))))),
    "sand": Pattern(discs(_MANY, 0.05, 4), True),
    "desert": Pattern(_at(_TWO, (-0.24, -0.08 + 0.1j, 0.08 + 0.1j, 0.24))),
    "swamp": Pattern(_at(_TWO, (-0.24, 0.24), (0, 0.2j), (-0.07, -0.15 + 0.15j), (0.07, 0.15 + 0.15j))),
    "steppe": Pattern(_at(_TWO, (-0.06, -0.06 + 0.17j), (0.06, 0.06 + 0.17j))),
    "plains": Pattern(_at(np.array([-0.25j]), (-0.1 + 0.15j, 0, 0.1 + 0.15j))),
    "tundra": Pattern(_at(_THREE, (-0.1, 0.1))),
    "farmland": Pattern(_at(np.array([-0.35, 0, 0.35]) - 0.16j, (-0.17 - 0.3j, 0.17 + 0.3j))),
    "built up": Pattern(_at(_THREE, _SQUARE), True),
    "water": Pattern(_at(np.array([-0.2j]), _WAVE)),
    "deep water": Pattern(_at(np.array([-0.08j, -0.34j]), _WAVE)),
}
# For a game's own types.
_SPARE = (
    Pattern(discs(np.array([-0.15j]), 0.22, 8)[:, [*range(8), 0]]),
    Pattern(_at(np.array([-0.15j]), (-0.2 - 0.2j, 0.2 + 0.2j), (-0.2 + 0.2j, 0.2 - 0.2j))),
    Pattern(discs(np.array([-0.15j]), 0.22, 4), True),
    Pattern(_at(_TWO, (-0.14, 0.14), (-0.14j, 0.14j))),
    Pattern(_at(np.array([-0.15j]), (*_SQUARE, _SQUARE[0]))),
    Pattern(_at(np.array([0.05j, -0.35j]), (-0.4, 0.4))),
    Pattern(_at(np.array([-0.3, 0, 0.3]) - 0.15j, (-0.25j, 0.25j))),
    Pattern(discs(_TWO, 0.11, 6), True),
)


def patterns_of(types: Sequence[TerrainType]) -> list[Pattern | None]:
    """Return one for each type, and no two alike while there are enough. Grass stays plain."""
    free: dict[str, Pattern | None] = {**_BY_ROLE, "grass": None}
    patterns = list[Pattern | None]()
    spares = 0
    for kind in types:
        wishes = (plain_name(kind.name), *kind.stands_for[:1], *(("water", "deep water") if kind.water else ()))
        role = next((each for each in wishes if each in free), None)
        patterns.append(free.pop(role) if role else _SPARE[spares % len(_SPARE)])
        spares += role is None
    return patterns


def add_pattern(sheet: Sheet, pattern: Pattern | None, centres: Points, ground: Floats, size: float = 1.0) -> None:
    """`ground` is the colour (3,) that it lies on."""
    if pattern is None:
        return
    color = tuple((0.55 * ground if ground.mean() > 90 else 128 + 0.5 * ground).astype(int).tolist())
    parts = (centres[:, None, None] + size * pattern.parts).reshape(-1, pattern.parts.shape[1])
    if pattern.is_filled:
        sheet.fill(parts, color)
    else:
        sheet.line(parts, color, _LINE * size)
