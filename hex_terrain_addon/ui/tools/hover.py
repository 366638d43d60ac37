"""The outline and the facts of the cell under the mouse. They are drawn as a cursor, so the scene is not redrawn."""

from collections.abc import Mapping
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.types import Context

from ...base.arrays import Floats, Ints
from ...blender.object.live import LiveMap, lies_on_its_cells, live_map
from ...blender.typed import mesh_of, present
from ...grid.cells import NO_CELL, Cell
from ...grid.coordinates import DIRECTIONS, corners_of, distance, ring
from ...map.fields import FIELDS, Domain, Field
from ...tactics.board import CellFacts
from ..overlays import pen
from ..translation import tr
from . import selection
from .catalogue import TOOLS
from .drag_operators import MOVED_MESH
from .pointer import cell_under, is_workable


def describe_cell(facts: CellFacts, fields: Mapping[str, Field] = FIELDS) -> list[str]:
    cost = tr("impassable") if facts.cost is None else tr("cost {:g}").format(facts.cost)
    kinds = [facts.type, tr("blocked") if facts.blocked else cost]
    if facts.river:
        kinds.append(tr("river"))
    if facts.rail:
        kinds.append(tr("railway"))
    for name, value in facts.fields.items():
        word = tr(fields[name].key)
        has_number = fields[name].domain is Domain.CELL and not isinstance(value, bool)
        if fields[name].choices:
            kinds.append(f"{word} {fields[name].choices[int(value)]}")
        elif word not in kinds[1:]:
            kinds.append(f"{word} {value:g}" if has_number else word)
    lines = [", ".join(kinds), tr("Height {:,.5g}").format(facts.height)]
    lines += [tr("Cube {}, {}, {}").format(*facts.cube), tr("Column {}, row {}").format(*facts.offset)]
    if facts.latitude is not None and facts.longitude is not None:
        north, east = "NS"[facts.latitude < 0], "EW"[facts.longitude < 0]
        lines.append(f"{abs(facts.latitude):.4f}° {north}, {abs(facts.longitude):.4f}° {east}")
    if facts.elevation is not None:
        lines.append(tr("Elevation {:,} m").format(round(facts.elevation)))
    return lines + ([facts.settlement] if facts.settlement else [])


def rim_of(live: LiveMap, centre: Cell, radius: int) -> Floats:
    """Return the border of the cells within `radius` as (segments, 2, 3) points on the surface."""
    q, r = ring(*centre, radius)
    cell, side = np.nonzero(distance(q[:, None] + DIRECTIONS[:, 0], r[:, None] + DIRECTIONS[:, 1], *centre) > radius)
    return _on_sides(live, live.board.map.grid.index_of(q, r)[cell], side)


def _on_sides(live: LiveMap, cell: Ints, side: Ints) -> Floats:
    hex_map, cell, side = live.board.map, cell[cell != NO_CELL], side[cell != NO_CELL]
    corner_u, corner_v = hex_map.layout.corner_lattice
    u, v = hex_map.layout.to_lattice(hex_map.cells.q[cell], hex_map.cells.r[cell])
    start, end = corners_of(side)
    along = np.array([(0, 0.5), (0.5, 1)])[:, None]
    # A little inside the border, each point has its own cell's height.
    u, v = (
        middle[:, None] + 0.98 * (corner[start, None] * (1 - along) + corner[end, None] * along)
        for middle, corner in ((u, corner_u), (v, corner_v))
    )
    return pen.on_surface(live, *hex_map.layout.lattice_to_world(u, v)).reshape(-1, 2, 3)


def draw_hover(context: Context, active: bpy.types.WorkSpaceTool, mouse: tuple[int, int]) -> None:
    # Blender keeps a tool's cursor in a workspace that is not on show, even after the add-on is disabled.
    if not hasattr(bpy.types.WindowManager, "hex_terrain") or context.region_data is None or context.mode != "OBJECT":
        return
    region = present(context.region)
    obj = context.object
    pixel = mouse[0] - region.x, mouse[1] - region.y
    matrices: Any = gpu.matrix
    with matrices.push_pop():
        matrices.translate((region.x, region.y))
        if not is_workable(obj):
            pen.note(context, pixel, [tr("Click a hex terrain to work on it")])
        elif not lies_on_its_cells(mesh_of(obj)):
            pen.note(context, pixel, MOVED_MESH.split("; "))
        elif cell := cell_under(context, obj, live := live_map(mesh_of(obj)), pixel):
            for each in {0, TOOLS[active.idname].radius}:
                pen.stroke(context, pen.to_pixels(context, obj, rim_of(live, cell, each)))
            if TOOLS[active.idname].name == "stamp":
                pen.stroke(context, pen.to_pixels(context, obj, _on_sides(live, *selection.footprint(live, cell))))
            pen.note(context, pixel, describe_cell(live.board.cell(cell), live.header.game.fields))
