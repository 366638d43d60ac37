"""What the words in a model's name say about it."""

import re
from collections.abc import Sequence

from ...map.terrain_types import TerrainType

# The first role that has a word in the name wins.
_ROLE_WORDS = {
    "unused": "waterless cloud clouds projectile cut stump destroyed ruin ruins scaffolding stage unit collision empty",
    "crossing": "bridge",
    "filler": "bottom filler underside",
    "river": "river rivers stream",
    "road": "road roads path street",
    "coast": "coast shore",
    "ramp": "ramp slope sloped",
    "wall": "wall walls fence gate palisade",
    "building": "building buildings house home castle church tower tavern market mill windmill cabin village "
    "barracks blacksmith farm fort lumbermill townhall watchtower watermill",
}
_SYNONYMS = {"stone": "rock", "ocean": "water", "sea": "water", "ice": "snow", "woods": "forest", "dirt": "steppe"}
_SYNONYMS |= {"meadow": "grass", "grassland": "grass", "beach": "sand", "mud": "swamp", "marsh": "swamp"}
_PLURALS = {"trees": "tree", "hills": "hill", "mountains": "mountain", "rocks": "rock", "stones": "rock"}
_PLURALS |= {"boulder": "rock", "peak": "mountain", "pine": "tree", "palm": "tree"}
_PARTS = {"arm", "blade", "blades", "door", "fan", "rotor", "sail", "sails", "saw", "top", "turret", "wheel"}
# For a kit that lacks a type: the type whose tile it borrows, or else grass.
_LIKE = {"deep water": "water", "jungle": "forest", "swamp": "forest", "desert": "sand"}
COLORS = {"red": "#d1392e", "blue": "#2f5fd0", "yellow": "#e8b020", "green": "#2fa050", "purple": "#8e44ad"}
COLORS |= {"orange": "#e6731e", "black": "#30343c", "white": "#f0f0f0"}


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def subjects_in(name: str) -> frozenset[str]:
    """Return the words of a name, with their usual forms."""
    words = words_in(name)
    return frozenset((*words, *((_SYNONYMS | _PLURALS).get(word, word) for word in words)))


def role_in(name: str) -> str:
    """Return the role that a name gives, or an empty string."""
    words = set(words_in(name))
    return next((role for role, own in _ROLE_WORDS.items() if words & set(own.split())), "")


def is_part_of(name: str, whole: str) -> bool:
    """Return whether the name is the whole's, followed by the whole's first word again or by a word for a part."""
    own = words_in(name)
    start = words_in(whole)
    rest = own[len(start) :]
    return (
        bool(start and rest) and own[: len(start)] == start and (rest[0] == start[0] or bool(_PARTS.intersection(rest)))
    )


def type_in(name: str, types: Sequence[TerrainType]) -> tuple[str, ...]:
    """Return the words of the longest type name in a name, or else of the last: "grass_forest" is a forest."""
    known = {tuple(words_in(each)) for kind in types for each in (kind.name, *kind.stands_for)} - {()}
    known |= {("grass",), ("water",)}
    words = [word if (word,) in known else _SYNONYMS.get(word, word) for word in words_in(name)]
    held = [(len(own), at, own) for own in known for at in range(len(words)) if tuple(words[at:][: len(own)]) == own]
    return max(held, default=(0, 0, ()))[2]


def named_after(names: Sequence[str], kind: TerrainType, types: Sequence[TerrainType]) -> tuple[list[int], str]:
    """Return the indices of the names that suit one of the types, and the type that it borrows them from, if any."""
    meanings = [type_in(name, types) for name in names]

    def called(name: str) -> list[int]:
        return [index for index, each in enumerate(meanings) if each == tuple(words_in(name))]

    own = next(filter(None, map(called, (kind.name, *kind.stands_for))), None)
    if own:
        return own, ""
    like = [*(_LIKE[role] for role in kind.stands_for if role in _LIKE), "water" if kind.water else "grass"]
    return next(((called(name), name) for name in like if called(name)), ([], ""))
