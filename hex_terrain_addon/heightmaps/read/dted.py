"""DTED tiles, of any level: columns from west to east, each from south to north."""

import io
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError
from ...base.limits import check_pixels
from ...settings.source_stages import ReadingSettings
from ..field import HeightField, Reading
from ..place import DEGREES, Place, Projection
from .numbers import field_of_numbers
from .projections import placed

_HEADERS = 80 + 648 + 2700
_BEFORE, _AFTER = 8, 4  # bytes around a column's heights: its numbers, and its checksum
_DEEPEST = 16_000  # metres, as in GDAL
_VOID = 32_767
_TENTHS_OF_A_SECOND = 36_000  # in a degree


def _degrees(text: bytes) -> float:
    return (int(text[:3]) + int(text[3:5]) / 60 + int(text[5:7]) / 3600) * (-1 if text[7:] in b"SW" else 1)


def _metres(words: Ints) -> Floats:
    """A height is a sign and a magnitude. Some programs write two's complement, which shows as an impossible depth."""
    magnitude = words & 0x7FFF
    is_sign_and_magnitude = (words < 0) & ((magnitude <= _DEEPEST) | (magnitude == _VOID))
    return np.where(is_sign_and_magnitude, -magnitude, words).astype(np.float32)


def read_dted(file: BinaryIO, path: Path, settings: ReadingSettings) -> HeightField:
    start = file.read(240).find(b"UHL")  # a tape's labels may come first
    file.seek(max(start, 0))
    header = file.read(80)
    try:
        west, south = _degrees(header[4:12]), _degrees(header[12:20])
        step_x = int(header[20:24]) / _TENTHS_OF_A_SECOND
        step_y = int(header[24:28]) / _TENTHS_OF_A_SECOND
        columns, rows = int(header[47:51]), int(header[51:55])
    except ValueError as error:
        raise TerrainError("the DTED's header is damaged.") from error
    check_pixels(columns, rows)
    length = _BEFORE + 2 * rows + _AFTER
    if min(columns, rows) < 1 or file.seek(0, io.SEEK_END) < start + _HEADERS + columns * length:
        raise TerrainError("the DTED is damaged or cut short.")
    file.seek(start + _HEADERS)
    records = np.frombuffer(file.read(columns * length), np.uint8).reshape(columns, length)
    checksums = records[:, -_AFTER:].copy().view(">u4")[:, 0]
    if ((records[:, :-_AFTER].sum(axis=1, dtype=np.uint32) != checksums) & (checksums > 0)).any():
        raise TerrainError("the DTED is damaged: a column does not match its checksum.")
    words = records[:, _BEFORE:-_AFTER].copy().view(">i2").T
    field = field_of_numbers(_metres(np.ascontiguousarray(words, np.int16)), is_elevation=True)
    place = Place(west - step_x / 2, south - step_y / 2, step_x, step_y, columns, rows)
    return placed(replace(field, reading=Reading("DTED", 16, "signed", "big")), place, Projection(DEGREES))
