"""The choices for a picture of a terrain, and for its reveal."""

from dataclasses import dataclass

from ..base.tables import Descriptions, Table
from .spec import Checked, setting, specs_of

Color = tuple[float, float, float]


@dataclass(frozen=True)
class Order:
    """In which the cells of a reveal rise."""

    name: str
    help: str
    side: float | None = None  # in degrees, anticlockwise from the east
    randomness: float = 0.1


ORDERS = Table(
    Order("center", "From the middle outwards"),
    Order("west", "From the west side", 180),
    Order("east", "From the east side", 0),
    Order("south", "From the south side", 270),
    Order("north", "From the north side", 90),
    Order("random", "Each cell at a time of its own", randomness=1),
)


@dataclass(frozen=True)
class Daylight:
    name: str
    help: str
    sun: tuple[float, float]  # in degrees: from straight above, and its turn about the vertical
    strength: float
    sunlight: Color
    skylight: Color
    backdrop: tuple[Color, Color]  # at the bottom of the picture and at its top


# fmt: off
TIMES = Table(
    Daylight("day", "A warm sun in the southwest", (54, -62), 2.8, (1.0, 0.93, 0.8), (0.46, 0.52, 0.64),
             ((0.035, 0.055, 0.09), (0.13, 0.2, 0.3))),
    Daylight("morning", "A pale, low sun in the east", (70, 72), 4.0, (1.0, 0.88, 0.72), (0.42, 0.5, 0.66),
             ((0.12, 0.15, 0.22), (0.62, 0.56, 0.54))),
    Daylight("evening", "An orange sun in the west, and long shadows", (77, -82), 5.5, (1.0, 0.58, 0.28),
             (0.3, 0.3, 0.48), ((0.07, 0.045, 0.09), (0.72, 0.32, 0.16))),
    Daylight("night", "Blue moonlight", (48, -40), 1.3, (0.5, 0.66, 1.0), (0.08, 0.11, 0.22),
             ((0.002, 0.004, 0.012), (0.012, 0.022, 0.06))),
)


@dataclass(frozen=True)
class Shot(Checked):
    """What Set Up Render makes."""

    view: str = setting(
        str, "whole", "Camera", "What the camera sees", "",
        choices={"whole": "All the visible terrains", "current": "What the viewport shows now"},
        choice_labels={"whole": "Whole Map", "current": "This View"})
    time: str = setting(str, "day", "Time", "The time of day", "", choices=Descriptions(TIMES))
    sea: bool = setting(bool, False, "Sea to the Horizon", "Carry the sea on beyond the map's edge", "")
    borders: bool = setting(bool, True, "Borders", "Show the borders of settlements", "")


@dataclass(frozen=True)
class Reveal(Checked):
    """What Add Reveal makes."""

    order: str = setting(str, "center", "Start From", "Which cells rise first", "", choices=Descriptions(ORDERS))
    frames: int = setting(int, 72, "Frames", "How long it lasts", "", low=1, high=100_000, slider_high=250)
# fmt: on


SHOT_SPECS = specs_of(Shot)
REVEAL_SPECS = specs_of(Reveal)
