"""Every tool's name, settings, keys and effect."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ...world.edits import LayeredMap
from ..options import options
from . import gestures


@dataclass(frozen=True)
class Tool:
    """`hints` say what the left button does alone, with Ctrl and with Shift. With no `edit`, it only asks."""

    name: str
    description: str
    hints: tuple[str, ...]
    settings: tuple[str, ...] = ()
    edit: Callable[[gestures.Drag], LayeredMap] | None = None
    rebuilds: bool = False

    @property
    def idname(self) -> str:
        """Of the tool and of its operator."""
        return f"hex_terrain.{self.name}_tool"

    @property
    def radius(self) -> int:
        return options().radius if "radius" in self.settings else 0

    @property
    def label(self) -> str:
        return f"Hex {self.name.title()}"


_HEIGHT = ("radius", "amount", "soft")
# Each group is one button of the toolbar.
# fmt: off
GROUPS = (
    (
        Tool("inspect", "Show the coordinates, height, type and cost of the cell under the mouse", ("Select Terrain",)),
    ),
    (
        Tool("paint", "Paint cells with a terrain type",
             ("Paint", "Pick Type"), ("type_index", "radius"), gestures.paint),
        Tool("fill", "Paint all the connected cells of one type with another",
             ("Fill", "Pick Type"), ("type_index",), gestures.fill),
        Tool("block", "Close cells to movement, whatever their type",
             ("Block", "Unblock"), ("radius",), gestures.block),
        Tool("restore", "Take back the hand edits of cells",
             ("Restore",), ("radius",), gestures.restore, rebuilds=True),
    ),
    (
        Tool("raise", "Raise the ground",
             ("Raise", "Lower"), _HEIGHT, partial(gestures.lift, upwards=True), rebuilds=True),
        Tool("lower", "Lower the ground",
             ("Lower", "Raise"), _HEIGHT, partial(gestures.lift, upwards=False), rebuilds=True),
        Tool("flatten", "Bring the ground to the height where the stroke starts",
             ("Flatten",), ("radius",), gestures.flatten, rebuilds=True),
        Tool("smooth", "Even out the ground",
             ("Smooth",), ("radius", "soft"), gestures.smooth, rebuilds=True),
    ),
    (
        Tool("road", "Drag a road from cell to cell",
             ("Lay Road", "Erase", "Other Route"), ("road_mode",), gestures.road, rebuilds=True),
        Tool("river", "Drag a river; it runs from the higher end to the lower",
             ("Draw River", "Erase"), (), gestures.river, rebuilds=True),
        Tool("settlement", "Found, move and build up settlements",
             ("Found or Move", "Remove", "Building"), (), gestures.settle, rebuilds=True),
    ),
    (
        Tool("path", "Click two cells to see the cheapest path between them", ("Start, then Goal",)),
        Tool("reach", "Show the cells that can be reached within a budget", ("Reach From",), ("budget",)),
        Tool("sight", "Show what a cell sees", ("See From",), ("sight_radius",)),
        Tool("fog", "Place observers in a fog of war, and drag them to explore",
             ("Place or Move Observer", "Remove"), ("sight_radius",), gestures.observe),
    ),
)
# fmt: on
TOOLS = {tool.idname: tool for group in GROUPS for tool in group}
