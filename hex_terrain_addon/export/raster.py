"""A map's ground as heights at any point, and as a picture."""

import numpy as np

from ..base.arrays import Floats
from ..base.errors import errors_about
from ..base.limits import check_pixels
from ..grid.cells import NO_CELL
from ..heightmaps.field import HeightField
from ..heightmaps.pixel_size import PixelSize
from ..heightmaps.read.raw_label import side_for
from ..map.hex_map import HexMap
from ..meshing.mesher import mesher_class
from ..settings.export_options import ExportOptions
from ..settings.mesh_stages import MeshSettings
from ..settings.targets import UNITY_SIDES

_FEWEST_PIXELS = 1000
_PIXELS_PER_CELL_SIZE = 4


def rasterise(hex_map: HexMap, settings: MeshSettings, options: ExportOptions) -> HeightField:
    """Return the ground over the map's frame, void outside its cells. White is the terrain's full height."""
    box = hex_map.extent
    cells = hex_map.cells
    layout = hex_map.layout
    longer = max(box.width, box.depth)
    wanted = max(longer / layout.cell_size * _PIXELS_PER_CELL_SIZE, _FEWEST_PIXELS)
    density = side_for(wanted, options.engine.terrain_sides or UNITY_SIDES) / longer
    if options.write_width:
        density = options.write_width / (longer if options.engine.terrain_sides else box.width)
    columns = max(round(box.width * density), 1)
    rows = max(round(box.depth * density), 1)
    with errors_about("Cannot make the heightmap"):
        check_pixels(columns, rows)

    ground = mesher_class(settings).ground(hex_map, settings)
    values = np.full((rows, columns), np.nan, np.float32)
    for batch, x, y in box.pixel_centres(rows, columns):
        cell = cells.index_of(*layout.to_cell(x, y))
        inside = cell != NO_CELL
        x = x[inside]
        y = y[inside]
        cell = cell[inside]
        values[batch][inside] = ground(cell, x, y)
    white = max(hex_map.full_height or 0, float(np.nanmax(values, initial=0))) or 1.0
    return HeightField(values, white, PixelSize(1 / density, 1 / density), sea=hex_map.sea_level)


def scale_of(transform: Floats) -> list[float]:
    """Return how much a (4, 4) matrix stretches each axis."""
    return np.linalg.norm(transform[:3, :3], axis=0).tolist()
