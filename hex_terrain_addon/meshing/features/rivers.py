"""Rivers as ribbons, level from bank to bank."""

import numpy as np

from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...settings.mesh_stages import MeshSettings
from ..mesh_data import Look, Part
from .courses import Reaches, between
from .drawing import Drawing

RIVER = Look("river", "#4aa8c9", outlined=False, is_soft=True)
_LIFT, _POOL = 0.035, 0.42  # in cell sizes; the pool is at a spring
# Faces in one plane render black, so each branch lies a little under the one that it joins.
_BRANCH_DROP = 0.002


def river_pieces(settings: MeshSettings, *, thinned: bool) -> int:
    return settings.mesh_style.river_pieces[thinned]


def river_triangles(hex_map: HexMap, settings: MeshSettings, *, thinned: bool) -> int:
    if not hex_map.has_rivers:
        return 0
    pieces = river_pieces(settings, thinned=thinned)
    return len(Reaches.of(hex_map).bed) * (8 * pieces + 4 if settings.solid else 2 * pieces)


def add_rivers(drawing: Drawing, pieces: int) -> None:
    reaches, along = Reaches.of(drawing.map), np.linspace(0, 1, pieces + 1)
    width = between(reaches.width, along)
    if pieces > 2:
        width[reaches.is_spring, 1 : 1 + pieces // 4] = _POOL
    cells, edges = reaches.spokes.cell, reaches.spokes.banks(along, width)
    if not drawing.surface.is_curved:  # it ramps up to each step, as a waterfall
        reach = APOTHEM / pieces * (1 if drawing.surface.has_steps else 0.5)
        z = np.maximum(*(drawing.ahead(cells, edges, way * reach, under_water=True) for way in (-1, 1)))
    else:
        ground = drawing.ground(cells, edges.mean(axis=2, keepdims=True), under_water=True)
        z = np.maximum(between(reaches.bed, along)[..., None], ground)
    drop = np.where(reaches.is_main, 0, reaches.spokes.side + 1)[:, None] * (1 - along) * _BRANCH_DROP * drawing.size
    gone = np.where(drawing.map.is_wet[cells, None], 1 - along, 0)  # it merges into a lake or the sea
    drawing.add_ribbons(Part.RIVER, RIVER, cells, edges, z - drop[..., None], _LIFT, gone=gone)
