"""Named centres and the cells that they claim."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..grid.cells import NO_CELL, Cell, Cells
from ..limits import MAX_BRUSH_RADIUS, MAX_COORDINATE, MAX_SETTLEMENTS
from ..setting_specs import Checked, setting, specs_of

UNCLAIMED = -1
_OWNER_COLORS = ("#d1392e", "#2f5fd0", "#e8b020", "#8e44ad", "#e6731e", "#17a5a0", "#d9559b", "#30343c")


# fmt: off
@dataclass(frozen=True)
class Settlement(Checked):
    name: str = setting(str, "Settlement", "Name", "What the settlement is called", "")
    q: int = setting(int, 0, "Q", "Axial coordinate of the centre", "", low=-MAX_COORDINATE, high=MAX_COORDINATE)
    r: int = setting(int, 0, "R", "Axial coordinate of the centre", "", low=-MAX_COORDINATE, high=MAX_COORDINATE)
    radius: int = setting(
        int, 2, "Radius", "Rings of cells that it claims", "", low=0, high=MAX_BRUSH_RADIUS, slider_high=10)
    color: str = setting(str, _OWNER_COLORS[0], "Owner's Colour", "Of its roofs and its border", "", unit="color")
    buildings: tuple[Cell, ...] = ()  # besides the centre
# fmt: on

    @property
    def centre(self) -> Cell:
        return self.q, self.r

    @property
    def built_on(self) -> tuple[Cell, ...]:
        return self.centre, *self.buildings


SETTLEMENT_SPECS = specs_of(Settlement)


def next_settlement(others: Sequence[Settlement], centre: Cell) -> Settlement:
    """With a name that is free, and the colour that is least used."""
    names, colors = {each.name for each in others}, [each.color for each in others]
    name = next(name for number in count(1) if (name := f"Settlement {number}") not in names)
    return Settlement(name, *centre, color=min(_OWNER_COLORS, key=colors.count))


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


def on_cells(settlements: Sequence[Settlement], cells: Cells) -> tuple[Settlement, ...]:
    """Without the centres and buildings that lie off the map."""
    kept = []
    for each in settlements:
        has_centre, *present = cells.find(each.built_on) != NO_CELL
        if has_centre:
            kept.append(replace(each, buildings=tuple(c for c, on in zip(each.buildings, present, strict=True) if on)))
    return tuple(kept)


def claims(settlements: Sequence[Settlement], cells: Cells) -> NDArray:
    """For each cell, the nearest settlement within whose radius it lies, the earlier on a tie, or UNCLAIMED."""
    owner, nearest = np.full(len(cells), UNCLAIMED, np.int32), np.full(len(cells), MAX_BRUSH_RADIUS + 1, np.int32)
    for number, each in enumerate(settlements):
        index, steps = cells.around(each.centre, each.radius)
        nearer = steps < nearest[index]
        owner[index[nearer]], nearest[index[nearer]] = number, steps[nearer]
    return owner
