"""Choosing the reader for a file, by its contents where they tell and otherwise by its ending."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from numpy.typing import NDArray

from ...base.errors import TerrainError, errors_about, file_errors
from ...base.limits import MAX_HEIGHTMAP_FILE, MAX_PIXELS, MAX_TILE_FILES, check_file_size
from ...base.paths import joined_paths
from ...settings.formats import FORMAT_OF_ENDING, UNREAD_ENDINGS
from ...settings.source_stages import ReadingSettings
from ..field import HeightField
from . import mosaic
from .archives import unpacked
from .asc import read_asc
from .bil import read_bil
from .dted import read_dted
from .hgt import read_hgt
from .pictures import headers
from .pictures.geotiff import with_world_file
from .pictures.headers import PictureHeader, read_header
from .pictures.pixels import field_of_pixels
from .points import read_points
from .raw import read_raw
from .readers import identify

PictureDecoder = Callable[[BinaryIO, Path, PictureHeader], NDArray]  # to float32 RGBA, with row 0 in the south

_GRID_READERS = {"ASC": read_asc, "HGT": read_hgt, "BIL": read_bil, "XYZ": read_points, "DTED": read_dted}
_ARCHIVES = ("zip", "gzip")
_UNREADABLE = {
    "GIF": "it is a GIF, which Blender cannot decode; save it as PNG.",
    "Git LFS pointer": "it is a Git LFS pointer, not the file itself; run git lfs pull.",
    "web page": "it is a web page, not a heightmap; the download may have failed.",
    "archive": "it is an archive of a kind that cannot be read; unpack it first.",
    "point cloud": 'it is a LAS point cloud; convert it with: pdal translate "{name}" "{stem}.tif" '
    "--writers.gdal.resolution=1 --writers.gdal.output_type=min.",
}
_FOR_GDAL = (
    "it is in the {format} format, which cannot be read; convert it with: "
    'gdal_translate -unscale -ot Float32 "{name}" "{stem}.tif".'
)


def read_heightmap(paths: Sequence[Path], settings: ReadingSettings, decode: PictureDecoder) -> HeightField:
    """Several files are the tiles of one ground."""
    if len(paths) > MAX_TILE_FILES:
        raise TerrainError(f"{len(paths):,} tiles are over the limit of {MAX_TILE_FILES:,}.")
    tiles: dict[str, HeightField] = {}
    for path in dict.fromkeys(paths):
        with file_errors("read", path), errors_about(f"Cannot read '{path}'"):
            _add_tile(tiles, path.name, _read(_data_file(path), settings, decode))
    field = mosaic.joined(tiles)
    return replace(field, reading=replace(field.reading, path=joined_paths(str(each.absolute()) for each in paths)))


def _add_tile(tiles: dict[str, HeightField], name: str, tile: HeightField) -> None:
    tiles[f"{name} ({len(tiles) + 1})" if name in tiles else name] = tile
    if sum(each.values.size for each in tiles.values()) > MAX_PIXELS:
        raise TerrainError(f"the tiles are over the limit of {MAX_PIXELS:,} pixels in all.")


def _data_file(path: Path) -> Path:
    """People pick a binary grid's .hdr as often as the grid."""
    grids = [each for each, name in FORMAT_OF_ENDING.items() if name == "BIL"] if path.suffix.lower() == ".hdr" else []
    return next(filter(Path.is_file, (path.with_suffix(end) for each in grids for end in (each, each.upper()))), path)


def _read(path: Path, settings: ReadingSettings, decode: PictureDecoder, *, may_be_archive: bool = True) -> HeightField:
    with path.open("rb") as file:
        check_file_size(path, MAX_HEIGHTMAP_FILE)
        file_format = format_of(file, path, settings)
        if file_format in _ARCHIVES:
            if not may_be_archive:
                raise TerrainError("it is another archive; unpack the outer one first.")
            return _read_archive(file, path, file_format, settings, decode)
        if is_picture(file_format):
            header = read_header(file, file_format)
            geography = with_world_file(header.geography, path, header.width, header.height)
            header = replace(header, geography=geography, orientation=max(header.orientation, geography.orientation))
            field = field_of_pixels(decode(file, path, header), header, settings)
        elif settings.encoding not in ("auto", "plain", "metres"):
            raise TerrainError(
                f"--encoding {settings.encoding} is for colour pictures, and this is {file_format} data."
            )
        else:
            field = read_raw(file, path, settings) if file_format == "RAW" else _GRID_READERS[file_format](file, path)
    if FORMAT_OF_ENDING.get(path.suffix.lower(), file_format) == file_format:
        return field
    note = f"It is named {path.suffix} but holds {file_format} data, and is read as that."
    return replace(field, reading=replace(field.reading, notes=(note, *field.reading.notes)))


def _read_archive(
    file: BinaryIO, path: Path, kind: str, settings: ReadingSettings, decode: PictureDecoder
) -> HeightField:
    tiles: dict[str, HeightField] = {}
    with unpacked(file, path, kind) as members:
        for member in members:
            with errors_about(f"in its '{member.name}'"):
                _add_tile(tiles, member.name, _read(member, settings, decode, may_be_archive=False))
    with errors_about(f"it holds {len(tiles)} heightmaps, which you can unpack"):
        return mosaic.joined(tiles)


def format_of(file: BinaryIO, path: Path, settings: ReadingSettings) -> str:
    if not file.read(1):
        raise TerrainError("the file is empty.")
    file.seek(0)
    ending = path.suffix.lower()
    named, found = FORMAT_OF_ENDING.get(ending), identify(file)
    # Any bytes at all can start a RAW, so a size given for it outweighs them.
    if settings.raw_size and (named == "RAW" or not (named or found)):
        return "RAW"
    if not found and ending in (".dem", ".img") and any(path.with_suffix(end).is_file() for end in (".hdr", ".HDR")):
        return "BIL"
    is_unread = found in UNREAD_ENDINGS.values() or (found in (None, "web page") and ending in UNREAD_ENDINGS)
    if is_unread or found in _UNREADABLE:
        message = _FOR_GDAL if is_unread else _UNREADABLE[str(found)]
        raise TerrainError(message.format(format=UNREAD_ENDINGS.get(ending, found), name=path.name, stem=path.stem))
    if found and named == "RAW":
        raise TerrainError(f"it holds {found} data, not RAW; correct its ending.")
    if found and named == "HGT" and found != "zip":
        raise TerrainError(f"it holds {found} data, not HGT; correct its ending.")
    if found:
        return found
    if named in ("RAW", "HGT", "ASC", "TGA", "BIL", "XYZ"):
        return named
    if named:
        raise TerrainError(f"it is not {'an' if named == 'EXR' else 'a'} {named} file, or its start is damaged.")
    raise TerrainError(
        "it is not a PNG, JPEG, TIFF or EXR picture, nor an .asc, .hgt, .bil, .xyz, DTED or RAW file; if it holds "
        f'elevations, try: gdal_translate "{path.name}" "{path.stem}.tif".'
    )


def is_picture(file_format: str) -> bool:
    return file_format in headers.READERS
