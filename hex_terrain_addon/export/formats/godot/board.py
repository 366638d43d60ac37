"""A map's cells, as hex_board.gd reads them, and the grid that the shaders draw on."""

import hashlib
import json

import numpy as np

from ....base.arrays import Floats
from ....grid.cells import NO_CELL
from ....map.hex_map import HexMap
from ..map_json.types import spelled_types
from ..play_data import edge_kinds_of, period_of, play_data
from .values import Struct, transform

_UP = 1  # the axis


class Texels:
    """Each cell's place in a box of texels. A flat-topped grid is a pointy one with q and r swapped."""

    def __init__(self, hex_map: HexMap) -> None:
        q, r = (hex_map.cells.q, hex_map.cells.r) if hex_map.layout.pointy else (hex_map.cells.r, hex_map.cells.q)
        places = np.array((q + (r >> 1), r))
        self.first = places.min(axis=1).tolist()
        self.size = (np.ptp(places, axis=1) + 1).tolist()
        self.column, self.row = places - places.min(axis=1, keepdims=True)


def to_grid(hex_map: HexMap, placement: Floats) -> Floats:
    """Return the matrix from the scene's space to the regular, pointy grid that the shaders draw on."""
    q, r = np.array((0, 1, 0)), np.array((0, 0, 1))
    a, b = (q, r) if hex_map.layout.pointy else (r, q)
    matrix = np.eye(4)
    own = np.array((*hex_map.layout.to_world(q, r), np.ones(3)))
    matrix[:2, [0, 1, 3]] = np.array((3**0.5 * (a + b / 2), 1.5 * b)) @ np.linalg.inv(own)
    return matrix @ np.linalg.pinv(placement)


def laps_of(hex_map: HexMap) -> Floats:
    """Return three factors of q, r and 1. Rounded down, their sum is how many times a cell lies round the world."""
    columns = period_of(hex_map)[0]
    if not columns:
        return np.zeros(3)
    lean = 0.5 if hex_map.layout.pointy else 0.0
    west = (hex_map.cells.q + lean * hex_map.cells.r).min() - 0.25
    return np.array((1, lean, -west)) / columns


def board_data(hex_map: HexMap, placement: Floats, positions: Floats) -> dict[str, object]:
    texels = Texels(hex_map)
    cells = hex_map.cells
    index = np.full(texels.size[::-1], NO_CELL, np.int32)
    index[texels.row, texels.column] = np.arange(len(cells))
    markers = [m.values | {"kind": m.kind, "name": m.name, "q": m.q, "r": m.r} for m in hex_map.markers]
    x, y = hex_map.layout.to_world(*np.transpose([(0, 0), period_of(hex_map)]))
    return {
        "identity": _identity(hex_map),
        "play": play_data(hex_map, placement, _UP),
        "types": spelled_types(hex_map.types),
        "markers": json.dumps(markers),
        "q": cells.q.astype(np.int32),
        "r": cells.r.astype(np.int32),
        "terrain": hex_map.terrain.astype(np.int32),
        "positions": positions.astype(np.float32),
        "is_flat": not hex_map.layout.pointy,
        "to_grid": transform(to_grid(hex_map, placement)),
        "laps": laps_of(hex_map),
        "lap": Struct("Vector3", placement[:3, :2] @ (x[1] - x[0], y[1] - y[0])),
        "box": [*texels.first, *texels.size],
        "index": index,
    }


def _identity(hex_map: HexMap) -> str:
    """Return what tells this map's saved states from another's. Its look and its costs may change."""
    game = hex_map.game
    kinds = hex_map.types, edge_kinds_of(hex_map), game.resources
    names = [[each.name for each in own] for own in kinds] + [[each.name, *each.choices] for each in game.layers]
    digest = hashlib.sha256(json.dumps(names).encode())
    for values in (hex_map.cells.q, hex_map.cells.r, hex_map.terrain, hex_map.is_wet):
        digest.update(values.astype("<i4").tobytes())
    return digest.hexdigest()[:16]
