"""Where settlements stand on a map, and the cells that they claim."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TerrainError
from ..base.limits import MAX_BRUSH_RADIUS, MAX_SETTLEMENTS
from ..grid.cells import NO_CELL, Cell, Cells
from .markers import Marker, Settlement

UNCLAIMED = -1


def check_settlements(settlements: Sequence[Settlement], cells: Cells) -> None:
    if len(settlements) > MAX_SETTLEMENTS:
        raise TerrainError(f"A map holds at most {MAX_SETTLEMENTS:,} settlements.")
    places = [(each, cell) for each in settlements for cell in each.built_on]
    taken: dict[Cell, str] = {}
    for (settlement, cell), index in zip(places, cells.find([cell for _, cell in places]).tolist(), strict=True):
        if index == NO_CELL:
            raise TerrainError(f"'{settlement.name}' has a building at {cell}, which is not on the map.")
        if cell in taken:
            raise TerrainError(f"Cell {cell} already holds a building of '{taken[cell]}'.")
        taken[cell] = settlement.name


def on_cells(markers: Sequence[Marker], cells: Cells) -> tuple[Marker, ...]:
    """Return the markers without the centres and buildings that lie off the map."""
    used = [cell for each in markers for cell in (each.centre, *each.built_on)]
    places = {cell: cell for cell, index in zip(used, cells.find(used), strict=True) if index != NO_CELL}
    return tuple(each.on_cells(places) for each in markers if each.centre in places)


def claims(settlements: Sequence[Settlement], cells: Cells) -> Ints:
    """Return for each cell the nearest settlement whose radius covers it (the earlier on a tie), or UNCLAIMED."""
    owner = np.full(len(cells), UNCLAIMED, np.int32)
    nearest = np.full(len(cells), MAX_BRUSH_RADIUS + 1, np.int32)
    for number, each in enumerate(settlements):
        index, steps = cells.around(each.centre, each.radius)
        nearer = steps < nearest[index]
        owner[index[nearer]], nearest[index[nearer]] = number, steps[nearer]
    return owner
