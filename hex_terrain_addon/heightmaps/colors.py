"""Matching a picture's pixels to colours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Ints, Mask, cache_sized
from ..base.colors import from_hex

# From sRGB bytes to half of luma and the two chroma axes. Luma counts less because maps shade their relief with it.
_AXES = np.array([[0.1495, 0.2935, 0.057], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]], np.float32) / 255


class Tones(NamedTuple):
    hue: NDArray  # degrees, from -60 for magenta through 0 for red and 120 for green
    saturation: NDArray
    value: NDArray

    @classmethod
    def of(cls, colors: NDArray) -> "Tones":
        """For colours (..., 3 or 4) from 0 to 255."""
        red, green, blue = (colors[..., channel] / np.float32(255) for channel in range(3))
        value = np.maximum(np.maximum(red, green), blue)
        chroma = value - np.minimum(np.minimum(red, green), blue)
        turn = np.where(
            value == red, green - blue, np.where(value == green, blue - red + 2 * chroma, red - green + 4 * chroma)
        )
        return cls(60 * turn / np.maximum(chroma, 1e-6), chroma / np.maximum(value, 1e-6), value)


def _squared_distance(channels: NDArray, color: NDArray) -> NDArray:
    """From float32 `channels` (3, ...) to one colour (3,)."""
    red, green, blue = (channel - np.float32(own) for channel, own in zip(channels, color, strict=True))
    luma, bluer, redder = (r * red + g * green + b * blue for r, g, b in _AXES)
    return luma**2 + bluer**2 + redder**2


def color_distance(colors: NDArray, color: NDArray) -> NDArray:
    """From colours (..., 3) to one (3,), all from 0 to 255. Black to white is 0.5."""
    return np.sqrt(_squared_distance(np.moveaxis(colors, -1, 0).astype(np.float32, order="C"), color))


def nearest_color(pixels: Ints, palette: Sequence[str]) -> tuple[NDArray, NDArray]:
    """For uint8 pixels (..., 3 or 4): the index of the nearest colour in `palette`, and the distance to it."""
    flat = pixels.reshape(-1, pixels.shape[-1])
    index = np.zeros(len(flat), np.int16)
    squared = np.full(len(flat), np.inf, np.float32)
    for batch in cache_sized(len(flat)):
        channels = flat[batch, :3].T.astype(np.float32, order="C")
        for number, color in enumerate(palette):
            to_this = _squared_distance(channels, np.array(from_hex(color)))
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
    is_pale = 5 * red > 3 * green  # a pale sea may be greener than a deep one, which would be grass
    is_bluer_than_green = np.where(is_pale, 3, 8) * (green - blue) < 2 * (blue - red)
    return (blue - red > np.maximum(blue // 10, 12)) & is_bluer_than_green & (green >= red - 8)


def commonest_blue(pixels: Ints) -> str | None:
    """A coloured map's likely sea, for uint8 pixels (N, 3 or 4)."""
    bluish = pixels[pixels[:, 2].astype(int) > pixels[:, :2].max(axis=1).astype(int) + 8]
    return commonest_color(bluish) if len(bluish) else None
