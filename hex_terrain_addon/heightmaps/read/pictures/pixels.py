"""From the pixels that Blender decoded to heights. They come as float32 (rows, columns, 4), with white at 1."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import cache_sized
from ....base.errors import TerrainError
from ....settings.source_stages import ReadingSettings
from ...field import HeightField, Reading
from ..numbers import field_of_numbers, mark_nodata
from ..projections import placed
from .headers import PictureHeader

_LUMA_RED = np.float32(0.2126)
_LUMA_BLUE = np.float32(0.0722)
_CHANNELS = ("red", "green", "blue")
# Metres for one step of red, green and blue, and at black.
_ENCODINGS = {"terrain-rgb": ((6553.6, 25.6, 0.1), -10000.0), "terrarium": ((256.0, 1.0, 1 / 256), -32768.0)}
_FARTHEST_GROUND = 12_000
_FEWEST_CARRIES, _CARRYING_SHARE = 4, 0.25  # on steep ground, many carry more than one
# Lossy compression tints a grey picture by less than this.
_LEAST_COLOUR = 8 / 255


def field_of_pixels(pixels: NDArray, header: PictureHeader, settings: ReadingSettings) -> HeightField:
    geography = header.geography
    notes = header.geography.notes
    encoding = settings.encoding
    if encoding == settings.grey == "auto" and header.depth == 8 and (found := _encoding_of(pixels)):
        encoding = found
        notes = (*notes, f"Its colors are read as a {found} tile; --encoding plain overrides that.")
    if encoding in _ENCODINGS:
        field = field_of_numbers(_decoded(to_bytes(pixels), encoding, geography.nodata), is_elevation=True)
        if max(map(abs, field.extremes)) > _FARTHEST_GROUND:
            notes += (f"As {encoding} it has heights that no ground has; it may not be such a tile, or lossy.",)
        projection = replace(geography.projection, metres_per_height=1.0)
    else:
        field = _plain(pixels, header, settings)
        projection = geography.projection
    reading = Reading(
        header.format, header.depth, header.sample_format, header.byte_order, notes, shows_land=settings.grey == "auto"
    )
    return placed(replace(field, reading=reading), geography.place, projection)


def _encoding_of(pixels: NDArray) -> str | None:
    """An elevation tile is one long number, so where a channel wraps round, the channel above it carries."""
    rows = to_bytes(pixels[:: len(pixels) // 64 + 1]).astype(np.int16)
    opaque = rows[..., 3] > 0
    steps = np.diff(rows[..., :3], axis=1)[opaque[:, 1:] & opaque[:, :-1]]
    for name, (sizes, at_black) in _ENCODINGS.items():
        is_believable = (np.abs(rows[opaque][:, :3] @ np.array(sizes) + at_black) < _FARTHEST_GROUND).all()
        for channel in (1, 2) if is_believable else ():
            wraps = steps[np.abs(steps[:, channel]) > 200]
            carries = wraps[:, channel - 1] == -np.sign(wraps[:, channel])
            if len(wraps) >= _FEWEST_CARRIES and carries.mean() > _CARRYING_SHARE:
                return name
    return None


def to_bytes(pixels: NDArray) -> NDArray:
    result = np.empty(pixels.shape, np.uint8)
    for rows in cache_sized(len(pixels), pixels.shape[1]):
        result[rows] = np.rint(np.nan_to_num(pixels[rows]).clip(0, 1) * 255)
    return result


def _plain(pixels: NDArray, header: PictureHeader, settings: ReadingSettings) -> HeightField:
    geography = header.geography
    is_float = header.sample_format == "float"
    is_signed = header.sample_format == "signed"
    values, is_colour = (pixels[..., 0].copy(), False) if header.is_one_band else _grey(pixels, is_float, settings.grey)
    values[pixels[..., 3] == 0] = np.nan
    # A world file also goes with pictures that were stretched from black to white.
    is_stretched = (
        geography.has_world_file and not is_float and np.fmax.reduce(values, axis=None) * 65535 > _FARTHEST_GROUND
    )
    is_elevation = (
        settings.encoding == "metres"
        or is_signed
        or (header.depth > 16 and not is_float)
        or (geography.is_placed and header.depth > 8 and not is_colour and not is_stretched)
        or (header.is_one_band and (geography.scale, geography.offset) != (1, 0))
    )
    # Signed bytes are decoded as unsigned ones.
    white = 1.0 if is_float else 2.0 ** (header.depth - (is_signed and header.depth > 8)) - 1
    if not is_float:
        np.rint(np.multiply(values, np.float32(white), out=values), out=values)
    if is_signed and header.depth == 8:
        values[values > 127] -= 256

    if (is_float or is_elevation) and (geography.scale, geography.offset) != (1, 0):
        mark_nodata(values, -32768 if geography.nodata is None else geography.nodata)
        field = field_of_numbers(values * geography.scale + geography.offset, is_elevation=True, nodata=np.nan)
    elif is_float or is_elevation:
        field = field_of_numbers(values, is_elevation=is_elevation, nodata=geography.nodata)
    else:
        mark_nodata(values, geography.nodata)
        if header.white_is_zero and header.depth == 16:  # Blender turns only 8 bits over
            values = np.float32(white) - values
        field = HeightField(values, white)
    return replace(field, colors=to_bytes(pixels)) if is_colour and field.white else field


def _grey(pixels: NDArray, is_float: bool, grey: str) -> tuple[NDArray, bool]:
    """Brightness, exact for grey pixels, or one channel; and whether the picture is in colour."""
    values = np.empty(pixels.shape[:2], np.float32)
    is_colour = False
    is_only_red = is_float and grey == "auto"
    with np.errstate(invalid="ignore", over="ignore"):
        for rows in cache_sized(len(pixels), pixels.shape[1]):
            red, green, blue, alpha = np.moveaxis(pixels[rows], 2, 0)
            is_only_red = is_only_red and not (green.any() or blue.any())
            if np.array_equal(red, green) and np.array_equal(green, blue):
                values[rows] = red
                continue
            redder = red - green
            bluer = blue - green
            values[rows] = green + _LUMA_RED * redder + _LUMA_BLUE * bluer
            is_colour = is_colour or bool(((np.maximum(abs(redder), abs(bluer)) > _LEAST_COLOUR) & (alpha > 0)).any())
    if is_only_red:  # how game engines save a float texture of one channel
        return pixels[..., 0].copy(), False
    return pixels[..., _CHANNELS.index(grey)].copy() if grey in _CHANNELS else values, is_colour


def _decoded(colors: NDArray, encoding: str, nodata: float | None) -> NDArray:
    def metres(pixels: NDArray, name: str) -> NDArray:
        steps, at_black = _ENCODINGS[name]
        return np.round(pixels[..., :3] @ np.array(steps) + at_black, 8)

    def is_void(pixels: NDArray) -> NDArray:
        red, green, blue, alpha = np.moveaxis(pixels, 2, 0)
        return (alpha == 0) | ((red == green) & (red == blue) & np.isin(red, (0, 255, nodata or 0)))

    values = np.empty(colors.shape[:2], np.float32)
    for rows in cache_sized(len(colors), colors.shape[1]):
        values[rows] = np.where(is_void(colors[rows]), np.nan, metres(colors[rows], encoding))

    sample = colors[:: len(colors) // 64 + 1, :: colors.shape[1] // 64 + 1]
    sample = sample[~is_void(sample)]
    believable = {name: abs(metres(sample, name)) < _FARTHEST_GROUND for name in _ENCODINGS}
    for other in _ENCODINGS:
        if len(sample) and believable[other].all() and not believable[encoding].any():
            raise TerrainError(f"its colors are {other}, not {encoding}; set --encoding {other}.")
    return values
