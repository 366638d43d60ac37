"""The lines that roads and rivers take through their cells.

Shapes are complex numbers on a pointy cell of size one, whose side k faces `FACING[k]`.
"""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points
from ...grid.cells import NO_CELL
from ...grid.chance import chance
from ...grid.coordinates import Pair, back
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...map.waters import NO_RIVER, reached_by

FACING = np.exp(1j * np.pi / 3 * np.arange(6))
CORNERS = FACING * np.exp(-1j * np.pi / 6)
_SPRING_WIDTH, _WIDEST_IN_HAIRPIN = 0.16, 0.42
ROAD_WIDTH = 0.3
_MEANDER = 0.2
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
        hub, bend, edge = self.hub[:, None], self.bend[:, None], APOTHEM * FACING[self.side, None]
        sway = self.sway[:, None] * (1 + 2 * along)
        return (1 - along) ** 2 * (hub + sway) + 2 * along * (1 - along) * bend + along**2 * edge

    def banks(self, along: Floats, width: Floats | float) -> Points:
        """Return the left and right edges of a ribbon along each spoke, as (M, len(along), 2)."""
        hub, bend, edge = self.hub[:, None], self.bend[:, None], APOTHEM * FACING[self.side, None]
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
        first, stop = np.searchsorted(cell[order], self.cell), np.searchsorted(cell[order], self.cell, "right")
        spoke = np.repeat(np.arange(len(first)), stop - first)
        return spoke, order[np.arange(len(spoke)) + np.repeat(stop - np.cumsum(stop - first), stop - first)]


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
        network, neighbours = hex_map.river_network, hex_map.grid.neighbours
        top, is_wet = hex_map.top, hex_map.is_wet
        running = np.flatnonzero(hex_map.rivers != NO_RIVER)
        start = np.append(running, network.feeds)
        way = np.append(hex_map.rivers[running], (neighbours[:, network.feeds] == network.fed).argmax(axis=0))
        end, width = reached_by(hex_map.grid, start, way, top), network.widths[np.append(running, network.fed)]
        arrives = end != NO_CELL
        width = np.where((arrives & is_wet[end]) | is_wet[start], np.minimum(width * _FLARE, _WIDEST), width)
        bed = np.where(arrives, (top[start] + top[end]) / 2, top[start])
        bed = np.where(arrives & is_wet[end], top[end] - _UNDER_THE_SEA * hex_map.layout.cell_size, bed)

        # The spokes that leave a cell come first, then those that enter one, the widest last.
        entering = np.flatnonzero(arrives)[np.argsort(width[arrives], kind="stable")]
        cell, side = np.append(start, end[entering]), np.append(way, back(way[entering]))
        width, bed, spoke = np.append(width, width[entering]), np.append(bed, bed[entering]), np.arange(len(cell))
        outflow, inflow = np.full((2, len(top)), -1)
        outflow[start] = spoke[: len(start)]
        np.maximum.at(inflow, end[entering], spoke[len(start) :])
        out, into, wet, edge = outflow[cell], inflow[cell], is_wet[cell], APOTHEM * FACING[side]
        passes = (out >= 0) & (into >= 0) & ~wet & (side[out] != side[into])
        hub = np.where(passes, (edge[out] + edge[into]) / 4, edge * np.where(wet, _MOUTH, _SPRING * (into < 0)))
        is_main = (spoke == out) | (spoke == into)
        usual = np.where(wet, _WIDEST, network.widths[cell])
        at_hub = np.where(passes & is_main, (usual + np.minimum(width[into], usual)) / 2, np.minimum(width, usual))
        at_hub[wet] = _WIDEST
        at_hub = np.where(np.abs(hub) > 0.3, np.minimum(at_hub, _WIDEST_IN_HAIRPIN), at_hub)
        is_spring = (into < 0) & ~wet
        at_hub[is_spring] = _SPRING_WIDTH
        q, r = hex_map.cells.q[cell], hex_map.cells.r[cell]
        is_straight = passes & (np.abs(hub) < 0.1)
        sway = is_straight * FACING[side[out] % 3] * 1j * _MEANDER * (2 * chance(q, r) - 1)
        bend = np.where(passes, edge * np.where(is_main, 0.5, 0.6), (hub + edge) / 2)
        spokes = Spokes(cell, side, hub, bend, sway)
        widths, beds = np.column_stack((at_hub, width)), np.column_stack((hex_map.height[cell], bed))
        return cls(spokes, widths, beds, is_main, is_spring)


def between(ends: Floats, along: Floats) -> Floats:
    """Interpolate between (M, 2) `ends` at these shares of the way, giving (M, len(along))."""
    return ends[:, :1] * (1 - along) + ends[:, 1:] * along
