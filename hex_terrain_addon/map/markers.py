"""Things that stand on a cell: markers, and the settlements among them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Self

from ..base.limits import MAX_BRUSH_RADIUS, MAX_COORDINATE
from ..settings.spec import Checked, setting, specs_of

Places = Mapping[tuple[int, int], tuple[int, int]]
START, MODEL = "start", "model"  # kinds of marker; the second is an object or a kit's model that a person placed
_OWNER_COLORS = ("#d1392e", "#2f5fd0", "#e8b020", "#8e44ad", "#e6731e", "#17a5a0", "#d9559b", "#30343c")


# fmt: off
@dataclass(frozen=True)
class Marker(Checked):
    name: str = setting(str, "", "Name", "What the marker is called", "")
    q: int = setting(int, 0, "Q", "Axial coordinate of the center", "", low=-MAX_COORDINATE, high=MAX_COORDINATE)
    r: int = setting(int, 0, "R", "Axial coordinate of the center", "", low=-MAX_COORDINATE, high=MAX_COORDINATE)
    kind: str = field(default="marker", kw_only=True)
    own_fields: str = field(default="", repr=False, kw_only=True)  # the values that a user gave it in map JSON

    @property
    def centre(self) -> tuple[int, int]:
        return self.q, self.r

    @property
    def values(self) -> dict[str, object]:
        return json.loads(self.own_fields or "{}")

    @property
    def model(self) -> str:
        """The name of what was placed, or nothing for another kind of marker."""
        return str(self.values.get("model", "")) if self.kind == MODEL else ""

    def with_model(self, name: str) -> Self:
        return replace(self, own_fields=json.dumps(self.values | {"model": name}))

    @property
    def turn(self) -> float:
        """The degrees by which a placed model is turned, anticlockwise."""
        turn = self.values.get("turn")
        return float(turn) if isinstance(turn, int | float) else 0.0

    def turned(self, sides: Sequence[int]) -> Self:
        """Return it for a map whose sides have become these."""
        if self.kind != MODEL:
            return self
        way = 1 if (sides[1] - sides[0]) % 6 == 1 else -1
        return replace(self, own_fields=json.dumps(self.values | {"turn": (60 * sides[0] + way * self.turn) % 360}))

    @property
    def built_on(self) -> tuple[tuple[int, int], ...]:
        """The cells that it fills, in which nothing else can be built."""
        return ()

    @property
    def reach(self) -> int:
        """The number of rings of cells around it on which it shows."""
        return 0

    def on_cells(self, places: Places, radius: Callable[[int], int] = int) -> Self:
        """Return it with each of its cells replaced by its place. The centre must have one."""
        q, r = places[self.centre]
        return replace(self, q=q, r=r)


@dataclass(frozen=True)
class Settlement(Marker):
    name: str = setting(str, "Settlement", "Name", "What the settlement is called", "")
    radius: int = setting(
        int, 2, "Radius", "Rings of cells that it claims", "", low=0, high=MAX_BRUSH_RADIUS, slider_high=10)
    color: str = setting(str, _OWNER_COLORS[0], "Owner's Color", "Of its roofs and its border", "", unit="color")
    buildings: tuple[tuple[int, int], ...] = ()  # besides the centre
    kind: str = field(default="settlement", repr=False, kw_only=True)
# fmt: on

    @property
    def built_on(self) -> tuple[tuple[int, int], ...]:
        return self.centre, *self.buildings

    @property
    def reach(self) -> int:
        return self.radius

    def on_cells(self, places: Places, radius: Callable[[int], int] = int) -> Self:
        """Return the settlement moved to its places, without any building that has none."""
        buildings = tuple(places[cell] for cell in self.buildings if cell in places)
        return replace(super().on_cells(places), radius=radius(self.radius), buildings=buildings)


MARKER_SPECS = specs_of(Marker)
SETTLEMENT_SPECS = specs_of(Settlement)


def settlements_among(markers: Iterable[Marker]) -> tuple[Settlement, ...]:
    return tuple(each for each in markers if isinstance(each, Settlement))


def stored_marker(values: Mapping[str, Any]) -> Marker:
    if "buildings" in values:
        return Settlement.from_stored({**values, "buildings": tuple(map(tuple, values["buildings"]))})
    return Marker.from_stored(values)


def next_settlement(others: Sequence[Settlement], centre: tuple[int, int]) -> Settlement:
    """Return a new settlement with a name that is free and the colour that is least used."""
    names = {each.name for each in others}
    colors = [each.color for each in others]
    name = next(name for number in count(1) if (name := f"Settlement {number}") not in names)
    return Settlement(name, *centre, color=min(_OWNER_COLORS, key=colors.count))


def unused_name(name: str, others: Sequence[Marker]) -> str:
    """Return the name, or if a marker has it, the same with the next free number."""
    taken = {each.name for each in others}
    stem = name.rstrip("0123456789")
    if not name or name not in taken:
        return name
    stem += " " * (stem == name)
    return next(each for number in count(2 if stem.strip() == name else 1) if (each := f"{stem}{number}") not in taken)


def starts_among(markers: Iterable[Marker]) -> list[Marker]:
    return [each for each in markers if each.kind == START]


def owner_color(number: int) -> str:
    return _OWNER_COLORS[number % len(_OWNER_COLORS)]
