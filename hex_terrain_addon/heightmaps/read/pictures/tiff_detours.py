"""TIFFs that Blender would get wrong without a word, decoded from a copy that describes the same bytes otherwise.

It garbles tiles of doubles and of odd depths, reads signed bytes differently in each version, and knows neither sparse
files nor masks.
"""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats
from . import tiff_tags as tag
from .headers import PictureHeader, refusing_damage
from .tiff_damage import check_blocks, check_jpeg_blocks
from .tiff_tags import Changes, TiffTags

# Takes the bytes of a TIFF, or None for the file itself. Returns float32 (rows, columns, 4), last row first.
Decoder = Callable[[bytearray | None], NDArray]
_ROOMIEST_TILE = 4096 * 4096
# None, fax, LZW, JPEG, Deflate, PackBits, and the old ones that libtiff has built in.
_CODECS_IN_EVERY_BUILD = (1, 2, 3, 4, 5, 7, 8, 32766, 32771, 32773, 32809, 32946, 34676, 34677)
# For each other codec, by its number: 8 by 8 RGB pixels of this one shade.
_CODEC_SAMPLES, _SAMPLE_SHADE = Path(__file__).parent / "codec_samples", 173 / 255


def decode_tiff(file: BinaryIO, header: PictureHeader, decode: Decoder) -> Floats:
    """Alpha is 0 in voids alone."""

    def decode_band(data: bytearray | None) -> Floats:
        pixels = decode(data)
        if not header.has_alpha:
            pixels[..., 3] = 1
        return pixels

    with refusing_damage("TIFF"):
        first = TiffTags(file)
        tags = first.main()
        if not _has_codec(tags.number(tag.COMPRESSION), decode):
            raise header.undecoded()
        check_jpeg_blocks(tags)
        check_blocks(tags)
        changes: Changes = {tag.SAMPLE_FORMAT: None} if (header.sample_format, header.depth) == ("signed", 8) else {}
        if header.is_one_band and tags.number(tag.PHOTOMETRIC) == tag.OF_PALETTE:  # its numbers are asked for
            changes |= {tag.PHOTOMETRIC: [1], tag.PALETTE: None}
        if tags is not first:
            changes[tag.SUBFILE] = None
        if not tags.blocks()[1].all() or (tags.is_tiled and header.depth not in (8, 16, 32)):
            pixels = _block_by_block(tags, header, changes, decode_band)
        else:
            pixels = decode_band(tags.restated(changes) if changes else None)
        if mask := next((each for each in tags.following() if each.number(tag.SUBFILE, 0) == tag.MASK), None):
            as_grey: Changes = {tag.SUBFILE: None, tag.PHOTOMETRIC: [1], tag.BITS: [mask.number(tag.BITS)]}
            pixels[_block_by_block(mask, header, as_grey, decode)[..., 0] == 0, 3] = 0
    return pixels


def _has_codec(number: int, decode: Decoder) -> bool:
    """A build that lacks one reports nothing, and gives zeros or whatever was in memory."""
    if number in _CODECS_IN_EVERY_BUILD:
        return True
    sample = _CODEC_SAMPLES / f"{number}.tif"
    return sample.exists() and np.allclose(decode(bytearray(sample.read_bytes()))[..., :3], _SAMPLE_SHADE, atol=1e-3)


def _block_by_block(tags: TiffTags, header: PictureHeader, changes: Changes, decode: Decoder) -> Floats:
    """The blocks that exist are decoded as the strips of one tall picture, and then put in their places."""
    width = tags.number(tag.TILE_WIDTH) if tags.is_tiled else header.width
    rows = tags.number(tag.TILE_ROWS) if tags.is_tiled else min(tags.number(tag.STRIP_ROWS, 2**32), header.height)
    down, across = -(-header.height // rows), -(-header.width // width)
    if down * rows * across * width > 4 * header.width * header.height + _ROOMIEST_TILE:
        raise ValueError("tiles out of all proportion")
    offsets, sizes = (each.reshape(-1, down * across) for each in tags.blocks())  # a row for each plane
    present = np.flatnonzero(sizes.all(axis=0))
    # A block that is left out means no data, or else zeros.
    blocks = np.zeros((down * across, rows, width, 4), np.float32)
    blocks[..., 3] = header.geography.nodata is None and not header.has_alpha
    if len(present):
        is_last_short = not tags.is_tiled and present[-1] == down - 1
        height = len(present) * rows - is_last_short * (down * rows - header.height)
        changes = changes | dict.fromkeys((tag.TILE_WIDTH, tag.TILE_ROWS, *tag.TILES))
        changes |= {tag.WIDTH: [width], tag.HEIGHT: [height], tag.STRIP_ROWS: [rows]}
        changes |= {tag.STRIPS[0]: offsets[:, present].ravel(), tag.STRIPS[1]: sizes[:, present].ravel()}
        tall = decode(tags.restated(changes))[::-1]
        blocks[present] = np.pad(tall, ((0, -height % rows), (0, 0), (0, 0))).reshape(-1, rows, width, 4)
    whole = blocks.reshape(down, across, rows, width, 4).swapaxes(1, 2).reshape(down * rows, across * width, 4)
    return whole[: header.height, : header.width][::-1]
