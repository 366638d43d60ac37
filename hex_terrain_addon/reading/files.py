"""Choosing the reader for a file, by its contents where they tell and otherwise by its ending."""

from pathlib import Path
from typing import BinaryIO

from ..errors import TerrainError
from ..formats.endings import FORMAT_OF_ENDING
from ..heights.field import HeightField
from ..settings import Settings
from . import hgt, picture_header
from .asc import read_asc
from .raw import read_raw
from .signatures import identify

_GRID_READERS = {"ASC": read_asc, "HGT": hgt.read_hgt, "zip": hgt.read_zipped_hgt, "gzip": hgt.read_gzipped_hgt}
_UNREADABLE = {
    "GIF": "it is a GIF, which Blender cannot decode; save it as PNG.",
    "Git LFS pointer": "it is a Git LFS pointer, not the file itself; run git lfs pull.",
    "web page": "it is a web page, not a heightmap; the download may have failed.",
}


def format_of(file: BinaryIO, path: Path, settings: Settings) -> str:
    if not file.read(1):
        raise TerrainError("the file is empty.")
    file.seek(0)
    named, found = FORMAT_OF_ENDING.get(path.suffix.lower()), identify(file)
    # Any bytes at all can start a RAW, so a size given for it outweighs them.
    if settings.raw_size and (named == "RAW" or not (named or found)):
        return "RAW"
    if found in _UNREADABLE:
        raise TerrainError(_UNREADABLE[found])
    if found and named == "RAW":
        raise TerrainError(f"it holds {found} data, not RAW; correct its ending.")
    if found and named == "HGT" and found != "zip":
        raise TerrainError(f"it holds {found} data, not HGT; correct its ending.")
    if found:
        return found
    if named in ("RAW", "HGT", "ASC", "TGA"):
        return named
    if named:
        raise TerrainError(f"it is not {'an' if named == 'EXR' else 'a'} {named} file, or its start is damaged.")
    raise TerrainError("it is not a PNG, JPEG, TIFF or EXR picture, nor an .asc, .hgt, .raw, .r8, .r16 or .r32 file.")


def is_picture(file_format: str) -> bool:
    return file_format in picture_header.READERS


def read_grid(file: BinaryIO, path: Path, file_format: str, settings: Settings) -> HeightField:
    if settings.encoding not in ("plain", "metres"):
        raise TerrainError(f"--encoding {settings.encoding} is for colour pictures, and this is {file_format} data.")
    return read_raw(file, path, settings) if file_format == "RAW" else _GRID_READERS[file_format](file, path)


def misnaming(path: Path, file_format: str) -> tuple[str, ...]:
    """A note, if the file was read as something other than its ending says."""
    is_misnamed = FORMAT_OF_ENDING.get(path.suffix.lower(), file_format) != file_format
    return (f"It is named {path.suffix} but holds {file_format} data, and is read as that.",) * is_misnamed
