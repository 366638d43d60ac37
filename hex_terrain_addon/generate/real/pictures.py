"""A georeferenced picture on a map's cells, whatever its bounds and its coordinate system."""

import numpy as np

from ...base.arrays import Floats, Ints, cache_sized
from ...base.errors import TerrainError
from ...earth.georeference import Georeference, lattice_over, spelled_degrees
from ...grid.cells import Cells
from ...grid.coordinates import cells_in_range
from ...grid.layout import Bounds, Layout

_FINE_UP_TO = 40_000  # cells, which are each looked at in 37 places, and beyond that in 7


def pixels_under(
    cells: Cells, unit: Layout, ground: Georeference, picture: Georeference, shape: tuple[int, ...]
) -> Ints:
    """Return (N, places): pixels all over each cell, as indices into the flattened picture, or -1 outside it."""
    rings = 3 if len(cells) <= _FINE_UP_TO else 1
    rows, columns = shape[:2]
    dq, dr = cells_in_range(0, 0, rings)
    east, north = unit.to_world((dq - dr) / (3 * rings + 1.5), (dq + 2 * dr) / (3 * rings + 1.5))
    result = np.empty((len(cells), len(dq)), np.int32)
    for batch in cache_sized(len(cells), len(dq)):
        x, y = unit.to_world(cells.q[batch], cells.r[batch])
        # Within one cell, the way from one system to the other is as good as straight.
        corners = _in_pixels(np.stack((x, x + 1, x)), np.stack((y, y, y + 1)), ground, picture, shape)
        column, row = (
            at[:, None] + np.outer(by_x - at, east) + np.outer(by_y - at, north) for at, by_x, by_y in corners
        )
        is_inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
        result[batch] = np.where(is_inside, np.floor(row) * columns + np.floor(column), -1)
    return result


def _in_pixels(
    x: Floats, y: Floats, ground: Georeference, picture: Georeference, shape: tuple[int, ...]
) -> tuple[Floats, Floats]:
    return picture.from_system(ground.system, *ground.to_system(x, y), (shape[1] / 2, shape[0] / 2))


def check_lies_on(
    picture: Georeference, shape: tuple[int, ...], ground: Georeference, frame: Bounds, what: str
) -> None:
    if picture.system != ground.system:
        picture.system.check_convertible(what)
        ground.system.check_convertible("the heightmap")
    x, y = _in_pixels(*lattice_over(frame), ground, picture, shape)
    if not (x.max() > 0 and x.min() < shape[1] and y.max() > 0 and y.min() < shape[0]):
        where = (
            f", whose west, south, east and north are {spelled_degrees(ground, frame)}" * ground.system.is_convertible
        )
        raise TerrainError(f"{what.capitalize()} does not overlap the map{where}.")


def fitted_mapping(frame: Bounds, ground: Georeference, picture: Georeference, shape: tuple[int, ...]) -> Floats:
    """Return the (3, 3) matrix that comes nearest to taking the map's points to the picture's, from 0 to 1."""
    x, y = lattice_over(frame)
    column, row = _in_pixels(x, y, ground, picture, shape)
    given = np.column_stack((x, y, np.ones(len(x))))
    wanted = np.column_stack((column / shape[1], row / shape[0]))
    return np.vstack((np.linalg.lstsq(given, wanted, rcond=None)[0].T, (0, 0, 1)))
