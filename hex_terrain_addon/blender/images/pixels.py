"""Pixels from picture files and from images in the open .blend, through Blender's decoders."""

import io
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, cast

import bpy
import numpy as np
from bpy.types import Image

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError, file_errors
from ...base.limits import check_pixels
from ...base.memory import check_memory
from ...export.formats.png import as_png
from ...export.formats.tiff import write_tiff
from ...heightmaps.read.identity import identify
from ...heightmaps.read.pictures.exr import as_grey, read_exr_header
from ...heightmaps.read.pictures.headers import PictureHeader, read_header
from ...heightmaps.read.pictures.orientation import upright
from ...heightmaps.read.pictures.tiff_detours import decode_tiff
from ...meshing.look.pixels import to_srgb
from ..typed import pixels_of, present

_JPEG_QUALITY = 92


def file_pixels(file: BinaryIO, path: Path, header: PictureHeader) -> Floats:
    """Decode a picture file to float32 (rows, columns, 4), with row 0 in the south."""
    return upright(_decoded(file, header, lambda: bpy.data.images.load(str(path.absolute()))), header.orientation)


def image_pixels(image: Image) -> tuple[Floats, PictureHeader]:
    """Return an image's pixels and header. It is only read: a new colour space would discard unsaved painting."""
    pixels = None
    is_canvas = _is_grey_canvas(image)
    with _file_of(image) as file:
        found = identify(file)
        header = read_header(file, found) if found and found.header else None
        if not (image.is_dirty or is_canvas):
            pixels = _decoded(file, header, image.copy) if header else _read_and_remove(image.copy())
    if pixels is not None:
        is_linear = _was_repacked(image, header)
    elif min(image.size) > 0:
        pixels = _pixels(image)
        is_linear = is_canvas or (image.is_float and present(image.colorspace_settings).name == "sRGB")
        if header:  # paint adds colours and shades that the file could not hold
            header = replace(header, is_one_band=False, depth=max(header.depth, 8))
    else:
        raise TerrainError("it has no pixels; its file may be missing.")
    if is_linear:
        pixels[..., :3] = to_srgb(pixels[..., :3])
    return pixels, header or _header_from_blender(image)


def _decoded(file: BinaryIO, header: PictureHeader, private_image: Callable[[], Image]) -> Floats:
    def decode(stand_in: bytearray | None) -> Floats:
        if stand_in is None:
            pixels = _read_and_remove(private_image())
        else:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "restated").write_bytes(stand_in)
                pixels = _read_and_remove(bpy.data.images.load(str(Path(folder, "restated"))))
        if pixels is None:
            raise header.undecoded()
        return pixels

    decoded = 16 if header.depth > 8 else 4  # bytes of a pixel in Blender, besides our copy's 16
    size = header.width * header.height * (decoded + 16)
    check_memory(size, f"its {header.width:,} by {header.height:,} pixels need", "scale it down, or save it as RAW")
    if header.format == "EXR" and (exr := read_exr_header(file)).needs_renaming:
        return decode(as_grey(file, exr))
    if "TIFF" in header.format:
        return decode_tiff(file, header, decode)
    return decode(None)


def _is_grey_canvas(image: Image) -> bool:
    """Return whether this is a new float image with a grey fill. Blender holds its pixels in linear light."""
    return 0 < image.generated_color[0] < 1 and not present(image.colorspace_settings).is_data and image.is_float


def _was_repacked(image: Image, header: PictureHeader | None) -> bool:
    """Return whether Blender packed a painted 16-bit picture as an EXR, which is in linear light."""
    if present(image.colorspace_settings).is_data or Path(image.filepath).suffix.lower() not in (
        ".png",
        ".tif",
        ".tiff",
    ):
        return False
    return image.packed_file is not None and header is not None and header.format == "EXR"


def _file_of(image: Image) -> BinaryIO:
    """Open the image's packed data or its file. The stream is empty if the image has neither."""
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    if image.packed_file or image.source != "FILE" or not path.is_file():
        return io.BytesIO(cast(bytes, image.packed_file.data) if image.packed_file else b"")
    with file_errors("read", path):
        return path.open("rb")


def _header_from_blender(image: Image) -> PictureHeader:
    header = PictureHeader("Image", image.size[0], image.size[1])
    if not image.is_float:
        return header
    if image.source == "GENERATED" or image.file_format in ("OPEN_EXR", "OPEN_EXR_MULTILAYER", "HDR"):
        return replace(header, depth=32, sample_format="float")
    return replace(header, depth=16)


def _read_and_remove(private: Image) -> Floats | None:
    try:
        present(private.colorspace_settings).is_data = True
        private.alpha_mode = "CHANNEL_PACKED"
        return _pixels(private) if min(private.size) > 0 else None
    finally:
        bpy.data.images.remove(private)


def _pixels(image: Image) -> Floats:
    width, height = image.size
    check_pixels(width, height)
    pixels = np.empty((height, width, image.channels), np.float32)
    pixels_of(image).foreach_get(pixels.ravel())
    if image.channels == 4:
        return pixels
    return np.dstack((np.broadcast_to(pixels, (height, width, 3)), np.ones((height, width), np.float32)))


def save_png(pixels: Ints, path: Path) -> None:
    """Take uint8 (rows, columns, 3 or 4), with row 0 at the bottom, and write exactly those bytes."""
    path.write_bytes(as_png(pixels))


def save_jpeg(pixels: Ints, path: Path) -> None:
    """Take uint8 (rows, columns, 3), with row 0 at the bottom. Blender encodes it from a file of bare bytes."""
    source = path.with_suffix(".tif")
    write_tiff(pixels, source)
    image = bpy.data.images.load(str(source))
    try:
        if image.size[0]:  # asking for the size reads the file, which must come before the format is changed
            image.file_format = "JPEG"
        image.save(filepath=str(path), quality=_JPEG_QUALITY)
    finally:
        bpy.data.images.remove(image)
        source.unlink()
