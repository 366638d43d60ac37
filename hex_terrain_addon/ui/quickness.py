"""Whether a change is quick enough to follow a dragged slider. One that is not waits for Update."""

import math

from bpy.types import Mesh

from ..base.progress import EROSION, NODE_GRAPH, Progress
from ..map.terrain_types import DEFAULT_TYPES, TYPE_SPECS
from ..settings.steps import Step, first_step, needs_relief
from ..settings.terrain_settings import Settings

# Up to these sizes a rebuild takes about a third of a second, which still follows a dragged slider.
_LIVE_TRIANGLES = 1_500_000
_LIVE_RECOLORED_TRIANGLES = 10_000_000
_LIVE_PIXELS = 4100 * 4100
_LIVE_FILTERED_PIXELS = 1500 * 1500
_LIVE_GRAPH_STEPS = 5
_LIVE_SCENERY = 250_000  # pieces, if every cell had the densest type


def is_slow_step(step: Progress, settings: Settings) -> bool:
    """Return whether a step shows that the work which it is part of will take too long."""
    if step.stage == EROSION or (step.stage == NODE_GRAPH and 0 < step.share < 1 / _LIVE_GRAPH_STEPS):
        return True
    return not is_small(step.cells, settings, max(kind.density for kind in DEFAULT_TYPES))


def follows_a_drag(mesh: Mesh, *, shapes_mesh: bool) -> bool:
    """Return whether the terrain can follow the slider of a rule, a type or a settlement.

    The answer must not change in mid-drag, so it assumes the densest scenery.
    """
    from ..blender.storage import stored_map

    header = stored_map.load_header(mesh)
    most_triangles = _LIVE_TRIANGLES if shapes_mesh else _LIVE_RECOLORED_TRIANGLES
    return is_small(header.stats.cells, header.settings, TYPE_SPECS["density"].slider_high or 0, most_triangles)


def aspect_of(mesh: Mesh, settings: Settings) -> float | None:
    from ..blender.storage import stored_sources
    from ..heightmaps.framing import Framing

    if summary := stored_sources.load_summary(mesh):
        return Framing(summary.shape, summary.pixel, settings).aspect
    shape = stored_sources.type_picture_shape(mesh)
    return Framing(shape, None, settings).aspect if shape else None


def _pixels_are_quick(mesh: Mesh, settings: Settings) -> bool:
    from ..blender.storage import stored_sources

    summary = stored_sources.load_summary(mesh)
    is_filtered = settings.blur or settings.smooth_stairs or settings.sea_color or settings.curve
    most = _LIVE_FILTERED_PIXELS if is_filtered else _LIVE_PIXELS
    type_pixels = math.prod(stored_sources.type_picture_shape(mesh) or (0,))
    return (summary is None or math.prod(summary.shape) <= most) and type_pixels <= _LIVE_FILTERED_PIXELS


def is_quick(mesh: Mesh, settings: Settings) -> bool:
    from ..blender.storage import stored_map
    from ..generate.changes.work import reads_alike
    from ..generate.site import count_rows
    from ..grid.shapes import count_cells

    header = stored_map.load_header(mesh)
    cells = header.stats.cells
    start = first_step(header.settings, settings)
    reads_pixels = start <= Step.GROUND or needs_relief(header.settings, settings)
    if not header.from_file and (reads_pixels or (start <= Step.TYPES and settings.type_picture)):
        if not _pixels_are_quick(mesh, settings):
            return False
        is_same_picture = reads_alike(settings, header.settings)
        rows = count_rows(settings, aspect_of(mesh, settings if is_same_picture else header.settings))
        cells = count_cells(settings.shape, settings.columns, rows, settings.radius)
    return is_small(cells, settings, max(kind.density for kind in header.types))


def is_small(cells: int, settings: Settings, densest_type: float, most_triangles: int = _LIVE_TRIANGLES) -> bool:
    pieces = cells * settings.scenery * settings.scenery_density * densest_type
    return settings.estimate_triangles(cells) <= most_triangles and pieces <= _LIVE_SCENERY
