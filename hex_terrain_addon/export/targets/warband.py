"""Which of Warband's terrain types each cell becomes."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...map.hex_map import HexMap
from ...map.terrain_types import TerrainType, index_of_type, plain_name
from ...map.waters import NO_RIVER
from ...settings.targets import WARBAND_TYPES

_RIVERS = "rivers"
_NAMES = {plain_name(name): name for name in WARBAND_TYPES}
# The default types that have no namesake in the game.
_NEAREST = {
    "deep water": "water",
    "sand": "desert",
    "grass": "plain",
    "rock": "mountain",
    "plains": "plain",
    "jungle": "forest",
    "swamp": "forest",
    "tundra": "steppe",
}


def warband_type_of(kind: TerrainType) -> str:
    """Return the Warband type chosen for it, or else one by its name, what it stands for, or how it plays."""
    names = [_NEAREST.get(name, name) for name in (plain_name(kind.warband), plain_name(kind.name), *kind.stands_for)]
    plays_as = "water" if kind.water else "forest" if kind.blocks_sight else "plain"
    plays_as = plays_as if kind.passable or kind.water else "mountain"
    return next((_NAMES[name] for name in names if name in _NAMES), plays_as)


def warband_codes(hex_map: HexMap, pairs: Sequence[str]) -> Ints:
    """Return the number of each cell's Warband type. Each of `pairs` is like "grass=steppe"."""
    chosen = list(map(warband_type_of, hex_map.types))
    of_rivers = None
    for ours, _, theirs in (pair.rpartition("=") for pair in pairs):
        if (name := _NAMES.get(plain_name(theirs))) is None:
            raise TerrainError(f"Warband has no terrain type '{theirs}'; it has {', '.join(WARBAND_TYPES)}.")
        if plain_name(ours) == _RIVERS and _RIVERS not in (plain_name(kind.name) for kind in hex_map.types):
            of_rivers = WARBAND_TYPES[name]
        else:
            chosen[index_of_type(hex_map.types, ours)] = name
    codes = np.array([WARBAND_TYPES[name] for name in chosen], np.int32)[hex_map.terrain]
    if of_rivers is None:
        return codes
    return np.where(hex_map.rivers == NO_RIVER, codes, np.where(hex_map.roads, WARBAND_TYPES["bridge"], of_rivers))
