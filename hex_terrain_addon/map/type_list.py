"""Changing a map's list of terrain types so that every cell keeps its own."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ..base.errors import TerrainError
from ..base.limits import MAX_TYPES
from .edits import LayeredMap
from .terrain_types import ALL_TYPES, DEFAULT_TYPES, UNPAINTED, TerrainType, plain_name, stand_ins

Types = tuple[TerrainType, ...]


@dataclass(frozen=True)
class TypeChange:
    types: Types
    becomes: tuple[int, ...]  # for each old type, the new one that its cells get
    was: tuple[int | None, ...]  # for each new type, the old one whose material it keeps

    def __post_init__(self) -> None:
        if len(self.types) > MAX_TYPES:
            raise TerrainError(f"A map holds at most {MAX_TYPES:,} terrain types.")

    def applied_to(self, layers: LayeredMap) -> LayeredMap:
        becomes = np.array([*self.becomes, UNPAINTED], np.int32)
        edits = layers.edits
        generated = replace(layers.generated, types=self.types, terrain=becomes[layers.generated.terrain])
        edits = edits.replaced(**{name: becomes[edits[name]] for name in ("painted", "sculpted") if edits.holds(name)})
        game = generated.game.retyped(layers.generated.types, self.types, self.was)
        return replace(layers, generated=generated, edits=edits).with_game(game)


def in_place(old: Types, new: Types) -> TypeChange:
    """Return the change to a list that starts with the old one's types, altered or not."""
    kept = tuple(range(len(old)))
    return TypeChange(new, kept, kept + (None,) * (len(new) - len(old)))


def added(types: Types, **values: object) -> TypeChange:
    names = {plain_name(kind.name) for kind in types}
    name = next(name for number in count(len(types) + 1) if (name := f"type {number}") not in names)
    return in_place(types, changed((*types, TerrainType(name, by_hand=True)), len(types), values).types)


def changed(types: Types, index: int, values: Mapping[str, object]) -> TypeChange:
    kind = types[index].changed(values)
    others = types[:index] + types[index + 1 :]
    if "name" in values and not plain_name(kind.name):
        raise TerrainError("A terrain type needs a name.")
    if "name" in values and plain_name(kind.name) in {plain_name(other.name) for other in others}:
        raise TerrainError(f"There is already a terrain type '{kind.name}'.")
    return in_place(types, (*types[:index], kind, *types[index + 1 :]))


def moved(types: Types, index: int, place: int) -> TypeChange:
    if any(kind.where for kind in types):  # they must go on being laid over one another in the same order
        ranks = np.argsort(np.argsort([kind.rank for kind in types], kind="stable")).tolist()
        types = tuple(replace(kind, rank=rank) for kind, rank in zip(types, ranks, strict=True))
    order = [each for each in range(len(types)) if each != index]
    order.insert(place, index)
    return TypeChange(tuple(types[each] for each in order), tuple(np.argsort(order).tolist()), tuple(order))


def removed(types: Types, index: int, heir: int) -> TypeChange:
    """Remove a type. `heir` takes its cells, and those that it would get in later maps."""
    if heir == index:
        raise TerrainError(f"Another type must take the place of '{types[index].name}'.")
    kept = [each for each in range(len(types)) if each != index]
    heirs = replace(types[heir], stands_for=types[heir].stands_for + types[index].stands_for)
    becomes = tuple(kept.index(heir if each == index else each) for each in range(len(types)))
    return TypeChange(tuple(heirs if each == heir else types[each] for each in kept), becomes, tuple(kept))


def merged(types: Types, loaded: Sequence[TerrainType]) -> TypeChange:
    """Change to the loaded types, followed by the old ones that match none by name or by what they stand for."""
    result = list(loaded)
    becomes = []
    earlier_names = Counter[str]()
    by_name = defaultdict(list)
    for index, kind in enumerate(loaded):
        by_name[plain_name(kind.name)].append(index)
    by_role = {role: index for index, kind in reversed(list(enumerate(loaded))) for role in kind.stands_for}
    for kind in types:
        # A file edited by hand can repeat a name; then each is matched with the one in its place.
        repeats = earlier_names[name := plain_name(kind.name)]
        earlier_names[name] += 1
        roles = [by_role[role] for role in kind.stands_for[:1] if role in by_role and not repeats]
        index = (*by_name[name][repeats:], *roles, len(result))[0]
        if index == len(result):
            result.append(replace(kind, stands_for=()))
        match = result[index]
        unclaimed = tuple(role for role in kind.stands_for if role not in by_role)
        result[index] = replace(match, stands_for=match.stands_for + unclaimed)
        becomes.append(index)
    was = {index: old for old, index in reversed(list(enumerate(becomes)))}
    was |= {index: old for old, index in enumerate(becomes) if types[old].name == result[index].name}
    for index, old in was.items():
        result[index] = replace(
            result[index],
            material=result[index].material or types[old].material,
            own_fields=result[index].own_fields or types[old].own_fields,
        )
    return TypeChange(tuple(result), tuple(becomes), tuple(map(was.get, range(len(result)))))


def laid_over(below: Types, types: Types) -> Types:
    """Return the types with ranks that place them after all of those `below`."""
    above = max((kind.rank for kind in below), default=0) + 1
    return tuple(replace(kind, rank=min(above + kind.rank, MAX_TYPES)) if kind.where else kind for kind in types)


def completed(types: Types, *, biomes: bool = False) -> Types:
    """Add the types that generating a map needs. A type that has the name of a missing one stands for it instead."""
    result = list(types)
    names = [plain_name(kind.name) for kind in types]
    for kind, index in zip(ALL_TYPES if biomes else DEFAULT_TYPES, stand_ins(types), strict=False):
        if index == UNPAINTED and kind.name in names:
            namesake = result[place := names.index(kind.name)]
            result[place] = replace(namesake, stands_for=namesake.stands_for + kind.stands_for)
        elif index == UNPAINTED:
            result.append(kind)
    return tuple(result)


def matched(old: Types, new: Types) -> TypeChange:
    """Return the change to any other list, in which types are known by name. One that is gone gives way to land."""

    def numbered(types: Types) -> dict[tuple[str, int], int]:
        """A file edited by hand can repeat a name, so each is counted."""
        seen = Counter[str]()
        places = {}
        for index, name in enumerate(plain_name(kind.name) for kind in types):
            places[name, seen[name]] = index
            seen[name] += 1
        return places

    old_places = numbered(old)
    new_places = numbered(new)
    land = next((index for index, kind in enumerate(new) if not kind.water), 0)
    return TypeChange(
        new, tuple(new_places.get(each, land) for each in old_places), tuple(map(old_places.get, new_places))
    )
