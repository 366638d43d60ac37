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
_SPRING_WIDTH, _WIDEST_IN_HAIRPIN = 0.05, 0.42
_MEANDER = 0.2
_MOUTH = 0.5  # how far from a water cell's centre a river ends, as a share of the way to its side
_UNDER_THE_SEA = 0.05  # in cell sizes, at a river's mouth


def to_world(hex_map: HexMap, cells: Ints, shape: Points) -> Pair:
    """Return the world x and y of a shape drawn in each cell. `shape` has the cells along its first axis."""
    layout = hex_map.layout
    x, y = layout.to_world(hex_map.cells.q[cells], hex_map.cells.r[cells])
    shape = shape * layout.cell_size * (1 if layout.pointy else np.exp(1j * np.pi / 6))
    return (shape.real.T * layout.stretch_x + x).T, (shape.imag.T * layout.stretch_y + y).T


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


def road_spokes(roads: Ints, width: float) -> tuple[Spokes, Ints]:
    """Return the roads' spokes and the cells where roads end or branch. There spokes stop `width` from the centre."""
    cells = np.flatnonzero(roads)
    leaves = (roads[cells, None] >> np.arange(6) & 1).astype(bool)
    passes = leaves.sum(axis=1) == 2
    row, side = np.nonzero(leaves)
    edge = APOTHEM * FACING[side]
    hub = np.where(passes[row], (leaves @ FACING)[row] * APOTHEM / 4, edge * width)
    bend = np.where(passes[row], edge / 2, (hub + edge) / 2)
    return Spokes(cells[row], side, hub, bend, np.zeros_like(hub)), cells[~passes]


@dataclass(frozen=True, eq=False)
class Reaches:
    """`width` and `bed` are (M, 2): at the hub and at the side. A river's branches are not `main`."""

    spokes: Spokes
    width: Floats
    bed: Floats
    is_main: Mask

    @classmethod
    def of(cls, hex_map: HexMap) -> "Reaches":
        network, neighbours = hex_map.river_network, hex_map.grid.neighbours
        top, is_wet = hex_map.top, hex_map.is_wet
        running = np.flatnonzero(hex_map.rivers != NO_RIVER)
        start = np.append(running, network.feeds)
        way = np.append(hex_map.rivers[running], (neighbours[:, network.feeds] == network.fed).argmax(axis=0))
        end, width = reached_by(hex_map.grid, start, way, top), network.widths[np.append(running, network.fed)]
        arrives = end != NO_CELL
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
        hub = np.where(passes, (edge[out] + edge[into]) / 4, edge * _MOUTH * wet)
        is_main = (spoke == out) | (spoke == into)
        at_hub = np.where(passes & is_main, (width[out] + width[into]) / 2, width)
        at_hub = np.where(np.abs(hub) > 0.3, np.minimum(at_hub, _WIDEST_IN_HAIRPIN), at_hub)
        at_hub[(into < 0) & ~wet] = _SPRING_WIDTH
        q, r = hex_map.cells.q[cell], hex_map.cells.r[cell]
        is_straight = passes & (np.abs(hub) < 0.1)
        sway = is_straight * FACING[side[out] % 3] * 1j * _MEANDER * (2 * chance(q, r) - 1)
        bend = np.where(passes, edge * np.where(is_main, 0.5, 0.6), (hub + edge) / 2)
        spokes = Spokes(cell, side, hub, bend, sway)
        return cls(spokes, np.column_stack((at_hub, width)), np.column_stack((hex_map.height[cell], bed)), is_main)


def between(ends: Floats, along: Floats) -> Floats:
    """Interpolate between (M, 2) `ends` at these shares of the way, giving (M, len(along))."""
    return ends[:, :1] * (1 - along) + ends[:, 1:] * along
