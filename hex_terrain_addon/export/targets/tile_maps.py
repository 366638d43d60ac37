"""The cells as a tile map numbers them. A line is a row of pointy cells, or a column of flat ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.tables import load
from ...grid.coordinates import DIRECTIONS, Pair, axial_to_offset, offset_to_axial
from ...grid.layout import APOTHEM, Layout
from ...map.hex_map import HexMap
from ...settings.targets import Target
from .spaces import world_of

# Of a pointy tile, in pixels. Tiled draws it true only while the height less the side is even.
TILE_WIDTH, TILE_HEIGHT, TILE_SIDE = 52, 60, 30


def tile_pixels(layout: Layout) -> tuple[int, int]:
    return (TILE_WIDTH, TILE_HEIGHT) if layout.pointy else (TILE_HEIGHT, TILE_WIDTH)


def _offset(layout: Layout, q: Ints, r: Ints) -> Pair:
    return axial_to_offset(q, r, layout.orientation, layout.offset)


@dataclass(frozen=True)
class NorthFirst:
    """The numbering of Tiled and Godot, in which column `left` and row `top` are both 0 and y runs south."""

    layout: Layout
    left: int = 0
    top: int = 0

    @classmethod
    def of(cls, hex_map: HexMap) -> "NorthFirst":
        col, row = _offset(hex_map.layout, hex_map.cells.q, hex_map.cells.r)
        return cls(hex_map.layout, int(col.min()), int(row.max()))

    @property
    def stagger(self) -> str:
        """The lines that are shifted east or south. Of flat cells, those are the ones that we do not shift north."""
        ours = int(self.layout.offset == "odd")
        return "odd" if (self.top - ours if self.layout.pointy else self.left + ours + 1) % 2 else "even"

    def tile(self, q: Ints, r: Ints) -> Pair:
        col, row = _offset(self.layout, q, r)
        return col - self.left, self.top - row

    def cell(self, x: Ints, y: Ints) -> Pair:
        return offset_to_axial(x + self.left, self.top - y, self.layout.orientation, self.layout.offset)


class Numbering(NamedTuple):
    """How an engine's own tile map numbers the cells."""

    tile: Callable[[Ints, Ints], Pair]  # takes axial coordinates to the engine's x and y
    origin: Pair  # the cell that is its (0, 0)
    line_axis: int  # which of its x and y counts the lines
    settings: dict[str, object]  # those that the engine's tile map needs


def tile_map(hex_map: HexMap, target: Target, transform: Floats) -> tuple[dict[str, Ints], dict[str, object]]:
    """Return the arrays for `cells` in map JSON, and its `tile_map`. `transform` leads to Blender's world."""
    layout = hex_map.layout
    cells = hex_map.cells
    if target.tile_map is None:
        return {}, _neighbours(partial(_offset, layout), layout, line_axis=int(layout.pointy))
    numbering = cast(Callable[[HexMap, Floats], Numbering], load(target.tile_map))(hex_map, transform)
    position = world_of(target) @ transform @ np.array((*layout.to_world(*numbering.origin), hex_map.sea_level, 1))
    entry = numbering.settings | {"position": _vector(*position[:3])}
    entry |= _neighbours(numbering.tile, layout, numbering.line_axis)
    return dict(zip(("tile_x", "tile_y"), numbering.tile(cells.q, cells.r), strict=True)), entry


def unity_grid(hex_map: HexMap, transform: Floats) -> Numbering:
    """Number the cells as Unity does. It shifts only odd lines, so a map that shifts the even ones starts at 1."""
    layout = hex_map.layout
    first = int(layout.offset == "even")

    def tile(q: Ints, r: Ints) -> Pair:
        col, row = _offset(layout, q, r)
        return (col, row + first) if layout.pointy else (row, col + first)

    east, north = np.linalg.norm(transform[:3, :2], axis=0) * (layout.stretch_x, layout.stretch_y) * layout.cell_size
    along, across = (east, north) if layout.pointy else (north, east)
    settings: dict[str, object] = {
        "cell_layout": "Hexagon",
        "cell_swizzle": "XYZ" if layout.pointy else "YXZ",
        "cell_size": _vector(2 * APOTHEM * along, 2 * across, 1),
        "rotation": _vector(90, np.degrees(np.arctan2(-transform[1, 0], transform[0, 0])), 0),
    }
    col, row = (0, -first) if layout.pointy else (-first, 0)
    return Numbering(tile, offset_to_axial(col, row, layout.orientation, layout.offset), 1, settings)


def godot_tile_set(hex_map: HexMap, transform: Floats) -> Numbering:
    layout = hex_map.layout
    north_first = NorthFirst(layout) if hex_map.beyond else NorthFirst.of(hex_map)  # one world's windows share theirs
    settings: dict[str, object] = {
        "tile_shape": "Hexagon",
        "tile_layout": "Stacked" if north_first.stagger == "odd" else "Stacked Offset",
        "tile_offset_axis": "Horizontal" if layout.pointy else "Vertical",
        "tile_size": dict(zip("xy", tile_pixels(layout), strict=True)),
    }
    return Numbering(north_first.tile, north_first.cell(np.array(0), np.array(0)), int(layout.pointy), settings)


def _neighbours(tile: Callable[..., Pair], layout: Layout, line_axis: int) -> dict[str, object]:
    """Return the steps across each side, found from one cell in each of two adjacent lines."""
    entry: dict[str, object] = {"parity_of": "xy"[line_axis]}
    for cell in ((0, 0), (0, 1) if layout.pointy else (1, 0)):
        here = np.array(tile(*np.array(cell)))
        steps = np.column_stack(tile(*(DIRECTIONS + cell).T)) - here
        entry["odd_neighbours" if here[line_axis] % 2 else "even_neighbours"] = [
            {"x": x, "y": y} for x, y in steps.tolist()
        ]
    return entry


def _vector(*values: float) -> dict[str, float]:
    return {axis: float(f"{value:.9g}") + 0.0 for axis, value in zip("xyz", values, strict=True)}
