"""Some columns of a few rows of a picture. Copying spans and repeating runs is several times quicker than indexing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Ints, Mask, equal_runs
from ..meshing.look.pixels import Pixels


@dataclass(frozen=True, eq=False)
class Columns:
    spans: list[slice]

    @classmethod
    def where(cls, is_chosen: Mask) -> "Columns":
        ends = np.flatnonzero(np.diff(is_chosen, prepend=False, append=False))
        return cls([slice(start, stop) for start, stop in ends.reshape(-1, 2).tolist()])

    def cut_from(self, strip: NDArray) -> NDArray:
        """Return these columns side by side. A strip of one column stands for all, and stays as it is."""
        if strip.shape[1] == 1:
            return strip
        return np.concatenate([strip[:, span] for span in self.spans], axis=1)

    def paste_into(self, strip: NDArray, values: NDArray) -> None:
        """Undo `cut_from`. The values may have a length of 1 along an axis."""
        width = sum(span.stop - span.start for span in self.spans)
        values = np.broadcast_to(values, (len(strip), width))
        start = 0
        for span in self.spans:
            stop = start + span.stop - span.start
            strip[:, span] = values[:, start:stop]
            start = stop


@dataclass(frozen=True, eq=False)
class CellRuns:
    """A block of pixels, row after row, as runs that each lie on one cell. `cell` and `length` are (runs,)."""

    cell: Ints
    length: Ints
    shape: tuple[int, ...]

    @classmethod
    def of(cls, cell_of_pixel: Ints) -> "CellRuns":
        flat = cell_of_pixel.ravel()
        starts, lengths = equal_runs(flat)
        return cls(flat[starts], lengths, cell_of_pixel.shape)

    def repeated(self, of_runs: NDArray) -> NDArray:
        """Turn (..., runs) values into (..., rows, columns)."""
        return of_runs.repeat(self.length, axis=-1).reshape(*of_runs.shape[:-1], *self.shape)

    def spread(self, of_runs: Pixels) -> Pixels:
        """Turn one row with a pixel for each run into the block's pixels. What is the same all over stays so."""
        if of_runs.array.shape[-1] == 1:
            return of_runs
        return Pixels(self.repeated(of_runs.array[..., 0, :]))

    def pixels(self, of_cells: NDArray) -> Pixels:
        """Take a number for each of the map's cells."""
        return self.spread(Pixels.of(of_cells[self.cell][None]))
