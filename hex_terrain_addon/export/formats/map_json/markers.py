"""Settlements and other markers in map JSON."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....base.errors import TerrainError, errors_about
from ....base.limits import MAX_SETTLEMENTS
from ....grid.cells import NO_CELL, Cells
from ....map.markers import MARKER_SPECS, SETTLEMENT_SPECS, Marker, Settlement, settlements_among
from ....map.own_fields import own_text, with_own
from ....map.territory import check_settlements
from ..json_fields import TEXT, fields_at

_SPECS = {"kind": TEXT, **MARKER_SPECS}


def marker_lists(markers: Sequence[Marker]) -> dict[str, list[dict[str, object]]]:
    lists = {
        "settlements": [_settlement_entry(each) for each in settlements_among(markers)],
        "markers": [_marker_entry(each) for each in markers if not isinstance(each, Settlement)],
    }
    return {name: entries for name, entries in lists.items() if entries}


def parse_markers(document: Mapping[str, object], cells: Cells) -> tuple[Marker, ...]:
    settlements = _parse_settlements(document.get("settlements") or [], cells)
    return *settlements, *_parse_plain_markers(document.get("markers") or [], cells)


def _parse_plain_markers(entries: object, cells: Cells) -> list[Marker]:
    if not isinstance(entries, list) or len(entries) > MAX_SETTLEMENTS:
        raise TerrainError(f"markers must be a list of at most {MAX_SETTLEMENTS:,}.")
    place = {axis: _SPECS[axis] for axis in "qr"}
    markers = []
    for index, entry in enumerate(entries):
        name = f"markers[{index}]"
        values = fields_at(entry, name, _SPECS) | fields_at(entry, name, place, required=True)
        markers.append(Marker(**values, own_fields=own_text(entry, _SPECS)))
    for index in np.flatnonzero(cells.find([each.centre for each in markers]) == NO_CELL).tolist():
        raise TerrainError(f"markers[{index}] is at {markers[index].centre}, which is not on the map.")
    return markers


def _marker_entry(marker: Marker) -> dict[str, object]:
    return with_own({name: getattr(marker, name) for name in _SPECS}, marker.own_fields)


def _settlement_entry(settlement: Settlement) -> dict[str, object]:
    fields = {name: getattr(settlement, name) for name in SETTLEMENT_SPECS}
    return with_own(fields | {"buildings": [{"q": q, "r": r} for q, r in settlement.buildings]}, settlement.own_fields)


def _parse_settlements(entries: object, cells: Cells) -> tuple[Settlement, ...]:
    if not isinstance(entries, list):
        raise TerrainError("settlements must be a list.")
    place = {axis: SETTLEMENT_SPECS[axis] for axis in "qr"}
    settlements = []
    for index, entry in enumerate(entries):
        name = f"settlements[{index}]"
        fields = fields_at(entry, name, SETTLEMENT_SPECS) | fields_at(entry, name, place, required=True)
        if not isinstance(buildings := entry.get("buildings", []), list):
            raise TerrainError(f"{name}.buildings must be a list.")
        places = (fields_at(each, f"{name}.buildings[{n}]", place, required=True) for n, each in enumerate(buildings))
        fields["own_fields"] = own_text(entry, (*SETTLEMENT_SPECS, "buildings"))
        settlements.append(Settlement(**fields, buildings=tuple((each["q"], each["r"]) for each in places)))
    with errors_about("settlements"):
        check_settlements(settlements, cells)
    return tuple(settlements)
