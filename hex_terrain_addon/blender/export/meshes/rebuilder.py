"""Meshes that are built for an export from the terrain's map: chunks, LODs and Warband's ground."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object

from ....base.arrays import Ints
from ....base.errors import TerrainError
from ....export.targets.warband import warband_codes
from ....map.cutout import cut_out
from ....map.hex_map import HexMap
from ....meshing.demands import USUAL, Demands
from ....meshing.lod.levels import ChunkMesher, Level, whole_level
from ....settings.export_options import ExportOptions
from ....settings.targets import WARBAND_TYPES
from ....settings.terrain_settings import Settings
from ... import attributes
from ...instances.decoration import Dressing
from ...instances.kits.library import library_of
from ...instances.modifiers import PLACED, SCENERY, TILE_KIT
from ...materials.slot_changes import with_looks
from ...materials.slots import SlotPlan
from ...materials.user_slots import present_slots
from ...object.upload import check_room_for, uploading
from ...scratch import unused_name
from ...storage import links, stored_map
from ...typed import mesh_of
from .arrays import face_values
from .bundles import Bundle, Piece
from .evaluated_objects import evaluated_copy, kit_tiles
from .plain_materials import scratch_material


def slots_of(obj: Object, hex_map: HexMap) -> tuple[SlotPlan, list[Material | None]]:
    """Return the terrain's slot plan and its materials, as the user left them."""
    mesh = mesh_of(obj).copy()
    plan = present_slots(mesh, hex_map.types, stored_map.load_slots(mesh))
    own = [slot.material for slot in obj.material_slots]
    materials = [*own, *mesh.materials[len(own) :]]
    bpy.data.meshes.remove(mesh)
    return plan, materials


class Rebuilder:
    """Builds meshes for an export from the terrain's map. Make it and use it inside `leaving_nothing`."""

    def __init__(self, obj: Object, hex_map: HexMap, settings: Settings, options: ExportOptions) -> None:
        self._obj = obj
        self._options = options
        self._is_one_surface = options.engine.is_one_surface
        self._demands = USUAL
        if self._is_one_surface:
            self._demands = Demands(has_sides=False, follows_types=True, is_flooded=settings.water)
            hex_map = hex_map.flooded() if settings.water else hex_map
            settings = replace(settings, solid=False, water=False, gap=0, tile_kit="")
        if options.is_chunked and settings.face_budget and not options.lods:
            raise TerrainError("A face budget is for one mesh; give chunks a preset by --lods or --resolution.")
        self.map = replace(hex_map, frame=hex_map.extent)
        self._settings = settings
        self._presets = options.lods or (settings.resolution,)
        self._collisions = () if options.collision == "none" else (options.collision,)
        self._warband_codes = warband_codes(self.map, options.warband_type)
        self._slots = slots_of(obj, self.map)
        self._meshers: dict[HexMap, ChunkMesher] = {}
        library = library_of(mesh_of(obj), settings.tile_kit, self.map.types)
        self._under_kit = library.kit.bare(self.map) if library else self.map

    def bundle(self, name: str, cells: Ints | None, *, scenery: bool) -> Bundle:
        """Build the meshes of those cells, or of the whole map if `cells` is None."""
        bundle = Bundle(name, [])
        for preset in self._presets:
            settings = self._at(preset) if self._options.lods else self._settings
            if settings.tile_kit:  # its tiles are the finest level, on whole columns
                settings = replace(settings, tile_kit="") if bundle.levels else self._at("full")
            level = self._level(cells, settings, features=not self._is_one_surface)
            wants_scenery = scenery and settings.scenery and not bundle.levels
            self._add_level(bundle, level, replace(settings, scenery=wants_scenery))
        for preset in self._collisions:
            settings = replace(self._at(preset), water=False, solid=False)
            bundle.collision = self._piece(self._level(cells, settings, features=False), settings)
            bundle.collision.mesh.materials.clear()
            attributes.SLOT.remove(bundle.collision.mesh)
            attributes.UV.remove(bundle.collision.mesh)
        return bundle

    def _at(self, preset: str) -> Settings:
        return replace(self._settings, resolution=preset, face_budget=None)

    def _level(self, cells: Ints | None, settings: Settings, *, features: bool) -> Level:
        drawn = self._under_kit if settings.tile_kit else self.map
        if cells is None:
            return replace(whole_level(drawn, settings, self._demands, features=features), hex_map=self.map)
        if drawn not in self._meshers:
            self._meshers[drawn] = ChunkMesher(drawn, self._settings, self._demands)
        level = self._meshers[drawn].level(cells, settings, features=features)
        return level if drawn is self.map else replace(level, hex_map=cut_out(self.map, level.index))

    def _piece(self, level: Level, settings: Settings) -> Piece:
        check_room_for(level.built.data)
        mesh = bpy.data.meshes.new(unused_name())
        plan, materials = self._slots
        for material in materials:
            mesh.materials.append(material)
        # With no looks but its own, nothing is restyled or dropped.
        runs = level.built.data.look_runs
        plan = replace(
            plan, by_look={look.name: plan.by_look[look.name] for look, _ in runs if look.name in plan.by_look}
        )
        plan = with_looks(mesh, plan, runs)
        bare = replace(settings, outlines=False)
        with uploading(mesh, level.built, level.hex_map, bare, plan):
            if self._is_one_surface:
                self._paint_for_warband(mesh, level.index[face_values(mesh, attributes.CELL)])
        return Piece(mesh, level.built.stats, settings.resolution, level.built.seam_normals)

    def _paint_for_warband(self, mesh: Mesh, cell: Ints) -> None:
        codes, first, slot = np.unique(self._warband_codes[cell], return_index=True, return_inverse=True)
        names = {code: name for name, code in WARBAND_TYPES.items()}
        mesh.materials.clear()
        for code, kind in zip(codes.tolist(), self.map.terrain[cell[first]].tolist(), strict=True):
            mesh.materials.append(scratch_material(names[code], self.map.types[kind].color))
        attributes.SLOT.write(mesh, slot)

    def _add_level(self, bundle: Bundle, level: Level, settings: Settings) -> None:
        piece = self._piece(level, settings)
        bundle.levels.append(piece)
        takes_things = len(bundle.levels) == 1 and not self._is_one_surface
        has_things = takes_things and any(each.model for each in level.hex_map.markers)
        if not (settings.scenery or settings.tile_kit or has_things):
            return
        bare = piece.mesh
        obj = bpy.data.objects.new(unused_name(), bare)
        links.share_collections(mesh_of(self._obj), bare)
        dressing = Dressing.of(bare, level.hex_map, settings, None, lambda: level.built.surface)
        dressing.only(level.own_cells).show(bare)
        if self._options.lods:  # engines switch between meshes, so a kit's tiles must be part of them
            piece.mesh, _ = evaluated_copy(obj, without=(SCENERY, PLACED), joined=True)
            spare, copies = evaluated_copy(obj, without=(TILE_KIT,))
            bpy.data.meshes.remove(spare)
        else:
            piece.mesh, copies = evaluated_copy(obj, without=())
        if len(bundle.levels) == 1:
            bundle.kit_tiles = kit_tiles(obj)
        bundle.copies += copies
        bpy.data.batch_remove([obj, bare])
