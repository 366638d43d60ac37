"""The lines that roads and rivers take through their cells.

Shapes are complex numbers on a pointy cell of size one, whose side k faces `FACING[k]`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points, runs
from ...grid.cells import NO_CELL
from ...grid.chance import chance
from ...grid.coordinates import Pair, back
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...map.waters import NO_RIVER, reached_by

FACING = np.exp(1j * np.pi / 3 * np.arange(6))
CORNERS = FACING * np.exp(-1j * np.pi / 6)
_SPRING_WIDTH = 0.16
_WIDEST_IN_HAIRPIN = 0.42
ROAD_WIDTH = 0.3
_MEANDER = 0.2
HAIRPIN, _STRAIGHT = (
    0.3,
    0.1,
)  # a river turns in a hairpin if its hub is further from the centre, and is straight if nearer
_NO_SPOKE = -1
_FLARE, _WIDEST = 1.7, 1.0  # how many times as wide a river is at its mouth, and the most that can take a hairpin
_SPRING, _MOUTH = -0.25, 0.5  # how far from its cell's centre a river starts and ends, as shares of the way to the side
_UNDER_THE_SEA = 0.05  # in cell sizes, at a river's mouth


def to_world(hex_map: HexMap, cells: Ints, shape: Points) -> Pair:
    """Return the world x and y of a shape drawn in each cell. `shape` has the cells along its first axis."""
    layout = hex_map.layout
    x, y = layout.to_world(hex_map.cells.q[cells], hex_map.cells.r[cells])
    shape = shape * layout.cell_size * (1 if layout.pointy else np.exp(1j * np.pi / 6))
    return (shape.real.T * layout.stretch_x + x).T, (shape.imag.T * layout.stretch_y + y).T


def built_cells(hex_map: HexMap) -> Ints:
    index = hex_map.cells.find([cell for each in hex_map.settlements for cell in each.built_on])
    return index[index != NO_CELL]  # a chunk holds only part of a settlement


@dataclass(frozen=True, eq=False)
class Spokes:
    """(M,) curves, each from a hub in its cell to the middle of a side. Two that share a hub can make one bend."""

    cell: Ints
    side: Ints
    hub: Points
    bend: Points
    sway: Points  # moves the hub, but neither end's heading

    def at(self, along: Floats) -> Points:
        """Return the (M, len(along)) points at these shares of the way from the hub to the side."""
        hub = self.hub[:, None]
        bend = self.bend[:, None]
        edge = APOTHEM * FACING[self.side, None]
        sway = self.sway[:, None] * (1 + 2 * along)
        return (1 - along) ** 2 * (hub + sway) + 2 * along * (1 - along) * bend + along**2 * edge

    def banks(self, along: Floats, width: Floats | float) -> Points:
        """Return the left and right edges of a ribbon along each spoke, as (M, len(along), 2)."""
        hub = self.hub[:, None]
        bend = self.bend[:, None]
        edge = APOTHEM * FACING[self.side, None]
        heading = (1 - along) * (bend - hub) + along * (edge - bend) - 3 * along * (1 - along) * self.sway[:, None]
        left = 0.5j * width * heading / np.abs(heading)
        return self.at(along)[..., None] + left[..., None] * np.array([1, -1])

    def are_near(self, distance: Floats | float, cell: Ints, spot: Points) -> Mask:
        """Return whether each spot is within `distance` of a spoke in its cell."""
        spoke, place = self.pairs_with(cell)
        apart = np.abs(self.at(np.linspace(0, 1, 9))[spoke] - spot[place, None]).min(axis=1)
        return np.bincount(place[apart < np.broadcast_to(distance, len(self.cell))[spoke]], minlength=len(cell)) > 0

    def pairs_with(self, cell: Ints) -> tuple[Ints, Ints]:
        """Return every pair of a spoke and a place in `cell` that has the spoke's cell."""
        order = np.argsort(cell, kind="stable")
        in_order = cell[order]
        spoke, place = runs(np.searchsorted(in_order, self.cell), np.searchsorted(in_order, self.cell, "right"))
        return spoke, order[place]


def road_spokes(hex_map: HexMap, ways: Ints | None = None) -> tuple[Spokes, Ints]:
    """Return the roads' spokes and the cells where roads end or branch, or run through a settlement.

    `ways` (N,) has the sides of other ways to take in their place.
    """
    roads = hex_map.roads if ways is None else ways
    cells = np.flatnonzero(roads)
    leaves = (roads[cells, None] >> np.arange(6) & 1).astype(bool)
    passes = (leaves.sum(axis=1) == 2) & ~np.isin(cells, built_cells(hex_map))
    row, side = np.nonzero(leaves)
    edge = APOTHEM * FACING[side]
    hub = np.where(passes[row], (leaves @ FACING)[row] * APOTHEM / 4, edge * ROAD_WIDTH / 4)
    bend = np.where(passes[row], edge / 2, (hub + edge) / 2)
    return Spokes(cells[row], side, hub, bend, np.zeros_like(hub)), cells[~passes]


class _Crossings(NamedTuple):
    """(M,) sides of cells that a river crosses, with its width and the height of its bed there.

    The first `leaving` of them leave their cells. The rest enter theirs, the widest last.
    """

    cell: Ints
    side: Ints
    width: Floats
    bed: Floats
    leaving: int

    @classmethod
    def of(cls, hex_map: HexMap) -> "_Crossings":
        top = hex_map.top
        is_wet = hex_map.is_wet
        start, side = hex_map.river_exits()
        end = reached_by(hex_map.grid, start, side, top)
        arrives = end != NO_CELL
        is_mouth = arrives & is_wet[end]

        has_own_river = hex_map.rivers[start] != NO_RIVER  # a lake's outflow is as wide as the river that it feeds
        width = hex_map.river_network.widths[np.where(has_own_river, start, hex_map.grid.neighbours[side, start])]
        width = np.where(is_mouth | is_wet[start], np.minimum(width * _FLARE, _WIDEST), width)
        bed = np.where(arrives, (top[start] + top[end]) / 2, top[start])
        bed = np.where(is_mouth, top[end] - _UNDER_THE_SEA * hex_map.layout.cell_size, bed)

        entering = np.flatnonzero(arrives)[np.argsort(width[arrives], kind="stable")]
        return cls(
            cell=np.append(start, end[entering]),
            side=np.append(side, back(side[entering])),
            width=np.append(width, width[entering]),
            bed=np.append(bed, bed[entering]),
            leaving=len(start),
        )

    def main_ones(self, cells: int) -> tuple[Ints, Ints]:
        """Return for each (M,) the one that leaves its cell, and the widest that enters it. Either may be _NO_SPOKE."""
        number = np.arange(len(self.cell))
        leaves = number < self.leaving
        outflow, inflow = np.full((2, cells), _NO_SPOKE)
        outflow[self.cell[leaves]] = number[leaves]
        np.maximum.at(inflow, self.cell[~leaves], number[~leaves])
        return outflow[self.cell], inflow[self.cell]


@dataclass(frozen=True, eq=False)
class Reaches:
    """`width` and `bed` are (M, 2): at the hub and at the side. A river's branches are not `main`."""

    spokes: Spokes
    width: Floats
    bed: Floats
    is_main: Mask
    is_spring: Mask

    @classmethod
    def of(cls, hex_map: HexMap) -> "Reaches":
        """Give each crossing a spoke. All the spokes of a cell that a river passes through share one hub."""
        crossings = _Crossings.of(hex_map)
        cell = crossings.cell
        side = crossings.side
        width = crossings.width
        outflow, inflow = crossings.main_ones(len(hex_map.cells))
        spoke = np.arange(len(cell))
        is_main = (spoke == outflow) | (spoke == inflow)
        is_wet = hex_map.is_wet[cell]
        is_spring = (inflow == _NO_SPOKE) & ~is_wet
        passes = (outflow != _NO_SPOKE) & (inflow != _NO_SPOKE) & ~is_wet & (side[outflow] != side[inflow])

        edge = APOTHEM * FACING[side]
        lone_hub = edge * np.where(is_wet, _MOUTH, _SPRING * is_spring)
        hub = np.where(passes, (edge[outflow] + edge[inflow]) / 4, lone_hub)
        bend = np.where(passes, edge * np.where(is_main, 0.5, 0.6), (hub + edge) / 2)
        is_straight = passes & (np.abs(hub) < _STRAIGHT)
        luck = 2 * chance(hex_map.cells.q[cell], hex_map.cells.r[cell]) - 1
        sway = is_straight * FACING[side[outflow] % 3] * 1j * _MEANDER * luck  # at right angles to the river

        own_width = hex_map.river_network.widths[cell]
        widening = (own_width + np.minimum(width[inflow], own_width)) / 2
        at_hub = np.where(passes & is_main, widening, np.minimum(width, own_width))
        at_hub[is_wet] = _WIDEST
        at_hub = np.where(np.abs(hub) > HAIRPIN, np.minimum(at_hub, _WIDEST_IN_HAIRPIN), at_hub)
        at_hub[is_spring] = _SPRING_WIDTH

        widths = np.column_stack((at_hub, width))
        beds = np.column_stack((hex_map.height[cell], crossings.bed))
        return cls(Spokes(cell, side, hub, bend, sway), widths, beds, is_main, is_spring)


def between(ends: Floats, along: Floats) -> Floats:
    """Interpolate between (M, 2) `ends` at these shares of the way, giving (M, len(along))."""
    return ends[:, :1] * (1 - along) + ends[:, 1:] * along
