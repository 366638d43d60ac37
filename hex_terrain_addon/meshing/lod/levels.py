"""The meshes of a chunk at each preset, built so that it meets its neighbours at any of theirs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Ints
from ...map.cutout import cut_out, with_rings
from ...map.hex_map import HexMap
from ...settings.mesh_stages import PRESET_SHARES, MeshSettings
from ..builder import BuiltMesh, MeshStats, build_mesh
from ..demands import USUAL, Demands
from ..features.drawing import Drawing
from ..features.rivers import add_rivers
from ..features.works import add_roads_and_settlements
from ..mesh_data import MeshData
from ..mesher import mesher_class
from ..surface import Surface
from .chunks import chunks_of

_RINGS = 2  # a chunk meets the first ring around it, whose shape depends on the second
_BLOCK = 64


@dataclass(frozen=True, eq=False)
class Level:
    """`built` refers to the cells of `hex_map`, which may reach beyond its own."""

    built: BuiltMesh
    hex_map: HexMap
    index: Ints  # of those cells in the whole map
    own_cells: Ints


def whole_level(hex_map: HexMap, settings: MeshSettings, demands: Demands = USUAL, *, features: bool) -> Level:
    built = build_mesh(hex_map, settings, demands, features=features)
    every = np.arange(len(hex_map.cells))
    return Level(built, hex_map, every, every)


class ChunkMesher:
    """Holds only arrays of cells between one chunk and the next."""

    def __init__(self, hex_map: HexMap, settings: MeshSettings, demands: Demands = USUAL) -> None:
        self._map = hex_map.with_seam()
        self._settings = settings
        self._demands = demands

    @cached_property
    def _floor(self) -> float:
        """The lowest ground of the whole map, so that all chunks' walls and bases end at one height."""
        hex_map = self._map
        settings = self._settings
        height = hex_map.top if settings.solid and settings.water else hex_map.height
        lowest = float(height.min()) - settings.in_style("bevel")
        if settings.mesh_style.has_relief and settings.solid:
            for block in chunks_of(hex_map, _BLOCK):
                around = cut_out(hex_map, with_rings(hex_map.cells, block.cells, _RINGS), beyond=None)
                own = np.searchsorted(around.index, block.cells)
                lowest = min(lowest, mesher_class(settings).lowest_point(around, own, settings))
        return min(lowest, 0.0)

    def level(self, cells: Ints, settings: MeshSettings, *, features: bool) -> Level:
        """Build the mesh of these cells. `settings` are the mesher's at one preset, with or without water and base."""
        around = cut_out(self._map, with_rings(self._map.grid, cells, _RINGS))
        own = np.searchsorted(around.index, cells)
        inner = cut_out(around, own, beyond=around.with_surroundings())
        demands = replace(self._demands, floor=self._floor)
        ground = mesher_class(settings).chunk(inner, around, settings, demands, PRESET_SHARES[settings.resolution])
        data = ground.data
        bare = ground.data.triangles
        data.faces = [replace(block, tiles=own[block.tiles]) for block in data.faces]
        if features:
            _add_features(data, around, own, ground.surface, settings, thinned=settings.is_thinned)
        full = ground.full_triangles + data.triangles - bare
        stats = MeshStats(
            len(cells),
            data.triangles,
            full,
            ground.height_error,
            ground.spans_cells,
            is_coarse=ground.surface.is_coarse,
        )
        return Level(BuiltMesh(data, ground.surface, stats, ground.seam_normals), around, around.index, own)


def _add_features(
    data: MeshData, around: HexMap, own: Ints, surface: Surface, settings: MeshSettings, *, thinned: bool
) -> None:
    blocks = len(data.faces)
    drawing = Drawing(data, around, surface, settings.solid, thinned=thinned)
    add_roads_and_settlements(drawing)
    if around.has_rivers:
        add_rivers(drawing, settings, thinned=thinned)
    if len(data.faces) > blocks:
        data.faces[blocks:] = [
            replace(block, vertices=block.vertices[kept], tiles=block.tiles[kept])
            for block in data.faces[blocks:]
            if (kept := np.isin(block.tiles, own)).any()
        ]
        data.drop_unused_vertices()
        data.group_features()
