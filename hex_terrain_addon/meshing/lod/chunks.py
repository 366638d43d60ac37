"""Splitting a map into chunks, along cell borders."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt

import numpy as np

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...base.limits import MAX_CHUNKS
from ...grid.coordinates import axial_to_offset
from ...map.hex_map import HexMap
from ...settings.mesh_stages import PRESET_SHARES, MeshSettings


@dataclass(frozen=True, eq=False)
class Chunk:
    """The cells in a box of columns and rows, as ascending indices. `label` is the end of its name."""

    label: str
    cells: Ints
    col: Ints
    row: Ints

    def halves(self) -> list["Chunk"]:
        along = self.col if np.ptp(self.col) >= np.ptp(self.row) else self.row
        is_first = along <= (along.min() + along.max()) // 2
        return [
            Chunk(self.label + letter, self.cells[which], self.col[which], self.row[which])
            for letter, which in (("a", is_first), ("b", ~is_first))
        ]


def size_for_vertices(settings: MeshSettings, limit: int, resolution: str) -> int:
    """Return the columns and rows of a chunk that will most likely keep to the limit on vertices."""
    return max(isqrt(int(limit / settings.mesh_style.vertices(settings, PRESET_SHARES[resolution]))), 1)


def chunks_of(hex_map: HexMap, size: int) -> Iterator[Chunk]:
    """Yield chunks of `size` columns and rows, numbered from the south-west."""
    layout = hex_map.layout
    cells = hex_map.cells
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
