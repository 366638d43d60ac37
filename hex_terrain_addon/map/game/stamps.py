"""Copying cells with all their data, and pasting them, turned or mirrored, on any map."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...grid.cells import NO_CELL, Cell
from ...grid.coordinates import set_sides
from ...grid.layout import Layout
from ...grid.symmetry import Motion
from .. import brushes
from ..cutout import cut_out
from ..edits import LayeredMap
from ..fields import Domain
from ..hex_map import HexMap
from ..markers import Marker, settlements_among, unused_name
from ..terrain_types import plain_name
from ..territory import check_settlements
from ..type_list import TypeChange, Types, in_place
from ..waters import NO_RIVER
from .sides import set_edges, with_bits


@dataclass(frozen=True, eq=False)
class Stamp:
    """`anchor` is the cell nearest its middle, which is the one that lands where it is pasted."""

    part: HexMap
    anchor: Cell
    sea_level: float | None  # of the map that it came from, if that has any sea

    @classmethod
    def of(cls, hex_map: HexMap, cells: Ints) -> "Stamp":
        if not len(cells):
            raise TerrainError("Select some cells first.")
        part = cut_out(hex_map, cells)
        markers = tuple(each for each in hex_map.markers if part.cells.find([each.centre])[0] != NO_CELL)
        x, y = hex_map.layout.to_world(part.cells.q, part.cells.r)
        (anchor,) = part.cells.listed(np.hypot(x - x.mean(), y - y.mean()).argmin(keepdims=True))
        return cls(replace(part, markers=markers), anchor, _sea_of(hex_map))

    def motion_to(self, layout: Layout, at: Cell, sixths: int, *, mirrored: bool) -> Motion:
        matrix = Motion.of(layout, sixths, mirrored=mirrored).matrix
        return Motion(matrix, np.array(at) - matrix @ self.anchor)

    def brings_types(self, types: Types) -> bool:
        return len(self.types_for(types).types) > len(types)

    def types_for(self, types: Types) -> TypeChange:
        """Return the change that gives a map the stamp's types."""
        names = {plain_name(kind.name) for kind in types}
        used = np.unique(self.part.terrain).tolist()
        new = [
            replace(kind, stands_for=(), where=(), by_hand=True) for n, kind in enumerate(self.part.types) if n in used
        ]
        return in_place(types, (*types, *(kind for kind in new if plain_name(kind.name) not in names)))


def _sea_of(hex_map: HexMap) -> float | None:
    return hex_map.sea_level if (hex_map.height <= hex_map.sea_level).any() else None


def pasted(layers: LayeredMap, stamp: Stamp, at: Cell, sixths: int, *, mirrored: bool) -> LayeredMap:
    """The map must have the stamp's types. Cells that land off the map are left out."""
    part = stamp.part
    hex_map = layers.generated
    motion = stamp.motion_to(hex_map.layout, at, sixths, mirrored=mirrored)
    places = hex_map.grid.index_of(*motion.moved(part.cells.q, part.cells.r))
    source = np.flatnonzero(places != NO_CELL)
    target = places[places != NO_CELL]
    layers = brushes.restore(layers.with_game(hex_map.game.including(replace(part.game, units=()))), target)

    index = {plain_name(kind.name): number for number, kind in reversed(list(enumerate(hex_map.types)))}
    terrain = np.array([index.get(plain_name(kind.name), 0) for kind in part.types])[part.terrain[source]]
    scale = hex_map.layout.cell_size / part.layout.cell_size
    sea = _sea_of(hex_map)
    height = part.height[source].astype(np.float64) * scale
    if sea is not None and stamp.sea_level is not None:
        height += sea - stamp.sea_level * scale
    rivers = motion.moved_sides(np.maximum(part.rivers[source], NO_RIVER))
    layers = layers.with_edits(target, painted=terrain, height=height, levelled=True, rivers=rivers)

    is_pasted = np.append(places != NO_CELL, np.False_)
    for own in part.game.marks():
        values = part.values(own.name)[source]
        field = layers.edits.game.fields.get(own.name)
        if field is None or (values == field.blank).all():
            continue
        if own.domain is Domain.CELL:
            if own.choices:
                named = [field.choices.index(each) if each in field.choices else field.blank for each in own.choices]
                values = np.where(values < 0, field.blank, np.take(named, values))
            layers = layers.with_edits(target, **{own.name: np.clip(values, field.spec.low, field.spec.high)})
            continue
        row, side = set_sides(values)
        if own.domain is Domain.EDGE:
            layers = set_edges(layers, target[row], motion.sides[side], own.key)
        else:  # a road that led out of the stamp has nowhere to go
            inside = is_pasted[part.cells.neighbours[side, source[row]]]
            layers = with_bits(layers, own.name, target[row[inside]], motion.sides[side[inside]], is_set=True)
    if part.roads.any():
        laid = np.zeros(layers.edits.count, np.uint8)
        laid[target] = layers.edits["roads"][target]
        layers = replace(layers, edits=layers.edits.with_roads_laid(laid))
    markers = [each.turned(motion.sides.tolist()) for each in part.markers]
    return _with_markers(
        layers, markers, dict(zip(part.cells.listed(source), hex_map.cells.listed(target), strict=True))
    )


def _with_markers(layers: LayeredMap, copied: list[Marker], places: dict[Cell, Cell]) -> LayeredMap:
    covered = set(places.values())
    markers = [each for each in layers.edits.markers if each.centre not in covered]
    for marker in (each for each in copied if each.centre in places):
        copy = replace(marker.on_cells(places), name=unused_name(marker.name, markers))
        with suppress(TerrainError):  # another settlement's building is in the way
            check_settlements(settlements_among([*markers, copy]), layers.generated.cells)
            markers.append(copy)
    return layers.with_markers(tuple(markers))
