"""A picture's size and depth, known before Blender decodes it, and the damage that Blender would hide."""

import io
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import BinaryIO, cast

from ....base.errors import TerrainError
from ....base.limits import check_pixels
from ....base.tables import load
from ....settings.readers import Reader
from . import tiff_tags as tag
from .exr import read_exr_header
from .geotiff import Geography, read_geography

_DAMAGE = (struct.error, ValueError, LookupError, ArithmeticError, EOFError)
_LONGEST_HEADER = 1 << 20
_CODECS = {5: "LZW", 7: "JPEG", 8: "Deflate", 34887: "LERC", 34925: "LZMA", 50000: "ZSTD", 50001: "WebP"}


@dataclass(frozen=True)
class PictureHeader:
    format: str
    width: int
    height: int
    depth: int = 8
    sample_format: str = "unsigned"
    byte_order: str | None = None
    orientation: int = 1
    white_is_zero: bool = False
    is_one_band: bool = False  # further channels hold other data, not colour
    has_palette: bool = False  # of a TIFF
    has_alpha: bool = True
    geography: Geography = field(default_factory=Geography)
    if_undecoded: str = "is damaged or cut short"

    def undecoded(self) -> TerrainError:
        return TerrainError(f"the {self.format} {self.if_undecoded}.")


@contextmanager
def refusing_damage(picture_format: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise TerrainError(f"the {picture_format} is damaged or cut short.") from error


def read_header(file: BinaryIO, reader: Reader) -> PictureHeader:
    assert reader.header is not None
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with refusing_damage(reader.name):
        return cast(Callable[[BinaryIO, int], PictureHeader], load(reader.header))(file, size)


def _checked(header: PictureHeader, is_whole: Callable[[], bool] = lambda: True) -> PictureHeader:
    check_pixels(header.width, header.height)
    if min(header.width, header.height) < 1 or not is_whole():
        raise EOFError
    return header


def png_header(file: BinaryIO, size: int) -> PictureHeader:
    width, height, depth, color_type = struct.unpack(">16xIIBB7x", file.read(33))

    check_pixels(width, height)
    orientation = 1
    while (chunk := struct.unpack(">I4s", file.read(8)))[1] != b"IEND":
        end = file.tell() + chunk[0] + 4
        if chunk[1] == b"eXIf":
            orientation = _exif_orientation(file.read(min(chunk[0], _LONGEST_HEADER)))
        file.seek(end)
    has_palette = color_type == 3
    return _checked(PictureHeader("PNG", width, height, 8 if has_palette else depth, orientation=orientation))


def _exif_orientation(exif: bytes) -> int:
    with suppress(*_DAMAGE):  # damaged metadata does not spoil the pixels
        return tag.TiffTags(io.BytesIO(exif.removeprefix(b"Exif\0\0"))).number(tag.ORIENTATION)
    return 1


def jpeg_header(file: BinaryIO, size: int) -> PictureHeader:
    file.seek(2)
    orientation = 1
    frame = b""
    while (marker := file.read(2)).startswith(b"\xff") and marker != b"\xff\xda":  # up to the scan
        if marker == b"\xff\xff":  # padding
            file.seek(-1, io.SEEK_CUR)
            continue
        segment = file.read(max(int.from_bytes(file.read(2)) - 2, 0))
        if marker[1] >> 4 == 0xC and marker[1] not in b"\xc4\xc8\xcc":
            frame = segment
        if marker == b"\xff\xe1" and segment.startswith(b"Exif\0\0"):
            orientation = _exif_orientation(segment)
    height, width = struct.unpack_from(">xHH", frame)
    # Blender would make the missing part grey.
    return _checked(PictureHeader("JPEG", width, height, orientation=orientation), lambda: b"\xff\xd9" in file.read())


def tiff_header(file: BinaryIO, size: int) -> PictureHeader:
    byte_order = "little" if file.read(2) == b"II" else "big"
    tags = tag.TiffTags(file).main()
    geography = read_geography(tags)
    photometric = tags.number(tag.PHOTOMETRIC)
    depth = tags.number(tag.BITS)
    sample_format = {2: "signed", 3: "float"}.get(tags.number(tag.SAMPLE_FORMAT), "unsigned")
    codec = _CODECS.get(number := tags.number(tag.COMPRESSION), f"number {number}")
    header = PictureHeader(
        "GeoTIFF" if geography.is_placed else "TIFF",
        tags.number(tag.WIDTH, 0),
        tags.number(tag.HEIGHT, 0),
        max(depth, 8) if photometric == 3 else depth,  # a palette
        sample_format,
        byte_order,
        orientation=geography.orientation if geography.orientation > 1 else tags.number(tag.ORIENTATION),
        white_is_zero=photometric == 0,
        is_one_band=photometric < 2,
        has_palette=photometric == 3,
        has_alpha=photometric >= 2 or tags.number(tag.EXTRA_SAMPLES, 0) > 0,
        geography=geography,
        if_undecoded=f"is damaged, or this Blender cannot decode its {codec} compression",
    )
    check_pixels(header.width, header.height)
    if depth > 32 and sample_format != "float":
        raise TerrainError(f"Blender cannot decode {depth}-bit whole numbers; save the TIFF as floats.")
    offsets, sizes = tags.blocks()

    def is_whole() -> bool:
        """Blender would read as zeros what lies past the end, or what an unfinished download left blank."""
        if (offsets + sizes).max() > size:
            return False
        file.seek(int(offsets.max()))
        return codec not in ("LZW", "Deflate") or any(file.read(2))

    return _checked(header, is_whole)


def exr_header(file: BinaryIO, size: int) -> PictureHeader:
    exr = read_exr_header(file)
    if not exr.is_readable:
        names = b", ".join(exr.channels[:8]).decode(errors="replace")
        raise TerrainError(f"the EXR has the channels {names}; save the heights alone, or as RGB.")
    problem = "is damaged or cut short, or has several layers; only one can be read"
    return _checked(PictureHeader("EXR", exr.width, exr.height, exr.depth, "float", if_undecoded=problem))


def bmp_header(file: BinaryIO, size: int) -> PictureHeader:
    start = file.read(26)
    width, height = struct.unpack_from("<HH" if start[14] == 12 else "<ii", start, 18)
    return _checked(PictureHeader("BMP", width, abs(height)), lambda: int.from_bytes(start[2:6], "little") <= size + 2)


def tga_header(file: BinaryIO, size: int) -> PictureHeader:
    id_length, kind, colors, color_bits, width, height, bits = struct.unpack("<BxB2xHB4xHHBx", file.read(18))
    if kind not in (1, 2, 3, 9, 10, 11):
        raise ValueError
    start = 18 + id_length + colors * -(-color_bits // 8)
    pixel_size = -(-bits // 8)

    def is_whole() -> bool:
        """Blender would make the missing part black."""
        end = start
        left = width * height
        if kind < 9:
            return end + left * pixel_size <= size
        data = file.read()
        while left > 0:  # each packet is a run of one pixel, or that many pixels
            is_run, count = divmod(data[end - 18], 128)
            end = end + 1 + pixel_size * (1 if is_run else count + 1)
            left = left - count - 1
        return end <= size

    return _checked(PictureHeader("TGA", width, height), is_whole)


def webp_header(file: BinaryIO, size: int) -> PictureHeader:
    start = file.read(30)
    # By kind of first chunk: where the two sizes start, their bits and spacing, and what is added to them.
    at, bits, spacing, plus = {b"VP8 ": (26, 14, 16, 0), b"VP8L": (21, 14, 14, 1), b"VP8X": (24, 24, 24, 1)}[
        start[12:16]
    ]
    width, height = ((int.from_bytes(start[at:], "little") >> shift) % 2**bits + plus for shift in (0, spacing))
    return _checked(PictureHeader("WebP", width, height), lambda: int.from_bytes(start[4:8], "little") < size)


def jpeg_2000_header(file: BinaryIO, size: int) -> PictureHeader:
    height, width, last_bit = struct.unpack_from(">II2xB", file.read(_LONGEST_HEADER).partition(b"ihdr")[2])
    return _checked(PictureHeader("JPEG 2000", width, height, last_bit % 128 + 1))


def hdr_header(file: BinaryIO, size: int) -> PictureHeader:
    height, width = map(int, re.findall(rb"\n[-+]Y (\d+) [-+]X (\d+)", file.read(_LONGEST_HEADER))[0])
    return _checked(PictureHeader("HDR", width, height, 32, "float"))


def psd_header(file: BinaryIO, size: int) -> PictureHeader:
    height, width, depth = struct.unpack(">14xIIH", file.read(24))
    return _checked(PictureHeader("PSD", width, height, depth, "float" if depth == 32 else "unsigned"))
