"""Where a map lies on its planet, and its railways, in map JSON."""

from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray

from ....base.errors import TerrainError
from ....earth.codes import described
from ....earth.georeference import Georeference
from ....earth.systems import ALBERS, METHODS, System
from ....grid.cells import NO_CELL
from ....grid.coordinates import packed_sides
from ....map.hex_map import HexMap
from ..json_fields import TEXT, fields_at, length_of, number, numbers_at, object_at, whole_numbers_at

PLACE = "georeference"
_DIGITS = 7  # of a degree, which is a centimetre
_NUMBERS = (
    "longitude",
    "latitude",
    "scale",
    "false_easting",
    "false_northing",
    "metres_per_unit",
    "radius",
    "flattening",
)
_SYSTEM_FIELDS = dict.fromkeys(_NUMBERS, number()) | dict.fromkeys(("method", "key", "name"), TEXT)


def place_entry(hex_map: HexMap) -> dict[str, object]:
    return {} if hex_map.place is None else {PLACE: asdict(hex_map.place)}


def place_arrays(hex_map: HexMap) -> dict[str, NDArray]:
    arrays = {}
    if (degrees := hex_map.degrees(slice(None))) is not None:
        arrays = {"latitude": degrees[1].round(_DIGITS), "longitude": degrees[0].round(_DIGITS)}
    if (elevations := hex_map.elevations(slice(None))) is not None:
        arrays["elevation"] = elevations.round(1) + 0.0
    if hex_map.rails.any():
        arrays["rail"] = hex_map.rails
    return {
        name: values for name, values in arrays.items() if name not in hex_map.game.fields
    }  # a layer keeps its name


def with_place(document: dict[str, object], hex_map: HexMap) -> HexMap:
    given = object_at(document["cells"], "cells").get("rail")
    if given is not None and "rail" not in hex_map.game.fields:
        rails = whole_numbers_at(given, "cells.rail", len(hex_map.cells), 0, 0b111111).astype(np.uint8)
        hex_map = replace(hex_map, rails=rails & packed_sides(hex_map.cells.neighbours != NO_CELL))
    if document.get(PLACE) is None:
        return hex_map
    entry = object_at(document[PLACE], PLACE)
    matrix = numbers_at(entry.get("matrix"), f"{PLACE}.matrix", 6).tolist()
    if matrix[0] * matrix[4] == matrix[1] * matrix[3]:
        raise TerrainError(f"{PLACE}.matrix covers no area.")
    metres = _none_or(entry, "metres", 2)
    return replace(hex_map, place=Georeference(_parse_system(entry.get("system")), tuple(matrix), metres))


def _none_or(entry: dict[str, object], key: str, count: int) -> tuple[float, ...]:
    return tuple(numbers_at(entry[key], f"{PLACE}.{key}", count).tolist()) if length_of(entry.get(key)) else ()


def _parse_system(value: object) -> System:
    entry = object_at(value, f"{PLACE}.system")
    fields = fields_at(entry, f"{PLACE}.system", _SYSTEM_FIELDS, required=True)
    system = System(parallels=_none_or(entry, "parallels", 2), shift=_none_or(entry, "shift", 7), **fields)
    if system.method not in METHODS or (system.method == ALBERS and not system.parallels):
        raise TerrainError(f"{PLACE}.system.method must be one of {', '.join(METHODS)}, with its parallels.")
    return described(system, system.key)
