"""Measuring by which sides a tile's road, river, sea or slope leaves it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats
from ...base.colors import hex_of
from ...meshing.features.courses import FACING
from .kit import Entry, Way
from .names import role_in
from .shapes import Shape
from .tops import DIFFERENT, SIDES, Top, apart, bits_of, typical

_STRAIGHT = 0b001001, 0b010010, 0b100100


class Sides:
    """`entries` have their sides. `water` is a sample of the kit's open sea, if it has any."""

    def __init__(
        self,
        entries: Sequence[Entry],
        shapes: Sequence[Shape],
        tops: Mapping[int, Top],
        water: Floats | None,
        fixed: Collection[int],
    ) -> None:
        self.entries = list(entries)
        self._shapes = shapes
        self._tops = tops
        self._water = water
        for number in tops:
            self._find_slope(number)
        self._looks = self._looks_of_ways()
        for number in tops:
            self.entries[number] = self._with_sides(number, is_fixed=number in fixed)

    def _find_slope(self, number: int) -> None:
        entry = self.entries[number]
        heights = self._tops[number].sides[:, 3]
        across = np.nan_to_num(heights - np.roll(heights, 3))
        uphill = int(across.argmax())
        even = across[uphill] * np.cos(np.pi / 3 * (np.arange(6) - uphill))
        is_even = np.abs(across - even).max() < 0.3 * across[uphill]
        if entry.role in ("ground", "road", "ramp") and across[uphill] > 0.15 and (is_even or entry.role == "ramp"):
            top = self._tops[number].highest  # which is the ramp's, unless something stands on it
            rise = top if across[uphill] <= top < 1.25 * across[uphill] else float(across[uphill]) / 0.93
            self.entries[number] = replace(entry, role="ramp", uphill=uphill, rise=rise, top=np.inf, has_thing=False)
        elif entry.role == "ramp" or (entry.role in ("coast", "river") and across[uphill] > 0.35):
            self.entries[number] = replace(entry, role="unused")

    def _ground_of(self, number: int) -> Floats:
        entry = self.entries[number]
        return self._tops[entry.ground].ground if entry.role != "coast" else self._tops[number].land

    def _looks_of_ways(self) -> dict[tuple[str, int], Floats]:
        """Return a sample of the road, the river and the sea on each ground."""
        found = defaultdict(list)
        for number, top in self._tops.items():
            entry = self.entries[number]
            if entry.role in ("road", "river", "coast"):
                least = DIFFERENT / 2 if entry.is_tile else -1  # a road to lay on a tile has no ground
                found[entry.role, entry.ground].append(top.sides[apart(top.sides, self._ground_of(number)) > least])
        looks = {}
        for (role, ground), parts in found.items():
            samples = np.vstack(parts)
            if len(samples) and role == "coast":
                looks[role, ground] = samples[samples[:, 3].argmin()] if self._water is None else self._water
            elif len(samples):
                looks[role, ground] = typical(samples)
        return looks

    def _sides_like(self, role: str, number: int) -> int:
        look = self._looks.get((role, self.entries[number].ground))
        if look is None:
            return 0
        return bits_of(apart(self._tops[number].sides, look) < 0.45 * apart(self._ground_of(number), look))

    def _with_sides(self, number: int, *, is_fixed: bool) -> Entry:
        entry = self.entries[number]
        if entry.role == "ramp":
            return replace(entry, roads=_STRAIGHT[entry.uphill % 3] * (role_in(entry.label) == "road"))
        if entry.role == "coast":
            entry = replace(entry, water=self._sides_like("coast", number))
        elif entry.role == "road" and entry.is_tile:
            entry = replace(entry, roads=self._sides_like("road", number))
        elif entry.role == "road":
            entry = replace(entry, roads=bits_of(~np.isnan(self._tops[number].sides[:, 3])))
        elif entry.role in ("river", "crossing"):
            entry = self._as_river(number, is_fixed=is_fixed)
        else:
            return entry
        return entry if entry.roads | entry.rivers | entry.water else replace(entry, role="unused")

    def _as_river(self, number: int, *, is_fixed: bool) -> Entry:
        entry = self.entries[number]
        rivers = self._sides_like("river", number)
        others = bits_of(apart(self._tops[number].sides, self._ground_of(number)) > DIFFERENT) & ~rivers
        if entry.role == "river" and (is_fixed or not others):
            return replace(entry, rivers=rivers)
        # A bridge may end short of one of its sides, or of both.
        ways = [each for each in _STRAIGHT if not each & rivers and not others & ~each]
        is_crossed = entry.role == "crossing" or others in _STRAIGHT
        if not (ways and is_crossed and rivers.bit_count() > 1):
            return replace(entry, role="unused")
        return replace(entry, role="crossing", rivers=rivers, roads=ways[0])

    def way(self, role: str) -> Way | None:
        """Return how the kit's roads or rivers look where they meet a side."""
        number = next((n for n, each in enumerate(self.entries) if each.role == role and n in self._tops), None)
        if number is None or (role, self.entries[number].ground) not in self._looks:
            return None
        entry = self.entries[number]
        look = self._looks[role, entry.ground]
        side = (entry.roads | entry.rivers).bit_length() - 1
        spots = SIDES[side] + 1j * FACING[side] * np.linspace(-0.49, 0.49, 50)
        across = self._shapes[number].seen_at(entry.matrix, spots)
        width = float(np.mean(apart(across, look) < apart(across, self._ground_of(number))))
        return Way(hex_of(look[:3]), max(width, 0.2), max(-float(look[3]), 0))
