"""Esri ASCII grids."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError, errors_about
from ..heights.field import HeightField, Reading
from ..heights.pixel_size import MapGrid
from ..limits import MAX_COMPANION_FILE, check_file_size, check_pixels
from .numbers import field_of_numbers
from .projections import FOOT, mercator_shrinkage, names_feet

_CORNERS = ("xllcorner", "yllcorner", "xllcenter", "yllcenter")
_KEYS = {"ncols", "nrows", "cellsize", "dx", "dy", "nodata_value", "nodata", *_CORNERS}
_BATCH_CHARACTERS = 1 << 20
_TAKEN_AS_DEGREES = "With no .prj beside it, its cell size is taken as degrees; if it is metres, set --pixel-size."


def read_asc(file: BinaryIO, path: Path) -> HeightField:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
        header, header_lines, first_row = _header(text)
        columns, rows = (_count(header, key) for key in ("ncols", "nrows"))
        check_pixels(columns, rows)
        values, filled = np.empty(min(columns * rows, size), np.float32), 0
        for numbers in _batches(text, first_row, header_lines + 1):
            room = values[filled : filled + len(numbers)]
            room[:] = numbers[: len(room)]
            filled += len(numbers)
    if filled != columns * rows:
        cause = "it is cut short" if filled < columns * rows else "its header is wrong"
        raise TerrainError(f"{cause}: it has {filled:,} heights where ncols and nrows call for {columns * rows:,}.")

    nodata = header.get("nodata_value", header.get("nodata"))
    field = field_of_numbers(values.reshape(rows, columns)[::-1].copy(), is_elevation=True, nodata=nodata)
    step_x, step_y = (header.get(key, header.get("cellsize", 0.0)) for key in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", step_x / 2) - step_x / 2)
    south = header.get("yllcorner", header.get("yllcenter", step_y / 2) - step_y / 2)
    grid = MapGrid(west, south, step_x, step_y, columns, rows)
    return _placed(replace(field, reading=Reading("ASC")), grid, path)


def _words(line: str) -> list[str]:
    """Programs set to a European language write a decimal comma, and DOS ones end with Ctrl-Z."""
    return line.replace(",", ".").rstrip().removesuffix("\x1a").split()


def _header(text: io.TextIOWrapper) -> tuple[dict[str, float], int, str]:
    """Its entries, its number of lines, and the line after it."""
    header: dict[str, float] = {}
    number = 0
    for number, line in enumerate(iter(lambda: text.readline(_BATCH_CHARACTERS), ""), start=1):
        if not (words := _words(line)):
            continue
        key = words[0].lower()
        if key not in _KEYS:
            if _is_number(key) or not key[0].isalpha():
                return header, number - 1, line
            raise TerrainError(f"line {number} starts with '{words[0][:40]}', which is not part of an ASCII grid.")
        if len(words) != 2 or not _is_number(words[1]):
            raise TerrainError(f"line {number} must be {words[0]} and one number.")
        if header.setdefault(key, value := float(words[1])) is not value:
            raise TerrainError(f"line {number} gives {words[0]} a second time.")
    return header, number, ""


def _count(header: dict[str, float], key: str) -> int:
    if not (header.get(key, 0.0) >= 1 and header[key].is_integer()):
        raise TerrainError(f"its header needs {key}, as a whole number above 0.")
    return int(header[key])


def _batches(text: io.TextIOWrapper, first_row: str, line_number: int) -> Iterator[NDArray]:
    """A file may be one long line, so it is cut between words."""
    rest = ""
    for more in chain([first_row], iter(lambda: text.read(_BATCH_CHARACTERS), ""), ["\n"]):
        piece = rest + more
        cut = max(map(piece.rfind, " \t\n")) + 1 or len(piece) * (len(piece) > _BATCH_CHARACTERS)
        piece, rest = piece[:cut], piece[cut:]
        try:
            with np.errstate(over="ignore"):
                numbers = np.array(_words(piece), np.float64).astype(np.float32)
        except ValueError as error:
            words = ((at, word) for at, line in enumerate(piece.split("\n"), line_number) for word in line.split())
            at, word = next((at, word) for at, word in words if not _is_number(word.replace(",", ".")))
            raise TerrainError(f"line {at} has {word[:40]!r} where numbers between spaces belong.") from error
        yield numbers
        line_number += piece.count("\n")


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def _placed(field: HeightField, grid: MapGrid, path: Path) -> HeightField:
    for projection in filter(Path.is_file, (path.with_suffix(".prj"), path.with_suffix(".PRJ"))):
        with errors_about(f"its '{projection.name}'"):
            check_file_size(projection, MAX_COMPANION_FILE)
        text = projection.read_bytes()
        if re.match(rb"(?i)\W*(GEOGC|Projection\s+GEOGRAPHIC)", text):
            return replace(field, pixel=grid.pixel_size(None))
        map_part, *height_part = re.split(rb"VERT_?CS", text)
        linear, vertical = (FOOT if names_feet(part) else 1.0 for part in (map_part, (height_part or [map_part])[0]))
        return replace(field, pixel=grid.pixel_size(linear * mercator_shrinkage(text, grid)), metres_per_unit=vertical)
    if grid.looks_like_degrees and grid.step_y > 0:
        return replace(field, pixel=grid.pixel_size(None), reading=Reading("ASC", notes=(_TAKEN_AS_DEGREES,)))
    return replace(field, pixel=grid.pixel_size(1.0))
