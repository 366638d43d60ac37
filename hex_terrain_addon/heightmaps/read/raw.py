"""Headerless heightmaps."""

import io
from dataclasses import replace
from math import isqrt
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...base.limits import MAX_PIXELS, check_pixels
from ...settings.readers import RAW_DEPTHS
from ...settings.source_stages import ReadingSettings
from ...settings.targets import UNITY_SIDES
from ..field import HeightField, Reading
from . import raw_clues
from .numbers import SAMPLE_FORMATS, field_of_numbers
from .raw_label import RAW_DTYPES, with_label

_DEEPEST_AS_UNSIGNED = 65536 - 11_000
_DIM_HIGH_BYTE = 4
_DIM_SHADES = 16
_DEPTH_OF_BYTES = {1: "8", 2: "16", 4: "32"}


def read_raw(file: BinaryIO, path: Path, settings: ReadingSettings) -> HeightField:
    ending = path.suffix.lower()
    size = file.seek(0, io.SEEK_END) - settings.raw_header
    if size < 1:
        raise TerrainError(f"it has no more than the {settings.raw_header:,} bytes of --raw-header.")
    check_pixels(*settings.raw_size or (1, 1))
    # Mapped, so that a file past the limit is refused without being read.
    data = np.asarray(np.memmap(file, np.uint8, "r", settings.raw_header))
    if size <= 4 * MAX_PIXELS:
        settings = with_label(path, data, settings)
    notes: list[str] = []
    if size <= 4 * MAX_PIXELS and (grey := _one_channel(data, settings)) is not None:
        data = grey
        size = len(grey)
        notes.append("It holds three equal color channels, of which one is read.")
    depth = _depth(data, ending, settings)
    if (count := size // np.dtype(RAW_DTYPES[depth]).itemsize) > MAX_PIXELS:
        raise TerrainError(f"it has {count:,} pixels, over the limit of {MAX_PIXELS:,}; crop it or scale it down.")
    dtype = _dtype(data, depth, ending, settings, notes)
    width, height = settings.raw_size or _size(data, dtype, notes)
    if (needed := width * height * dtype.itemsize) != size:
        cause = "it is cut short, or --raw-size is wrong" if needed > size else "check --raw-size and --raw-header"
        raise TerrainError(
            f"it has {size:,} bytes where {width:,} by {height:,} pixels of {8 * dtype.itemsize} bits take {needed:,}; "
            f"{cause}."
        )

    south_first = settings.first_row == "south"
    if settings.first_row == "auto" and width == height in UNITY_SIDES and dtype.kind == "u":
        south_first = ending == ".raw"
        notes.append(
            "It has one of Unity's sizes, so its first row is taken as south; if it is mirrored, set --first-row north."
            if south_first
            else "Its first row is taken as north; if it was made for Unity, set --first-row south."
        )
    values = data.view(dtype).reshape(height, width)[:: 1 if south_first else -1].astype(np.float32)
    is_elevation = dtype.kind == "i" or settings.encoding == "metres"
    if dtype.kind == "u" and not is_elevation:
        field = HeightField(values, float(np.iinfo(dtype).max))
        if settings.raw_depth == "auto" and dtype.itemsize == 2 and _DEEPEST_AS_UNSIGNED < values.min() < values.max():
            notes.append("All of it is nearly white; if it holds depths below 0 m, set --raw-depth 16-signed.")
    else:
        field = field_of_numbers(values, is_elevation=is_elevation)
    byte_order = {"<": "little", ">": "big"}.get(dtype.str[0])
    return replace(field, reading=Reading("RAW", 8 * dtype.itemsize, SAMPLE_FORMATS[dtype.kind], byte_order, (*notes,)))


def _one_channel(data: Ints, settings: ReadingSettings) -> NDArray | None:
    """Photoshop saves a grey picture in RGB mode with its channels interleaved, or one after another."""
    pixels = settings.raw_size[0] * settings.raw_size[1] if settings.raw_size else 0
    if len(data) % 3 or (len(data) not in (3 * pixels, 6 * pixels) if pixels else settings.raw_depth != "auto"):
        return None
    is_square = any(each * isqrt(len(data) // each) ** 2 == len(data) for each in _DEPTH_OF_BYTES)
    if is_square and not pixels:  # level ground and a ramp repeat in these ways too
        return None
    sizes = [size for size in (1, 2, len(data) // 3) if len(data) % (3 * size) == 0]
    for size in sizes:
        channels = data.reshape(-1, 3, size).swapaxes(0, 1)
        if raw_clues.are_one_grey(channels):
            return channels[0].ravel()
    return None


def _depth(data: Ints, ending: str, settings: ReadingSettings) -> str:
    if settings.raw_depth != "auto":
        return settings.raw_depth
    named = RAW_DEPTHS.get(ending) if ending != ".raw" else None
    if settings.raw_size:
        fitting = _DEPTH_OF_BYTES.get(len(data) // (settings.raw_size[0] * settings.raw_size[1]))
        if named or (fitting and len(data) % (settings.raw_size[0] * settings.raw_size[1]) == 0):
            return named or fitting or "16"
    seen = raw_clues.bytes_per_pixel(data)
    if seen == 3:
        raise TerrainError(
            "it seems to hold three color channels that differ; save it as grayscale, or set --raw-depth."
        )
    squares = [depth for each, depth in _DEPTH_OF_BYTES.items() if each * isqrt(len(data) // each) ** 2 == len(data)]
    shown = _DEPTH_OF_BYTES.get(seen or 0)
    if named and named not in squares and shown in squares:
        raise TerrainError(f"it is named {ending} but seems to hold {shown}-bit pixels; set --raw-depth to say which.")
    if depth := named or shown or (squares[0] if len(squares) == 1 else None):
        return depth
    raise TerrainError("its data does not show its depth; set --raw-depth, and --raw-size unless it is square.")


def _dtype(data: Ints, depth: str, ending: str, settings: ReadingSettings, notes: list[str]) -> np.dtype:
    code = RAW_DTYPES[depth]
    if code == "u1":
        return np.dtype(code)
    if len(data) < int(code[1]):
        raise TerrainError("it is cut short.")
    orders = {"auto": "<>", "little": "<", "big": ">"}[settings.byte_order]
    may_be_signed = code == "u2" and settings.raw_depth == "auto"
    likely = [
        np.dtype(order + ("i2" if may_be_signed and raw_clues.is_signed(data, order) else code)) for order in orders
    ]
    if len(likely) > 1:
        likely = raw_clues.smoothest(data, likely, settings.raw_size[0] if settings.raw_size else None)
    if not likely:
        raise TerrainError("its bytes are not floats in either order; set --raw-depth, and --raw-header if it has one.")
    if len({dtype.str[0] for dtype in likely}) > 1:
        pixels = data[: len(data) - len(data) % int(code[1])].reshape(-1, int(code[1]))
        unused = np.flatnonzero(pixels.max(axis=0) < _DIM_HIGH_BYTE)
        if code == "u2" and len(unused) == 1 and len(np.unique(pixels[:: len(pixels) // 9999 | 1])) > _DIM_SHADES:
            return likely[1 - unused[0]]  # dim ground, whose high byte is nearly unused
        if not raw_clues.is_widened(pixels):
            if ending == ".raw":
                raise TerrainError("its data does not show its byte order; set --byte-order little or big.")
            notes.append(
                "Its data does not show its byte order, so it is taken as little; --byte-order overrides that."
            )
    return likely[0]


def _size(data: Ints, dtype: np.dtype, notes: list[str]) -> tuple[int, int]:
    width = raw_clues.row_length(data, dtype)
    bits = 8 * dtype.itemsize
    if width is None:
        raise TerrainError(
            f"its {len(data):,} bytes make no square of {bits}-bit pixels and its data does not show its width; "
            "it is cut short, or needs --raw-size."
        )
    height, spare = divmod(len(data), width * dtype.itemsize)
    if spare:
        raise TerrainError(
            f"its rows seem to be {width:,} pixels of {bits} bits, which leaves {spare:,} bytes over; "
            "it is cut short, or needs --raw-header or --raw-size."
        )
    if width != height:
        notes.append(
            f"Its data shows rows of {width:,} pixels, and there are {height:,}. "
            "If it should be square it is cut short; --raw-size confirms or overrides the size."
        )
    return width, height
