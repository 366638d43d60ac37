"""Which material slot each face gets, so that a rebuild keeps what the user assigned."""

from dataclasses import dataclass, field

import numpy as np
from bpy.types import Material, Mesh

from ...base.arrays import Ints
from ...grid.cells import NO_CELL
from ...map.hex_map import HexMap
from ...map.terrain_types import TerrainType
from ...meshing.mesh_data import Look, Part
from .type_materials import WATER_SURFACE, material_for, material_of_type

# The values of the `hex_part` attribute.
TOP, WALL, BASE, WATER, ROAD, BUILDING, BORDER, RIVER = range(8)
PART_CODES = {
    Part.SURFACE: TOP,
    Part.FLAT: TOP,
    Part.WALL: WALL,
    Part.BASE: BASE,
    Part.WATER: WATER,
    Part.WATER_WALL: WATER,
    Part.ROAD: ROAD,
    Part.BUILDING: BUILDING,
    Part.BRIDGE: BUILDING,
    Part.EDGE: BUILDING,
    Part.CROP: BUILDING,
    Part.BORDER: BORDER,
    Part.RIVER: RIVER,
}
PARTS = WATER + 1  # those whose material follows the terrain type
GONE = -1


@dataclass(frozen=True, eq=False)
class SlotPlan:
    """The material slot of each type, cell and look. It is stored, because a thinned mesh lacks some cells' faces."""

    names: list[str]  # of the slots' materials, by which the numbers below follow slots that move
    by_type: Ints  # (types, parts)
    by_cell: Ints = field(default_factory=lambda: np.zeros((0, 4), np.int32))  # exceptions: q, r, part, slot
    by_look: dict[str, int] = field(default_factory=dict)  # for rivers, roads and settlements
    runs: tuple[tuple[Look, int], ...] = ()  # how many of the mesh's last faces have each look, in order

    @property
    def used(self) -> set[int]:
        return {*self.by_type.ravel().tolist(), *self.by_cell[:, 3].tolist(), *self.by_look.values()}

    def renumbered(self, names: list[str], moved: Ints) -> "SlotPlan":
        """Return the plan after its slots have moved. `moved` holds each slot's new number, or GONE."""
        by_cell = np.column_stack((self.by_cell[:, :3], moved[self.by_cell[:, 3]]))
        by_look = {look: int(moved[slot]) for look, slot in self.by_look.items() if moved[slot] != GONE}
        return SlotPlan(names, moved[self.by_type], by_cell[by_cell[:, 3] != GONE], by_look, self.runs)

    def of_features(self) -> Ints:
        slots = np.array([self.by_look[look.name] for look, _ in self.runs], np.int32)
        return slots.repeat([count for _, count in self.runs])

    def of_cells(self, hex_map: HexMap) -> Ints:
        """Return the (cells, parts) table of the slot for each part of each cell."""
        of_cell = self.by_type.take(hex_map.terrain, axis=0)
        index = hex_map.cells.index_of(*self.by_cell.T[:2])
        _, _, parts, slots = self.by_cell[index != NO_CELL].T
        of_cell[index[index != NO_CELL], parts] = slots
        return of_cell


def fresh_slots(mesh: Mesh, types: tuple[TerrainType, ...]) -> SlotPlan:
    for material in (*map(material_of_type, types), material_for(WATER_SURFACE)):
        mesh.materials.append(material)
    homes = [(slot, slot, slot, len(types)) for slot in range(len(types))]
    return SlotPlan(names_of(mesh), np.array(homes, np.int32))


def append_slot(mesh: Mesh, material: Material) -> int:
    mesh.materials.append(material)
    return len(mesh.materials) - 1


def names_of(mesh: Mesh) -> list[str]:
    return [material.name if material else "" for material in mesh.materials]
