"""Rivers as ribbons, level from bank to bank. Where the ground has no bed for them, they bring their own banks."""

import numpy as np

from ...base.arrays import Floats
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...settings.mesh_stages import MeshSettings
from ..mesh_data import Look, Part
from .courses import HAIRPIN, Reaches, between
from .drawing import BOTH, Drawing

RIVER = Look("river", "#4aa8c9", outlined=False, is_soft=True)
_LIFT, _POOL = 0.035, 0.42  # in cell sizes; the pool is at a spring
# Faces in one plane render black, so each branch lies a little under the one that it joins.
_BRANCH_DROP = 0.002
_WIDEST_BANKED = 0.42  # in cell sizes
_NARROWEST_BED = 0.24  # that a printer can show
# From left to right: how far out each point lies, its height over the water, and its `across` value.
_BANKED = np.array([(-1.6, -0.03, -0.93), (-1.15, 0.075, -0.86), (-0.85, 0, -0.72)])
_BANKED = np.vstack((_BANKED, _BANKED[::-1] * (-1, 1, -1)))


def _has_banks(settings: MeshSettings, *, thinned: bool) -> bool:
    return not (settings.mesh_style.has_relief or settings.solid or thinned)


def _pieces(settings: MeshSettings, *, thinned: bool) -> int:
    has_room = settings.resolution in ("half", "quarter") and settings.face_budget is None
    return max(settings.mesh_style.river_pieces[thinned], 2 * has_room)


def river_triangles(hex_map: HexMap, settings: MeshSettings, *, thinned: bool) -> int:
    if not hex_map.has_rivers:
        return 0
    pieces = _pieces(settings, thinned=thinned)
    strips = len(_BANKED) - 1 if _has_banks(settings, thinned=thinned) else 1
    return len(Reaches.of(hex_map).bed) * (8 * pieces + 4 if settings.solid else 2 * pieces * strips)


def add_rivers(drawing: Drawing, settings: MeshSettings, *, thinned: bool) -> None:
    pieces = _pieces(settings, thinned=thinned)
    reaches = Reaches.of(drawing.map)
    along = np.linspace(0, 1, pieces + 1)
    width = between(reaches.width, along)
    if pieces > 2:
        width[reaches.is_spring, 1 : 1 + pieces // 4] = _POOL
    cells = reaches.spokes.cell
    edges = reaches.spokes.banks(along, width)
    if not drawing.surface.is_curved:  # it ramps up to each step, as a waterfall
        reach = APOTHEM / pieces * (1 if drawing.surface.has_steps else 0.5)
        z = np.maximum(*(drawing.ahead(cells, edges, way * reach, under_water=True) for way in (-1, 1)))
    else:
        ground = drawing.ground(cells, edges.mean(axis=2, keepdims=True), under_water=True)
        z = np.maximum(between(reaches.bed, along)[..., None], ground)
    drop = np.where(reaches.is_main, 0, reaches.spokes.side + 1)[:, None] * (1 - along) * _BRANCH_DROP * drawing.size
    gone = np.where(drawing.map.is_wet[cells, None], 1 - along, 0)  # it merges into a lake or the sea
    z = z - drop[..., None]
    across = BOTH
    if _has_banks(settings, thinned=thinned):
        outwards = _BANKED[:, 0]
        crest = _BANKED[:, 1]
        across = tuple(_BANKED[:, 2])
        # The banks of a wide river would fold over on the inside of a bend, so there they stand in the water.
        room = np.where(np.abs(reaches.spokes.hub[:, None]) > HAIRPIN, 1 - 0.38 * (along < 1), 1)
        room = room * np.maximum(_WIDEST_BANKED / np.maximum(width, _WIDEST_BANKED), 1 / outwards.max())
        edges = edges.mean(axis=2, keepdims=True) + np.diff(edges) * room[..., None] * outwards / 2
        z = z + _bank_shares(drawing.map, reaches, along)[..., None] * crest * drawing.size
    drawing.add_ribbons(Part.RIVER, RIVER, cells, edges, z, _LIFT, across, gone)


def _bank_shares(hex_map: HexMap, reaches: Reaches, along: Floats) -> Floats:
    """Return (spokes, along): 1 where banks stand, and 0 where they would cross other water."""
    cell = reaches.spokes.cell
    is_junction = np.bincount(cell)[cell] > 2
    at_hub = np.where((is_junction | reaches.is_spring)[:, None], along > np.where(is_junction, 0.7, 0)[:, None], 1)
    meets_water = np.append(hex_map.is_wet, np.False_)[hex_map.grid.neighbours[reaches.spokes.side, cell]]
    return at_hub * ~hex_map.is_wet[cell, None] * ~(meets_water[:, None] & (along == 1))


def add_river_beds(drawing: Drawing) -> None:
    """Add the outlines of the rivers on land, as flat ribbons."""
    reaches = Reaches.of(drawing.map)
    along = np.linspace(0, 1, 7)
    dry = ~drawing.map.is_wet[reaches.spokes.cell]
    edges = reaches.spokes.banks(along, np.maximum(between(reaches.width, along), _NARROWEST_BED))[dry]
    drawing.add_ribbons(Part.RIVER, RIVER, reaches.spokes.cell[dry], edges, np.zeros(edges.shape), 0)
