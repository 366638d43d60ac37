"""The grid that goes into a heightmap file, and RAW files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.errors import TerrainError, errors_about
from ...base.limits import check_pixels
from ...base.tables import load
from ...heightmaps.field import HeightField
from ...heightmaps.framing import padded_to_square
from ...heightmaps.read.raw_label import RAW_DTYPES, side_for, write_label
from ...heightmaps.sampling import resample
from ...heightmaps.voids import fill_voids
from ...settings.export_options import ExportOptions
from ...settings.readers import RAW_DEPTHS
from ...settings.terrain_settings import Settings
from ..targets.landscapes import Extent, ImportSettings

_NOTICEABLE_STRETCH = 0.02
_USUAL_RELIEF = 0.1  # of its width, for a picture that does not say how high white is


@dataclass(frozen=True, eq=False)
class Heightmap:
    """`values` is float32 (rows, columns), row 0 in the south. `low` is written as black and `high` as white."""

    values: Floats
    void: Mask | None  # the pixels to make transparent
    low: float
    high: float
    metres_per_unit: float | None  # None unless the values are elevations
    sea: float | None
    notes: tuple[str, ...]
    engine_settings: dict[str, object] | None = None  # what to type in, where the target takes a terrain

    @property
    def sea_level(self) -> float | None:
        """The Sea Level setting with which the file gives the same coast."""
        return None if self.sea is None else (self.sea - self.low) / (self.high - self.low)

    @property
    def floats(self) -> Floats:
        if self.metres_per_unit is None:
            return self.shades
        return np.clip(self.values, self.low, self.high) * self.metres_per_unit

    @property
    def shades(self) -> Floats:
        return np.clip((self.values - self.low) / (self.high - self.low), 0, 1)


def heightmap_of(
    field: HeightField, settings: Settings, options: ExportOptions, scale: Sequence[float] | None = None
) -> Heightmap:
    """A terrain gives its `scale` along each axis, since its picture has no size on the ground of its own."""
    least, most = field.extremes
    low, high = field.ends
    low, high = settings.range or (min(low, least), max(high, most))  # floats may overshoot black and white
    values = fill_voids(field.values)
    void = np.isnan(field.values) if settings.voids == "omit" and values is not field.values else None

    aspect = field.aspect
    width = options.write_width
    high = high if high > low else low + 1
    to_type = None
    if sides := options.engine.terrain_sides:
        if settings.fit == "crop":
            values = padded_to_square(values, aspect, low if settings.range else least)
            void = None if void is None else padded_to_square(void, aspect, True)
        aspect = 1.0
        width = width or side_for(max(values.shape), sides)
        if width not in sides:
            raise TerrainError(f"{options.engine.label} takes a width of {', '.join(map(str, sides))}, not {width}.")
        to_type = _import_settings(field, values.shape, width, (low, high), scale, options)
    elif settings.pad:
        width = width or max(values.shape)
    if width:
        shape = max(round(width / aspect), 2), max(width, 2)
        with errors_about("Cannot make the heightmap"):
            check_pixels(*shape[::-1])
        values = _resized(values, shape, settings.sampling)
        void = None if void is None else _resized(void.astype(np.float32), shape, "average") > 0.5

    stretch = values.shape[1] / values.shape[0] / aspect
    note = (
        f"Its pixels are {1 / stretch:.3g} times as wide as they are deep, which the new file cannot say; "
        "set --write-width for square pixels."
    )
    is_stretched = not width and abs(stretch - 1) > _NOTICEABLE_STRETCH
    unit, sea = (field.metres_per_unit, 0.0) if field.white is None else (None, field.sea)
    if to_type:
        return Heightmap(values, void, low, high, unit, sea, (to_type.sentence,), to_type.values)
    return Heightmap(values, void, low, high, unit, sea, (note,) if is_stretched else ())


def _import_settings(
    field: HeightField,
    shape: tuple[int, ...],
    side: int,
    ends: tuple[float, float],
    scale: Sequence[float] | None,
    options: ExportOptions,
) -> ImportSettings:
    """`shape` is that of the field once it is padded. A picture that states no size gets a metre for each pixel."""
    east, north, up = scale or (1.0, 1.0, field.metres_per_unit)
    east *= (shape[1] - 1) * (field.pixel.across if field.pixel else 1)
    north *= (shape[0] - 1) * (field.pixel.north if field.pixel else 1)
    black, white = (each * up for each in ends)
    if scale is None and field.white is not None:
        black = 0.0
        white = _USUAL_RELIEF * max(east, north)
    describe = cast(Callable[[Extent], ImportSettings], load(options.engine.terrain_settings or ""))
    return describe(Extent(side, east, north, black, white))


def _resized(values: Floats, shape: tuple[int, int], sampling: str) -> Floats:
    """Resample to `shape`. Outer pixels stay on outer pixels, as engines lay their vertices."""
    if values.shape == shape:
        return values
    y, x = (np.linspace(0.5, old - 0.5, new) for old, new in zip(values.shape, shape, strict=True))
    return resample(values, x, y, sampling)


def write_raw(heightmap: Heightmap, path: Path, options: ExportOptions) -> None:
    depth = RAW_DEPTHS[path.suffix.lower()]
    starts_south = options.engine.starts_raw_south
    if options.engine.terrain_sides and depth == "32":
        raise TerrainError(f"{options.engine.label} imports no 32-bit RAW; end the name in .raw.")
    dtype = np.dtype(("<" if options.write_byte_order == "little" else ">") + RAW_DTYPES[depth])
    shades = heightmap.shades
    if heightmap.void is not None:  # a RAW has no transparency
        shades[heightmap.void] = np.nan if depth == "32" else 0
    numbers = shades if depth == "32" else np.rint(shades * np.iinfo(dtype).max)
    data = np.ascontiguousarray(numbers[:: 1 if starts_south else -1], dtype).view(np.uint8).ravel()
    path.write_bytes(data.data)
    layout = Settings(
        raw_size=(shades.shape[1], shades.shape[0]),
        raw_depth=depth,
        byte_order=options.write_byte_order,
        first_row="south" if starts_south else "north",
    )
    write_label(path, data, layout)
    if options.engine.needs_raw_sidecar and path.suffix.lower() == ".raw":
        # Epic's guide spells the key for the depth "bbp".
        sidecar = {"width": shades.shape[1], "height": shades.shape[0], "bbp": int(depth), "bpp": int(depth)}
        path.with_suffix(".json").write_text(json.dumps(sidecar) + "\n", encoding="utf-8")
