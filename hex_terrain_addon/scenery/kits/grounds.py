"""Finding a kit's plain tiles, and which of them each other tile has as its ground."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.colors import shades_of
from ...map.terrain_types import ALL_TYPES, TerrainType
from .kit import Entry
from .names import type_in, words_in
from .tops import DIFFERENT, Top, bits_of, colors_apart, is_blue

_TOLD_BY_COLOR = ("grass", "sand", "rock", "snow", "water")
_LOW = 0.2  # in cell sizes: tufts and pebbles are lower, and trees higher
_DEEPER = 0.02  # in cell sizes: water lies at least this far under its shore


class Grounds:
    """`entries` have their grounds, and labels that say what type they show. `water` is a sample of the open sea."""

    def __init__(
        self,
        entries: Sequence[Entry],
        tops: Mapping[int, Top],
        base: int,
        types: Sequence[TerrainType],
        fixed: Collection[int],
    ) -> None:
        self.entries = list(entries)
        self._tops = tops
        self._base = base
        self._types = types
        grounds = [number for number in tops if entries[number].role == "ground"]
        even = [number for number in grounds if tops[number].is_even and not self._slopes(number)]
        self.plain = list(dict.fromkeys([base, *(number for number in even if not tops[number].has_thing)]))
        for number in self.plain:
            self._name_plain(number, is_fixed=number in fixed)
        waters = [number for number in (*self.plain, *even) if self._is_water(number)]
        self.water = min((tops[number].ground for number in waters), key=lambda each: each[3], default=None)
        # A type whose only tiles have things on them still has a ground of its own.
        for number in even:
            if colors_apart(self._colors(), tops[number].ground).min() > DIFFERENT:
                self.plain.append(number)
        for number in tops:
            self._find_ground(number)
        for number in (each for each in grounds if each != base and each not in fixed):
            self._look_closer(number)
        if self.water is not None:
            for number in dict.fromkeys(waters):
                self._lower(number, float(self.water[3]))

    def _lower(self, number: int, level: float) -> None:
        """Put a water tile's surface at the sea's one level. A kit's may differ, which would leave steps."""
        entry = self.entries[number]
        matrix = entry.matrix.copy()
        matrix[2, 3] += level - entry.top
        self.entries[number] = replace(entry, matrix=matrix, top=level, thickness=entry.thickness + entry.top - level)

    def _slopes(self, number: int) -> bool:
        return bool(np.ptp(np.nan_to_num(self._tops[number].sides[:, 3])) > 0.15)

    def _named(self, number: int) -> tuple[str, ...]:
        return type_in(self.entries[number].label, self._types)

    def _is_water(self, number: int) -> bool:
        return "water" in self._named(number)

    def _colors(self) -> Floats:
        return np.array([self._tops[number].ground for number in self.plain])

    def _name_plain(self, number: int, *, is_fixed: bool) -> None:
        """Give a plain tile the type that it looks like, if its name has none. A bare forest floor is grass."""
        entry = self.entries[number]
        taken = {self._named(each) for each in self.plain}
        named = self._named(number)
        is_bare_forest = named == ("forest",) and ("grass",) not in taken and not self._tops[number].has_thing
        if (named and not is_bare_forest) or (is_fixed and named):
            return
        usual = [each for each in ALL_TYPES if each.name in _TOLD_BY_COLOR]
        color = self._tops[number].ground
        likest = min(usual, key=lambda kind: float(colors_apart(np.array(shades_of(kind.color)), color))).name
        is_like_the_base = abs(entry.thickness / self.entries[self._base].thickness - 1) < 0.5
        if is_blue(color):
            likest = "water"
        elif number == self._base or is_bare_forest:
            likest = "grass"
        if (likest,) not in taken and is_like_the_base:
            self.entries[number] = replace(entry, label=likest)

    def _find_ground(self, number: int) -> None:
        top = self._tops[number]
        if not self.entries[number].is_tile:
            self.entries[number] = replace(self.entries[number], ground=self._base)
            return
        has_water = self.entries[number].role in ("coast", "river") or 0 < self._wet_sides(number).sum() < 6
        sample = top.land if has_water else top.ground
        ground = number if number in self.plain else self.plain[int(colors_apart(self._colors(), sample).argmin())]
        has_thing = top.stands_over(sample)
        self.entries[number] = replace(self.entries[number], ground=ground, top=float(sample[3]), has_thing=has_thing)

    def _wet_sides(self, number: int) -> Mask:
        sides = self._tops[number].sides
        if self.water is None:
            return is_blue(sides) & (sides[:, 3] < self._tops[number].land[3] - _DEEPER)
        return colors_apart(sides, self.water) < 1.5 * DIFFERENT

    def _look_closer(self, number: int) -> None:
        """Tell shores, rivers and transitions from ground, and give a type to a tile that has a thing on it."""
        entry = self.entries[number]
        top = self._tops[number]
        wet = self._wet_sides(number)
        if 0 < wet.sum() < 6:
            runs = np.count_nonzero(wet & ~np.roll(wet, 1))
            self.entries[number] = replace(entry, role="coast" if runs == 1 else "river")
        elif not top.is_even and not self._slopes(number) and top.highest < _LOW:
            self.entries[number] = self._as_transition(entry, top)
        elif "transition" in entry.subjects or (self._is_water(number) and not self._is_water(entry.ground)):
            self.entries[number] = replace(entry, role="unused")  # its other ground only touches a corner
        elif "mountain" in entry.subjects:
            self.entries[number] = replace(entry, label="rock mountain")
        elif entry.has_thing and self._named(number) == ("forest",) and not self._is_wooded(number):
            self.entries[number] = replace(entry, label=self.entries[entry.ground].label)
        elif entry.has_thing and not self._named(number) and entry.subjects & {"tree", "hill"}:
            kind = "forest" if "tree" in entry.subjects else " ".join(self._named(entry.ground))
            self.entries[number] = replace(entry, label=f"{entry.label} {kind}")
        elif not self._named(number) and not self._slopes(number):
            self.entries[number] = replace(entry, role="unused")

    def _is_wooded(self, number: int) -> bool:
        """Tufts on a forest floor are no trees."""
        return self._tops[number].highest > _LOW or "tree" in words_in(self.entries[number].label)

    def _as_transition(self, entry: Entry, top: Top) -> Entry:
        misses = colors_apart(top.sides[:, None], self._colors())
        if not (misses.min(axis=1) < DIFFERENT).all():
            is_named = type_in(entry.label, self._types) and "transition" not in entry.subjects
            return entry if is_named else replace(entry, role="unused")  # a patterned top, such as a field's
        found = np.take(self.plain, misses.argmin(axis=1))
        others = set(found.tolist()) - {entry.ground}
        if len(others) != 1:
            return replace(entry, role="unused")
        other = others.pop()
        return replace(entry, role="transition", other=other, other_sides=bits_of(found == other))
