"""A growing list of models on cells, and their matrices."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints, Mask
from ...grid.chance import chance
from ...map.hex_map import HexMap
from ...meshing.features.courses import to_world
from ..instances import upright

NO_TINT = -1


class Roll(IntEnum):
    """What a cell's luck decides. Each has a number of its own, so that one choice says nothing of another."""

    TILE_TURN = 6
    PLAIN_TILE = 7
    FITTING_TILE = 8
    IS_SLOPE = 9
    BUILDING = 10
    BUILDING_TURN = 11
    HAS_FARMHOUSE = 12
    HAS_LARGE_DECORATION = 13
    LARGE_DECORATION = 14
    IS_FEATURED = 15
    FEATURED_TILE = 16
    # For small decorations. The corner's number is added to these.
    HAS_SMALL = 20
    SMALL_SPOT = 30
    SMALL_SIZE = 40
    SMALL_TURN = 50
    SMALL_MODEL = 60


@dataclass(eq=False)
class Placings:
    """A model is an index into the kit's entries and then the fill-ins. A tint is a terrain type's index."""

    hex_map: HexMap
    seed: int
    rows: list[list[np.ndarray]] = field(default_factory=list)

    def luck(self, cells: Ints, roll: int) -> Floats:
        return chance(self.seed, self.hex_map.cells.q[cells], self.hex_map.cells.r[cells], int(roll))

    def any_of(self, lots: Sequence[int] | Sequence[tuple[int, int]], cells: Ints, roll: int) -> Ints:
        drawn = (self.luck(cells, roll) * len(lots)).astype(np.intp)
        return np.take(lots, drawn, axis=0, mode="clip")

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
