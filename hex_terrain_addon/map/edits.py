"""Hand edits: a layer over the generated map, which can be laid over another one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import NO_CELL, Cell, Cells
from ..grid.coordinates import packed_sides
from ..grid.regions import is_beside
from .fields import UNDRAWN, Domain
from .game.kinds import Game
from .hex_map import HexMap
from .markers import Marker, Settlement, settlements_among
from .terrain_types import GRASS, SAND, UNPAINTED, WATER, stand_ins
from .territory import on_cells
from .waters import NO_RIVER, flowing


@dataclass(frozen=True, eq=False)
class Edits:
    """`arrays` has a value for each of `count` cells, by the name of a field. A field that is blank may be missing."""

    count: int
    arrays: Mapping[str, NDArray] = field(default_factory=dict)
    markers: tuple[Marker, ...] = ()
    game: Game = field(default_factory=Game)  # which says what fields there are
    # uint8 (N,): the roads that have been laid since the edits were read, also where there was one. It is not stored.
    laid_roads: Ints | None = None

    def __getitem__(self, name: str) -> NDArray:
        return self.arrays[name] if name in self.arrays else self.game.fields[name].blanks(self.count)

    def holds(self, name: str) -> bool:
        return name in self.arrays

    @cached_property
    def settlements(self) -> tuple[Settlement, ...]:
        return settlements_among(self.markers)

    def replaced(self, **arrays: NDArray) -> "Edits":
        return replace(self, arrays={**self.arrays, **arrays})

    def with_roads_laid(self, laid: Ints) -> "Edits":
        all_laid = laid if self.laid_roads is None else laid | self.laid_roads
        return replace(self.replaced(roads=self["roads"] | laid), laid_roads=all_laid)

    def written(self, cells: Ints, **values: NDArray | float) -> "Edits":
        arrays = {name: self[name].copy() for name in values}
        for name, array in arrays.items():
            array[cells] = values[name]
        return self.replaced(**arrays)

    @cached_property
    def touched(self) -> Ints:
        """The indices of the cells that hold any edit."""
        return np.flatnonzero(
            np.logical_or.reduce([each != self.game.fields[name].blank for name, each in self.arrays.items()])
        )


@dataclass(frozen=True, eq=False)
class Fog:
    observers: dict[Cell, int]  # the radius that each sees
    explored: Mask  # bool (N,): seen at any time


@dataclass(frozen=True, eq=False)
class LayeredMap:
    generated: HexMap
    edits: Edits
    fog: Fog | None = None

    @classmethod
    def unedited(cls, hex_map: HexMap) -> "LayeredMap":
        return cls(hex_map, Edits(len(hex_map.cells), game=hex_map.game))

    @classmethod
    def arriving_at(cls, result: HexMap, generated: HexMap, is_painted: Mask, is_sculpted: Mask) -> "LayeredMap":
        """Return the layers whose `edited` is `result`."""
        height = result.height.astype(np.float64) - np.where(result.levelled, 0, generated.height)
        beneath = _types_on(generated, result)
        is_painted = is_painted | ((result.terrain != beneath) & ~is_sculpted)
        sculpted = np.where(is_sculpted, np.where(is_painted, beneath, result.terrain), np.int32(UNPAINTED))
        painted = np.where(is_painted, result.terrain, np.int32(UNPAINTED))
        rivers = np.where(result.rivers == _flowing_on(result, generated.rivers), np.int8(UNDRAWN), result.rivers)
        arrays = {"height": height, "levelled": result.levelled, "painted": painted, "rivers": rivers, **result.marks}
        if is_sculpted.any():
            arrays["sculpted"] = sculpted
        return cls(generated, Edits(len(generated.cells), arrays, result.markers, generated.game))

    def with_edits(self, cells: Ints, **values: NDArray | float) -> "LayeredMap":
        return replace(self, edits=self.edits.written(cells, **values))

    def with_game(self, game: Game) -> "LayeredMap":
        """Values in a layer that is gone are dropped. Those of a changed one are kept as far as they fit."""
        before = self.edits.game.fields
        arrays = {}
        for name, values in self.edits.arrays.items():
            if (now := game.fields.get(name)) == before[name]:
                arrays[name] = values
            elif now is not None:
                is_kept = values != before[name].blank
                if now.choices and before[name].choices:
                    moved = [
                        now.choices.index(each) if each in now.choices else now.blank for each in before[name].choices
                    ]
                    values = np.take(moved, values)
                is_kept &= (values >= now.spec.low) & (values <= now.spec.high)
                arrays[name] = np.where(is_kept, values, now.blank).astype(now.dtype)
        return LayeredMap(replace(self.generated, game=game), replace(self.edits, arrays=arrays, game=game), self.fog)

    def with_settlements(self, settlements: tuple[Settlement, ...]) -> "LayeredMap":
        others = tuple(each for each in self.edits.markers if not isinstance(each, Settlement))
        return self.with_markers((*settlements, *others))

    def with_markers(self, markers: tuple[Marker, ...]) -> "LayeredMap":
        return replace(self, edits=replace(self.edits, markers=markers))

    @cached_property
    def ground_height(self) -> Floats:
        """float32 (N,): the heights with their edits."""
        return (np.where(self.edits["levelled"], 0, self.generated.height) + self.edits["height"]).astype(np.float32)

    @cached_property
    def edited(self) -> HexMap:
        base = self.generated
        edits = self.edits
        ground = base
        terrain = base.terrain
        rivers = base.rivers
        if edits.holds("height"):
            ground = base.on_ground(self.ground_height)
            terrain = _types_on(base, ground)
        if edits.holds("sculpted"):
            terrain = np.where(edits["sculpted"] == UNPAINTED, terrain, edits["sculpted"])
        if edits.holds("painted"):
            terrain = np.where(edits["painted"] == UNPAINTED, terrain, edits["painted"])
        if edits.holds("rivers"):
            rivers = np.where(edits["rivers"] == UNDRAWN, rivers, edits["rivers"])
        ground = replace(ground, terrain=terrain)
        if edits.holds("painted") or edits.holds("height"):
            is_by_hand = (edits["painted"] != UNPAINTED) | (edits["height"] != 0) | edits["levelled"]
            ground = ground.with_pools(is_by_hand & ground.is_water)
        marks = {name: values for name, values in edits.arrays.items() if not base.game.fields[name].overrides}
        rivers = _flowing_on(ground, rivers)
        return replace(ground, rivers=rivers, levelled=edits["levelled"], marks=marks, markers=edits.markers)

    def over(self, generated: HexMap, height_scale: float = 1.0) -> "LayeredMap":
        """Lay the same edits and fog over another map, by their coordinates. Those that fall off it are dropped."""
        old = self.generated.cells
        new = generated.cells
        touched = self.edits.touched
        edits = Edits(len(new), markers=on_cells(self.edits.markers, new), game=generated.game)
        if len(touched):
            source, target = _in_both(old, touched, new)
            values = {name: array[source] for name, array in self.edits.arrays.items()}
            if "height" in values:
                values["height"] *= height_scale
            for name in values.keys() & {each.name for each in generated.game.marks(Domain.LINK)}:
                values[name] &= ~_changed_sides(self.generated, source, generated, target)
            edits = edits.written(target, **values)
        if self.fog is None:
            return LayeredMap(generated, edits)
        explored = np.zeros(len(new), bool)
        explored[_in_both(old, np.flatnonzero(self.fog.explored), new)[1]] = True
        observers = {cell: radius for cell, radius in self.fog.observers.items() if new.find([cell])[0] != NO_CELL}
        return LayeredMap(generated, edits, Fog(observers, explored))

    def count_lost(self, generated: HexMap) -> int:
        """Count the cells whose edits `over` would drop: those off the other map, and roads across a moved seam."""
        own = self.generated.cells
        built = own.find([cell for each in self.edits.markers for cell in (each.centre, *each.built_on)])
        marked = np.union1d(self.edits.touched, built)
        if not len(marked):
            return 0
        source, target = _in_both(own, marked, generated.cells)
        links = np.bitwise_or.reduce([self.edits[each.name][source] for each in generated.game.marks(Domain.LINK)])
        cut = links & _changed_sides(self.generated, source, generated, target)
        over_seam = cut & packed_sides(own.neighbours[:, source] == NO_CELL)
        return len(marked) - len(source) + int(np.count_nonzero(over_seam))


def _changed_sides(old: HexMap, source: Ints, new: HexMap, target: Ints) -> Ints:
    """Return the bits of the sides that now lead somewhere else, for cells that are in both maps."""
    before = old.grid.neighbours[:, source]
    after = new.grid.neighbours[:, target]
    expected = new.cells.index_of(old.cells.q[before], old.cells.r[before])
    return packed_sides(np.where(before == NO_CELL, after != NO_CELL, (after != expected) | (after == NO_CELL)))


def _in_both(old: Cells, index: Ints, new: Cells) -> tuple[Ints, Ints]:
    found = new.index_of(old.q[index], old.r[index])
    return index[found != NO_CELL], found[found != NO_CELL]


def _flowing_on(ground: HexMap, rivers: Ints) -> Ints:
    if rivers.max() == NO_RIVER:
        return rivers
    return flowing(ground.grid, rivers, ground.height, ground.water_level, ground.inlet)


def _types_on(generated: HexMap, ground: HexMap) -> Ints:
    """Return the generated types, with sunken land as water and risen sea floor as beach or grass."""
    wet = ground.is_wet
    crossed = np.flatnonzero(wet != generated.is_wet)
    if not len(crossed):
        return generated.terrain
    by_water = is_beside(generated.grid.neighbours[:, crossed], wet)
    becomes = np.array(stand_ins(generated.types), np.int32)[
        np.where(wet[crossed], WATER, np.where(by_water, SAND, GRASS))
    ]
    terrain = generated.terrain.copy()
    terrain[crossed] = np.where(becomes == UNPAINTED, terrain[crossed], becomes)
    return terrain
