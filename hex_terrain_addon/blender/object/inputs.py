"""A terrain's sources: read from files for a new one, and for a change taken from the .blend as far as they last."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from bpy.types import ID, Mesh, NodeTree
from numpy.typing import NDArray

from ...earth.features import Features
from ...generate.changes.work import reads_alike
from ...generate.sources import Sources
from ...heightmaps.erosion import EROSIONS
from ...heightmaps.field import HeightField
from ...heightmaps.pixel_size import PixelSize
from ...map.game.rulesets import NO_RULESET, Ruleset
from ...settings.source_stages import ReadingSettings
from ...settings.steps import Step, is_other_land, step_of
from ...settings.terrain_settings import Settings
from ..images import sources
from ..nodes.graphs.fingerprint import unchanging
from ..nodes.graphs.node_graph import NodeGraph, group_for
from ..storage import links, stored_map, stored_sources
from .games import ruleset_at

_SAMPLES = 100_000
_ALIKE = 1 - 1e-9


def read_sources(settings: Settings) -> Sources:
    with unchanging():
        group = group_for(settings)
        graph = NodeGraph(group, settings) if group else None
    heightmap = sources.read_source(settings.only(ReadingSettings))
    picture, facts = sources.read_type_picture(settings)
    return Sources(heightmap, picture, graph, _ruleset_of(settings), facts, sources.read_feature_files(settings))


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
    type_picture_path: Path = Path()
    feature_paths: list[Path] | None = None  # if they were read anew

    @classmethod
    def of(cls, mesh: Mesh, settings: Settings, *, reload: bool) -> "Inputs":
        """Read a file only if it or its reading has changed, or on `reload`."""
        header = stored_map.load_header(mesh)
        found = located(mesh, settings)
        old = header.settings
        if erosion := stored_sources.load_erosion(mesh):
            EROSIONS.keep(erosion.key, erosion)
        graph, earlier_graph = _graphs(mesh, settings, old)
        stored = Sources(stored_sources.load_heightmap(mesh), stored_sources.load_type_picture(mesh), earlier_graph)
        stored = replace(
            stored, type_facts=stored_sources.load_type_facts(mesh), features=stored_sources.load_features(mesh)
        )
        inputs = cls(replace(stored, graph=graph), stored)
        if reload and graph and not graph.fingerprint.is_whole:  # it reads images or objects
            inputs = replace(inputs, start=Step.GROUND)
        # Up to release 0.7, a heightmap was stored without its place.
        lacks_place = stored.heightmap and not stored.heightmap.georeference and (settings.features or settings.bounds)
        if reload or header.from_file or lacks_place or not reads_alike(settings, old):
            heightmap = sources.read_source(found)
            inputs = inputs._with_heightmap(heightmap, is_same_file=reads_alike(settings, old))
        reads_classes_anew = bool(stored.type_facts.scheme and settings.type_color)
        if reload or header.from_file or settings.type_picture != old.type_picture or reads_classes_anew:
            inputs = inputs._with_type_picture(found)
        if reload or header.from_file or settings.features != old.features:
            inputs = inputs._with_features(found)
        if header.from_file:  # a saved map keeps no pictures, so those that it names are all there is to go by
            inputs = replace(inputs, before=replace(inputs.now, graph=earlier_graph))
        return inputs

    def _with_heightmap(self, heightmap: HeightField | None, *, is_same_file: bool) -> "Inputs":
        start = self.start
        before = self.before
        earlier = self.before.heightmap
        if is_same_file and heightmap and earlier:
            heightmap = _read_as(heightmap, earlier)
            if not _is_unchanged(heightmap, earlier):
                start = Step.PREPARE
            if _may_be_one_file(heightmap, earlier):  # then any difference may be this release's doing
                before = replace(before, heightmap=heightmap)
        now = replace(self.now, heightmap=heightmap)
        return replace(self, now=now, before=before, start=start, has_new_heightmap=True)

    def _with_type_picture(self, found: Settings) -> "Inputs":
        picture, facts = sources.read_type_picture(found)
        is_same = _are_equal(picture, self.before.type_picture) and facts == self.before.type_facts
        start = self.start if is_same else step_of("type_picture", found)
        return replace(
            self,
            now=replace(self.now, type_picture=picture, type_facts=facts),
            start=min(start, self.start),
            has_new_type_picture=True,
            type_picture_path=sources.resolved(found.type_picture),
        )

    def _with_features(self, found: Settings) -> "Inputs":
        files = sources.read_feature_files(found)
        earlier = self.before.features
        is_same = len(files) == len(earlier) and all(map(Features.is_like, files, earlier))
        start = self.start if is_same else min(self.start, Step.WATERS)
        now = replace(self.now, features=files)
        return replace(self, now=now, start=start, feature_paths=sources.resolved_each(found.features))

    def with_rulesets(self, now: Ruleset, before: Ruleset) -> "Inputs":
        return replace(self, now=replace(self.now, ruleset=now), before=replace(self.before, ruleset=before))


def _graphs(mesh: Mesh, settings: Settings, old: Settings) -> tuple[NodeGraph | None, NodeGraph | None]:
    """Return the graph for the new settings, and the same group with the old inputs."""
    group = graph_of(mesh, settings.preset, settings.node_group) or group_for(settings)
    if group is None:
        return None, None
    graph = NodeGraph(group, settings, old.node_input)
    has_other_inputs = old.node_input != settings.node_input and not is_other_land(old, settings)
    return graph, NodeGraph(group, old, old.node_input) if has_other_inputs else graph


def _read_as(heightmap: HeightField, earlier: HeightField) -> HeightField:
    """Keep what was decided about a file's colours, unless it has only now been given some."""
    if earlier.colors is None and not _are_equal(heightmap.values, earlier.values):
        return heightmap
    return replace(heightmap, reading=replace(heightmap.reading, shows_land=earlier.reading.shows_land))


def _are_equal(first: NDArray | None, second: NDArray | None) -> bool:
    if first is None or second is None:
        return first is second
    return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")


def _is_unchanged(heightmap: HeightField, earlier: HeightField) -> bool:
    def scale_of(field: HeightField) -> tuple[float, ...]:
        pixel = field.pixel or PixelSize(1, 1)
        return field.white or 0, field.metres_per_unit, pixel.across, pixel.north

    has_same_colors = earlier.colors is None or _are_equal(heightmap.colors, earlier.colors)
    has_same_scale = np.allclose(scale_of(heightmap), scale_of(earlier))
    return has_same_scale and has_same_colors and _are_equal(heightmap.values, earlier.values)


def _may_be_one_file(heightmap: HeightField, earlier: HeightField) -> bool:
    """Return whether they differ only as two releases' readings of one file can: in units, voids or encoding."""
    if heightmap.values.shape != earlier.values.shape:
        return False
    if earlier.colors is not None and (heightmap.white is None or _are_equal(heightmap.colors, earlier.colors)):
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
