"""Real roads and towns. They count as generated, so a new layout lays them again around what the user has done."""

from dataclasses import replace

import numpy as np

from ...base.limits import MAX_SETTLEMENTS
from ...earth.tags import Kind
from ...grid.cells import NO_CELL
from ...grid.coordinates import packed_sides
from ...grid.regions import is_beside
from ...map.markers import Settlement
from ..changes.work import Work
from .mapped import Mapped
from .overlay import Town

_CLOSEST, _MOST_ACROSS = 2, 16  # steps between two towns, and towns across the map, which leaves room for their names
_COLOR = "#b5432f"


def with_real_roads(work: Work, mapped: Mapped) -> Work:
    """`work.placed` still has the roads that the user erased, and those stay away."""
    erased = work.placed["roads"]
    own = work.layers.edits["roads"]
    real = mapped.ways(Kind.ROAD)
    around = mapped.land.cells.neighbours
    is_in_gap = erased != 0
    if (erased & ~real).any():  # the gap was carried from other cells, and may have come to lie beside the road
        is_within = erased & (erased - np.uint8(1)) != 0  # which has two sides or more
        is_in_gap |= is_beside(around, is_within)
    laid = real & ~packed_sides(is_in_gap & np.append(is_in_gap, False)[around])
    layers = replace(work.layers, edits=work.layers.edits.replaced(roads=own | laid))
    return replace(work, layers=layers, placed=work.placed.replaced(roads=real & ~own))


def with_real_towns(work: Work, mapped: Mapped, most: int) -> Work:
    """Found the largest towns that have room. One that the user has changed or removed is not founded again."""
    hex_map = work.layers.edited
    edits = work.layers.edits
    cells = hex_map.cells
    known = {each.name for each in (*work.placed.settlements, *edits.settlements)}
    room = min(most or MAX_SETTLEMENTS, MAX_SETTLEMENTS - len(edits.settlements)) - len(work.placed.settlements)
    reach = max(_CLOSEST, round(mapped.land.site.frame.width / 3**0.5 / _MOST_ACROSS)) - 1
    is_dry = ~hex_map.is_wet
    is_taken = np.zeros(len(cells), bool)
    for cell in (cell for each in edits.settlements for cell in each.built_on):
        is_taken[cells.around(cell, reach)[0]] = True
    founded: list[Settlement] = []
    for town in mapped.overlay.towns if mapped.overlay else list[Town]():
        beside = [town.cell, *cells.neighbours[:, town.cell].tolist()]
        site = next((each for each in beside if each != NO_CELL and is_dry[each]), None)
        if site is None or is_taken[site] or town.name in known or len(founded) >= room:
            continue
        (centre,) = cells.listed(np.array([site]))
        founded.append(Settlement(town.name, *centre, radius=0, color=_COLOR))
        is_taken[cells.around(centre, reach)[0]] = True
    placed = replace(work.placed, markers=(*work.placed.markers, *founded))
    return replace(work, layers=work.layers.with_markers((*edits.markers, *founded)), placed=placed)
