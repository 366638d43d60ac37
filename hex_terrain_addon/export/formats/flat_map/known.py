"""The part of a map that the players know. A flat map is drawn from that alone, so nothing else can be in its file."""

from dataclasses import dataclass, replace

import numpy as np

from ....base.arrays import Ints, Mask
from ....map.cutout import cut_out
from ....map.hex_map import HexMap
from ....map.markers import Marker
from ....map.territory import on_cells
from ....tactics.fog import EXPLORED, UNSEEN

SECRET = "secret"


@dataclass(frozen=True, eq=False)
class Known:
    whole: HexMap  # only its cells and its layout may be drawn
    part: HexMap | None  # None if no cell has been seen
    is_unseen: Mask  # for the whole map's cells
    is_dim: Mask  # for the part's: seen before, but not now
    secrets: int = 0

    @classmethod
    def all_of(cls, hex_map: HexMap) -> "Known":
        nowhere = np.zeros(len(hex_map.cells), bool)
        return cls(hex_map, hex_map, nowhere, nowhere)

    @classmethod
    def to_players(cls, hex_map: HexMap, fog: Ints | None) -> "Known":
        """`fog` is each cell's state, if the map has any."""
        told = tuple(each for each in hex_map.markers if not _is_secret(each))
        known = replace(cls.all_of(replace(hex_map, markers=told)), secrets=len(hex_map.markers) - len(told))
        if fog is None:
            return known
        seen = np.flatnonzero(fog != UNSEEN)
        part = cut_out(known.whole, seen, markers=on_cells(told, hex_map.cells[seen])) if len(seen) else None
        return replace(known, part=part, is_unseen=fog == UNSEEN, is_dim=fog[seen] == EXPLORED)

    @property
    def hidden(self) -> str:
        """What is left out, in words, or nothing."""
        counts = {"unseen cells": int(self.is_unseen.sum()), "secret markers": self.secrets}
        return " and ".join(f"{what} ({count:,})" for what, count in counts.items() if count)


def _is_secret(marker: Marker) -> bool:
    value = marker.values.get(SECRET, False)
    return marker.kind.strip().lower() == SECRET or str(value).strip().lower() not in (
        "false",
        "no",
        "0",
        "0.0",
        "",
        "none",
    )
