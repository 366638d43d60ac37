"""Adding, refilling and removing material slots as types, roads and settlements come and go."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..meshing.mesh_data import Look
from ..world.type_list import TypeChange, Types
from .materials import is_ours, look_of, material_for, material_of_type, restyled, stands_for
from .slots import TOP, WATER, SlotPlan, names_of


def with_material_names(mesh: Any, types: Types, plan: SlotPlan) -> Types:
    """A type's material is whatever its slot holds now. A name that this file lacks is kept for other files."""

    def name_in(slot: int, look: Look, earlier: str) -> str:
        material = mesh.materials[slot] if slot < len(mesh.materials) else None
        if material is not None and not stands_for(material, look):
            return material.name
        return "" if earlier in bpy.data.materials else earlier

    slots = plan.by_type[:, TOP].tolist()
    names = (name_in(slot, look_of(kind), kind.material) for kind, slot in zip(types, slots, strict=True))
    return tuple(
        kind if kind.material == name else replace(kind, material=name) for kind, name in zip(types, names, strict=True)
    )


def with_types(mesh: Any, plan: SlotPlan, old: Types, change: TypeChange) -> SlotPlan:
    by_type = plan.by_type[[was or 0 for was in change.was]]
    for row, kind, was in zip(by_type, change.types, change.was, strict=True):
        if was is None:
            row[:WATER] = _append(mesh, material_of_type(kind))
            continue
        slot, look = int(row[TOP]), look_of(old[was])
        is_shared = np.count_nonzero((by_type == slot).any(axis=1)) > 1
        if kind.material != old[was].material:
            wanted = material_of_type(kind)
        elif look_of(kind) != look and stands_for(mesh.materials[slot], look):
            wanted = restyled(mesh.materials[slot], look, look_of(kind), in_place=not is_shared)
        else:
            continue
        if is_shared:
            row[:WATER][row[:WATER] == slot] = _append(mesh, wanted)
        else:
            _refill(mesh, slot, wanted)
    return replace(plan, names=names_of(mesh), by_type=by_type)


def with_looks(mesh: Any, plan: SlotPlan, looks: Sequence[Look]) -> SlotPlan:
    if {look.name for look in looks} == plan.by_look.keys():
        return plan
    by_look = {
        look.name: plan.by_look[look.name] if look.name in plan.by_look else _append(mesh, material_for(look))
        for look in looks
    }
    return without_spare(mesh, replace(plan, names=names_of(mesh), by_look=by_look), plan)


def without_spare(mesh: Any, plan: SlotPlan, before: SlotPlan) -> SlotPlan:
    """Remove the slots of our own materials that only the earlier plan used."""
    # Blender would not move an object's own materials along with the slots.
    if any(slot.link == "OBJECT" for obj in bpy.data.objects if obj.data == mesh for slot in obj.material_slots):
        return plan
    spare = sorted(slot for slot in before.used - plan.used if is_ours(mesh.materials[slot]))
    for slot in reversed(spare):
        _refill(mesh, slot, None)
        mesh.materials.pop(index=slot)
    slots = np.arange(len(plan.names), dtype=np.int32)
    return plan.renumbered(names_of(mesh), slots - np.searchsorted(spare, slots).astype(np.int32))


def _append(mesh: Any, material: Any) -> int:
    mesh.materials.append(material)
    return len(mesh.materials) - 1


def _refill(mesh: Any, slot: int, material: Any) -> None:
    earlier, mesh.materials[slot] = mesh.materials[slot], material
    if is_ours(earlier) and not earlier.users:
        bpy.data.materials.remove(earlier)
