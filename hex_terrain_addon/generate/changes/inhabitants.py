"""Settlements with their roads, and starts with their resources: when they are placed anew, and what of them stays.

Both groups are placed anew whenever the cells change: the first until the map has been edited, and the second until a
start or a resource has. From then on a group stays, but for what the user left alone when the land is another or the
group's own setting asks for less.
"""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ...base.arrays import Ints
from ...map.edits import Edits, LayeredMap
from ...map.fields import NO_RESOURCE
from ...map.game.kinds import USUAL_RESOURCES
from ...map.game.mirroring import symmetry_of
from ...map.game.rulesets import Ruleset
from ...map.hex_map import HexMap
from ...map.markers import START, Marker, starts_among
from ...settings.steps import Step
from ...settings.terrain_settings import Settings
from ...tactics.settling import settled
from ...tactics.starts import suitable_cells, with_resources, with_starts
from ..land import Land
from ..types.own_types import passes
from ..types.type_rules import Survey
from .comparing import count_differing
from .record import MadeMap
from .work import Work

_ROUNDING = 1e-6  # of the full height


@dataclass(frozen=True)
class Renewal:
    """What a change places anew."""

    settlements: bool = False
    more_settlements: bool = False
    resources: bool = False
    starts: bool = False
    is_real: bool = False  # the roads and towns come from maps

    @classmethod
    def of(cls, before: MadeMap, hex_map: HexMap, new: Settings, ruleset: Ruleset, start: Step) -> "Renewal":
        if start > Step.STARTS:
            return cls()
        work = before.work
        old = work.settings or Settings()
        edits = work.layers.edits
        placed = work.placed
        is_elsewhere = work.is_elsewhere(new)
        has_other_ruleset = ruleset != before.record.ruleset
        is_due = (
            is_elsewhere
            or has_other_ruleset
            or (new.seed, new.wrap, new.symmetry) != (old.seed, old.wrap, old.symmetry)
        )
        if start <= Step.TYPES and not is_due:
            follows_climate = any(each.where for each in hex_map.game.resources)
            is_due = follows_climate or count_differing(before.generated, hex_map, _ROUNDING) > 0

        if _is_unedited(edits, placed):  # any edit may have been made around a town
            settlements = is_due or new.settlements != old.settlements
        else:
            settlements = is_elsewhere or new.settlements < old.settlements
        is_real = bool(new.features)
        settlements = settlements or is_real or bool(old.features)
        more_settlements = settlements or new.settlements > old.settlements

        has_other_players = (new.players, new.starts) != (old.players, old.starts)
        are_starts_as_placed = starts_among(edits.markers) == starts_among(placed.markers)
        if are_starts_as_placed and _are_alike(edits, placed, "resource"):
            # Roads change what a start can reach, and under some rules so does the map's height.
            has_other_climbs = hex_map.rules.measure_heights and hex_map.full_height != before.generated.full_height
            starts = is_due or has_other_players or has_other_climbs or new.settlements != old.settlements
            return cls(settlements, more_settlements, starts, starts, is_real)
        resources = is_elsewhere or has_other_players or has_other_ruleset
        return cls(settlements, more_settlements, resources, has_other_players, is_real)

    def cleared(self, work: Work, settings: Settings) -> Work:
        """Take away what is to be placed anew, but nothing that the user placed or changed."""
        if self.settlements:
            work = _without_markers(work, work.placed.settlements)
            if work.placed.holds("roads"):
                roads = work.layers.edits["roads"] & ~work.placed["roads"]
                erased = work.placed["roads"] & ~work.layers.edits["roads"]
                work = _with_arrays(work, "roads", roads, erased if self.is_real else np.zeros_like(roads))
        if self.resources and work.placed.holds("resource"):
            own = work.layers.edits["resource"]
            placed = work.placed["resource"]
            left = (np.where(own == placed, np.int16(NO_RESOURCE), each) for each in (own, placed))
            work = _with_arrays(work, "resource", *left)
        if self.starts:
            work = _without_markers(work, tuple(starts_among(work.placed.markers)))
            work = replace(work, placed=_without_starts(work.placed))
        if self.starts and settings.players:  # they are only fair as a whole
            lost = work.lost + len(starts_among(work.layers.edits.markers))
            work = replace(work, layers=replace(work.layers, edits=_without_starts(work.layers.edits)), lost=lost)
        return work


def _are_alike(first: Edits, second: Edits, name: str) -> bool:
    return not (first.holds(name) or second.holds(name)) or np.array_equal(first[name], second[name])


def _is_unedited(edits: Edits, placed: Edits) -> bool:
    names = {*edits.arrays, *placed.arrays}
    return set(edits.markers) == set(placed.markers) and all(_are_alike(edits, placed, name) for name in names)


def _without_starts(edits: Edits) -> Edits:
    return replace(edits, markers=tuple(each for each in edits.markers if each.kind != START))


def _without_markers(work: Work, placed: tuple[Marker, ...]) -> Work:
    """Remove those of the markers that are as they were placed. `work.placed` keeps the others, which still count."""
    untouched = set(placed) & set(work.layers.edits.markers)

    def others(layers: LayeredMap) -> LayeredMap:
        return layers.with_markers(tuple(each for each in layers.edits.markers if each not in untouched))

    return work.changed(others)


def _with_arrays(work: Work, name: str, own: Ints, placed: Ints) -> Work:
    layers = replace(work.layers, edits=work.layers.edits.replaced(**{name: own}))
    return replace(work, layers=layers, placed=work.placed.replaced(**{name: placed}))


def _at_size_one(layers: LayeredMap, unit_map: HexMap) -> LayeredMap:
    """Return the edits on the map as it was before it was placed, where sites are judged whatever its size."""
    hex_map = layers.generated
    edits = layers.edits
    if edits.holds("height") and unit_map.full_height and hex_map.full_height:
        edits = edits.replaced(height=edits["height"] * (unit_map.full_height / hex_map.full_height))
    return LayeredMap(replace(unit_map, game=hex_map.game), edits)


def _with_markers_placed(work: Work, after: Edits) -> Work:
    """Take the markers from `after`, and note those that it has added as generated."""
    edits = work.layers.edits
    placed = work.placed
    known = set(edits.markers)
    added = tuple(each for each in after.markers if each not in known)
    placed = replace(placed, markers=placed.markers + added)
    return replace(work, layers=work.layers.with_markers(after.markers), placed=placed)


def with_settlements(work: Work, unit_map: HexMap, settings: Settings) -> Work:
    count = settings.settlements - len(work.placed.settlements)
    if count <= 0:
        return work
    after = settled(_at_size_one(work.layers, unit_map), count, settings.seed, settings.symmetry).edits
    new_roads = after["roads"] & ~work.layers.edits["roads"]
    work = _with_arrays(work, "roads", after["roads"], work.placed["roads"] | new_roads)
    return _with_markers_placed(work, after)


def with_resources_and_starts(work: Work, unit_map: HexMap, land: Land, settings: Settings, *, starts: bool) -> Work:
    """With no players, only a ruleset's resources are placed."""
    game = work.layers.generated.game
    if not settings.players and game.resources in ((), USUAL_RESOURCES):
        is_spare = game.resources and (work.layers.edits["resource"] == NO_RESOURCE).all()
        return work.changed(lambda layers: layers.with_game(replace(game, resources=()))) if is_spare else work
    work = work.changed(lambda layers: layers.with_game(replace(game, resources=game.resources or USUAL_RESOURCES)))
    layers = work.layers if unit_map.rules.measure_heights else _at_size_one(work.layers, unit_map)
    symmetry = symmetry_of(unit_map, settings.symmetry)
    measures = cache(Survey(land, settings).measured)
    suits = suitable_cells(layers.edited, partial(passes, measures=measures, count=layers.edits.count))
    suits &= work.placed["resource"] == NO_RESOURCE  # where one still is, the user has taken it away
    layers = with_resources(layers, suits, symmetry, settings.seed)
    if starts and settings.players:
        layers = with_starts(layers, suits, symmetry, settings)
    resource = layers.edits["resource"]
    is_new = resource != work.layers.edits["resource"]
    work = _with_arrays(work, "resource", resource, np.where(is_new, resource, work.placed["resource"]))
    return _with_markers_placed(work, layers.edits)
