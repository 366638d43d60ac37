"""The Columns style: a flat top for each tile, and walls only where they can be seen."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints, cache_sized, gather, true_places
from ...grid.cells import NO_CELL, cells_at_corner
from ...grid.coordinates import back, corners_of
from ...map.hex_map import HexMap
from ...settings.mesh_stages import MeshSettings
from ..look.coasts import add_water_corners
from ..mesh_data import MeshData, Part
from ..mesher import Mesher
from ..solid import Rim, add_sheet, add_walls, add_welded_corners, close_solid
from ..thinning.ladder import Shape
from ..tiles import Tiles

_NEXT = np.array([1, 2, 3, 4, 5, 0], np.int32)
_RING = np.column_stack((np.arange(6, dtype=np.int32), _NEXT)).ravel()


def build_columns(tiles: Tiles, hex_map: HexMap, settings: MeshSettings, floor: float) -> MeshData:
    mesh = MeshData()
    height = hex_map.height
    if settings.solid and settings.water:
        height = np.maximum(height, hex_map.water_level)
    shoulder = height - np.float32(settings.bevel)
    ground = min(floor, float(shoulder.min()))
    corners = mesh.add_positions(tiles.corners(tiles.scale, shoulder))
    if settings.solid:
        level = np.where(shoulder[tiles.links] == shoulder, tiles.links, NO_CELL)
        corners = corners.ravel()[tiles.cells.corner_owners(level).T]
    if settings.bevel:
        _add_bevelled_tops(mesh, tiles, corners, height, settings.bevel)
    else:
        edges = None if settings.solid else _add_ring_edges(mesh, corners)
        mesh.add_faces(Part.FLAT, corners, np.arange(len(tiles)), edges)

    if settings.solid and tiles.gap:
        close_solid(mesh, tiles, Rim.of_hexagons(corners, tiles.links), ground, settings.base)
    elif settings.solid:
        _close_welded_columns(mesh, tiles, corners, shoulder, ground - settings.base)
    elif tiles.gap:
        standing = np.where(shoulder > ground, tiles.links, 0)
        add_walls(mesh, Rim.of_hexagons(corners, standing), ground)
    else:
        _add_open_walls(mesh, tiles, corners, shoulder, ground)

    if settings.solid:
        mesh.drop_unused_vertices()
    elif settings.water:
        _add_water(mesh, tiles, hex_map, shoulder)
    return mesh


def _add_ring_edges(mesh: MeshData, corners: Ints) -> Ints:
    """Add each hexagon's six edges. Corners must be numbered consecutively, as every batch copies the first."""
    pairs = np.empty((len(corners), 12), np.int32)
    batches = cache_sized(len(corners), values_each=12)
    first = corners[batches[0] if batches else slice(0), :1] + _RING
    for batch in batches:
        np.add(first[: len(pairs[batch])], 6 * batch.start, out=pairs[batch])
    return mesh.add_edges(pairs.reshape(-1, 6, 2))


def _add_bevelled_tops(mesh: MeshData, tiles: Tiles, corners: Ints, height: Floats, bevel: float) -> None:
    tops = mesh.add_positions(tiles.corners(tiles.shrunk(tiles.scale, bevel, "bevel"), height))
    mesh.add_faces(Part.FLAT, tops, np.arange(len(tiles)))
    chamfers = np.stack((tops, corners, corners[:, _NEXT], tops[:, _NEXT]), axis=-1)
    mesh.add_faces(Part.FLAT, chamfers.reshape(-1, 4), np.repeat(np.arange(len(tiles)), 6))


def _add_open_walls(mesh: MeshData, tiles: Tiles, corners: Ints, height: Floats, ground: float) -> None:
    """Add the walls between tops of different heights, and those at the map's edge.

    The tops must come first in the mesh: corner k of tile t is vertex 6t + k, and so is side k's edge.
    """
    for side in range(3):
        other = tiles.links[side]
        other_height = gather(height, other)
        has_wall = (other != NO_CELL) & (other_height != height)
        tile = np.arange(len(tiles), dtype=np.int32)[has_wall]
        other = other[has_wall]
        owner = np.where((height > other_height)[has_wall], tile, other)
        # A quad that bridges the two tops faces outwards whichever of them is higher.
        near_start, near_end = (6 * tile + corner for corner in corners_of(side))
        far_start, far_end = (6 * other + corner for corner in corners_of(back(side)))
        quads = np.column_stack((near_start, far_end, far_start, near_end))
        _add_quads(mesh, Part.WALL, quads, owner, near_start, far_start)

    sides, outer = true_places((tiles.links == NO_CELL) & (height > ground))
    _add_outer_walls(mesh, Part.WALL, corners, corners, outer, sides, outer, np.full(len(outer), ground))


def _add_outer_walls(
    mesh: MeshData, part: Part, corners: Ints, edges: Ints, row: Ints, side: Ints, tile: Ints, z: Floats
) -> None:
    """Add a wall down to `z` from each listed side of the hexagons `corners[row]`."""
    tops = np.column_stack((corners[row, side], corners[row, _NEXT[side]]))
    positions = mesh.positions_of(tops)
    positions[..., 2] = z[:, None]
    feet = mesh.add_positions(positions)
    quads = np.column_stack((tops[:, 0], feet, tops[:, 1]))
    _add_quads(mesh, part, quads, tile, edges[row, side], mesh.add_edges(feet))


def _add_quads(mesh: MeshData, part: Part, quads: Ints, tile: Ints, near: Ints, far: Ints) -> None:
    """Add walls whose level edges exist already. Each gets two upright edges of its own."""
    uprights = mesh.add_edges(quads.reshape(-1, 2, 2))
    mesh.add_faces(part, quads, tile, np.column_stack((uprights[:, 0], far, uprights[:, 1], near)))


def _close_welded_columns(mesh: MeshData, tiles: Tiles, corners: Ints, height: Floats, bottom: float) -> None:
    """Add walls and a base with no T-junction: a wall is split where a third column's top meets its upright edge."""
    feet = add_welded_corners(mesh, tiles, bottom)
    height = np.append(height, np.float32(bottom))  # the last answers for NO_CELL
    for side in range(6):
        tile = np.flatnonzero(height[:-1] > height[tiles.links[side]])
        links = tiles.links[:, tile]
        lower = links[side]
        ends = corners_of(side)
        left, right = (corners[tile, end] for end in ends)
        left_foot, right_foot = (
            np.where(lower == NO_CELL, feet[tile, end], corners[lower, its_end])
            for end, its_end in zip(ends, reversed(corners_of(back(side))), strict=True)
        )
        thirds = cells_at_corner(links, ends[0])[0], cells_at_corner(links, ends[1])[1]
        for top, (third, its_corner) in zip((left, right), thirds, strict=True):
            split = (height[lower] < height[third]) & (height[third] < height[tile])
            middle = corners[third[split], its_corner]
            mesh.add_faces(Part.WALL, np.column_stack((left[split], middle, right[split])), tile[split])
            top[split] = middle
        mesh.add_faces(Part.WALL, np.column_stack((left, left_foot, right_foot, right)), tile)
    add_sheet(mesh, tiles, Rim.of_hexagons(feet, tiles.links), bottom, Part.BASE, upwards=False)


def _add_water(mesh: MeshData, tiles: Tiles, hex_map: HexMap, shoulder: Floats) -> None:
    wet = np.flatnonzero(is_wet := hex_map.height < hex_map.water_level)
    corners = add_water_corners(mesh, tiles, hex_map, wet, hex_map.water_level[wet], at_walls=True)
    edges = _add_ring_edges(mesh, corners)
    mesh.add_faces(Part.WATER, corners, wet, edges)
    # Where the map goes on, a wall would show through the water there.
    side, tile = true_places((tiles.links == NO_CELL) & is_wet)
    if hex_map.beyond and not tiles.gap:
        ends = np.isnan(hex_map.heights_beside(tile)[side, np.arange(len(tile))])
        side = side[ends]
        tile = tile[ends]
    row = np.searchsorted(wet, tile)
    _add_outer_walls(mesh, Part.WATER_WALL, corners, edges, row, side, tile, shoulder[tile])


class ColumnsMesher(Mesher):
    def build(self) -> MeshData:
        return build_columns(self.tiles, self.map, self.settings, self.demands.floor)

    def shape(self) -> Shape:
        """A thinned mesh has no gaps, so a groove stands in for them."""
        shape = super().shape()
        settings = self.settings
        if not (inset := settings.bevel + settings.gap / 2):
            return shape
        corners = np.broadcast_to(shape.height - np.float32(inset), (6, len(self.tiles)))
        top = self.tiles.shrunk(self.tiles.scale, settings.bevel, "bevel")
        return replace(shape, shoulders=lambda: (corners, top), bevel=inset)
