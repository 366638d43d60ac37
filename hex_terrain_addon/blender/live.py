"""Terrains' maps kept ready between events, so that hovering and drawing do not read them again."""

from typing import Any

import numpy as np

from ..grid.cells import NO_CELL, Cell
from ..meshing.build import as_shown, surface_of
from ..meshing.picking import first_hit
from ..meshing.surface import Surface
from ..tactics.board import Board
from ..world.edits import LayeredMap
from . import storage

_MOST_KEPT = 4
_kept: dict[int, "LiveMap"] = {}


class LiveMap:
    """One revision of a terrain. It holds none of Blender's data, so undo cannot leave it dangling."""

    def __init__(self, header: storage.Header, layers: LayeredMap, board: Board, surface: Surface | None) -> None:
        self.header, self.layers, self.board, self.known_surface = header, layers, board, surface

    @property
    def surface(self) -> Surface:
        if self.known_surface is None:
            self.known_surface = surface_of(self.board.map, self.header.settings, self.header.stats)
        return self.known_surface

    def pick(self, matrix_world: Any, origin: Any, direction: Any) -> Cell | None:
        """The cell that a ray in the world meets first."""
        inverse, hex_map = np.array(matrix_world.inverted_safe()), self.board.map
        hit = first_hit(self.surface, inverse[:3] @ (*origin, 1), inverse[:3, :3] @ direction[:])
        if hit is None:
            return None
        q, r = hex_map.layout.to_cell(hit[0], hit[1])
        if hex_map.cells.index_of(q, r) != NO_CELL:
            return int(q), int(r)
        # A larger hex can overhang the map's edge.
        index, _ = hex_map.cells.around((int(q), int(r)), min(int(2 * self.header.stats.hex_scale) + 1, 200))
        x, y = hex_map.layout.to_world(hex_map.cells.q[index], hex_map.cells.r[index])
        return hex_map.cells.listed(index)[np.hypot(x - hit[0], y - hit[1]).argmin()] if len(index) else None


def live_map(mesh: Any) -> LiveMap:
    header, known = storage.load_header(mesh), _kept.get(mesh.session_uid)
    if known is None or (known.header.revision, known.header.checksums) != (header.revision, header.checksums):
        layers = storage.load_layers(mesh)
        known = keep(mesh, LiveMap(header, layers, Board(as_shown(layers.edited, header.settings)), None))
    return known


def keep(mesh: Any, live: LiveMap) -> LiveMap:
    _kept.pop(mesh.session_uid, None)
    _kept[mesh.session_uid] = live
    if len(_kept) > _MOST_KEPT:
        del _kept[next(iter(_kept))]
    return live


def forget_all() -> None:
    _kept.clear()


def lies_on_its_cells(mesh: Any) -> bool:
    """False once the whole mesh has moved in its own space, as it does when a transform is applied."""
    header, count = storage.load_header(mesh), len(mesh.polygons)
    q, r = mesh.attributes.get("hex_q"), mesh.attributes.get("hex_r")
    if not count or q is None or r is None:
        return False
    faces = range(0, count, count // 9 + 1)
    x, y = header.layout.to_world([q.data[face].value for face in faces], [r.data[face].value for face in faces])
    centres = np.array([mesh.polygons[face].center for face in faces])
    size = header.layout.cell_size * max(header.layout.stretch_x, header.layout.stretch_y)
    most = size * (1 if header.stats.hex_scale == 1 else 2 * header.stats.hex_scale)
    # A solid's base and a water sheet have faces far from their cells, so only most must agree.
    return bool(np.median(np.hypot(centres[:, 0] - x, centres[:, 1] - y)) <= most)
