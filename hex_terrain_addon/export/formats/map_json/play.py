"""What the rules come to, for engine code to look up. It follows from the map, so reading passes it over."""

import numpy as np

from ....base.arrays import Floats
from ....grid.topology import WrappedCells
from ....map.game.kinds import CANNOT_ENTER
from ....map.hex_map import HexMap
from ....tactics.moves import ON_FOOT, Moves
from ..json_fields import spelled, spelled_arrays

PLAY = "play"


def period_of(hex_map: HexMap) -> tuple[int, int]:
    return hex_map.grid.period if isinstance(hex_map.grid, WrappedCells) else (0, 0)


def spelled_play(hex_map: HexMap, transform: Floats, up_axis: int) -> str:
    """`transform` takes the terrain's own space to the target's world."""
    x, y = hex_map.layout.to_world(np.array((0, 1, 0)), np.array((0, 0, 1)))
    origin, *steps = np.delete(transform[:3, [0, 1, 3]] @ np.array((x, y, np.ones(3))), up_axis, axis=0).T
    plane = np.concatenate((origin, *(each - origin for each in steps))) + 0.0
    tables = []
    for unit in (ON_FOOT, *hex_map.game.units):
        costs = np.nan_to_num(Moves(hex_map, unit).costs.ravel(), posinf=CANNOT_ENTER).astype(np.float32)
        tables.append(f'{{"unit": {spelled(unit.name)},{spelled_arrays({"costs": costs})[1:]}')
    period = dict(zip("qr", period_of(hex_map), strict=True))
    start = f'{{"period": {spelled(period)}, "plane": {spelled(plane.tolist())}, "steps": [{", ".join(tables)}],'
    return start + spelled_arrays({"links": hex_map.grid.neighbours.T.ravel()})[1:]
