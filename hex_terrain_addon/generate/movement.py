"""How the ground moves under the cells when it is laid out again."""

import numpy as np
from numpy.typing import NDArray

from ..base.errors import TerrainError
from ..grid.layout import APOTHEM
from ..settings.terrain_settings import Settings
from .height_graph import MAP_EDGE, MAP_POSITION, middle_and_half_side
from .pipeline import Sources, framing_of, site_of


def movement(old: Settings, new: Settings, sources: Sources) -> NDArray | None:
    """The (3, 3) matrix that takes the ground from one layout to the other, or None if the cells keep their places.

    Positions are in cell sizes from cell (0, 0).
    """
    has_ground = sources.heightmap is not None or sources.graph is not None or sources.type_picture is not None
    if not has_ground and {old.shape, new.shape} != {"rectangle"}:  # these are the same cells in either orientation
        return None
    try:
        matrix = np.linalg.solve(_to_ground(new, sources), _to_ground(old, sources))
    except TerrainError:  # the old settings do not suit the new picture, so it is other ground
        return None
    return None if old.orientation == new.orientation and np.allclose(matrix, np.eye(3)) else matrix


def _to_ground(settings: Settings, sources: Sources) -> NDArray:
    framing, graph = framing_of(settings, sources), sources.graph
    site = site_of(settings, framing.aspect if framing else None)
    placement = site.placement
    if framing and (graph is None or sources.heightmap is not None):
        return framing.to_pixels @ _measured_from(*placement.bounds.center, placement.width, placement.depth)
    if graph is None:  # a flat grid has only its columns and rows
        return _measured_from(0, 0, *((2 * APOTHEM, 1.5) if placement.unit.pointy else (1.5, 2 * APOTHEM)))
    if graph.fields & {MAP_POSITION, MAP_EDGE}:
        x, y, half_side = middle_and_half_side(site.cells, placement.unit)
        return _measured_from(x, y, half_side, half_side)
    return np.eye(3)


def _measured_from(x: float, y: float, width: float, depth: float) -> NDArray:
    return np.array(((1 / width, 0, -x / width), (0, 1 / depth, -y / depth), (0, 0, 1)))
