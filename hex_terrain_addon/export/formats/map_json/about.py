"""The `hex_terrain` entry of map JSON: which fields are ours, and which of the things on the map were generated."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ....base.errors import TerrainError
from ....base.limits import MAX_COORDINATE
from ....base.release import RELEASE
from ....grid.cells import NO_CELL
from ....map.edits import Edits, LayeredMap
from ....map.game.kinds import LISTS
from ..json_fields import length_of, object_at, spelled_arrays, whole_numbers_at
from .markers import marker_lists, parse_markers

ABOUT = "hex_terrain"
# The fields that came after release 0.6, whose names users may have taken for their own.
# A person can add the first of them by hand; the others only count where we wrote them.
BY_HAND: dict[str, type] = {**dict.fromkeys((*LISTS, "markers"), list), "edges": dict, "fog_of_war": dict}
LATER_FIELDS = (
    *BY_HAND,
    "made_from",
    "unrounded",
    "sea_height",
    "surface_of",
    "pieces",
    "models",
    "play",
    "georeference",
)
PLACE_ARRAYS = ("latitude", "longitude", "elevation", "rail")
LATER_ARRAYS = ("cells.value", "cells.surface", *(f"cells.{name}" for name in PLACE_ARRAYS))


class Split(NamedTuple):
    """A document without the later fields that are the user's, and those fields."""

    ours: dict[str, object]
    own_fields: dict[str, object]
    own_arrays: dict[str, object]


def split(document: Mapping[str, object]) -> Split:
    about = object_at(document[ABOUT], ABOUT)
    written, declared = (_names_at(about.get(key, []), f"{ABOUT}.{key}") for key in ("fields", "own_fields"))
    added = {name for name, kind in BY_HAND.items() if isinstance(document.get(name), kind)} - declared
    layers = document.get("layers") if "layers" in written | added else None
    of_layers = (
        {f"cells.{each.get('name')}" for each in layers if isinstance(each, dict)}
        if isinstance(layers, list)
        else set()
    )
    own = {*LATER_FIELDS, *LATER_ARRAYS} - written - added - of_layers
    arrays = object_at(document.get("cells"), "cells")
    ours = {name: value for name, value in document.items() if name not in own}
    ours["cells"] = {name: values for name, values in arrays.items() if f"cells.{name}" not in own}
    return Split(
        ours,
        {name: value for name, value in document.items() if name in own},
        {name: values for name, values in arrays.items() if f"cells.{name}" in own},
    )


def _names_at(value: object, name: str) -> set[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise TerrainError(f"{name} must be a list of names.")
    return set(value)


def spelled_about(written: Collection[str], own: Collection[str], layers: LayeredMap, placed: Edits | None) -> str:
    """`written` names our fields and arrays in this file, and `own` the user's fields."""
    about: dict[str, object] = {
        "release": RELEASE,
        "fields": [name for name in (*LATER_FIELDS, *LATER_ARRAYS) if name in written],
        "own_fields": [name for name in BY_HAND if name in own and name not in written],
    }
    if placed is not None:
        about |= marker_lists(placed.markers)
        if len(index := placed.touched):
            cells = layers.generated.cells[index]
            about |= {"q": cells.q, "r": cells.r, "road": placed["roads"][index], "resource": placed["resource"][index]}
    return spelled_arrays(about)


def parse_placed(document: Mapping[str, object], layers: LayeredMap) -> Edits | None:
    """Return what was generated, or None for a file from before release 0.8, which does not say."""
    about = object_at(document[ABOUT], ABOUT)
    cells = layers.generated.cells
    if "release" not in about:
        return None
    nothing = LayeredMap.unedited(layers.generated)
    with suppress(TerrainError):  # cells or resources that were taken out by hand make all of it the user's
        placed = nothing.with_markers(parse_markers(about, cells))
        count = length_of(about.get("q"))
        fields = layers.edits.game.fields
        spans = {"q": (-MAX_COORDINATE, MAX_COORDINATE), "r": (-MAX_COORDINATE, MAX_COORDINATE)}
        spans |= {each.key: (int(each.spec.low), int(each.spec.high)) for each in (fields["roads"], fields["resource"])}
        q, r, roads, resource = (whole_numbers_at(about.get(key, []), key, count, *span) for key, span in spans.items())
        index = cells.index_of(q, r)
        if count and not np.any(index == NO_CELL):
            placed = placed.with_edits(index, roads=roads, resource=resource)
        return placed.edits
    return nothing.edits
