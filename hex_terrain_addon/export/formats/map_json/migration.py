"""Bringing map JSON from before release 0.8, or one written by hand, up to date.

Such a file does not say which fields are ours. Users could give theirs any name, and release 0.7 took some of those
names, so here, and nowhere else, a field is known by its shape.
"""

from collections.abc import Mapping
from dataclasses import fields

from ....base.errors import TerrainError
from ....map.game.kinds import LISTS
from ....map.terrain_types import TEXTURES
from ....settings.targets import TARGETS
from .about import ABOUT, BY_HAND
from .types import parse_types

# Some keys, with their types, that our object of each name has, or at least one entry of our list.
_SHAPES: dict[str, dict[str, type | tuple[type, ...]]] = {
    "made_from": {"preset": str, "seed": int, "heightmap": str},
    "fog_of_war": {"explored_q": list},
    "unrounded": {"q": list, "height_step": (int, float)},
    "pieces": dict.fromkeys(("model", "cell", "turn", "scale"), list),
    "play": {"period": dict, "plane": list, "steps": list, "links": list},
    "edges": dict.fromkeys(("q", "r", "side", "kind"), list),
    "markers": {"kind": str, "q": int, "r": int},
    "layers": {"name": str, "kind": str},
    "edge_kinds": {"name": str},
    "units": {"name": str, "costs": (list, dict)},
    "resources": {"name": str, "density": (int, float)},
}
_LATER_TYPE_FIELDS = ("value", "by_hand", "where", "rank", *TEXTURES)


def migrated(document: dict[str, object]) -> dict[str, object]:
    if ABOUT in document:
        return document
    ours = {name for name in _SHAPES if _has_our_shape(name, document.get(name))}
    if "edge_kinds" not in ours:
        ours.discard("edges")
    if "pieces" in ours:
        ours.add("models")
    arrays = document.get("cells")
    terrains = document.get("terrains")
    if isinstance(document.get("surface_of"), str) and isinstance(arrays, dict) and "surface" in arrays:
        ours |= {"surface_of", "cells.surface"}
    if _has_entry_with(terrains, {"value": (int, float), "stands_for": list}):
        ours.add("cells.value")
    target = TARGETS.get(str(document.get("target")))
    if isinstance(document.get("sea_height"), float) and target and target.sea_height is not None:
        ours.add("sea_height")
    about = {"fields": sorted(ours), "own_fields": sorted(BY_HAND.keys() - ours)}
    return document | {ABOUT: about, "terrains": migrated_types(terrains)}


def _has_our_shape(name: str, value: object) -> bool:
    if BY_HAND.get(name) is not list:
        return _has_entry_with([value], _SHAPES[name])
    if name in LISTS and isinstance(value, list):  # an entry that was typed by hand needs only its name
        known = {each.name for each in fields(LISTS[name])}
        if _has_entry_with([each for each in value if isinstance(each, dict) and each.keys() <= known], {"name": str}):
            return True
    return _has_entry_with(value, _SHAPES[name])


def _has_entry_with(entries: object, shape: Mapping[str, type | tuple[type, ...]]) -> bool:
    objects = [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
    return any(all(isinstance(each.get(key), kind) for key, kind in shape.items()) for each in objects)


def migrated_types(entries: object) -> object:
    """Rename to NAME_own a type's field that has a name of ours, and a value that ours could not have."""

    def is_ours(key: str, value: object) -> bool:
        try:
            parse_types([{"name": "any", key: value}])
        except TerrainError:
            return False
        return True

    def renamed(entry: dict[str, object]) -> dict[str, object]:
        own = {key for key in entry.keys() & set(_LATER_TYPE_FIELDS) if not is_ours(key, entry[key])}
        return {f"{key}_own" if key in own else key: value for key, value in entry.items()}

    if not isinstance(entries, list):
        return entries
    return [renamed(each) if isinstance(each, dict) else each for each in entries]
