"""The parts of map JSON that come from hand edits. A map with none has none of their keys.

`cells` holds the result, which is what a game reads and a person may change. `edits` only remembers what lay beneath.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Ints, Mask
from ....base.errors import TerrainError
from ....base.limits import MAX_COORDINATE
from ....grid.cells import NO_CELL, Cells
from ....grid.coordinates import back
from ....map.edits import Fog, LayeredMap
from ....map.fields import FIELDS, UNDRAWN, Domain, Field
from ....map.hex_map import HexMap
from ....map.markers import SETTLEMENT_SPECS
from ....map.rules import SIGHT_RADIUS
from ....map.terrain_types import UNPAINTED
from ....map.territory import claims
from ....map.waters import NO_RIVER
from ..json_fields import fields_at, length_of, numbers_at, object_at, spelled_arrays, spelled_objects, whole_numbers_at
from .game import with_edges
from .markers import marker_lists, parse_markers
from .waters import with_lakes

FOG = "fog_of_war"


def _in_cells(hex_map: HexMap) -> list[Field]:
    """Return the fields that have an array in `cells`."""
    fields = (each for each in hex_map.game.marks() if each.domain is not Domain.EDGE)
    return [each for each in fields if each.name != "resource" or hex_map.game.resources]


def cell_keys(hex_map: HexMap) -> list[str]:
    return [each.key for each in _in_cells(hex_map)]


def edited_cell_arrays(hex_map: HexMap) -> dict[str, NDArray]:
    arrays = {}
    for each in _in_cells(hex_map):
        if ((values := hex_map.values(each.name)) != each.blank).any() or each.name not in FIELDS:
            arrays[each.key] = values.astype(np.uint8) if each.dtype is np.bool_ else values
    if hex_map.settlements:
        arrays["settlement"] = claims(hex_map.settlements, hex_map.grid)
    return arrays


def edit_entries(layers: LayeredMap) -> dict[str, str]:
    base = layers.generated
    edits = layers.edits
    entries = {name: spelled_objects(listed) for name, listed in marker_lists(edits.markers).items()}
    is_painted = edits["painted"] != UNPAINTED
    is_listed = (
        is_painted
        | (edits["sculpted"] != UNPAINTED)
        | edits["levelled"]
        | (edits["height"] != 0)
        | (edits["rivers"] != UNDRAWN)
    )
    # Moving one cell can dry the river above it, or drain a whole lake.
    is_listed |= (layers.edited.rivers != base.rivers) | (layers.edited.lakes != base.lakes)
    if len(cells := np.flatnonzero(is_listed)):
        arrays = {
            "q": base.cells.q,
            "r": base.cells.r,
            "generated_height": base.height,
            "generated_terrain": base.terrain,
            "painted": is_painted.astype(np.uint8),
            "levelled": edits["levelled"].astype(np.uint8),
        }
        if (is_sculpted := edits["sculpted"] != UNPAINTED).any():
            arrays["sculpted"] = is_sculpted.astype(np.uint8)
        if base.has_rivers or layers.edited.has_rivers:
            arrays["generated_river"] = base.rivers
        if base.has_lakes or layers.edited.has_lakes:
            arrays["generated_water_level"] = base.water_level
        entries["edits"] = spelled_arrays({name: values[cells] for name, values in arrays.items()})
    if fog := layers.fog:
        observers = [{"q": q, "r": r, "radius": radius} for (q, r), radius in fog.observers.items()]
        explored = base.cells[fog.explored]
        entries[FOG] = spelled_arrays({"observers": observers, "explored_q": explored.q, "explored_r": explored.r})
    return entries


def parse_layers(document: dict[str, object], plain: HexMap) -> LayeredMap:
    """Read the hand edits and the fog. `plain` has the document's heights and types."""
    cells = plain.cells
    count = len(plain.cells)
    markers = parse_markers(document, cells)
    marks = {}
    for each in _in_cells(plain):
        if (values := object_at(document["cells"], "cells").get(each.key)) is not None:
            marks[each.name] = _parse_field(each, values, cells)
    height = plain.height.copy()
    terrain = plain.terrain.copy()
    rivers = plain.rivers.copy()
    water_level = plain.water_level.copy()
    is_painted, is_sculpted, levelled = np.zeros((3, count), bool)
    if document.get("edits") is not None:
        arrays = object_at(document["edits"], "edits")
        listed = length_of(arrays.get("q"))

        def whole(name: str, low: int, high: int) -> Ints:
            return whole_numbers_at(arrays.get(name), f"edits.{name}", listed, low, high)

        index = cells.index_of(*(whole(axis, -MAX_COORDINATE, MAX_COORDINATE) for axis in "qr"))
        stored = [
            (height, numbers_at(arrays.get("generated_height"), "edits.generated_height", listed)),
            (terrain, whole("generated_terrain", 0, len(plain.types) - 1)),
            (is_painted, _flags(arrays.get("painted"), "edits.painted", listed)),
            (levelled, _flags(arrays.get("levelled"), "edits.levelled", listed)),
        ]
        if arrays.get("sculpted") is not None:
            stored.append((is_sculpted, _flags(arrays["sculpted"], "edits.sculpted", listed)))
        if arrays.get("generated_river") is not None:
            stored.append((rivers, whole("generated_river", NO_RIVER, 5)))
        if (levels := arrays.get("generated_water_level")) is not None:
            stored.append((water_level, numbers_at(levels, "edits.generated_water_level", listed)))
        for target, values in stored:
            target[index[index != NO_CELL]] = values[index != NO_CELL]  # a cell may have been taken out by hand
    result = replace(plain, levelled=levelled, marks=marks, markers=markers)
    generated = with_lakes(replace(plain, height=height, terrain=terrain, rivers=rivers), water_level)
    fog = _parse_fog(object_at(document[FOG], FOG), cells) if FOG in document else None
    return with_edges(replace(LayeredMap.arriving_at(result, generated, is_painted, is_sculpted), fog=fog), document)


def _parse_fog(entry: dict[str, object], cells: Cells) -> Fog:
    """Read the fog, passing over cells that were taken out of the map by hand."""
    count = length_of(entry.get("explored_q"))
    explored = np.zeros(len(cells) + 1, bool)
    q, r = (
        whole_numbers_at(entry.get(name, []), f"{FOG}.{name}", count, -MAX_COORDINATE, MAX_COORDINATE)
        for name in ("explored_q", "explored_r")
    )
    explored[cells.index_of(q, r)] = True
    if not isinstance(listed := entry.get("observers", []), list):
        raise TerrainError(f"{FOG}.observers must be a list.")
    specs = {"q": SETTLEMENT_SPECS["q"], "r": SETTLEMENT_SPECS["r"], "radius": SIGHT_RADIUS}
    observers = (
        fields_at(each, f"{FOG}.observers[{n}]", specs, required=True).values() for n, each in enumerate(listed)
    )
    return Fog({(q, r): radius for q, r, radius in observers if cells.find([(q, r)])[0] != NO_CELL}, explored[:-1])


def _flags(values: object, name: str, count: int) -> Mask:
    if isinstance(values, list):
        values = [int(each) if isinstance(each, bool) else each for each in values]
    return whole_numbers_at(values, name, count, 0, 1).astype(bool)


def _parse_field(field: Field, values: object, cells: Cells) -> NDArray:
    name = f"cells.{field.key}"
    spec = field.spec
    if spec.kind is bool:
        return _flags(values, name, len(cells))
    if field.is_float:
        return numbers_at(values, name, len(cells)).astype(field.dtype)
    numbers = whole_numbers_at(values, name, len(cells), int(spec.low), int(spec.high)).astype(field.dtype)
    if field.domain is Domain.LINK:
        _check_links_meet(numbers, field.key, cells)
    return numbers


def _check_links_meet(links: Ints, key: str, cells: Cells) -> None:
    for side, beside in enumerate(cells.neighbours):
        is_one_way = (links >> side & ~links[beside] >> back(side) & 1 == 1) & (beside != NO_CELL)
        if is_one_way.any():
            cell = is_one_way.argmax()
            raise TerrainError(
                f"cells.{key}[{cell}] leaves by side {side}, but cells.{key}[{beside[cell]}] has no {key} back; "
                f"add {1 << back(side)} to that, or take {1 << side} from this."
            )
