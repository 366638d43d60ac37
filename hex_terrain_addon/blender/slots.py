"""Which material slot each face gets, so that a rebuild keeps what the user assigned."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL, Cells
from ..meshing.mesh_data import Part
from ..world.hex_map import HexMap
from ..world.terrain_types import TerrainType
from . import attributes
from .materials import WATER_SURFACE, material_for, stands_for

# The values of the `hex_part` attribute.
TOP, WALL, BASE, WATER = range(4)
PART_CODES = {
    Part.SURFACE: TOP,
    Part.FLAT: TOP,
    Part.WALL: WALL,
    Part.BASE: BASE,
    Part.WATER: WATER,
    Part.WATER_WALL: WATER,
}
_PARTS = WATER + 1
_GONE = -1


@dataclass(frozen=True, eq=False)
class SlotPlan:
    """It is stored with the terrain, because a thinned mesh has no faces for some cells and types."""

    names: list[str]  # of the slots' materials, by which the numbers below follow slots that move
    by_type: NDArray  # (types, parts)
    by_cell: NDArray = field(default_factory=lambda: np.zeros((0, 4), np.int32))  # exceptions: q, r, part, slot

    def of_faces(self, hex_map: HexMap, cell: NDArray, part: NDArray) -> NDArray:
        of_cell = self.by_type.take(hex_map.terrain, axis=0)
        index = hex_map.cells.index_of(*self.by_cell.T[:2])
        _, _, parts, slots = self.by_cell[index != NO_CELL].T
        of_cell[index[index != NO_CELL], parts] = slots
        return of_cell.take(cell * _PARTS + part)


def fresh_slots(mesh: Any, types: tuple[TerrainType, ...]) -> SlotPlan:
    mesh.materials.clear()
    for kind in (*types, WATER_SURFACE):
        mesh.materials.append(material_for(kind))
    return SlotPlan(_names(mesh), _home_slots(mesh, types))


def present_slots(mesh: Any, types: tuple[TerrainType, ...], earlier: SlotPlan) -> SlotPlan:
    """The earlier plan, overruled wherever the mesh has faces to show what the user wants now."""
    count = len(mesh.materials)
    if not count:
        return fresh_slots(mesh, types)
    plan = _renumbered(earlier, _names(mesh), _home_slots(mesh, types))
    terrain, part, q, r, slot = (
        each.read(mesh) for each in (attributes.TYPE, attributes.PART, attributes.Q, attributes.R, attributes.SLOT)
    )
    if terrain is None or part is None or q is None or r is None or not len(terrain):
        return plan
    slot = np.zeros_like(terrain) if slot is None else slot.clip(0, count - 1)
    part = part.clip(0, _PARTS - 1)
    kind, by_kind = terrain.clip(0, len(types) - 1) * _PARTS + part, plan.by_type.ravel()
    if not len(plan.by_cell) and np.array_equal(by_kind.take(kind), slot):
        return plan

    # Faces that only follow an exception say nothing about their type; one of them may stand for many cells.
    index = _exceptions_at(plan.by_cell, q, r, part)
    ordinary = index == NO_CELL
    ordinary[~ordinary] = plan.by_cell[index[~ordinary], 3] != slot[~ordinary]
    faces = np.bincount((kind * count + slot)[ordinary], minlength=by_kind.size * count).reshape(-1, count)
    by_type = _follow_whole_types(by_kind, faces)
    unseen = np.ones(len(plan.by_cell), bool)
    unseen[index[index != NO_CELL]] = False
    exceptions = np.column_stack((q, r, part, slot))[by_type.take(kind) != slot]
    return SlotPlan(plan.names, by_type, np.vstack((plan.by_cell[unseen], np.unique(exceptions, axis=0))))


def _follow_whole_types(by_kind: NDArray, faces: NDArray) -> NDArray:
    """`faces` counts them by type and part, then slot. What all of a type, or all of a part, has moved to is a rule."""
    moved = (np.count_nonzero(faces, axis=1) == 1) & (faces.argmax(axis=1) != by_kind)
    by_type = np.where(moved, faces.argmax(axis=1), by_kind).astype(np.int32).reshape(-1, _PARTS)
    in_part = faces.reshape(len(by_type), _PARTS, -1).sum(axis=0)
    uniform = (np.count_nonzero(in_part, axis=1) == 1) & moved.reshape(by_type.shape).any(axis=0)
    by_type[:, uniform] = in_part.argmax(axis=1)[uniform]
    return by_type


def _exceptions_at(by_cell: NDArray, q: NDArray, r: NDArray, part: NDArray) -> NDArray:
    """For each face, its row of `by_cell`, or NO_CELL."""
    if not len(by_cell):
        return np.full(len(q), NO_CELL)
    return Cells(by_cell[:, 0] * _PARTS + by_cell[:, 2], by_cell[:, 1]).index_of(q * _PARTS + part, r)


def _names(mesh: Any) -> list[str]:
    return [material.name if material else "" for material in mesh.materials]


def _renumbered(plan: SlotPlan, names: list[str], homes: NDArray) -> SlotPlan:
    def now(slot: int, name: str) -> int:
        if names[slot : slot + 1] != [name] and name in names:
            return names.index(name)
        replaced_in_place = slot < len(names) and (len(names) >= len(plan.names) or names[slot] == name)
        return slot if replaced_in_place else _GONE

    moved = np.array([now(slot, name) for slot, name in enumerate(plan.names)], np.int32)
    by_type, by_cell = moved[plan.by_type], np.column_stack((plan.by_cell[:, :3], moved[plan.by_cell[:, 3]]))
    return SlotPlan(names, np.where(by_type == _GONE, homes, by_type), by_cell[by_cell[:, 3] != _GONE])


def _home_slots(mesh: Any, types: tuple[TerrainType, ...]) -> NDArray:
    """(types, parts): the slot that holds each type's own material, or else the first."""
    *ground, water = (
        next((slot for slot, material in enumerate(mesh.materials) if stands_for(material, kind)), 0)
        for kind in (*types, WATER_SURFACE)
    )
    return np.array([(slot, slot, slot, water) for slot in ground], np.int32)
