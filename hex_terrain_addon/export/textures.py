"""Pictures of the cells from above, for a mesh whose UVs run across `box`. They are uint8, with row 0 in the south."""

from collections.abc import Iterator
from math import ceil, log2

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.colors import from_hex
from ..base.errors import TerrainError
from ..base.limits import MAX_TEXTURE_SIZE
from ..grid.cells import NO_CELL
from ..grid.chance import chance
from ..grid.coordinates import cells_in_range, cube_round, distance, from_centre
from ..grid.layout import Bounds
from ..map.hex_map import HexMap
from ..meshing.mesher import tiles_of
from ..settings.mesh_stages import MeshSettings

# Pixels to a cell size: what looks sharp, and the fewest at which each cell's centre is in a pixel of its own.
_SHARP, _FEWEST = 24, 2
_USUAL_SIZES = 256, 4096
# The materials' shading starts with these too.
OUTLINE_WIDTH, OUTLINE_STRENGTH, VARIATION = 0.065, 0.42, 0.14
_GAMMA = 2.2


def texture_shape(hex_map: HexMap, box: Bounds, size: int | None) -> tuple[int, int]:
    """Return the texture's rows and columns."""
    layout = hex_map.layout
    extent = np.array((box.depth / layout.stretch_y, box.width / layout.stretch_x)) / layout.cell_size
    needed = ceil(_FEWEST * extent.max())
    size = size or min(
        max(int(np.clip(2 ** ceil(log2(_SHARP * extent.max())), *_USUAL_SIZES)), needed), MAX_TEXTURE_SIZE
    )
    if size < needed:
        advice = "raise --texture-size" if needed <= MAX_TEXTURE_SIZE else "set --chunk-size"
        raise TerrainError(f"A texture needs {needed:,} pixels to show every cell, and has {size:,}; {advice}.")
    rows, columns = np.ceil(extent * (size / extent.max()) - 1e-6).astype(int).tolist()
    return rows, columns


def _pixels(
    hex_map: HexMap, settings: MeshSettings, box: Bounds, shape: tuple[int, int]
) -> Iterator[tuple[slice, Floats, Floats]]:
    """Yield a few rows at a time, with their pixels' fractional axial coordinates."""
    tiles = tiles_of(hex_map, settings)
    for batch, x, y in box.pixel_centres(*shape):
        yield batch, *hex_map.layout.to_fractional(*tiles.straightened(x, y))


def cell_texture(hex_map: HexMap, settings: MeshSettings, box: Bounds, shape: tuple[int, int]) -> Ints:
    """Return RGBA in which a cell's index is red + 256 green + 65,536 blue. Off the map it is transparent white."""
    index = np.empty(shape, "<i4")
    for batch, q, r in _pixels(hex_map, settings, box, shape):
        index[batch] = hex_map.cells.index_of(*cube_round(q, r))
    pixels = index.view(np.uint8).reshape(*shape, 4)
    pixels[..., 3] ^= 0xFF
    return pixels


def color_texture(hex_map: HexMap, settings: MeshSettings, box: Bounds, shape: tuple[int, int]) -> Ints:
    """Return a picture of the types' colours and the outlines, as RGB in sRGB."""
    palette, pixels = (
        np.array([from_hex(kind.color) for kind in hex_map.types], np.float32),
        np.empty((*shape, 3), "u1"),
    )
    # An outline thinner than a pixel would break up, so it is drawn wider and fainter.
    width = max(OUTLINE_WIDTH, 1.5 * box.width / shape[1] / (hex_map.layout.cell_size * hex_map.layout.stretch_x))
    strength = OUTLINE_STRENGTH * OUTLINE_WIDTH / width * settings.outlines
    for batch, exact_q, exact_r in _pixels(hex_map, settings, box, shape):
        q, r = cube_round(exact_q, exact_r)
        on_border = np.clip(2 - 2 * (1 - from_centre(exact_q - q, exact_r - r)) / width, 0, 1)
        # Pixels come in runs of one cell, so each run is looked up once.
        starts = np.append(True, (q.ravel()[1:] != q.ravel()[:-1]) | (r.ravel()[1:] != r.ravel()[:-1]))
        q, r, run = q.ravel()[starts], r.ravel()[starts], (np.cumsum(starts) - 1).reshape(q.shape)
        tint = (1 + 2 * VARIATION * (chance(q, r) - 0.6)) ** (1 / _GAMMA)
        colors = palette[hex_map.terrain[_nearest_cells(hex_map, q, r)]] * tint[:, None]
        pixels[batch] = np.minimum(colors[run] * ((1 - strength * on_border) ** (1 / _GAMMA))[..., None] + 0.5, 255)
    return pixels


def _nearest_cells(hex_map: HexMap, q: Ints, r: Ints) -> Ints:
    """Return each place's cell, or a nearby one off the map, since filtering and larger hexes reach past the edge."""
    cell = hex_map.cells.index_of(q, r)
    outside, (dq, dr) = np.flatnonzero(cell == NO_CELL), cells_in_range(0, 0, 4)
    order = np.argsort(distance(dq, dr, 0, 0), kind="stable")
    around = hex_map.cells.index_of(q[outside, None] + dq[order], r[outside, None] + dr[order])
    cell[outside] = around[np.arange(len(outside)), (around != NO_CELL).argmax(axis=1)]
    return cell
