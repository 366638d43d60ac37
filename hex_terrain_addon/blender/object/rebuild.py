"""Giving a terrain new settings. Everything that can be refused is worked out before Blender's data changes."""

from dataclasses import replace

from bpy.types import Mesh

from ...base.caches import Recent
from ...base.errors import TerrainError
from ...base.progress import MESH, Progress, Steps
from ...generate.changes.earlier_releases import completing, counting_unasked, step_to_check
from ...generate.changes.movement import Coverage
from ...generate.changes.record import MadeMap, Record
from ...generate.changes.work import Work
from ...generate.pipeline import making
from ...generate.sources import Sources
from ...map.edits import LayeredMap
from ...map.game.rulesets import Ruleset
from ...map.type_list import matched
from ...settings.spec import option_name
from ...settings.steps import Step, changed_names, first_step, is_other_land, needs_relief
from ...settings.terrain_settings import CELL_SETTINGS, Settings
from ..images import sources
from ..instances.kits.library import forget_measurements, in_kit_steps, with_kit
from ..materials.drape import undraped
from ..materials.slot_changes import moved_slots, with_types, without_spare
from ..materials.user_slots import has_mixed_features, present_slots
from ..nodes.graphs.fingerprint import fingerprint
from ..storage import links, stored_making, stored_map, stored_sources
from .display import Staged, show_built
from .floods import load_flooded, store_flooded
from .inputs import Inputs, located, ruleset_for
from .terrain import store_making, types_of, with_drape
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
    """New settings for a terrain: what they start from, what they would cost, and putting the result on the mesh.

    `preparing` changes nothing and holds on to none of Blender's data, so it can be given up at any step. After it,
    `edits_lost` counts the cells whose hand edits do not fit, and `cells_unasked` those that would change for another
    reason than the user's.
    """

    def __init__(
        self,
        mesh: Mesh,
        settings: Settings,
        *,
        reload: bool = False,
        remake: bool = False,
        ruleset: Ruleset | None = None,
        retype: bool = False,
    ) -> None:
        """`reload` reads the files again, `remake` makes all the cells anew, and `retype` only their types.

        A `ruleset` is the one that the settings name, if that has been read already.
        """
        check_rebuildable(mesh)
        self._old = old = stored_map.load_header(mesh)
        self._settings = with_kit(settings) if settings.tile_kit != old.settings.tile_kit else settings
        self._from_file = old.from_file and not remake
        self.edits_lost = self.cells_unasked = 0
        if reload:
            forget_measurements()
        if self._from_file:
            self._check_keeps_cells(mesh)
        layers, record = stored_map.load_layers(mesh), stored_making.load_record(mesh)
        has_edited_graph = _has_edited_graph(mesh)
        start = _first_step(mesh, self._settings)
        start = min(start, Step.GROUND if has_edited_graph else start, Step.TYPES if retype else start)
        start = min(start, Step.PREPARE if remake else start)
        reload = reload and not self._from_file

        has_land = stored_making.has_land(mesh)
        if not self._from_file and (reload or _needs_sources(old.settings, self._settings, start, has_land=has_land)):
            self._inputs = Inputs.of(mesh, self._settings, record.ruleset, reload=reload)
        else:
            self._inputs = Inputs(Sources(ruleset=record.ruleset), Sources(ruleset=record.ruleset))
        ruleset = ruleset or ruleset_for(mesh, self._settings, record.ruleset, reload=reload)
        self._sources = replace(self._inputs.now, ruleset=ruleset)
        self._start = min(start, self._inputs.start, Step.TYPES if ruleset != record.ruleset else start)
        self._before = MadeMap(self._work_on(mesh, layers), self._loaded(mesh, record, layers))

        # Whoever asks for another land, or for other types, expects other cells.
        asks_for_types = retype or settings.ruleset != old.settings.ruleset
        is_expected = has_edited_graph or is_other_land(old.settings, settings) or self._before.work.settings is None
        self._check_from = None if is_expected else step_to_check(self._before, self._start)
        if asks_for_types and self._check_from == Step.TYPES:
            self._check_from = None
        self._starts_afresh = remake or is_other_land(old.settings, settings) or _stops_giving_a_height(old, settings)
        self._made = self._before

    def _check_keeps_cells(self, mesh: Mesh) -> None:
        for name in changed_names(self._old.settings, self._settings):
            if name in CELL_SETTINGS:
                remedy = "press Make Again" if stored_map.has_recipe(mesh) else "give it a heightmap or a preset"
                raise TerrainError(
                    f"The cells come from a saved map, so {option_name(name)} cannot change them; {remedy} first."
                )

    def _work_on(self, mesh: Mesh, layers: LayeredMap) -> Work:
        if self._start <= Step.TYPES:  # a type that the user gave a material must outlast its ruleset
            layers = replace(layers, generated=replace(layers.generated, types=undraped(types_of(mesh))))
        summary = stored_sources.load_summary(mesh)
        return Work(
            layers,
            stored_making.load_placed(mesh, layers),
            self._old.settings if stored_map.has_recipe(mesh) else None,
            load_flooded(mesh, layers),
            stored_map.load_own_fields(mesh),
            None if summary is None else Coverage.of(summary.shape, summary.pixel, summary.reading),
        )

    def _loaded(self, mesh: Mesh, record: Record, layers: LayeredMap) -> Record:
        """Add the results of earlier steps, as far as the change can need them."""
        if self._inputs.start > Step.PREPARE:
            record = replace(record, prepared=stored_making.load_prepared(mesh, self._inputs.before.heightmap))
        if self._start <= Step.PLACING:
            record = replace(record, land=stored_making.load_land(mesh, layers.generated, self._old.settings))
        return record

    def preparing(self) -> Steps["Rebuild"]:
        if not self._from_file:
            before = yield from completing(self._before, self._inputs.before, self._start)
            if self._check_from is not None:
                old = self._old.settings
                self.cells_unasked = yield from counting_unasked(before, old, self._inputs.before, self._check_from)
            if self._starts_afresh:
                before = replace(before, record=replace(before.record, fixed_height=None))
            if self._start <= Step.GROUND:
                before = replace(before, work=self._original)
            self._made = yield from making(self._settings, self._sources, before, self._start)
            self.edits_lost = self._made.work.lost
        yield Progress(MESH)
        return self

    @property
    def _original(self) -> Work:
        return _originals.recall(self._old.revision) or self._before.work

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
        original = self._original
        self._show(mesh)
        self._store(mesh)
        is_same_game = self._made.record.ruleset == self._before.record.ruleset
        if is_same_game and not (self.edits_lost or original.is_empty or self._old.from_file):
            _originals.keep(stored_map.load_header(mesh).revision, original)

    def _show(self, mesh: Mesh) -> None:
        old, layers = self._old, self._made.work.layers
        settings = in_kit_steps(self._settings, layers.generated, (old.settings, old.layout))
        if settings.drape != old.settings.drape or (settings.drape and _redrapes(old.settings, settings, self._start)):
            layers = with_drape(layers, settings, self._sources)
        staged = Staged.of(layers, settings)
        is_same_mesh = self._start == Step.MESH and _at_full(settings) == _at_full(old.settings)
        built = staged.build(mesh, old.stats.full_ground if is_same_mesh and settings.is_thinned else 0)
        dressing = staged.dressing(mesh, lambda: built.surface)
        slots = earlier_slots = present_slots(mesh, old.types, stored_map.load_slots(mesh))
        types = staged.board.map.types
        if types != old.types:
            slots = with_types(mesh, slots, old.types, matched(old.types, types))
        if self._start <= Step.GROUND and len(slots.by_cell):
            slots = moved_slots(slots, self._before.work.relayout(layers.generated, settings, self._sources))
        if types != old.types:
            slots = without_spare(mesh, slots, earlier_slots)
        show_built(mesh, staged, built, dressing, slots, from_file=self._from_file)

    def _store(self, mesh: Mesh) -> None:
        inputs, work = self._inputs, self._made.work
        if inputs.has_new_heightmap:
            stored_sources.store_heightmap(mesh, inputs.now.heightmap)
        if inputs.has_new_type_picture:
            path = sources.resolved(located(mesh, self._settings).type_picture)
            stored_sources.store_type_picture(mesh, inputs.now.type_picture, path)
        store_making(mesh, self._made, self._sources, self._before.record, self._start)
        if self._start <= Step.STARTS:
            store_flooded(mesh, work.layers.generated, work.flooded)
            stored_map.store_own_fields(mesh, work.own_fields)


def _first_step(mesh: Mesh, settings: Settings) -> Step:
    old = stored_map.load_header(mesh).settings
    if old.height is None and settings.height is not None and stored_making.is_lowered(mesh):
        return min(first_step(old, settings), Step.GROUND)  # a height that the user gives counts from black
    return first_step(old, settings)


def _needs_sources(old: Settings, new: Settings, start: Step, *, has_land: bool) -> bool:
    if start <= Step.GROUND or needs_relief(old, new) or (start <= Step.STARTS and not has_land):
        return True
    has_type_picture = bool(old.type_picture or new.type_picture)
    return (
        (start <= Step.TYPES and has_type_picture)
        or old.drape != new.drape
        or (bool(new.drape) and _redrapes(old, new, start))
    )


def _redrapes(old: Settings, new: Settings, start: Step) -> bool:
    return start <= Step.TYPES or old.uv != new.uv


def _stops_giving_a_height(old: stored_map.Header, new: Settings) -> bool:
    return new.height is None and old.settings.height is not None


def _at_full(settings: Settings) -> Settings:
    return replace(settings, resolution="full", face_budget=None)


def _has_edited_graph(mesh: Mesh) -> bool:
    group, digest = links.load_graph(mesh)
    return group is not None and fingerprint(group).digest != digest


def was_edited(mesh: Mesh) -> bool:
    """Return whether a rebuild would discard someone's work on the mesh."""
    header, slots = stored_map.load_header(mesh), stored_map.load_slots(mesh)
    return holds_other_work(mesh, header.checksums, header.game) or has_mixed_features(mesh, slots)
