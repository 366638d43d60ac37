"""The one path from settings to a map. Generate, Update, a loaded ruleset and the command line all take it."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Ints
from ..base.progress import CLIMATE, Progress, Steps, finish
from ..base.release import RELEASE
from ..heightmaps.field import HeightField
from ..heightmaps.preparation import prepare
from ..map.game.rulesets import Ruleset
from ..map.hex_map import HexMap
from ..map.terrain_types import DEFAULT_TYPES, UNPAINTED
from ..map.type_list import Types, in_place
from ..map.waters import NO_LAKE
from ..settings.source_stages import PreparationSettings
from ..settings.steps import Step, needs_relief
from ..settings.terrain_settings import Settings
from .changes.comparing import is_same_ground
from .changes.inhabitants import Renewal, with_resources_and_starts, with_settlements
from .changes.record import MadeMap, Record
from .changes.ruleset_swap import under_ruleset
from .changes.work import Work
from .choices import Choices
from .from_heightmap.heightmap_ground import heights_of, with_heightmap_facts, with_relief_within
from .graph_ground import endless_ground, painted_by, with_graph_facts
from .ground import blank_ground, cut_into_cells, eroded, with_joins
from .land import Land
from .placing import full_height_for, layout_for
from .real.georeferencing import notes_on_scale, place_of
from .real.mapped import Mapped
from .real.peopling import with_real_roads, with_real_towns
from .sources import Sources
from .types.own_types import rules_key
from .types.sculpting import Sculptor
from .types.type_picture import biome_colors_in
from .types.typed_map import typed
from .worlds.raising import raised


def making(settings: Settings, sources: Sources, before: MadeMap, start: Step) -> Steps[MadeMap]:
    """Take the steps from `start` on. All that comes before it is taken from `before`, and stays as it is.

    Every step but placing works on cells of size one, at the height that suits the land.
    """
    record = before.record
    work = before.work
    if start <= Step.PREPARE:
        record = replace(record, prepared=prepared(settings, sources))
    if start <= Step.GROUND:
        land = yield from shaping(settings, sources, record)
        record = replace(record, land=land, release=RELEASE)
    mapped = None if record.land is None else Mapped(record.land, sources, settings)
    if start <= Step.WATERS and mapped:
        land = yield from mapped.draining()
        record = replace(record, land=land)
    if start <= Step.TYPES and mapped:
        yield Progress(CLIMATE)
        unit_map, work, record = _with_types(settings, sources, record, before, mapped)
    else:
        unit_map = _as_typed_before(before)

    hex_map = _placed(unit_map, settings, sources, before, start)
    if start > Step.GROUND:
        hex_map = yield from _with_relief(hex_map, settings, sources, before)
    record = replace(record, choices=record.choices.at_height(hex_map, settings))

    # Hand edits come before the inhabitants, so that no town or start is put in a lake that the user dug.
    renewal = Renewal.of(before, hex_map, settings, sources.ruleset, start)
    work = renewal.cleared(work, settings)
    relayout = work.relayout(hex_map, settings, sources if start <= Step.GROUND else None)
    work = work.carried_to(relayout, settings)
    if start <= Step.TYPES:
        work = _with_sculpted_types(work, settings, record.known_land)
    if renewal.is_real and mapped:
        work = with_real_towns(with_real_roads(work, mapped), mapped, settings.settlements)
    if start <= Step.STARTS and mapped:
        record = replace(record, choices=replace(record.choices, notes=_notes(mapped, work, settings)))
    if renewal.more_settlements:
        work = with_settlements(work, unit_map, settings)
    if renewal.resources:
        work = with_resources_and_starts(work, unit_map, record.known_land, settings, starts=renewal.starts)
    return MadeMap(work, record)


def _notes(mapped: Mapped, work: Work, settings: Settings) -> list[str]:
    on_features = [mapped.overlay.note(len(work.placed.settlements))] if mapped.overlay else []
    return notes_on_scale(mapped.land, settings) + on_features


def prepared(settings: Settings, sources: Sources) -> HeightField | None:
    return None if sources.heightmap is None else prepare(sources.heightmap, settings.only(PreparationSettings))


def shaping(settings: Settings, sources: Sources, record: Record) -> Steps[Land]:
    """Take the source's heights, erode them, and cut them into cells."""
    sources.check(settings)
    site = sources.site(settings, record.fixed_height)
    graph = sources.graph
    heightmap = record.prepared
    if graph and sources.is_endless and not (settings.erosion or settings.rivers or site.joins.are_any):
        ground = yield from endless_ground(graph, site)
    elif graph:
        heights = yield from painted_by(graph, site, heightmap)
        heights = raised(with_joins(heights, site), site)
        heights = yield from eroded(heights, site, finest=0)  # a graph has been asked for as many pixels as will show
        ground = with_graph_facts(cut_into_cells(heights, site), heights, graph, site)
    elif heightmap:
        heights = yield from eroded(with_joins(heights_of(heightmap, site), site), site)
        ground = with_relief_within(cut_into_cells(heights, site), heights, heightmap, site)
        ground = with_heightmap_facts(ground, heightmap, sources.latitudes(settings), site)
    else:
        ground = blank_ground(site)
    return Land.of(replace(ground, place=place_of(ground, site, settings, sources)), site)


def _with_types(
    settings: Settings, sources: Sources, record: Record, before: MadeMap, mapped: Mapped
) -> tuple[HexMap, Work, Record]:
    """Return the map on cells of size one, and the work with that map's list of types and its game."""
    land = record.known_land
    paints_biomes = mapped.needs_biomes or (
        sources.type_picture is not None and bool(biome_colors_in(sources.type_picture))
    )
    needs_biomes = settings.biomes or land.ground.covers is not None or paints_biomes
    work, rules = under_ruleset(before, sources.ruleset, settings, needs_biomes=needs_biomes)
    types = work.layers.generated.types
    if len(peopled := mapped.with_peopled_types(types)) > len(types):
        work = work.changed(in_place(types, peopled).applied_to)
    listed = work.layers.generated
    unit_map = typed(mapped, listed.types, settings, sources)
    unit_map = replace(unit_map, rules=rules, game=replace(listed.game, is_seamless=settings.wrap))
    record = replace(record, ruleset=sources.ruleset, type_rules=rules_key(listed.types), has_biomes=needs_biomes)
    return unit_map, work, replace(record, choices=Choices.of(land.ground, settings))


def _with_sculpted_types(work: Work, settings: Settings, land: Land) -> Work:
    layers = work.layers
    cells = np.flatnonzero(layers.edits["sculpted"] != UNPAINTED)
    return replace(work, layers=Sculptor(layers.generated, settings, land).retyped(layers, cells))


def _as_typed_before(before: MadeMap) -> HexMap:
    """Return the map as it was before it was placed, so that no rounding adds up from one size to the next."""
    stored = before.generated
    land = before.record.land
    if land is None:
        return stored
    bare = land.bare_map
    lakes = bare.lakes
    if stored.has_lakes:  # a type picture may have added some
        pools = replace(stored, relief=None).rescaled(bare.layout, land.ground.scale.height).lakes
        lakes = np.where(lakes > NO_LAKE, lakes, pools)
    return replace(
        bare,
        terrain=stored.terrain,
        types=stored.types,
        rules=stored.rules,
        game=stored.game,
        lakes=lakes,
        rails=stored.rails,
    )


def _placed(unit_map: HexMap, settings: Settings, sources: Sources, before: MadeMap, start: Step) -> HexMap:
    if start > Step.PLACING:
        return before.generated
    layout = layout_for(unit_map, settings)
    has_heightmap = settings.has_heightmap or sources.heightmap is not None
    # An earlier release may have chosen another height than this one would.
    in_proportion = unit_map if start <= Step.GROUND or before.record.release == RELEASE else before.generated
    return unit_map.rescaled(layout, full_height_for(in_proportion, layout, settings, has_heightmap=has_heightmap))


def _with_relief(hex_map: HexMap, settings: Settings, sources: Sources, before: MadeMap) -> Steps[HexMap]:
    """Give cells that have stayed the ground between their centres, if the style shows that."""
    if not settings.mesh_style.has_relief:
        return replace(hex_map, relief=None)
    shown = before.generated
    if needs_relief(before.work.settings or settings, settings):
        land = yield from shaping(settings, sources, before.record)
        if is_same_ground(shown, land.bare_map):  # this release may not make the ground that an earlier one did
            shown = land.bare_map
    return replace(hex_map, relief=shown.rescaled(hex_map.layout, hex_map.full_height or 1).relief)


def generate_map(
    settings: Settings, source: HeightField | None, type_picture: Ints | None = None, types: Types = DEFAULT_TYPES
) -> HexMap:
    """Return a new map's cells, without its settlements and starts."""
    uninhabited = replace(settings, settlements=0, players=0)
    sources = Sources(source, type_picture, ruleset=Ruleset(types))
    return finish(making(uninhabited, sources, MadeMap(), Step.READ)).generated
