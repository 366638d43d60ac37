"""The Terraced style's mesh. `terraces.py` describes the shape."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....grid.cells import NO_CELL
from ....grid.coordinates import corners_of
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings
from ...look.coasts import ON_THE_BEACH, add_water_corners
from ...mesh_data import MeshData, Part
from ...mesher import GroundHeights, Mesher
from ...solid import WALL_FOOT, Rim, add_walls, close_solid
from ...surface import Surface
from ...thinning.ladder import Shape
from ...tiles import Tiles
from .terraces import CLIFF, LEVEL, PROFILES, SLOPE, STEPS, TOP, Terraces

_BELOW_BRIM = 0.01  # in cell sizes: a lake lies below the tops on its brim
_NONE = -1


@dataclass(frozen=True, eq=False)
class TerracedSurface(Surface):
    terraces: Terraces = field(kw_only=True)

    has_steps = True

    @property
    def _all_heights(self) -> Floats:
        return np.vstack((self.z, self.terraces.corner, self.terraces.border))

    def _ground_at(self, x: Floats, y: Floats, tile: Ints) -> Floats:
        return self.terraces.heights_at(tile, *self._shares(x, y, tile))


class TerracedMesher(Mesher):
    @cached_property
    def _terraces(self) -> Terraces:
        return Terraces.of(self.map, self.settings)

    def build(self) -> MeshData:
        return _build(self.tiles, self._terraces, self.map, self.settings, self.demands.floor)

    def surface(self) -> Surface:
        tops = super().surface()
        base = tops.base or WALL_FOOT * self.map.layout.cell_size
        return TerracedSurface(self.tiles, tops.z, tops.water_level, tops.lakes, base, terraces=self._terraces)

    def shape(self) -> Shape:
        return replace(super().shape(), shoulders=self._shoulders)

    def _shoulders(self) -> tuple[Floats, float]:
        """A top falls half of the way to each corner, and a wall does the rest. A cliff is all wall."""
        terraces = self._terraces
        is_cliff = terraces.profile == CLIFF
        fall = np.where(is_cliff | np.roll(is_cliff, 1, axis=0), 0.1, 0.5).astype(np.float32)
        return terraces.height + fall * (terraces.corner - terraces.height), TOP

    @classmethod
    def ground(cls, hex_map: HexMap, settings: MeshSettings) -> GroundHeights:
        surface = cls(hex_map, replace(settings, solid=False, gap=0)).surface()
        return lambda cell, x, y: surface.heights_at(x, y, hex_map.height[cell], under_water=True)


def _build(tiles: Tiles, terraces: Terraces, hex_map: HexMap, settings: MeshSettings, floor: float) -> MeshData:
    builder = _Builder(tiles, terraces)
    mesh = builder.mesh
    rim = builder.add_ground()
    ground = min(floor, *(float(z.min()) for z in (terraces.corner, terraces.border, terraces.height)))
    if settings.solid:
        close_solid(mesh, tiles, rim, ground, settings.base)
    else:
        add_walls(mesh, rim, ground - WALL_FOOT * tiles.layout.cell_size)
        if settings.water:
            builder.add_water(hex_map, rim)
    mesh.drop_unused_vertices()
    return mesh


def _chains(first: Ints, last: Ints) -> Ints:
    """Return chains of vertices from `first` to `last`, with empty places between for the points of any profile."""
    return np.array([first, *[np.full_like(first, _NONE)] * (len(PROFILES[STEPS][0]) - 2), last])


def _places(kind: int) -> list[int]:
    """Return the places in a chain that a profile uses."""
    return [*range(len(PROFILES[kind][0]) - 1), -1]


def _stops(kind: int, start: Floats, end: Floats) -> list[tuple[int, float, Floats]]:
    """Return a profile's inner points, each as its place in a chain, its share of the way, and its height."""
    inner = list(enumerate(zip(*PROFILES[kind], strict=True)))[1:-1]
    return [(place, depth, start + share * (end - start)) for place, (depth, share) in inner]


def _parts(kind: int) -> list[Part]:
    """Return the part of the mesh that each of a profile's strips belongs to."""
    return [Part.FLAT] * (len(PROFILES[kind][0]) - 2) + [Part.WALL if kind == CLIFF else Part.FLAT]


class _Builder:
    def __init__(self, tiles: Tiles, terraces: Terraces) -> None:
        self.mesh = MeshData()
        self._tiles = tiles
        self._terraces = terraces
        self._outline = tiles.corners(tiles.scale, 0)[..., :2]
        self._centres = np.column_stack(tiles.layout.to_world(tiles.cells.q, tiles.cells.r)).astype(np.float32)

    def _add_points(self, tile: Ints, side: Ints, left: float, right: float, z: Floats) -> Ints:
        """Add a vertex in each tile, `left` of the way to the side's first corner plus `right` to its second."""
        centre = self._centres[tile]
        first, second = (self._outline[tile, corner] - centre for corner in corners_of(side))
        point = centre + left * first + right * second
        return self.mesh.add_vertices(point[..., 0], point[..., 1], z)

    def _add_in_band(self, tile: Ints, side: Ints, end: int, depth: float, along: float, z: Floats) -> Ints:
        """Add vertices at `depth` of the band's width, and `along` of the way from the bridge's end to the corner."""
        far = (depth - along) * (1 - TOP) / 2
        near = TOP + depth * (1 - TOP) - far
        return self._add_points(tile, side, far if end else near, near if end else far, z)

    def add_ground(self) -> Rim:
        mesh = self.mesh
        tiles = self._tiles
        terraces = self._terraces
        every = np.arange(len(self._tiles))
        corners = mesh.add_vertices(self._outline[..., 0], self._outline[..., 1], terraces.corner.T)
        corners = corners.ravel()[tiles.cells.corner_owners(tiles.links).T]
        tops = self._add_points(every[:, None], np.arange(6), TOP, 0, terraces.height[:, None])
        is_plain = (terraces.profile == LEVEL).all(axis=0)
        mesh.add_faces(Part.FLAT, np.where(is_plain[:, None], corners, tops), every)
        side, tile = np.nonzero((terraces.profile == LEVEL) & ~is_plain)
        start, end = corners_of(side)
        quads = tops[tile, start], corners[tile, start], corners[tile, end], tops[tile, end]
        mesh.add_faces(Part.FLAT, np.column_stack(quads), tile)

        diagonals = self._add_diagonals(tops.T, corners.T)
        borders = self._add_borders(corners.T)
        for kind in PROFILES:
            self._add_bridges(kind, diagonals, borders)
        return self._rim(borders)

    def _add_diagonals(self, tops: Ints, corners: Ints) -> Ints:
        """Add and return a chain of vertices from the tile's top to each of its corners."""
        terraces = self._terraces
        chains = _chains(tops, corners)
        for kind in PROFILES:
            corner, tile = np.nonzero(terraces.wrap == kind)
            for place, depth, z in _stops(kind, terraces.height[tile], terraces.corner[corner, tile]):
                chains[place, corner, tile] = self._add_in_band(tile, corner, 0, depth, depth, z)
        return chains

    def _add_borders(self, corners: Ints) -> Ints:
        """Add and return a chain from each end of each bridge to the corner, shared with the tile across."""
        terraces = self._terraces
        links = self._tiles.links
        is_owner = (links == NO_CELL) | (np.arange(6) < 3)[:, None]
        both = []
        for end in (0, 1):
            chains = _chains(np.full_like(corners, _NONE), np.roll(corners, -end, axis=0))
            side, tile = np.nonzero((terraces.profile != LEVEL) & is_owner)
            chains[0, side, tile] = self._add_in_band(tile, side, end, 1, 0, terraces.border[side, tile])
            for kind in PROFILES:
                is_crossed = (np.roll(terraces.wrap, -end, axis=0) == kind) & (terraces.profile == SLOPE)
                side, tile = np.nonzero(is_crossed & is_owner)
                for place, along, z in _stops(
                    kind, terraces.border[side, tile], terraces.corner[(side + end) % 6, tile]
                ):
                    chains[place, side, tile] = self._add_in_band(tile, side, end, 1, along, z)
            both.append(chains)
        borders = np.array(both)
        side, tile = np.nonzero(~is_owner)
        borders[:, :, side, tile] = borders[::-1, :, side - 3, links[side, tile]]
        return borders

    def _add_bridges(self, kind: int, diagonals: Ints, borders: Ints) -> None:
        """Add the bridges that have this profile, and the wedges at their ends."""
        terraces = self._terraces
        side, tile = np.nonzero(self._terraces.profile == kind)
        edges = []
        stops = _stops(kind, terraces.height[tile], terraces.border[side, tile])
        for end in (0, 1):
            diagonal = diagonals[:, (side + end) % 6, tile]
            border = borders[end][:, side, tile]
            inner = [self._add_in_band(tile, side, end, depth, 0, z) for _, depth, z in stops]
            edges.append(edge := np.array([diagonal[0], *inner, border[0]]))
            wrap = terraces.wrap[(side + end) % 6, tile]
            fan = np.broadcast_to(diagonal[-1], edge.shape)
            self._add_strips(kind, edge, fan, tile, wrap == LEVEL, is_mirrored=bool(end))
            self._add_strips(kind, edge, diagonal[_places(kind)], tile, wrap == kind, is_mirrored=bool(end))
            if kind != SLOPE:
                continue
            for other in PROFILES.keys() - {SLOPE}:
                chains = border[_places(other)], diagonal[_places(other)]
                self._add_strips(other, *chains, tile, wrap == other, is_mirrored=bool(end), is_inwards=True)
        for part, (near, far) in zip(_parts(kind), pairwise(np.array(edges).swapaxes(0, 1)), strict=True):
            self.mesh.add_faces(part, np.column_stack((near[0], far[0], far[1], near[1])), tile)

    def _add_strips(
        self,
        kind: int,
        first: Ints,
        second: Ints,
        tile: Ints,
        which: Mask,
        *,
        is_mirrored: bool,
        is_inwards: bool = False,
    ) -> None:
        """Add triangles between two chains, cut as `Terraces.heights_at` expects. Those with no area are left out."""
        for part, (near, far) in zip(
            _parts(kind), pairwise(np.stack((first, second), axis=1)[..., which]), strict=True
        ):
            halves = ((near[0], far[1], far[0]), (near[0], near[1], far[1]))
            if is_inwards:
                halves = ((near[0], near[1], far[0]), (near[1], far[1], far[0]))
            for a, b, c in halves:
                triangles = np.column_stack((a, c, b) if is_mirrored else (a, b, c))
                has_area = (a != b) & (b != c) & (c != a)
                self.mesh.add_faces(part, triangles[has_area], tile[which][has_area])

    def _rim(self, borders: Ints) -> Rim:
        side, tile = np.nonzero(self._tiles.links == NO_CELL)
        points = np.vstack((borders[0][::-1, side, tile], borders[1][:, side, tile])).T
        row, place = np.nonzero(points != _NONE)
        along = points[row, place]
        is_last = place == points.shape[1] - 1
        start = np.flatnonzero(~is_last)
        return Rim(along[start], along[start + 1], tile[row[start]], side[row[start]], is_last[start + 1])

    def add_water(self, hex_map: HexMap, rim: Rim) -> None:
        """Add water over each wet tile, and over the band of a dry one where it faces a wet one."""
        mesh = self.mesh
        tiles = self._tiles
        terraces = self._terraces
        level, beside = (
            z - np.float32(_BELOW_BRIM * tiles.layout.cell_size) * (z > np.float32(hex_map.sea_level))
            for z in (hex_map.water_level, hex_map.water_levels_beside)
        )
        is_wet = terraces.height < level
        wet = np.flatnonzero(is_wet)
        corners = add_water_corners(mesh, tiles, hex_map, wet, level[wet])
        mesh.add_faces(Part.WATER, corners, wet)
        beside[(terraces.beside >= beside) | is_wet] = -np.inf
        lowest = np.minimum.reduce([terraces.border, terraces.corner, np.roll(terraces.corner, -1, axis=0)])
        self._add_shallows(beside, lowest < beside, ((TOP, 0), (1, 0), (0, 1), (0, TOP)))
        # A corner's dip also reaches into the wedges of the side between its two dry tiles.
        out = (1 - TOP) / 2
        for end, wedge in enumerate((((TOP, 0), (1, 0), (TOP + out, out)), ((0, TOP), (out, TOP + out), (0, 1)))):
            third = np.roll(beside, 1 - 2 * end, axis=0)
            self._add_shallows(third, np.isinf(beside) & (np.roll(terraces.corner, -end, axis=0) < third), wedge)
        ends = np.isnan(hex_map.heights_beside(rim.tile)[rim.side, np.arange(len(rim.tile))]) | bool(tiles.gap)
        self._add_water_walls(rim, np.where(is_wet[rim.tile] & ends, level[rim.tile], -np.inf))

    def _add_shallows(self, level: Floats, where: Mask, outline: tuple[tuple[float, float], ...]) -> None:
        side, tile = np.nonzero(where)
        z = np.minimum(level[side, tile], self._terraces.height[tile] - _BELOW_BRIM * self._tiles.layout.cell_size)
        points = np.column_stack([self._add_points(tile, side, left, right, z) for left, right in outline])
        self.mesh.add_faces(Part.WATER, points, tile)
        self.mesh.coasts.append((points, ON_THE_BEACH))

    def _add_water_walls(self, rim: Rim, level: Floats) -> None:
        """Add walls between the rim and the water over it. Where the rim leaves the water, the wall is a triangle."""
        ends = self.mesh.positions_of(np.column_stack((rim.start, rim.end)))
        depth = level[:, None] - ends[..., 2]
        is_under = depth > _BELOW_BRIM * self._tiles.layout.cell_size
        for under, corners in (((1, 1), [0, 2, 3, 1]), ((1, 0), [0, 2, 3]), ((0, 1), [2, 3, 1])):
            which = (is_under == under).all(axis=1)
            feet = ends[which]
            deep = depth[which]
            if not all(under):
                wet = under.index(1)
                dry = under.index(0)
                share = deep[:, wet] / (deep[:, wet] - np.minimum(deep[:, dry], 0))
                feet[:, dry] = feet[:, wet] + share[:, None] * (feet[:, dry] - feet[:, wet])
            tops = feet.copy()
            tops[..., 2] = level[which, None]
            points = self.mesh.add_positions(np.concatenate((tops, feet), axis=1))
            self.mesh.add_faces(Part.WATER_WALL, points[:, corners], rim.tile[which])
