"""Roads, buildings and borders. Shapes are drawn as in `courses.py`."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points
from ...grid.cells import NO_CELL
from ...map.hex_map import HexMap
from ...map.territory import UNCLAIMED, claims
from ..mesh_data import Look, Part
from .courses import CORNERS, FACING, road_spokes, to_world
from .drawing import SINK, Drawing
from .tubes import add_tubes

ROAD, HOUSE_WALLS = Look("road", "#8a6844", outlined=False), Look("building", "#efe4cc", outlined=False)
OWNER = "owner "

ROAD_WIDTH, _BORDER_INSETS = 0.34, (0.8, 0.95)
# Each kind lies at its own height over the ground, in cell sizes, so that none flickers through another.
_ROAD_LIFT, _BORDER_LIFT = 0.05, 0.08
# Position, heading, then length, width and height of the walls.
_HOUSES = (
    (0.46j, 1, 0.5, 0.34, 0.26),
    (-0.4 - 0.24j, FACING[2], 0.44, 0.32, 0.22),
    (0.4 - 0.24j, FACING[1], 0.46, 0.3, 0.3),
)
_KEEP = ((-0.14, 1, 0.9, 0.56, 0.45), (0.4, 1j, 0.44, 0.4, 1.0))


def owner_look(color: str) -> Look:
    return Look(f"{OWNER}{color[1:]}", color, outlined=False)


def add_roads_and_settlements(drawing: Drawing) -> None:
    if drawing.map.roads.any():
        _add_roads(drawing)
    if drawing.map.settlements:
        _add_settlements(drawing, drawing.map)


def _sections(drawing: Drawing) -> Floats:
    """Return where a ribbon has its sections, from 0 to 1. Terraces get more, as they have steps within a cell."""
    return np.linspace(0, 1, 9 if drawing.surface.has_steps else 5)


def _add_houses(drawing: Drawing, roof: Look, cells: Ints, plan: tuple) -> None:
    (place, heading, length, width, height), hex_map, size = plan, drawing.map, drawing.size
    # A whole number of turns, mixed from the coordinates, keeps neighbours from looking alike.
    turn = FACING[(hex_map.cells.q[cells] * 2 + hex_map.cells.r[cells] * 5) % 6][:, None, None]

    def outline(across: list[float], overhang: float) -> Points:
        ends = np.array([[-0.5], [0.5]]) * (length + 2 * overhang)
        return turn * (place + heading * (ends + 1j * np.array(across) * (width / 2 + overhang)))

    def add(look: Look, shape: Points, z: list[Floats]) -> None:
        sections = np.stack(np.broadcast_arrays(*to_world(hex_map, cells, shape), np.stack(z, -1)[:, None]), axis=-1)
        add_tubes(drawing.mesh, Part.BUILDING, look, sections, cells, closed=True)

    walls = outline([1, 1, -1, -1], 0)
    ground = drawing.ground(cells, walls)
    foot, eaves = ground.min(axis=(1, 2)) - SINK * size, ground.max(axis=(1, 2)) + height * size
    add(HOUSE_WALLS, walls, [foot, eaves, eaves, foot])
    lower, ridge = eaves - 0.02 * size, eaves + 0.7 * width * size
    add(roof, outline([1, 0, -1], 0.04), [lower, ridge, lower])


def _add_roads(drawing: Drawing) -> None:
    spokes, hubs = road_spokes(drawing.map.roads, ROAD_WIDTH)
    drawing.drape(Part.ROAD, ROAD, spokes.cell, spokes.banks(_sections(drawing), ROAD_WIDTH), _ROAD_LIFT)
    hexagon = ROAD_WIDTH * CORNERS[[[3, 4], [2, 5], [1, 0]]]
    drawing.drape(Part.ROAD, ROAD, hubs, np.broadcast_to(hexagon, (len(hubs), 3, 2)), _ROAD_LIFT)


def _add_settlements(drawing: Drawing, hex_map: HexMap) -> None:
    owner = claims(hex_map.settlements, hex_map.grid)
    claimed = np.flatnonzero(owner != UNCLAIMED)
    around = hex_map.grid.neighbours[:, claimed]
    foreign = (around == NO_CELL) | (owner[around] != owner[claimed])
    side, row = np.nonzero(foreign)
    edges = _border_edges(side, foreign[side - 1, row], foreign[(side + 1) % 6, row], _sections(drawing))
    colors = np.array([each.color.lower() for each in hex_map.settlements])
    for color in dict.fromkeys(colors.tolist()):
        look, own = owner_look(color), colors[owner[claimed[row]]] == color
        drawing.drape(Part.BORDER, look, claimed[row[own]], edges[own], _BORDER_LIFT)
        towns = [each for each in hex_map.settlements if each.color.lower() == color]
        centres, buildings = [each.centre for each in towns], [cell for each in towns for cell in each.buildings]
        for cells, plans in ((centres, _KEEP), (buildings, _HOUSES)):
            index = hex_map.cells.find(cells)
            index = index[index != NO_CELL]  # a chunk holds only part of a settlement
            if not len(index):
                continue
            for plan in plans:
                _add_houses(drawing, look, index, plan)


def _border_edges(side: Ints, turns_behind: Mask, turns_ahead: Mask, along: Floats) -> Points:
    """Return the edges of a band inside each side. It is mitred where it turns in its cell, or else meets the next."""
    insets = np.array(_BORDER_INSETS)

    def end(corner: Ints, beyond: Ints, turns: Mask) -> Points:
        corner, beyond = CORNERS[corner % 6, None], CORNERS[beyond % 6, None]
        return np.where(turns[:, None], corner * insets, corner + (beyond - corner) * (1 - insets))[:, None]

    start, stop = end(side, side - 1, turns_behind), end(side + 1, side + 2, turns_ahead)
    return start + (stop - start) * along[:, None]
