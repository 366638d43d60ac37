"""The heights as they were before Height Step rounded them. `cells` agrees with the mesh; this keeps the map."""

from dataclasses import replace

import numpy as np

from ....base.limits import MAX_COORDINATE
from ....grid.cells import NO_CELL
from ....map.hex_map import Beyond, HexMap
from ....settings.terrain_settings import SPECS
from ..json_fields import length_of, numbers_at, spelled_arrays, whole_numbers_at
from .waters import with_lakes

UNROUNDED = "unrounded"


def spelled_unrounded(hex_map: HexMap, step: float) -> str:
    arrays: dict[str, object] = {
        "height_step": step,
        "q": hex_map.cells.q,
        "r": hex_map.cells.r,
        "height": hex_map.height,
    }
    if hex_map.has_lakes:
        arrays["water_level"] = hex_map.water_level
    if hex_map.beyond:
        arrays["beyond_height"] = hex_map.beyond.height
    return spelled_arrays(arrays)


def unrounded(rounded: HexMap, entry: dict[str, object]) -> HexMap:
    """Return the map with its heights before rounding. A cell added or changed by hand stays as the file has it."""
    count = length_of(entry.get("q"))
    step = SPECS["height_step"].check(f"{UNROUNDED}.height_step", entry.get("height_step"))
    q, r = (whole_numbers_at(entry.get(n), f"{UNROUNDED}.{n}", count, -MAX_COORDINATE, MAX_COORDINATE) for n in "qr")
    index = rounded.cells.index_of(q, r)
    height = rounded.height.copy()
    level = rounded.water_level.copy()
    for name, values in (("height", height), ("water_level", level)):
        if name in entry:
            values[index[index != NO_CELL]] = numbers_at(entry[name], f"{UNROUNDED}.{name}", count)[index != NO_CELL]
    again = with_lakes(replace(rounded, height=height), level).stepped(step)
    is_as_written = np.isclose(again.height, rounded.height) & np.isclose(again.water_level, rounded.water_level)
    beyond = rounded.beyond
    if beyond and "beyond_height" in entry:
        around = numbers_at(entry["beyond_height"], f"{UNROUNDED}.beyond_height", len(beyond.cells))
        beyond = Beyond(beyond.cells, around.astype(np.float32))
    result = replace(rounded, height=np.where(is_as_written, height, rounded.height), beyond=beyond)
    return with_lakes(result, np.where(is_as_written, level, rounded.water_level))
