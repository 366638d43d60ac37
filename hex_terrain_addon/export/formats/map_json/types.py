"""Terrain types in JSON: a map's `terrains`, and a file that holds only those."""

import json
from collections.abc import Sequence
from pathlib import Path

from ....base.errors import TerrainError
from ....base.limits import MAX_TYPES
from ....map.own_fields import own_text, with_own
from ....map.terrain_types import ALL_TYPES, TYPE_SPECS, TerrainType, type_from
from ..json_fields import fields_at, reading_json, spelled_objects, write_json

FORMAT, VERSION = "hex-terrain-types", 1
MAP_FORMAT, MAP_VERSION = "hex-terrain", 1
_FIELDS = (*TYPE_SPECS, "stands_for")
_DEFAULT_NAMES = [kind.name for kind in ALL_TYPES]


def spelled_types(types: Sequence[TerrainType]) -> str:
    return spelled_objects(
        [with_own({name: getattr(kind, name) for name in _FIELDS}, kind.own_fields) for kind in types]
    )


def parse_types(entries: object) -> tuple[TerrainType, ...]:
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_TYPES:
        raise TerrainError(f"terrains must be a list of 1 to {MAX_TYPES} terrain types.")
    types = []
    for index, entry in enumerate(entries):
        fields = fields_at(entry, f"terrains[{index}]", TYPE_SPECS)
        if not fields.get("name"):
            raise TerrainError(f"terrains[{index}].name is missing.")
        if "stands_for" in entry:
            if not isinstance(entry["stands_for"], list):
                raise TerrainError(f"terrains[{index}].stands_for must be a list of names.")
            # Renaming a type throughout the file renames it here too.
            fields["stands_for"] = [name for name in entry["stands_for"] if name in _DEFAULT_NAMES]
        types.append(type_from(fields | {"own_fields": own_text(entry, _FIELDS)}))
    return tuple(types)


def write_types(types: Sequence[TerrainType], path: Path) -> None:
    write_json({"format": json.dumps(FORMAT), "version": str(VERSION), "terrains": spelled_types(types)}, path)


def read_types(path: Path) -> tuple[TerrainType, ...]:
    """Read the terrain types from a set of types or from a map."""
    with reading_json(path, {FORMAT: VERSION, MAP_FORMAT: MAP_VERSION}, "set of types") as document:
        return parse_types(document.get("terrains"))
