"""A growing list of models on cells, and their matrices."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints, Mask
from ...grid.chance import chance
from ...map.hex_map import HexMap
from ...meshing.features.courses import to_world
from ..instances import upright

NO_TINT = -1


@dataclass(eq=False)
class Placings:
    """A model is an index into the kit's entries and then the fill-ins. A tint is a terrain type's index."""

    hex_map: HexMap
    seed: int
    rows: list[list[np.ndarray]] = field(default_factory=list)

    def luck(self, cells: Ints, number: int) -> Floats:
        return chance(self.seed, self.hex_map.cells.q[cells], self.hex_map.cells.r[cells], number)

    def any_of(self, models: list[int], cells: Ints, number: int) -> Ints:
        return np.take(models, (self.luck(cells, number) * len(models)).astype(np.intp), mode="clip")

    def add(
        self,
        cell: Ints,
        model: ArrayLike,
        z: ArrayLike,
        heading: ArrayLike = 1,
        *,
        tint: ArrayLike = NO_TINT,
        spot: ArrayLike = 0,
        tallness: ArrayLike = 1,
        is_mirrored: ArrayLike = False,
    ) -> None:
        """`heading` and `spot` are complex, as in `courses.py`. `tallness` stretches a model upwards."""
        self.rows.append(list(np.broadcast_arrays(cell, model, tint, z, heading, spot, tallness, is_mirrored)))

    def placed(self, scale: float) -> "Placed":
        none = [np.zeros(0, np.intp)] * 8
        cell, model, tint, z, heading, spot, tallness, is_mirrored = map(
            np.concatenate, zip(none, *self.rows, strict=True)
        )
        layout = self.hex_map.layout
        size = layout.cell_size * scale * (1 if layout.pointy else np.exp(1j * np.pi / 6))
        matrix = upright(*to_world(self.hex_map, cell, spot * scale + 0j), z, heading * complex(size))
        if (layout.stretch_x, layout.stretch_y) != (1, 1):
            matrix[:, :2, :2] *= np.array([[layout.stretch_x], [layout.stretch_y]])
        matrix[:, 2, 2] *= tallness
        matrix[is_mirrored > 0, :, 1] *= -1
        return Placed(cell, model, tint, matrix)


@dataclass(frozen=True, eq=False)
class Placed:
    cell: Ints
    model: Ints
    tint: Ints
    matrix: Floats

    def __getitem__(self, which: Ints | Mask) -> "Placed":
        return Placed(self.cell[which], self.model[which], self.tint[which], self.matrix[which])
