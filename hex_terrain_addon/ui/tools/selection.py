"""The selected cells, and the copy of them that the Stamp tool pastes."""

import numpy as np
from bpy.types import Mesh

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...blender.object.live import LiveMap
from ...grid.cells import NO_CELL, Cell
from ...map.game.stamps import Stamp
from .. import probe
from ..properties.options import options


class _State:
    stamp: Stamp | None = None


def select(mesh: Mesh, live: LiveMap, cells: Ints) -> None:
    """Selecting copies at once, so the stamp stays as it was when the map changes."""
    listed: tuple[Cell, ...] = tuple(live.board.map.cells.listed(cells))
    probe.ask(probe.Probe(mesh.session_uid, "select", listed[0], cells=listed) if listed else None)
    if listed:
        _State.stamp = Stamp.of(live.layers.edited, cells)


def selected(asked: probe.Probe | None, live: LiveMap) -> Ints:
    found = live.board.map.cells.find(asked.cells) if asked else np.zeros(0, np.intp)
    return found[found != NO_CELL]


def footprint(live: LiveMap, at: Cell) -> tuple[Ints, Ints]:
    """Return the border of what a paste would cover, as cells and their sides. Some cells may be NO_CELL."""
    if _State.stamp is None:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    hex_map = live.board.map
    own = _State.stamp.part.cells
    motion = _State.stamp.motion_to(hex_map.layout, at, options().stamp_turn, mirrored=options().stamp_mirror)
    side, cell = np.nonzero(own.neighbours == NO_CELL)
    return hex_map.grid.index_of(*motion.moved(own.q[cell], own.r[cell])), motion.sides[side]


def stamp() -> Stamp:
    if _State.stamp is None:
        raise TerrainError("Select some cells with the Select tool first.")
    return _State.stamp
