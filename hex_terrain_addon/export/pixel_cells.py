"""Finding the cell under each pixel of a picture from above."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.cells import NO_CELL, Cells
from ..grid.coordinates import DIRECTIONS
from ..grid.layout import Layout

Lookup = Callable[[Ints, Ints], Ints]  # takes q and r, and gives cells' indices


def cells_under(layout: Layout, lookup: Lookup, x: Floats, y: Floats) -> Ints:
    """Return the (rows, columns) cells at these places. It is far quicker if x is (1, columns) and y is (rows, 1)."""
    if x.shape[0] > 1 or y.shape[1] > 1:
        return lookup(*layout.to_cell(x, y))
    # The cells of every second line stand in a rectangle's rows and columns, so their nearest is found along each axis.
    step_x, step_y = layout.lattice_step
    unit_x, unit_y = layout.unit.lattice_step
    period_u, period_v = (2, 6) if layout.pointy else (6, 2)
    u = (x[0] - layout.origin_x) / step_x
    v = (y[:, 0] - layout.origin_y) / step_y
    cells = []
    across = []
    up = []
    for shift in (0, 0.5):
        centre_u = (np.rint(u / period_u - shift) + shift) * period_u
        centre_v = (np.rint(v / period_v - shift) + shift) * period_v
        lines, line = np.unique(centre_v, return_inverse=True)
        columns, column = np.unique(centre_u, return_inverse=True)
        q, r = layout.to_cell(*layout.lattice_to_world(columns, lines[:, None]))
        cells.append(lookup(q, r)[:, column].take(line, axis=0))
        across.append(((u - centre_u) * unit_x) ** 2)
        up.append(((v - centre_v) * unit_y) ** 2)
    is_second_nearer = across[1] - across[0] < (up[0] - up[1])[:, None]
    return np.where(is_second_nearer, cells[1], cells[0])


def index_or_beside(cells: Cells, q: Ints, r: Ints) -> Ints:
    """Return each cell's index, or a neighbour's if it is just off the map, since filtering reaches past the edge."""
    index = cells.index_of(q, r).astype(np.intp)
    outside = np.nonzero(index == NO_CELL)
    q = q[outside]
    r = r[outside]
    found = index[outside]
    for dq, dr in DIRECTIONS.tolist() if len(found) else ():
        found = np.where(found == NO_CELL, cells.index_of(q + dq, r + dr), found)
    index[outside] = found
    return index
