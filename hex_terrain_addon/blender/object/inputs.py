"""A terrain's sources: read from files for a new one, and for a change taken from the .blend as far as they last."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import ID, Mesh, NodeTree

from ...generate.changes.work import reads_alike
from ...generate.sources import Sources
from ...heightmaps.erosion import EROSIONS
from ...heightmaps.field import HeightField
from ...map.game.rulesets import NO_RULESET, Ruleset
from ...settings.source_stages import ReadingSettings
from ...settings.steps import Step, step_of
from ...settings.terrain_settings import Settings
from ..images import sources
from ..nodes.graphs.node_graph import NodeGraph, group_for
from ..storage import links, stored_map, stored_sources
from .games import ruleset_at

_SAMPLES, _ALIKE = 100_000, 1 - 1e-9


def read_sources(settings: Settings) -> Sources:
    group = group_for(settings)
    graph = NodeGraph(group, settings) if group else None
    heightmap = sources.read_source(settings.only(ReadingSettings))
    return Sources(heightmap, sources.read_type_picture(settings), graph, _ruleset_of(settings))


def _ruleset_of(settings: Settings) -> Ruleset:
    return ruleset_at(settings.ruleset) if settings.ruleset else NO_RULESET


@dataclass(frozen=True, eq=False)
class Inputs:
    """The sources of a change, and those that the terrain was made from."""

    now: Sources
    before: Sources
    start: Step = Step.MESH  # the first step that is affected by a file's new contents
    has_new_heightmap: bool = False
    has_new_type_picture: bool = False

    @classmethod
    def of(cls, mesh: Mesh, settings: Settings, ruleset: Ruleset, *, reload: bool) -> "Inputs":
        """Read a file only if it or its reading has changed, or on `reload`. `ruleset` is the terrain's own."""
        header, found = stored_map.load_header(mesh), located(mesh, settings)
        old, reload = header.settings, reload or header.from_file
        if erosion := stored_sources.load_erosion(mesh):
            EROSIONS.keep(erosion.key, erosion)
        group = graph_of(mesh, settings.preset, settings.node_group) or group_for(settings)
        graph = NodeGraph(group, settings, old.node_input) if group else None
        has_same_group = group and (old.preset, old.node_group) == (settings.preset, settings.node_group)
        before = Sources(stored_sources.load_heightmap(mesh), stored_sources.load_type_picture(mesh), graph, ruleset)
        if group and has_same_group and old.node_input != settings.node_input:
            before = replace(before, graph=NodeGraph(group, old, old.node_input))
        now, steps = replace(before, graph=graph), [Step.MESH]
        if reload and graph and not graph.fingerprint.is_whole:
            steps.append(Step.GROUND)

        reads_heightmap = reload or not reads_alike(settings, old)
        if reads_heightmap:
            now = replace(now, heightmap=sources.read_source(found))
        if reload and now.heightmap and before.heightmap and reads_alike(settings, old):
            now = replace(now, heightmap=_read_as(now.heightmap, before.heightmap))
            assert now.heightmap is not None
            if not _is_unchanged(now.heightmap, before.heightmap):
                steps.append(Step.PREPARE)
            if _may_be_one_file(now.heightmap, before.heightmap):
                before = replace(before, heightmap=now.heightmap)

        reads_type_picture = reload or settings.type_picture != old.type_picture
        if reads_type_picture:
            now = replace(now, type_picture=sources.read_type_picture(found))
            if not np.array_equal(now.type_picture, before.type_picture):  # type: ignore[arg-type]
                steps.append(step_of("type_picture", settings))
        if header.from_file:  # which keeps no pictures
            before = replace(before, heightmap=now.heightmap, type_picture=now.type_picture)
        return cls(now, before, min(steps), reads_heightmap, reads_type_picture)


def _read_as(heightmap: HeightField, earlier: HeightField) -> HeightField:
    """Keep what was decided about a file's colours, unless it had none."""
    is_decided = earlier.colors is not None or _has_same_values(heightmap, earlier)
    shows_land = earlier.reading.shows_land if is_decided else heightmap.reading.shows_land
    return replace(heightmap, reading=replace(heightmap.reading, shows_land=shows_land))


def _has_same_values(first: HeightField, second: HeightField) -> bool:
    return np.array_equal(first.values, second.values, equal_nan=True)


def _is_unchanged(heightmap: HeightField, earlier: HeightField) -> bool:
    has_same_colors = earlier.colors is None or np.array_equal(heightmap.colors, earlier.colors)  # type: ignore[arg-type]
    has_same_scale = all(getattr(heightmap, n) == getattr(earlier, n) for n in ("white", "pixel", "metres_per_unit"))
    return has_same_scale and has_same_colors and _has_same_values(heightmap, earlier)


def _may_be_one_file(heightmap: HeightField, earlier: HeightField) -> bool:
    """Return whether they differ only as two releases' readings of one file can: in units, voids or encoding."""
    if heightmap.values.shape != earlier.values.shape:
        return False
    if earlier.colors is not None and (heightmap.white is None or np.array_equal(heightmap.colors, earlier.colors)):  # type: ignore[arg-type]
        return True
    every = heightmap.values.size // _SAMPLES | 1
    first, second = (each.values.ravel()[::every].astype(np.float64) for each in (heightmap, earlier))
    is_known = np.isfinite(first) & np.isfinite(second)
    first, second = (each[is_known] - each[is_known].sum() / max(is_known.sum(), 1) for each in (first, second))
    return bool((first @ second) ** 2 >= _ALIKE * (first @ first) * (second @ second))


def ruleset_for(mesh: Mesh, settings: Settings, own: Ruleset, *, reload: bool) -> Ruleset:
    """Return the terrain's `own` ruleset, unless the settings name another or its file is to be read again.

    The terrain holds all that the file said, and does without one that is gone.
    """
    found = located(mesh, settings)
    if settings.ruleset != stored_map.load_header(mesh).settings.ruleset:
        return _ruleset_of(found)
    return _ruleset_of(found) if reload and settings.ruleset and sources.resolved(found.ruleset).is_file() else own


def graph_of(mesh: Mesh, preset: str, node_group: str) -> NodeTree | None:
    """Return the terrain's own node group, or None if these settings no longer name it."""
    applied = stored_map.load_header(mesh).settings
    return links.load_graph(mesh)[0] if (preset, node_group) == (applied.preset, applied.node_group) else None


def located(owner: ID, settings: Settings) -> Settings:
    """Replace each broken // path with the full path that was last read. Save As and Append do not remap ours."""
    if not stored_map.is_readable(owner):
        return settings
    applied = stored_map.load_header(owner).settings
    for name, last in stored_sources.last_read_from(owner).items():
        path = getattr(settings, name)
        if (
            last
            and path.startswith("//")
            and path == getattr(applied, name)
            and not sources.resolved_each(path)[0].exists()
        ):
            settings = settings.changed({name: last})
    return settings
