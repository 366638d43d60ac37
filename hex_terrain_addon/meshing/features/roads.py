"""Roads, and the bridges that take them over water. Shapes are drawn as in `courses.py`."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask, Points
from ...map.hex_map import HexMap
from ..mesh_data import Look, Part
from .courses import CORNERS, ROAD_WIDTH, Reaches, Spokes, road_spokes
from .drawing import SINK, Drawing

ROAD = Look("road", "#8a6844", outlined=False, is_soft=True)
STONE = Look("stonework", "#b3aca0", outlined=False)
_RAIL = Look("railway", "#3d3a3c", outlined=False)
# In cell sizes. Each kind of ribbon lies at its own height over the ground, so that none flickers through another.
_LIFT, _DECK, _PARAPET, _THICKNESS = 0.05, 0.14, 0.07, 0.04
_BRIDGED_FROM, _RAMP = 0.5, 0.3  # the share of the deck's height from which it has parapets, and the length of a ramp
_USUAL_BANK = 0.32  # from the middle of a river
# The steepest ramp rises this many cell sizes from a cell's middle to its side, where the steps end.
_STEEPEST_RAMP, _STEPS, _FIRST_STEP = 2.2, 5, 0.3


def add_roads(drawing: Drawing, *, is_humped: bool = False) -> None:
    """With `is_humped`, every road bridges the middle of its cell, as if a river ran there."""
    spokes, hubs = road_spokes(drawing.map)
    along = drawing.sections
    edges = spokes.banks(along, ROAD_WIDTH)
    if is_humped:
        raised = _nearness(np.abs(spokes.at(along)) - _USUAL_BANK)
    else:
        raised = _over_rivers(drawing.map, spokes, along)
    z = drawing.draped(Part.ROAD, spokes.cell, edges) + (_DECK * drawing.size * raised)[..., None]
    # Spokes that overlap at a junction must not lie in one plane.
    z = (
        z
        + (np.isin(spokes.cell, hubs) * (spokes.side + 1))[:, None, None] * (1 - along[:, None]) * 0.001 * drawing.size
    )
    drawing.add_ribbons(Part.ROAD, ROAD, spokes.cell, edges, z, _LIFT)
    if drawing.has_stairs:
        _add_stairs(drawing, spokes, z.max(axis=2) + _LIFT * drawing.size)

    square = np.broadcast_to(0.9 * ROAD_WIDTH * CORNERS[[[3, 4], [2, 5], [1, 0]]], (len(hubs), 3, 2))
    at_hub = np.zeros(len(drawing.map.cells))
    np.maximum.at(at_hub, spokes.cell, raised[:, 0])
    level = drawing.draped(Part.ROAD, hubs, square) + _DECK * drawing.size * at_hub[hubs, None, None]
    drawing.add_ribbons(Part.ROAD, ROAD, hubs, square, level, _LIFT, across=(0, 0))

    is_bridged = np.minimum(raised[:, :-1], raised[:, 1:]) >= _BRIDGED_FROM
    is_bridged |= drawing.map.is_wet[spokes.cell, None]  # where the deck is level
    is_bridged[np.isin(spokes.cell, hubs), 0] = False  # a parapet there would cross the other roads
    spoke, section = np.nonzero(is_bridged)
    if len(spoke):
        span = spoke[:, None], section[:, None] + np.arange(2)
        deck = np.broadcast_to(z, edges.shape)[span].min(axis=2, keepdims=True) + _LIFT * drawing.size
        _add_bridges(drawing, spokes.cell[spoke], edges[span], deck, has_pier=section == len(along) // 2)


def add_rails(drawing: Drawing) -> None:
    """A railway is narrower and darker than a road, and lies over any that it shares a cell with."""
    spokes = road_spokes(drawing.map, drawing.map.rails)[0]
    edges = spokes.banks(drawing.sections, 0.55 * ROAD_WIDTH)
    z = drawing.draped(Part.ROAD, spokes.cell, edges) + 0.001 * drawing.size * spokes.side[:, None, None]
    drawing.add_ribbons(Part.ROAD, _RAIL, spokes.cell, edges, z, 1.4 * _LIFT)


def _add_stairs(drawing: Drawing, spokes: Spokes, z: Floats) -> None:
    """Add a flight of steps over each road that climbs too steeply for a ramp. `z` is its height at the sections."""
    along = drawing.sections
    steep = np.flatnonzero((np.diff(z) / np.diff(along)).max(axis=1) > _STEEPEST_RAMP * drawing.size)
    ends = np.linspace(_FIRST_STEP, 1, _STEPS + 1)
    under = z[steep] @ np.array([np.interp(ends[1:], along, each) for each in np.eye(len(along))])
    foot = z[steep].min(axis=1, keepdims=True)
    tread = np.maximum(foot + (z[steep, -1:] - foot) * np.linspace(0, 1, _STEPS + 1)[1:], under) + 0.005 * drawing.size
    # Each step has a section at both its ends, so a riser stands between one step's last and the next one's first.
    edges = spokes.banks(ends.repeat(2)[1:-1] + np.tile((0.002, 0), _STEPS), 1.15 * ROAD_WIDTH)[steep]
    low = (foot - SINK * drawing.size)[..., None]
    high = tread.repeat(2, axis=1)[..., None]
    heights = low + (high - low) * np.array([0, 1, 1, 0])
    drawing.add_prisms(Part.BRIDGE, STONE, spokes.cell[steep], edges[..., [0, 0, 1, 1]], heights)


def _nearness(from_bank: Floats) -> Floats:
    return np.clip(1 - from_bank / _RAMP, 0, 1)


def _over_rivers(hex_map: HexMap, spokes: Spokes, along: Floats) -> Floats:
    """Return (spokes, along): 1 over a river, falling to 0 down the ramps."""
    raised = np.zeros((len(spokes.cell), len(along)))
    if hex_map.has_rivers:
        reaches = Reaches.of(hex_map)
        samples = np.linspace(0, 1, 9)
        river, road = reaches.spokes.pairs_with(spokes.cell)
        apart = np.abs(spokes.at(along)[road, :, None] - reaches.spokes.at(samples)[river, None]).min(axis=2)
        nearness = _nearness(apart - reaches.width[river].mean(axis=1, keepdims=True) / 2)
        nearness[:, -1] = spokes.side[road] == reaches.spokes.side[river]  # as the next cell has it
        np.maximum.at(raised, road, nearness)
    return raised


def _add_bridges(drawing: Drawing, cells: Ints, edges: Points, deck: Floats, has_pier: Mask) -> None:
    """`edges` is (spans, 2, 2): both ends of each span, left and right. `deck` is the road's height at the ends."""
    left = edges[..., :1]
    right = edges[..., 1:]
    size = drawing.size
    outwards = (left - right) * (_THICKNESS / ROAD_WIDTH)
    upright = np.array([0, 1, 1, 0])

    def add(first: Points, second: Points, low: Floats, high: Floats, which: Mask | slice = slice(None)) -> None:
        outline = np.concatenate((first, first, second, second), axis=2)
        drawing.add_prisms(Part.BRIDGE, STONE, cells[which], outline[which], (low + (high - low) * upright)[which])

    under = deck - 1.5 * _THICKNESS * size
    add(left, right, under, deck - 0.02 * size)
    add(left + outwards, left, under, deck + _PARAPET * size)
    add(right, right - outwards, under, deck + _PARAPET * size)
    bed = drawing.ground(cells, edges, under_water=True).min(axis=(1, 2), keepdims=True)
    add(left + outwards / 2, right - outwards / 2, np.minimum(bed, under) - SINK * size, under, has_pier)
