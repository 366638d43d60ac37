"""Doing an edit again in every other part of a symmetric map."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...grid.cells import NO_CELL, Cell
from ...grid.flow import ends_of, gathered
from ...grid.symmetry import Motion, Symmetry
from ..edits import LayeredMap
from ..fields import Domain, Field
from ..hex_map import HexMap
from ..markers import MODEL, Marker, Settlement, next_settlement, settlements_among, unused_name
from ..territory import check_settlements


def symmetry_of(hex_map: HexMap, name: str) -> Symmetry:
    return Symmetry(name, hex_map.grid, hex_map.layout)


def mirrored(before: LayeredMap, after: LayeredMap, name: str) -> LayeredMap:
    """Return `after`, with whatever differs from `before` repeated by the symmetry of that name."""
    if name == "none":
        return after
    symmetry = symmetry_of(after.generated, name)
    old = before.with_game(after.generated.game).edits
    arrays = {}
    for key, values in after.edits.arrays.items():
        changed = np.flatnonzero(values != old[key])
        if len(changed) and key == "rivers":
            arrays[key] = _repeated_rivers(after, changed, symmetry)
        elif len(changed):
            arrays[key] = _repeated(after.edits.game.fields[key], old[key], values, changed, symmetry)
    result = replace(after, edits=after.edits.replaced(**arrays))
    return result.with_markers(_markers(before.edits.markers, after.edits.markers, symmetry))


def _first_of_their_images(cells: Ints, priority: NDArray, symmetry: Symmetry) -> Ints:
    """Return the cells without those that have an image of a higher priority among them."""
    cells = cells[np.argsort(-priority, kind="stable")]
    return cells[np.unique(symmetry.leaders[0][cells], return_index=True)[1]]


def _repeated(field: Field, old: NDArray, new: NDArray, changed: Ints, symmetry: Symmetry) -> NDArray:
    if field.domain is Domain.CELL:
        # Where a stroke has covered a cell and its image, the one that changed most leads.
        changed = _first_of_their_images(changed, np.abs(new[changed].astype(np.float64) - old[changed]), symmetry)
    result = new.copy()
    for motion, images in zip(symmetry.motions[1:], symmetry.images[1:, changed], strict=True):
        source = changed[images != NO_CELL]
        target = images[images != NO_CELL]
        if field.domain is Domain.CELL:
            result[target] = new[source]
        else:
            result[target] |= motion.moved_bits(new[source] & ~old[source])
            result[target] &= ~motion.moved_bits(old[source] & ~new[source])
    return result


def _repeated_rivers(layers: LayeredMap, changed: Ints, symmetry: Symmetry) -> Ints:
    """Where a river runs over its own image, the two cannot both keep their way.

    If it falls or reaches water, its lower stretch leads, so that it parts at the axis and runs down on both sides.
    A level one with no mouth runs on as it was drawn.
    """
    drawn = layers.edits["rivers"]
    if np.isin(symmetry.images[1:, changed], changed).any():
        hex_map = layers.edited
        downstream = hex_map.river_network.downstream
        mouths = ends_of(downstream)[changed]
        if (hex_map.is_wet[mouths] | (hex_map.top[mouths] < hex_map.top[changed])).any():
            upstream = gathered(downstream, np.ones(len(downstream)))
            changed = _first_of_their_images(changed, upstream[changed], symmetry)
    result = drawn.copy()
    for motion, images in zip(symmetry.motions[1:], symmetry.images[1:, changed], strict=True):
        is_free = (images != NO_CELL) & ~np.isin(images, changed)
        result[images[is_free]] = motion.moved_sides(drawn[changed[is_free]])
    return result


def _markers(old: tuple[Marker, ...], new: tuple[Marker, ...], symmetry: Symmetry) -> tuple[Marker, ...]:
    def image(motion: Motion, cell: Cell) -> Cell | None:
        index = symmetry.cells.index_of(*motion.moved(*np.array([cell]).T))
        return None if index[0] == NO_CELL else symmetry.cells.listed(index)[0]

    def place_of(marker: Marker) -> tuple[str, Cell, object]:
        return marker.kind, marker.centre, marker.own_fields if marker.kind == MODEL else marker.built_on

    def earlier_twin(marker: Marker, motion: Motion) -> Marker | None:
        """Return the twin that a marker had before it was changed or moved."""
        was_at = left.get((marker.kind, marker.name), marker.centre)
        return None if marker.kind == MODEL else old_at.get((marker.kind, image(motion, was_at)))

    had = set(map(place_of, old))
    has = set(map(place_of, new))
    old_at: dict[tuple[str, Cell | None], Marker] = {(each.kind, each.centre): each for each in old}
    left = {(each.kind, each.name): each.centre for each in old if place_of(each) not in has}
    gone = {(kind, image(motion, centre)) for kind, centre, _ in had - has for motion in symmetry.motions[1:]}
    added = [each for each in new if place_of(each) not in had]
    result = [each for each in new if each in added or (each.kind, each.centre) not in gone]
    for marker, motion in ((each, motion) for each in added for motion in symmetry.motions[1:]):
        places = {cell: place for cell in (marker.centre, *marker.built_on) if (place := image(motion, cell))}
        if marker.centre not in places or any(
            (each.kind, each.centre) == (marker.kind, places[marker.centre]) for each in result
        ):
            continue
        copy = _named(marker.on_cells(places).turned(motion.sides.tolist()), earlier_twin(marker, motion), result)
        with suppress(TerrainError):  # there is no room for it
            check_settlements(settlements_among([*result, copy]), symmetry.cells)
            result.append(copy)
    return tuple(result)


def _named(copy: Marker, earlier: Marker | None, others: list[Marker]) -> Marker:
    """Return the `earlier` twin in the place of the copy, or else the copy with a name and a colour of its own."""
    if earlier and not any((each.kind, each.name) == (earlier.kind, earlier.name) for each in others):
        moved = replace(earlier, q=copy.q, r=copy.r)
        if isinstance(moved, Settlement) and isinstance(copy, Settlement):
            return replace(moved, buildings=copy.buildings)
        return moved
    copy = replace(copy, name=unused_name(copy.name, others))
    if isinstance(copy, Settlement):
        return replace(copy, color=next_settlement(settlements_among(others), copy.centre).color)
    return copy
