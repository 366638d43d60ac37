"""The cells as a tile map numbers them. A line is a row of pointy cells, or a column of flat ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...grid.coordinates import DIRECTIONS, Pair, axial_to_offset, offset_to_axial
from ...grid.layout import APOTHEM, Layout
from ...map.hex_map import HexMap
from ...settings.targets import TARGETS
from .spaces import world_of

# Of a pointy tile, in pixels. Tiled draws it true only while the height less the side is even.
TILE_WIDTH, TILE_HEIGHT, TILE_SIDE = 52, 60, 30


def tile_pixels(layout: Layout) -> tuple[int, int]:
    return (TILE_WIDTH, TILE_HEIGHT) if layout.pointy else (TILE_HEIGHT, TILE_WIDTH)


def _offset(layout: Layout, q: NDArray, r: NDArray) -> Pair:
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

    def tile(self, q: NDArray, r: NDArray) -> Pair:
        col, row = _offset(self.layout, q, r)
        return col - self.left, self.top - row

    def cell(self, x: NDArray, y: NDArray) -> Pair:
        return offset_to_axial(x + self.left, self.top - y, self.layout.orientation, self.layout.offset)


def tile_map(hex_map: HexMap, target: str, transform: NDArray) -> tuple[dict[str, NDArray], dict[str, Any]]:
    """The arrays for `cells` in map JSON, and its `tile_map`. `transform` leads to Blender's world."""
    layout, cells = hex_map.layout, hex_map.cells
    if target == "unity":
        tile, origin, entry = _unity_grid(layout, transform)
    elif target == "godot":
        # Windows of one world share their numbering.
        numbering = NorthFirst(layout) if hex_map.beyond else NorthFirst.of(hex_map)
        tile, origin, entry = numbering.tile, numbering.cell(np.array(0), np.array(0)), _godot_tile_set(numbering)
    else:
        return {}, _neighbours(lambda q, r: _offset(layout, q, r), layout, line_axis=int(layout.pointy))
    position = world_of(TARGETS[target]) @ transform @ (*layout.to_world(*origin), hex_map.sea_level, 1)
    entry |= {"position": _vector(*position[:3])} | _neighbours(tile, layout, int(layout.pointy or target == "unity"))
    return dict(zip(("tile_x", "tile_y"), tile(cells.q, cells.r), strict=True)), entry


def _unity_grid(layout: Layout, transform: NDArray) -> tuple[Callable[..., Pair], Pair, dict[str, Any]]:
    """Its y counts lines, and it only ever shifts the odd ones, so a map that shifts the even ones starts at 1."""
    first = int(layout.offset == "even")

    def tile(q: NDArray, r: NDArray) -> Pair:
        col, row = _offset(layout, q, r)
        return (col, row + first) if layout.pointy else (row, col + first)

    east, north = np.linalg.norm(transform[:3, :2], axis=0) * (layout.stretch_x, layout.stretch_y) * layout.cell_size
    along, across = (east, north) if layout.pointy else (north, east)
    entry = {
        "cell_layout": "Hexagon",
        "cell_swizzle": "XYZ" if layout.pointy else "YXZ",
        "cell_size": _vector(2 * APOTHEM * along, 2 * across, 1),
        "rotation": _vector(90, np.degrees(np.arctan2(-transform[1, 0], transform[0, 0])), 0),
    }
    col, row = (0, -first) if layout.pointy else (-first, 0)
    return tile, offset_to_axial(col, row, layout.orientation, layout.offset), entry


def _godot_tile_set(numbering: NorthFirst) -> dict[str, Any]:
    return {
        "tile_shape": "Hexagon",
        "tile_layout": "Stacked" if numbering.stagger == "odd" else "Stacked Offset",
        "tile_offset_axis": "Horizontal" if numbering.layout.pointy else "Vertical",
        "tile_size": dict(zip("xy", tile_pixels(numbering.layout), strict=True)),
    }


def _neighbours(tile: Callable[..., Pair], layout: Layout, line_axis: int) -> dict[str, Any]:
    """The steps across each side, found from one cell in each of two adjacent lines."""
    entry: dict[str, Any] = {"parity_of": "xy"[line_axis]}
    for cell in ((0, 0), (0, 1) if layout.pointy else (1, 0)):
        here = np.array(tile(*np.array(cell)))
        steps = np.column_stack(tile(*(DIRECTIONS + cell).T)) - here
        entry["odd_neighbours" if here[line_axis] % 2 else "even_neighbours"] = [
            {"x": x, "y": y} for x, y in steps.tolist()
        ]
    return entry


def _vector(*values: float) -> dict[str, float]:
    return {axis: float(f"{value:.9g}") + 0.0 for axis, value in zip("xyz", values, strict=True)}
