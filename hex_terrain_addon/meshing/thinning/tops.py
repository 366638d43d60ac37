"""Ground in which each cell is either a hexagon or only its centre.

Triangles bridge every side and every corner. Where two cells have the same vertex at a corner, those between them
have no area and are left out. So one rule gives columns with walls, welded hexagons, and the lattice of centres.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, Mask, true_places
from ...grid.cells import NO_CELL
from ...grid.coordinates import back, corners_of
from ..solid import Rim
from ..tiles import Tiles
from .corners import Corners

MOST_RINGS = 3
# For one ring and more, from the outside in: each inner hexagon's share of the band's width, and of the way down.
_RINGS = (((0, 0),), ((0.3, 1), (0, 0)), ((0.89, 2 / 3), (0.22, 2 / 3), (0, 0)))
_ACROSS = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)])  # the centre lies between corners 0 and 3
_LEAN = 0.01


class _Part(NamedTuple):
    triangles: Ints  # (3, T)
    cell: Ints
    is_wall: Mask | bool = False


class _Rings(NamedTuple):
    """The lists have the rings from the outside in."""

    innermost: Ints  # (6, hexagons): the points of each one's smallest ring, or else its corners
    points: list[Floats]
    cell_of_point: list[Ints]
    bands: list[_Part]


class Faces(NamedTuple):
    points: Floats  # float32 (V, 3). The cells' centres come first, and many are unused.
    cell_of_point: Ints
    triangles: Ints  # (3, T)
    cell: Ints
    is_wall: Mask
    rim: Rim


@dataclass(frozen=True, eq=False)
class Tops:
    """`z` is (3, K), the height in each slot of each corner. It is NaN for a cell that is only its centre.

    A slot beyond the map's edge has the height of the outline.
    """

    tiles: Tiles
    corners: Corners
    height: Floats
    is_whole: Mask  # a hexagon
    z: Floats
    has_centre: Mask  # a hexagon with a vertex in its middle
    rings: Ints  # how many smaller hexagons lie inside it
    inner: float = 1.0  # the size of the smallest
    slides: Ints | None = None
    is_closed: bool = False  # a solid cannot have three vertices above one another, so there the highest leans in

    @cached_property
    def _is_first(self) -> Mask:
        """(3, K): whether a slot has a vertex that no earlier slot has."""
        first, second, third = self.z
        return ~np.isnan(self.z) & np.array(
            (np.ones(len(first), bool), second != first, (third != first) & (third != second))
        )

    @cached_property
    def triangles(self) -> int:
        """Count them. Each vertex inside the outline adds two to those of the lattice."""
        count = np.count_nonzero
        is_rim = self.corners.is_rim
        has_two_cells = count(self.corners.cells.compress(is_rim, axis=1) == NO_CELL, axis=0) == 1
        lattice = len(is_rim) + count(has_two_cells)
        slid = 0 if self.slides is None else count(self.slides != np.arange(len(self.height)))
        centres_gone = count(self.is_whole) + slid
        added = count(self._is_first) - count(is_rim) + count(self.has_centre) + 6 * int(self.rings.sum())
        # Three vertices above one another span no triangle.
        without_area = 0 if self.is_closed else count(self._is_first.all(axis=0))
        return int(lattice + 2 * (added - centres_gone) - without_area)

    def middles(self) -> Floats:
        """Return the height at each cell's centre, but for those that slide."""
        between = (self.z.ravel()[self.corners.slot_of(0)] + self.z.ravel()[self.corners.slot_of(3)]) / 2
        return np.where(self.is_whole & ~self.has_centre & (self.rings == 0), between, self.height)

    def faces(self) -> Faces:
        points, cell_of_point, in_slot = self._points()
        at_corner = np.array([in_slot.ravel()[self.corners.slot_of(corner)] for corner in range(6)])
        rings = self._rings(points, at_corner)
        across_sides, rim = self._across_sides(in_slot, at_corner)
        parts = [*rings.bands, *self._middles(rings.innermost), *across_sides, self._across_corners(in_slot)]
        triangles, cell, is_wall = zip(*map(_with_area, parts), strict=True)
        return Faces(
            np.vstack((points, *rings.points)) if rings.points else points,
            np.concatenate((cell_of_point, *rings.cell_of_point)),
            np.hstack(triangles),
            np.concatenate(cell),
            np.concatenate(is_wall),
            rim,
        )

    def _rings(self, points: Floats, at_corner: Ints) -> _Rings:
        """Lay smaller hexagons inside those that have rings. `at_corner` is (6, N), the point at each cell's corner."""
        hexagons = np.flatnonzero(self.is_whole)
        rings = _Rings(at_corner.take(hexagons, axis=1), [], [], [])
        next_point = len(points)
        for depth in range(int(self.rings.max())):
            which = np.flatnonzero(self.rings[hexagons] > depth)
            cell = hexagons[which]
            outer = rings.innermost[:, which]
            inner = next_point + np.arange(outer.size, dtype=np.int32).reshape(outer.shape)
            next_point += inner.size
            rings.points.append(self._ring(points, at_corner[:, cell], cell, depth))
            rings.cell_of_point.append(np.tile(cell, 6))

            next_outer = np.roll(outer, -1, axis=0)
            next_inner = np.roll(inner, -1, axis=0)
            for half in ((inner, outer, next_outer), (inner, next_outer, next_inner)):
                rings.bands.append(_Part(np.reshape(half, (3, -1)), np.tile(cell, 6)))
            rings.innermost[:, which] = inner
        return rings

    def _middles(self, innermost: Ints) -> tuple[_Part, _Part]:
        """Fill (6, hexagons) with four triangles each, or with a fan of six where the cell has a centre."""
        hexagons = np.flatnonzero(self.is_whole)
        is_fan = self.has_centre[hexagons]
        plain = innermost.compress(~is_fan, axis=1)
        across = np.empty((3, plain.shape[1], len(_ACROSS)), np.int32)  # a cell's triangles stay together in memory
        for (triangle, place), corner in np.ndenumerate(_ACROSS):
            across[place, :, triangle] = plain[corner]

        fanned = innermost[:, is_fan]
        centre = np.tile(hexagons[is_fan], 6)  # a centre's point has its cell's number
        fans = np.array((centre, fanned.ravel(), np.roll(fanned, -1, axis=0).ravel()), np.int32)
        return _Part(across.reshape(3, -1), hexagons[~is_fan].repeat(len(_ACROSS))), _Part(fans, centre)

    def _across_sides(self, in_slot: Ints, at_corner: Ints) -> tuple[list[_Part], Rim]:
        """Join the two ends of each side to the neighbour's, with two triangles. Also return the map's outline."""
        is_whole = np.append(self.is_whole, np.True_)  # the last answers for NO_CELL
        parts: list[_Part] = []
        outline = []
        for side, neighbours in enumerate(self.tiles.cells.neighbours):
            # Each side is taken from one of its two cells. Between two centres there is nothing to join.
            is_taken = self.is_whole | is_whole[neighbours] if side < 3 else neighbours == NO_CELL
            cell = np.flatnonzero(is_taken)
            other = neighbours[cell]
            first_corner, second_corner = corners_of(side)
            its_second, its_first = corners_of(back(side))  # the neighbour has them the other way round
            start = at_corner[first_corner][cell]
            end = at_corner[second_corner][cell]
            far_start = in_slot[its_first // 2][self.corners.of_cell[first_corner, cell]]
            far_end = in_slot[its_second // 2][self.corners.of_cell[second_corner, cell]]

            # A wall belongs to the higher cell, and a slope to the one that is only a centre.
            is_wall = is_whole[cell] & is_whole[other]
            is_mine = np.where(is_wall, self.height[cell] >= self.height[other], ~is_whole[cell])
            owner = np.where(is_mine | (other == NO_CELL), cell, other)
            parts.append(_Part(np.array((start, far_start, far_end)), owner, is_wall))
            parts.append(_Part(np.array((start, far_end, end)), owner, is_wall))

            edge = np.flatnonzero(other == NO_CELL)
            outline.append(np.array((far_start[edge], far_end[edge], cell[edge], np.full(len(edge), side))))
        start, end, cell, sides = np.hstack(outline)
        return parts, Rim(start, end, cell, sides, np.ones(len(start), bool))

    def _across_corners(self, in_slot: Ints) -> _Part:
        """Join the three slots of each corner where a cell is only its centre, or where a solid's top leans in."""
        vertices = self._is_first.sum(axis=0, dtype=np.int8)
        which = np.flatnonzero(np.isnan(self.z).any(axis=0) | (self.is_closed & (vertices == 3)))
        cells = self.corners.cells.take(which, axis=1)
        owner = np.where(cells[0] == NO_CELL, cells.max(axis=0), cells[0])
        return _Part(in_slot.take(which, axis=1), owner, vertices[which] > 1)

    def _points(self) -> tuple[Floats, Ints, Ints]:
        """Return the points, the cell that each belongs to, and the (3, K) point in each slot."""
        corners = self.corners
        tiles = self.tiles
        count = len(self.height)
        slot, corner = true_places(self._is_first)
        vertex = (corners.cells if self.slides is None else self.slides[corners.cells]).astype(np.int32)
        place = slot * vertex.shape[1] + corner
        vertex.ravel()[place] = np.arange(count, count + len(place), dtype=np.int32)
        for later, earlier in ((1, 0), (2, 0), (2, 1)):
            np.copyto(vertex[later], vertex[earlier], where=self.z[later] == self.z[earlier])

        points = np.empty((count + len(slot), 3), np.float32)
        points[:count, 0], points[:count, 1] = tiles.layout.to_world(tiles.cells.q, tiles.cells.r)
        points[:count, 2] = self.height
        near = np.flatnonzero(self.is_whole | tiles.cells.is_rim)
        outline = np.empty((len(corners.is_rim), 3), np.float32)
        outline[corners.of_cell.take(near, axis=1).T] = tiles[near].corners(1.0, 0)
        points[count:] = outline.take(corner, axis=0)
        points[count:, 2] = self.z.ravel()[place]
        cell = corners.cells.ravel()[place]
        cell[cell == NO_CELL] = corners.cells[:, corner[cell == NO_CELL]].max(axis=0)
        if self.is_closed:
            triple = np.flatnonzero(self._is_first.all(axis=0))
            highest = vertex[self.z[:, triple].argmax(axis=0), triple]
            points[highest, :2] += _LEAN * (points[cell[highest - count], :2] - points[highest, :2])
        return points, np.append(np.arange(count), cell), vertex

    def _ring(self, points: Floats, outline: Ints, cell: Ints, depth: int) -> Floats:
        """Return the points of one inner hexagon of these cells. `outline` is (6, cells)."""
        out, down = np.array([each[min(depth, len(each) - 1)] for each in _RINGS])[self.rings[cell] - 1].T
        scale = self.inner + out * (1 - self.inner)
        centres = points[cell]
        shares = np.column_stack((scale, scale, down)).astype(np.float32)
        return (centres + (points.take(outline, axis=0) - centres) * shares).reshape(-1, 3)


def _with_area(part: _Part) -> tuple[Ints, Ints, Mask]:
    first, second, third = part.triangles
    is_wall = np.broadcast_to(part.is_wall, len(part.cell))
    stays = np.flatnonzero((first != second) & (second != third) & (third != first))
    if len(stays) == len(part.cell):
        return part.triangles, part.cell, is_wall
    return part.triangles.take(stays, axis=1), part.cell[stays], is_wall[stays]
