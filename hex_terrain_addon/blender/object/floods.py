"""The cells of a terrain whose roads and buildings went under water, as a bridge that was built there did not."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...map.hex_map import HexMap
from ...tactics.floods import Flood, flood_on, still_flooded
from ..records import assign, storable
from .live import live_map

_FLOODED = "hex_terrain_flooded"


def store_flooded(mesh: Any, hex_map: HexMap, flooded: NDArray) -> None:
    cells = hex_map.cells[flooded]
    assign(mesh, _FLOODED, {"q": storable(cells.q, np.intc), "r": storable(cells.r, np.intc)} if len(cells) else None)


def load_flooded(mesh: Any, hex_map: HexMap) -> NDArray:
    """Their indices, without those that have been drained or cleared since."""
    if not (record := mesh.get(_FLOODED)):
        return np.zeros(0, np.intp)
    return still_flooded(hex_map, hex_map.cells.index_of(np.array(record["q"]), np.array(record["r"])))


def flood_of(mesh: Any) -> Flood:
    if _FLOODED not in mesh:
        return Flood([], [])
    hex_map = live_map(mesh).layers.edited
    return flood_on(hex_map, load_flooded(mesh, hex_map))
