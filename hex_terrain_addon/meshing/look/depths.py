"""How far under the water each vertex of the ground lies, for beaches, foam and the colour of the floor."""

import numpy as np

from ...base.arrays import Floats, Ints
from ...grid.cells import NO_CELL
from ...grid.layout import Layout
from ...map.hex_map import HexMap
from ...settings.mesh_stages import MeshSettings
from ..mesh_data import MeshData, Part
from .wetness import nearness

DRY = 0.4  # in cell sizes: ground this far above the water, or far from it, has the value 0
_NO_FOAM = 0.012  # keeps it off level ground that is as high as the water
_BESIDE_WATER = 0.2  # the wetness from which low ground is a beach


def has_depths(hex_map: HexMap, settings: MeshSettings) -> bool:
    return settings.mesh_style.blends and settings.water and bool(hex_map.is_wet.any())


def depths_of(mesh: MeshData, hex_map: HexMap, places: Floats, *, beaches: bool = True) -> Floats:
    """Return float32 (V,): the depth in cell sizes, plus DRY. `places` are the vertices' grid coordinates."""
    owner = np.full(mesh.vertex_count, NO_CELL, np.int32)
    waters = WaterDepths(hex_map)
    for chosen in filter(np.any, (waters.is_shore & beaches, waters.is_lake)):  # a lake has the last word on its border
        for block in mesh.faces:
            if block.part in (Part.SURFACE, Part.FLAT) and len(faces := np.flatnonzero(chosen[block.tiles])):
                owner[block.vertices[faces]] = block.tiles[faces, None]
    return np.maximum(waters.depths(owner, places.T, mesh.positions[:, 2]) + np.float32(DRY), 0)


class WaterDepths:
    """The levels of the water over each cell and beside it."""

    def __init__(self, hex_map: HexMap) -> None:
        self._map = hex_map
        water = np.where(hex_map.is_wet, hex_map.water_level, -np.inf).astype(np.float32)
        self._levels = np.vstack((water, np.append(water, np.float32(-np.inf))[hex_map.ground_grid.neighbours]))
        self.is_shore = np.isinf(water) & np.isfinite(self._levels.max(axis=0))
        self.is_lake = water > np.float32(hex_map.sea_level)

    def depths(self, owner: Ints, places: Floats, z: Floats) -> Floats:
        """Return depths in cell sizes at (2, M) grid coordinates. `owner` is NO_CELL but on shores and in lakes."""
        layout = self._map.layout
        cells = self._map.cells
        size = np.float32(self._map.layout.cell_size)
        depth = (np.float32(self._map.sea_level) - z) / size
        depth[depth < 0] = -DRY
        point = np.flatnonzero(owner != NO_CELL)
        cell = owner[point]
        x, y = places[:: 1 if layout.pointy else -1, point]
        centre_x, centre_y = Layout(layout.orientation).to_world(cells.q[cell], cells.r[cell])
        local = (x - centre_x + 1j * (y - centre_y)) * (1 if layout.pointy else np.exp(-1j * np.pi / 6))
        weights = nearness(local.astype(np.complex64)) * np.isfinite(self._levels.T[cell])
        level = self._levels[weights.argmax(axis=1), cell]
        inland = np.clip(1 - weights.sum(axis=1) / _BESIDE_WATER, 0, 1)
        below = (level - z[point]) / size
        below = np.where((inland > 0) | (below <= 0), np.minimum(below, 0) - _NO_FOAM, below)
        depth[point] = below - DRY * inland
        return np.maximum(depth, np.float32(-DRY))
