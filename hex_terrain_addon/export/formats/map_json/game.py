"""A game's layers, edge kinds, units and resources, and a map's edges, in JSON."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from ....base.errors import TerrainError
from ....base.limits import MAX_COORDINATE, MAX_COST, MAX_KINDS
from ....grid.cells import NO_CELL
from ....map.edits import LayeredMap
from ....map.game.kind_settings import Named
from ....map.game.kinds import CANNOT_ENTER, LISTS, Game, Layer, Resource, Unit
from ....map.game.sides import edges_of, set_edges
from ....map.hex_map import HexMap
from ....map.own_fields import own_text, with_own
from ....map.terrain_types import index_of_type
from ....map.type_list import Types
from ....settings.spec import specs_of
from ..json_fields import fields_at, length_of, number, object_at, spelled_arrays, spelled_objects, whole_numbers_at
from .types import as_meant, parse_where, where_entry

_EDGE_ARRAYS = ("q", "r", "side", "kind")


def game_entries(game: Game, types: Types) -> dict[str, str]:
    return {
        key: spelled_objects([_entry(each, types) for each in getattr(game, key)])
        for key in LISTS
        if getattr(game, key)
    }


def _entry(kind: Named, types: Types) -> dict[str, object]:
    values = {each.name: getattr(kind, each.name) for each in fields(kind) if each.name != "own_fields"}
    if isinstance(kind, Unit):
        values["costs"] = kind.costs_on(types)
    elif isinstance(kind, Resource):
        values["where"] = where_entry(kind.where)
    elif isinstance(kind, Layer):
        values["default"] = kind.default + 0  # a switch is 0 or 1, as in its array
    return with_own({name: value for name, value in values.items() if value not in (None, (), {})}, kind.own_fields)


def edge_entries(hex_map: HexMap) -> dict[str, str]:
    cell, side, kind = edges_of(hex_map)
    arrays = dict(zip(_EDGE_ARRAYS, (hex_map.cells.q[cell], hex_map.cells.r[cell], side, kind), strict=True))
    return {"edges": spelled_arrays(arrays)} if hex_map.game.edge_kinds else {}


def parse_game(document: Mapping[str, object], types: Types, *, strict: bool) -> Game:
    """A ruleset is `strict`: there a key that looks misspelt, or a type that is not there, is an error."""
    lists: dict[str, Any] = {}
    for key in LISTS.keys() & document.keys():
        if not isinstance(entries := document[key], list) or len(entries) > MAX_KINDS:
            raise TerrainError(f"{key} must be a list of at most {MAX_KINDS}.")
        lists[key] = tuple(_parse(LISTS[key], each, f"{key}[{n}]", types, strict) for n, each in enumerate(entries))
    return Game(**lists)


def _parse(kind: type[Named], entry: object, name: str, types: Types, strict: bool) -> Named:
    given = object_at(entry, name)
    known = [each.name for each in fields(kind) if each.name != "own_fields"]
    if strict:
        given = as_meant(given, known, name)
    values = fields_at(given, name, specs_of(kind)) | {"own_fields": own_text(given, known)}
    for key in {"choices", "terrains"} & given.keys() & set(known):
        if not isinstance(names := given[key], list) or not all(isinstance(each, str) for each in names):
            raise TerrainError(f"{name}.{key} must be a list of names.")
        values[key] = tuple(names)
    if kind is Resource:
        values["where"] = parse_where(given.get("where", {}), f"{name}.where")
        for each in values.get("terrains", ()) if strict else ():
            _type_named(types, each, f"{name}.terrains")
    elif kind is Unit:
        values["costs"] = _parse_costs(given.get("costs", {}), f"{name}.costs", types)
    elif kind is Layer and "default" in given:
        values["default"] = given["default"]
    try:
        return kind(**values)
    except TerrainError as error:
        raise TerrainError(f"{name}.{error}") from error


def _type_named(types: Types, name: str, field: str) -> int:
    try:
        return index_of_type(types, name)
    except TerrainError as error:
        raise TerrainError(f"{field}: {error}") from error


def _parse_costs(given: object, name: str, types: Types) -> tuple[float | None, ...]:
    """Costs are a list with one for each type, or a table by the types' names."""
    if isinstance(given, list) and len(given) != len(types):
        raise TerrainError(f"{name} has {len(given)} numbers for {len(types)} terrain types.")
    if not isinstance(given, list | dict):
        raise TerrainError(f"{name} must be a list with a cost for each terrain type, or a table by their names.")
    costs: list[float | None] = [None] * len(types)
    for key, cost in enumerate(given) if isinstance(given, list) else given.items():
        index = key if isinstance(key, int) else _type_named(types, key, name)
        costs[index] = checked = number(CANNOT_ENTER, MAX_COST).check(f"{name}[{key}]", cost)
        if CANNOT_ENTER < checked < 0:
            raise TerrainError(f"{name}[{key}] must be 0 or more, or -1 where the unit cannot go.")
    return tuple(costs)


def with_edges(layers: LayeredMap, document: Mapping[str, object]) -> LayeredMap:
    if "edges" not in document:
        return layers
    arrays = object_at(document["edges"], "edges")
    kinds = layers.generated.game.edge_kinds
    if not kinds and length_of(arrays.get("q")):
        raise TerrainError("edges needs edge_kinds, the list that its kinds are from.")
    spans = ((-MAX_COORDINATE, MAX_COORDINATE),) * 2 + ((0, 5), (0, len(kinds) - 1))
    q, r, side, kind = (
        whole_numbers_at(arrays.get(key), f"edges.{key}", length_of(arrays.get("q")), *span)
        for key, span in zip(_EDGE_ARRAYS, spans, strict=True)
    )
    cell = layers.generated.cells.index_of(q, r)
    for index in np.unique(kind).tolist():
        own = (kind == index) & (cell != NO_CELL)  # a cell may have been taken out by hand
        layers = set_edges(layers, cell[own], side[own], kinds[index].name)
    return layers
