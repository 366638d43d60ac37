"""Splitting a map along cell borders, and cutting out some of its cells."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.errors import TerrainError
from ...base.limits import MAX_CHUNKS
from ...grid.cells import NO_CELL
from ...grid.coordinates import axial_to_offset, cells_in_range, distance
from ...map.hex_map import CELL_ARRAYS, HexMap
from ...map.waters import RiverNetwork
from ...settings.export_options import ExportOptions
from ...settings.terrain_settings import PRESET_SHARES, Settings


@dataclass(frozen=True, eq=False)
class Chunk:
    """The cells in a box of columns and rows, as ascending indices. `label` is the end of its name."""

    label: str
    cells: NDArray
    col: NDArray
    row: NDArray

    def halves(self) -> list["Chunk"]:
        along = self.col if np.ptp(self.col) >= np.ptp(self.row) else self.row
        is_first = along <= (along.min() + along.max()) // 2
        return [
            Chunk(self.label + letter, self.cells[which], self.col[which], self.row[which])
            for letter, which in (("a", is_first), ("b", ~is_first))
        ]


def size_for_vertices(settings: Settings, options: ExportOptions) -> int:
    """The columns and rows of a chunk that will most likely keep to the limit on vertices."""
    limit, share = options.chunk_vertices or 0, PRESET_SHARES[(*options.lods, settings.resolution)[0]]
    each = {"smooth": 3.5 * settings.detail**2 * share + 12, "columns": 42 * share, "terraced": 180 * share}
    return max(isqrt(int(limit / each[settings.style])), 1)


def chunks_of(hex_map: HexMap, size: int) -> Iterator[Chunk]:
    """Counted from the south-west."""
    layout, cells = hex_map.layout, hex_map.cells
    col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
    across = int(np.ptp(col)) // size + 1
    block = ((row - row.min()) // size).astype(np.int64) * across + (col - col.min()) // size
    order = np.argsort(block, kind="stable").astype(np.int32)
    blocks, starts = np.unique(block[order], return_index=True)
    del block
    if len(blocks) > MAX_CHUNKS:
        raise TerrainError(f"{len(blocks):,} chunks are over the limit of {MAX_CHUNKS:,}; make them larger.")
    for number, own in zip(blocks.tolist(), np.split(order, starts[1:]), strict=True):
        yield Chunk(f"_{number % across}_{number // across}", own, col[own], row[own])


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
