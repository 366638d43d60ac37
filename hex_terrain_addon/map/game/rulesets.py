"""A game's types, rules and kinds, as one thing that can be laid on any map."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..edits import LayeredMap
from ..terrain_types import DEFAULT_TYPES, UNPAINTED, plain_name, stand_ins
from ..type_list import Types
from .kinds import Game


@dataclass(frozen=True)
class Ruleset:
    types: Types
    rules: Mapping[str, object] = field(default_factory=dict)  # only those that it sets
    game: Game = field(default_factory=Game)

    def game_for(self, types: Types) -> Game:
        """Return its kinds for a map with these types, which are matched with its own by name."""
        index = {plain_name(kind.name): number for number, kind in enumerate(self.types)}
        return self.game.retyped(self.types, types, [index.get(plain_name(each.name)) for each in types])

    def renamed(self, names: Mapping[str, str]) -> "Ruleset":
        """Give types other names, by their plain ones. A name that it has already is passed over."""
        own = {plain_name(kind.name) for kind in self.types}
        free = {old: new for old, new in names.items() if plain_name(new) not in own}
        types = tuple(replace(kind, name=free.get(plain_name(kind.name), kind.name)) for kind in self.types)
        return replace(self, types=types, game=self.game.retyped(self.types, types, range(len(types))))

    def laid_on(self, layers: LayeredMap) -> LayeredMap:
        """Return the map with these rules and kinds, besides its own. It must have the ruleset's types already."""
        hex_map = layers.generated
        game = hex_map.game.including(self.game_for(hex_map.types), replacing=True)
        layers = replace(layers, generated=replace(hex_map, rules=hex_map.rules.changed(self.rules)))
        return layers.with_game(game)

    @property
    def places_types(self) -> bool:
        return any(kind.where and not kind.by_hand for kind in self.types)

    @property
    def covers_a_map(self) -> bool:
        """Whether it has a type for the land that none of its `where` takes."""
        return any(not (kind.where or kind.by_hand or kind.water) for kind in self.types)


NO_RULESET = Ruleset(DEFAULT_TYPES)


def has_default_types(types: Types) -> bool:
    return UNPAINTED not in stand_ins(types)[: len(DEFAULT_TYPES)]
