"""Giving a terrain new settings. Everything that can be refused is worked out before Blender's data changes."""

from dataclasses import replace

from bpy.types import Mesh

from ...base.caches import Recent
from ...base.errors import TerrainError
from ...base.progress import MESH, Progress, Steps
from ...generate.changes.earlier_releases import completing, counting_unasked
from ...generate.changes.record import MadeMap
from ...generate.changes.work import Work
from ...generate.pipeline import making
from ...map.hex_map import HexMap
from ...map.type_list import matched
from ...settings.spec import option_name
from ...settings.steps import Step, changed_names, is_other_land
from ...settings.terrain_settings import CELL_SETTINGS, Settings
from ..instances.kits.library import forget_measurements, in_kit_steps, with_kit
from ..materials.slot_changes import moved_slots, with_types, without_spare
from ..materials.slots import SlotPlan
from ..materials.user_slots import has_mixed_features, present_slots
from ..storage import stored_map, stored_sources
from .change import Change, Request, needs_drape
from .display import Staged, show_built
from .floods import store_flooded
from .terrain import store_making, with_drape
from .upload import holds_other_work

# By a terrain's revision, its work as it was when it was last edited. Every new layout starts from that, so dragging
# Columns down and up again wears nothing away.
_originals = Recent[str, Work]()


def check_editable(mesh: Mesh) -> None:
    if not mesh.is_editable:
        raise TerrainError("This terrain is linked from another file; make it local to change it.")
    if mesh.is_editmode:
        raise TerrainError("Leave Edit Mode to change the terrain.")


def check_rebuildable(mesh: Mesh) -> None:
    check_editable(mesh)
    if mesh.shape_keys:
        raise TerrainError("Rebuilding would lose this terrain's shape keys; remove them first.")


class Rebuild:
    """New settings for a terrain: what they would cost, and putting the result on the mesh.

    `preparing` changes nothing and holds on to none of Blender's data, so it can be given up at any step. After it,
    `edits_lost` counts the cells whose hand edits do not fit, and `cells_unasked` those that would change for another
    reason than the user's.
    """

    def __init__(self, mesh: Mesh, request: Request) -> None:
        check_rebuildable(mesh)
        self._old = stored_map.load_header(mesh)
        if request.reload:
            forget_measurements()
        if request.settings.tile_kit != self._old.settings.tile_kit:
            request = replace(request, settings=with_kit(request.settings))
        self._settings = request.settings
        self._from_file = self._old.from_file and not request.remake
        if self._from_file:
            _check_keeps_cells(mesh, self._settings)
        self._change = Change.of_mesh_alone(mesh) if self._from_file else Change.of(mesh, request)
        self._made = self._change.before
        self._original = _originals.recall(self._old.revision) or self._made.work
        self.cells_unasked = 0

    @property
    def edits_lost(self) -> int:
        return self._made.work.lost

    def preparing(self) -> Steps["Rebuild"]:
        if not self._from_file:
            self._made = yield from self._making()
        yield Progress(MESH)
        return self

    def _making(self) -> Steps[MadeMap]:
        change = self._change
        inputs = self._change.inputs
        before = yield from completing(change.before, inputs.before, change.start)
        if change.starts_afresh:
            before = replace(before, record=replace(before.record, fixed_height=None))
        if change.check_from is not None:
            self.cells_unasked = yield from counting_unasked(before, inputs.before, change.check_from)
        if change.start <= Step.GROUND:
            to_present_types = matched(self._original.layers.generated.types, before.generated.types)
            before = replace(before, work=self._original.changed(to_present_types.applied_to))
        return (yield from making(self._settings, inputs.now, before, change.start))

    def apply(self, mesh: Mesh, *, drop_edits: bool = False, change_cells: bool = False) -> None:
        """Show and store the result. What would lose edits or change cells unasked is refused, unless it is allowed."""
        if self.edits_lost and not drop_edits:
            raise TerrainError(
                f"The hand edits on {self.edits_lost:,} {'cell' if self.edits_lost == 1 else 'cells'} do not fit the "
                "new map; Update asks before it drops them (in a script, pass drop_edits=True)."
            )
        if self.cells_unasked and not (drop_edits or change_cells):
            raise TerrainError(
                f"Making this terrain again would also change {self.cells_unasked:,} of its cells, since an earlier "
                "release or other types made them; Update asks first (in a script, pass drop_edits=True)."
            )
        check_rebuildable(mesh)
        if stored_map.load_header(mesh).revision != self._old.revision:
            raise TerrainError("The terrain was changed while it was being rebuilt; press Update again.")
        self._show(mesh)
        self._store(mesh)
        if self._original_still_holds:
            _originals.keep(stored_map.load_header(mesh).revision, self._original)

    @property
    def _original_still_holds(self) -> bool:
        """Whether the change has only moved the work, and has added nothing to it and taken nothing away."""
        old, new = self._old.settings, self._settings
        if self.edits_lost or self._original.is_empty or self._old.from_file or is_other_land(old, new):
            return False
        is_same_game = self._made.record.ruleset == self._change.before.record.ruleset
        return is_same_game and {"settlements", "players", "symmetry"}.isdisjoint(changed_names(old, new))

    def _show(self, mesh: Mesh) -> None:
        old = self._old
        change = self._change
        layers = self._made.work.layers
        settings = in_kit_steps(self._settings, layers.generated, (old.settings, old.layout))
        if needs_drape(old.settings, settings, change.start) and not self._from_file:
            layers = with_drape(layers, settings, change.inputs.now)
        staged = Staged.of(layers, settings)
        is_same_ground = change.start == Step.MESH and _at_full(settings) == _at_full(old.settings)
        built = staged.build(mesh, old.stats.full_ground if is_same_ground and settings.is_thinned else 0)
        dressing = staged.dressing(mesh, lambda: built.surface)
        show_built(mesh, staged, built, dressing, self._slots_for(mesh, layers.generated), from_file=self._from_file)

    def _slots_for(self, mesh: Mesh, hex_map: HexMap) -> SlotPlan:
        change = self._change
        old_types = self._old.types
        slots = present_slots(mesh, old_types, stored_map.load_slots(mesh))
        if change.start <= Step.GROUND and len(slots.by_cell):
            slots = moved_slots(slots, change.before.work.relayout(hex_map, self._settings, change.inputs.now))
        if hex_map.types == old_types:
            return slots
        return without_spare(mesh, with_types(mesh, slots, old_types, matched(old_types, hex_map.types)), slots)

    def _store(self, mesh: Mesh) -> None:
        change = self._change
        inputs = self._change.inputs
        work = self._made.work
        if inputs.has_new_heightmap:
            stored_sources.store_heightmap(mesh, inputs.now.heightmap)
        if inputs.has_new_type_picture:
            stored_sources.store_type_picture(
                mesh, inputs.now.type_picture, inputs.now.type_facts, inputs.type_picture_path
            )
        if inputs.feature_paths is not None:
            stored_sources.store_features(mesh, inputs.now.features, inputs.feature_paths)
        store_making(mesh, self._made, inputs.now, change.before.record, change.start)
        if change.start <= Step.STARTS:
            store_flooded(mesh, work.layers.generated, work.flooded)
            stored_map.store_own_fields(mesh, work.own_fields)


def _check_keeps_cells(mesh: Mesh, settings: Settings) -> None:
    for name in changed_names(stored_map.load_header(mesh).settings, settings):
        if name in CELL_SETTINGS:
            remedy = "press Make Again" if stored_map.has_recipe(mesh) else "give it a heightmap or a preset"
            raise TerrainError(
                f"The cells come from a saved map, so {option_name(name)} cannot change them; {remedy} first."
            )


def _at_full(settings: Settings) -> Settings:
    return replace(settings, resolution="full", face_budget=None)


def was_edited(mesh: Mesh) -> bool:
    """Return whether a rebuild would discard someone's work on the mesh."""
    header = stored_map.load_header(mesh)
    slots = stored_map.load_slots(mesh)
    return holds_other_work(mesh, header.checksums, header.game) or has_mixed_features(mesh, slots)
