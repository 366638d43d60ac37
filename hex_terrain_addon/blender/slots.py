"""Which material slot each face gets, so that a rebuild keeps what the user assigned."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL
from ..world.hex_map import HexMap
from ..world.terrain_types import TerrainType
from . import attributes
from .materials import WATER_SURFACE, material_for, stands_for


@dataclass(frozen=True, eq=False)
class SlotPlan:
    by_type: NDArray  # the slot of each terrain type, then of the water surface
    # Cells that the user gave another slot than their type's: (M, 3) of q, r and slot.
    by_cell: NDArray = field(default_factory=lambda: np.zeros((0, 3), np.int32))

    def of_faces(self, hex_map: HexMap, cell: NDArray, water: NDArray) -> NDArray:
        of_cell = self.by_type[hex_map.terrain]
        q, r, slot = self.by_cell.T
        index = hex_map.cells.index_of(q, r)
        of_cell[index[index != NO_CELL]] = slot[index != NO_CELL]
        slots = of_cell.take(cell)
        slots[water] = self.by_type[-1]
        return slots


def fresh_slots(mesh: Any, types: tuple[TerrainType, ...]) -> SlotPlan:
    mesh.materials.clear()
    for kind in (*types, WATER_SURFACE):
        mesh.materials.append(material_for(kind))
    return SlotPlan(np.arange(len(types) + 1, dtype=np.int32))


def present_slots(mesh: Any, types: tuple[TerrainType, ...]) -> SlotPlan:
    """Learn the plan from the faces. Blender renumbers them when slots are moved or removed."""
    kinds, count = (*types, WATER_SURFACE), len(mesh.materials)
    if not count:
        return fresh_slots(mesh, types)
    by_type = np.array([_home_slot(mesh, kind, index) for index, kind in enumerate(kinds)], np.int32)
    terrain, water, q, r, slot = (
        attributes.read(mesh, name)
        for name in (attributes.TYPE, attributes.WATER, attributes.Q, attributes.R, "material_index")
    )
    if terrain is None or water is None or q is None or r is None or not len(terrain):
        return SlotPlan(by_type)
    slot = np.zeros_like(terrain) if slot is None else slot.clip(0, count - 1)
    kind = np.where(water, len(types), terrain.clip(0, len(types)))
    if np.array_equal(by_type.take(kind), slot):
        return SlotPlan(by_type)

    faces = np.bincount(kind * count + slot, minlength=len(kinds) * count).reshape(-1, count)
    moved_out = faces.any(axis=1) & (faces[np.arange(len(kinds)), by_type] == 0)
    by_type[moved_out] = faces.argmax(axis=1)[moved_out]
    used = np.flatnonzero(faces.any(axis=0))
    if len(used) == 1 and moved_out.any():  # one material on everything goes for types yet to appear, too
        by_type[:] = used[0]
    return SlotPlan(by_type, np.column_stack((q, r, slot))[(by_type[kind] != slot) & ~water])


def _home_slot(mesh: Any, kind: TerrainType, index: int) -> int:
    """The slot that holds the type's own material, or else the one where it was put."""
    own = [slot for slot, material in enumerate(mesh.materials) if stands_for(material, kind)]
    return own[0] if own and index not in own else min(index, len(mesh.materials) - 1)
