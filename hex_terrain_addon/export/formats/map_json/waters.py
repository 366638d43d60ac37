"""Rivers and lakes in map JSON. A map with none has none of their keys."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats
from ....map.hex_map import HexMap
from ....map.waters import NO_LAKE, NO_RIVER
from ..json_fields import numbers_at, whole_numbers_at


def water_arrays(hex_map: HexMap) -> dict[str, NDArray]:
    arrays = {}
    if hex_map.has_rivers:
        widths = np.round(hex_map.river_network.widths, 3) * hex_map.layout.cell_size
        arrays = {"river": hex_map.rivers, "river_width": widths.astype(np.float32)}
    return arrays | ({"water_level": hex_map.water_level} if hex_map.has_lakes else {})


def with_lakes(hex_map: HexMap, water_level: Floats) -> HexMap:
    is_lake = water_level > np.maximum(hex_map.height, np.float32(hex_map.sea_level))
    return replace(hex_map, lakes=np.where(is_lake, water_level, np.float32(NO_LAKE)))


def with_waters(arrays: dict[str, object], hex_map: HexMap) -> HexMap:
    count = len(hex_map.cells)
    if arrays.get("water_level") is not None:
        hex_map = with_lakes(hex_map, numbers_at(arrays["water_level"], "cells.water_level", count).astype(np.float32))
    if arrays.get("river") is None:
        return hex_map
    return replace(hex_map, rivers=whole_numbers_at(arrays["river"], "cells.river", count, NO_RIVER, 5).astype(np.int8))
