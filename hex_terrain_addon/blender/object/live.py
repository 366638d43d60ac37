"""Terrains' maps kept ready between events, so that hovering and drawing do not read them again."""

from typing import cast

import numpy as np
from bpy.types import IntAttribute, Mesh
from mathutils import Matrix, Vector

from ...base.arrays import Floats
from ...base.caches import Recent
from ...grid.cells import NO_CELL, Cell
from ...map.edits import LayeredMap
from ...map.hex_map import as_shown
from ...meshing.builder import surface_of
from ...meshing.picking import first_hit
from ...meshing.surface import Surface
from ...tactics.board import Board
from .. import attributes
from ..materials.slots import TOP
from ..storage import stored_map

_SAMPLED_SHARES = (0, 0.01, 0.03, 0.05, 0.08, 0.11, 0.14, 0.17, 0.2, 0.3, 0.45, 0.6, 0.75)
_kept = Recent[int, "LiveMap"]()


class LiveMap:
    """One revision of a terrain. It holds none of Blender's data, so undo cannot leave it dangling."""

    def __init__(self, header: stored_map.Header, layers: LayeredMap, board: Board, surface: Surface | None) -> None:
        self.header = header
        self.layers = layers
        self.board = board
        self.known_surface = surface

    @property
    def surface(self) -> Surface:
        if self.known_surface is None:
            self.known_surface = surface_of(self.board.map, self.header.settings.for_mesh)
        return self.known_surface

    def hit(self, matrix_world: Matrix, origin: Vector | Floats, direction: Vector | Floats) -> Floats | None:
        """Return where a ray in world space first meets the terrain, in the terrain's own space."""
        inverse = np.array(matrix_world.inverted_safe())
        return first_hit(self.surface, inverse[:3] @ np.array([*origin[:], 1]), inverse[:3, :3] @ direction[:])

    def pick(self, matrix_world: Matrix, origin: Vector | Floats, direction: Vector | Floats) -> Cell | None:
        hit = self.hit(matrix_world, origin, direction)
        hex_map = self.board.map
        if hit is None:
            return None
        q, r = hex_map.layout.to_cell(*self.surface.tiles.straightened(hit[0], hit[1]))
        return None if hex_map.cells.index_of(q, r) == NO_CELL else (int(q), int(r))


def live_map(mesh: Mesh) -> LiveMap:
    header = stored_map.load_header(mesh)
    known = _kept.recall(mesh.session_uid)
    if known is None or known.header != header:
        layers = stored_map.load_layers(mesh)
        known = keep(mesh, LiveMap(header, layers, Board(as_shown(layers.edited, header.settings)), None))
    return known


def keep(mesh: Mesh, live: LiveMap) -> LiveMap:
    return _kept.keep(mesh.session_uid, live)


def lies_on_its_cells(mesh: Mesh) -> bool:
    """Return False once most of the mesh has moved in its own space, as it does when a transform is applied.

    It looks at only a few faces, so that it can be asked at every event.
    """
    layers = [mesh.attributes.get(each.name) for each in (attributes.Q, attributes.R, attributes.PART)]
    if not mesh.polygons or not all(layers):
        return False
    live = live_map(mesh)
    q, r, part = (cast(IntAttribute, layer).data for layer in layers)
    header = live.header
    layout = live.header.layout
    # Tops come first in a mesh, so these are mostly tops however much else there is.
    faces = sorted({int((len(mesh.polygons) - 1) * share) for share in _SAMPLED_SHARES})
    faces = [face for face in faces if part[face].value == TOP] or faces
    x, y, z = np.array([mesh.polygons[face].center for face in faces]).T
    cell_x, cell_y = layout.to_world([q[face].value for face in faces], [r[face].value for face in faces])
    size = layout.cell_size * max(layout.stretch_x, layout.stretch_y)
    farthest = size * (16 if header.stats.spans_cells else 1)
    leeway = header.settings.bevel + size / 20 + header.stats.height_error
    off_surface = np.abs(
        np.maximum(z, live.surface.water_on(live.surface.tile_at(x, y))) - live.surface.heights_at(x, y)
    )
    return bool(np.mean((np.hypot(x - cell_x, y - cell_y) <= farthest) & (off_surface <= leeway)) >= 0.5)
