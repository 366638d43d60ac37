"""A part of a map, for building one chunk of it."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL
from ..grid.coordinates import cells_in_range, distance
from .hex_map import CELL_ARRAYS, HexMap
from .waters import RiverNetwork


@dataclass(frozen=True, eq=False)
class Cutout(HexMap):
    """Some of a map's cells, in its order. Their rivers stay as wide as all the water upstream makes them."""

    index: Any = None  # of each in the whole map
    network: Any = None

    @property
    def river_network(self) -> RiverNetwork:
        return self.network


def cut_out(hex_map: HexMap, index: NDArray, **changes: Any) -> Cutout:
    cells = hex_map.cells[index]
    values = {each.name: getattr(hex_map, each.name) for each in fields(HexMap)}
    values |= {name: values[name][index] for name in CELL_ARRAYS}
    values["settlements"] = tuple(
        each
        for each in hex_map.settlements
        if distance(cells.q, cells.r, *each.centre).min() <= each.radius or (cells.find(each.built_on) != NO_CELL).any()
    )
    network = hex_map.river_network.within(index) if hex_map.has_rivers else None
    values |= {"cells": cells, "index": index, "network": network, **changes}
    return Cutout(**values)


def with_rings(hex_map: HexMap, index: NDArray, rings: int) -> NDArray:
    """The indices of these cells and of those within that many steps, ascending."""
    cells = hex_map.cells
    around = np.unique(cells.index_of(*cells_in_range(cells.q[index], cells.r[index], rings)))
    return around[around != NO_CELL]
