"""SRTM tiles: one square degree of big-endian metres."""

import io
import re
from dataclasses import replace
from math import isqrt
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...base.errors import TerrainError
from ...base.limits import check_pixels
from ...settings.source_stages import ReadingSettings
from ..field import HeightField, Reading
from ..place import DEGREES, Place, Projection
from .numbers import field_of_numbers
from .projections import placed

_HIGHEST = 22_000  # metres, on Mars
_UNPLACED = "Its name gives no latitude, as N43E007.hgt does, so its pixels are taken to be square."
TILE_NAME = re.compile(r"(?i)([NS])([0-8]\d|90)_?([EW])(\d\d\d)")


def hgt_side(size: int) -> int:
    side = isqrt(size // 2)
    check_pixels(side, side)
    if side < 2 or 2 * side * side != size:
        raise TerrainError(
            f"it is cut short or is not an HGT tile: {size:,} bytes make no square, as 2,884,802 and 25,934,402 do."
        )
    return side


def read_hgt(file: BinaryIO, path: Path, settings: ReadingSettings) -> HeightField:
    side = hgt_side(file.seek(0, io.SEEK_END))
    file.seek(0)
    metres = np.frombuffer(file.read(), ">i2").reshape(side, side)
    if np.count_nonzero((metres > _HIGHEST) & (metres < 32767)) > metres.size // 100:
        raise TerrainError("its numbers are not big-endian meters, as an HGT's are; if it is a RAW, name it .raw.")
    field = field_of_numbers(metres[::-1].astype(np.float32), is_elevation=True)
    reading = Reading("HGT", 16, "signed", "big")
    if not (name := TILE_NAME.search(path.name)):
        return replace(field, reading=replace(reading, notes=(_UNPLACED,)))
    south = int(name[2]) * (1 if name[1] in "Nn" else -1)
    west = int(name[4]) * (1 if name[3] in "Ee" else -1)
    step = 1 / (side - 1)
    place = Place(west - step / 2, south - step / 2, step, step, side, side)
    return placed(replace(field, reading=reading), place, Projection(DEGREES))
