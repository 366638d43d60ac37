"""The textures that the shaders read cells and types from. No phone filters 32-bit floats, so neither has any."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints
from ....base.colors import from_hex
from ....grid.cells import NO_CELL
from ....map.hex_map import HexMap
from ....map.territory import claims
from ....meshing.look.blends import donors, side_bits
from ....meshing.look.coasts import AT_WALLS, shallows_and_shores
from ....meshing.look.formulas import DIALS, Constant
from ....settings.mesh_stages import MeshSettings
from .board import Texels
from .values import Resource

_BLOCK = 64  # cells along each layer, so that a change uploads little
_IS_WET = 64
_EXISTS = 128
_IS_CLAIMED = 64
# A cell's six texels. hex_texels.gd writes them and look.gdshader reads them. Sides are the shaders' own.
_CELL = np.dtype(
    [
        *(("type", "<u2"), ("donor", "<u2")),
        *(("blends", "u1"), ("shores", "u1"), ("shallowness", "u1"), ("fog", "u1")),
        ("highlight", "u1", 4),
        *(("territory", "u1", 3), ("border", "u1")),
        *(("changes", "<u2"), ("roads", "u1"), ("unused", "u1")),
        ("top", "<f4"),
    ]
)


def territories(hex_map: HexMap) -> Ints:
    """Return int32 (N,): each cell's owner's colour as 0xRRGGBB, or -1."""
    colors = [int.from_bytes(bytes(from_hex(each.color))) for each in hex_map.settlements]
    return np.array([*colors, -1], np.int32)[claims(hex_map.settlements, hex_map.grid)]


def cell_texture(hex_map: HexMap, settings: MeshSettings, tops: Floats) -> Resource:
    """`tops` is (N,): the heights of the cells in the scene."""
    texels = Texels(hex_map)
    across, up = (-(-each // _BLOCK) for each in texels.size)
    blocks = np.zeros((up * across, _BLOCK, _BLOCK), _CELL)
    block = texels.row // _BLOCK * across + texels.column // _BLOCK
    blocks[block, texels.row % _BLOCK, texels.column % _BLOCK] = _cells(hex_map, settings, tops)
    images = [_image(each.view(np.uint8).reshape(_BLOCK, -1, 4), "RGBA8") for each in blocks]
    # A server with no screen cannot read a texture back, so the script gets the images too.
    return Resource("Texture2DArray", {"_images": images, "metadata/images": images})


def _cells(hex_map: HexMap, settings: MeshSettings, tops: Floats) -> NDArray:
    layout = hex_map.layout
    blends = settings.mesh_style.blends
    cells = np.zeros(len(hex_map.cells), _CELL)
    cells["type"] = hex_map.terrain
    cells["donor"], sides = donors(hex_map)
    cells["blends"] = side_bits(sides, layout) * (blends and not settings.gap)
    cells["blends"] |= (_EXISTS + _IS_WET * (hex_map.is_wet & settings.water)).astype(np.uint8)
    shallowness, _, cells["shores"] = shallows_and_shores(hex_map, np.arange(len(cells)), 0 if blends else AT_WALLS)
    cells["shallowness"] = np.rint(255 * shallowness)
    cells["roads"] = side_bits((hex_map.roads >> np.arange(6, dtype=np.uint8)[:, None] & 1) > 0, layout)
    cells["top"] = tops

    owner = territories(hex_map)
    claimed = np.flatnonzero(owner >= 0)
    around = hex_map.grid.neighbours[:, claimed]
    is_foreign = (around == NO_CELL) | (owner[around] != owner[claimed])
    cells["territory"][claimed] = owner[claimed, None] >> (16, 8, 0) & 255
    cells["border"][claimed] = side_bits(is_foreign, layout) + _IS_CLAIMED
    return cells


def type_texture(dials: Sequence[Mapping[str, Constant]]) -> Resource:
    """Return a column for each type, and a row for each dial."""
    table = np.array([[np.resize(own[name], 4) for own in dials] for name in DIALS], "<f2")
    return Resource("ImageTexture", {"image": _image(table, "RGBAHalf")})


def _image(pixels: NDArray, form: str) -> Resource:
    rows, columns, _ = pixels.shape
    return Resource(
        "Image", {"data": {"data": pixels, "format": form, "mipmaps": False, "width": columns, "height": rows}}
    )
