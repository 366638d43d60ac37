"""Doing an edit again in every other part of a symmetric map."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...base.errors import TerrainError
from ...grid.cells import NO_CELL, Cell
from ...grid.symmetry import Motion, Symmetry
from ..edits import LayeredMap
from ..fields import Domain, Field
from ..markers import MODEL, Marker, Settlement, next_settlement, settlements_among, unused_name
from ..territory import check_settlements


def mirrored(before: LayeredMap, after: LayeredMap, name: str) -> LayeredMap:
    """Return `after`, with whatever differs from `before` repeated by the symmetry of that name."""
    if name == "none":
        return after
    symmetry, arrays = Symmetry(name, after.generated.grid, after.generated.layout), {}
    old = before.with_game(after.generated.game).edits
    for key, values in after.edits.arrays.items():
        if (values != old[key]).any():
            arrays[key] = _repeated(after.edits.game.fields[key], old[key], values, symmetry)
    result = replace(after, edits=after.edits.replaced(**arrays))
    return result.with_markers(_markers(before.edits.markers, after.edits.markers, symmetry))


def _repeated(field: Field, old: NDArray, new: NDArray, symmetry: Symmetry) -> NDArray:
    changed, result = np.flatnonzero(new != old), new.copy()
    if field.domain is Domain.CELL and field.name != "rivers":
        # Where a stroke has covered a cell and its image, the one that changed most leads.
        change = np.abs(new[changed].astype(np.float64) - old[changed])
        changed = changed[np.argsort(-change, kind="stable")]
        changed = changed[np.unique(symmetry.leaders[0][changed], return_index=True)[1]]
    for motion, images in zip(symmetry.motions[1:], symmetry.images[1:, changed], strict=True):
        source, target = changed[images != NO_CELL], images[images != NO_CELL]
        if field.domain is not Domain.CELL:
            result[target] |= motion.moved_bits(new[source] & ~old[source])
            result[target] &= ~motion.moved_bits(old[source] & ~new[source])
        elif field.name == "rivers":
            is_free = ~np.isin(target, changed)  # a river that crosses to another part runs on as it was drawn
            result[target[is_free]] = motion.moved_sides(new[source[is_free]])
        else:
            result[target] = new[source]
    return result


def _markers(old: tuple[Marker, ...], new: tuple[Marker, ...], symmetry: Symmetry) -> tuple[Marker, ...]:
    def image(motion: Motion, cell: Cell) -> Cell | None:
        index = symmetry.cells.index_of(*motion.moved(*np.array([cell]).T))
        return None if index[0] == NO_CELL else symmetry.cells.listed(index)[0]

    def place_of(marker: Marker) -> tuple[str, Cell, object]:
        return marker.kind, marker.centre, marker.own_fields if marker.kind == MODEL else marker.built_on

    had, has = set(map(place_of, old)), set(map(place_of, new))
    gone = {(kind, image(motion, centre)) for kind, centre, _ in had - has for motion in symmetry.motions[1:]}
    added = [each for each in new if place_of(each) not in had]
    result = [each for each in new if each in added or (each.kind, each.centre) not in gone]
    for marker, motion in ((each, motion) for each in added for motion in symmetry.motions[1:]):
        places = {cell: place for cell in (marker.centre, *marker.built_on) if (place := image(motion, cell))}
        if marker.centre not in places or any(
            (each.kind, each.centre) == (marker.kind, places[marker.centre]) for each in result
        ):
            continue
        copy = marker.on_cells(places).turned(motion.sides.tolist())
        earlier = next((each for each in old if (each.kind, each.centre) == (copy.kind, copy.centre)), None)
        if earlier and earlier.kind != MODEL:
            copy = (
                replace(earlier, buildings=copy.buildings)
                if isinstance(copy, Settlement) and isinstance(earlier, Settlement)
                else earlier
            )
        else:
            copy = replace(copy, name=unused_name(copy.name, result))
            if isinstance(copy, Settlement):
                copy = replace(copy, color=next_settlement(settlements_among(result), copy.centre).color)
        with suppress(TerrainError):  # there is no room for it
            check_settlements(settlements_among([*result, copy]), symmetry.cells)
            result.append(copy)
    return tuple(result)
