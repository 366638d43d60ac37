"""The watertight bodies of a print."""

from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError
from ...grid.coordinates import CORNER_THIRDS, DIRECTIONS, corners_of, sector_shares
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...meshing.builder import MeshStats
from ...meshing.lod.levels import ChunkMesher, whole_level
from ...meshing.printing import printable
from ...settings.terrain_settings import Settings
from .filaments import Filament
from .plates import CLEARANCE

THINNEST_BASE = 2.0  # under the lowest ground; grooves and channels are cut into it
_ON_A_PLATE = 1.0


@dataclass(frozen=True, eq=False)
class Solid:
    filament: Filament
    points: Floats  # (V, 3)
    triangles: Ints  # (T, 3)
    name: str = ""  # left out, it is the filament's


class GroundBuilder:
    """Builds the ground over any of a map's cells. Its underside is at `foot`."""

    def __init__(self, hex_map: HexMap, settings: Settings, scale: Floats, foot: float) -> None:
        thickness = max(settings.base - foot, _ON_A_PLATE if foot else THINNEST_BASE)
        self._settings = replace(settings, solid=True, tile_kit="", base=float(thickness / scale[2]))
        if foot:  # joints need straight borders
            self._settings = replace(self._settings, irregularity=0.0)
        self._map = _let_down(replace(hex_map, frame=hex_map.extent), has_water=settings.water)
        self._mesher = ChunkMesher(self._map, self._settings)
        self._scale = scale
        self._foot = foot
        self.stats: list[MeshStats] = []

    def body(self, filament: Filament, cells: Ints, piece: Ints | None = None) -> Solid:
        """`piece` has all the cells of the piece that it is part of, whose outline is drawn in to leave a clearance."""
        settings = self._settings
        if len(cells) == len(self._map.cells):
            level = whole_level(self._map, settings, features=False)
        elif settings.face_budget:
            raise TerrainError("A face budget is for one mesh; give chunks a preset by --lods or --resolution.")
        else:
            level = self._mesher.level(cells, settings, features=False)
        built = printable(level.built, level.hex_map, settings)
        self.stats.append(built.stats)
        points = built.data.positions.astype(np.float64)
        if piece is not None:
            points[:, :2] += self._inwards(points, piece)
        points *= self._scale
        points[:, 2] += self._foot - points[:, 2].min()
        return Solid(filament, points, np.vstack([each.vertices for each in built.data.faces]))

    def _inwards(self, points: Floats, piece: Ints) -> Floats:
        """Return (V, 2): how far each point moves. The outline's corners do, and the cells' sectors follow."""
        layout = self._map.layout
        cells = self._map.cells[piece]
        q, r = layout.to_cell(points[:, 0], points[:, 1])
        exact_q, exact_r = layout.to_fractional(points[:, 0], points[:, 1])
        sector, *shares = sector_shares(exact_q - q, exact_r - r)
        shift = np.zeros((len(points), 2))
        for corner, share in zip(corners_of(sector), shares, strict=True):
            for step in (np.zeros((1, 2), np.int32), DIRECTIONS[corner], DIRECTIONS[corner - 1]):  # the cells around it
                is_inside = cells.index_of(q + step[:, 0], r + step[:, 1]) >= 0
                to_centre = np.column_stack(layout.unit.to_world(*(step - CORNER_THIRDS[corner] / 3).T))
                shift += (share * is_inside)[:, None] * to_centre
        return shift * (CLEARANCE / 2 / APOTHEM) / self._scale[:2]


def _let_down(hex_map: HexMap, *, has_water: bool) -> HexMap:
    """Return the map with its lowest surface at height 0, since all below that would be slab."""
    drop = (hex_map.top if has_water else hex_map.height).min()
    relief = hex_map.relief
    beyond = hex_map.beyond
    return replace(
        hex_map,
        height=hex_map.height - drop,
        lakes=hex_map.lakes - drop,
        sea_level=float(np.float32(hex_map.sea_level) - drop),
        relief=relief and replace(relief, heights=relief.heights - drop),
        beyond=beyond and replace(beyond, height=beyond.height - drop),
    )
