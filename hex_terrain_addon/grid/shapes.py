"""The cells of each map shape, listed from the south-west, row by row."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..base.arrays import runs
from ..base.errors import TerrainError
from ..base.limits import MAX_CELLS, MAX_SIDE
from .cells import Cells
from .coordinates import axial_to_offset, cells_in_range, offset_to_axial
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


def moved(cells: Cells, shape: str, col: int, row: int, layout: Layout) -> Cells:
    """Return the same shape starting at that column and row. A rectangle keeps to the world's rows and columns."""
    if shape == "rectangle":
        own_col, own_row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
        return Cells(*offset_to_axial(own_col + col, own_row + row, layout.orientation, layout.offset))
    q, r = offset_to_axial(col, row, layout.orientation, layout.offset)
    return Cells(cells.q + int(q), cells.r + int(r))


def with_margin(cells: Cells, margin: int) -> Cells:
    """Return at least all the cells within `margin` steps, row by row."""
    row = cells.r - cells.r.min() + 2 * margin
    first = np.full(row.max() + 2 * margin + 1, cells.q.max())
    last = np.full(row.max() + 2 * margin + 1, cells.q.min())
    np.minimum.at(first, row, cells.q)
    np.maximum.at(last, row, cells.q)
    first = sliding_window_view(first, 2 * margin + 1).min(axis=1) - margin
    last = sliding_window_view(last, 2 * margin + 1).max(axis=1) + margin
    row, q = runs(first, last + 1)
    r = row + cells.r.min() - margin
    return Cells(q.astype(np.int32), r.astype(np.int32))


def rows_for_aspect(columns: int, aspect: float, orientation: str) -> int:
    """Return the rows that bring a rectangle's width over depth closest to `aspect`."""
    if orientation == "pointy":
        rows = (APOTHEM * (2 * columns + 1) / aspect - 0.5) / 1.5
    else:
        rows = (1.5 * columns + 0.5) / aspect / (2 * APOTHEM) - 0.5
    if rows > MAX_SIDE:
        raise TerrainError(
            f"The picture's aspect needs {rows:,.0f} rows, over the limit of {MAX_SIDE:,}; set the rows."
        )
    return max(round(rows), 1)
