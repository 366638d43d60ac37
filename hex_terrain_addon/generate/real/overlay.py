"""The files' features on a map's cells: which of them suit its scale, and where they lie."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points
from ...base.errors import TerrainError
from ...earth.features import TO_GEOJSON, Features
from ...earth.georeference import Georeference, box_around, lattice_over, spelled_degrees
from ...earth.systems import DEGREES, converted, near
from ...earth.tags import LINES, Kind
from ...grid.cells import NO_CELL
from ...grid.layout import Bounds
from ..land import Land
from .tracing import ring_areas, shares_inside, steps_along

# The most of the land under the files that each kind of line may cross, before its lesser classes are left out.
_MOST_CROSSED = {Kind.RIVER: 0.25, Kind.ROAD: 0.3, Kind.RAIL: 0.2}
_TO_THE_VALLEY, _TO_THE_SHORE = 1.0, 1.6  # in cell sizes: how much further off a better cell may lie
_FAR_OFF = 20.0  # degrees outside the map; a projection may mean nothing beyond
_WORDS = {
    **{Kind.RIVER: "rivers", Kind.ROAD: "roads", Kind.RAIL: "railways", Kind.LAKE: "lakes", Kind.WOOD: "woods"},
    **{Kind.FARMLAND: "fields", Kind.BUILT_UP: "built-up areas", Kind.SWAMP: "wetlands", Kind.ICE: "glaciers"},
}
_LEAST_AREA = 0.3  # in square cell sizes, of which a cell has 2.6
_MOST_NAMED = 4  # of the unknown tags


class Parts(NamedTuple):
    """Those near the map. `points` and `part` are (P,), and the rest are by part, near or not."""

    points: Points
    part: Ints
    kinds: Ints
    ranks: Ints
    is_hole: Mask


class Crossings(NamedTuple):
    """Of lines, from cell to cell. All are (S,)."""

    start: Ints
    end: Ints
    part: Ints


class Town(NamedTuple):
    name: str
    cell: int


class Overlay:
    def __init__(self, files: Sequence[Features], land: Land) -> None:
        assert land.ground.place is not None
        self._files = files
        self._place = land.ground.place
        self._land = land
        self.cells = land.cells
        self._unit = land.site.unit
        self.is_wet = land.bare_map.is_wet  # which changes once the real lakes are there
        self.steps = cache(self._steps)
        self.shares = cache(self._shares)
        self._crowded = Counter[Kind]()

    @cached_property
    def parts(self) -> Parts:
        placed = [_on_map(each, self._place, self._land.site.frame) for each in self._files]
        firsts = np.cumsum([0, *(len(each.sizes) for each in self._files)])
        points = np.concatenate([points for points, _ in placed])
        part = np.concatenate([part + first for (_, part), first in zip(placed, firsts, strict=False)])
        kinds, ranks, is_hole = (
            np.concatenate([getattr(f, n) for f in self._files]) for n in ("kinds", "ranks", "is_hole")
        )
        return Parts(points, part, kinds, ranks, is_hole > 0)

    def has(self, kind: Kind) -> bool:
        """Return whether any of that kind lies on the map or near it."""
        return bool((self.parts.kinds[self.parts.part] == kind).any())

    def _of_kind(self, kind: Kind) -> tuple[Points, Ints]:
        is_own = self.parts.kinds[self.parts.part] == kind
        return self.parts.points[is_own], self.parts.part[is_own]

    def _shares(self, kind: Kind) -> Floats:
        return shares_inside(*self._of_kind(kind), self.parts.is_hole, self.cells, self._unit)

    def _steps(self, kind: Kind) -> Crossings:
        """Take class after class, while the land has room. Rivers keep to valleys, and roads to dry land."""
        if kind == Kind.RIVER:
            cost = np.maximum(self._land.ground.height, self._land.ground.scale.sea_level)
            pull = _TO_THE_VALLEY
        else:
            cost = self.is_wet.astype(np.float32)
            pull = _TO_THE_SHORE
        points, part = self._of_kind(kind)
        ranks = self.parts.ranks[part]
        is_crossed = np.zeros(len(self.cells) + 1, bool)
        kept: list[Ints] = [np.zeros((3, 0), np.intp)]
        for rank in np.flatnonzero(np.bincount(ranks)).tolist():
            steps = np.array(
                steps_along(points[ranks == rank], part[ranks == rank], self.cells, self._unit, cost, pull)
            )
            is_first = not is_crossed[:-1].any()
            is_crossed[steps[:2]] = True
            if not is_first and is_crossed[:-1].sum() > _MOST_CROSSED[kind] * self._mapped_land:
                self._crowded[kind] = self._count(points[ranks >= rank], part[ranks >= rank])
                break
            kept.append(steps)
        return Crossings(*np.concatenate(kept, axis=1))

    @cached_property
    def _mapped_land(self) -> int:
        """How many cells of land lie in the box that the features fill, which may be a small part of the map."""
        box = box_around(self.parts.points.real, self.parts.points.imag)
        x, y = self._unit.to_world(self.cells.q, self.cells.r)
        return int(
            np.sum(~self.is_wet & (x > box.west - 1) & (x < box.east + 1) & (y > box.south - 1) & (y < box.north + 1))
        )

    def _cells_under(self, points: Points) -> Ints:
        box = self._land.site.frame
        x = points.real.clip(box.west - 2, box.east + 2)
        y = points.imag.clip(box.south - 2, box.north + 2)
        return self.cells.index_of(*self._unit.to_cell(x, y))

    def _count(self, points: Points, part: Ints) -> int:
        """Count the lines and the areas that have a point on the map."""
        return int(
            np.count_nonzero(np.bincount(part[(self._cells_under(points) != NO_CELL) & ~self.parts.is_hole[part]]))
        )

    @cached_property
    def towns(self) -> list[Town]:
        """Those on the map, with the largest first."""
        points, part = self._of_kind(Kind.TOWN)
        facts = [town for each in self._files for town in each.towns]
        number = np.cumsum(self.parts.kinds == Kind.TOWN)[part] - 1
        found = zip(number.tolist(), self.parts.ranks[part].tolist(), self._cells_under(points).tolist(), strict=True)
        in_order = sorted(found, key=lambda town: (town[1], -facts[town[0]][1]))
        return [Town(facts[each][0], cell) for each, _, cell in in_order if cell != NO_CELL]

    def note(self, settled: int) -> str:
        """Say what was used and what was left out. `settled` is how many of the towns had room."""
        used = []
        left_out = []
        for kind, words in _WORDS.items():
            if not (count := self._count(*self._of_kind(kind))):
                continue
            if kind in LINES:
                self.steps(kind)
                dropped = self._crowded[kind]
                why = f"lesser {words}"
            else:
                points, part = self._of_kind(kind)
                is_tiny = np.abs(ring_areas(points, part))[part] < _LEAST_AREA
                dropped = self._count(points[is_tiny], part[is_tiny])
                why = f"tiny {words}"
            used += [f"{words} ({count - dropped:,})"] if count > dropped else []
            left_out += [f"{why} ({dropped:,})"] if dropped else []
        used += [f"towns ({settled:,})"] if settled else []
        left_out += [f"smaller towns ({len(self.towns) - settled:,})"] if len(self.towns) > settled else []
        unused = sum((Counter(dict(each.unused)) for each in self._files), Counter[str]())
        left_out += [f"{what} ({count:,})" for what, count in unused.most_common(_MOST_NAMED)]
        others = sum(count for _, count in unused.most_common()[_MOST_NAMED:])
        left_out += [f"others ({others:,})"] if others else []
        return f"Features used: {', '.join(used) or 'none'}. Left out: {', '.join(left_out) or 'none'}."


def _box_in(file: Features, place: Georeference, frame: Bounds) -> Bounds:
    """Return the box around the frame, in the file's system."""
    if file.system != place.system:
        file.system.check_convertible(f"'{file.name}'", TO_GEOJSON)
        place.system.check_convertible("the heightmap")
    return box_around(*converted(*place.to_system(*lattice_over(frame)), place.system, file.system))


def _on_map(file: Features, place: Georeference, frame: Bounds) -> tuple[Points, Ints]:
    """Return the points of the parts that may touch the map, in cell sizes, and the part of each."""
    box = _box_in(file, place, frame)
    part = np.repeat(np.arange(len(file.sizes)), file.sizes)
    if not len(part):
        return np.zeros(0, complex), part
    x, y = file.points.T
    starts = np.cumsum(file.sizes) - file.sizes
    if file.system.method == DEGREES:
        x = x + (near(x[starts], box.center[0]) - x[starts])[part]
    is_near = (np.maximum.reduceat(x, starts) >= box.west) & (np.minimum.reduceat(x, starts) <= box.east)
    is_near &= (np.maximum.reduceat(y, starts) >= box.south) & (np.minimum.reduceat(y, starts) <= box.north)
    x = x[is_near[part]]
    y = y[is_near[part]]
    part = part[is_near[part]]
    if file.system.method == DEGREES:
        x = x.clip(box.west - _FAR_OFF, box.east + _FAR_OFF)
        y = y.clip(box.south - _FAR_OFF, box.north + _FAR_OFF)
    x, y = place.from_own_system(*converted(x, y, file.system, place.system))
    is_finite = np.isfinite(x + y)
    return (x + 1j * y)[is_finite], part[is_finite]


def check_overlap(files: Sequence[Features], place: Georeference, shape: tuple[int, ...]) -> None:
    """Refuse a file that lies elsewhere than the whole heightmap, which has this place and shape."""
    whole = Bounds(0, 0, shape[1], shape[0])
    for file in files:
        if not len(file.sizes):
            raise TerrainError(
                f"'{file.name}' holds no lakes, rivers, roads, woods or towns, as OpenStreetMap's tags or Natural "
                "Earth's featurecla name them."
            )
        own = box_around(*file.points.T)
        box = _box_in(file, place, whole)
        surrounds = own.west < box.east and box.west < own.east and own.south < box.north and box.south < own.north
        if not (surrounds or len(_on_map(file, place, whole)[1])):
            where = (
                f", whose west, south, east and north are {spelled_degrees(place, whole)}" * place.system.is_convertible
            )
            raise TerrainError(f"'{file.name}' does not overlap the heightmap{where}.")
