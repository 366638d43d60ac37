"""Subdivided tiles, displaced and welded into one surface."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....grid.cells import NO_CELL
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings
from ...demands import Demands
from ...look.coasts import ON_THE_BEACH, add_water_corners, lapping_levels
from ...mesh_data import MeshData, Part
from ...mesher import GroundMesh, coarse_ground, water_and_base
from ...seams import SeamNormals
from ...solid import WALL_FOOT, Rim, add_sheet, add_welded_corners, close_solid
from ...surface import Surface
from ...thinning.ladder import Shape
from ...tiles import Tiles
from .bisection import CENTRE, bisect_hexagon
from .edges import edges_of
from .heights import pattern_points, surface_heights
from .nets import net_of
from .seam_normals import normals_along
from .shores import kites, lake_corners
from .surface import SmoothSurface
from .thinning import CENTRELESS, Thinning

_FEWEST_OF_A_TILE = 4
_LEEWAY = 0.15  # in cell sizes: how far most centres may be off, down to Quarter


def _walls_of(hex_map: HexMap, settings: MeshSettings, demands: Demands) -> Ints:
    """Return (6, N): 1 where the map ends at a side, and 2 where it ends under water, which has a wall too."""
    walls = np.zeros((6, len(hex_map.cells)), np.int8)
    if demands.has_sides and not settings.solid and not settings.gap:
        rim = np.flatnonzero(hex_map.cells.is_rim)
        is_flooded = hex_map.is_wet[rim] & settings.water
        walls[:, rim] = np.isnan(hex_map.heights_beside(rim)) * (1 + is_flooded)
    return walls


def _seams_of(hex_map: HexMap, settings: MeshSettings) -> Mask | None:
    """Return (6, N): the sides at which the mesh meets another chunk or window. It keeps every point on them."""
    if hex_map.beyond is None or settings.gap:
        return None
    return (hex_map.cells.neighbours == NO_CELL) & ~np.isnan(hex_map.heights_beside(np.arange(len(hex_map.cells))))


class SmoothPoints:
    """The heights at every point of every tile, from which meshes of any triangle count are cut."""

    def __init__(self, hex_map: HexMap, settings: MeshSettings, demands: Demands, z: Floats | None = None) -> None:
        self.map = hex_map
        self.settings = settings
        self.demands = demands
        self._seams = _seams_of(hex_map, settings)
        self.tiles = Tiles(hex_map.layout, hex_map.cells, settings.gap)
        self.pattern = bisect_hexagon(settings.detail)
        if z is None:
            z = surface_heights(hex_map, settings, self.pattern, is_flooded=demands.is_flooded)
        has_surface = settings.water and not settings.solid
        self._walls = _walls_of(hex_map, settings, demands)
        # A point on a solid's rim adds a quad of wall and a triangle under it.
        closing = np.full_like(self._walls, 3) if settings.solid else 2 * self._walls
        self.thinning = Thinning(self.pattern, self.tiles.links, z, self._seams, closing)
        self.wet = np.flatnonzero(z.min(axis=0) < hex_map.water_level) if has_surface else np.zeros(0, np.intp)
        self._banks = lake_corners(hex_map) if has_surface and (hex_map.has_lakes or hex_map.beyond) else None

    @cached_property
    def _full(self) -> Mask:
        """The points kept at Full. A detail that halving cannot give keeps the most telling points of the next up."""
        refining = 6 * len(self.tiles) * (self.settings.detail**2 - 1)
        if self.settings.detail.bit_count() == 1:
            return np.ones(self.thinning.z.shape, bool)
        kept = self.thinning.keep(refining, closed=False)
        kept[CENTRE] = True  # even where a chunk's seams take all the rest
        return kept

    @cached_property
    def _unrefined_triangles(self) -> int:
        """The triangle count with six to a tile, everything that closes a solid, and no water surface."""
        mesh = MeshData()
        if self.settings.solid:
            corners = add_welded_corners(mesh, self.tiles, 0.0)
            close_solid(mesh, self.tiles, Rim.of_hexagons(corners, self.tiles.links), 0.0, 1.0)
        banks = 0 if self._banks is None else 2 * len(self._banks[0])
        return 6 * len(self.tiles) + mesh.triangles + banks + 2 * int(self._walls.sum())

    @cached_property
    def full_triangles(self) -> int:
        refining = int((self.thinning.costs(closed=True) * self._full).sum(dtype=np.int64))
        return self._unrefined_triangles + refining + 4 * len(self.wet)

    def full_mesh(self) -> MeshData:
        return self._mesh(self._full, one_water_sheet=False)

    def full_surface(self) -> Surface:
        return self._surface(self._full_z)

    def ground(self, triangles: int, full: int) -> GroundMesh:
        """Return the mesh of at most that many triangles, or else the smallest. Full has `full`."""
        if triangles >= full:
            return GroundMesh(self.full_mesh(), self.full_surface(), full)
        if triangles >= _FEWEST_OF_A_TILE * len(self.tiles):
            data, surface, error = self._thinned(triangles)
            if data.triangles > triangles and self._walls.any():  # the ground matters more than the map's sides
                data, surface, error = self._without_sides()._thinned(triangles)
            if data.triangles <= triangles and (
                5 * triangles < full or triangles > 8 * len(self.tiles) or self._keeps_its_centres(surface)
            ):
                return GroundMesh(data, surface, full, error)
        shape = Shape(self._full_z[CENTRE], self._full_z[:6], self._seam_points if self._seams is not None else None)
        return coarse_ground(self.map, self.settings, self.demands, shape, triangles, full)

    def seam_normals(self) -> SeamNormals | None:
        if self._seams is None or not self._seams.any():
            return None
        return self._normals_along(*np.nonzero(self._seams))

    def _normals_along(self, side: Ints, tile: Ints) -> SeamNormals:
        return normals_along(side, tile, self.map, self.thinning.z, self.settings, self.demands)

    def _keeps_its_centres(self, surface: Surface) -> bool:
        dry = np.flatnonzero(~self.map.is_wet)
        z = surface.heights_at(*self.map.layout.to_world(self.map.cells.q[dry], self.map.cells.r[dry]))
        is_off = np.abs(z - self.map.height[dry]) > _LEEWAY * self.map.layout.cell_size
        return int(is_off.sum()) <= 0.04 * len(dry)

    def _without_sides(self) -> "SmoothPoints":
        return SmoothPoints(self.map, self.settings, replace(self.demands, has_sides=False), self.thinning.z)

    def _seam_points(self, side: Ints, tile: Ints) -> Floats:
        point = self.pattern.sides[side, 1:-1]
        tile = tile[:, None]
        return np.stack((*pattern_points(self.tiles, self.pattern, point, tile, 1.0), self.thinning.z[point, tile]), -1)

    def _thinned(self, triangles: int) -> tuple[MeshData, Surface, float]:
        """Return the mesh of at most that many triangles or else the smallest, its top, and its worst height error."""
        spare = triangles - self._unrefined_triangles
        water = 4 * len(self.wet)
        # When water tiles would crowd out the ground, one sheet under the whole map does their work.
        one_sheet = False
        if water > max(spare, 0) and not self.tiles.gap:
            sheet = MeshData()
            self._add_water_sheet(sheet)
            one_sheet = sheet.triangles < water
            water = min(sheet.triangles, water)
        kept = (
            self.thinning.keep(spare - water, closed=True, level=lapping_levels(self.map) if len(self.wet) else None)
            & self._full
        )
        z = self.thinning.surface(kept)
        return (
            self._mesh(kept, one_water_sheet=one_sheet),
            self._surface(z),
            float(max((miss := z - self._full_z).max(), -miss.min())),
        )

    @cached_property
    def _full_z(self) -> Floats:
        return self.thinning.z if self._full.all() else self.thinning.surface(self._full)

    def _surface(self, z: Floats) -> Surface:
        sea, lakes, base = water_and_base(self.map, self.settings)
        if self._walls.any():
            base = WALL_FOOT * self.tiles.layout.cell_size
        return SmoothSurface(self.tiles, z, sea, lakes, base, pattern=self.pattern)

    def _mesh(self, kept: Mask, *, one_water_sheet: bool) -> MeshData:
        mesh = MeshData()
        has_edges = not (self.settings.solid or one_water_sheet)  # whose other faces come without edges
        net = net_of(self.tiles, self.settings.detail, self.thinning, kept, has_edges=has_edges)
        net.add_to(mesh, self.thinning.z)
        vertex = net.vertex

        if one_water_sheet:
            self._add_water_sheet(mesh)
            mesh.has_water_sheet = True
        elif not self.settings.solid:
            self._add_water_tiles(mesh, self.wet)
        blocks = len(mesh.faces)
        if self._walls.any():
            self._add_sides(mesh, self._rim(kept, vertex))
        if self._banks is not None:
            self._add_banks(mesh, *self._banks)
        if has_edges:
            mesh.supply_edges(blocks)
        self._close(mesh, kept, vertex)
        if one_water_sheet or (self.settings.solid and self.tiles.gap):
            mesh.drop_unused_vertices()
        return mesh

    def _close(self, mesh: MeshData, kept: Mask, vertex: Ints) -> None:
        if self.settings.solid:
            ground = min(self.demands.floor, float(self.thinning.z.min()))
            close_solid(mesh, self.tiles, self._rim(kept, vertex), ground, self.settings.base)

    def _rim(self, kept: Mask, vertex: Ints) -> Rim:
        side, tile = np.nonzero(self.thinning.is_open)
        points = self.pattern.sides[side]
        row, place = np.nonzero(kept[points, tile[:, None]])
        along = vertex[tile[row], points[row, place]]
        at_end = place == points.shape[1] - 1
        start = np.flatnonzero(~at_end)
        return Rim(along[start], along[start + 1], tile[row[start]], side[row[start]], at_end[start + 1])

    def _add_water_tiles(self, mesh: MeshData, wet: Ints) -> None:
        corners = add_water_corners(mesh, self.tiles, self.map, wet, self.map.water_level[wet])
        ends, by_corner = edges_of(CENTRELESS)
        edges = mesh.add_edges(corners[:, ends])[:, by_corner]
        mesh.add_faces(Part.WATER, corners[:, CENTRELESS].reshape(-1, 3), np.repeat(wet, 4), edges.reshape(-1, 3))

    def _add_sides(self, mesh: MeshData, rim: Rim) -> None:
        """Give the map the sides of a diorama. They have their own vertices, to leave the ground's normals alone."""
        walls = self._walls[rim.side, rim.tile]
        foot = np.float32(WALL_FOOT * self.tiles.layout.cell_size)
        for part, which in ((Part.WALL, walls > 0), (Part.WATER_WALL, walls > 1)):
            tile = rim.tile[which]
            ends = np.column_stack((rim.start, rim.start, rim.end, rim.end))[which]
            corners = mesh.positions_of(ends)
            if part is Part.WALL:
                bottom = min(self.demands.floor, float(self.map.height.min())) - foot
                corners[:, 1:3, 2] = np.minimum(corners[:, 1:3, 2] - foot / 4, bottom)
            else:
                corners[:, ::3, 2] = self.map.water_level[tile, None]
            mesh.add_faces(part, mesh.add_positions(corners), tile)

    def _add_banks(self, mesh: MeshData, corner: Ints, tile: Ints, level: Floats) -> None:
        points = mesh.add_positions(kites(self.tiles, corner, tile, level, self.map.height[tile]))
        mesh.add_faces(Part.WATER, points[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), np.repeat(tile, 2))
        mesh.coasts.append((points, ON_THE_BEACH))

    def _add_water_sheet(self, mesh: MeshData) -> None:
        level = self.map.sea_level
        outline = Rim.of_hexagons(add_welded_corners(mesh, self.tiles, level), self.tiles.links)
        add_sheet(mesh, self.tiles, outline, level, Part.WATER, upwards=True)
        self._add_water_tiles(mesh, np.flatnonzero(self.map.lakes > self.map.sea_level))
