"""Which of a kit's tiles each terrain type gets, and in what colour."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.colors import shades_of
from ...map.terrain_types import ALL_TYPES, TerrainType
from .kit import Kit
from .names import named_after, subjects_in, type_in

NONE = -1
_RARE, _SOME, _MOST = 0.07, 0.3, 0.92  # shares of a type's cells that get a tile with a thing on it
_WOODED = 3  # pieces of scenery on a cell


class Choice(NamedTuple):
    """A type's tiles. `plain` is empty where the kit has no water."""

    plain: list[int]
    featured: list[int]
    share: float  # of the cells that get a featured one
    lender: str  # the type whose tiles these are, if they are not its own


def is_mountainous(kind: TerrainType) -> bool:
    return any(subjects_in(name) & {"mountain", "rock", "snow"} for name in (kind.name, *kind.stands_for))


@lru_cache(maxsize=256)  # every tinted model asks, at every step of a brush
def choice_for(kit: Kit, kind: TerrainType) -> Choice:
    grounds = kit.with_role("ground")
    found, lender = named_after([kit.entries[n].label for n in grounds], kind, (kind, *kit.types))
    own = [grounds[n] for n in found]
    if not own and kind.water:
        return Choice([], [], 0, "")
    if not own:
        own = [kit.base]
        lender = " ".join(type_in(kit.entries[kit.base].label, ALL_TYPES)) or "grass"
    featured = [n for n in own if kit.entries[n].has_thing]
    bare = [n for n in own if n not in featured]
    plain = bare or [kit.entries[own[0]].ground]
    mountains = [n for n in grounds if kit.entries[n].has_thing and "mountain" in kit.entries[n].subjects]
    if is_mountainous(kind) and mountains:
        return Choice(plain, [*featured, *mountains * max(len(featured), 1)], _MOST, lender)
    if kind.density >= _WOODED and not bare:
        return Choice(plain, featured, _MOST, lender)
    if kind.water and (lender or "deep water" in kind.stands_for):
        return Choice(plain, [], 0, lender)
    return Choice(plain, featured, _RARE if bare else _SOME, lender)


def tint_for(kit: Kit, model: int, kind: TerrainType) -> tuple[Floats, Floats] | None:
    """Return the colours of a model's ground and the colour that a type gives it, or None if they are alike.

    That is the type's own tile's colour, or else the type's, shifted as the kit's colours are from ours.
    """
    choice = choice_for(kit, kind)
    palette = kit.palettes[kit.entries[model].ground]
    source = kit.entries[choice.plain[0]].ground if choice.plain else kit.base
    color = kit.palettes[source][0]
    if _is_unpainted(color) and not is_mountainous(kind):
        color = np.array(shades_of(kind.color))
    elif choice.lender or not choice.plain:
        color = _shifted(color, choice.lender, kind)
    elif kit.entries[model].role == "ground" and model in (*choice.plain, *choice.featured):
        return None
    return (palette, color.clip(0, 1)) if np.linalg.norm(color - palette[0]) > 0.03 else None


def _is_unpainted(color: Floats) -> bool:
    return bool(np.ptp(color) < 0.02 and color.min() > 0.7)


def _shifted(color: Floats, lender: str, kind: TerrainType) -> Floats:
    """Return a lender's colour in the kit, changed as the type's differs from the lender's among ours."""
    wanted = np.array(shades_of(kind.color))
    change = wanted - next((shades_of(each.color) for each in ALL_TYPES if each.name == lender), color)
    if kind.water:
        return color + 0.2 * change if lender else wanted
    red, green, blue = wanted
    nearness = 0.75 if green > max(red - 0.05, blue + 0.12) else 0.1  # greens are kept close to the kit's own
    return nearness * (color + 0.55 * change) + (1 - nearness) * wanted
