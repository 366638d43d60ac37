"""Settlements and other markers in map JSON."""

from collections.abc import Mapping, Sequence

from ....base.errors import TerrainError, errors_about
from ....base.limits import MAX_SETTLEMENTS
from ....grid.cells import Cells
from ....map.markers import MARKER_SPECS, SETTLEMENT_SPECS, Marker, Settlement, settlements_among
from ....map.own_fields import own_text, with_own
from ....map.territory import check_settlements
from ..json_fields import TEXT, fields_at, spelled_objects

_SPECS = {"kind": TEXT, **MARKER_SPECS}


def marker_entries(markers: Sequence[Marker]) -> dict[str, str]:
    lists = {
        "settlements": [_settlement_entry(each) for each in settlements_among(markers)],
        "markers": [_marker_entry(each) for each in markers if not isinstance(each, Settlement)],
    }
    return {name: spelled_objects(entries) for name, entries in lists.items() if entries}


def parse_markers(document: Mapping[str, object], cells: Cells) -> tuple[Marker, ...]:
    return *_parse_settlements(document.get("settlements") or [], cells), *plain_markers(document.get("markers"), cells)


def plain_markers(entries: object, cells: Cells) -> list[Marker]:
    """Return none unless all are markers on the map, since a file from release 0.6 may use the name for its own."""
    if not isinstance(entries, list) or len(entries) > MAX_SETTLEMENTS:
        return []
    try:
        markers = [
            Marker(
                **fields_at(each, "markers", _SPECS)
                | fields_at(each, "markers", {name: _SPECS[name] for name in ("kind", "q", "r")}, required=True),
                own_fields=own_text(each, _SPECS),
            )
            for each in entries
        ]
        cells.require(each.centre for each in markers)
    except TerrainError:
        return []
    return markers


def _marker_entry(marker: Marker) -> dict[str, object]:
    return with_own({name: getattr(marker, name) for name in _SPECS}, marker.own_fields)


def _settlement_entry(settlement: Settlement) -> dict[str, object]:
    fields = {name: getattr(settlement, name) for name in SETTLEMENT_SPECS}
    return with_own(fields | {"buildings": [{"q": q, "r": r} for q, r in settlement.buildings]}, settlement.own_fields)


def _parse_settlements(entries: object, cells: Cells) -> tuple[Settlement, ...]:
    if not isinstance(entries, list):
        raise TerrainError("settlements must be a list.")
    place, settlements = {axis: SETTLEMENT_SPECS[axis] for axis in "qr"}, []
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
