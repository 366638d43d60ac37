"""The overlays' text and the line of a path."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from bpy.types import Context, Object
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints, Mask
from ...blender.object.live import LiveMap
from ...blender.typed import present
from ...grid.coordinates import axial_to_offset, distance
from ...map.fields import Field
from ...map.markers import MODEL
from ...tactics.board import Board
from ..probe import Answer
from ..tools.pointer import cell_under
from ..translation import tr
from ..typed import ui_scale, uncovered_span
from . import pen
from .tints import IMPASSABLE, cost_levels, heat_colors, layer_colors

_LABELLED_RINGS, _SMALLEST_LABELLED = 10, 40  # cells from the middle of the view; pixels between centres
_MOST_IN_LEGEND = 12


def draw_coordinates(context: Context, obj: Object, live: LiveMap, form: str) -> None:
    hex_map = live.board.map
    region = present(context.region)
    middle = cell_under(context, obj, live, (region.width / 2, region.height / 2))
    if middle is None:
        focus = obj.matrix_world.inverted_safe() @ present(context.region_data).view_location
        q, r = hex_map.layout.to_cell(*np.clip(focus[:2], *np.reshape(hex_map.bounds, (2, 2))))
        middle = int(q), int(r)
    cells, _ = hex_map.cells.around(middle, _LABELLED_RINGS)
    points = pen.centres(live, cells)
    pixels = pen.to_pixels(context, obj, points)
    spacing = 3**0.5 * hex_map.layout.cell_size
    beside = (pen.to_pixels(context, obj, points + step) for step in ((spacing, 0, 0), (0, spacing, 0)))
    is_large = np.maximum(*(np.hypot(*(each - pixels).T) for each in beside)) > _SMALLEST_LABELLED * ui_scale(context)
    wanted = is_large & _is_in_view(context, obj, live, points)
    first = hex_map.cells.q[cells[wanted]]
    second = hex_map.cells.r[cells[wanted]]
    if form == "OFFSET":
        first, second = axial_to_offset(first, second, hex_map.layout.orientation, hex_map.layout.offset)
    pen.labels(context, pixels[wanted], [f"{one}, {other}" for one, other in zip(first, second, strict=True)])


def _is_in_view(context: Context, obj: Object, live: LiveMap, points: Floats) -> Mask:
    """Return whether the ground nearby leaves each point unhidden."""
    view = present(context.region_data)
    size = live.header.layout.cell_size
    from_view = np.array((view.view_matrix @ obj.matrix_world).inverted_safe())[:3]
    to_eye = from_view[:, 3] - points if view.is_perspective else from_view[None, :, 2]
    to_eye = to_eye / np.linalg.norm(to_eye, axis=1, keepdims=True)
    x, y, z = np.moveaxis(points + np.multiply.outer(size * np.geomspace(0.5, 16, 14), to_eye), -1, 0)
    return ~(live.surface.heights_at(x, y) > z).any(axis=0)


def draw_names(context: Context, obj: Object, live: LiveMap) -> None:
    hex_map = live.board.map
    markers = [each for each in hex_map.markers if each.kind != MODEL]  # a label would hide a placed model
    if not markers:
        return
    points = pen.centres(live, hex_map.cells.find(each.centre for each in markers))
    points[:, 2] += np.array([2.2 if each.built_on else 0.0 for each in markers]) * hex_map.layout.cell_size
    _draw_pins(context, obj, live, hex_map.cells.find(each.centre for each in markers if not each.built_on))
    pixels = pen.to_pixels(context, obj, points) + np.array((0, 12 * ui_scale(context)))
    names = [each.name if each.built_on else f"{each.kind} {each.name}" for each in markers]
    pen.labels(context, pixels, names, backed=True)


def draw_worth(context: Context, obj: Object, live: LiveMap, board: Board) -> None:
    if standing := board.standing:
        pixels = pen.to_pixels(context, obj, pen.centres(live, standing.starts))
        for (x, y), worth in zip(pixels.tolist(), standing.worth.tolist(), strict=True):
            pen.label(context, (x, y - 22 * ui_scale(context)), tr("Worth {:,.4g}").format(worth), backed=True)


def draw_observers(context: Context, obj: Object, live: LiveMap) -> None:
    if live.layers.fog:
        _draw_pins(context, obj, live, live.board.map.cells.find(live.layers.fog.observers))


def _draw_pins(context: Context, obj: Object, live: LiveMap, cells: Ints) -> None:
    if not len(cells):
        return
    angles = np.linspace(0, 2 * np.pi, 13)
    circle = np.array(list(pairwise(np.column_stack((np.cos(angles), np.sin(angles))))))
    pixels = pen.to_pixels(context, obj, pen.centres(live, cells))
    pen.stroke(context, (pixels[:, None, None] + 5 * ui_scale(context) * circle).reshape(-1, 2, 2))


def draw_answer(context: Context, obj: Object, live: LiveMap, answer: Answer) -> None:
    cells = live.board.map.cells
    probe = answer.probe
    ends = cells.find([probe.start, probe.goal or probe.start])
    if answer.cost is not None:
        pixels = pen.to_pixels(context, obj, pen.centres(live, answer.cells))
        q = cells.q[answer.cells]
        r = cells.r[answer.cells]
        stays_on_map = distance(q[:-1], r[:-1], q[1:], r[1:]) == 1  # a path that wraps jumps across it
        pen.stroke(context, np.stack((pixels[:-1], pixels[1:]), axis=1)[stays_on_map])
    if len(answer.cells):
        _draw_pins(context, obj, live, ends)
    x, y = pen.to_pixels(context, obj, pen.centres(live, ends[1:]))[0]
    pen.label(context, (x, y + 32 * ui_scale(context)), answer.text, backed=True)  # the facts of the cell are below


def draw_legend(context: Context, live: LiveMap) -> None:
    levels = cost_levels(live.board.map)
    shown = levels[np.linspace(0, len(levels) - 1, min(len(levels), _MOST_IN_LEGEND)).round().astype(int)]
    entries = [
        *zip((f"{cost:g}" for cost in shown), heat_colors(shown, levels), strict=True),
        (tr("closed"), IMPASSABLE),
    ]
    _draw_entries(context, entries, 0)


def draw_layer_legend(context: Context, live: LiveMap, layer: Field) -> None:
    values = live.board.map.values(layer.name)
    used = np.unique(values[values != layer.blank])
    shown = used[np.linspace(0, len(used) - 1, min(len(used), _MOST_IN_LEGEND)).round().astype(int)]
    names = [
        layer.choices[each] if layer.choices else layer.name if isinstance(each, bool) else f"{each:g}"
        for each in shown.tolist()
    ]
    _draw_entries(context, list(zip(names, layer_colors(layer, values, shown), strict=True)), 1)


def _draw_entries(context: Context, entries: Sequence[tuple[str, ArrayLike]], row: int) -> None:
    step = 48 * ui_scale(context)
    width = max([step, *(8 * len(text) * ui_scale(context) for text, _ in entries)])
    foot = row * step
    middle = sum(uncovered_span(context)) / 2
    for place, (text, color) in enumerate(entries):
        x = middle + (place - (len(entries) - 1) / 2) * width
        pen.box(x - width / 2, foot + step / 3, x + width / 2, foot + step * 0.6, (*np.power(color, 1 / 2.2), 1.0))
        pen.label(context, (x, foot + step * 0.8), text, backed=True)
