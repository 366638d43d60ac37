"""A map's ground as heights at any point, and as a picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..base.errors import errors_about
from ..base.limits import check_pixels
from ..grid.cells import NO_CELL
from ..heightmaps.field import HeightField
from ..heightmaps.read.raw_label import unity_side_for
from ..map.hex_map import HexMap
from ..meshing.builder import tops_of
from ..meshing.styles.smooth.heights import between_corners, spread_to_corners
from ..settings.export_options import ExportOptions
from ..settings.terrain_settings import Settings

_FEWEST_PIXELS = 1025
_PIXELS_PER_CELL_SIZE = 4


def _smooth_ground(hex_map: HexMap) -> Callable[[NDArray, NDArray, NDArray], NDArray]:
    """The Smooth surface's height at (cell, x, y)."""
    cells, relief = hex_map.cells, hex_map.relief
    plain = spread_to_corners(cells, hex_map.height)
    if relief is None:
        return partial(between_corners, hex_map, plain)
    lift = spread_to_corners(cells, hex_map.height - relief.at(*hex_map.layout.to_world(cells.q, cells.r)))
    levelled = spread_to_corners(cells, hex_map.levelled.astype(np.float32)) if hex_map.levelled.any() else None

    def ground(cell: NDArray, x: NDArray, y: NDArray) -> NDArray:
        z = between_corners(hex_map, lift, cell, x, y) + relief.at(x, y)
        if levelled is not None:
            z += between_corners(hex_map, levelled, cell, x, y) * (between_corners(hex_map, plain, cell, x, y) - z)
        return z

    return ground


def rasterise(hex_map: HexMap, settings: Settings, options: ExportOptions) -> HeightField:
    """The ground over the map's frame, void outside its cells. White is the terrain's full height."""
    box, cells, layout = hex_map.extent, hex_map.cells, hex_map.layout
    longer = max(box.width, box.depth)
    wanted = max(longer / layout.cell_size * _PIXELS_PER_CELL_SIZE, _FEWEST_PIXELS)
    density = unity_side_for(wanted) / longer
    if options.write_width:  # for Unity, that of the square around it
        density = options.write_width / (longer if options.target == "unity" else box.width)
    columns, rows = max(round(box.width * density), 1), max(round(box.depth * density), 1)
    with errors_about("Cannot make the heightmap"):
        check_pixels(columns, rows)

    smooth = _smooth_ground(hex_map) if settings.style == "smooth" else None
    terraced = tops_of(hex_map, replace(settings, solid=False, gap=0)) if settings.style == "terraced" else None
    values = np.full((rows, columns), np.nan, np.float32)
    for batch, x, y in box.pixel_centres(rows, columns):
        cell = cells.index_of(*layout.to_cell(x, y))
        inside = cell != NO_CELL
        x, y, cell = x[inside], y[inside], cell[inside]
        z = smooth(cell, x, y) if smooth else hex_map.height[cell]
        values[batch][inside] = terraced.heights_at(x, y, z, under_water=True) if terraced else z
    white = max(hex_map.full_height or 0, float(np.nanmax(values, initial=0))) or 1.0
    return HeightField(values, white, sea=hex_map.sea_level)
