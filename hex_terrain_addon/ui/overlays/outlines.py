"""Cell borders in Solid view, which does not run the materials that draw them everywhere else."""

from typing import Any

import bpy
import gpu
from gpu_extras.batch import batch_for_shader

from ...blender import attributes
from ...blender.storage import stored_map
from ...meshing.uvs import border_edges
from .pen import nearer, on_top_of_surfaces

_COLOR = (0.03, 0.05, 0.04, 0.3)
# Beyond this the lines would only be a grey haze.
MOST_OUTLINED_CELLS = 40_000

_batches: dict[int, tuple[Any, Any]] = {}
_suspect: set[int] = set()


def border_lines(mesh: Any) -> Any:
    """The vertices' positions and the (lines, 2) pairs of them, or None."""
    grid, edges, positions = (
        each.read(mesh) for each in (attributes.GRID, attributes.EDGE_VERTICES, attributes.POSITION)
    )
    return None if grid is None or edges is None else (positions, border_edges(grid, edges))


def _batch(obj: Any, shader: Any) -> Any:
    """Painting reports a change of geometry too, but leaves the lines as they are."""
    uid = obj.session_uid
    if uid in _suspect or uid not in _batches:
        _suspect.discard(uid)
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        shape = (
            attributes.checksum(attributes.POSITION.read(mesh)),
            len(mesh.edges),
            attributes.GRID.name in mesh.attributes,
        )
        if uid not in _batches or _batches[uid][0] != shape:
            positions, lines = border_lines(mesh) or (None, ())
            batch = batch_for_shader(shader, "LINES", {"pos": positions}, indices=lines) if len(lines) else None
            _batches[uid] = shape, batch
    return _batches[uid][1]


def _shows_outlines(obj: Any) -> bool:
    return (
        obj.mode == "OBJECT"
        and obj.display_type in ("SOLID", "TEXTURED")
        and stored_map.is_readable(obj.data)
        and stored_map.load_header(obj.data).stats.cells <= MOST_OUTLINED_CELLS
    )


def draw(terrains: list[Any]) -> None:
    context: Any = bpy.context
    if context.space_data.shading.type != "SOLID" or not context.space_data.overlay.show_overlays:
        return
    for obj in filter(_shows_outlines, terrains):
        shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        if batch := _batch(obj, shader):
            _draw_lines(batch, shader, obj.matrix_world, context)


def _draw_lines(batch: Any, shader: Any, matrix: Any, context: Any) -> None:
    matrices: Any = gpu.matrix
    state: Any = gpu.state
    with on_top_of_surfaces("ALPHA"), matrices.push_pop(), matrices.push_pop_projection():
        matrices.multiply_matrix(matrix)
        matrices.load_projection_matrix(nearer(context.region_data, 0.004))
        shader.uniform_float("viewportSize", state.viewport_get()[2:])
        shader.uniform_float("lineWidth", context.preferences.system.pixel_size)
        shader.uniform_float("color", _COLOR)
        batch.draw(shader)


def forget_changed(scene: Any, depsgraph: Any) -> None:
    if _batches:
        _suspect.update(update.id.original.session_uid for update in depsgraph.updates if update.is_updated_geometry)
        _suspect.intersection_update(_batches)
        for uid in _batches.keys() - {obj.session_uid for obj in scene.objects}:
            del _batches[uid]


def forget_all() -> None:
    _batches.clear()
