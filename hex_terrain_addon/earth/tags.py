"""What a feature is, by the properties that OpenStreetMap and Natural Earth give it."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """Its numbers are stored."""

    RIVER = 0
    ROAD = 1
    RAIL = 2
    LAKE = 3
    WOOD = 4
    FARMLAND = 5
    BUILT_UP = 6
    SWAMP = 7
    ICE = 8
    TOWN = 9


LINES = (Kind.RIVER, Kind.ROAD, Kind.RAIL)


class Class(NamedTuple):
    kind: Kind
    rank: int = 0  # the lowest matters most, and is the last to be left out of a crowded map


def _ranked(kind: Kind, *ranks: str) -> dict[str, Class]:
    return {value: Class(kind, rank) for rank, values in enumerate(ranks) for value in values.split()}


# Of a feature's tags, the first that is listed here decides.
_OPEN_STREET_MAP = {
    "highway": _ranked(Kind.ROAD, "motorway trunk", "primary", "secondary", "tertiary", "unclassified", "residential"),
    "railway": _ranked(Kind.RAIL, "rail", "narrow_gauge"),
    "waterway": _ranked(Kind.RIVER, "river", "canal", "stream") | _ranked(Kind.LAKE, "riverbank"),
    "natural": _ranked(Kind.LAKE, "water")
    | _ranked(Kind.WOOD, "wood")
    | _ranked(Kind.SWAMP, "wetland")
    | _ranked(Kind.ICE, "glacier"),
    "landuse": _ranked(Kind.LAKE, "reservoir")
    | _ranked(Kind.WOOD, "forest")
    | _ranked(Kind.FARMLAND, "farmland farm farmyard orchard vineyard")
    | _ranked(Kind.BUILT_UP, "residential commercial industrial retail"),
    "place": _ranked(Kind.TOWN, "city", "town", "village", "suburb hamlet"),
}
# By words in `featurecla`. The first that is found decides.
_NATURAL_EARTH = {
    **dict.fromkeys(("river", "centerline", "canal"), Kind.RIVER),
    **dict.fromkeys(("lake", "reservoir"), Kind.LAKE),
    **dict.fromkeys(("populated", "capital"), Kind.TOWN),
    **{"railroad": Kind.RAIL, "road": Kind.ROAD, "urban": Kind.BUILT_UP, "glaci": Kind.ICE},
}
_MINOR_TRACKS = ("siding", "yard", "spur", "crossover")
_IN_OTHER_TAGS = re.compile(r'"(\w+)"=>"([^"]*)"')
_LEAST_RANK = 20


def tags_of(properties: object) -> Mapping[str, object]:
    """Exports keep the tags as the properties, in a `tags` object, or, from ogr2ogr, partly in one text."""
    if not isinstance(properties, dict):
        return {}
    if isinstance(inner := properties.get("tags"), dict):
        return inner
    if isinstance(others := properties.get("other_tags"), str):
        return properties | dict(_IN_OTHER_TAGS.findall(others))
    if "FEATURECLA" in properties:
        return {name.lower(): value for name, value in properties.items()}
    return properties


def class_of(tags: Mapping[str, object]) -> Class | str:
    """Return the class, or for a feature that no map here shows, what to call it."""
    unused = ""
    for key, classes in _OPEN_STREET_MAP.items():
        if isinstance(value := tags.get(key), str):
            if value in classes and tags.get("service") not in _MINOR_TRACKS:
                return classes[value]
            unused = unused or f"{key}={value[:30]}"
    if not isinstance(called := tags.get("featurecla"), str):
        return unused or "features with no known tag"
    kind = next((kind for word, kind in _NATURAL_EARTH.items() if word in called.lower()), None)
    if kind is None or "ferry" in f"{called} {tags.get('type')}".lower():
        return called[:30]
    rank = tags.get("scalerank")
    if kind in LINES and isinstance(rank, int | float) and 0 <= rank <= _LEAST_RANK:
        return Class(kind, int(rank))
    return Class(kind)


def population_of(tags: Mapping[str, object]) -> int:
    """People type it with spaces, commas or points between the thousands."""
    given = tags.get("population") or tags.get("pop_max") or 0
    if isinstance(given, int | float):
        return int(given) if 0 <= given < 1e10 else 0
    digits = re.search(r"[0-9]{1,10}", re.sub(r"[\s,.']", "", str(given)))
    return int(digits[0]) if digits else 0
