"""A whole mesh at a number of triangles: its ground, and the water, walls and base that there is room for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, Mask, true_places
from ...grid.cells import NO_CELL
from ...grid.coordinates import corners_of
from ...map.hex_map import HexMap
from ...settings.mesh_stages import MeshSettings
from ..demands import Demands
from ..look.coasts import lapping_levels
from ..mesh_data import MeshData, Part
from ..solid import WALL_FOOT, Rim
from ..surface import Surface
from .collapse import axial_points, centres_under, collapsed
from .ladder import OF_A_HEXAGON, Ladder, Shape
from .sheets import Sheet, water_sheets, whole_sheet
from .surface import TriangleSurface
from .tops import Faces

# Shares of the triangles. The map's sides may take more once each cell can be a hexagon.
_MOST_FOR_SIDES, _MOST_FOR_SIDES_WITH_ROOM = 0.11, 0.25
_CLEAR = 0.004  # in cell sizes: how far a centre stays from the water's level
_UNSEEN = 0.1  # how much a miss counts under water


class CoarseMesh:
    """`tops` is the style's surface of level tops, which tells of the water and the base.

    A seam is a side on the rim across which the map goes on, in another chunk or window.
    """

    def __init__(
        self, hex_map: HexMap, settings: MeshSettings, demands: Demands, tops: Surface, shape: Shape, target: int
    ) -> None:
        self._map = hex_map
        self._settings = settings
        self._demands = demands
        self._shape = shape
        self._tiles = replace(tops.tiles, gap=0)
        self._size = hex_map.layout.cell_size
        self._is_wet = hex_map.is_wet & (settings.water or demands.is_flooded)
        self._has_water = settings.water and not settings.solid
        self._is_curved = shape.corners is not None
        self._rim_sides = true_places(hex_map.cells.neighbours == NO_CELL)

        # All else is counted first, and the ground gets the triangles that are left.
        self._has_sides = settings.solid or (demands.has_sides and self._has_room_for_sides(target))
        if settings.solid:
            underside, underside_corners = whole_sheet(self._tiles, 0, target)
            sheets = [underside]
        else:
            sheets = water_sheets(hex_map, self._tiles, self._is_wet & self._has_water, target)
        in_sheets = sum(len(each.triangles) for each in sheets)
        in_sides = self._triangles_in_sides if self._has_sides else 0
        ground = self._ground(target - in_sheets - in_sides)

        base = tops.base or self._has_sides * WALL_FOOT * self._size
        bottom = min(demands.floor, float(ground.points[:, 2].min())) - base
        self.data = MeshData()
        self._add_ground(ground)
        if settings.solid:
            self._add_base(ground.rim, underside, underside_corners, bottom)
        else:
            self._add_water_and_sides(ground, sheets, bottom)
        self.data.has_water_sheet = self._has_water and bool(self._is_wet.any())
        self.data.drop_unused_vertices()

        on_top = ground.triangles.compress(~ground.is_wall, axis=1)
        self.surface = TriangleSurface(
            self._tiles, tops.z, tops.water_level, tops.lakes, base, points=ground.points, triangles=on_top
        )

    @cached_property
    def _is_seam(self) -> Mask:
        """(6, N)."""
        side, cell = self._rim_sides
        is_seam = np.zeros(self._map.cells.neighbours.shape, bool)
        is_seam[side, cell] = ~np.isnan(self._map.heights_beside(cell)[side, np.arange(len(cell))])
        return is_seam

    @cached_property
    def _walls(self) -> Mask:
        """(2, 6, N): whether a side on the rim would have a wall of ground, and one of water."""
        is_end = ~self._is_seam
        of_ground = is_end | (self._settings.solid or not self._is_curved)
        of_water = is_end & self._is_wet & self._has_water
        return np.array((of_ground, of_water))

    @cached_property
    def _triangles_in_sides(self) -> int:
        side, cell = self._rim_sides
        return 2 * int(self._walls[:, side, cell].sum())

    def _has_room_for_sides(self, target: int) -> bool:
        can_be_hexagons = target > OF_A_HEXAGON * len(self._tiles)
        share = _MOST_FOR_SIDES_WITH_ROOM if can_be_hexagons else _MOST_FOR_SIDES
        return self._triangles_in_sides <= share * target

    def _triangles_at_seams(self) -> int:
        """A curved surface keeps all of Full's points on its seams, and each of them adds a triangle."""
        if self._shape.seam_points is None or self._settings.solid or not self._is_seam.any():
            return 0
        side, cell = self._rim_sides
        points_on_a_side = self._shape.seam_points(side[:1], cell[:1]).shape[1]
        return points_on_a_side * int(self._is_seam.sum())

    def _ground(self, target: int) -> Faces:
        """Go down the ladder, and collapse edges if that is not enough. It sets `spans_cells` and `height_error`."""
        ladder = Ladder(
            self._map,
            self._tiles,
            self._shape,
            self._is_wet,
            is_closed=self._settings.solid,
            has_low_seams=not self._has_sides and bool(self._is_seam.any()),
            shows_all=self._demands.follows_types,
        )
        at_seams = self._triangles_at_seams()
        tops = ladder.tops(target - at_seams)
        follows_types = self._demands.follows_types and not tops.is_whole.all()
        if follows_types:  # the lattice would lose their borders, so collapsing starts from whole hexagons
            tops = ladder.all_welded()
        faces = tops.faces()
        if at_seams:
            faces = self._with_seam_points(faces)

        is_exact = tops.slides is None or bool(tops.is_whole.any())  # each land cell has a vertex or a top of its own
        if len(faces.cell) > target:
            faces = self._collapsed(faces, target, follows_types=follows_types)
            is_exact = False
        self.spans_cells = not (tops.is_whole.all() and is_exact)
        if is_exact:
            self.height_error = float(np.abs(tops.middles() - tops.height).max(initial=0, where=~self._is_wet))
        else:
            self.height_error = self._worst_miss_on_land(faces)

        if follows_types or not self.spans_cells:
            return faces
        cell = faces.cell if is_exact else self._cells_under(faces)
        return faces._replace(cell=self._dry_where_they_rise(faces, cell))

    def _with_seam_points(self, faces: Faces) -> Faces:
        """Cut each triangle on a seam into a fan from its cell's centre, through all of Full's points there."""
        assert self._shape.seam_points is not None
        rim = faces.rim
        count = len(faces.points)
        on_seam = self._is_seam[rim.side, rim.tile]
        start = rim.start[on_seam]
        end = rim.end[on_seam]
        cell = rim.tile[on_seam]
        points = self._shape.seam_points(rim.side[on_seam], cell)  # (sides, S, 3)
        added = count + np.arange(points.size // 3).reshape(points.shape[:2])
        chain = np.column_stack((start, added, end))
        centre = cell.repeat(chain.shape[1] - 1)  # a cell's centre is the point with its index
        fans = centre, chain[:, :-1].ravel(), chain[:, 1:].ravel()

        def edge_keys(first: Ints, second: Ints) -> Ints:
            return first.astype(np.int64) * count + second

        stays = ~np.isin(edge_keys(faces.triangles[1], faces.triangles[2]), edge_keys(start, end))
        return Faces(
            points=np.vstack((faces.points, points.reshape(-1, 3))),
            cell_of_point=np.append(faces.cell_of_point, cell.repeat(points.shape[1])),
            triangles=np.hstack((faces.triangles[:, stays], fans)),
            cell=np.append(faces.cell[stays], centre),
            is_wall=np.append(faces.is_wall[stays], np.zeros(len(centre), bool)),
            rim=rim,
        )

    def _collapsed(self, faces: Faces, target: int, *, follows_types: bool) -> Faces:
        is_centre = np.arange(len(faces.points)) < len(self._tiles)
        is_free = is_centre | follows_types
        is_free[faces.rim.start] = False
        is_free[faces.triangles[:, faces.is_wall]] = False
        kinds = None
        if follows_types:
            terrain = self._map.terrain[faces.cell].astype(np.intp)
            kinds = np.where(self._is_wet[faces.cell], -1 - terrain, terrain)  # a negative kind stays level
        points = axial_points(self._map.layout, faces.points)
        triangles, origin = collapsed(points, faces.triangles, is_free, target, self._harm, kinds)
        return faces._replace(triangles=triangles, cell=faces.cell[origin], is_wall=faces.is_wall[origin])

    def _harm(self, corners: Floats) -> Floats:
        """Take (3, 3, T) axial points, and return (T,) each triangle's worst miss at a centre, in cell sizes.

        It is infinite if the triangle would swap land and water at one.
        """
        triangle, q, r, z = centres_under(corners)
        cell = self._map.cells.index_of(q, r)
        height = self._shape.height[cell]
        is_wet = self._is_wet[cell]
        miss = np.abs(z - height) / self._size * np.where(is_wet & self._has_water, _UNSEEN, 1)
        if self._has_water:
            level = self._lapping_levels[cell]
            clearance = np.where(is_wet, level - z, z - level)
            least_clearance = np.minimum(_CLEAR * self._size, np.abs(height - level)) - 1e-5 * self._size
            miss[clearance < least_clearance] = np.inf
        worst = np.zeros(corners.shape[2])
        np.maximum.at(worst, triangle, miss)
        return worst

    @cached_property
    def _lapping_levels(self) -> Floats:
        return lapping_levels(self._map)

    def _worst_miss_on_land(self, faces: Faces) -> float:
        points = axial_points(self._map.layout, faces.points)
        _, q, r, z = centres_under(points[:, faces.triangles[:, ~faces.is_wall]])
        cell = self._map.cells.index_of(q, r)
        return float(np.abs(z - self._shape.height[cell]).max(initial=0, where=~self._is_wet[cell]))

    def _cells_under(self, faces: Faces) -> Ints:
        """Return (T,) the cell under each triangle's middle."""
        x, y = (sum(faces.points[:, axis][corner] for corner in faces.triangles) / 3 for axis in (0, 1))
        # The middle of a triangle between three centres is a corner, so a nudge decides whose it is.
        q, r = self._map.layout.to_cell(x + 0.05 * self._size, y + 0.02 * self._size)
        under = self._map.cells.index_of(q, r)
        return np.where(under == NO_CELL, faces.cell_of_point[faces.triangles[0]], under)

    def _dry_where_they_rise(self, faces: Faces, cell: Ints) -> Ints:
        """Take (T,) each triangle's cell, and give a dry one to those that rise out of their water."""
        z = faces.points[:, 2]
        wet = np.flatnonzero(self._is_wet[cell])
        corners = faces.triangles[:, wet]
        highest = corners[z[corners].argmax(axis=0), np.arange(len(wet))]
        rises = z[highest] > self._map.water_level[cell[wet]]
        cell[wet[rises]] = self._dry_near(faces.cell_of_point[highest[rises]])
        return cell

    def _dry_near(self, cells: Ints) -> Ints:
        """Return each of the cells if it is dry, and else its highest neighbour."""
        around = self._map.cells.neighbours[:, cells]
        highest = np.where(around == NO_CELL, -np.inf, self._map.height[around]).argmax(axis=0)
        beside = around[highest, np.arange(len(cells))]
        return np.where(self._is_wet[cells] & (beside != NO_CELL), beside, cells)

    def _add_ground(self, ground: Faces) -> None:
        self.data.add_positions(ground.points)
        top = Part.SURFACE if self._is_curved else Part.FLAT
        for part, is_of_part in ((top, ~ground.is_wall), (Part.WALL, ground.is_wall)):
            which = np.flatnonzero(is_of_part)
            triangles = np.empty((len(which), 3), np.int32)
            for corner, vertices in enumerate(ground.triangles):
                triangles[:, corner] = vertices[which]
            self.data.add_faces(part, triangles, ground.cell[which])

    def _add_base(self, rim: Rim, underside: Sheet, its_corners: Ints, bottom: float) -> None:
        """Close a solid. `its_corners` (N, 6) are the underside's points at the corners of the cells on the rim."""
        underside.points[:, 2] = bottom
        vertex = self.data.add_positions(underside.points)
        feet = [vertex[its_corners[rim.tile, corner]] for corner in corners_of(rim.side)]
        self.data.add_faces(Part.WALL, np.column_stack((rim.start, *feet, rim.end)), rim.tile)
        self.data.add_faces(Part.BASE, vertex[underside.triangles[:, ::-1]], underside.cell)

    def _add_water_and_sides(self, ground: Faces, sheets: list[Sheet], bottom: float) -> None:
        mesh = self.data
        rim = ground.rim
        for sheet in sheets:
            mesh.add_faces(Part.WATER, mesh.add_positions(sheet.points)[sheet.triangles], sheet.cell)
        if not self._has_sides:
            return
        # A side's corners go down from its start and up to its end. They are new, to leave the ground's normals alone.
        quads = ground.points[np.column_stack((rim.start, rim.start, rim.end, rim.end))]
        lower = [1, 2]
        upper = [0, 3]
        has_wall, has_water_wall = self._walls[:, rim.side, rim.tile]

        walls = quads[has_wall]
        walls[:, lower, 2] = bottom
        mesh.add_faces(Part.WALL, mesh.add_positions(walls), rim.tile[has_wall])

        walls = quads[has_water_wall]
        level = self._map.water_level[rim.tile[has_water_wall], None]
        walls[:, upper, 2] = level
        walls[:, lower, 2] = np.minimum(walls[:, lower, 2], level - _CLEAR * self._size)
        mesh.add_faces(Part.WATER_WALL, mesh.add_positions(walls), rim.tile[has_water_wall])
