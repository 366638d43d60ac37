"""Putting a map on a mesh: all of it, or only its colours."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np
from bpy.types import Mesh

from ...base.arrays import Ints
from ...map.edits import LayeredMap
from ...map.hex_map import HexMap, as_shown
from ...meshing.builder import BuiltMesh, MeshStats, build_mesh
from ...meshing.surface import Surface
from ...settings.terrain_settings import Settings
from ...tactics.board import Board
from ...tactics.fog import VISIBLE, fog_states
from .. import attributes
from ..instances.decoration import Dressing
from ..instances.kits.library import library_of
from ..materials.cell_picture import show_cell_picture
from ..materials.shading import show_fog
from ..materials.slot_changes import with_looks
from ..materials.slots import SlotPlan
from ..materials.type_materials import look_of
from ..materials.upgrade import upgrade_materials
from ..storage import stored_map
from .upload import Checksums, check_room_for, repaint, uploading, write_blends, write_fields


@dataclass(frozen=True, eq=False)
class Staged:
    """A map that is ready to show. It is checked before any of Blender's data changes."""

    layers: LayeredMap
    settings: Settings
    board: Board
    fog: Ints | None

    @classmethod
    def of(cls, layers: LayeredMap, settings: Settings) -> "Staged":
        board = Board(as_shown(layers.edited, settings))
        _ = board.map.grid  # refuses a map that should wrap and cannot
        if layers.fog is None:
            return cls(layers, settings, board, None)
        states = fog_states(layers.fog, board.lines_of_sight)
        fog = replace(layers.fog, explored=layers.fog.explored | (states == VISIBLE))
        return cls(replace(layers, fog=fog), settings, board, states)

    def build(self, mesh: Mesh | None, full_ground: int = 0) -> BuiltMesh:
        library = library_of(mesh, self.settings.tile_kit, self.board.map.types)
        built = build_mesh(
            library.kit.bare(self.board.map) if library else self.board.map,
            self.settings.for_mesh,
            full_ground=full_ground,
        )
        check_room_for(built.data)
        return built

    def dressing(self, mesh: Mesh | None, surface: Callable[[], Surface]) -> Dressing:
        return Dressing.of(mesh, self.board.map, self.settings, self.fog, surface)


def show_built(
    mesh: Mesh, staged: Staged, built: BuiltMesh, dressing: Dressing, slots: SlotPlan, *, from_file: bool
) -> SlotPlan:
    mesh.clear_geometry()
    slots = with_looks(mesh, slots, built.data.look_runs)
    upgrade_materials(mesh, [*map(look_of, staged.board.map.types), *(look for look, _ in built.data.look_runs)])
    with uploading(mesh, built, staged.board.map, staged.settings, slots, shaded=True) as checksums:
        slots = _finish(mesh, staged, slots, built.stats, checksums, from_file)
    dressing.show(mesh)
    return slots


def show_nothing(mesh: Mesh, staged: Staged, slots: SlotPlan, *, from_file: bool) -> None:
    """Store the map on an empty mesh."""
    checksums = {attributes.POSITION.name: attributes.checksum(None)}
    _finish(mesh, staged, slots, MeshStats(len(staged.board.map.cells), 0, 0), checksums, from_file)


def show_colors(
    mesh: Mesh, staged: Staged, dressing: Dressing, slots: SlotPlan, before: HexMap, slots_before: SlotPlan
) -> SlotPlan:
    """Show a map whose geometry is the same as before, without rebuilding the mesh."""
    header = stored_map.load_header(mesh)
    repaint(mesh, staged.board.map, slots.of_cells(staged.board.map), slots_before.of_cells(before))
    slots = _finish(mesh, staged, slots, header.stats, header.checksums, header.from_file)
    dressing.show(mesh)
    mesh.update()
    return slots


def _finish(
    mesh: Mesh, staged: Staged, slots: SlotPlan, stats: MeshStats, checksums: Checksums, from_file: bool
) -> SlotPlan:
    write_fields(mesh, staged.board.map)
    write_blends(mesh, staged.board.map, staged.settings, stats)
    slots = show_cell_picture(mesh, staged.board.map, staged.settings, stats, slots)
    if staged.fog is None:
        attributes.FOG.remove(mesh)
    elif (cell := attributes.CELL.read(mesh)) is not None:
        attributes.FOG.write(mesh, np.take(staged.fog, cell, mode="clip"))
        show_fog()
    hex_map = staged.board.map
    header = stored_map.Header(
        staged.settings,
        stats,
        hex_map.layout,
        hex_map.types,
        hex_map.sea_level,
        hex_map.rules,
        from_file,
        checksums,
        hex_map.full_height,
        hex_map.markers,
        uuid4().hex,
        hex_map.game,
    )
    stored_map.store_layers(mesh, header, staged.layers, slots)
    return slots
