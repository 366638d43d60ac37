"""Small pictures of a heightmap, quick enough to follow a slider."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..settings.source_stages import PreparationSettings
from .field import HeightField
from .framing import Framing
from .preparation import prepare

SIDE = 256
_SEA_TINT = np.array([0.05, 0.22, 0.42], np.float32)
_MOST_PIXELS = 1024


class Thumbnails:
    """Keeps only every few pixels of the source. Pictures are float32 (SIDE, SIDE, 4), row 0 in the south."""

    def __init__(self, source: HeightField) -> None:
        self._shape, self._pixel = source.values.shape, source.pixel
        self._every = every = -(-max(self._shape) // _MOST_PIXELS)
        colors = None if source.colors is None else source.colors[::every, ::every].copy()
        self.small = replace(source, values=source.values[::every, ::every].copy(), colors=colors)

    def original(self) -> NDArray | None:
        colors = self.small.colors
        return None if colors is None else _fitted(colors, self.small.aspect).astype(np.float32) / 255

    def prepared(self, settings: PreparationSettings) -> NDArray:
        """Grey from the lowest height to the highest, blue under the sea, and with voids purple or clear."""
        framing = Framing(self._shape, self._pixel, settings)
        crop = settings.crop and tuple(margin // self._every for margin in settings.crop)
        field = prepare(self.small, replace(settings, crop=crop, blur=settings.blur / self._every))
        values = _fitted(field.values, framing.aspect, outside=np.inf)
        low, high = settings.range or field.ends
        picture = np.repeat(np.clip((values - low) / (high - low or 1), 0, 1)[..., None], 4, axis=2)
        if field.sea is not None or (field.white is None and (high >= 0 or field.reading.is_depth)):
            wet = values <= (field.sea or 0)
            picture[wet, :3] = _SEA_TINT + 0.5 * picture[wet, :3]
        picture[..., 3] = 1
        picture[np.isnan(values)] = (0.45, 0.1, 0.35, 1) if settings.voids == "fill" else 0
        picture[np.isinf(values)] = 0
        return picture


def _fitted(grid: NDArray, aspect: float, outside: float = 0) -> NDArray:
    """The nearest pixels, in the middle of a square."""
    rows, columns = max(round(SIDE / max(aspect, 1)), 1), max(round(SIDE * min(aspect, 1)), 1)
    y, x = (
        ((np.arange(new) + 0.5) * old / new).astype(int) for old, new in zip(grid.shape, (rows, columns), strict=False)
    )
    square = np.full((SIDE, SIDE, *grid.shape[2:]), outside, grid.dtype)
    square[(SIDE - rows) // 2 :, (SIDE - columns) // 2 :][:rows, :columns] = grid[y[:, None], x]
    return square
