"""A ruleset's file: JSON or TOML with map JSON's keys. A set of types, or a whole map, is read as one too."""

import json
import math
import tomllib
from dataclasses import asdict
from datetime import date, time
from pathlib import Path

from ...base.errors import TerrainError, errors_about, file_errors
from ...base.limits import MAX_BATCH_FILE, check_file_size
from ...map.game.kinds import LISTS
from ...map.game.rulesets import Ruleset
from ...map.hex_map import HexMap
from ...map.rules import RULE_SPECS
from ...map.terrain_types import plain_name
from .json_fields import fields_at, object_at, reading_json, spelled, write_json
from .map_json.about import split
from .map_json.game import game_entries, parse_game
from .map_json.migration import migrated, migrated_types
from .map_json.types import MAP_FORMAT, MAP_VERSION, as_meant, parse_types, spelled_types
from .toml_text import toml_text

FORMAT = "hex-terrain-types"
VERSION = 1
EXAMPLES = Path(__file__).parents[2] / "rulesets"


def write_ruleset(hex_map: HexMap, path: Path) -> None:
    """Write TOML if the name ends in .toml, and else JSON."""
    rules = {name: value for name, value in asdict(hex_map.rules).items() if value is not None and name != "wrap"}
    entries = {"format": json.dumps(FORMAT), "version": str(VERSION), "terrains": spelled_types(hex_map.types)}
    entries |= {"rules": spelled(rules)} | game_entries(hex_map.game, hex_map.types)
    if not _is_toml(path):
        write_json(entries, path)
        return
    document = {name: json.loads(text) for name, text in entries.items()}
    path.write_text(toml_text(document), encoding="utf-8", errors="replace", newline="\n")


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_ruleset(path: Path) -> Ruleset:
    """A name that is no file may be that of an example."""
    if not path.is_file() and path.name in [each.stem for each in EXAMPLES.iterdir()]:
        path = EXAMPLES / f"{path.name}.toml"
    if not _is_toml(path):
        with reading_json(path, {FORMAT: VERSION, MAP_FORMAT: MAP_VERSION}, "ruleset", usual=FORMAT) as document:
            return _parse(document)
    with file_errors("read", path), errors_about(f"In '{path}'"):
        check_file_size(path, MAX_BATCH_FILE)
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (RecursionError, ValueError) as error:
            raise TerrainError(f"it is not valid TOML in UTF-8: {error}.") from error
        return _parse(document)


def _parse(document: dict[str, object]) -> Ruleset:
    if document.get("format") == MAP_FORMAT:
        ours = split(migrated(document)).ours
        types = parse_types(ours.get("terrains"))
        rules = fields_at(ours.get("rules", {}), "rules", RULE_SPECS)
        return Ruleset(types, rules, parse_game(ours, types, strict=False))
    is_typed = "format" not in document
    if is_typed:
        document = as_meant(document, ("terrains", "rules", *LISTS), "the file")
    if is_typed or _is_newer(document):
        types = parse_types(_as_json(document.get("terrains"), "terrains"), strict=True)
    else:  # a set of types from release 0.6 may hold a user's own fields under names that we have since taken
        types = parse_types(migrated_types(document.get("terrains")))
    names = [plain_name(kind.name) for kind in types]
    for number in (n for n, name in enumerate(names) if is_typed and name in names[:n]):
        raise TerrainError(f"terrains[{number}].name is used twice.")
    rules = as_meant(object_at(document.get("rules", {}), "rules"), RULE_SPECS, "rules")
    for key in rules.keys() - RULE_SPECS.keys():
        raise TerrainError(f"rules.{key} is no rule; there are {', '.join(RULE_SPECS)}.")
    lists = {key: _as_json(document[key], key) for key in LISTS if key in document}
    return Ruleset(types, fields_at(rules, "rules", RULE_SPECS), parse_game(lists, types, strict=True))


def _as_json(value: object, name: str) -> object:
    """Return a value as map JSON can hold it, with TOML's dates and times as text."""
    if isinstance(value, dict):
        return {key: _as_json(each, f"{name}.{key}") for key, each in value.items()}
    if isinstance(value, list):
        return [_as_json(each, f"{name}[{index}]") for index, each in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        raise TerrainError(f"{name} is {value}, which map JSON cannot hold; use a number, or put it in quotes.")
    return value.isoformat() if isinstance(value, date | time) else value


def _is_newer(document: dict[str, object]) -> bool:
    terrains = document.get("terrains")
    has_where = isinstance(terrains, list) and any(
        isinstance(t, dict) and isinstance(t.get("where"), dict) for t in terrains
    )
    return has_where or bool(document.keys() & {"rules", *LISTS})
