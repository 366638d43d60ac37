"""The Terraced style's mesh. `terraces.py` describes the shape."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import NO_CELL
from ..settings import Settings
from ..world.hex_map import HexMap
from ..world.waters import NO_LAKE
from .coasts import coast_shares
from .mesh_data import MeshData, Part
from .solid import Rim, add_walls, close_solid
from .terraces import CLIFF, LEVEL, PROFILES, TOP, Terraces
from .tiles import Tiles

# In cell sizes. Walls reach below the lowest ground, and a lake lies below the tops on its brim.
FOOT, _BELOW_BRIM = 0.2, 0.01


def build_terraced(tiles: Tiles, terraces: Terraces, hex_map: HexMap, settings: Settings) -> MeshData:
    builder = _Builder(tiles, terraces)
    mesh, rim = builder.mesh, builder.add_ground()
    ground = min(0.0, float(terraces.corner.min()), float(terraces.border.min()), float(terraces.height.min()))
    if settings.solid:
        close_solid(mesh, tiles, rim, ground, settings.base)
    else:
        add_walls(mesh, rim, ground - FOOT * tiles.layout.cell_size)
        if settings.water:
            builder.add_water(hex_map, rim)
    mesh.drop_unused_vertices()
    return mesh


class _Builder:
    def __init__(self, tiles: Tiles, terraces: Terraces) -> None:
        self.mesh, self._tiles, self._terraces = MeshData(), tiles, terraces
        self._outline = tiles.corners(tiles.scale, 0)[..., :2]
        self._centres = np.column_stack(tiles.layout.to_world(tiles.cells.q, tiles.cells.r)).astype(np.float32)

    def _add_points(self, tile: NDArray, side: NDArray, left: float, right: float, z: NDArray) -> NDArray:
        """At these shares of the side's two corners."""
        centre = self._centres[tile]
        first, second = (self._outline[tile, corner] - centre for corner in (side, (side + 1) % 6))
        point = centre + left * first + right * second
        return self.mesh.add_vertices(point[..., 0], point[..., 1], z)

    def _add_row(self, tile: NDArray, side: NDArray, depth: float, z: NDArray) -> NDArray:
        """(2, sides): the two ends of a line across the bridge."""
        out = depth * (1 - TOP) / 2
        return np.array([self._add_points(tile, side, *shares, z) for shares in ((TOP + out, out), (out, TOP + out))])

    def add_ground(self) -> Rim:
        mesh, tiles, terraces, every = self.mesh, self._tiles, self._terraces, np.arange(len(self._tiles))
        corners = mesh.add_vertices(self._outline[..., 0], self._outline[..., 1], terraces.corner.T)
        corners = corners.ravel()[tiles.cells.corner_owners(tiles.links).T]
        tops = self._add_points(every[:, None], np.arange(6), TOP, 0, terraces.height[:, None])
        is_plain = (terraces.profile == LEVEL).all(axis=0)
        mesh.add_faces(Part.FLAT, np.where(is_plain[:, None], corners, tops), every)
        side, tile = np.nonzero((terraces.profile == LEVEL) & ~is_plain)
        ahead = (side + 1) % 6
        quads = tops[tile, side], corners[tile, side], corners[tile, ahead], tops[tile, ahead]
        mesh.add_faces(Part.FLAT, np.column_stack(quads), tile)

        borders = self._add_borders()
        for kind, (depths, shares) in PROFILES.items():
            side, tile = np.nonzero(terraces.profile == kind)
            ends, height = np.array([side, (side + 1) % 6]), terraces.height[tile]
            rows = [tops[tile, ends]]
            for depth, share in zip(depths[1:-1], shares[1:-1], strict=True):
                rows.append(self._add_row(tile, side, depth, height + share * (terraces.border[side, tile] - height)))
            rows.append(borders[:, side, tile])
            left, right = corners[tile, ends]
            for inner, outer in pairwise(rows):
                part = Part.WALL if kind == CLIFF and outer is rows[-1] else Part.FLAT
                mesh.add_faces(part, np.column_stack((inner[0], outer[0], outer[1], inner[1])), tile)
                fans = np.column_stack((inner[0], left, outer[0])), np.column_stack((outer[1], right, inner[1]))
                mesh.add_faces(part, np.vstack(fans), np.tile(tile, 2))
        return self._rim(corners, borders)

    def _add_borders(self) -> NDArray:
        """(2, 6, N): the vertices where each bridge meets the border, shared with the tile across it."""
        links, has_bridge = self._tiles.links, self._terraces.profile != LEVEL
        is_owner = (links == NO_CELL) | (np.arange(6) < 3)[:, None]
        borders = np.zeros((2, *links.shape), np.int32)
        side, tile = np.nonzero(has_bridge & is_owner)
        borders[:, side, tile] = self._add_row(tile, side, 1, self._terraces.border[side, tile])
        side, tile = np.nonzero(has_bridge & ~is_owner)
        borders[:, side, tile] = borders[::-1, side - 3, links[side, tile]]
        return borders

    def _rim(self, corners: NDArray, borders: NDArray) -> Rim:
        side, tile = np.nonzero(self._tiles.links == NO_CELL)
        points = np.column_stack((corners[tile, side], *borders[:, side, tile], corners[tile, (side + 1) % 6]))
        row, place = np.nonzero((self._terraces.profile[side, tile] != LEVEL)[:, None] | [True, False, False, True])
        start = np.flatnonzero(place < 3)
        along = points[row, place]
        return Rim(along[start], along[start + 1], tile[row[start]], side[row[start]], place[start + 1] == 3)

    def add_water(self, hex_map: HexMap, rim: Rim) -> None:
        """Over each wet tile, and over the band of a dry one where it faces a wet one."""
        mesh, tiles, terraces = self.mesh, self._tiles, self._terraces
        level = hex_map.water_level - np.float32(_BELOW_BRIM * tiles.layout.cell_size) * (hex_map.lakes > NO_LAKE)
        is_wet = terraces.height < level
        wet = np.flatnonzero(is_wet)
        corners = mesh.add_positions(tiles[wet].corners(tiles.scale, level[wet]))
        mesh.add_faces(Part.WATER, corners, wet)
        facing = np.append(level, np.float32(hex_map.sea_level))[tiles.cells.neighbours]
        lowest = np.minimum.reduce([terraces.border, terraces.corner, np.roll(terraces.corner, -1, axis=0)])
        side, tile = np.nonzero(~is_wet & (lowest < facing) & (terraces.beside < facing))
        z = np.minimum(facing[side, tile], terraces.height[tile] - _BELOW_BRIM * tiles.layout.cell_size)
        band = [self._add_points(tile, side, a, b, z) for a, b in ((TOP, 0), (1, 0), (0, 1), (0, TOP))]
        mesh.add_faces(Part.WATER, np.column_stack(band), tile)
        mesh.coasts += [(corners, coast_shares(hex_map, wet)), (np.array(band), np.ones(2, np.float32))]
        if not hex_map.beyond or tiles.gap:
            self._add_water_walls(rim, np.where(is_wet[rim.tile], level[rim.tile], -np.inf))

    def _add_water_walls(self, rim: Rim, level: NDArray) -> None:
        """Between the rim and the water over it; a triangle where the rim comes up out of the water."""
        ends = self.mesh.positions_of(np.column_stack((rim.start, rim.end)))
        depth = level[:, None] - ends[..., 2]
        is_under = depth > _BELOW_BRIM * self._tiles.layout.cell_size
        for under, corners in (((1, 1), [0, 2, 3, 1]), ((1, 0), [0, 2, 3]), ((0, 1), [2, 3, 1])):
            which = (is_under == under).all(axis=1)
            feet, deep = ends[which], depth[which]
            if not all(under):
                wet, dry = under.index(1), under.index(0)
                share = deep[:, wet] / (deep[:, wet] - np.minimum(deep[:, dry], 0))
                feet[:, dry] = feet[:, wet] + share[:, None] * (feet[:, dry] - feet[:, wet])
            tops = feet.copy()
            tops[..., 2] = level[which, None]
            points = self.mesh.add_positions(np.concatenate((tops, feet), axis=1))
            self.mesh.add_faces(Part.WATER_WALL, points[:, corners], rim.tile[which])
