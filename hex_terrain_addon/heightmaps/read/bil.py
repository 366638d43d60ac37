"""Binary grids that a .hdr describes: Esri's .bil and .flt, and ENVI's. The first band is read."""

import io
import re
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...base.errors import TerrainError
from ...base.limits import check_pixels
from ...settings.source_stages import ReadingSettings
from ..field import HeightField, Reading
from ..place import Place
from .asc import count_in, is_number, place_in
from .numbers import SAMPLE_FORMATS, field_of_numbers
from .projections import companion, placed, projection_beside

_ENVI_KEYS = {"samples": "ncols", "lines": "nrows", "bands": "nbands", "header offset": "skipbytes"}
_ENVI_KEYS |= {"interleave": "layout", "data ignore value": "nodata"}
_ENVI_TYPES = {"1": "u1", "2": "i2", "3": "i4", "4": "f4", "5": "f8", "12": "u2", "13": "u4"}


def read_bil(file: BinaryIO, path: Path, settings: ReadingSettings) -> HeightField:
    if (data := companion(path, [".hdr", f"{path.suffix}.hdr"])) is None:
        raise TerrainError(f"its size and type are in '{path.stem}.hdr', which is not beside it.")
    text = data.decode("latin-1").lower()
    entries = _envi_entries(text) if text.startswith("envi") else _esri_entries(text, path)
    numbers = {
        key: float(value.replace(",", ".")) for key, value in entries.items() if is_number(value.replace(",", "."))
    }
    columns, rows, bands = (count_in({"nbands": 1.0} | numbers, key) for key in ("ncols", "nrows", "nbands"))
    check_pixels(columns, rows)
    if entries["dtype"] not in (*_ENVI_TYPES.values(), "i1"):
        raise TerrainError("its .hdr names a kind of number that cannot be read; use 8, 16 or 32 bits.")
    is_big = entries.get("byteorder", "i")[:1] == "m"
    dtype, layout = np.dtype((">" if is_big else "<") + entries["dtype"]), entries.get("layout", "bil")
    row_bytes = columns * dtype.itemsize * (1 if layout == "bsq" else bands)
    start, padded_row = (count_in(numbers, key) if numbers.get(key) else 0 for key in ("skipbytes", "totalrowbytes"))
    row_bytes = row_bytes if layout == "bsq" else max(row_bytes, padded_row)
    size, needed = file.seek(0, io.SEEK_END), start + rows * row_bytes * (bands if layout == "bsq" else 1)
    if not needed <= size < needed + max(row_bytes, 512):
        cause = "it is cut short" if size < needed else "the .hdr is wrong"
        raise TerrainError(f"it has {size:,} bytes where its .hdr calls for {needed:,}; {cause}.")
    strides = row_bytes, dtype.itemsize * (bands if layout == "bip" else 1)
    stored = np.ndarray((rows, columns), dtype, np.memmap(file, np.uint8, "r"), start, strides)
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.array(stored[::-1], np.float32)
    field = field_of_numbers(values, is_elevation=True, nodata=numbers.get("nodata", numbers.get("nodata_value")))
    order = None if dtype.itemsize == 1 else "big" if is_big else "little"
    reading = Reading("BIL", 8 * dtype.itemsize, SAMPLE_FORMATS[dtype.kind], order)
    return placed(replace(field, reading=reading), _place(numbers, columns, rows), projection_beside(path))


def _esri_entries(text: str, path: Path) -> dict[str, str]:
    entries = dict(re.findall(r"(?m)^[ \t]*(\w+)[ \t]+(\S+)", text))
    is_float = path.suffix.lower() == ".flt"
    bits, kind = entries.get("nbits", "32" if is_float else "8"), entries.get("pixeltype", "")[:1]
    # Elevations that do not say are signed, as GTOPO30's are.
    kind = {"f": "f", "s": "i", "u": "u"}.get(kind, "f" if is_float else "u" if bits == "8" else "i")
    return entries | {"dtype": kind + {"8": "1", "16": "2", "32": "4", "64": "8"}.get(bits, "")}


def _envi_entries(text: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in text.splitlines())
    entries = {_ENVI_KEYS.get(key.strip(), key.strip()): value.strip() for key, _, value in pairs}
    entries["dtype"] = _ENVI_TYPES.get(entries.get("data type", ""), "")
    entries["byteorder"] = "m" if entries.get("byte order") == "1" else "i"
    numbers = entries.get("map info", "").split(",")[1:7]
    if len(numbers) == 6 and all(map(is_number, numbers)):
        column, row, x, y, step_x, step_y = map(float, numbers)  # the corner of the first pixel is 1, 1
        place = {
            "ulxmap": x + (1.5 - column) * step_x,
            "ulymap": y - (1.5 - row) * step_y,
            "xdim": step_x,
            "ydim": step_y,
        }
        entries |= {key: str(value) for key, value in place.items()}
    return entries


def _place(numbers: dict[str, float], columns: int, rows: int) -> Place:
    if "xdim" not in numbers:
        return place_in(numbers, columns, rows)
    step_x, step_y = numbers["xdim"], numbers.get("ydim", numbers["xdim"])
    x, y = numbers.get("ulxmap", step_x / 2), numbers.get("ulymap", (rows - 0.5) * step_y)  # the first pixel's centre
    return Place(x - step_x / 2, y - (rows - 0.5) * step_y, step_x, step_y, columns, rows)
