"""The few colours that a map is printed in."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints
from ...base.colors import from_hex
from ...map.hex_map import HexMap

_MOST = 4  # as many as most printers hold
_MOST_COMPARED = 24


class Filament(NamedTuple):
    name: str
    color: str


def filaments_of(hex_map: HexMap) -> tuple[list[Filament], Ints]:
    """Return the filaments, and that of each cell (N,). Each is named after its commonest type, and water has one."""
    types = hex_map.types
    counts = np.bincount(hex_map.terrain, minlength=len(hex_map.types))
    colors = np.array([from_hex(kind.color) for kind in types], float)
    used = [each for each in np.argsort(-counts, kind="stable").tolist() if counts[each]]
    water = [each for each in used if types[each].water]
    land = [each for each in used if not types[each].water]
    groups = [[each] for each in land[:_MOST_COMPARED]]
    for each in land[_MOST_COMPARED:]:
        min(groups, key=lambda group: np.linalg.norm(colors[group[0]] - colors[each])).append(each)

    def loss(pair: tuple[int, int]) -> float:
        """Rare types give way first, unless their colour is far from all others."""
        first, second = (groups[each] for each in pair)
        return float(
            min(counts[first].sum(), counts[second].sum()) ** 0.3 * np.linalg.norm(colors[first[0]] - colors[second[0]])
        )

    while len(groups) > _MOST - bool(water):
        first, second = min(combinations(range(len(groups)), 2), key=loss)
        groups[first] += groups.pop(second)
    groups = [water] * bool(water) + groups
    by_type = np.zeros(len(types), np.int32)
    for number, group in enumerate(groups):
        by_type[group] = number
    return [Filament(types[group[0]].name, types[group[0]].color) for group in groups], by_type[hex_map.terrain]
