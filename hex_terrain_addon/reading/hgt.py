"""SRTM tiles: one square degree of big-endian metres, plain or as downloaded."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import replace
from math import isqrt
from pathlib import Path
from typing import IO, BinaryIO

import numpy as np

from ..errors import TerrainError
from ..heights.field import HeightField, Reading
from ..heights.pixel_size import MapGrid
from ..limits import check_pixels
from .numbers import field_of_numbers

_HIGHEST = 22_000  # metres, on Mars
_UNPLACED = "Its name gives no latitude, as N43E007.hgt does, so its pixels are taken to be square."


def read_hgt(file: BinaryIO, path: Path) -> HeightField:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return _tile(file, size, path.name)


def read_zipped_hgt(file: BinaryIO, path: Path) -> HeightField:
    try:
        with zipfile.ZipFile(file) as archive:
            # macOS adds a "._" twin of each file.
            tiles = [each for each in archive.infolist() if re.search(r"(?i)(^|/)(?!\._)[^/]*\.hgt$", each.filename)]
            if len(tiles) != 1:
                raise TerrainError(f"the zip holds {len(tiles)} .hgt tiles, not one; unpack it and pick a file.")
            with archive.open(tiles[0]) as tile:
                return _tile(tile, tiles[0].file_size, f"{Path(tiles[0].filename).name} {path.name}")
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
        raise TerrainError("the zip is damaged or cut short.") from error
    except RuntimeError as error:
        raise TerrainError("the zip has a password or an unusual compression; unpack it first.") from error


def read_gzipped_hgt(file: BinaryIO, path: Path) -> HeightField:
    if not path.stem.lower().endswith(".hgt"):
        raise TerrainError("it is compressed with gzip; unpack it first.")
    file.seek(-min(4, file.seek(0, io.SEEK_END)), io.SEEK_END)
    size = int.from_bytes(file.read(), "little")
    file.seek(0)
    try:
        if 2 * isqrt(size // 2) ** 2 != size:  # the last bytes are the size only if none are missing
            raise EOFError
        with gzip.open(file) as tile:
            return _tile(tile, size, path.name)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise TerrainError("the gzip is damaged or cut short.") from error


def _tile(file: IO[bytes] | gzip.GzipFile, size: int, name: str) -> HeightField:
    side = isqrt(size // 2)
    check_pixels(side, side)
    # Asking for a byte more makes an archive verify its checksum.
    if side < 2 or 2 * side * side != size or len(data := file.read(size + 1)) != size:
        raise TerrainError(
            f"it is cut short or is not an HGT tile: {size:,} bytes make no square, as 2,884,802 and 25,934,402 do."
        )
    metres = np.frombuffer(data, ">i2").reshape(side, side)
    if np.count_nonzero((metres > _HIGHEST) & (metres < 32767)) > metres.size // 100:
        raise TerrainError("its numbers are not big-endian metres, as an HGT's are; if it is a RAW, name it .raw.")
    field = field_of_numbers(metres[::-1].astype(np.float32), is_elevation=True)
    reading = Reading("HGT", 16, "signed", "big")
    if not (place := re.search(r"(?i)([NS])([0-8]\d|90)_?[EW]\d\d\d", name)):
        return replace(field, reading=replace(reading, notes=(_UNPLACED,)))
    south, step = int(place[2]) * (1 if place[1] in "Nn" else -1), 1 / (side - 1)
    return replace(field, pixel=MapGrid(0, south - step / 2, step, step, side, side).pixel_size(None), reading=reading)
