"""Our own models, for where a kit has no tile. Each reaches from a cell's centre towards its side 0."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...grid.layout import APOTHEM
from .kit import Kit

_LIFT = 0.012  # over the ground; a road lies higher, so that it bridges a river


class FillIn(NamedTuple):
    """A body between two outlines, each (corners, 3)."""

    name: str
    color: str
    under: Floats
    over: Floats


ROAD_ARM, RIVER_ARM, SPRING, ROAD_CLIMB, FALL, DECK = range(6)
OF_ROADS = ROAD_ARM, ROAD_CLIMB, DECK


def fill_ins(kit: Kit) -> list[FillIn]:
    road = kit.road.width / 2
    river = kit.river.width / 2

    def body(name: str, color: str, outline: list[complex], under: Floats | float, over: Floats | float) -> FillIn:
        x, y = np.real(outline), np.imag(outline)
        return FillIn(name, color, *(np.column_stack(np.broadcast_arrays(x, y, z)) for z in (under, over)))

    def arm(half: float, hub: float) -> list[complex]:
        return [
            *(hub * np.exp(1j * np.radians(np.linspace(90, 270, 7)))),
            APOTHEM + 0.01 - 1j * half,
            APOTHEM + 0.01 + 1j * half,
        ]

    def box(start: float, end: float, half: float) -> list[complex]:
        return [start + 1j * half, start - 1j * half, end - 1j * half, end + 1j * half]

    leaning = np.array((0, 0, 1, 1))
    return [
        body("Hex Road", kit.road.color, arm(road, road), -0.06, 3 * _LIFT),
        body("Hex River", kit.river.color, arm(river, river), -kit.river.depth - 0.02, _LIFT),
        body("Hex Spring", kit.river.color, arm(river, 0.6 * river), -kit.river.depth - 0.02, _LIFT),
        body("Hex Road Climb", kit.road.color, box(0.1, APOTHEM + 0.03, 0.96 * road), 0.0, leaning + 0.001),
        body("Hex Fall", kit.river.color, box(APOTHEM - 0.1, APOTHEM + 0.005, river), 0.0, 0.93 + 0.07 * leaning),
        body("Hex Road Bridge", kit.road.color, arm(road, road), -kit.water_drop - 0.1, 3 * _LIFT),
    ]
