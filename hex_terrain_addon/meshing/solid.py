"""Walls, floors and the base: what closes a surface from its rim downwards."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Ints, Mask, true_places
from ..grid.cells import NO_CELL
from ..grid.coordinates import corners_of
from .mesh_data import MeshData, Part
from .tiles import Tiles

WALL_FOOT = 0.2  # in cell sizes: how far a wall reaches below the lowest ground


@dataclass(frozen=True, eq=False)
class Rim:
    """The open edges of a surface, counter-clockwise from above. `last` marks those that end at a corner."""

    start: Ints
    end: Ints
    tile: Ints
    side: Ints
    last: Mask

    @classmethod
    def of_hexagons(cls, corners: Ints, links: Ints) -> "Rim":
        """Return the rim of hexagons with (N, 6) `corners`. A side is open where `links` (6, N) has no tile."""
        side, tile = true_places(links == NO_CELL)
        start, end = corners_of(side)
        return cls(corners[tile, start], corners[tile, end], tile, side, np.ones(len(tile), bool))


def add_walls(mesh: MeshData, rim: Rim, z: float) -> Rim:
    """Drop the rim to `z` and return the rim at its foot."""
    tops, first = np.unique(rim.start, return_inverse=True)
    feet = mesh.add_below(tops, z)
    foot = replace(rim, start=feet[first], end=feet[np.searchsorted(tops, rim.end)])
    mesh.add_faces(Part.WALL, np.column_stack((rim.start, foot.start, foot.end, rim.end)), rim.tile)
    return foot


def close_solid(mesh: MeshData, tiles: Tiles, rim: Rim, ground: float, base: float) -> None:
    """Close everything under the rim. `ground` is at or below the whole surface; the base lies `base` under it."""
    if tiles.gap:
        rim = _add_groove_floor(mesh, tiles, add_walls(mesh, rim, ground - base / 2), ground - base / 2)
    add_sheet(mesh, tiles, add_walls(mesh, rim, ground - base), ground - base, Part.BASE, upwards=False)


def add_welded_corners(mesh: MeshData, tiles: Tiles, z: float) -> Ints:
    """Add the whole cells' corners, shared by neighbours, and return them as (N, 6). Some vertices are left unused."""
    return mesh.add_positions(tiles.corners(1.0, z)).ravel()[tiles.cells.corner_owners().T]


def _add_groove_floor(mesh: MeshData, tiles: Tiles, foot: Rim, z: float) -> Rim:
    """Join each tile's foot to its whole cell's border, and return the outline of the map."""
    corners = add_welded_corners(mesh, tiles, z)
    behind, ahead = (corners[foot.tile, corner] for corner in corners_of(foot.side))
    mesh.add_faces(Part.BASE, np.column_stack((foot.end, foot.start, behind)), foot.tile)
    mesh.add_faces(Part.BASE, np.column_stack((foot.end, behind, ahead))[foot.last], foot.tile[foot.last])
    return Rim.of_hexagons(corners, tiles.cells.neighbours)


def add_sheet(mesh: MeshData, tiles: Tiles, outline: Rim, z: float, part: Part, *, upwards: bool) -> None:
    """Fill the map's outline with a number of triangles that grows with its length, not its area.

    The outline is joined to the centres of the border cells, and the rest is the triangles between cell
    centres with every inner centre slid west along its row onto a border cell. Sliding along a row cannot
    turn a triangle over; it only flattens most of them away.
    """
    cells = tiles.cells
    neighbours = tiles.cells.neighbours
    on_border = cells.is_rim
    order = np.lexsort((cells.q, cells.r))
    border = order[on_border[order]]
    centres = mesh.add_vertices(*tiles.layout.to_world(cells.q[border], cells.r[border]), z)
    centre = np.empty(len(cells), np.int32)
    centre[order] = centres[np.cumsum(on_border[order]) - 1]

    def add(tile: Ints, second: Ints, third: Ints) -> None:
        first = centre[tile]
        has_area = (first != second) & (second != third) & (third != first)
        corners = (first, second, third) if upwards else (first, third, second)
        mesh.add_faces(part, np.column_stack(corners)[has_area], tile[has_area])

    add(outline.tile, outline.start, outline.end)
    following = neighbours[(outline.side + 1) % 6, outline.tile]
    handover = outline.last & (following != NO_CELL)
    add(outline.tile[handover], outline.end[handover], centre[following[handover]])
    near = np.setdiff1d(np.append(border, neighbours[:, border]), NO_CELL)  # the other triangles have no area
    for side in (0, 1):
        tile = near[(neighbours[side : side + 2, near] != NO_CELL).all(axis=0)]
        add(tile, centre[neighbours[side, tile]], centre[neighbours[side + 1, tile]])
