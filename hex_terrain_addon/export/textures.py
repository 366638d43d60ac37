"""Pictures of the cells from above, for a mesh whose UVs run across `box`. They are uint8, with row 0 in the south."""

from itertools import islice
from math import ceil

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import TerrainError
from ..base.limits import MAX_TEXTURE_SIZE
from ..base.threads import CORES, in_threads
from ..grid.layout import Bounds
from ..map.hex_map import HexMap
from ..meshing.mesher import tiles_of
from ..settings.mesh_stages import MeshSettings
from .pixel_cells import cells_under

# Pixels to a cell size: what looks sharp, and the fewest at which each cell's centre is in a pixel of its own.
_SHARP, _FEWEST = 24, 2
_USUAL_SIZES = 256, 4096


def texture_shape(hex_map: HexMap, box: Bounds, size: int | None) -> tuple[int, int]:
    """Return the texture's rows and columns."""
    layout = hex_map.layout
    extent = np.array((box.depth / layout.stretch_y, box.width / layout.stretch_x)) / layout.cell_size
    needed = ceil(_FEWEST * extent.max())
    size = size or min(
        max(int(np.clip(256 * ceil(_SHARP * extent.max() / 256), *_USUAL_SIZES)), needed), MAX_TEXTURE_SIZE
    )
    if size < needed:
        advice = "raise --texture-size" if needed <= MAX_TEXTURE_SIZE else "set --chunk-size"
        raise TerrainError(f"A texture needs {needed:,} pixels to show every cell, and has {size:,}; {advice}.")
    rows, columns = np.ceil(extent * (size / extent.max()) - 1e-6).astype(int).tolist()
    return rows, columns


def cell_texture(hex_map: HexMap, settings: MeshSettings, box: Bounds, shape: tuple[int, int]) -> Ints:
    """Return RGBA in which a cell's index is red + 256 green + 65,536 blue. Off the map it is transparent white."""
    index = np.empty(shape, "<i4")
    tiles = tiles_of(hex_map, settings)

    def fill(strip: tuple[slice, Floats, Floats]) -> None:
        rows, x, y = strip
        x, y = tiles.straightened(x, y) if tiles.irregularity else (x[:1], y[:, :1])
        index[rows] = cells_under(hex_map.layout, hex_map.cells.index_of, x, y)

    strips = box.pixel_centres(*shape)
    while some := list(islice(strips, 16 * CORES)):
        in_threads(fill, some)
    pixels = index.view(np.uint8).reshape(*shape, 4)
    pixels[..., 3] ^= 0xFF
    return pixels
