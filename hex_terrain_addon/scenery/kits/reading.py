"""Working out what each model of a kit is: by its shape and colours first, and then by its name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...grid.layout import APOTHEM
from ...map.terrain_types import TerrainType
from ..instances import upright
from .fitting import Fit, measure
from .grounds import Grounds
from .kit import Entry, Kit
from .names import is_part_of, role_in, subjects_in, type_in, words_in
from .shapes import Shape
from .sides import Sides
from .tops import Top, is_blue

Corrections = Mapping[str, Mapping[str, str]]  # by a model's name: its "role", and what it "shows"
_DECORATIONS = {"tree", "forest", "hill", "mountain", "rock", "bush", "cactus", "waterlily", "waterplant", "reeds"}
_OF_TILES = ("ground", "road", "river", "coast", "transition", "ramp", "filler")
_OF_STANDING = ("road", "crossing", "building", "wall", "decoration")
_SLAB = 1.5  # square cell sizes of level top; a hexagon has 2.6


@dataclass(frozen=True, eq=False)
class _Model:
    """What can be said of a model before it is compared with the others."""

    shape: Shape
    label: str
    role: str  # as its name or a correction gives it, or ""
    hexagon: Fit | None


def read_kit(shapes: Sequence[Shape], types: Sequence[TerrainType], corrections: Corrections) -> Kit:
    corrected = [corrections.get(shape.names[0], {}) for shape in shapes]
    models = [_first_look(shape, correction, types) for shape, correction in zip(shapes, corrected, strict=True)]
    fixed = {number for number, correction in enumerate(corrected) if correction.get("role")}

    # Sizes and heights go by one plain tile, so that the models fit together as the artist made them.
    base, base_fit = _plainest(models, types)
    reader = _Reader(shapes[base], base_fit, types)
    entries = [reader.entry(model) for model in models]
    for number in _loose_parts(entries) - fixed:
        entries[number] = replace(entries[number], role="unused")

    # A look at each tile from above tells its ground, and then by which sides its road, river or sea leaves.
    walked_on = [number for number, each in enumerate(entries) if each.is_tile or each.role == "road"]
    tops = {number: Top.of(shapes[number], entries[number].matrix) for number in walked_on}
    grounds = Grounds(entries, tops, base, types, fixed)
    sides = Sides(grounds.entries, shapes, tops, grounds.water, fixed)
    return Kit(
        tuple(sides.entries),
        step=_height_step(sides.entries, base_fit),
        water_drop=0.0 if grounds.water is None else max(-float(grounds.water[3]), 0.0),
        road=sides.way("road") or Kit.road,
        river=sides.way("river") or Kit.river,
        palettes={number: _palette(shapes[number], tops[number]) for number in grounds.plain},
        base=base,
        types=tuple(types),
    )


def _first_look(shape: Shape, correction: Mapping[str, str], types: Sequence[TerrainType]) -> _Model:
    label = correction.get("shows") or _label(shape, types)
    return _Model(shape, label, correction.get("role") or role_in(label), measure(shape.points))


def _height_step(entries: Sequence[Entry], base: Fit) -> float:
    """Return the rise of the lowest ramp. With none, ways still need level ground, and plain tiles need no steps."""
    rises = [each.rise for each in entries if each.role == "ramp"]
    if rises:
        return min(rises)
    has_ways = any(each.role in ("road", "river", "coast") for each in entries)
    return float(np.clip(base.thickness, 0.15, 0.45)) if has_ways else 0.0


def _palette(shape: Shape, top: Top) -> Floats:
    """Return (colours, 3): that of a tile's ground, and then all that it has."""
    return np.vstack((top.ground[:3], np.unique(shape.colors.round(2), axis=0)))


def says_something(name: str, types: Sequence[TerrainType]) -> bool:
    return bool(role_in(name) or type_in(name, types) or subjects_in(name) & _DECORATIONS)


def _label(shape: Shape, types: Sequence[TerrainType]) -> str:
    return next((name for name in shape.names if says_something(name, types)), shape.names[0])


def _plainest(models: Sequence[_Model], types: Sequence[TerrainType]) -> tuple[int, Fit]:
    """Return the tile that the others are measured against: bare, even land, and grass if there is any."""
    hexagons = {
        number: model.hexagon for number, model in enumerate(models) if model.hexagon and model.role in ("", "ground")
    }
    if not hexagons:
        raise TerrainError("none of its models is a plain hexagon, with Z up.")

    def faults(number: int) -> tuple[float, ...]:
        """The worst comes first."""
        model = models[number]
        top = Top.of(model.shape, hexagons[number].matrix)
        named = type_in(model.label, types)
        red, green, blue, _ = top.ground
        is_water = top.is_water or "water" in named
        is_green = green > max(red, blue)
        words = len(words_in(model.label))
        return is_water, not top.is_even, named != ("grass",), top.has_thing, not named, not is_green, words

    best = min(hexagons, key=faults)
    return best, hexagons[best]


def _loose_parts(entries: Sequence[Entry]) -> set[int]:
    """Return the buildings that are named as a part of another model, such as a windmill's sails."""
    wholes = [each.name for each in entries if not each.is_tile and each.role in ("building", "wall", "unused")]

    def is_part(name: str) -> bool:
        return any(is_part_of(name, whole) for whole in wholes if name.startswith(whole))

    return {number for number, each in enumerate(entries) if each.role == "building" and is_part(each.name)}


class _Reader:
    """Compares models with the kit's plainest tile. A tile is ground unless its name or a closer look says not."""

    def __init__(self, shape: Shape, fit: Fit, types: Sequence[TerrainType]) -> None:
        self._fit = fit
        self._types = types
        self._bottom = float(shape.points[:, 2].min())

    def entry(self, model: _Model) -> Entry:
        if not len(model.shape.points):
            return Entry(model.shape.names[0], "unused")
        if model.hexagon and self._is_tile(model, model.hexagon):
            return self._tile(model, model.hexagon)
        return self._standing(model.shape, model.label, self._role_of_standing(model))

    def _is_as_wide(self, hexagon: Fit) -> bool:
        return abs(hexagon.scale / self._fit.scale - 1) < 0.04

    def _starts_alike(self, shape: Shape) -> bool:
        return bool(abs(shape.points[:, 2].min() - self._bottom) * self._fit.scale < 0.02)

    def _is_tile(self, model: _Model, hexagon: Fit) -> bool:
        # A castle or a hill may have six sides too, but it stands on the ground instead of starting where that does.
        if self._is_as_wide(hexagon) and self._starts_alike(model.shape):
            return True
        if model.role:
            return model.role in _OF_TILES
        is_a_thing = subjects_in(model.label) & {"tree", "hill", "mountain"}
        return bool(type_in(model.label, self._types)) and not is_a_thing

    def _tile(self, model: _Model, hexagon: Fit) -> Entry:
        role = model.role or "ground"
        if self._is_as_wide(hexagon):
            is_plain = role in ("ground", "filler") and not self._has_water(model.shape, model.label, hexagon)
            hexagon = hexagon if is_plain else self._levelled(hexagon, role)
        return Entry(model.shape.names[0], role, model.label, hexagon.matrix, hexagon.thickness, 2 * APOTHEM)

    def _role_of_standing(self, model: _Model) -> str:
        role = model.role
        if role in ("", "ground") and subjects_in(model.label) & _DECORATIONS:
            role = "decoration"
        if role in ("road", "decoration") and self._starts_alike(model.shape) and self._is_slab(model.shape):
            return "unused"
        return role if role in _OF_STANDING else "unused"

    def _has_water(self, shape: Shape, label: str, fit: Fit) -> bool:
        return "water" in subjects_in(label) or bool(is_blue(Top.of(shape, fit.matrix).sides).any())

    def _is_slab(self, shape: Shape) -> bool:
        """Return whether it is a tile of another outline, such as the square ones that some packs have too."""
        triangles = shape.triangles @ self._fit.matrix[:3, :3].T + self._fit.matrix[:3, 3]
        first, second, third = triangles.swapaxes(0, 1)
        from_above = np.cross(second - first, third - first)[:, 2] / 2
        is_level_with_the_tile = np.abs(first[:, 2]) < 0.3 * self._fit.thickness
        return bool(from_above[is_level_with_the_tile].clip(0).sum() > _SLAB)

    def _levelled(self, fit: Fit, role: str) -> Fit:
        """Put a tile's underside where the plain tile's is, since its own corners may lie in water or up a slope."""
        if role == "ground" and fit.thickness > self._fit.thickness:
            return fit
        matrix = fit.matrix.copy()
        matrix[2, 3] += fit.thickness - self._fit.thickness
        return Fit(matrix, self._fit.thickness)

    def _standing(self, shape: Shape, label: str, role: str) -> Entry:
        """Stand a model that is no tile on the middle of a cell. Places and headings on the ground are complex."""
        scale = self._fit.scale
        low = shape.points.min(axis=0)
        high = shape.points.max(axis=0)
        middle = complex(*(low + high)[:2]) / 2
        if role in ("wall", "crossing"):  # it is laid along the x axis
            heading = scale / shape.long_axis
            from_above = shape.points[:, 0] + 1j * shape.points[:, 1]
            width = float(np.ptp((from_above * heading).real))
        else:
            heading = complex(*self._fit.matrix[:2, 0])
            width = float((high - low)[:2].max() * scale)
            if role == "road" or abs(middle) * scale < 0.3:  # the artist put it there on purpose
                middle = 0j
        shift = -middle * heading
        matrix = upright(shift.real, shift.imag, -self._foot(shape, role) * scale, np.array([heading]))[0]
        return Entry(shape.names[0], role, label, matrix, 0.0, width)

    def _foot(self, shape: Shape, role: str) -> float:
        """Return the height, in the model's own space, at which it meets the ground."""
        heights = shape.points[:, 2]
        lowest = heights.min()
        if role == "crossing" and self._starts_alike(shape):  # its piers stand in the river
            top_of_a_tile = -self._fit.matrix[2, 3] / self._fit.scale
            return max(lowest, min(top_of_a_tile, 0))
        has_roots = -0.25 * np.ptp(heights) < lowest <= 0  # or foundations, which reach into the ground
        return 0.0 if has_roots else lowest
