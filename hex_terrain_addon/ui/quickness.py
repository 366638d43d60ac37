"""Whether a change is quick enough to follow a dragged slider. One that takes many seconds waits for Update."""

import math
from dataclasses import replace

from bpy.types import Mesh

from ..base.progress import NODE_GRAPH, Progress
from ..map.terrain_types import DEFAULT_TYPES, TYPE_SPECS
from ..settings.steps import Step, first_step, needs_relief
from ..settings.terrain_settings import Settings

# Up to these sizes a rebuild takes about a third of a second, which still follows a dragged slider.
_LIVE_TRIANGLES = 1_500_000
_LIVE_RECOLORED_TRIANGLES = 10_000_000
_LIVE_PIXELS = 4100 * 4100
_LIVE_FILTERED_PIXELS = 1500 * 1500
_LIVE_GRAPH_STEPS = 5
_LIVE_ERODED_PIXELS = 300 * 300
_LIVE_SCENERY = 250_000  # pieces, if every cell had the densest type
# Past these, a rebuild takes more than about five seconds.
_LONG_TRIANGLES, _LONG_CELLS, _LONG_PIXELS, _LONG_EROSION_SIZE = 15_000_000, 700_000, 10_000 * 10_000, 1500


def is_slow_step(step: Progress, settings: Settings) -> bool:
    """Return whether a step shows that the work which it is part of will take too long."""
    if step.pixels > _LIVE_ERODED_PIXELS or (step.stage == NODE_GRAPH and 0 < step.share < 1 / _LIVE_GRAPH_STEPS):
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


def laid_out(mesh: Mesh, settings: Settings, framed_by: Settings) -> Settings:
    """Return the settings with the columns, rows and radius that they come to on the terrain's own picture."""
    from ..blender.storage import stored_sources
    from ..generate.site import at_its_scale, count_rows
    from ..heightmaps.framing import Framing

    shape = stored_sources.type_picture_shape(mesh)
    framing = Framing(shape, None, replace(framed_by, bounds=None)) if shape else None
    if summary := stored_sources.load_summary(mesh):
        framing = Framing(summary.shape, summary.pixel, framed_by, summary.reading.georeference(summary.shape))
    settings = at_its_scale(settings, framing.metres if framing else None)
    return replace(settings, rows=count_rows(settings, framing.aspect if framing else None))


def _pixels_are_quick(mesh: Mesh, settings: Settings) -> bool:
    from ..blender.storage import stored_sources

    summary = stored_sources.load_summary(mesh)
    is_filtered = settings.blur or settings.smooth_stairs or settings.sea_color or settings.curve
    most = _LIVE_FILTERED_PIXELS if is_filtered else _LIVE_PIXELS
    type_pixels = math.prod(stored_sources.type_picture_shape(mesh) or (0,))
    return (summary is None or math.prod(summary.shape) <= most) and type_pixels <= _LIVE_FILTERED_PIXELS


def _reads_pixels(mesh: Mesh, settings: Settings) -> bool:
    from ..blender.storage import stored_map

    header = stored_map.load_header(mesh)
    start = first_step(header.settings, settings)
    reads_ground = start <= Step.GROUND or needs_relief(header.settings, settings)
    return not header.from_file and (
        reads_ground or (start <= Step.TYPES and bool(settings.type_picture or settings.features))
    )


def _cells_with(mesh: Mesh, settings: Settings) -> int:
    from ..blender.storage import stored_map
    from ..generate.changes.work import reads_alike
    from ..grid.shapes import count_cells

    header = stored_map.load_header(mesh)
    if not _reads_pixels(mesh, settings):
        return header.stats.cells
    is_same_picture = reads_alike(settings, header.settings)
    settings = laid_out(mesh, settings, settings if is_same_picture else header.settings)
    return count_cells(settings.shape, settings.columns, settings.rows or 1, settings.radius)


def is_quick(mesh: Mesh, settings: Settings) -> bool:
    from ..blender.storage import stored_map

    if _reads_pixels(mesh, settings) and not _pixels_are_quick(mesh, settings):
        return False
    densest = max(kind.density for kind in stored_map.load_header(mesh).types)
    return is_small(_cells_with(mesh, settings), settings, densest)


def takes_long(mesh: Mesh, settings: Settings) -> bool:
    from ..blender.storage import stored_sources

    cells = _cells_with(mesh, settings)
    if cells > _LONG_CELLS or settings.estimate_triangles(cells) > _LONG_TRIANGLES:
        return True
    summary = stored_sources.load_summary(mesh)
    if summary is None or not _reads_pixels(mesh, settings):
        return False
    is_eroded_finely = settings.erosion and min(settings.erosion_size, max(summary.shape)) > _LONG_EROSION_SIZE
    return is_eroded_finely or math.prod(summary.shape) > _LONG_PIXELS


def is_small(cells: int, settings: Settings, densest_type: float, most_triangles: int = _LIVE_TRIANGLES) -> bool:
    pieces = cells * settings.scenery * settings.scenery_density * densest_type
    return settings.estimate_triangles(cells) <= most_triangles and pieces <= _LIVE_SCENERY
