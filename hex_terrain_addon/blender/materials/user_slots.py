"""Following what the user has done to a terrain's material slots and to its faces' materials."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Material, Mesh

from ...base.arrays import Ints, Mask
from ...grid.cells import NO_CELL, Cells
from ...map.type_list import Types
from ...meshing.mesh_data import Look
from .. import attributes
from .slots import GONE, PARTS, TOP, WATER, SlotPlan, append_slot, names_of
from .type_materials import WATER_SURFACE, look_of, material_for, material_of_type, stands_for


def followed_slots(mesh: Mesh, plan: SlotPlan) -> SlotPlan:
    """Update the plan after slots were moved, refilled or removed. A type whose slot was removed gets GONE."""
    if (names := names_of(mesh)) == plan.names:
        return plan

    def now(slot: int, name: str) -> int:
        if names[slot : slot + 1] != [name] and name in names:
            return names.index(name)
        replaced_in_place = slot < len(names) and (len(names) >= len(plan.names) or names[slot] == name)
        return slot if replaced_in_place else GONE

    return plan.renumbered(names, np.array([now(slot, name) for slot, name in enumerate(plan.names)], np.int32))


def present_slots(mesh: Mesh, types: Types, earlier: SlotPlan) -> SlotPlan:
    """Update the earlier plan from the materials that the faces have now, and add any missing slots."""
    plan = followed_slots(mesh, earlier)
    if len(mesh.materials):
        runs = zip(plan.runs, _slots_of_runs(mesh, plan), strict=False)
        whole = {look.name: int(slots[0]) for (look, _), slots in runs if np.ptp(slots) == 0}
        return _filled(mesh, types, _overruled_by_faces(mesh, replace(plan, by_look=plan.by_look | whole)))
    plan = _filled(mesh, types, plan)
    plan = replace(plan, by_look={look.name: append_slot(mesh, material_for(look)) for look, _ in plan.runs})
    terrain = attributes.TYPE.read(mesh)
    part = attributes.PART.read(mesh)
    if terrain is not None and part is not None:
        slot = plan.by_type.take(terrain * PARTS + part, mode="clip")
        if np.count_nonzero(part >= PARTS) == len(features := plan.of_features()):
            slot[part >= PARTS] = features
        attributes.SLOT.write(mesh, slot)
    return replace(plan, names=names_of(mesh))


def has_mixed_features(mesh: Mesh, plan: SlotPlan) -> bool:
    """Return whether the faces of one look, such as roads, differ in material. A rebuild would lose that."""
    return any(np.ptp(slots) for slots in _slots_of_runs(mesh, plan))


def _slots_of_runs(mesh: Mesh, plan: SlotPlan) -> list[Ints]:
    """Return the slots of the faces of each look."""
    if not plan.runs or (part := attributes.PART.read(mesh)) is None:
        return []
    slot = attributes.SLOT.read(mesh)
    ends = np.cumsum([count for _, count in plan.runs])
    slot = (np.zeros_like(part) if slot is None else slot)[part >= PARTS].clip(0, max(len(mesh.materials) - 1, 0))
    return np.split(slot, ends[:-1]) if len(slot) == ends[-1] else []


def _filled(mesh: Mesh, types: Types, plan: SlotPlan) -> SlotPlan:
    def home(look: Look, make: Callable[[], Material]) -> int:
        found = next((slot for slot, material in enumerate(mesh.materials) if stands_for(material, look)), None)
        return append_slot(mesh, make()) if found is None else found

    if (plan.by_type != GONE).all():
        return plan
    by_type = plan.by_type.copy()
    for row, kind in zip(by_type[:, :WATER], types, strict=True):
        if row[TOP] == GONE:
            row[TOP] = home(look_of(kind), partial(material_of_type, kind))
        row[row == GONE] = row[TOP]
    if GONE in by_type:
        by_type[by_type == GONE] = home(WATER_SURFACE, partial(material_for, WATER_SURFACE))
    return replace(plan, names=names_of(mesh), by_type=by_type)


def _overruled_by_faces(mesh: Mesh, plan: SlotPlan) -> SlotPlan:
    terrain, part, slot = (each.read(mesh) for each in (attributes.TYPE, attributes.PART, attributes.SLOT))
    if terrain is None or part is None or not len(terrain):
        return plan
    count = len(mesh.materials)
    by_kind = plan.by_type.ravel()
    ground = part < PARTS if part.max() >= PARTS else slice(None)
    terrain, part, slot = (each[ground] for each in (terrain, part, np.zeros_like(part) if slot is None else slot))
    if not len(plan.by_cell) and _follows(by_kind, terrain, part, slot):
        return plan
    slot, part = slot.clip(0, count - 1), part.clip(0)
    kind = terrain.clip(0, len(plan.by_type) - 1) * PARTS + part
    if (q := attributes.Q.read(mesh)) is None or (r := attributes.R.read(mesh)) is None:
        return plan
    q, r = q[ground], r[ground]

    # Faces that only follow an exception say nothing about their type; one of them may stand for many cells.
    index = _exceptions_at(plan.by_cell, q, r, part)
    ordinary = index == NO_CELL
    ordinary[~ordinary] = plan.by_cell[index[~ordinary], 3] != slot[~ordinary]
    faces = np.bincount((kind * count + slot)[ordinary], minlength=by_kind.size * count).reshape(-1, count)
    by_type = _follow_whole_types(by_kind, faces, _has_several_cells(kind, q, r, by_kind.size))
    unseen = np.ones(len(plan.by_cell), bool)
    unseen[index[index != NO_CELL]] = False
    exceptions = np.column_stack((q, r, part, slot))[by_type.take(kind) != slot]
    return replace(plan, by_type=by_type, by_cell=np.vstack((plan.by_cell[unseen], np.unique(exceptions, axis=0))))


def _follows(by_kind: Ints, terrain: Ints, part: Ints, slot: Ints) -> bool:
    """Return whether every face has its planned slot. Only the first face of each run of equal ones is checked."""
    starts = np.flatnonzero((terrain[1:] != terrain[:-1]) | (part[1:] != part[:-1]) | (slot[1:] != slot[:-1])) + 1
    first = np.append(0, starts)[: len(slot)]
    return np.array_equal(by_kind.take(terrain[first] * PARTS + part[first], mode="clip"), slot[first])


def _has_several_cells(kind: Ints, q: Ints, r: Ints, kinds: int) -> Mask:
    any_face = np.zeros(kinds, np.intp)
    any_face[kind] = np.arange(len(kind))
    return np.bincount(kind[(q != q[any_face][kind]) | (r != r[any_face][kind])], minlength=kinds) > 0


def _follow_whole_types(by_kind: Ints, faces: Ints, has_several_cells: Mask) -> Ints:
    """Move a type or a part to the slot that all its faces now have. `faces` counts them by (type and part, slot)."""
    moved = (np.count_nonzero(faces, axis=1) == 1) & (faces.argmax(axis=1) != by_kind) & has_several_cells
    by_type = np.where(moved, faces.argmax(axis=1), by_kind).astype(np.int32).reshape(-1, PARTS)
    by_part = faces.reshape(len(by_type), PARTS, -1)
    in_part = by_part.sum(axis=0)
    uniform = (np.count_nonzero(in_part, axis=1) == 1) & moved.reshape(by_type.shape).any(axis=0)
    # The tops of a map that is all of one type say nothing of the types still to be painted.
    uniform[TOP] &= np.count_nonzero(by_part[:, TOP].any(axis=1)) > 1
    by_type[:, uniform] = in_part.argmax(axis=1)[uniform]
    return by_type


def _exceptions_at(by_cell: Ints, q: Ints, r: Ints, part: Ints) -> Ints:
    """Return each face's row of `by_cell`, or NO_CELL."""
    if not len(by_cell):
        return np.full(len(q), NO_CELL)
    return Cells(by_cell[:, 0] * PARTS + by_cell[:, 2], by_cell[:, 1]).index_of(q * PARTS + part, r)
