"""Placing a ruleset's own terrain types by their `where`."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...base.caches import key_of
from ...grid.cells import Cells
from ...grid.regions import is_beside
from ...map.game.rulesets import has_default_types
from ...map.terrain_types import ALL_TYPES, GRASS, SAND, UNPAINTED, WATER, Where, stand_ins
from ...map.type_list import Types, completed

Measures = Callable[[str], Floats]  # gives each cell's value in one of WHERE_TESTS
_FAR_FROM_WATER = 6  # steps


def passes(where: Where, measures: Measures, count: int) -> Mask:
    result = np.ones(count, bool)
    for name, low, high in where:
        result &= (measures(name) >= low) & (measures(name) <= high)
    return result


def nearness(cells: Cells, is_water: Mask) -> Floats:
    """Return 1 beside water, falling to 0 further away."""
    reached = is_water
    result = np.zeros(len(cells))
    for _ in range(_FAR_FROM_WATER):
        reached = reached | is_beside(cells.neighbours, reached)
        result += reached
    return result / _FAR_FROM_WATER


def with_roles(types: Types) -> Types:
    """Return the types with one for the sea and one for the land, which cells get that an edit sinks or raises."""
    result = list(types)
    for role in (WATER, GRASS, SAND):
        if stand_ins(result)[role] != UNPAINTED:
            continue
        suits = [n for n, kind in enumerate(result) if kind.water == (role == WATER) and not kind.by_hand]
        if not suits:
            result.append(ALL_TYPES[role])
            continue
        index = min(suits, key=lambda n: bool(result[n].where))
        result[index] = replace(result[index], stands_for=(*result[index].stands_for, ALL_TYPES[role].name))
    return tuple(result)


def brings_all_its_own(types: Types, *, has_ruleset: bool) -> bool:
    """Return whether the types replace the usual ones, as those of a ruleset do that lacks some default type."""
    return not has_default_types(types) and (has_ruleset or any(kind.where for kind in types))


def usable(types: Types, *, has_ruleset: bool, biomes: bool) -> Types:
    """Return the types, followed by any that making a map needs and none of them stands for."""
    return with_roles(types) if brings_all_its_own(types, has_ruleset=has_ruleset) else completed(types, biomes=biomes)


def rules_key(types: Types) -> str:
    """Return a digest of all about the types that decides which cell gets which."""
    generated = (kind for kind in types if kind.stands_for or not kind.by_hand)
    return key_of([(kind.stands_for, kind.where, kind.rank, kind.by_hand, kind.water) for kind in generated])


def placed(types: Types, usual: Ints | None, is_wet: Mask, measures: Measures) -> Ints:
    """Return each cell's type. Later ones win. Without the `usual` types, one with no `where` takes all its element."""
    roles = stand_ins(types)
    measures = cache(measures)
    terrain = np.where(is_wet, roles[WATER], roles[GRASS]).astype(np.int32) if usual is None else usual.copy()
    for number, kind in sorted(enumerate(types), key=lambda each: each[1].rank):
        if not kind.by_hand and (kind.where or usual is None):
            terrain[(is_wet == kind.water) & passes(kind.where, measures, len(terrain))] = number
    return terrain
