"""Villages, their fields and their borders. Shapes are drawn as in `courses.py`."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points
from ...grid.cells import NO_CELL
from ...grid.chance import chance
from ...map.hex_map import HexMap
from ...map.territory import UNCLAIMED, claims
from ...map.waters import NO_RIVER
from ..mesh_data import Look, Part
from .buildings import Builder, Sites
from .courses import CORNERS, FACING, ROAD_WIDTH, Reaches, built_cells, road_spokes
from .drawing import Drawing

OWNER = "owner "
_CROPS = Look("wheat", "#dcb853", outlined=False), Look("greens", "#86a03c", outlined=False)
# In cell sizes.
_BORDER_INSETS, _BORDER_LIFT, _CROP_LIFT = (0.8, 0.98), 0.08, 0.03
_HOUSE_RING = 0.5
_HOUSE_REACH = 0.17
_STEEPEST_FIELD = 0.45
_FURROWS = np.linspace(-0.36, 0.36, 5)
_FIELD_LENGTH = 0.9


def owner_look(color: str) -> Look:
    return Look(f"{OWNER}{color[1:]}", color, outlined=False, is_soft=True)


def add_settlements(drawing: Drawing) -> None:
    hex_map = drawing.map
    owner = claims(hex_map.settlements, hex_map.grid)
    claimed = np.flatnonzero(owner != UNCLAIMED)
    around = hex_map.grid.neighbours[:, claimed]
    foreign = (around == NO_CELL) | (owner[around] != owner[claimed])
    side, row = np.nonzero(foreign)
    edges = _border_edges(side, foreign[side - 1, row], foreign[(side + 1) % 6, row], drawing.sections)
    heights = drawing.draped(Part.BORDER, claimed[row], edges)
    colors = np.array([each.color.lower() for each in hex_map.settlements])
    towers, houses = building_sites(hex_map)
    all_towers = Builder.on_ground(drawing, towers)
    all_houses = Builder.on_ground(drawing, houses)
    for color in dict.fromkeys(colors.tolist()):
        look = owner_look(color)
        own = colors[owner[claimed[row]]] == color
        drawing.add_ribbons(Part.BORDER, look, claimed[row[own]], edges[own], heights[own], _BORDER_LIFT, (1, 0.62))
        if len(own_towers := np.flatnonzero(colors[towers.town] == color)):
            all_towers[own_towers].add_towers(look)
        if len(own_houses := np.flatnonzero(colors[houses.town] == color)):
            all_houses[own_houses].add_houses(look)
    _add_fields(drawing, farmed_cells(hex_map))


def building_sites(hex_map: HexMap) -> tuple[Sites, Sites]:
    """Return the sites of the towers and of the houses, which stand clear of roads and rivers."""
    settlements = hex_map.settlements
    listed = [(number, each.centre) for number, each in enumerate(settlements)]
    listed += [(number, cell) for number, each in enumerate(settlements) for cell in each.buildings]
    cells = hex_map.cells.find([cell for _, cell in listed])
    centres = cells[: len(settlements)][cells[: len(settlements)] != NO_CELL]
    town = np.array([number for number, _ in listed])[cells != NO_CELL]
    cells = cells[cells != NO_CELL]
    spots = np.append(0, _HOUSE_RING * FACING)
    cell = np.repeat(cells, len(spots))
    slot = np.tile(np.arange(len(spots)), len(cells))
    is_free = ~road_spokes(hex_map)[0].are_near(ROAD_WIDTH / 2 + _HOUSE_REACH, cell, spots[slot])
    if hex_map.has_rivers:
        reaches = Reaches.of(hex_map)
        is_free &= ~reaches.spokes.are_near(reaches.width.min(axis=1) / 2 + _HOUSE_REACH, cell, spots[slot])
    luck = chance(hex_map.cells.q[cell], hex_map.cells.r[cell], slot).reshape(-1, len(spots))
    is_free = is_free.reshape(luck.shape)
    is_free[len(centres) :, 0] = False  # the middle is kept for a tower

    towns = np.arange(len(centres))
    first = (is_free * np.append(9, np.ones(6)) * (1 + luck))[towns].argmax(axis=1)
    # With no room between the roads, the tower stands in a corner.
    place = np.where(is_free[towns, first], spots[first], 0.72 * CORNERS[0])
    towers = Sites(centres, place, FACING[first - 1], np.full(len(centres), 1.1), town[towns])
    is_free[towns, first] = False
    is_built = is_free & (luck >= np.sort(luck * is_free, axis=1)[:, -4:-3])  # at most four in a cell
    row, slot = np.nonzero(is_built)
    skew = np.exp(0.4j * (7 * luck[row, slot] % 1 - 0.5))
    scale = 0.88 + 0.24 * (13 * luck[row, slot] % 1)
    return towers, Sites(cells[row], spots[slot], FACING[slot - 1] * skew, scale, town[row])


def farmed_cells(hex_map: HexMap) -> Ints:
    """Return about half of the open, gentle cells beside each settlement's centre."""
    centres = hex_map.cells.find([each.centre for each in hex_map.settlements if each.radius])
    centres = centres[centres != NO_CELL]
    beside = hex_map.grid.neighbours[:, centres]
    height = hex_map.height
    is_gentle = np.abs(height[beside] - height[centres]) <= _STEEPEST_FIELD * hex_map.layout.cell_size
    cells = np.setdiff1d(beside[is_gentle & (beside != NO_CELL)], built_cells(hex_map))
    has_river = hex_map.rivers[cells] != NO_RIVER
    is_open = ~hex_map.is_wet[cells] & (hex_map.roads[cells] == 0) & ~has_river
    return cells[is_open & (chance(hex_map.cells.q[cells], hex_map.cells.r[cells], 5) < 0.7)]


def _add_fields(drawing: Drawing, cells: Ints) -> None:
    luck = chance(drawing.map.cells.q[cells], drawing.map.cells.r[cells], 6)
    length = _FIELD_LENGTH * np.sqrt(1 - (_FURROWS / 0.6) ** 2)
    rows = length[:, None, None] * np.linspace(-0.5, 0.5, 4)[:, None] + 1j * (_FURROWS[:, None, None] + [0.07, -0.07])
    for number, look in enumerate(_CROPS):
        own = (luck < 0.6) != bool(number)
        if own.any():
            edges = FACING[(luck[own] * 60).astype(int) % 6, None, None, None] * rows
            drawing.drape(Part.CROP, look, np.repeat(cells[own], len(rows)), edges.reshape(-1, 4, 2), _CROP_LIFT)


def _border_edges(side: Ints, turns_behind: Mask, turns_ahead: Mask, along: Floats) -> Points:
    """Return the edges of a band inside each side. It is mitred where it turns in its cell, or else meets the next."""
    insets = np.array(_BORDER_INSETS)

    def end(corner: Ints, beyond: Ints, turns: Mask) -> Points:
        corner = CORNERS[corner % 6, None]
        beyond = CORNERS[beyond % 6, None]
        return np.where(turns[:, None], corner * insets, corner + (beyond - corner) * (1 - insets))[:, None]

    start = end(side, side - 1, turns_behind)
    stop = end(side + 1, side + 2, turns_ahead)
    return start + (stop - start) * along[:, None]
