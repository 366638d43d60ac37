"""Named centres, with their buildings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from ..base.limits import MAX_BRUSH_RADIUS, MAX_COORDINATE
from ..settings.spec import Checked, setting, specs_of

_OWNER_COLORS = ("#d1392e", "#2f5fd0", "#e8b020", "#8e44ad", "#e6731e", "#17a5a0", "#d9559b", "#30343c")


# fmt: off
@dataclass(frozen=True)
class Settlement(Checked):
    name: str = setting(str, "Settlement", "Name", "What the settlement is called", "")
    q: int = setting(int, 0, "Q", "Axial coordinate of the centre", "", low=-MAX_COORDINATE, high=MAX_COORDINATE)
    r: int = setting(int, 0, "R", "Axial coordinate of the centre", "", low=-MAX_COORDINATE, high=MAX_COORDINATE)
    radius: int = setting(
        int, 2, "Radius", "Rings of cells that it claims", "", low=0, high=MAX_BRUSH_RADIUS, slider_high=10)
    color: str = setting(str, _OWNER_COLORS[0], "Owner's Colour", "Of its roofs and its border", "", unit="color")
    buildings: tuple[tuple[int, int], ...] = ()  # besides the centre
    own_fields: str = field(default="", repr=False)  # those that a user added to it in map JSON
# fmt: on

    @property
    def centre(self) -> tuple[int, int]:
        return self.q, self.r

    @property
    def built_on(self) -> tuple[tuple[int, int], ...]:
        return self.centre, *self.buildings


SETTLEMENT_SPECS = specs_of(Settlement)


def next_settlement(others: Sequence[Settlement], centre: tuple[int, int]) -> Settlement:
    """With a name that is free, and the colour that is least used."""
    names, colors = {each.name for each in others}, [each.color for each in others]
    name = next(name for number in count(1) if (name := f"Settlement {number}") not in names)
    return Settlement(name, *centre, color=min(_OWNER_COLORS, key=colors.count))
