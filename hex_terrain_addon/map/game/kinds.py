"""What a game has besides terrain types and rules: layers, kinds of edge, units and resources."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from ...base.errors import TerrainError
from ...base.limits import MAX_COST, MAX_KINDS
from ...settings.spec import setting
from ..fields import FIELDS, Domain, Field
from ..terrain_types import TerrainType, Where, frozen, plain_name
from .kind_settings import EdgeSettings, LayerSettings, Named, UnitSettings

CANNOT_ENTER = -1.0
_DTYPES: dict[str, type[np.generic]] = {"int": np.int32, "float": np.float32, "bool": np.bool_, "choice": np.int32}
# The names of the map's own arrays and attributes.
_TAKEN = {"q", "r", "col", "row", "x", "y", "z", "terrain", "depth", "tile_x", "tile_y", "river", "river_width", "road"}
_TAKEN |= {"water_level", "settlement", "surface", "value", "cell", "type", "part", "fog", "grid", "coast", "place"}
_TAKEN |= {"blend", "sink"}


# fmt: off
@dataclass(frozen=True)
class Layer(LayerSettings):
    default: float = 0
    choices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"\w[\w -]*", self.name) or len(self.name.encode()) > 50:
            raise TerrainError(f"name must be up to 50 letters, digits, spaces and dashes, not {self.name!r}.")
        if self.name in _TAKEN or self.name in FIELDS:
            raise TerrainError(f"name cannot be '{self.name}', which every map has already.")
        if self.kind == "choice" and not self.choices:
            raise TerrainError("choices must list at least one name.")
        object.__setattr__(self, "default", self.field.check("default", self.default))

    @property
    def field(self) -> Field:
        return Field(self.name, _DTYPES[self.kind], self.default, attribute=f"hex_{self.name}", choices=self.choices)


@dataclass(frozen=True)
class EdgeKind(EdgeSettings):
    @property
    def field(self) -> Field:
        return Field(f"edge:{self.name}", np.uint8, domain=Domain.EDGE, json_key=self.name, shapes_mesh=True)


@dataclass(frozen=True)
class Unit(UnitSettings):
    costs: tuple[float | None, ...] = ()  # by type; a type with none costs what it usually does

    def costs_on(self, types: Sequence[TerrainType]) -> list[float]:
        own = [*self.costs, *[None] * len(types)]
        usual = [kind.cost if kind.passable else CANNOT_ENTER for kind in types]
        return [each if given is None else given for each, given in zip(usual, own, strict=False)]


@dataclass(frozen=True)
class Resource(Named):
    value: float = setting(float, 2.0, "Value", "Added to the worth of its cell", "", low=-MAX_COST, high=MAX_COST)
    density: float = setting(float, 0.05, "Density", "The share of suitable cells that get it", "", low=0, high=1)
    color: str = setting(str, "#e8b020", "Color", "Of its mark on a flat map", "", unit="color")
    terrains: tuple[str, ...] = ()  # the types that it is found on; with none, all land that can be walked on
    where: Where = ()
# fmt: on


USUAL_EDGES = (
    EdgeKind("wall", passable=False, blocks_sight=True),
    EdgeKind("door", cost=1.0, blocks_sight=True, color="#7a5230"),
    EdgeKind("fence", cost=2.0, color="#a07c4c"),
)
USUAL_RESOURCES = (
    Resource("wheat", 2.0, 0.05, "#e8c850", ("grass", "plains", "steppe")),
    Resource("game", 2.0, 0.05, "#9a5b32", ("forest", "jungle", "tundra", "swamp")),
    Resource("iron", 3.0, 0.08, "#55606e", ("rock", "snow")),
    Resource("gold", 4.0, 0.03, "#ff9d1e", ("rock", "desert", "sand")),
)
Kind = TypeVar("Kind", bound=Named)


def usual_units(types: Sequence[TerrainType]) -> tuple[Unit, ...]:
    boat = Unit("boat", river_cost=1.0, costs=tuple(1.0 if kind.water else CANNOT_ENTER for kind in types))
    return boat, Unit("flyer", flies=True, costs=(1.0,) * len(types))


def named(kinds: Sequence[Kind], name: str, what: str) -> Kind:
    found = next((each for each in kinds if plain_name(each.name) == plain_name(str(name))), None)
    if found is None:
        others = f"there are {', '.join(each.name for each in kinds)}" if kinds else "this map has none"
        raise TerrainError(f"There is no {what} '{name}'; {others}.")
    return found


def merged_by_name(own: Sequence[Kind], more: Sequence[Kind], *, replacing: bool = False) -> tuple[Kind, ...]:
    """Return `own` in its order, and then those of `more` whose names are new."""
    by_name = {plain_name(each.name): each for each in own}
    others = {plain_name(each.name): each for each in more}
    return tuple((by_name | others if replacing else by_name | others | by_name).values())


@dataclass(frozen=True)
class Game:
    layers: tuple[Layer, ...] = ()
    edge_kinds: tuple[EdgeKind, ...] = ()
    units: tuple[Unit, ...] = ()
    resources: tuple[Resource, ...] = ()
    is_seamless: bool = False  # the ground was made to join from east to west

    def __post_init__(self) -> None:
        for key in LISTS:
            names = [plain_name(each.name) for each in getattr(self, key)]
            if len(names) > MAX_KINDS:
                raise TerrainError(f"{key} holds at most {MAX_KINDS}.")
            for number, name in enumerate(names):
                if not name or name in names[:number]:
                    raise TerrainError(f"{key}[{number}].name is {'used twice' if name else 'missing'}.")

    @property
    def fields(self) -> dict[str, Field]:
        """Every field that a map of this game can hold, by name."""
        resource = replace(FIELDS["resource"], choices=tuple(each.name for each in self.resources))
        return {**FIELDS, "resource": resource} | _own_fields(self.layers, self.edge_kinds)

    def marks(self, domain: Domain | None = None) -> list[Field]:
        """Return the fields that stand by themselves, with nothing generated beneath them."""
        return [each for each in self.fields.values() if not each.overrides and domain in (None, each.domain)]

    def mark_named(self, name: str, domain: Domain | None = None) -> Field:
        known = {each.name: each for each in self.marks(domain) if each.domain is not Domain.EDGE}
        if name not in known:
            raise TerrainError(f"The field must be one of {', '.join(known)}, not {name!r}.")
        return known[name]

    def including(self, other: "Game", *, replacing: bool = False) -> "Game":
        lists: dict[str, Any] = {
            key: merged_by_name(getattr(self, key), getattr(other, key), replacing=replacing) for key in LISTS
        }
        return replace(self, **lists)

    def retyped(self, old: Sequence[TerrainType], new: Sequence[TerrainType], was: Sequence[int | None]) -> "Game":
        """Return the game for another list of types. `was` has the old index of each new one."""
        names = {old[index].name: kind.name for kind, index in zip(new, was, strict=True) if index is not None}
        units = (
            replace(each, costs=tuple(dict(enumerate(each.costs)).get(-1 if n is None else n) for n in was))
            for each in self.units
        )
        resources = (replace(each, terrains=tuple(names.get(n, n) for n in each.terrains)) for each in self.resources)
        return replace(self, units=tuple(units), resources=tuple(resources))

    @classmethod
    def from_stored(cls, values: Mapping[str, Any]) -> "Game":
        lists: dict[str, Any] = {
            key: tuple(kind.from_stored(frozen(each)) for each in values.get(key, ())) for key, kind in LISTS.items()
        }
        return cls(**lists, is_seamless=values.get("is_seamless", False))


LISTS: dict[str, type[Named]] = {"layers": Layer, "edge_kinds": EdgeKind, "units": Unit, "resources": Resource}


@lru_cache(maxsize=8)
def _own_fields(layers: tuple[Layer, ...], edge_kinds: tuple[EdgeKind, ...]) -> dict[str, Field]:
    return {each.name: each for each in (*(one.field for one in layers), *(one.field for one in edge_kinds))}
