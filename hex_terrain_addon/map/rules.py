"""How a map plays, beyond what its terrain types say."""

import math
from dataclasses import dataclass
from typing import TypedDict

from ..base.limits import MAX_COORDINATE, MAX_COST, MAX_LENGTH
from ..settings.spec import Checked, Spec, setting, specs_of


class _Range(TypedDict):
    low: float
    high: float
    slider_high: float
    why_not_lower: str


COST_RANGE: _Range = {
    "low": 0,
    "high": MAX_COST,
    "slider_high": 10,
    "why_not_lower": "a negative cost would make walking in circles ever cheaper",
}


# fmt: off
@dataclass(frozen=True)
class Rules(Checked):
    climb_cost: float = setting(
        float, 0.0, "Climb Cost", "Added to a step for each unit of height that it climbs", "Movement", **COST_RANGE)
    highest_step: float | None = setting(
        float, None, "Highest Step", "No step goes up or down by more than this", "Movement",
        low=0, high=MAX_LENGTH, slider_high=10, unit="length", suggested=1.0, switch="Limit")
    road_cost: float = setting(
        float, 0.5, "Road Cost", "What a step along a road costs, unless the cell is cheaper still", "Movement",
        **COST_RANGE)
    river_cost: float = setting(
        float, 0.0, "River Cost", "Added to a step into a river, unless it follows the river or a road", "Movement",
        **COST_RANGE)
    wrap: bool = setting(bool, False, "Wrap East-West", "Join the map's east edge to its west edge", "Movement")

    eye_height: float = setting(
        float, 1.0, "Eye Height", "How far above the ground a cell sees from, and is seen at", "Sight",
        low=0, high=MAX_LENGTH, slider_high=10, unit="length")
    cover_height: float | None = setting(
        float, None, "Cover Height", "How tall the types that block sight are; left out, nothing sees over them",
        "Sight", low=0, high=MAX_LENGTH, slider_high=10, unit="length", suggested=2.0, switch="Limit")

    @property
    def measure_heights(self) -> bool:
        """Whether the cost of a path depends on how tall the map is."""
        return self.highest_step is not None or self.climb_cost > 0
# fmt: on


RULE_SPECS = specs_of(Rules)
BUDGET = Spec(float, 6.0, "Budget", "The most that the steps may cost in all", "", low=0, high=math.inf, slider_high=50)
SIGHT_RADIUS = Spec(int, 6, "Radius", "How many cells away it sees", "", low=0, high=4 * MAX_COORDINATE, slider_high=30)
