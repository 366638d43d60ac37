"""The colours of ground and water at one point. Blender's shader nodes and the baked textures both come from here.

Colours are linear, lengths are in cell sizes, and a switch is 0 or 1.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from math import cos, pi, sin
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from ...base.colors import linear_of
from ...grid.layout import APOTHEM

Constant = float | tuple[float, ...]


class Value(Protocol):
    """A number or a colour that differs from point to point."""

    @property
    def is_zero(self) -> bool:
        """Whether it is known to be 0 at every point, so that what it would bring in need not be worked out."""

    def __add__(self, other: Self | Constant) -> Self: ...
    def __sub__(self, other: Self | Constant) -> Self: ...
    def __mul__(self, other: Self | Constant) -> Self: ...
    def absolute(self) -> Self: ...
    def root(self) -> Self: ...
    def at_least(self, other: Self | Constant) -> Self: ...
    def at_most(self, other: Self | Constant) -> Self: ...
    def mixed(self, first: Self | Constant, second: Self | Constant) -> Self: ...

    def mapped(
        self, start: tuple[Self | Constant, Self | Constant], end: tuple[Self | Constant, Self | Constant] = (0, 1)
    ) -> Self: ...

    def eased(
        self, start: tuple[Self | Constant, Self | Constant], end: tuple[Self | Constant, Self | Constant] = (0, 1)
    ) -> Self: ...


V = TypeVar("V", bound=Value)
# Takes an x, a y and a number of finer octaves. It gives values around 0, mostly within 0.25 of it.
Noise = Callable[[V, V, int], V]


class Dial(NamedTuple):
    """An input that a user can set on each type's material."""

    default: float | str
    help: str = ""


DIALS = {
    "Color": Dial("#000000"),
    "Outline Width": Dial(0.065, "As a share of the way to the cell's centre"),
    "Outline Strength": Dial(0.42, "How much darker an outline is"),
    "Variation": Dial(0.14, "How much the colour varies, between cells and within them"),
    "Cliffs": Dial(0.92, "How much rock shows on steep ground"),
    "Cliff Color": Dial("#b09a7c"),
    "Cliff Slope": Dial(0.42, "From 0 for level ground to 1 for a wall: where rock begins"),
    "Shores": Dial(1.0, "How much beaches, foam and the colour of the depths show"),
    "Blends": Dial(1.0, "How much the types beside a cell show along its border"),
}
WATER_OUTLINE = 0.14
_FOAM, _LAGOON, _BEACH, _WET_SAND, _ABYSS, _SHALLOWS, _BANK = map(
    linear_of, ("#f4fbfa", "#74d6cc", "#e9d8a6", "#c9b888", "#1b5a94", "#58ccd4", "#b9a678")
)
_WATER_ALPHAS = 0.72, 0.3, 0.85  # of deep water, of the shallows and of foam
_WAVES = (0.2, 0.03), (0.46, 0.022)  # how far from the land each band lies, and half its width
_DEEP_SHADE = 0.42  # of the water's colour, where it is deepest


@dataclass(frozen=True)
class CellPoint(Generic[V]):
    """A point on a regular, pointy grid of size one."""

    x: V
    y: V
    noise_at: Noise[V]

    def noise(self, scale: float, octaves: int = 1) -> V:
        return self.noise_at(self.x * scale, self.y * scale, octaves)


@dataclass(frozen=True)
class GroundPoint(Generic[V]):
    place: CellPoint[V]
    height: V  # in Blender's units
    steepness: V  # 0 on level ground and 1 on a wall
    depth: V  # under the water; negative above it
    is_wet: V  # its cell is
    inset: V
    chance: V  # from 0 to 1, the same all over a cell
    blend_color: V  # of the type that reaches into the cell
    blend_distance: V  # to the sides that it comes by


@dataclass(frozen=True)
class Water(Generic[V]):
    place: CellPoint[V]
    shallowness: V  # from 0 to 1
    from_land: V
    at_walls: V  # it ends at upright walls
    is_open: V  # it lies over a wet cell


def _not(switch: V) -> V:
    return switch * -1 + 1


def inset_of(x: V, y: V) -> V:
    """Return 0 on a cell's border and 1 at its centre, from which x and y are measured."""
    across = x.absolute() * (1 / APOTHEM)
    return _not(across.at_least(across * 0.5 + y.absolute()))


def side_distance(x: V, y: V, is_unset: Callable[[int], V]) -> V:
    """Return the distance to the nearest of a cell's sides that are set, or at least 3 if none is."""
    squares = []
    for side in range(6):
        east, north = cos(side * pi / 3), sin(side * pi / 3)
        ahead = x * east + y * north - APOTHEM
        aside = ((y * east - x * north).absolute() - 0.5).at_least(0)
        squares.append(ahead * ahead + aside * aside + is_unset(side) * 9)
    return reduce(lambda least, each: least.at_most(each), squares).root()


def ground_color(ground: GroundPoint[V], dials: Mapping[str, V]) -> V:
    depth = ground.depth
    steepness = ground.steepness
    fine = ground.place.noise(3.1)
    reach = (ground.blend_distance - fine * 0.5).eased((0.1, 0.2), (1, 0)) * dials["Blends"]
    color = _mottled(reach.mixed(dials["Color"], ground.blend_color), ground, fine, dials["Variation"])
    is_level = steepness.mapped((0.75, 0.9), (1, 0)) * dials["Shores"]
    color = ((depth + fine * 0.1).eased((-0.15, -0.1)) * is_level * _not(ground.is_wet)).mixed(color, _BEACH)
    on_cliff = (steepness + fine * 0.25 - dials["Cliff Slope"]).eased((0, 0.14)) * dials["Cliffs"]
    if not on_cliff.is_zero:
        color = on_cliff.mixed(color, dials["Cliff Color"] * _strata(ground))
    color = is_level.mixed(color, _by_the_water(color, depth, ground.is_wet, fine))
    shows = depth.mapped((-0.1, 0), (1, 0)).at_least(_not(dials["Shores"])) * steepness.mapped((0.45, 0.75), (1, 0))
    return outlined(color, ground.inset, dials["Outline Width"], dials["Outline Strength"] * shows)


def outlined(color: V, inset: V, width: V, strength: V) -> V:
    return color * _not(inset.mapped((width * 0.4, width), (strength, 0)))


def _mottled(color: V, ground: GroundPoint[V], fine: V, variation: V) -> V:
    """Vary the colour from cell to cell, in broad warm and cool patches, and in small tufts."""
    tufts = (fine + ground.place.noise(9, 0) * 0.5).eased((0.02, 0.1))
    brightness = ((ground.chance - 0.5) * 0.9 - tufts * 0.7 + 0.2) * variation + 1
    warmth = (ground.place.noise(0.45) * variation * 12 + 0.5).mapped((0, 1))
    return color * warmth.mixed((0.88, 0.98, 1.04), (1.12, 1.02, 0.94)) * brightness


def _strata(ground: GroundPoint[V]) -> V:
    layer = (ground.height + ground.place.noise(0.7, 0) * 0.35) * 4.5
    return ground.place.noise_at(layer, layer * 0.3, 1).eased((-0.14, 0.14), (0.72, 1.2))


def _by_the_water(color: V, depth: V, is_wet: V, fine: V) -> V:
    """Add wet sand, foam along the shoreline, and a floor that is pale in the shallows and dark in the depths."""
    is_dry = _not(is_wet)
    color = (depth.eased((-0.04, -0.015)) * is_dry * 0.8).mixed(color, _WET_SAND)
    pale = (depth.eased((0, 0.08)) * is_dry).at_least(depth.eased((0.12, 0.6), (0.9, 0)) * is_wet)
    color = (depth.mapped((0.35, 2.2), (0, 0.8)) * is_wet).mixed(pale.mixed(color, _LAGOON), _ABYSS)
    foam = depth.eased((-0.008, 0)) * (depth + fine * 0.08).eased((0.025, 0.04), (1, 0)) * is_dry
    return foam.mixed(color, _FOAM)


def deepened(color: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(each * _DEEP_SHADE ** (1.4 - each) for each in color)


def water_color(water: Water[V], deep: V) -> tuple[V, V]:
    """Return a colour and an alpha: pale and clear over the shallows, with ripples and with waves along the shore."""
    place = water.place
    bend = water.place.noise(1.5)
    foam = (water.from_land + bend * 0.12).eased((0.07, 0.12), (1, 0)) * water.at_walls
    for number, (distance, half) in enumerate(_WAVES):
        band = (water.from_land + bend * 0.22 - distance).absolute().eased((half / 2, half * 1.5), (1, 0))
        if band.is_zero:
            continue
        dashes = place.noise_at(place.x * 1.3 + 9.0 * number, place.y * 1.3 + 4, 1).eased((-0.04, 0.06))
        foam = foam.at_least(band * dashes * water.is_open * (0.6 - 0.2 * number))
    foam = foam.at_least(_ripples(place, 1.1) * 0.07)
    paleness = water.shallowness * water.shallowness
    alpha = foam.mapped((0, 1), (paleness.mapped((0, 1), _WATER_ALPHAS[:2]), _WATER_ALPHAS[2]))
    return foam.mixed(paleness.mixed(deep, _SHALLOWS), _FOAM), alpha


def river_color(place: CellPoint[V], across: V, gone: V, steepness: V, own: V) -> tuple[V, V]:
    """Return a colour and an alpha: the sea's colours between earthen banks, and white where it falls."""
    fine = place.noise(5)
    outwards = across.absolute() + fine * 0.2
    white = ((steepness + fine * 0.4).eased((0.16, 0.4)) * 0.9).at_least(_ripples(place, 2.2) * 0.15)
    color = (white * outwards.eased((0.62, 0.7), (1, 0.2))).mixed(
        outwards.eased((0.1, 0.7)).mixed(own, _SHALLOWS), _FOAM
    )
    color = (outwards.eased((0.72, 0.8)) * gone.mapped((0, 0.1), (1, 0))).mixed(color, _BANK)
    return color, outwards.eased((0.88, 1), (1, 0)) * gone.eased((0, 0.8), (1, 0))


def _ripples(place: CellPoint[V], scale: float) -> V:
    return place.noise_at(place.x * scale, place.y * (1.8 * scale), 1).absolute().eased((0, 0.022), (1, 0))
