"""Hand edits: a layer over the generated map, which can be laid over another one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL, Cell, Cells
from .hex_map import HexMap
from .markers import Settlement
from .terrain_types import GRASS, SAND, UNPAINTED, WATER, stand_ins
from .territory import on_cells
from .waters import NO_RIVER, flowing

UNDRAWN = -2  # the generated river stays, unlike with NO_RIVER
# Each array of the layer, its dtype, and its value on an untouched cell.
EDIT_ARRAYS: dict[str, tuple[type, float]] = {
    "height": (np.float64, 0),
    "levelled": (np.bool_, 0),
    "painted": (np.int32, UNPAINTED),
    "blocked": (np.bool_, 0),
    "roads": (np.uint8, 0),
    "rivers": (np.int8, UNDRAWN),
}


@dataclass(frozen=True, eq=False)
class Edits:
    """Arrays are (N,). `height` is added to the generated one, or replaces it where a cell is `levelled`.

    It is float64, in which the difference of two float32 heights gives either back exactly.
    """

    height: NDArray
    levelled: NDArray
    painted: NDArray
    blocked: NDArray
    roads: NDArray
    rivers: NDArray
    settlements: tuple[Settlement, ...] = ()

    @classmethod
    def blank(cls, count: int) -> "Edits":
        """Read-only views of one value each, so that a map without edits pays nothing for them."""
        arrays: Any = {name: np.broadcast_to(dtype(value), count) for name, (dtype, value) in EDIT_ARRAYS.items()}
        return cls(**arrays)

    def written(self, cells: NDArray, **values: NDArray | float) -> "Edits":
        arrays = {name: getattr(self, name).copy() for name in values}
        for name, array in arrays.items():
            array[cells] = values[name]
        return replace(self, **arrays)

    @cached_property
    def touched(self) -> NDArray:
        """The indices of the cells that hold any edit."""
        changed = [getattr(self, name) != value for name, (_, value) in EDIT_ARRAYS.items() if self.holds(name)]
        return np.flatnonzero(np.logical_or.reduce(changed))

    def holds(self, name: str) -> bool:
        """False for an array that is still blank."""
        return getattr(self, name).strides != (0,)


@dataclass(frozen=True, eq=False)
class Fog:
    observers: dict[Cell, int]  # the radius that each sees
    explored: NDArray  # bool (N,): seen at any time


@dataclass(frozen=True, eq=False)
class LayeredMap:
    generated: HexMap
    edits: Edits
    fog: Fog | None = None

    @classmethod
    def unedited(cls, hex_map: HexMap) -> "LayeredMap":
        return cls(hex_map, Edits.blank(len(hex_map.cells)))

    @classmethod
    def arriving_at(cls, result: HexMap, generated: HexMap, is_painted: NDArray) -> "LayeredMap":
        """The layers whose `edited` is `result`."""
        height = result.height.astype(np.float64) - np.where(result.levelled, 0, generated.height)
        is_painted = is_painted | (result.terrain != _types_on(generated, result))
        painted = np.where(is_painted, result.terrain, np.int32(UNPAINTED))
        rivers = np.where(result.rivers == _flowing_on(result, generated.rivers), np.int8(UNDRAWN), result.rivers)
        return cls(
            generated, Edits(height, result.levelled, painted, result.blocked, result.roads, rivers, result.settlements)
        )

    def with_edits(self, cells: NDArray, **values: NDArray | float) -> "LayeredMap":
        return replace(self, edits=self.edits.written(cells, **values))

    def with_settlements(self, settlements: tuple[Settlement, ...]) -> "LayeredMap":
        return replace(self, edits=replace(self.edits, settlements=settlements))

    @cached_property
    def edited(self) -> HexMap:
        base, edits = self.generated, self.edits
        ground, terrain, rivers = base, base.terrain, base.rivers
        if edits.holds("height"):
            ground = base.on_ground((np.where(edits.levelled, 0, base.height) + edits.height).astype(np.float32))
            terrain = _types_on(base, ground)
        if edits.holds("painted"):
            terrain = np.where(edits.painted == UNPAINTED, terrain, edits.painted)
        if edits.holds("rivers"):
            rivers = np.where(edits.rivers == UNDRAWN, rivers, edits.rivers)
        ground = replace(ground, terrain=terrain)
        if edits.holds("painted") or edits.holds("height"):
            is_by_hand = (edits.painted != UNPAINTED) | (edits.height != 0) | edits.levelled
            ground = ground.with_pools(is_by_hand & ground.is_water)
        marks = {name: getattr(edits, name) for name in ("levelled", "blocked", "roads", "settlements")}
        return replace(ground, rivers=_flowing_on(ground, rivers), **marks)

    def over(self, generated: HexMap, height_scale: float = 1.0) -> "LayeredMap":
        """The same edits and fog on another map, by their coordinates. Those that fall off it are left behind."""
        old, new, touched = self.generated.cells, generated.cells, self.edits.touched
        edits = replace(Edits.blank(len(new)), settlements=on_cells(self.edits.settlements, new))
        if len(touched):
            source, target = _in_both(old, touched, new)
            values = {name: getattr(self.edits, name)[source] for name in EDIT_ARRAYS}
            values["height"] *= height_scale
            values["roads"] &= ~_changed_sides(self.generated, source, generated, target)
            edits = edits.written(target, **values)
        if self.fog is None:
            return LayeredMap(generated, edits)
        explored = np.zeros(len(new), bool)
        explored[_in_both(old, np.flatnonzero(self.fog.explored), new)[1]] = True
        observers = {cell: radius for cell, radius in self.fog.observers.items() if new.find([cell])[0] != NO_CELL}
        return LayeredMap(generated, edits, Fog(observers, explored))

    def count_lost(self, generated: HexMap) -> int:
        """How many cells' edits `over` would drop: those off the other map, and roads across a seam that has moved."""
        own = self.generated.cells
        built = own.find([cell for each in self.edits.settlements for cell in each.built_on])
        marked = np.union1d(self.edits.touched, built)
        if not len(marked):
            return 0
        source, target = _in_both(own, marked, generated.cells)
        cut = self.edits.roads[source] & _changed_sides(self.generated, source, generated, target)
        over_seam = cut & _side_bits(own.neighbours[:, source] == NO_CELL)
        return len(marked) - len(source) + int(np.count_nonzero(over_seam))


def _changed_sides(old: HexMap, source: NDArray, new: HexMap, target: NDArray) -> NDArray:
    """For cells that are in both maps, the bits of the sides that now lead somewhere else."""
    before, after = old.joined.neighbours[:, source], new.joined.neighbours[:, target]
    expected = new.cells.index_of(old.cells.q[before], old.cells.r[before])
    return _side_bits(np.where(before == NO_CELL, after != NO_CELL, (after != expected) | (after == NO_CELL)))


def _side_bits(sides: NDArray) -> NDArray:
    return np.packbits(sides, axis=0, bitorder="little")[0]


def _in_both(old: Cells, index: NDArray, new: Cells) -> tuple[NDArray, NDArray]:
    found = new.index_of(old.q[index], old.r[index])
    return index[found != NO_CELL], found[found != NO_CELL]


def _flowing_on(ground: HexMap, rivers: NDArray) -> NDArray:
    return flowing(ground.cells, rivers, ground.height, ground.water_level) if rivers.max() > NO_RIVER else rivers


def _types_on(generated: HexMap, ground: HexMap) -> NDArray:
    """The generated types, but land that sinks becomes water, and sea floor that rises becomes beach or grass."""
    wet = ground.is_wet
    crossed = np.flatnonzero(wet != generated.is_wet)
    if not len(crossed):
        return generated.terrain
    by_water = np.append(wet, False)[generated.cells.neighbours[:, crossed]].any(axis=0)
    becomes = np.array(stand_ins(generated.types), np.int32)[
        np.where(wet[crossed], WATER, np.where(by_water, SAND, GRASS))
    ]
    terrain = generated.terrain.copy()
    terrain[crossed] = np.where(becomes == UNPAINTED, terrain[crossed], becomes)
    return terrain
