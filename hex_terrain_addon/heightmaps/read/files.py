"""Reading a heightmap from its file, or from the files of its tiles."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, cast

from numpy.typing import NDArray

from ...base.errors import TerrainError, errors_about, file_errors
from ...base.limits import MAX_HEIGHTMAP_FILE, MAX_PIXELS, MAX_TILE_FILES, check_file_size
from ...base.paths import joined_paths
from ...base.tables import load
from ...settings.readers import DESCRIBED_ENDINGS, Reader, reader_named
from ...settings.source_stages import ReadingSettings
from ..field import HeightField, NoHeightsError
from . import mosaic
from .archives import unpacked
from .hdr.description import describes_grid
from .identity import reader_for
from .pictures.geotiff import with_world_file
from .pictures.headers import PictureHeader, read_header
from .pictures.pixels import field_of_pixels

PictureDecoder = Callable[[BinaryIO, Path, PictureHeader], NDArray]  # to float32 RGBA, with row 0 in the south

GridReader = Callable[[BinaryIO, Path, ReadingSettings], HeightField]


def read_heightmap(paths: Sequence[Path], settings: ReadingSettings, decode: PictureDecoder) -> HeightField:
    """Several files are the tiles of one ground."""
    if len(paths) > MAX_TILE_FILES:
        raise TerrainError(f"{len(paths):,} tiles are over the limit of {MAX_TILE_FILES:,}.")
    tiles: dict[str, HeightField] = {}
    done: set[Path] = set()  # a grid and its .hdr may both have been picked
    for path in paths:
        with file_errors("read", path), errors_about(f"Cannot read '{path}'"), _passing_over_voids(paths):
            data_file = _data_file(path)
            if data_file not in done:
                done.add(data_file)
                _add_tile(tiles, path.name, _read(data_file, settings, decode))
    field = mosaic.as_one_ground(tiles)
    place = field.place
    where = joined_paths(str(each.absolute()) for each in paths)
    box = (place.west, place.south, place.east, place.north) if place and not place.is_turned else None
    system = place.system if place and box else None
    return replace(field, reading=replace(field.reading, path=where, box=box, system=system))


def _passing_over_voids(paths: Sequence[Path]) -> AbstractContextManager[None]:
    """Among several tiles, one with no heights is like one that is missing."""
    return suppress(NoHeightsError) if len(paths) > 1 else nullcontext()


def _add_tile(tiles: dict[str, HeightField], name: str, tile: HeightField) -> None:
    tiles[f"{name} ({len(tiles) + 1})" if name in tiles else name] = tile
    if sum(each.values.size for each in tiles.values()) > MAX_PIXELS:
        raise TerrainError(f"the tiles are over the limit of {MAX_PIXELS:,} pixels in all.")


def _data_file(path: Path) -> Path:
    """People pick a binary grid's .hdr as often as the grid."""
    if path.suffix.lower() != ".hdr" or not describes_grid(path):
        return path
    endings = ["", *DESCRIBED_ENDINGS, *map(str.upper, DESCRIBED_ENDINGS)]
    for grid in filter(Path.is_file, (path.with_name(path.stem + ending) for ending in endings)):
        return grid
    raise TerrainError(f"it describes a grid, such as '{path.stem}.dat' or '{path.stem}.bil', that is not beside it.")


def _read(path: Path, settings: ReadingSettings, decode: PictureDecoder, *, may_be_archive: bool = True) -> HeightField:
    with path.open("rb") as file:
        check_file_size(path, MAX_HEIGHTMAP_FILE)
        reader = reader_for(file, path, settings)
        if reader.unpack:
            if not may_be_archive:
                raise TerrainError("it is another archive; unpack the outer one first.")
            return _read_archive(file, path, reader, settings, decode)
        if reader.grid is None:
            header = with_geography(read_header(file, reader), path)
            field = field_of_pixels(decode(file, path, header), header, settings)
        elif settings.encoding not in ("auto", "plain", "metres"):
            raise TerrainError(f"--encoding {settings.encoding} is for color pictures, and this is {reader.name} data.")
        else:
            field = cast(GridReader, load(reader.grid))(file, path, settings)
    named = reader_named(path.suffix)
    if named is None or named is reader or named.refusal:
        return field
    note = f"It is named {path.suffix} but holds {reader.name} data, and is read as that."
    return replace(field, reading=replace(field.reading, notes=(note, *field.reading.notes)))


def with_geography(header: PictureHeader, path: Path) -> PictureHeader:
    """Add what a world file beside the picture says."""
    geography = with_world_file(header.geography, path, header.width, header.height)
    return replace(header, geography=geography, orientation=max(header.orientation, geography.orientation))


def _read_archive(
    file: BinaryIO, path: Path, reader: Reader, settings: ReadingSettings, decode: PictureDecoder
) -> HeightField:
    tiles: dict[str, HeightField] = {}
    with unpacked(file, path, reader) as members:
        for member in members:
            with errors_about(f"in its '{member.name}'"), _passing_over_voids(members):
                _add_tile(tiles, member.name, _read(member, settings, decode, may_be_archive=False))
    with errors_about(f"it holds {len(tiles)} heightmaps, which you can unpack"):
        return mosaic.as_one_ground(tiles)
