"""Esri ASCII grids."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...base.limits import check_pixels
from ...settings.source_stages import ReadingSettings
from ..field import HeightField, Reading
from ..place import Place
from .numbers import field_of_numbers
from .projections import placed, projection_beside

_CORNERS = ("xllcorner", "yllcorner", "xllcenter", "yllcenter")
_KEYS = {"ncols", "nrows", "cellsize", "dx", "dy", "nodata_value", "nodata", *_CORNERS}
_BATCH_CHARACTERS = 1 << 20


def read_asc(file: BinaryIO, path: Path, settings: ReadingSettings) -> HeightField:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
        header, header_lines, first_row = _header(text)
        columns, rows = (count_in(header, key) for key in ("ncols", "nrows"))
        check_pixels(columns, rows)
        values = np.empty(min(columns * rows, size), np.float32)
        filled = 0
        for numbers in _batches(text, first_row, header_lines + 1):
            room = values[filled : filled + len(numbers)]
            room[:] = numbers[: len(room)]
            filled += len(numbers)
    if filled != columns * rows:
        cause = "it is cut short" if filled < columns * rows else "its header is wrong"
        raise TerrainError(f"{cause}: it has {filled:,} heights where ncols and nrows call for {columns * rows:,}.")

    nodata = header.get("nodata_value", header.get("nodata"))
    field = field_of_numbers(values.reshape(rows, columns)[::-1].copy(), is_elevation=True, nodata=nodata)
    return placed(replace(field, reading=Reading("ASC")), place_in(header, columns, rows), projection_beside(path))


def place_in(header: Mapping[str, float], columns: int, rows: int) -> Place:
    """By the entries that an ASCII grid and a float grid's .hdr have in common."""
    step_x, step_y = (header.get(key, header.get("cellsize", 0.0)) for key in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", step_x / 2) - step_x / 2)
    south = header.get("yllcorner", header.get("yllcenter", step_y / 2) - step_y / 2)
    return Place(west, south, step_x, step_y, columns, rows)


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
            if is_number(key) or not key[0].isalpha():
                return header, number - 1, line
            raise TerrainError(f"line {number} starts with '{words[0][:40]}', which is not part of an ASCII grid.")
        if len(words) != 2 or not is_number(words[1]):
            raise TerrainError(f"line {number} must be {words[0]} and one number.")
        if header.setdefault(key, value := float(words[1])) is not value:
            raise TerrainError(f"line {number} gives {words[0]} a second time.")
    return header, number, ""


def count_in(header: Mapping[str, float], key: str) -> int:
    if not (header.get(key, 0.0) >= 1 and header[key].is_integer()):
        raise TerrainError(f"its header needs {key}, as a whole number above 0.")
    return int(header[key])


def _batches(text: io.TextIOWrapper, first_row: str, line_number: int) -> Iterator[Floats]:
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
            at, word = next((at, word) for at, word in words if not is_number(word.replace(",", ".")))
            raise TerrainError(f"line {at} has {word[:40]!r} where numbers between spaces belong.") from error
        yield numbers
        line_number += piece.count("\n")


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
