"""What a change to a terrain starts from: its first step, and the stored results of those before it."""

from dataclasses import dataclass, replace

from bpy.types import Mesh

from ...generate.changes.earlier_releases import step_to_check
from ...generate.changes.movement import Coverage
from ...generate.changes.record import MadeMap, Record
from ...generate.changes.work import Work
from ...generate.sources import Sources
from ...map.game.rulesets import Ruleset
from ...settings.steps import Step, first_step, needs_relief
from ...settings.terrain_settings import Settings
from ..materials.drape import undraped
from ..nodes.graphs.fingerprint import fingerprint, unchanging
from ..storage import links, stored_making, stored_map, stored_sources
from .floods import load_flooded
from .inputs import Inputs, ruleset_for
from .terrain import types_of


@dataclass(frozen=True)
class Request:
    settings: Settings
    reload: bool = False  # read the files again
    remake: bool = False  # make all the cells anew, even those of a saved map
    retype: bool = False  # give the cells their types anew
    ruleset: Ruleset | None = None  # the one that the settings name, if it has been read already


@dataclass(frozen=True, eq=False)
class Change:
    """It holds none of Blender's data."""

    start: Step
    before: MadeMap
    inputs: Inputs
    check_from: Step | None  # the step from which the old settings might not give the old cells
    starts_afresh: bool  # what an earlier release decided no longer holds

    @classmethod
    @unchanging()
    def of(cls, mesh: Mesh, request: Request) -> "Change":
        old, new = stored_map.load_header(mesh).settings, request.settings
        record = stored_making.load_record(mesh)
        has_edited_graph = _has_edited_graph(mesh)
        ruleset = request.ruleset or ruleset_for(mesh, new, record.ruleset, reload=request.reload)
        reasons = {
            Step.PREPARE: request.remake,
            Step.GROUND: has_edited_graph or _counts_from_black(mesh, old, new) or _needs_its_place(mesh, old, new),
            Step.STARTS: _changes_climbs(mesh, old, new),
            Step.TYPES: request.retype or ruleset != record.ruleset,
        }
        start = min([first_step(old, new), *(step for step, holds in reasons.items() if holds)])

        inputs = Inputs(Sources(), Sources())
        if request.reload or _needs_sources(mesh, old, new, start):
            inputs = Inputs.of(mesh, new, reload=request.reload)
            start = min(start, inputs.start)
        inputs = inputs.with_rulesets(ruleset, record.ruleset)
        work = _work_on(mesh, start)
        before = MadeMap(work, _with_earlier_results(mesh, record, work, inputs, start))

        # Whoever asks for another land, or for other types, expects other cells.
        is_elsewhere = work.is_elsewhere(new)
        starts_afresh = is_elsewhere or request.remake or (new.height is None and old.height is not None)
        check_from = step_to_check(before, start, drops_fixed_height=starts_afresh and record.fixed_height is not None)
        if is_elsewhere or has_edited_graph:
            check_from = None
        if check_from == Step.TYPES and (request.retype or new.ruleset != old.ruleset):
            check_from = None
        return cls(start, before, inputs, check_from, starts_afresh)

    @classmethod
    def of_mesh_alone(cls, mesh: Mesh) -> "Change":
        before = MadeMap(_work_on(mesh, Step.MESH), stored_making.load_record(mesh))
        return cls(Step.MESH, before, Inputs(Sources(), Sources()), check_from=None, starts_afresh=False)


def _has_edited_graph(mesh: Mesh) -> bool:
    group, digest = links.load_graph(mesh)
    return group is not None and fingerprint(group).digest != digest


def _counts_from_black(mesh: Mesh, old: Settings, new: Settings) -> bool:
    """Return whether a Height is first given to a bright picture, whose ground was let down to suit."""
    return old.height is None and new.height is not None and stored_making.is_lowered(mesh)


def _needs_its_place(mesh: Mesh, old: Settings, new: Settings) -> bool:
    """Return whether features are given to a ground that has no place, as none had up to release 0.7."""
    return bool(new.features) and new.features != old.features and not stored_map.has_place(mesh)


def _changes_climbs(mesh: Mesh, old: Settings, new: Settings) -> bool:
    """Return whether a new size may change what the players can reach, which only some rules let it."""
    return (
        bool(new.players)
        and first_step(old, new) == Step.PLACING
        and stored_map.load_header(mesh).rules.measure_heights
    )


def _needs_sources(mesh: Mesh, old: Settings, new: Settings, start: Step) -> bool:
    if start <= Step.GROUND or needs_relief(old, new) or needs_drape(old, new, start):
        return True
    if start <= Step.TYPES and (old.type_picture or new.type_picture):
        return True
    return start <= Step.STARTS and bool(old.features or new.features or not stored_making.has_land(mesh))


def needs_drape(old: Settings, new: Settings, start: Step) -> bool:
    """Return whether the drape must be laid again, or taken off."""
    return old.drape != new.drape or (bool(new.drape) and (start <= Step.TYPES or old.uv != new.uv))


def _work_on(mesh: Mesh, start: Step) -> Work:
    layers = stored_map.load_layers(mesh)
    if start <= Step.TYPES:  # with the materials that the user gave them, so that those types are known as theirs
        layers = replace(layers, generated=replace(layers.generated, types=undraped(types_of(mesh))))
    summary = stored_sources.load_summary(mesh)
    return Work(
        layers,
        stored_making.load_placed(mesh, layers),
        stored_map.load_header(mesh).settings if stored_map.has_recipe(mesh) else None,
        load_flooded(mesh, layers),
        stored_map.load_own_fields(mesh),
        None if summary is None else Coverage.of(summary.shape, summary.pixel, summary.reading),
    )


def _with_earlier_results(mesh: Mesh, record: Record, work: Work, inputs: Inputs, start: Step) -> Record:
    if inputs.start > Step.PREPARE:
        record = replace(record, prepared=stored_making.load_prepared(mesh, inputs.before.heightmap))
    if start <= Step.PLACING and work.settings is not None:
        record = replace(record, land=stored_making.load_land(mesh, work.layers.generated, work.settings))
    return record
