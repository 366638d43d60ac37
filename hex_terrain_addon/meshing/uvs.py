"""Texture coordinates, and the coordinates that outlines are drawn from."""

import numpy as np

from ..base.arrays import Floats, Ints, Points, cache_sized, gather
from ..grid.cells import Cells
from ..grid.layout import Bounds, Layout
from ..map.hex_map import HexMap
from ..settings.mesh_stages import MeshSettings
from .mesh_data import Faces, MeshData, Part
from .tiles import Tiles


def _pairs(positions: Floats, origin: tuple[float, float], size: tuple[float, float]) -> Floats:
    """Return x and y as float32 (V, 2), measured from `origin` in units of `size`."""
    # Viewed as one 64-bit value, a pair is copied in a single step. Long rows of numbers are quicker than pairs.
    source = positions[:, :2].view(np.int64)[:, 0]
    result = np.empty(len(positions), np.int64)
    batches = cache_sized(len(positions), values_each=2)
    shift, scale = (
        np.tile(np.array(each, np.float32), len(result[batches[0]])) for each in (origin, np.divide(1, size))
    )
    for batch in batches:
        result[batch] = source[batch]
        numbers = result[batch].view(np.float32)
        numbers -= shift[: len(numbers)]
        numbers *= scale[: len(numbers)]
    return result.view(np.float32).reshape(-1, 2)


def _cell_extent(layout: Layout) -> tuple[float, float]:
    return layout.cell_size * layout.stretch_x, layout.cell_size * layout.stretch_y


def corner_uvs(mesh: MeshData, tiles: Tiles, hex_map: HexMap, settings: MeshSettings) -> Floats:
    """Return float32 (corners, 2), in the layout that the settings choose."""
    if settings.uv == "map":
        return map_uvs(mesh, hex_map.extent, tiles)
    return tile_uvs(mesh, tiles, Tiles(hex_map.layout, hex_map.cells))


def map_uvs(mesh: MeshData, bounds: Bounds, tiles: Tiles) -> Floats:
    """Return float32 (corners, 2) UVs that run from 0 to 1 across the map. A wall's fold in under its own tile."""
    by_vertex = _pairs(mesh.positions, (bounds.west, bounds.south), (bounds.width, bounds.depth)).view(np.int64).ravel()
    result = np.empty(sum(block.vertices.size for block in mesh.faces), np.int64)
    start = 0
    x, y = tiles.layout.to_world(tiles.cells.q, tiles.cells.r)
    centres = ((x - bounds.west) / bounds.width + 1j * (y - bounds.south) / bounds.depth).astype(np.complex64)
    for block in mesh.faces:
        vertices = block.vertices.ravel()
        own = result[start : start + block.vertices.size]
        if vertices[-1] - vertices[0] == len(own) - 1 and (vertices[1:] > vertices[:-1]).all():  # as columns' tops are
            own[:] = by_vertex[vertices[0] : vertices[-1] + 1]
        else:
            gather(by_vertex, vertices, out=own)
        if block.part is Part.WALL:
            _fold_in(own.view(np.complex64).reshape(block.vertices.shape), mesh, block, centres)
        start += len(own)
    return result.view(np.float32).reshape(-1, 2)


def _fold_in(uvs: Points, mesh: MeshData, walls: Faces, centres: Points) -> None:
    """Move the UVs of each wall's lower corners half of the way to its tile's centre."""
    heights = mesh.positions[:, 2]
    if walls.vertices.shape[1] == 4:  # the common kind, with level edges, which needs only two heights
        for batch in cache_sized(len(uvs), values_each=4):
            own = uvs[batch]
            vertices = walls.vertices[batch]
            centre = centres.take(walls.tiles[batch])
            second = np.float32(0.5) * (gather(heights, vertices[:, 1]) < gather(heights, vertices[:, 0]))
            for corner, share in enumerate((np.float32(0.5) - second, second, second, np.float32(0.5) - second)):
                own[:, corner] += share * (centre - own[:, corner])
        return
    for batch in cache_sized(len(uvs), values_each=8):
        z = heights[walls.vertices[batch].T.astype(np.intp, order="C")]
        top = z.max(axis=0)
        share = (top - z) / np.maximum(2 * (top - z.min(axis=0)), np.float32(1e-20))
        centre = centres[walls.tiles[batch]]
        for own, pull in zip(uvs[batch].T, share, strict=True):
            own += pull * (centre - own)


def tile_uvs(mesh: MeshData, tiles: Tiles, cells: Tiles) -> Floats:
    """Return float32 (corners, 2) UVs that fit each top into the unit square. Walls repeat at the same scale."""
    return np.concatenate([_block_uvs(mesh, cells if each.look else tiles, each).reshape(-1, 2) for each in mesh.faces])


def _block_uvs(mesh: MeshData, tiles: Tiles, block: Faces) -> Floats:
    layout = tiles.layout
    positions = mesh.positions[block.vertices]
    centres = np.column_stack(layout.to_world(tiles.cells.q, tiles.cells.r)).astype(np.float32)[block.tiles]
    local = (positions[..., :2] - centres[:, None]) / np.array(_cell_extent(layout), np.float32)
    if block.part in (Part.WALL, Part.WATER_WALL):
        # A wall's first and last corners lie at its two ends.
        along = local[:, -1] - local[:, 0]
        along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
        along *= np.sign(local[:, 0, 0] * along[:, 1] - local[:, 0, 1] * along[:, 0])[:, None]
        local = np.stack(((local * along[:, None]).sum(axis=2), positions[..., 2] / layout.cell_size), axis=-1)
    return local * np.float32(0.5 / tiles.scale) + np.float32(0.5)


def grid_coordinates(mesh: MeshData, tiles: Tiles) -> Floats:
    """Return float32 (V, 2): where each vertex would lie on a regular, pointy, unstretched grid of size one."""
    return grid_points(mesh.positions, tiles)


def grid_points(positions: Floats, tiles: Tiles) -> Floats:
    layout = tiles.layout
    if not len(positions):
        return np.zeros((0, 2), np.float32)
    if tiles.irregularity:
        positions = np.column_stack(tiles.straightened(positions[:, 0], positions[:, 1])).astype(np.float32)
    result = _pairs(positions, (layout.origin_x, layout.origin_y), _cell_extent(layout))
    return result if layout.pointy else np.ascontiguousarray(result[:, ::-1])


def grid_centres(layout: Layout, cells: Cells) -> Floats:
    """Return float32 (2, N): the cells' centres in the coordinates of `grid_coordinates`."""
    centres = np.array(Layout(layout.orientation).to_world(cells.q, cells.r), np.float32)
    return centres if layout.pointy else centres[::-1]


def border_edges(grid: Floats, edges: Ints) -> Ints:
    """Return those of the (E, 2) edges that run along a cell border, given the vertices' grid coordinates."""
    points = np.ascontiguousarray(grid, np.float32).view(np.complex64).ravel()
    is_along = np.empty(len(edges), bool)
    for batch in cache_sized(len(edges), values_each=2):
        start, end = (points[edges[batch, end].astype(np.intp)] for end in (0, 1))
        # A hexagon is convex, so an edge in it whose middle is on the border lies along it. A sheet's are longer.
        length = np.abs(end - start)
        is_along[batch] = (
            (distance_from_centre((start + end) * np.float32(0.5)) > 0.999) & (length > 0) & (length < 1.1)
        )
    return edges.compress(is_along, axis=0)


def distance_from_centre(points: Points) -> Floats:
    """Return 0 at a cell's centre and 1 on its border. The centres form two rectangular grids; the nearer counts."""
    x = points.real * np.float32(3**-0.5)
    y = points.imag * np.float32(1 / 3)
    x, y = np.abs(x - np.rint(x)), 3 * np.abs(y - np.rint(y))
    return np.minimum(np.maximum(2 * x, x + y), np.maximum(1 - 2 * x, 2 - x - y))
