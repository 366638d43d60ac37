"""What the core needs of a node graph, and the points that it asks one about."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.progress import Steps
from ..grid.cells import Cells
from ..grid.layout import Bounds, Layout

HEIGHT, RELIEF, MOISTURE, TEMPERATURE, FOREST = OUTPUTS = ("Height", "Relief", "Moisture", "Temperature", "Forest")
MAP_POSITION, MAP_EDGE, MAP_SIZE, HEIGHTMAP = FIELDS = ("Map Position", "Map Edge", "Map Size", "Heightmap")
# Pictures double in size, so that erosion cuts the same great valleys in each.
_SIDES = (144, 288, 576)
_MOST_PIXELS = 4096
_PIXELS_PER_CELL_SIZE = 0.72  # of a larger map, which still gives each cell more than one


class HeightGraph(Protocol):
    name: str
    takes_continents: bool
    fields: frozenset[str]  # those of FIELDS that it has inputs for
    fits_one_map: bool  # what it gives at a point can depend on where the map ends

    def evaluating(self, x: Floats, y: Floats, fields: dict[str, NDArray]) -> Steps[dict[str, Floats]]:
        """At positions in cell sizes from cell (0, 0): float32 in their shape, for each of OUTPUTS that it has.

        A field is in their shape too, with a last axis if it is a vector, or else is one vector (3,) for them all.
        """


def pixel_centres(bounds: Bounds, fewest: int = 0) -> tuple[Floats, Floats]:
    """Of a picture over the bounds, with at least `fewest` pixels along its longer side."""
    longer = max(bounds.width, bounds.depth)
    side = next((each for each in _SIDES if each >= longer), max(_SIDES[-1], longer * _PIXELS_PER_CELL_SIZE))
    density = min(max(side, fewest), _MOST_PIXELS) / longer
    columns, rows = (max(round(length * density), 2) for length in (bounds.width, bounds.depth))
    return (
        bounds.west + (np.arange(columns) + 0.5) * (bounds.width / columns),
        bounds.south + (np.arange(rows) + 0.5) * (bounds.depth / rows),
    )


def middle_and_half_side(cells: Cells, unit: Layout) -> tuple[float, float, float]:
    """The x and y at which Map Position is 0, and the distance over which it grows by 1."""
    x, y = unit.to_world(cells.q, cells.r)
    return float(x.mean()), float(y.mean()), float(np.sqrt(len(cells) * 1.5 * np.sqrt(3))) / 2


def map_fields(cells: Cells, unit: Layout, x: Floats, y: Floats, *, wraps: bool = False) -> dict[str, Floats]:
    """Where points lie on this map, whatever its size and shape. One that wraps has edges only at its poles."""
    cell_x, cell_y = unit.to_world(cells.q, cells.r)
    middle_x, middle_y, half_side = middle_and_half_side(cells, unit)
    dx = (x - middle_x).astype(np.float32)
    dy = (y - middle_y).astype(np.float32)
    # Every shape's sides face multiples of 30 degrees. A high power's mean rounds the corners off.
    total = np.zeros(dx.shape, np.float32)
    for angle in np.array((3, 9) if wraps else range(12)) * np.pi / 6:
        east = round(float(np.cos(angle)), 6)
        north = round(float(np.sin(angle)), 6)
        farthest = float(((cell_x - middle_x) * east + (cell_y - middle_y) * north).max()) + 0.5
        total += np.square(np.square(np.maximum(dx * (east / farthest) + dy * (north / farthest), 0)))
    position = np.stack((dx / half_side, dy / half_side, np.zeros_like(dx)), axis=-1)
    box = unit.bounds(cells.q, cells.r)
    return {
        MAP_POSITION: position,
        MAP_EDGE: np.sqrt(np.sqrt(total * np.float32(1 if wraps else 0.6))),
        MAP_SIZE: np.array((box.width, box.depth, 0), np.float32) / np.float32(2 * half_side),
    }
