"""Putting one ruleset in the place of another, so that the map is as a new one would be but for the user's changes.

What the old ruleset brought goes with it, unless the user has changed it or put it on a cell.
"""

from dataclasses import asdict, replace

import numpy as np

from ...map.edits import LayeredMap
from ...map.fields import NO_RESOURCE
from ...map.game.kind_settings import Named
from ...map.game.kinds import USUAL_RESOURCES, EdgeKind, Game, Kind, Layer, Resource, merged_by_name
from ...map.game.rulesets import Ruleset
from ...map.rules import Rules
from ...map.terrain_types import ALL_TYPES, BIOME_TYPES, TYPE_SPECS, UNPAINTED, TerrainType, plain_name
from ...map.type_list import Types, matched
from ...settings.terrain_settings import Settings
from ..types.own_types import usable
from .record import MadeMap
from .work import Work


def under_ruleset(before: MadeMap, new: Ruleset, settings: Settings, *, needs_biomes: bool) -> tuple[Work, Rules]:
    """Return the work with the types and kinds that the new map is to have, and that map's rules."""
    work = before.work
    old = before.record.ruleset
    had_biomes = before.record.has_biomes
    types = work.layers.generated.types
    painted = _painted_types(work.layers)
    if new != old:
        names = _users_names(types, old.types)
        old, new = old.renamed(names), new.renamed(names)
        wanted = usable(new.types, has_ruleset=bool(settings.ruleset), biomes=needs_biomes)
        is_same_file = work.settings is not None and work.settings.ruleset == settings.ruleset
        types = _swapped_types(types, old.types, wanted, painted, is_same_file=is_same_file)
    else:
        spare = set(BIOME_TYPES) - set(new.types) - painted if had_biomes and not needs_biomes else set()
        types = tuple(kind for kind in types if kind not in spare)
        types = usable(types, has_ruleset=bool(settings.ruleset), biomes=needs_biomes)
    work = work.changed(matched(work.layers.generated.types, types).applied_to)

    hex_map = work.layers.generated
    old_rules = _rules_of(old, work.settings or Settings())
    rules = _swapped_rules(hex_map.rules, old_rules, _rules_of(new, settings), named={"wrap", *new.rules})
    game = hex_map.game if new == old else _swapped_game(work, old.game_for(types), new.game_for(types))
    result = work.changed(lambda layers: layers.with_game(game))
    return replace(result, lost=work.lost + _count_dropped(work.layers, result.layers)), rules


def _painted_types(layers: LayeredMap) -> set[TerrainType]:
    indices = np.unique(layers.edits["painted"]).tolist() if layers.edits.holds("painted") else []
    return {layers.generated.types[index] for index in indices if index != UNPAINTED}


def _users_names(present: Types, given: Types) -> dict[str, str]:
    """Return the name that the user has given to each of a ruleset's types, by its plain name there."""
    present_names, given_names = ({plain_name(kind.name) for kind in each} for each in (present, given))
    strangers = [kind for kind in present if plain_name(kind.name) not in given_names and not kind.by_hand]
    names = {}
    for kind in (each for each in given if plain_name(each.name) not in present_names):
        for other in strangers:
            if (other.where, other.water) == (kind.where, kind.water) and set(kind.stands_for) <= set(other.stands_for):
                names[plain_name(kind.name)] = other.name
                strangers.remove(other)
                break
    return names


def _swapped_types(present: Types, old: Types, new: Types, painted: set[TerrainType], *, is_same_file: bool) -> Types:
    given = {plain_name(kind.name): kind for kind in (*ALL_TYPES, *old)}
    own = {plain_name(kind.name): kind for kind in present}

    def users_values(kind: TerrainType) -> dict[str, object]:
        """Return the values that the user has changed in a type, or all of them if the user added it."""
        as_given = given.get(plain_name(kind.name))
        names = (name for name in TYPE_SPECS if name != "by_hand")
        return {n: getattr(kind, n) for n in names if as_given is None or getattr(kind, n) != getattr(as_given, n)}

    def with_users_values(kind: TerrainType) -> TerrainType:
        """The user's value stays where the two rulesets agree, or where the new one names no material."""
        name = plain_name(kind.name)
        if name not in own:
            return kind
        before = given.get(name, TerrainType(passable=kind.passable, water=kind.water))
        return kind.changed(
            {n: v for n, v in users_values(own[name]).items() if getattr(kind, n) == getattr(before, n)}
        )

    def as_left_over(kind: TerrainType) -> TerrainType:
        """It is only painted from now on, unless the user laid it over this very ruleset."""
        if is_same_file and kind.where and plain_name(kind.name) not in given:
            return replace(kind, stands_for=())
        return replace(kind, stands_for=(), where=(), rank=0, by_hand=True)

    taken = {plain_name(kind.name) for kind in new}
    others = [kind for kind in present if plain_name(kind.name) not in taken]
    kept = [kind for kind in others if kind in painted or users_values(kind)]
    return (*map(with_users_values, new), *map(as_left_over, kept))


def _rules_of(ruleset: Ruleset, settings: Settings) -> Rules:
    rules = Rules().changed(ruleset.rules)
    return replace(rules, wrap=rules.wrap or settings.wrap)


def _swapped_rules(present: Rules, old: Rules, new: Rules, named: set[str]) -> Rules:
    """A rule that the user has changed stays, unless the new ruleset names it and differs from the old one."""
    differing = {name: value for name, value in asdict(new).items() if value != getattr(old, name)}
    users = {name for name in differing if getattr(present, name) != getattr(old, name)} - named
    return present.changed({name: value for name, value in differing.items() if name not in users})


def _swapped_game(work: Work, old: Game, new: Game) -> Game:
    edits = work.layers.edits
    by_hand = np.unique(edits["resource"][edits["resource"] != work.placed["resource"]]).tolist()
    resources_by_hand = [edits.game.resources[index] for index in by_hand if index != NO_RESOURCE]

    def is_users(kind: Named, given: tuple[Named, ...]) -> bool:
        if isinstance(kind, Layer | EdgeKind) and (edits[kind.field.name] != kind.field.blank).any():
            return True
        if isinstance(kind, Resource):
            return kind in resources_by_hand or kind not in (*given, *USUAL_RESOURCES)
        return kind not in given

    def swapped(present: tuple[Kind, ...], given: tuple[Kind, ...], wanted: tuple[Kind, ...]) -> tuple[Kind, ...]:
        return merged_by_name(wanted, [kind for kind in present if is_users(kind, given)])

    game = edits.game
    return replace(
        game,
        layers=swapped(game.layers, old.layers, new.layers),
        edge_kinds=swapped(game.edge_kinds, old.edge_kinds, new.edge_kinds),
        units=swapped(game.units, old.units, new.units),
        resources=swapped(game.resources, old.resources, new.resources),
    )


def _count_dropped(before: LayeredMap, after: LayeredMap) -> int:
    """Count the cells with a value in a layer that the new ruleset's layer of that name cannot hold."""
    is_dropped = np.zeros(before.edits.count, bool)
    for layer in set(before.edits.game.layers) - set(after.edits.game.layers):
        if (field := after.edits.game.fields.get(layer.name)) is not None:
            had_value = before.edits[layer.name] != layer.default
            is_dropped |= had_value & (after.edits[layer.name] == field.blank)
    return int(is_dropped.sum())
