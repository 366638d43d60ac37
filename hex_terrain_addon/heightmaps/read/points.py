"""Grids that are listed as points, one x, y and z to a line, in an .xyz or a .csv."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...base.limits import MAX_POINT_FILE, check_file_size, check_pixels
from ...settings.source_stages import ReadingSettings
from ..field import HeightField, Reading
from ..place import DEGREES, Place
from .asc import is_number
from .numbers import field_of_numbers
from .projections import placed, projection_beside

_COLUMN_NAMES = (r"x(?![a-z])|lon|lng|east", r"y(?![a-z])|lat|north", r"z(?![a-z])|elev|alt|height|depth|value|dem")
_LONGEST_LINE = 4096
_LEAST_FILLED = 0.05  # of a grid's places; scattered points fill far fewer


def read_points(file: BinaryIO, path: Path, settings: ReadingSettings) -> HeightField:
    check_file_size(path, MAX_POINT_FILE)
    with io.TextIOWrapper(file, encoding="utf-8-sig") as text:
        names, (x, y, z) = _table(_lines(text))
    (column, west, step_x), (row, south, step_y) = _along(x), _along(y)
    columns, rows = int(column.max()) + 1, int(row.max()) + 1
    if min(step_x, step_y) == 0 or len(z) < _LEAST_FILLED * columns * rows:
        raise TerrainError(
            f'its points do not lie on a grid; make one with: gdal_grid -a linear "{path.name}" "{path.stem}.tif".'
        )
    check_pixels(columns, rows)
    values = np.full((rows, columns), np.nan, np.float32)
    with np.errstate(over="ignore"):
        values[row, column] = z
    projection = projection_beside(path)
    if projection.kind is None and names[1].startswith("lat"):
        projection = replace(projection, kind=DEGREES)
    projection = replace(projection, is_depth=projection.is_depth or names[2].startswith("depth"))
    field = replace(field_of_numbers(values, is_elevation=True), reading=Reading("XYZ"))
    return placed(field, Place(west - step_x / 2, south - step_y / 2, step_x, step_y, columns, rows), projection)


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    """Without quotes, comments, blank lines and Excel's line that names the separator."""
    for line in iter(lambda: text.readline(_LONGEST_LINE), ""):
        line = line.replace('"', "")
        if line.strip(" \t\n,;\x1a") and not line.startswith(("#", "sep=")):
            yield line


def _table(lines: Iterator[str]) -> tuple[list[str], Floats]:
    """The names of the x, y and z columns, empty where there is no heading, and their (3, N) numbers."""
    first = next(lines, "")
    # Where the comma is the decimal mark, a semicolon, a tab or spaces stand between the numbers.
    has_spaced_numbers = len(first.split()) >= 3 and ", " not in first and is_number(first.split()[0].replace(",", "."))
    separator = (
        ";" if ";" in first else "\t" if "\t" in first else "," if "," in first and not has_spaced_numbers else None
    )
    words = [word.strip().lower() for word in first.split(separator)]
    if len(words) < 3:
        raise TerrainError("each line must hold an x, a y and a height.")
    wanted, names = [0, 1, 2], [""] * 3
    if all(is_number(word.replace(",", ".")) for word in words[:3]):
        lines = chain([first], lines)
    else:
        found = [next((n for n, word in enumerate(words) if re.match(name, word)), -1) for name in _COLUMN_NAMES]
        if found[2] < 0 and len(words) == 3 and min(found[:2]) >= 0:
            found[2] = 3 - sum(found[:2])
        if min(found) < 0 and len(words) > 3:
            raise TerrainError("its heading does not say which columns are the x, y and z; give them those names.")
        wanted = found if min(found) >= 0 else wanted
        names = [words[each] for each in wanted]
    if (line := next(lines, None)) is None:
        raise TerrainError("it has no points.")
    lines = chain([line], lines) if separator == "," else (each.replace(",", ".") for each in chain([line], lines))
    try:
        table = np.loadtxt(lines, np.float64, delimiter=separator, usecols=wanted, ndmin=2, comments=None)
    except ValueError as error:
        if isinstance(error, UnicodeDecodeError):
            raise
        raise TerrainError(f"each line must hold an x, a y and a height: {str(error).rstrip('.')}.") from error
    if not (np.abs(table[:, :2]) < 1e12).all():
        raise TerrainError("it has an x or a y that is no place on a map.")
    return names, table.T


def _along(positions: Floats) -> tuple[NDArray, float, float]:
    """Each position's number along its axis, the first position, and the step, which is 0 if they are not even."""
    distinct = np.unique(positions)
    gaps = np.diff(distinct)
    if not len(gaps) or (steps := np.rint(gaps / np.median(gaps)).sum()) > 1e9:
        return np.zeros(len(positions), np.intp), 0.0, 0.0
    step = float((distinct[-1] - distinct[0]) / steps)  # the gaps themselves are rounded in the file
    exact = (positions - distinct[0]) / step
    return np.rint(exact).astype(np.intp), float(distinct[0]), step * bool(np.abs(exact - np.rint(exact)).max() < 0.3)
