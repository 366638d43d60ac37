"""Walls, doors and fences. Shapes are drawn as in `courses.py`, and lengths are in cell sizes."""

import numpy as np

from ...base.arrays import Floats, Ints, Points
from ...grid.coordinates import corners_of
from ...map.game.kinds import EdgeKind
from ...map.game.sides import edges_of
from ..mesh_data import Look, Part
from .courses import CORNERS, FACING
from .drawing import SINK, Drawing
from .roads import STONE

# Each part's start and end along the side, half its thickness, and its foot and top. A foot of None is in the ground.
Parts = tuple[tuple[float, float, float, float | None, float], ...]
_POSTS: Parts = tuple((start, start + 0.07, 0.035, None, 0.3) for start in (0.0, 0.465, 0.93))
_FENCE: Parts = (*_POSTS, (0.02, 0.98, 0.015, 0.09, 0.14), (0.02, 0.98, 0.015, 0.2, 0.25))
_LOW_WALL: Parts = ((-0.03, 1.03, 0.07, None, 0.24),)
_WALL: Parts = ((-0.04, 1.04, 0.08, None, 0.46), *((s, s + 0.18, 0.08, 0.46, 0.56) for s in (0.08, 0.41, 0.74)))
_FRAME: Parts = ((-0.04, 0.24, 0.08, None, 0.46), (0.76, 1.04, 0.08, None, 0.46), (-0.04, 1.04, 0.09, 0.46, 0.6))
_DOOR: Parts = ((0.24, 0.76, 0.03, None, 0.46),)
POINTS_A_PART = 8  # each part is a box, whose points follow one another


def add_edges(drawing: Drawing) -> None:
    cell, side, kind = edges_of(drawing.map)
    for number in np.unique(kind).tolist():
        own = drawing.map.game.edge_kinds[number]
        for look, parts in _model_of(own):
            _add(drawing, look, parts, cell[kind == number], side[kind == number])


def _model_of(kind: EdgeKind) -> list[tuple[Look, Parts]]:
    look = Look(f"edge {kind.name} {kind.color[1:]}", kind.color, outlined=False)
    if not kind.passable:
        return [(look, _WALL if kind.blocks_sight else _LOW_WALL)]
    return [(STONE, _FRAME), (look, _DOOR)] if kind.blocks_sight else [(look, _FENCE)]


def _add(drawing: Drawing, look: Look, parts: Parts, cell: Ints, side: Ints) -> None:
    start, end = (CORNERS[corner, None, None] for corner in corners_of(side))
    out = FACING[side, None, None]

    def outline(along: Floats, across: Floats) -> Points:
        return start + (end - start) * along[:, None] + out * across

    ground = drawing.ground(cell, outline(np.array((0.1, 0.5, 0.9)), np.array((-0.06, 0.06))))
    sunk = ground.min(axis=(1, 2), keepdims=True) - SINK * drawing.size
    # It follows a slope, and stands on the higher side of a step. Walls that meet must not share a plane.
    floor = ground.max(axis=2, keepdims=True) + (0.002 * drawing.size * (side % 3))[:, None, None]
    for first, last, half, foot, top in parts:
        along = np.array((first, last))
        level = (
            floor[:, :1]
            + (floor[:, 2:] - floor[:, :1]) * along[:, None]
            + np.maximum(floor[:, 1:2] - floor[:, ::2].mean(axis=1, keepdims=True), 0)
        )
        low = sunk if foot is None else level + foot * drawing.size
        high = level + top * drawing.size
        box = outline(along, half * np.array((-1, -1, 1, 1)))
        drawing.add_prisms(Part.EDGE, look, cell, box, low + (high - low) * np.array((0, 1, 1, 0)))
