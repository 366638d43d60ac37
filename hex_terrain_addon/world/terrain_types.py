"""Kinds of ground, and which cell gets which."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..grid.cells import NO_CELL, Cells
from ..grid.layout import Layout
from ..setting_specs import Checked, setting, specs_of
from ..settings import Settings
from .rules import COST_RANGE

UNPAINTED = -1


# fmt: off
@dataclass(frozen=True)
class TerrainType(Checked):
    name: str = setting(str, "", "Name", "What the type is called, here and in exported files", "")
    color: str = setting(str, "#808080", "Colour", "Of its cells, unless it has a material", "", unit="color")
    cost: float = setting(float, 1.0, "Cost", "What it costs to walk into a cell of this type", "", **COST_RANGE)
    passable: bool = setting(bool, True, "Passable", "Whether a path can enter it, off a road", "")
    blocks_sight: bool = setting(bool, False, "Blocks Sight", "Whether it hides the cells behind it", "")
    water: bool = setting(bool, False, "Water", "It is not land, and what is on it floats at sea level", "")
    material: str = setting(str, "", "Material", "A material of your own, to use instead of the colour", "")
    stands_for: tuple[str, ...] = ()  # the default types whose cells it gets when a map is generated
# fmt: on


TYPE_SPECS = specs_of(TerrainType)


def _default(name: str, color: str, **values: Any) -> TerrainType:
    return TerrainType(name, color, stands_for=(name,), **values)


DEFAULT_TYPES = (
    _default("deep water", "#255f94", passable=False, water=True),
    _default("water", "#55b0c0", passable=False, water=True),
    _default("sand", "#e0cc96"),
    _default("grass", "#8db255"),
    _default("forest", "#4d8348", cost=2.0, blocks_sight=True),
    _default("rock", "#9a9388", cost=3.0),
    _default("snow", "#f1f4f6", cost=3.0),
)
DEEP_WATER, WATER, SAND, GRASS, FOREST, ROCK, SNOW = range(len(DEFAULT_TYPES))

# Shares of the way from the sea to the summit, or down to the deepest point.
_BEACH_TOP = 0.06
_SHALLOWS = 0.25


def type_from(fields: Mapping[str, Any]) -> TerrainType:
    """From stored fields. One that has a default type's name stands for it, and is water like it, unless it says."""
    like = next((kind for kind in DEFAULT_TYPES if kind.name == plain_name(fields["name"])), TerrainType())
    return TerrainType(
        **{"water": like.water, **fields, "stands_for": tuple(fields.get("stands_for", like.stands_for))}
    )


def plain_name(name: str) -> str:
    """The form in which names are compared."""
    return re.sub(r"[\s_,=-]+", " ", name.lower()).strip()


def index_of_type(types: Sequence[TerrainType], name: str) -> int:
    names = [plain_name(kind.name) for kind in types]
    if (name := plain_name(str(name))) not in names:
        raise TerrainError(f"There is no terrain type '{name}'; there are {', '.join(names)}.")
    return names.index(name)


def stand_ins(types: Sequence[TerrainType]) -> NDArray:
    """For each default type, the index of the type that stands for it, or UNPAINTED."""
    index = {name: index for index, kind in reversed(list(enumerate(types))) for name in kind.stands_for}
    return np.array([index.get(kind.name, UNPAINTED) for kind in DEFAULT_TYPES], np.int32)


def classify(
    cells: Cells, layout: Layout, height: NDArray, sea_level: float, deepest: float, summit: float, settings: Settings
) -> NDArray:
    """An index into DEFAULT_TYPES for each cell."""
    wet = height <= sea_level
    # A False at the end answers for NO_CELL.
    wet_or_outside, dry_or_outside = np.append(wet, False), np.append(~wet, False)
    by_water, by_land = np.zeros(len(cells), bool), np.zeros(len(cells), bool)
    for neighbour in cells.neighbours:
        by_water |= wet_or_outside.take(neighbour)
        by_land |= dry_or_outside.take(neighbour)
    lowest_land = max(sea_level, deepest)
    altitude = (height - lowest_land) / max(summit - lowest_land, 1e-9)
    # A picked sea has a made-up floor, whose drop would turn every coast to rock.
    ground = np.maximum(height, np.float32(sea_level)) if settings.sea_color else height
    steepness = _slope(cells, layout, ground) / max(np.tan(np.radians(settings.rock_slope)).item(), 1e-9)

    types = np.full(len(cells), GRASS, np.int32)
    # Woods climb down the hillsides, which keeps them from being mere contour bands.
    types[altitude + 0.5 * settings.tree_line * steepness > 0.72 * settings.tree_line] = FOREST
    types[by_water & (altitude < _BEACH_TOP)] = SAND
    types[(altitude > settings.tree_line) | (steepness > 1)] = ROCK
    types[altitude > settings.snow_line] = SNOW
    types[wet] = WATER
    types[wet & ~by_land & (sea_level - height >= _SHALLOWS * (sea_level - deepest))] = DEEP_WATER
    return types


def _slope(cells: Cells, layout: Layout, height: NDArray) -> NDArray:
    """Rise over run of the plane that best fits each cell's neighbours."""
    rises = []
    for ahead, behind in zip(cells.neighbours[:3], cells.neighbours[3:], strict=True):
        rise = (height.take(ahead) - height.take(behind)) / 2
        edge = np.flatnonzero((ahead == NO_CELL) | (behind == NO_CELL))
        ends = [np.where(side[edge] == NO_CELL, edge, side[edge]) for side in (ahead, behind)]
        rise[edge] = height[ends[0]] - height[ends[1]]
        rises.append(rise)
    step_x, step_y = layout.lattice_step
    u, v = layout.to_lattice([1, 0, -1], [0, 1, 1])
    fit = np.linalg.pinv(np.column_stack((u * step_x, v * step_y))).tolist()
    east, north = (a * rises[0] + b * rises[1] + c * rises[2] for a, b, c in fit)
    return np.sqrt(east * east + north * north)
