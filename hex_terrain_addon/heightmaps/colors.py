"""Matching a picture's pixels to colours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Ints, Mask, cache_sized
from ..base.colors import from_hex

# From sRGB bytes to half of luma and the two chroma axes. Luma counts less because maps shade their relief with it.
_AXES = np.array([[0.1495, 0.2935, 0.057], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]], np.float32) / 255


def nearest_color(pixels: Ints, palette: Sequence[str]) -> tuple[NDArray, NDArray]:
    """For uint8 pixels (..., 3 or 4): the index of the nearest colour in `palette`, and the distance to it."""
    flat = pixels.reshape(-1, pixels.shape[-1])
    index, squared = np.zeros(len(flat), np.int16), np.full(len(flat), np.inf, np.float32)
    for batch in cache_sized(len(flat)):
        channels = flat[batch, :3].T.astype(np.float32, order="C")
        for number, color in enumerate(palette):
            red, green, blue = channels - np.array(from_hex(color), np.float32)[:, None]
            to_this = sum((r * red + g * green + b * blue) ** 2 for r, g, b in _AXES)
            index[batch][to_this < squared[batch]] = number
            np.minimum(squared[batch], to_this, out=squared[batch])
    return index.reshape(pixels.shape[:-1]), np.sqrt(squared, out=squared).reshape(pixels.shape[:-1])


def commonest_color(pixels: Ints) -> str:
    """The mean of the fullest of 4,096 bins, for uint8 pixels (N, 3 or 4)."""
    bins = (pixels[:, :3] >> 4) @ np.array([256, 16, 1])
    return np.rint(pixels[bins == np.bincount(bins).argmax(), :3].mean(axis=0)).astype(np.uint8).tobytes().hex()


def is_blue(pixels: Ints) -> Mask:
    """For uint8 pixels (..., 3 or 4): the blues and blue-greens that maps use for water. Ice is too pale."""
    red, green, blue = (pixels[..., channel].astype(np.int16) for channel in range(3))
    return (blue - red > np.maximum(blue // 8, 12)) & (10 * (green - blue) < blue - red) & (green >= red - 8)


def commonest_blue(pixels: Ints) -> str | None:
    """A coloured map's likely sea, for uint8 pixels (N, 3 or 4)."""
    bluish = pixels[pixels[:, 2].astype(int) > pixels[:, :2].max(axis=1).astype(int) + 8]
    return commonest_color(bluish) if len(bluish) else None
