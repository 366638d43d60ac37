"""Small pictures of a heightmap, quick enough to follow a slider."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Mask
from ..settings.source_stages import PreparationSettings
from ..settings.spec import parse_marks, spell_mark
from .field import HeightField
from .framing import Framing, with_bounds_as_crop
from .preparation import prepare
from .waters.distances import grown

SIDE = 256
_SEA_TINT = np.array([0.05, 0.22, 0.42], np.float32)
_COAST = (1.0, 0.35, 0.05)
_MOST_PIXELS = 1024


@dataclass(frozen=True, eq=False)
class Pictures:
    """Each is (SIDE, SIDE, ...), with row 0 in the south. The two that are shown are float32 RGBA."""

    prepared: Floats  # grey from the lowest height to the highest, blue under water, and with voids purple or clear
    coast: Floats | None  # of a picture: its own colours, with the coast drawn on them
    is_sea: Mask


class Thumbnails:
    """Keeps only every few pixels of the source."""

    def __init__(self, source: HeightField) -> None:
        self._shape = source.values.shape
        self._pixel = source.pixel
        self._place = source.georeference
        self._every = every = -(-max(self._shape) // _MOST_PIXELS)
        colors = None if source.colors is None else source.colors[::every, ::every].copy()
        self.small = replace(source, values=source.values[::every, ::every].copy(), colors=colors)

    def pictures(self, settings: PreparationSettings) -> Pictures:
        settings = with_bounds_as_crop(settings, self._shape, self._place)
        aspect = Framing(self._shape, self._pixel, settings).aspect
        settings = self._for_small(settings)
        field = prepare(self.small, settings)
        values = _fitted(field.values, aspect, outside=np.inf)
        is_sea = _fitted(_water_of(field), aspect)
        low, high = settings.range or field.ends
        prepared = np.repeat(np.clip((values - low) / (high - low or 1), 0, 1)[..., None], 4, axis=2)
        prepared[is_sea, :3] = _SEA_TINT + 0.5 * prepared[is_sea, :3]
        prepared[..., 3] = 1
        prepared[np.isnan(values)] = (0.45, 0.1, 0.35, 1) if settings.voids == "fill" else 0
        prepared[np.isinf(values)] = 0
        if field.white is None:
            return Pictures(prepared, None, is_sea)

        coast = np.ones_like(prepared)
        coast[..., :3] = _fitted(self._own_colors(settings), aspect)
        coast[is_sea, :3] = 0.35 * coast[is_sea, :3] + _SEA_TINT
        coast[grown(is_sea) & ~is_sea, :3] = _COAST
        coast[~np.isfinite(values)] = 0
        return Pictures(prepared, coast, is_sea)

    def pixel_at(self, east: float, north: float, settings: PreparationSettings) -> tuple[int, int] | None:
        """Return the source's column and row from the top, at these shares of a thumbnail; or None beside it."""
        framing = Framing(self._shape, self._pixel, settings, self._place)
        across = (east - 0.5) / min(framing.aspect, 1)
        up = (north - 0.5) * max(framing.aspect, 1)
        x, y, _ = framing.to_pixels @ (across, up, 1)
        rows, columns = self._shape
        if max(abs(across), abs(up)) >= 0.5 or not (0 <= x < columns and 0 <= y < rows):
            return None
        return int(x), rows - 1 - int(y)

    def _for_small(self, settings: PreparationSettings) -> PreparationSettings:
        every = self._every
        crop = settings.crop and tuple(margin // every for margin in settings.crop)
        marks = parse_marks("coast_marks", settings.coast_marks)
        small_marks = tuple(spell_mark(kind, x // every, y // every) for kind, x, y in marks)
        return replace(settings, crop=crop, blur=settings.blur / every, coast_marks=small_marks)

    def _own_colors(self, settings: PreparationSettings) -> Floats:
        """Return (rows, columns, 3) from 0 to 1, arranged as the heights are. Dim greys are brightened."""
        small = self.small
        framing = Framing(small.values.shape, self._pixel, settings)
        if small.colors is None:
            low, high = small.extremes
            channels = [np.sqrt(np.nan_to_num((small.values - low) / (high - low or 1)))] * 3
        else:
            channels = [small.colors[..., each] / np.float32(255) for each in range(3)]
        return np.dstack([framing.arranged(framing.cropped(each), 0) for each in channels])


def _water_of(field: HeightField) -> Mask:
    sea = field.flat_sea
    if sea is None:
        low, high = field.range or field.extremes
        level = field.sea
        if level is None and field.white is not None:
            level = low + field.sea_share * (high - low or -1)
        sea = field.values <= (-np.inf if field.has_no_sea else level or 0)
    return sea if field.lakes is None else sea | field.lakes


def _fitted(grid: NDArray, aspect: float, outside: float = 0) -> NDArray:
    """The nearest pixels, in the middle of a square."""
    rows = max(round(SIDE / max(aspect, 1)), 1)
    columns = max(round(SIDE * min(aspect, 1)), 1)
    y, x = (
        ((np.arange(new) + 0.5) * old / new).astype(int) for old, new in zip(grid.shape, (rows, columns), strict=False)
    )
    square = np.full((SIDE, SIDE, *grid.shape[2:]), outside, grid.dtype)
    square[(SIDE - rows) // 2 :, (SIDE - columns) // 2 :][:rows, :columns] = grid[y[:, None], x]
    return square
