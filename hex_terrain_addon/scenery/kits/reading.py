"""Working out what each model of a kit is: by its shape and colours first, and then by its name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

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
_SLAB = 1.5  # square cell sizes of level top; a hexagon has 2.6


def read_kit(shapes: Sequence[Shape], types: Sequence[TerrainType], corrections: Corrections) -> Kit:
    given = [corrections.get(each.names[0], {}) for each in shapes]
    labels = [own.get("shows") or _label(each, types) for each, own in zip(shapes, given, strict=True)]
    roles = [own.get("role") or role_in(label) for label, own in zip(labels, given, strict=True)]
    fixed = {number for number, own in enumerate(given) if own.get("role")}
    fits = [measure(each.points) for each in shapes]

    base, base_fit = _plainest(shapes, labels, roles, fits, types)
    reader = _Reader(shapes[base], base_fit, types)
    entries = [reader.entry(*each) for each in zip(shapes, labels, roles, fits, strict=True)]
    for number in _loose_parts(entries) - fixed:
        entries[number] = replace(entries[number], role="unused")
    seen = [number for number, each in enumerate(entries) if each.is_tile or each.role == "road"]
    tops = {number: Top.of(shapes[number], entries[number].matrix) for number in seen}

    grounds = Grounds(entries, tops, base, types, fixed)
    sides = Sides(grounds.entries, shapes, tops, grounds.water, fixed)
    rises = [each.rise for each in sides.entries if each.role == "ramp"]
    has_ways = any(each.role in ("road", "river", "coast") for each in sides.entries)
    step = min(rises, default=float(np.clip(base_fit.thickness, 0.15, 0.45)) * has_ways)
    drop = 0.0 if grounds.water is None else max(-float(grounds.water[3]), 0.0)
    palettes = {n: np.vstack((tops[n].ground[:3], np.unique(shapes[n].colors.round(2), axis=0))) for n in grounds.plain}
    kit = Kit(tuple(sides.entries), step, drop, palettes=palettes, base=base, types=tuple(types))
    return replace(kit, road=sides.way("road") or kit.road, river=sides.way("river") or kit.river)


def says_something(name: str, types: Sequence[TerrainType]) -> bool:
    return bool(role_in(name) or type_in(name, types) or subjects_in(name) & _DECORATIONS)


def _label(shape: Shape, types: Sequence[TerrainType]) -> str:
    return next((name for name in shape.names if says_something(name, types)), shape.names[0])


def _plainest(
    shapes: Sequence[Shape],
    labels: Sequence[str],
    roles: Sequence[str],
    fits: Sequence[Fit | None],
    types: Sequence[TerrainType],
) -> tuple[int, Fit]:
    """Return the tile that the others are measured against: bare, even land, and grass if there is any."""
    hexagons = [(number, fit) for number, fit in enumerate(fits) if fit and roles[number] in ("", "ground")]
    if not hexagons:
        raise TerrainError("none of its models is a plain hexagon, with Z up.")

    def faults(hexagon: tuple[int, Fit]) -> tuple[float, ...]:
        number, fit = hexagon
        top = Top.of(shapes[number], fit.matrix)
        named = type_in(labels[number], types)
        red, green, blue, _ = top.ground
        is_water = top.is_water or "water" in named
        is_green = green > max(red, blue)
        words = len(words_in(labels[number]))
        return is_water, not top.is_even, named != ("grass",), top.has_thing, not named, not is_green, words

    return min(hexagons, key=faults)


def _loose_parts(entries: Sequence[Entry]) -> set[int]:
    wholes = [each.name for each in entries if not each.is_tile and each.role in ("building", "wall", "unused")]
    return {
        number
        for number, each in enumerate(entries)
        if each.role == "building" and any(each.name.startswith(w) and is_part_of(each.name, w) for w in wholes)
    }


class _Reader:
    """Compares models with the kit's plainest tile. A tile is ground unless its name or a closer look says not."""

    def __init__(self, shape: Shape, fit: Fit, types: Sequence[TerrainType]) -> None:
        self._fit = fit
        self._types = types
        self._bottom = float(shape.points[:, 2].min())

    def entry(self, shape: Shape, label: str, role: str, fit: Fit | None) -> Entry:
        if not len(shape.points):
            return Entry(shape.names[0], "unused")
        subjects = subjects_in(label)
        is_alike = fit is not None and abs(fit.scale / self._fit.scale - 1) < 0.04
        # A castle or a hill may have six sides too, but it stands on the ground instead of starting where that does.
        starts_alike = abs(shape.points[:, 2].min() - self._bottom) * self._fit.scale < 0.02
        is_named_ground = not role and type_in(label, self._types) and not subjects & {"tree", "hill", "mountain"}
        if fit is not None and ((is_alike and starts_alike) or role in _OF_TILES or is_named_ground):
            if is_alike and (role not in ("", "ground", "filler") or self._has_water(shape, label, fit)):
                fit = self._levelled(fit, role)
            return Entry(shape.names[0], role or "ground", label, fit.matrix, fit.thickness, 2 * APOTHEM)
        if role not in ("road", "crossing", "building", "wall", "decoration"):
            role = "decoration" if role in ("", "ground") and subjects & _DECORATIONS else "unused"
        if role in ("road", "decoration") and starts_alike and self._is_slab(shape):
            role = "unused"
        return self._standing(shape, label, role)

    def _has_water(self, shape: Shape, label: str, fit: Fit) -> bool:
        return "water" in subjects_in(label) or bool(is_blue(Top.of(shape, fit.matrix).sides).any())

    def _is_slab(self, shape: Shape) -> bool:
        """Return whether it is a tile of another outline, such as the square ones that some packs have too."""
        first, second, third = (shape.triangles @ self._fit.matrix[:3, :3].T + self._fit.matrix[:3, 3]).swapaxes(0, 1)
        from_above = np.cross(second - first, third - first)[:, 2] / 2
        is_level_with_the_tile = np.abs(first[:, 2]) < 0.3 * self._fit.thickness
        return bool(from_above[is_level_with_the_tile].clip(0).sum() > _SLAB)

    def _levelled(self, fit: Fit, role: str) -> Fit:
        """Put a tile's underside where the plain tile's is, since its own corners may lie in water or up a slope."""
        if role in ("", "ground") and fit.thickness > self._fit.thickness:
            return fit
        matrix = fit.matrix.copy()
        matrix[2, 3] += fit.thickness - self._fit.thickness
        return Fit(matrix, self._fit.thickness)

    def _standing(self, shape: Shape, label: str, role: str) -> Entry:
        low, high, scale = shape.points.min(axis=0), shape.points.max(axis=0), self._fit.scale
        middle, heading = complex(*(low + high)[:2]) / 2, complex(*self._fit.matrix[:2, 0])
        width = float((high - low)[:2].max() * scale)
        foot = 0.0 if -0.25 * (high - low)[2] < low[2] <= 0 else low[2]  # roots and foundations reach into the ground
        if role in ("wall", "crossing"):  # it is laid along the x axis
            heading = scale / shape.long_axis
            width = float(np.ptp(((shape.points[:, 0] + 1j * shape.points[:, 1]) * heading).real))
            if role == "crossing" and abs(low[2] - self._bottom) * scale < 0.02:
                foot = max(low[2], min(-self._fit.matrix[2, 3] / scale, 0))
        elif role == "road" or abs(middle) * scale < 0.3:
            middle = 0j
        shift = -middle * heading
        matrix = upright(shift.real, shift.imag, -foot * scale, np.array([heading]))[0]
        return Entry(shape.names[0], role, label, matrix, 0.0, width)
