"""A picture laid over the bounding box of unit-sized, unstretched cells."""

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Mask
from ..grid.cells import Cells
from ..grid.layout import Bounds, Layout
from ..heightmaps.sampling import resample, sample_hexagons, thinned

_ROOMY_RELIEF = 16_000_000
_ENOUGH_PIXELS = 8  # along one cell size


class Placement:
    """`aspect` is that of the picture's ground, so grids of any resolution that cover it land in the same place."""

    def __init__(
        self, unit: Layout, bounds: Bounds, aspect: float, fit: str, size: tuple[float, float] | None = None
    ) -> None:
        self.unit = unit
        self.bounds = bounds
        self.width = bounds.width
        self.depth = bounds.depth
        if size is not None:  # a stated scale fixes how large the picture is
            self.width, self.depth = size
        elif fit == "crop":
            self.width = max(bounds.width, bounds.depth * aspect)
            self.depth = max(bounds.depth, bounds.width / aspect)

    @property
    def to_picture(self) -> Floats:
        """(3, 3): from the cells' plane to a picture that runs from -0.5 to 0.5 both ways."""
        x, y = self.bounds.center
        return np.array(((1 / self.width, 0, -x / self.width), (0, 1 / self.depth, -y / self.depth), (0, 0, 1)))

    def _pixels(self, grid: NDArray, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        rows, columns = grid.shape
        center_x, center_y = self.bounds.center
        return (x - center_x) * (columns / self.width) + columns / 2, (y - center_y) * (rows / self.depth) + rows / 2

    def thinned(self, grid: NDArray) -> NDArray:
        """Return a copy with only as many pixels as tell what lies under each cell."""
        return np.ascontiguousarray(thinned(grid, int(_ENOUGH_PIXELS * max(self.width, self.depth))))

    def over_cells(self, grid: NDArray, cells: Cells, sampling: str) -> Floats:
        corner_x, corner_y = self.unit.lattice_to_world(*self.unit.corner_lattice)
        x, y = self._pixels(grid, *self.unit.to_world(cells.q, cells.r))
        rows, columns = grid.shape
        return sample_hexagons(grid, x, y, corner_x * (columns / self.width), corner_y * (rows / self.depth), sampling)

    def share_of_cells(self, mask: Mask, cells: Cells) -> Floats:
        """How much of each cell lies on True."""
        return self.over_cells(mask.astype(np.float32), cells, "average")

    def commonest(self, labels: Ints, cells: Cells, precedence: list[int]) -> Ints:
        """Of the labels in `precedence`, the one that covers most of each cell; on a tie, the earlier."""
        winner = np.full(len(cells), precedence[0], np.int32)
        most = np.zeros(len(cells), np.float32)
        present = set(np.unique(labels).tolist())
        for label in (each for each in dict.fromkeys(precedence) if each in present):
            share = self.share_of_cells(labels == label, cells)
            winner[share > most] = label
            np.maximum(most, share, out=most)
        return winner

    def over_grid(self, grid: NDArray, cells: int, detail: int, sampling: str) -> Floats:
        """About one sample for each vertex of the Smooth surface."""
        box = self.bounds
        # A long leaning strip fills little of its box, which must not be sampled out of all proportion.
        density = min(detail, (max(_ROOMY_RELIEF, 8 * cells * detail**2) / (box.width * box.depth)) ** 0.5)
        x = np.linspace(box.west, box.east, round(box.width * density) + 1)
        y = np.linspace(box.south, box.north, round(box.depth * density) + 1)
        return self.resampled(grid, x, y, sampling)

    def resampled(self, grid: NDArray, x: Floats, y: Floats, sampling: str) -> Floats:
        """At evenly spaced positions along each axis."""
        return resample(grid, *self._pixels(grid, x, y), sampling)
