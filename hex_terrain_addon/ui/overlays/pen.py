"""Lines and text in a region's pixels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, cast

import blf
import gpu
import numpy as np
from bpy.types import Context, Object, RegionView3D
from gpu.types import GPUShader
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...base.arrays import Floats, Ints
from ...blender.object.live import LiveMap
from ...blender.typed import present
from ..typed import ui_scale, uncovered_span

Color = tuple[float, ...]
_FONT = 0
_POINTS = 11
_TEXT = (1.0, 1.0, 1.0, 1.0)
_BACKING = (0.08, 0.08, 0.09, 0.8)


def builtin_shader(name: Literal["UNIFORM_COLOR", "POLYLINE_UNIFORM_COLOR", "SMOOTH_COLOR"]) -> GPUShader:
    return cast(GPUShader, gpu.shader.from_builtin(name))


def viewport_size() -> Sequence[int]:
    return cast(Sequence[int], gpu.state.viewport_get())[2:]


def on_surface(live: LiveMap, x: Floats, y: Floats) -> Floats:
    """Return the (..., 3) points of the surface at x and y, in the terrain's own space."""
    hex_map = live.board.map
    own = hex_map.height[hex_map.cells.index_of(*hex_map.layout.to_cell(x, y))]
    return np.stack((x, y, live.surface.heights_at(x, y, off_mesh=own)), axis=-1)


def centres(live: LiveMap, cells: Ints) -> Floats:
    hex_map = live.board.map
    return on_surface(live, *hex_map.layout.to_world(hex_map.cells.q[cells], hex_map.cells.r[cells]))


def to_pixels(context: Context, obj: Object, points: Floats) -> Floats:
    """Return the points as (..., 2) pixels of the region, with NaN for those behind the eye."""
    matrix = np.array(present(context.region_data).perspective_matrix @ obj.matrix_world)
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    depth = np.where(clip[..., 3:] > 1e-6, clip[..., 3:], np.nan)
    return (clip[..., :2] / depth + 1) / 2 * (present(context.region).width, present(context.region).height)


def nearer(view: RegionView3D, share: float) -> Matrix:
    """Return the view's projection with things nearer by a share of their distance, so that they do not flicker."""
    projection = view.window_matrix.copy()
    projection[2][3] += (projection[2][3] if view.is_perspective else projection[2][2] * view.view_distance) * share
    return projection


@contextmanager
def on_top_of_surfaces(blend: Literal["ALPHA", "ALPHA_PREMULT"]) -> Iterator[None]:
    gpu.state.blend_set(blend)
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(False)
    yield
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def stroke(context: Context, ends: Floats) -> None:
    """Draw white lines with a dark edge, which show on any ground. `ends` is (segments, 2, 2)."""
    points = ends[~np.isnan(ends).any(axis=(1, 2))].reshape(-1, 2)
    if not len(points):
        return
    shader = builtin_shader("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", viewport_size())
    for color, width in ((_BACKING, 4), (_TEXT, 2)):
        shader.uniform_float("lineWidth", width * ui_scale(context))
        _draw(shader, "LINES", np.pad(points, ((0, 0), (0, 1))), color)


def label(context: Context, centre: Sequence[float], text: str, *, backed: bool = False) -> None:
    if np.isnan(centre).any():
        return
    line = _set_font(context)
    left = centre[0] - _width(text) / 2
    bottom = centre[1] - line / 2
    if backed:
        box(left - line / 3, bottom, 2 * centre[0] - left + line / 3, bottom + line)
    else:
        _write(left + 1, bottom + line * 0.28 - 1, text, _BACKING)
    _write(left, bottom + line * 0.28, text, _TEXT)


def labels(context: Context, centres: Floats, texts: Sequence[str], *, backed: bool = False) -> None:
    """Leave out a label that would cover an earlier one. One that is `backed` first tries a line higher."""
    line = _set_font(context)
    taken = np.zeros((0, 3))  # x, y and width
    for (x, y), text in zip(centres.tolist(), texts, strict=True):
        width = _width(text) + line / 2
        for height in (y, y + 1.1 * line) if backed else (y,):
            if not (
                (np.abs(taken[:, 0] - x) < (taken[:, 2] + width) / 2) & (np.abs(taken[:, 1] - height) < line)
            ).any():
                label(context, (x, height), text, backed=backed)
                taken = np.vstack((taken, (x, height, width)))
                break


def note(context: Context, mouse: Sequence[float], lines: list[str]) -> None:
    """Draw lines of text in a box beside the mouse, kept clear of the sidebar."""
    line = _set_font(context)
    width = max(map(_width, lines)) + line
    height = (len(lines) + 0.5) * line
    left = min(mouse[0] + 1.6 * line, uncovered_span(context)[1] - width)
    top = max(mouse[1] - 1.6 * line, height)
    box(left, top - height, left + width, top)
    for number, text in enumerate(lines, start=1):
        _write(left + line / 2, top - number * line, text, _TEXT)


def _set_font(context: Context) -> float:
    """Set the font's size and return the height of a line."""
    size = _POINTS * ui_scale(context)
    blf.size(_FONT, size)
    return size * 1.45


def _width(text: str) -> float:
    return cast(Sequence[float], blf.dimensions(_FONT, text))[0]


def _write(x: float, y: float, text: str, color: Color) -> None:
    blf.position(_FONT, round(x), round(y), 0)
    blf.color(_FONT, *color)
    blf.draw(_FONT, text)


def box(left: float, bottom: float, right: float, top: float, color: Color = _BACKING) -> None:
    corners = np.array([(left, bottom), (right, bottom), (left, top), (right, top)])
    _draw(builtin_shader("UNIFORM_COLOR"), "TRI_STRIP", corners, color)


def _draw(shader: GPUShader, primitive: Literal["LINES", "TRI_STRIP"], points: Floats, color: Color) -> None:
    positions: Any = points.astype(np.float32)
    shader.uniform_float("color", color)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, primitive, {"pos": positions}).draw(shader)
    gpu.state.blend_set("NONE")
