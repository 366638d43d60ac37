"""A part of a map, for building one chunk of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import TypeVar

import numpy as np

from ..base.arrays import Ints
from ..grid.cells import NO_CELL, Cells
from ..grid.coordinates import cells_in_range, distance
from .edits import Edits, LayeredMap
from .hex_map import CELL_ARRAYS, HexMap
from .territory import on_cells
from .waters import RiverNetwork


@dataclass(frozen=True, eq=False)
class Cutout(HexMap):
    """Some of a map's cells, in its order. Their rivers stay as wide as all the water upstream makes them."""

    index: Ints = field(kw_only=True)  # of each in the whole map
    network: RiverNetwork | None = field(kw_only=True)
    part_of_grid: Cells = field(kw_only=True)  # which wraps where the whole map does

    @property
    def grid(self) -> Cells:
        return self.part_of_grid

    @property
    def river_network(self) -> RiverNetwork:
        assert self.network is not None
        return self.network


MapKind = TypeVar("MapKind", bound=HexMap)


def _part_of(hex_map: HexMap, kind: Callable[..., MapKind], kept: Ints, **changes: object) -> MapKind:
    """Return the map with each of its arrays cut down to the `kept` cells."""
    values = {each.name: getattr(hex_map, each.name) for each in fields(HexMap)}
    values |= {name: values[name][kept] for name in CELL_ARRAYS}
    values["marks"] = {name: array[kept] for name, array in hex_map.marks.items()}
    return kind(**values | changes)


def cut_out(hex_map: HexMap, index: Ints, **changes: object) -> Cutout:
    grid = hex_map.grid[index]
    q, r = grid.copies_of(grid.q, grid.r)
    markers = tuple(
        each
        for each in hex_map.markers
        if distance(q, r, *each.centre).min() <= each.reach or (grid.flat.find(each.built_on) != NO_CELL).any()
    )
    network = hex_map.river_network.within(index) if hex_map.has_rivers else None
    changes = {"cells": grid.flat, "markers": markers} | changes
    return _part_of(hex_map, Cutout, index, index=index, network=network, part_of_grid=grid, **changes)


def cut_out_layers(layers: LayeredMap, index: Ints) -> LayeredMap:
    """Return some cells with their edits, as a map of its own. Unlike `cut_out`, it reads no other cell."""
    whole = layers.generated
    cells = whole.cells[index]
    generated = _part_of(whole, HexMap, index, cells=cells, rules=replace(whole.rules, wrap=False), beyond=None)
    edits = {name: values[index] for name, values in layers.edits.arrays.items()}
    return LayeredMap(generated, Edits(len(index), edits, on_cells(layers.edits.markers, cells), whole.game))


def with_rings(cells: Cells, index: Ints, rings: int) -> Ints:
    """Return the indices of these cells and of those within that many steps, ascending."""
    around = np.unique(cells.index_of(*cells_in_range(cells.q[index], cells.r[index], rings)))
    return around[around != NO_CELL]
