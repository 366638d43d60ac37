"""Reading the heightmap, the type picture and the features that the settings name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import bpy
from bpy.types import Image

from ...base.arrays import Ints
from ...base.errors import TerrainError, errors_about, file_errors
from ...base.limits import MAX_HEIGHTMAP_FILE, check_file_size
from ...base.paths import split_paths
from ...earth.features import Features, read_features
from ...earth.georeference import Georeference
from ...earth.land_cover import scheme_of
from ...generate.sources import PictureFacts
from ...heightmaps.field import HeightField
from ...heightmaps.read.files import read_heightmap, with_geography
from ...heightmaps.read.identity import reader_for
from ...heightmaps.read.pictures.geotiff import georeference_of
from ...heightmaps.read.pictures.headers import PictureHeader, read_header
from ...heightmaps.read.pictures.pixels import field_of_pixels, to_bytes
from ...settings.map_stages import FeatureSettings, TypeSettings
from ...settings.source_stages import ReadingSettings
from .objects import seen_from_above
from .pixels import file_pixels, image_pixels

_DEFAULTS = ReadingSettings()


def resolved(path: str) -> Path:
    """Return the path with Blender's // replaced by the folder of the open .blend."""
    return Path(bpy.path.abspath(path))


def resolved_each(paths: str) -> list[Path]:
    return [resolved(each) for each in split_paths(paths)]


def read_source(settings: ReadingSettings) -> HeightField | None:
    if settings.heightmap and settings.image:
        raise TerrainError("Give either a heightmap file or an image, not both.")
    if settings.object and (settings.heightmap or settings.image):
        raise TerrainError("Give either an object or a heightmap, not both.")
    if settings.object:
        return seen_from_above(settings.object)
    if settings.heightmap:
        return read_files(resolved_each(settings.heightmap), settings)
    if settings.image:
        if settings.image not in bpy.data.images:
            raise TerrainError(f"There is no image named '{settings.image}' in this .blend.")
        return read_image(bpy.data.images[settings.image], settings)
    return None


def read_files(paths: Sequence[Path], settings: ReadingSettings = _DEFAULTS) -> HeightField:
    return read_heightmap(paths, settings, file_pixels)


def read_image(image: Image, settings: ReadingSettings = _DEFAULTS) -> HeightField:
    with errors_about(f"Cannot read the image '{image.name}'"):
        return field_of_pixels(*image_pixels(image), settings)


def read_colors(path: Path) -> Ints:
    """Return a picture as uint8 (rows, columns, 4), with row 0 in the south."""
    with _picture(path) as (file, header):
        return to_bytes(file_pixels(file, path, header))


def read_type_picture(settings: TypeSettings) -> tuple[Ints | None, PictureFacts]:
    """Land cover comes with its classes in place of its colours, unless the settings say what those stand for."""
    if not settings.type_picture:
        return None, PictureFacts()
    path = resolved(settings.type_picture)
    with _picture(path) as (file, header):
        header = with_geography(header, path)
        place = georeference_of(header.geography)
        if (header.is_one_band or header.has_palette) and header.depth == 8 and not settings.type_color:
            classes = to_bytes(file_pixels(file, path, replace(header, is_one_band=True)))
            if scheme := scheme_of(classes[..., 0]):
                return classes, PictureFacts(place, scheme)
        return to_bytes(file_pixels(file, path, header)), PictureFacts(place)


def is_land_cover(path: Path) -> bool:
    with suppress(TerrainError), _picture(path) as (_, header):
        is_classed = (header.is_one_band or header.has_palette) and header.depth == 8
        return is_classed and bool(read_type_picture(TypeSettings(type_picture=str(path)))[1].scheme)
    return False


def place_of_picture(path: Path) -> tuple[Georeference | None, tuple[int, int]]:
    """Return where a picture lies, if it says, and its rows and columns."""
    with _picture(path) as (_, header):
        geography = with_geography(header, path).geography
        return georeference_of(geography), (geography.place.rows, geography.place.columns) if geography.place else (
            1,
            1,
        )


@contextmanager
def _picture(path: Path) -> Iterator[tuple[BinaryIO, PictureHeader]]:
    with file_errors("read", path), path.open("rb") as file, errors_about(f"Cannot read '{path}'"):
        check_file_size(path, MAX_HEIGHTMAP_FILE)
        if not (reader := reader_for(file, path, _DEFAULTS)).header:
            raise TerrainError(f"a type picture needs colors, and this is {reader.name} data.")
        yield file, read_header(file, reader)


def read_feature_files(settings: FeatureSettings) -> tuple[Features, ...]:
    return tuple(map(read_features, resolved_each(settings.features)))
