"""Which material slot each face gets, so that a rebuild keeps what the user assigned."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL, Cells
from ..meshing.mesh_data import Part
from ..world.hex_map import HexMap
from ..world.terrain_types import TerrainType
from . import attributes
from .materials import WATER_SURFACE, look_of, material_for, material_of_type, stands_for

# The values of the `hex_part` attribute.
TOP, WALL, BASE, WATER, ROAD, BUILDING, BORDER = range(7)
PART_CODES = {
    Part.SURFACE: TOP,
    Part.FLAT: TOP,
    Part.WALL: WALL,
    Part.BASE: BASE,
    Part.WATER: WATER,
    Part.WATER_WALL: WATER,
    Part.ROAD: ROAD,
    Part.BUILDING: BUILDING,
    Part.BORDER: BORDER,
}
PARTS = WATER + 1  # those whose material follows the terrain type
_GONE = -1


@dataclass(frozen=True, eq=False)
class SlotPlan:
    """It is stored with the terrain, because a thinned mesh has no faces for some cells and types."""

    names: list[str]  # of the slots' materials, by which the numbers below follow slots that move
    by_type: NDArray  # (types, parts)
    by_cell: NDArray = field(default_factory=lambda: np.zeros((0, 4), np.int32))  # exceptions: q, r, part, slot
    by_look: dict[str, int] = field(default_factory=dict)  # for roads and settlements

    @property
    def used(self) -> set[int]:
        return {*self.by_type.ravel().tolist(), *self.by_cell[:, 3].tolist(), *self.by_look.values()}

    def renumbered(self, names: list[str], moved: NDArray) -> "SlotPlan":
        """`moved` has each slot's new number, or _GONE."""
        by_cell = np.column_stack((self.by_cell[:, :3], moved[self.by_cell[:, 3]]))
        by_look = {look: int(moved[slot]) for look, slot in self.by_look.items() if moved[slot] != _GONE}
        return SlotPlan(names, moved[self.by_type], by_cell[by_cell[:, 3] != _GONE], by_look)

    def of_cells(self, hex_map: HexMap) -> NDArray:
        """(N, parts)."""
        of_cell = self.by_type.take(hex_map.terrain, axis=0)
        index = hex_map.cells.index_of(*self.by_cell.T[:2])
        _, _, parts, slots = self.by_cell[index != NO_CELL].T
        of_cell[index[index != NO_CELL], parts] = slots
        return of_cell


def fresh_slots(mesh: Any, types: tuple[TerrainType, ...]) -> SlotPlan:
    mesh.materials.clear()
    for material in (*map(material_of_type, types), material_for(WATER_SURFACE)):
        mesh.materials.append(material)
    homes = [(slot, slot, slot, len(types)) for slot in range(len(types))]
    return SlotPlan(names_of(mesh), np.array(homes, np.int32))


def present_slots(mesh: Any, types: tuple[TerrainType, ...], earlier: SlotPlan) -> SlotPlan:
    """The earlier plan, overruled wherever the mesh has faces to show what the user wants now."""
    count = len(mesh.materials)
    if not count:
        return fresh_slots(mesh, types)
    plan = followed_slots(mesh, types, earlier)
    terrain, part, q, r, slot = (
        each.read(mesh) for each in (attributes.TYPE, attributes.PART, attributes.Q, attributes.R, attributes.SLOT)
    )
    if terrain is None or part is None or q is None or r is None or not len(terrain):
        return plan
    slot = np.zeros_like(terrain) if slot is None else slot.clip(0, count - 1)
    if part.max() >= PARTS:
        terrain, q, r, slot, part = (each[part < PARTS] for each in (terrain, q, r, slot, part))
    part = part.clip(0)
    kind, by_kind = terrain.clip(0, len(types) - 1) * PARTS + part, plan.by_type.ravel()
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
    return replace(plan, by_type=by_type, by_cell=np.vstack((plan.by_cell[unseen], np.unique(exceptions, axis=0))))


def _follow_whole_types(by_kind: NDArray, faces: NDArray) -> NDArray:
    """`faces` counts them by type and part, then slot. What all of a type, or all of a part, has moved to is a rule."""
    moved = (np.count_nonzero(faces, axis=1) == 1) & (faces.argmax(axis=1) != by_kind)
    by_type = np.where(moved, faces.argmax(axis=1), by_kind).astype(np.int32).reshape(-1, PARTS)
    in_part = faces.reshape(len(by_type), PARTS, -1).sum(axis=0)
    uniform = (np.count_nonzero(in_part, axis=1) == 1) & moved.reshape(by_type.shape).any(axis=0)
    by_type[:, uniform] = in_part.argmax(axis=1)[uniform]
    return by_type


def _exceptions_at(by_cell: NDArray, q: NDArray, r: NDArray, part: NDArray) -> NDArray:
    """For each face, its row of `by_cell`, or NO_CELL."""
    if not len(by_cell):
        return np.full(len(q), NO_CELL)
    return Cells(by_cell[:, 0] * PARTS + by_cell[:, 2], by_cell[:, 1]).index_of(q * PARTS + part, r)


def names_of(mesh: Any) -> list[str]:
    return [material.name if material else "" for material in mesh.materials]


def followed_slots(mesh: Any, types: tuple[TerrainType, ...], plan: SlotPlan) -> SlotPlan:
    """The plan after the user has moved, refilled or removed slots."""
    if (names := names_of(mesh)) == plan.names:
        return plan

    def now(slot: int, name: str) -> int:
        if names[slot : slot + 1] != [name] and name in names:
            return names.index(name)
        replaced_in_place = slot < len(names) and (len(names) >= len(plan.names) or names[slot] == name)
        return slot if replaced_in_place else _GONE

    plan = plan.renumbered(names, np.array([now(slot, name) for slot, name in enumerate(plan.names)], np.int32))
    return replace(plan, by_type=np.where(plan.by_type == _GONE, _home_slots(mesh, types), plan.by_type))


def _home_slots(mesh: Any, types: tuple[TerrainType, ...]) -> NDArray:
    """(types, parts): the slot that holds each type's own material, or else the first."""
    *ground, water = (
        next((slot for slot, material in enumerate(mesh.materials) if stands_for(material, look)), 0)
        for look in (*map(look_of, types), WATER_SURFACE)
    )
    return np.array([(slot, slot, slot, water) for slot in ground], np.int32)
