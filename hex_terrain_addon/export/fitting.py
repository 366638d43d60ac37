"""Putting an export onto an existing map. Matrices are (4, 4), and lead to Blender's world."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TerrainError
from ..grid.layout import Bounds
from ..map.hex_map import HexMap
from ..settings.export_options import ExportOptions

_QUARTER = np.pi / 2


class Footprint(NamedTuple):
    """Bounds along axes that are turned counter-clockwise by `heading`."""

    bounds: Bounds
    heading: float = 0.0

    @classmethod
    def around(cls, corners: Floats, matrix: Floats) -> "Footprint":
        """Return the site of an object with this matrix and these (n, 3) corners in the world."""
        heading = _heading(matrix)
        return cls(_box(corners, _turn(-heading)), heading)


def is_fitted(options: ExportOptions) -> bool:
    return any(
        (options.fit_file, options.fit_object, options.fit_bounds, options.fit_turn, _sea_height(options) is not None)
    )


def _sea_height(options: ExportOptions) -> float | None:
    return options.engine.sea_height if options.sea_height is None else options.sea_height


def fitted(hex_map: HexMap, transform: Floats, site: Footprint | None, options: ExportOptions) -> Floats:
    """Return the terrain's matrix in the export. Without a site it is only turned, about its centre, and lifted."""
    turn = _turn(-np.radians(options.fit_turn))
    level = hex_map.sea_level
    if options.sea_height is None:  # a sea that lies under all the ground would leave it in the air
        level = max(level, min(float(hex_map.height.min()), 0))
    centre = np.array((*hex_map.bounds.center, level, 1))
    if site is None:
        matrix: Floats = turn @ transform
        matrix[:3, 3] += (transform @ centre - matrix @ centre)[:3]
    else:
        matrix = _onto(site, hex_map, turn @ _turn(-_heading(transform)) @ transform, options)
    if site is not None or _sea_height(options) is not None:
        matrix[2, 3] += (_sea_height(options) or 0) - (matrix @ centre)[2]
    return matrix


def _onto(site: Footprint, hex_map: HexMap, matrix: Floats, options: ExportOptions) -> Floats:
    if min(site.bounds.width, site.bounds.depth) <= 0:
        raise TerrainError("The bounds to fit onto cover no area; west must be less than east, and south than north.")
    if options.fit_stretch and options.fit_turn % 90:
        raise TerrainError("With --fit-stretch the hexes would be skewed, unless --fit-turn is a multiple of 90.")
    layout = hex_map.layout
    cells = hex_map.cells
    x, y = layout.to_world(cells.q, cells.r)
    corner_x, corner_y = np.array(layout.corner_lattice) * np.array(layout.lattice_step)[:, None]
    centres = _box(np.column_stack((x, y, np.full(len(x), hex_map.sea_level))), matrix)
    reach = np.abs(matrix[:2, :2] @ (corner_x, corner_y)).max(axis=1)
    size = np.array((centres.width, centres.depth)) + 2 * reach
    if not size.all():
        raise TerrainError("The terrain covers no area from above, so it cannot be fitted.")
    scale = (site.bounds.width, site.bounds.depth) / size
    scale = scale if options.fit_stretch else np.full(2, scale.min())
    onto = np.diag((*scale, np.sqrt(scale.prod()), 1))
    onto[:2, 3] = site.bounds.center - scale * centres.center
    return _turn(site.heading) @ onto @ matrix


def _heading(matrix: Floats) -> float:
    """Return the turn about Z, less whole quarters: importers turn objects by those, and north must stay north."""
    axis = matrix[:2, 0] if np.hypot(*matrix[:2, 0]) > abs(matrix[2, 0]) else matrix[:2, 1]
    angle = float(np.arctan2(axis[1], axis[0]))
    return round(angle - _QUARTER * round(angle / _QUARTER), 6)


def _turn(angle: float) -> Floats:
    matrix = np.eye(4)
    cosine = round(float(np.cos(angle)), 15)
    sine = round(float(np.sin(angle)), 15)
    matrix[:2, :2] = (cosine, -sine), (sine, cosine)
    return matrix


def _box(points: Floats, matrix: Floats) -> Bounds:
    placed = points @ matrix[:2, :3].T + matrix[:2, 3]
    return Bounds(*placed.min(axis=0).tolist(), *placed.max(axis=0).tolist())
