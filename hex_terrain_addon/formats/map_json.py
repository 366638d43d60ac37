"""Map JSON: the saved map, and what a game loads. docs/map-json.md describes it."""

import base64
import json
import re
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError, errors_about, file_errors
from ..grid.cells import Cells
from ..grid.coordinates import axial_to_offset
from ..grid.layout import Bounds, Layout
from ..limits import MAX_CELLS, MAX_COORDINATE, MAX_LENGTH, MAX_TYPES
from ..setting_specs import Spec
from ..settings import MESH_SETTINGS, SPECS, Settings
from ..world.hex_map import HexMap, Relief, Rules
from ..world.terrain_types import TerrainType

FORMAT, VERSION = "hex-terrain", 1
_FARTHEST = 1e12


def _number(low: float = -_FARTHEST, high: float = _FARTHEST, kind: type = float) -> Spec:
    return Spec(kind, 0, "", "", "", low=low, high=high)


_TEXT, _FLAG = Spec(str, "", "", "", ""), Spec(bool, False, "", "", "")
_LAYOUT_FIELDS = {
    **{name: SPECS[name] for name in ("orientation", "offset", "stretch_x", "stretch_y")},
    "cell_size": _number(1e-12, 1000 * MAX_LENGTH),
    "origin_x": _number(),
    "origin_y": _number(),
}
_TYPE_FIELDS = {"name": _TEXT, "color": _TEXT, "cost": _number(0), "passable": _FLAG, "blocks_sight": _FLAG}


@dataclass(frozen=True, eq=False)
class SavedMap:
    hex_map: HexMap
    settings: Settings
    transform: NDArray  # (4, 4), from the terrain's own space to the world


def write_map(saved: SavedMap, path: Path) -> None:
    hex_map, layout, cells = saved.hex_map, saved.hex_map.layout, saved.hex_map.cells
    local = np.stack((*layout.to_world(cells.q, cells.r), hex_map.height, np.ones(len(cells))))
    x, y, z = (saved.transform[:3] @ local).astype(np.float32)
    col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "target": "blender",
        "layout": asdict(layout),
        "transform": saved.transform.ravel().tolist(),
        "sea_level": hex_map.sea_level,
        "mesh": {name: value for name in MESH_SETTINGS if (value := getattr(saved.settings, name)) is not None},
        "rules": asdict(hex_map.rules),
    }
    if hex_map.full_height is not None:
        header["full_height"] = hex_map.full_height
    if hex_map.frame is not None:
        header["frame"] = hex_map.frame._asdict()
    arrays = {"q": cells.q, "r": cells.r, "col": col, "row": row, "x": x, "y": y, "z": z, "terrain": hex_map.terrain}
    # One array to a line keeps the file small and still lets a person find their way in it.
    entries = [f'"{name}": {json.dumps(value)}' for name, value in header.items()]
    entries.append(
        _block('"terrains": [', [json.dumps(asdict(kind), ensure_ascii=False) for kind in hex_map.types], "]")
    )
    entries.append(_block('"cells": {', [f'"{name}": [{_listed(values)}]' for name, values in arrays.items()], "}"))
    if hex_map.relief is not None:
        entries.append(f'"relief": {json.dumps(_relief_entry(hex_map.relief))}')
    path.write_text("{\n  " + ",\n  ".join(entries) + "\n}\n", encoding="utf-8", newline="\n")


def _block(opening: str, lines: list[str], closing: str) -> str:
    return opening + "\n    " + ",\n    ".join(lines) + "\n  " + closing


def _listed(values: NDArray) -> str:
    """Each float32 in the fewest digits that read back the same. Values repeat, so each is spelled once."""
    distinct, which = np.unique(values, return_inverse=True)
    return ",".join(distinct.astype(str).astype(object)[which])


def _relief_entry(relief: Relief) -> dict[str, Any]:
    rows, columns = relief.heights.shape
    data = base64.b64encode(relief.heights.astype("<f4").tobytes()).decode()
    return {"columns": columns, "rows": rows, **relief.bounds._asdict(), "heights": data}


def read_map(path: Path) -> SavedMap:
    with file_errors("read", path), errors_about(f"In '{path}'"):
        try:
            return _parse(json.loads(path.read_bytes()))
        except json.JSONDecodeError as error:
            raise TerrainError(f"line {error.lineno} is not valid JSON ({error.msg.lower()}).") from error


def _parse(document: Any) -> SavedMap:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise TerrainError(f'format must be "{FORMAT}"; this is not a Hex Terrain map.')
    version = _number(1, sys.maxsize, int).check("version", document.get("version"))
    if version > VERSION:
        raise TerrainError(f"the map is version {version} and this release reads up to {VERSION}; update Hex Terrain.")
    if document.get("target", "blender") != "blender":
        raise TerrainError(f'target must be "blender", not {document["target"]!r}.')

    layout = Layout(**_fields(document.get("layout"), "layout", _LAYOUT_FIELDS))
    types = _parse_types(document.get("terrains"))
    transform = _numbers(document.get("transform", np.eye(4).ravel().tolist()), "transform", 16).reshape(4, 4)
    cells, height, terrain = _parse_cells(_object(document.get("cells"), "cells"), len(types), layout, transform)
    sea_level = _number().check("sea_level", document.get("sea_level", float(height.min()) - 1))
    relief = _parse_relief(document["relief"]) if document.get("relief") is not None else None
    rules = Rules(**_fields(document.get("rules", {}), "rules", {"climb_cost": _number(0)}))
    mesh = _fields(document.get("mesh", {}), "mesh", {name: SPECS[name] for name in MESH_SETTINGS})
    settings = Settings(**mesh, orientation=layout.orientation, offset=layout.offset)
    full_height = Spec(float, None, "", "", "", low=0, high=_FARTHEST).check("full_height", document.get("full_height"))
    frame = _parse_bounds(document["frame"], "frame") if document.get("frame") is not None else None
    hex_map = HexMap(layout, cells, height, terrain, types, sea_level, relief, rules, full_height, frame)
    return SavedMap(hex_map, settings, transform)


def _object(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise TerrainError(f"{name} is missing or is not an object.")
    return value


def _fields(value: Any, name: str, specs: dict[str, Spec], *, required: bool = False) -> dict[str, Any]:
    """The known fields of an object, checked. Others are a game's own business."""
    given = _object(value, name)
    return {key: spec.check(f"{name}.{key}", given.get(key)) for key, spec in specs.items() if required or key in given}


def _numbers(values: Any, name: str, count: int, low: float = -_FARTHEST, high: float = _FARTHEST) -> NDArray:
    if not isinstance(values, list) or not set(map(type, values)) <= {int, float}:
        raise TerrainError(f"{name} must be a list of numbers.")
    if len(values) != count:
        raise TerrainError(f"{name} has {len(values):,} numbers where {count:,} are needed.")
    for extreme in (min(values), max(values)):
        _number(low, high).check(f"{name}[{values.index(extreme)}]", extreme)
    array = np.array(values, np.float64)
    if np.isnan(array).any():
        raise TerrainError(f"{name}[{np.isnan(array).argmax()}] is not a number.")
    return array


def _whole_numbers(values: Any, name: str, count: int, low: int, high: int) -> NDArray:
    array = _numbers(values, name, count, low, high)
    if (array % 1).any():
        raise TerrainError(f"{name}[{(array % 1 > 0).argmax()}] must be a whole number.")
    return array.astype(np.int32)


def _parse_types(entries: Any) -> tuple[TerrainType, ...]:
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_TYPES:
        raise TerrainError(f"terrains must be a list of 1 to {MAX_TYPES} terrain types.")
    types = []
    for index, entry in enumerate(entries):
        fields = {"color": "#808080", **_fields(entry, f"terrains[{index}]", _TYPE_FIELDS)}
        if not fields.get("name"):
            raise TerrainError(f"terrains[{index}].name is missing.")
        if not re.fullmatch("#[0-9a-fA-F]{6}", fields["color"]):
            raise TerrainError(f'terrains[{index}].color must look like "#80b050", not {fields["color"]!r}.')
        types.append(TerrainType(**fields))
    return tuple(types)


def _parse_cells(
    arrays: dict[str, Any], type_count: int, layout: Layout, transform: NDArray
) -> tuple[Cells, NDArray, NDArray]:
    count = len(arrays["q"]) if isinstance(arrays.get("q"), list) else 0
    if not 0 < count <= MAX_CELLS:
        raise TerrainError(f"cells.q must list 1 to {MAX_CELLS:,} cells.")
    q, r = (_whole_numbers(arrays.get(axis), f"cells.{axis}", count, -MAX_COORDINATE, MAX_COORDINATE) for axis in "qr")
    cells = Cells(q, r)
    twice = np.flatnonzero(cells.index_of(q, r) != np.arange(count))
    if len(twice):
        raise TerrainError(f"cell ({q[twice[0]]}, {r[twice[0]]}) is listed twice.")
    terrain = _whole_numbers(arrays.get("terrain"), "cells.terrain", count, 0, type_count - 1)

    # The height is how far the cell's world position lies along the terrain's own up axis.
    up = transform[:3, 2]
    if not up.any():
        raise TerrainError("transform flattens the terrain, so its heights are lost.")
    foot = transform[:3] @ np.stack((*layout.to_world(q, r), np.zeros(count), np.ones(count)))
    axis = int(np.abs(up).argmax()) if abs(up[2]) < 0.1 * np.abs(up).max() else 2
    along = _numbers(arrays.get("xyz"[axis]), f"cells.{'xyz'[axis]}", count)
    return cells, ((along - foot[axis]) / up[axis]).astype(np.float32), terrain


def _parse_bounds(entry: Any, name: str) -> Bounds:
    bounds = Bounds(**_fields(entry, name, dict.fromkeys(Bounds._fields, _number()), required=True))
    if min(bounds.width, bounds.depth) <= 0:
        raise TerrainError(f"{name} covers no area.")
    return bounds


def _parse_relief(entry: Any) -> Relief:
    size = _number(2, sys.maxsize, int)
    specs = {"columns": size, "rows": size, "heights": _TEXT}
    columns, rows, text = _fields(entry, "relief", specs, required=True).values()
    try:
        heights = np.frombuffer(base64.b64decode(text), "<f4").reshape(rows, columns)
    except ValueError as error:
        raise TerrainError(f"relief.heights is not {columns} by {rows} floats in base64.") from error
    if not np.isfinite(heights).all():
        raise TerrainError("relief holds a height that is not a number.")
    return Relief(heights, _parse_bounds(entry, "relief"))
