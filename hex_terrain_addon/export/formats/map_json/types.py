"""Terrain types in JSON: the `terrains` of a map or of a ruleset."""

import difflib
from collections.abc import Collection, Mapping, Sequence

from ....base.errors import TerrainError
from ....base.limits import MAX_TYPES
from ....map.own_fields import own_text, with_own
from ....map.terrain_types import (
    ALL_TYPES,
    TEXTURES,
    TYPE_SPECS,
    WHERE_TESTS,
    TerrainType,
    Where,
    plain_name,
    type_from,
)
from ..json_fields import fields_at, number, numbers_at, object_at, spelled_objects

MAP_FORMAT = "hex-terrain"
MAP_VERSION = 1
_FIELDS = (*TYPE_SPECS, "stands_for", "rank")
_RANK = number(0, MAX_TYPES, int)
_DEFAULT_NAMES = [kind.name for kind in ALL_TYPES]


def spelled_types(types: Sequence[TerrainType]) -> str:
    return spelled_objects([with_own(_entry(kind), kind.own_fields) for kind in types])


def _entry(kind: TerrainType) -> dict[str, object]:
    entry = {
        name: value for name in _FIELDS if (value := getattr(kind, name)) or name not in (*TEXTURES, "by_hand", "rank")
    }
    if not kind.scenery:  # it says nothing of the built-in models
        del entry["fits_cell"]
    return entry | ({"where": where_entry(kind.where)} if kind.where else {})


def where_entry(where: Where) -> dict[str, list[float]]:
    return {name: [low, high] for name, low, high in where}


def parse_where(entry: object, name: str) -> Where:
    tests = []
    for test, span in object_at(entry, name).items():
        if test.lower() not in WHERE_TESTS:
            raise TerrainError(f"{name}.{test} is no test; there are {', '.join(WHERE_TESTS)}.")
        ends = numbers_at(span, f"{name}.{test}", 2, -1, 1).tolist()
        if ends[0] > ends[1]:
            raise TerrainError(f"{name}.{test} must be a low and a higher number, not {span}.")
        tests.append((test.lower(), ends[0], ends[1]))
    return tuple(tests)


def as_meant(entry: Mapping[str, object], known: Collection[str], name: str) -> dict[str, object]:
    """Return a typed entry with our keys as we spell them, whatever their case, spaces and dashes.

    A key that looks like a mistake for one of ours is refused. Any other is a property of the user's own.
    """
    result = {}
    for key, value in entry.items():
        plain = plain_name(key).replace(" ", "_")
        unused = [each for each in known if each not in entry and each not in result]
        if key not in known and plain not in unused:
            for guess in difflib.get_close_matches(plain, unused, 1, 0.8):
                raise TerrainError(
                    f"{name}.{key} looks like a mistake for '{guess}'; correct it, or choose another name."
                )
        result[plain if plain in unused else key] = value
    return result


def _parse_roles(given: object, name: str, own_name: str, *, strict: bool) -> list[str]:
    """Renaming a type throughout a file renames it here too, so its own name is passed over, and in a map any other."""
    if not isinstance(given, list):
        raise TerrainError(f"{name} must be a list of names.")
    roles = [plain_name(str(each)) for each in given]
    for each in roles if strict else ():
        if each not in (*_DEFAULT_NAMES, plain_name(own_name)):
            raise TerrainError(f"{name} has '{each}', which is no default type; there are {', '.join(_DEFAULT_NAMES)}.")
    return [each for each in roles if each in _DEFAULT_NAMES]


def parse_types(entries: object, *, strict: bool = False) -> tuple[TerrainType, ...]:
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_TYPES:
        raise TerrainError(f"terrains must be a list of 1 to {MAX_TYPES} terrain types.")
    types = []
    for index, given in enumerate(entries):
        name = f"terrains[{index}]"
        entry = object_at(given, name)
        if strict:
            entry = as_meant(entry, (*_FIELDS, "where"), name)
        fields = fields_at(entry, name, TYPE_SPECS) | {"where": parse_where(entry.get("where", {}), f"{name}.where")}
        fields |= fields_at(entry, name, {"rank": _RANK})
        if not fields.get("name"):
            raise TerrainError(f"terrains[{index}].name is missing.")
        if "stands_for" in entry:
            fields["stands_for"] = _parse_roles(
                entry["stands_for"], f"{name}.stands_for", str(fields["name"]), strict=strict
            )
        types.append(type_from(fields | {"own_fields": own_text(entry, (*_FIELDS, "where"))}))
    return tuple(types)
