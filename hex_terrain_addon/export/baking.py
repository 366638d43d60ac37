"""The look as pictures for standard materials. They are uint8 in sRGB, with row 0 at the bottom or in the south."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Steps
from ..grid.layout import Bounds
from ..map.hex_map import HexMap
from ..meshing.look.depths import DRY
from ..meshing.look.formulas import DIALS, CellPoint, Constant, GroundPoint, ground_color, river_color
from ..meshing.look.pixels import Pixels, as_rgba, by_type, constant, noise
from ..settings.mesh_stages import MeshSettings
from .from_above import Dials, FromAbove

_RIVER_SIZE, _FALLS = 64, 0.5  # the steepness at the top of a river's picture


def _as_picture(words: Ints, shape: tuple[int, int]) -> Ints:
    """Take the result of `as_rgba`, and return it as (rows, columns, 4)."""
    return np.broadcast_to(words, shape).astype("<u4", order="C").view(np.uint8).reshape(*shape, 4)


class Baker:
    """`dials` are those of each type's material. `deep` and `river` are the colours of the water's materials."""

    def __init__(
        self, hex_map: HexMap, settings: MeshSettings, dials: Sequence[Dials], deep: Constant, river: Constant
    ) -> None:
        self._map = hex_map
        self._settings = settings
        self._dials = dials
        self._deep = deep
        self._river = river

    @cached_property
    def _from_above(self) -> FromAbove:
        return FromAbove(self._map, self._settings, self._dials, self._deep)

    def from_above(self, box: Bounds, shape: tuple[int, int], *, water: bool) -> Steps[tuple[Ints, Ints | None]]:
        """Return pictures of the ground, and if asked for, of the water's surface with its alpha."""
        return self._from_above.pictures(box, shape, water=water)

    @cached_property
    def _wall_heights(self) -> tuple[float, float]:
        margin = self._settings.base + 2 * self._map.layout.cell_size
        return min(float(self._map.height.min()), 0) - margin, float(self._map.top.max()) + margin

    @cached_property
    def cliffs(self) -> Ints:
        """Return a picture with a strip of wall for each type, side by side."""
        low, high = self._wall_heights
        types = len(self._dials)
        shape = int(np.clip(48 * (high - low), 64, 2048)), types * int(np.clip(2048 // types, 2, 32))
        row, column = np.indices(shape, sparse=True)
        up = ((row + 0.5) / shape[0]).astype(np.float32)
        along = ((column + 0.5) / shape[1]).astype(np.float32)
        kind = (along * types).astype(np.intp)
        nothing = constant(0)
        point = GroundPoint(
            CellPoint(Pixels(along * types), constant(0.5), noise),
            Pixels(low + up * (high - low)),
            steepness=constant(1),
            depth=constant(-DRY),
            is_wet=nothing,
            inset=constant(1),
            chance=constant(0.5),
            blend_color=nothing,
            blend_distance=constant(3),
        )
        dials = {name: by_type([each[name] for each in self._dials], kind) for name in DIALS}
        return _as_picture(as_rgba(ground_color(point, dials)), shape)[..., :3]

    def cliff_uvs(self, positions: Floats, kind: Ints) -> Floats:
        low, high = self._wall_heights
        x, y, z = positions.T
        sway = 0.3 * np.sin((0.9 * x + 0.55 * y) / self._map.layout.cell_size)
        return np.column_stack(((kind + 0.5 + sway) / len(self._dials), (z - low) / (high - low)))

    def river(self) -> Ints:
        """Return a river from bank to bank. It fades into a lake at the bottom, and falls at the top."""
        shape = _RIVER_SIZE, _RIVER_SIZE
        up, across = ((np.indices(shape) + 0.5) * (2 / _RIVER_SIZE) - 1).astype(np.float32)
        calm = CellPoint(constant(0), constant(0), lambda x, y, octaves: constant(0.025))
        gone = Pixels(np.maximum(-up, 0))
        steepness = Pixels(np.maximum(up, 0) * _FALLS)
        color, alpha = river_color(calm, Pixels(across), gone, steepness, constant(self._river))
        return _as_picture(as_rgba(color, alpha), shape)


def river_uvs(across: Floats, gone: Floats, steepness: Floats) -> Floats:
    return np.column_stack((across, np.where(gone > 0, -gone, np.minimum(steepness / _FALLS, 1)))) / 2 + 0.5
