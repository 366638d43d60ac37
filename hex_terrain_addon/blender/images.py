"""Height fields from picture files and from images in the open .blend."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError, errors_about, file_errors
from ..heights.field import HeightField, field_of_numbers
from ..heights.orientation import jpeg_orientation, upright
from ..heights.tiff_tags import TiffTags, read_tiff_tags
from ..limits import MAX_PIXELS
from ..settings import Settings

_LUMA_RED, _LUMA_BLUE = np.float32(0.2126), np.float32(0.0722)
_EXR_SIGNATURE = b"v/1\x01"
_FLOAT_FORMATS = {"OPEN_EXR", "OPEN_EXR_MULTILAYER", "HDR"}


def load_source(settings: Settings) -> HeightField | None:
    if settings.heightmap and settings.image:
        raise TerrainError("Give either a heightmap file or an image, not both.")
    if settings.heightmap:
        return read_file(Path(bpy.path.abspath(settings.heightmap)))
    if settings.image:
        if settings.image not in bpy.data.images:
            raise TerrainError(f"There is no image named '{settings.image}' in this .blend.")
        return read_image(bpy.data.images[settings.image])
    return None


def read_file(path: Path) -> HeightField:
    with file_errors("read", path), path.open("rb") as file, errors_about(f"Cannot read '{path}'"):
        if not file.peek(1):
            raise TerrainError("the file is empty.")
        tags = read_tiff_tags(file)
        orientation = tags.orientation if tags else jpeg_orientation(file)
        field = _read_and_remove(bpy.data.images.load(str(path.absolute())), tags)
        if field is None:
            raise TerrainError("it is damaged, or is not a PNG, JPEG, TIFF or EXR picture.")
    return replace(field, values=upright(field.values, orientation))


def read_image(image: Any) -> HeightField:
    """Changing an image's colour space would discard unsaved painting, so the user's own is only ever read."""
    with errors_about(f"Cannot read the image '{image.name}'"):
        tags = _tags_of(image)
        field = None if image.is_dirty or _is_grey_canvas(image) else _read_and_remove(image.copy(), tags)
        if field is not None and _was_repacked(image):
            field = HeightField(_linear_to_srgb(field.values), 1.0)
        if field is None and min(image.size) > 0:
            pixels = _pixels(image)
            if _is_grey_canvas(image) or (image.is_float and image.colorspace_settings.name == "sRGB"):
                pixels[..., :3] = _linear_to_srgb(pixels[..., :3])
            field = _field(pixels, image, tags)
        if field is None:
            raise TerrainError("it has no pixels; its file may be missing.")
    return field


def _is_grey_canvas(image: Any) -> bool:
    """A new float image holds its fill, and what is painted over it, in linear light rather than as chosen."""
    return 0 < image.generated_color[0] < 1 and not image.colorspace_settings.is_data and image.is_float


def _was_repacked(image: Any) -> bool:
    """Blender packs a painted 16-bit picture as an EXR in linear light."""
    if image.colorspace_settings.is_data or Path(image.filepath).suffix.lower() not in (".png", ".tif", ".tiff"):
        return False
    return image.packed_file is not None and image.packed_file.data.startswith(_EXR_SIGNATURE)


def _tags_of(image: Any) -> TiffTags | None:
    if image.packed_file:
        return read_tiff_tags(io.BytesIO(image.packed_file.data))
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    if image.source != "FILE" or not path.is_file():
        return None
    with file_errors("read", path), path.open("rb") as file:
        return read_tiff_tags(file)


def _read_and_remove(private: Any, tags: TiffTags | None) -> HeightField | None:
    try:
        private.colorspace_settings.is_data = True
        private.alpha_mode = "CHANNEL_PACKED"
        return _field(_pixels(private), private, tags) if min(private.size) > 0 else None
    finally:
        bpy.data.images.remove(private)


def _pixels(image: Any) -> NDArray:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise TerrainError(f"it is {width:,} by {height:,} pixels, over the limit of {MAX_PIXELS:,} in all.")
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels


def _linear_to_srgb(linear: NDArray) -> NDArray:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def _field(pixels: NDArray, image: Any, tags: TiffTags | None) -> HeightField:
    values = _grey(pixels)
    if not image.is_float:
        full_scale = 255.0
    elif tags:
        full_scale = tags.full_scale
    else:
        full_scale = 1.0 if image.source == "GENERATED" or image.file_format in _FLOAT_FORMATS else 65535.0
    if full_scale != 1:
        np.rint(np.multiply(values, np.float32(full_scale), out=values), out=values)
    if tags and tags.nodata is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(tags.nodata)] = np.nan
    is_elevation = tags is not None and tags.is_elevation
    if tags and tags.white_is_zero and tags.bits == 16 and not is_elevation:  # Blender turns only 8 bits over
        values = np.float32(full_scale) - values
    if full_scale == 1 or is_elevation:
        return field_of_numbers(values, is_elevation=is_elevation)
    return HeightField(values, full_scale)


def _grey(pixels: NDArray) -> NDArray:
    """Brightness, exact for grey pixels; NaN where a pixel is fully transparent."""
    values = pixels[..., 0].copy()
    if pixels.shape[2] >= 3 and not (pixels[..., 1] == values).all() & (pixels[..., 2] == values).all():
        red, green, blue = np.moveaxis(pixels[..., :3], 2, 0)
        with np.errstate(invalid="ignore"):
            values = green + _LUMA_RED * (red - green) + _LUMA_BLUE * (blue - green)
    if pixels.shape[2] == 4:
        values[pixels[..., 3] == 0] = np.nan
    return values
