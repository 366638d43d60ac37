"""Roads, buildings and borders, laid on the surface as it is built.

Shapes are drawn as complex numbers on a pointy cell of size one, whose side k faces `_FACING[k]`.
"""

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL
from ..grid.layout import APOTHEM
from ..world.hex_map import HexMap
from ..world.settlements import UNCLAIMED, claims
from .mesh_data import Look, MeshData, Part
from .surface import Surface
from .tubes import add_tubes

ROAD, HOUSE_WALLS = Look("road", "#8a6844", outlined=False), Look("building", "#efe4cc", outlined=False)
OWNER = "owner "

_FACING = np.exp(1j * np.pi / 3 * np.arange(6))
_CORNERS = _FACING * np.exp(-1j * np.pi / 6)
_ROAD_WIDTH, _BORDER_INSETS = 0.34, (0.8, 0.95)
_ALONG, _HALF_SECTION = np.linspace(0, 1, 5), 0.11
# Each kind lies at its own height over the ground, in cell sizes, so that none flickers through another.
_ROAD_LIFT, _BORDER_LIFT, _SINK = 0.05, 0.08, 0.1
# Position, heading, then length, width and height of the walls.
_HOUSES = (
    (0.46j, 1, 0.5, 0.34, 0.26),
    (-0.4 - 0.24j, _FACING[2], 0.44, 0.32, 0.22),
    (0.4 - 0.24j, _FACING[1], 0.46, 0.3, 0.3),
)
_KEEP = ((-0.14, 1, 0.9, 0.56, 0.45), (0.4, 1j, 0.44, 0.4, 1.0))


def owner_look(color: str) -> Look:
    return Look(f"{OWNER}{color[1:]}", color, outlined=False)


def add_features(mesh: MeshData, hex_map: HexMap, surface: Surface, *, solid: bool) -> None:
    if not (hex_map.settlements or hex_map.roads.any()):
        return
    drawing = _Drawing(mesh, hex_map, surface, solid)
    _add_roads(drawing, hex_map.roads)
    if hex_map.settlements:
        _add_settlements(drawing, hex_map)
    mesh.group_features()


class _Drawing:
    def __init__(self, mesh: MeshData, hex_map: HexMap, surface: Surface, solid: bool) -> None:
        self.mesh, self.map, self.surface, self.solid = mesh, hex_map, surface, solid
        layout = hex_map.layout
        self.size = layout.cell_size * min(layout.stretch_x, layout.stretch_y)

    def world(self, cells: NDArray, shape: NDArray) -> tuple[NDArray, NDArray]:
        """`shape` has the cells along its first axis."""
        layout = self.map.layout
        x, y = layout.to_world(self.map.cells.q[cells], self.map.cells.r[cells])
        shape = shape * layout.cell_size * (1 if layout.pointy else np.exp(1j * np.pi / 6))
        return (shape.real.T * layout.stretch_x + x).T, (shape.imag.T * layout.stretch_y + y).T

    def ground(self, cells: NDArray, shape: NDArray) -> NDArray:
        return self.surface.heights_at(*self.world(cells, shape), off_mesh=self.map.height[cells, None, None])

    def add_ribbons(self, part: Part, look: Look, cells: NDArray, edges: NDArray, lift: float) -> None:
        """`edges` is (ribbons, along, 2): the left and right one."""
        middle = edges.mean(axis=2, keepdims=True)
        stride = np.gradient(middle, axis=1)
        stride *= _HALF_SECTION / np.abs(stride)

        def ahead(strides: int) -> NDArray:
            return self.ground(cells, middle * 0.99 + strides * stride)

        if self.surface.pattern is None:
            # A road ramps up to a step; a border only keeps to its own cell's top.
            z = np.maximum(ahead(-1), ahead(1)) if part is Part.ROAD else ahead(0)
        else:
            # A ridge under the middle or between two sections would show through, so they rise by its height.
            z, here = self.ground(cells, edges), ahead(0)
            z += np.maximum(here - z.mean(axis=2, keepdims=True), 0)
            z += np.maximum(*(ahead(way) - (here + ahead(2 * way)) / 2 for way in (-1, 1))).clip(0)
        sections = np.stack(np.broadcast_arrays(*self.world(cells, edges), z + lift * self.size), axis=-1)
        if self.solid:
            sections = np.concatenate((sections, sections[:, :, ::-1] - (0, 0, (lift + _SINK) * self.size)), axis=2)
        add_tubes(self.mesh, part, look, sections, cells, closed=self.solid)

    def add_houses(self, roof: Look, cells: NDArray, plan: tuple) -> None:
        place, heading, length, width, height = plan
        # A whole number of turns, mixed from the coordinates, keeps neighbours from looking alike.
        turn = _FACING[(self.map.cells.q[cells] * 2 + self.map.cells.r[cells] * 5) % 6][:, None, None]

        def outline(across: list[float], overhang: float) -> NDArray:
            ends = np.array([[-0.5], [0.5]]) * (length + 2 * overhang)
            return turn * (place + heading * (ends + 1j * np.array(across) * (width / 2 + overhang)))

        def add(look: Look, shape: NDArray, z: list[NDArray]) -> None:
            sections = np.stack(np.broadcast_arrays(*self.world(cells, shape), np.stack(z, -1)[:, None]), axis=-1)
            add_tubes(self.mesh, Part.BUILDING, look, sections, cells, closed=True)

        walls = outline([1, 1, -1, -1], 0)
        ground = self.ground(cells, walls)
        foot, eaves = ground.min(axis=(1, 2)) - _SINK * self.size, ground.max(axis=(1, 2)) + height * self.size
        add(HOUSE_WALLS, walls, [foot, eaves, eaves, foot])
        lower, ridge = eaves - 0.02 * self.size, eaves + 0.7 * width * self.size
        add(roof, outline([1, 0, -1], 0.04), [lower, ridge, lower])


def _add_roads(drawing: _Drawing, roads: NDArray) -> None:
    """From each side a ribbon runs to the cell's hub. Where a road only passes through, two of them make one curve."""
    cells = np.flatnonzero(roads)
    leaves = (roads[cells, None] >> np.arange(6) & 1).astype(bool)
    passes = leaves.sum(axis=1) == 2
    row, side = np.nonzero(leaves)
    edge = APOTHEM * _FACING[side]
    hub = np.where(passes[row], (leaves @ _FACING)[row] * APOTHEM / 4, edge * _ROAD_WIDTH)
    bend = np.where(passes[row], edge / 2, (hub + edge) / 2)
    hub, bend, edge, t = hub[:, None], bend[:, None], edge[:, None], _ALONG
    middle = (1 - t) ** 2 * hub + 2 * t * (1 - t) * bend + t**2 * edge
    heading = (1 - t) * (bend - hub) + t * (edge - bend)
    left = 0.5j * _ROAD_WIDTH * heading / np.abs(heading)
    drawing.add_ribbons(Part.ROAD, ROAD, cells[row], np.stack((middle + left, middle - left), axis=-1), _ROAD_LIFT)
    hexagon = _ROAD_WIDTH * _CORNERS[[[3, 4], [2, 5], [1, 0]]]
    hubs = cells[~passes]
    drawing.add_ribbons(Part.ROAD, ROAD, hubs, np.broadcast_to(hexagon, (len(hubs), 3, 2)), _ROAD_LIFT)


def _add_settlements(drawing: _Drawing, hex_map: HexMap) -> None:
    owner = claims(hex_map.settlements, hex_map.cells)
    claimed = np.flatnonzero(owner != UNCLAIMED)
    around = hex_map.cells.neighbours[:, claimed]
    foreign = (around == NO_CELL) | (owner[around] != owner[claimed])
    side, row = np.nonzero(foreign)
    edges = _border_edges(side, foreign[side - 1, row], foreign[(side + 1) % 6, row])
    colors = np.array([each.color.lower() for each in hex_map.settlements])
    for color in dict.fromkeys(colors.tolist()):
        look, own = owner_look(color), colors[owner[claimed[row]]] == color
        drawing.add_ribbons(Part.BORDER, look, claimed[row[own]], edges[own], _BORDER_LIFT)
        towns = [each for each in hex_map.settlements if each.color.lower() == color]
        centres, buildings = [each.centre for each in towns], [cell for each in towns for cell in each.buildings]
        for cells, plans in ((centres, _KEEP), (buildings, _HOUSES)):
            for plan in plans if cells else ():
                drawing.add_houses(look, hex_map.cells.find(cells), plan)


def _border_edges(side: NDArray, turns_behind: NDArray, turns_ahead: NDArray) -> NDArray:
    """A band inside each side. It is mitred where it turns in its own cell, and else meets the next cell's."""
    insets = np.array(_BORDER_INSETS)

    def end(corner: NDArray, beyond: NDArray, turns: NDArray) -> NDArray:
        corner, beyond = _CORNERS[corner % 6, None], _CORNERS[beyond % 6, None]
        return np.where(turns[:, None], corner * insets, corner + (beyond - corner) * (1 - insets))[:, None]

    start, stop = end(side, side - 1, turns_behind), end(side + 1, side + 2, turns_ahead)
    return start + (stop - start) * _ALONG[:, None]
