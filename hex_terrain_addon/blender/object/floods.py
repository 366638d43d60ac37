"""The cells whose roads, buildings and markers went under water, as a bridge that was built there did not."""

import numpy as np
from bpy.types import Mesh

from ...base.arrays import Ints
from ...map.edits import LayeredMap
from ...map.hex_map import HexMap
from ...tactics.floods import Flood, flood_on, still_flooded
from ..records import assign, storable
from ..typed import custom
from .live import live_map

_FLOODED = "hex_terrain_flooded"


def store_flooded(mesh: Mesh, hex_map: HexMap, flooded: Ints) -> None:
    cells = hex_map.cells[flooded]
    assign(mesh, _FLOODED, {"q": storable(cells.q, np.intc), "r": storable(cells.r, np.intc)} if len(cells) else None)


def load_flooded(mesh: Mesh, layers: LayeredMap) -> Ints:
    """Return the indices of the flooded cells, without those that were drained or cleared since."""
    if not (record := custom(mesh).get(_FLOODED)):
        return np.zeros(0, np.intp)
    return still_flooded(layers.edited, layers.generated.cells.index_of(np.array(record["q"]), np.array(record["r"])))


def flood_of(mesh: Mesh) -> Flood:
    if _FLOODED not in custom(mesh):
        return Flood([], [], [])
    layers = live_map(mesh).layers
    return flood_on(layers.edited, load_flooded(mesh, layers))
