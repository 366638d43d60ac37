"""Kinds of ground."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..base.errors import TerrainError
from ..base.limits import MAX_COST
from ..settings.spec import Checked, setting, specs_of
from ..settings.targets import WARBAND_TYPES
from .rules import COST_RANGE

UNPAINTED = -1
WHERE_TESTS = ("altitude", "slope", "temperature", "moisture", "water", "rugged", "patches")
Where = tuple[tuple[str, float, float], ...]  # each test's name, and the least and the most that pass it
TEXTURES = ("color_texture", "normal_texture", "roughness_texture")


# fmt: off
@dataclass(frozen=True)
class TerrainType(Checked):
    name: str = setting(str, "", "Name", "What the type is called, here and in exported files", "")
    color: str = setting(str, "#808080", "Color", "Of its cells, unless it has a material", "", unit="color")
    cost: float = setting(float, 1.0, "Cost", "What it costs to walk into a cell of this type", "", **COST_RANGE)
    passable: bool = setting(bool, True, "Passable", "Whether a path can enter it, off a road", "")
    blocks_sight: bool = setting(bool, False, "Blocks Sight", "Whether it hides the cells behind it", "")
    water: bool = setting(bool, False, "Water", "It is not land, and what is on it floats at sea level", "")
    value: float = setting(
        float, 1.0, "Value", "What a cell of it is worth to a player who starts near it", "",
        low=-MAX_COST, high=MAX_COST, slider_high=10)
    by_hand: bool = setting(bool, False, "Only by Hand", "A ruleset does not place it on a new map", "")
    material: str = setting(str, "", "Material", "A material of your own, to use instead of the color", "")
    color_texture: str = setting(
        str, "", "Color Texture", "A picture to repeat over it, under its outlines and cliffs", "", unit="path")
    normal_texture: str = setting(str, "", "Normal Texture", "A normal map to repeat over it", "", unit="path")
    roughness_texture: str = setting(str, "", "Roughness Texture", "A roughness map to repeat over it", "", unit="path")
    scenery: str = setting(
        str, "", "Collection", "A collection of your own to scatter on it, instead of the built-in scenery", "")
    density: float = setting(
        float, 0.0, "Density", "Pieces of scenery on each cell, on average", "", low=0, high=100, slider_high=12)
    fits_cell: bool = setting(
        bool, True, "Fit to Cell", "Scale your own models to suit the cells, if they are far too large or small", "")
    size: float = setting(
        float, 1.0, "Size", "Scale of its scenery on a cell of size 1", "", low=0.001, high=1000, slider_high=3)
    random_size: float = setting(
        float, 0.3, "Random Size", "How much larger or smaller a piece may be", "", low=0, high=0.95, unit="factor")
    random_turn: float = setting(
        float, 180.0, "Random Turn (°)", "How far a piece may be turned either way", "", low=0, high=180)
    warband: str = setting(
        str, "auto", "In Warband", "The terrain type that it becomes in Mount & Blade Warband", "",
        choices={"auto": "By its name, or by how it plays"} | {name.replace("_", "-"): "" for name in WARBAND_TYPES},
        choice_labels={name.replace("_", "-"): name.replace("_", " ").title() for name in WARBAND_TYPES})
    stands_for: tuple[str, ...] = ()  # the default types whose cells it gets when a map is generated
    where: Where = ()
    rank: int = 0  # a type of a higher rank is placed later, wherever it stands in the list
    own_fields: str = field(default="", repr=False)  # those that a user added to it in map JSON

    @property
    def textures(self) -> tuple[str, ...]:
        return tuple(getattr(self, name) for name in TEXTURES)
# fmt: on


TYPE_SPECS = specs_of(TerrainType)


_VALUES = {"deep water": 0, "grass": 2, "forest": 2, "snow": 0, "plains": 2, "desert": 0.5, "swamp": 0.5}


def _default(name: str, color: str, **values: object) -> TerrainType:
    return TerrainType(name, color, stands_for=(name,), value=_VALUES.get(name, 1)).changed(values)


DEFAULT_TYPES = (
    _default("deep water", "#255f94", passable=False, water=True),
    _default("water", "#55b0c0", passable=False, water=True),
    _default("sand", "#e0cc96", density=0.15),
    _default("grass", "#8db255", density=0.4),
    _default("forest", "#4d8348", cost=2.0, blocks_sight=True, density=5.0),
    _default("rock", "#9a9388", cost=3.0, density=0.5),
    _default("snow", "#f1f4f6", cost=3.0, density=0.1),
)
# A map gets these as well once it has biomes.
BIOME_TYPES = (
    _default("plains", "#93b458", density=0.45),
    _default("steppe", "#c2bb66", density=0.4),
    _default("desert", "#e5bd78", cost=2.0, density=0.3),
    _default("jungle", "#35834a", cost=3.0, blocks_sight=True, density=5.0),
    _default("swamp", "#5f8562", cost=3.0, density=3.0),
    _default("tundra", "#a9b59c", density=0.6),
)
# A map gets these once real maps show them. Nothing generates them.
PEOPLED_TYPES = (
    TerrainType("farmland", "#c9a963", value=3, by_hand=True),
    TerrainType("built-up", "#b9a59b", blocks_sight=True, by_hand=True, density=4.0, random_turn=10.0),
)
ALL_TYPES = DEFAULT_TYPES + BIOME_TYPES
DEEP_WATER, WATER, SAND, GRASS, FOREST, ROCK, SNOW, PLAINS, STEPPE, DESERT, JUNGLE, SWAMP, TUNDRA = range(13)


def type_from(fields: Mapping[str, Any]) -> TerrainType:
    """Make a type from stored fields. One with a default type's name stands for it and takes after it by default."""
    like = next((kind for kind in ALL_TYPES if kind.name == plain_name(fields["name"])), TerrainType())
    roles = tuple(fields.get("stands_for", like.stands_for))
    density = next((kind.density for kind in ALL_TYPES if kind.name in roles[:1]), 0.0)
    # Before release 0.8, Size was the way to make one's own models suit the cells.
    fits_cell = not fields.get("scenery") or fields.get("size", 1) == 1
    usual = {"water": like.water, "density": density, "value": like.value, "fits_cell": fits_cell}
    return TerrainType.from_stored(usual | frozen(fields) | {"stands_for": roles})


def frozen(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return stored fields with their lists as tuples."""

    def as_tuple(value: object) -> object:
        return tuple(map(as_tuple, value)) if isinstance(value, list) else value

    return {name: as_tuple(value) for name, value in fields.items()}


def plain_name(name: str) -> str:
    """Return the form in which names are compared."""
    return re.sub(r"[\s_,=-]+", " ", name.lower()).strip()


def index_of_type(types: Sequence[TerrainType], name: str) -> int:
    names = [plain_name(kind.name) for kind in types]
    if (name := plain_name(str(name))) not in names:
        raise TerrainError(f"There is no terrain type '{name}'; there are {', '.join(names)}.")
    return names.index(name)


def stand_ins(types: Sequence[TerrainType]) -> list[int]:
    """Return the index of the type that stands for each of ALL_TYPES, or UNPAINTED."""
    index = {name: index for index, kind in reversed(list(enumerate(types))) for name in kind.stands_for}
    return [index.get(kind.name, UNPAINTED) for kind in ALL_TYPES]
