"""A whole mesh at a number of triangles: its ground, and the water, walls and base that there is room for."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from ...base.arrays import Floats, Ints, Mask, true_places
from ...grid.cells import NO_CELL
from ...map.cutout import cut_out, with_rings
from ...map.hex_map import HexMap
from ...settings.mesh_stages import MeshSettings
from ..look.coasts import lapping_levels
from ..mesh_data import MeshData, Part
from ..solid import WALL_FOOT, Rim, add_sheet, add_welded_corners
from ..surface import Surface
from ..tiles import Tiles
from .collapse import centres_under, collapsed
from .ladder import Ladder, Shape
from .surface import TriangleSurface
from .tops import Faces

# Shares of the triangles. The map's sides may take more once each cell can be a hexagon.
_MOST_FOR_SIDES, _MOST_FOR_A_SHEET = (0.11, 0.25), (0.06, 0.2)
_QUICK_SHEET = 1200  # triangles; a larger one is slow to thin, so it may take more
_CLEAR = 0.004  # in cell sizes: how far a centre stays from the water's level
_UNDER_A_BRIM = 0.02  # in cell sizes
_UNSEEN = 0.1


@lru_cache(maxsize=8)
def _fewest_triangles(points: bytes, triangles: bytes, fixed: int) -> tuple[Ints, Ints]:
    """Collapse a sheet of (3, V) points and (T, 3) triangles as far as its first `fixed` points allow."""
    axial = np.frombuffer(points).reshape(3, -1)
    is_free = np.arange(axial.shape[1]) >= fixed
    return collapsed(axial, np.frombuffer(triangles, np.intp).reshape(-1, 3).T, is_free, 0)


class CoarseMesh:
    """`tops` is the style's surface of level tops, which tells of the water and the base."""

    def __init__(self, hex_map: HexMap, settings: MeshSettings, tops: Surface, shape: Shape, target: int) -> None:
        self._map, self._settings, self._shape, self._target = hex_map, settings, shape, target
        self._tiles, self._size = replace(tops.tiles, gap=0), hex_map.layout.cell_size
        self._is_wet = hex_map.is_wet & (settings.water or hex_map.is_flooded)
        self._has_water = settings.water and not settings.solid
        side, cell = true_places(hex_map.cells.neighbours == NO_CELL)
        self._goes_on = np.zeros(hex_map.cells.neighbours.shape, bool)
        self._goes_on[side, cell] = ~np.isnan(hex_map.heights_beside(cell)[side, np.arange(len(cell))])
        self._is_curved = shape.corners is not None
        self._keeps_seams = shape.seam_points is not None and not settings.solid and bool(self._goes_on.any())

        is_roomy = target > 4 * len(self._tiles)
        sides = 2 * int(self._walls[:, side, cell].sum())
        self._has_sides = settings.solid or (hex_map.has_sides and sides <= _MOST_FOR_SIDES[is_roomy] * target)
        seams = len(self._seam_points(side[:1], cell[:1])[0]) * int(self._goes_on.sum()) if self._keeps_seams else 0
        others = self._has_sides * sides + sum(len(each[2]) for each in self._sheets) + seams
        faces = self._ground(target - others, seams)

        self.data, base = MeshData(), tops.base or self._has_sides * WALL_FOOT * self._size
        self.data.add_positions(faces.points)
        on_top, in_walls = np.flatnonzero(~faces.is_wall), np.flatnonzero(faces.is_wall)
        for part, which in ((Part.SURFACE if self._is_curved else Part.FLAT, on_top), (Part.WALL, in_walls)):
            triangles = np.empty((len(which), 3), np.int32)
            for corner, vertices in enumerate(faces.triangles):
                triangles[:, corner] = vertices[which]
            self.data.add_faces(part, triangles, faces.cell[which])
        self._add_sides_and_sheets(faces, base)
        self.data.has_water_sheet = self._has_water and bool(self._is_wet.any())
        self.data.drop_unused_vertices()
        self.surface = TriangleSurface(
            self._tiles, tops.z, tops.water_level, tops.lakes, base,
            points=faces.points, triangles=faces.triangles.take(on_top, axis=1),
        )  # fmt: skip

    def _seam_points(self, side: Ints, cell: Ints) -> Floats:
        assert self._shape.seam_points is not None
        return self._shape.seam_points(side, cell)

    @cached_property
    def _walls(self) -> Ints:
        """(2, 6, N): whether a side on the rim would have a wall of ground, and one of water."""
        ends = ~self._goes_on
        ground = ends | (self._settings.solid or not self._is_curved)
        return np.array((ground, ends & self._is_wet & self._has_water))

    def _ground(self, target: int, seams: int) -> Faces:
        hex_map, settings = self._map, self._settings
        has_low_seams = not self._has_sides and bool(self._goes_on.any())
        ladder = Ladder(
            hex_map, self._tiles, self._shape, self._is_wet, is_closed=settings.solid, has_low_seams=has_low_seams
        )
        tops = ladder.tops(target)
        follows_types = hex_map.follows_types and not tops.is_whole.all()
        if follows_types:
            tops = ladder.all_welded()
        faces = tops.faces()
        if seams:
            faces = self._with_seam_points(faces)
        is_exact = tops.slides is None or bool(tops.is_whole.any())
        if len(faces.cell) > target + seams:
            faces, is_exact = self._collapsed(faces, target + seams, follows_types), False
        self.spans_cells = not (tops.is_whole.all() and is_exact)
        self.height_error = (
            self._error(faces)
            if not is_exact
            else float(np.abs(tops.middles() - tops.height).max(initial=0, where=~self._is_wet))
        )
        return faces if follows_types or not self.spans_cells else self._with_fitting_cells(faces, is_exact)

    def _with_seam_points(self, faces: Faces) -> Faces:
        """Cut each triangle on a seam into a fan through all of Full's points there."""
        rim, count = faces.rim, len(faces.points)
        on_seam = self._goes_on[rim.side, rim.tile]
        start, end, cell = rim.start[on_seam], rim.end[on_seam], rim.tile[on_seam]
        points = self._seam_points(rim.side[on_seam], cell)
        chain = np.column_stack((start, count + np.arange(points.size // 3).reshape(points.shape[:2]), end))
        centre = cell.repeat(chain.shape[1] - 1)
        stays = ~np.isin(
            faces.triangles[1].astype(np.int64) * count + faces.triangles[2], start.astype(np.int64) * count + end
        )
        return Faces(
            np.vstack((faces.points, points.reshape(-1, 3))),
            np.append(faces.cell_of_point, cell.repeat(points.shape[1])),
            np.hstack((faces.triangles[:, stays], (centre, chain[:, :-1].ravel(), chain[:, 1:].ravel()))),
            np.append(faces.cell[stays], centre),
            np.append(faces.is_wall[stays], np.zeros(len(centre), bool)),
            rim,
        )

    def _axial(self, points: Floats) -> Floats:
        x, y, z = points.T.astype(np.float64)
        return np.array((*self._map.layout.to_fractional(x, y), z))

    def _collapsed(self, faces: Faces, target: int, follows_types: bool) -> Faces:
        is_free = np.ones(len(faces.points), bool) if follows_types else np.arange(len(faces.points)) < len(self._tiles)
        is_free[faces.rim.start] = is_free[faces.triangles[:, faces.is_wall]] = False
        kinds = self._map.terrain[faces.cell].astype(np.intp) if follows_types else None
        if kinds is not None:
            kinds = np.where(self._is_wet[faces.cell], -1 - kinds, kinds)
        triangles, was = collapsed(self._axial(faces.points), faces.triangles, is_free, target, self._harm, kinds)
        return faces._replace(triangles=triangles, cell=faces.cell[was], is_wall=faces.is_wall[was])

    def _harm(self, corners: Floats) -> Floats:
        """Return each triangle's worst miss at a centre, in cell sizes. It must not swap land and water at one."""
        triangle, q, r, z = centres_under(corners)
        cell = self._map.cells.index_of(q, r)
        height, level, is_wet = self._shape.height[cell], self._lapping[cell], self._is_wet[cell]
        miss = np.abs(z - height) / self._size * np.where(is_wet & self._has_water, _UNSEEN, 1)
        if self._has_water:
            clear = np.minimum(_CLEAR * self._size, np.abs(height - level)) - 1e-5 * self._size
            miss[np.where(is_wet, level - z, z - level) < clear] = np.inf
        worst = np.zeros(corners.shape[2])
        np.maximum.at(worst, triangle, miss)
        return worst

    @cached_property
    def _lapping(self) -> Floats:
        return lapping_levels(self._map)

    def _error(self, faces: Faces) -> float:
        """Return the worst miss at the centre of a land cell."""
        _, q, r, z = centres_under(self._axial(faces.points)[:, faces.triangles[:, ~faces.is_wall]])
        cell = self._map.cells.index_of(q, r)
        return float(np.abs(z - self._shape.height[cell]).max(initial=0, where=~self._is_wet[cell]))

    def _with_fitting_cells(self, faces: Faces, is_exact: bool) -> Faces:
        """Give each face the cell under its middle. One that rises out of the water gets a dry cell."""
        cell, points = faces.cell, faces.points
        if not is_exact:
            x, y = (sum(points[:, axis][each] for each in faces.triangles) / 3 for axis in (0, 1))
            under = self._map.cells.index_of(*self._map.layout.to_cell(x + 0.05 * self._size, y + 0.02 * self._size))
            cell = np.where(under == NO_CELL, faces.cell_of_point[faces.triangles[0]], under)
        wet = np.flatnonzero(self._is_wet[cell])
        corners = faces.triangles[:, wet]
        highest = corners[points[:, 2][corners].argmax(axis=0), np.arange(len(wet))]
        rises = points[highest, 2] > self._map.water_level[cell[wet]]
        cell[wet[rises]] = self._dry_near(faces.cell_of_point[highest[rises]])
        return faces._replace(cell=cell)

    def _dry_near(self, cells: Ints) -> Ints:
        """Return each of the cells if it is dry, and else its highest neighbour."""
        around = self._map.cells.neighbours[:, cells]
        highest = np.where(around == NO_CELL, -np.inf, self._map.height[around]).argmax(axis=0)
        beside = around[highest, np.arange(len(cells))]
        return np.where(self._is_wet[cells] & (beside != NO_CELL), beside, cells)

    @cached_property
    def _sheets(self) -> list[tuple[Part, Floats, Ints, Ints]]:
        """The level parts: each one's points, triangles and cells. The sea is one sheet under the whole map."""
        if self._settings.solid:
            return [self._sheet(Part.BASE, 0)]
        is_wet = self._is_wet & self._has_water
        is_sea = is_wet & (self._map.water_level <= np.float32(self._map.sea_level))
        sheets: list[tuple[Part, Floats, Ints, Ints]] = []
        if is_sea.any():
            _, points, triangles, _ = self._sheet(Part.WATER, self._map.sea_level)
            if 2 * is_sea.sum() > len(triangles) or len(self._pools(is_sea)[2]) > len(triangles):
                sheets, is_wet = (
                    [(Part.WATER, points, triangles, np.full(len(triangles), is_sea.argmax()))],
                    is_wet & ~is_sea,
                )
        return [*sheets, self._pools(is_wet)] if is_wet.any() else sheets

    def _pools(self, is_wet: Mask) -> tuple[Part, Floats, Ints, Ints]:
        """Return water over these cells. It reaches to the centres around them, and so ends inside any ground."""
        near = with_rings(self._map.cells, np.flatnonzero(is_wet), 1)
        part = cut_out(self._map, near, beyond=None)
        own = Ladder(part, self._tiles[near], Shape(part.height), is_wet[near], is_closed=False, has_low_seams=False)
        faces, level = own.centres().faces(), np.where(is_wet[near], part.water_level, -np.inf)
        levels = np.append(level, np.full(len(faces.points) - len(near), -np.inf))[faces.triangles]
        which = np.flatnonzero(np.isfinite(levels).any(axis=0))
        corners, levels = faces.triangles[:, which], levels[:, which]
        points, is_dry = faces.points[corners], np.isinf(levels) & (corners < len(near))
        points[..., 2] = np.fmin(
            levels.max(axis=0), np.where(is_dry, points[..., 2] - _UNDER_A_BRIM * self._size, np.nan)
        )
        cell = near[corners[levels.argmax(axis=0), np.arange(len(which))]]
        return Part.WATER, points.reshape(-1, 3), np.arange(corners.size).reshape(corners.shape).T, cell

    def _sheet(self, part: Part, z: float) -> tuple[Part, Floats, Ints, Ints]:
        """Return a sheet with the map's outline, whose (N, 6) corners among its points are left in `_outline`."""
        mesh, cells = MeshData(), self._map.cells
        rim = np.flatnonzero(cells.is_rim)
        own = Tiles(self._map.layout, cells[rim], 0, self._tiles.irregularity)
        corners = np.zeros((len(cells), 6), np.int32)
        corners[rim] = add_welded_corners(mesh, own, z)
        self._outline, fixed = corners, mesh.vertex_count
        add_sheet(mesh, self._tiles, Rim.of_hexagons(corners, cells.neighbours), z, part, upwards=True)
        triangles, cell = (
            np.concatenate([getattr(each, name) for each in mesh.faces]) for name in ("vertices", "tiles")
        )
        if len(cell) > _MOST_FOR_A_SHEET[len(cell) > _QUICK_SHEET] * self._target:
            points = self._axial(mesh.positions)
            if not self._tiles.irregularity:  # counted from its own first point, a sheet is like most other chunks'
                points = np.rint(3 * (points - points[:, :1])) / 3 + 0.0
            kept, was = _fewest_triangles(points.tobytes(), triangles.astype(np.intp).tobytes(), fixed)
            triangles, cell = kept.T, cell[was]
        return part, mesh.positions, triangles, cell

    def _add_sides_and_sheets(self, faces: Faces, base: float) -> None:
        mesh, rim = self.data, faces.rim
        bottom = min(self._map.floor, float(faces.points[:, 2].min())) - base
        for part, points, triangles, cell in self._sheets:
            if part is Part.BASE:
                points[:, 2], triangles = bottom, triangles[:, ::-1]
                feet = mesh.vertex_count + self._outline[rim.tile[:, None], (rim.side[:, None] + (0, 1)) % 6]
                mesh.add_faces(Part.WALL, np.column_stack((rim.start, feet, rim.end)), rim.tile)
            mesh.add_faces(part, mesh.add_positions(points)[triangles], cell)
        if not self._has_sides or self._settings.solid:
            return
        for part, which in zip((Part.WALL, Part.WATER_WALL), self._walls[:, rim.side, rim.tile], strict=True):
            # They have their own vertices, to leave the ground's normals alone.
            corners = faces.points[np.column_stack((rim.start, rim.start, rim.end, rim.end))[which]]
            if part is Part.WALL:
                corners[:, 1:3, 2] = bottom
            else:
                corners[:, ::3, 2] = level = self._map.water_level[rim.tile[which], None]
                corners[:, 1:3, 2] = np.minimum(corners[:, 1:3, 2], level - _CLEAR * self._size)
            mesh.add_faces(part, mesh.add_positions(corners), rim.tile[which])
