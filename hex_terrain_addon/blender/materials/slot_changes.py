"""Adding, refilling and removing material slots as types, roads and settlements come and go."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Mesh

from ...map.carrying.relayout import Relayout
from ...map.type_list import TypeChange, Types
from ...meshing.features.settlements import OWNER, owner_look
from ...meshing.mesh_data import Look
from ..typed import present
from .slots import GONE, TOP, WATER, SlotPlan, append_slot, names_of
from .type_materials import is_ours, look_of, material_for, material_of_type, restyled, stands_for


def with_material_names(mesh: Mesh, types: Types, plan: SlotPlan) -> Types:
    """Return the types with the names of the materials now in their slots. A name that this .blend lacks is kept."""

    def name_in(slot: int, look: Look, earlier: str) -> str:
        material = mesh.materials[slot] if slot != GONE else None
        if material is not None and not stands_for(material, look):
            return material.name
        return "" if earlier in bpy.data.materials else earlier

    slots = plan.by_type[:, TOP].tolist()
    names = (name_in(slot, look_of(kind), kind.material) for kind, slot in zip(types, slots, strict=True))
    return tuple(
        kind if kind.material == name else replace(kind, material=name) for kind, name in zip(types, names, strict=True)
    )


def with_types(mesh: Mesh, plan: SlotPlan, old: Types, change: TypeChange) -> SlotPlan:
    by_type = plan.by_type[[was or 0 for was in change.was]]
    for row, kind, was in zip(by_type, change.types, change.was, strict=True):
        if was is None:
            row[:WATER] = append_slot(mesh, material_of_type(kind))
            continue
        slot = int(row[TOP])
        look = look_of(old[was])
        is_shared = np.count_nonzero((by_type == slot).any(axis=1)) > 1
        if kind.material != old[was].material:
            wanted = material_of_type(kind)
        elif look_of(kind) != look and stands_for(mesh.materials[slot], look):
            wanted = restyled(present(mesh.materials[slot]), look, look_of(kind), in_place=not is_shared)
        else:
            continue
        if is_shared:
            row[:WATER][row[:WATER] == slot] = append_slot(mesh, wanted)
        else:
            mesh.materials[slot] = wanted
    return replace(plan, names=names_of(mesh), by_type=by_type)


def with_looks(mesh: Mesh, plan: SlotPlan, runs: tuple[tuple[Look, int], ...]) -> SlotPlan:
    """Add slots for new looks. Those of roads and buildings stay; an owner's is removed with its last settlement."""
    by_look = dict(plan.by_look)
    wanted = {look.name: look for look, _ in runs}
    former = [name for name in by_look if name.startswith(OWNER) and name not in wanted]
    for name in [name for name in wanted if name not in by_look]:
        if name.startswith(OWNER) and former:  # the colour was changed
            old = owner_look("#" + former[-1].removeprefix(OWNER))
            slot = by_look[name] = by_look.pop(former.pop())
            if stands_for(mesh.materials[slot], old):
                mesh.materials[slot] = restyled(present(mesh.materials[slot]), old, wanted[name], in_place=True)
        else:
            by_look[name] = append_slot(mesh, material_for(wanted[name]))
    by_look = {name: slot for name, slot in by_look.items() if name not in former or not is_ours(mesh.materials[slot])}
    changed = replace(plan, names=names_of(mesh), by_look=by_look, runs=runs)
    return without_spare(mesh, changed, plan) if former else changed


def without_spare(mesh: Mesh, plan: SlotPlan, before: SlotPlan) -> SlotPlan:
    """Remove the slots of our own materials that only the earlier plan used. The materials stay in the file."""
    # Blender would not move an object's own materials along with the slots.
    if any(slot.link == "OBJECT" for obj in bpy.data.objects if obj.data == mesh for slot in obj.material_slots):
        return plan
    spare = sorted(slot for slot in before.used - plan.used if is_ours(mesh.materials[slot]))
    for slot in reversed(spare):
        mesh.materials.pop(index=slot)
    slots = np.arange(len(plan.names), dtype=np.int32)
    return plan.renumbered(names_of(mesh), slots - np.searchsorted(spare, slots).astype(np.int32))


def moved_slots(slots: SlotPlan, relayout: Relayout) -> SlotPlan:
    """Move the materials that were given to single cells along with their ground."""
    if relayout.matrix is None or not len(slots.by_cell):
        return slots
    old = relayout.old.cells
    new = relayout.new.cells
    rows = []
    for part in np.unique(slots.by_cell[:, 2]).tolist():
        q, r, _, slot = slots.by_cell[slots.by_cell[:, 2] == part].T
        labels = np.zeros(len(old) + 1, np.int32)  # the last answers for NO_CELL
        labels[old.index_of(q, r)] = slot + 1
        labels[-1] = 0
        moved = labels[relayout.by_area(labels[:-1])[0]]
        rows.append(np.column_stack((new.q, new.r, np.full_like(moved, part), moved - 1))[moved > 0])
    return replace(slots, by_cell=np.vstack(rows))
