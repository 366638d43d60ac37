"""The cells of each map shape, listed from the south-west, row by row."""

import numpy as np

from ..errors import TerrainError
from ..limits import MAX_CELLS, MAX_SIDE
from .cells import Cells
from .coordinates import cells_in_range, offset_to_axial
from .layout import APOTHEM, Layout


def count_cells(shape: str, columns: int, rows: int, radius: int) -> int:
    if shape == "hexagon":
        return 3 * radius * (radius + 1) + 1
    return columns * (columns + 1) // 2 if shape == "triangle" else columns * rows


def make_cells(shape: str, columns: int, rows: int, radius: int, layout: Layout) -> Cells:
    count = count_cells(shape, columns, rows, radius)
    if count > MAX_CELLS:
        lower = "radius" if shape == "hexagon" else "columns"
        raise TerrainError(f"{count:,} cells are more than the limit of {MAX_CELLS:,}; lower the {lower}.")
    if shape == "hexagon":
        return Cells(*cells_in_range(np.int32(0), np.int32(0), radius))
    rows = columns if shape == "triangle" else rows
    col = np.tile(np.arange(columns, dtype=np.int32), rows)
    row = np.repeat(np.arange(rows, dtype=np.int32), columns)
    if shape == "rectangle":
        return Cells(*offset_to_axial(col, row, layout.orientation, layout.offset))
    return Cells(col, row)[col + row < columns] if shape == "triangle" else Cells(col, row)


def rows_for_aspect(columns: int, aspect: float, orientation: str) -> int:
    """The rows that bring a rectangle's width over depth closest to `aspect`."""
    if orientation == "pointy":
        rows = (APOTHEM * (2 * columns + 1) / aspect - 0.5) / 1.5
    else:
        rows = (1.5 * columns + 0.5) / aspect / (2 * APOTHEM) - 0.5
    if rows > MAX_SIDE:
        raise TerrainError(
            f"The picture's aspect needs {rows:,.0f} rows, over the limit of {MAX_SIDE:,}; set the rows."
        )
    return max(round(rows), 1)
