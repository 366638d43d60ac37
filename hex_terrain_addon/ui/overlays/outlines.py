"""Cell borders in Solid view, which does not run the materials that draw them everywhere else."""

from typing import Any

import bpy
import gpu
from bpy.types import Context, Depsgraph, Mesh, Object, Scene
from gpu.types import GPUBatch, GPUShader
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...base.arrays import Floats, Ints
from ...blender import attributes
from ...blender.object import live
from ...blender.shots.reveal import is_revealing
from ...blender.storage import stored_map
from ...blender.typed import mesh_of, present
from ...meshing.uvs import border_edges
from ..typed import pixel_size, viewport
from . import skin
from .pen import builtin_shader, nearer, on_top_of_surfaces, viewport_size
from .tints import Tints

_COLOR = (0.03, 0.05, 0.04, 0.3)
# Beyond this the lines would only be a grey haze.
MOST_OUTLINED_CELLS = 40_000

_batches: dict[int, tuple[object, GPUBatch | None]] = {}
_skins: dict[int, tuple[object, GPUBatch | None, skin.TintTexture]] = {}
_suspect: set[int] = set()


def border_lines(mesh: Mesh) -> tuple[Floats, Ints] | None:
    """Return the vertices' positions and the (lines, 2) pairs of them that are cell borders, or None."""
    grid, edges, positions = (
        each.read(mesh) for each in (attributes.GRID, attributes.EDGE_VERTICES, attributes.POSITION)
    )
    return None if grid is None or edges is None else (present(positions), border_edges(grid, edges))


def _batch(obj: Object, shader: GPUShader) -> GPUBatch | None:
    """Return the terrain's lines. They are made again only if its shape changed, which painting does not do."""
    uid = obj.session_uid
    if uid in _suspect or uid not in _batches:
        _suspect.discard(uid)
        mesh = mesh_of(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))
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


def _shows_outlines(obj: Object) -> bool:
    return (
        obj.mode == "OBJECT"
        and obj.display_type in ("SOLID", "TEXTURED")
        and stored_map.is_readable(mesh_of(obj))
        and stored_map.load_header(mesh_of(obj)).stats.cells <= MOST_OUTLINED_CELLS
    )


def draw(terrains: list[Object]) -> None:
    context = bpy.context
    if viewport(context).shading.type != "SOLID" or not viewport(context).overlay.show_overlays:
        return
    for obj in filter(_shows_outlines, terrains):
        shader = builtin_shader("POLYLINE_UNIFORM_COLOR")
        stats = stored_map.load_header(mesh_of(obj)).stats
        if is_revealing(obj):
            _suspect.add(obj.session_uid)  # Blender does not report what a new frame changes
        elif stats.spans_cells or stats.has_water_sheet:
            _draw_cells(context, obj, only_sea=not stats.spans_cells)
        if not (stats.spans_cells or is_revealing(obj)) and (batch := _batch(obj, shader)):
            _draw_lines(batch, shader, obj.matrix_world, context)


def _draw_cells(context: Context, obj: Object, *, only_sea: bool) -> None:
    """Draw the cells' colours and borders on faces that are larger than they are."""
    mesh = mesh_of(obj)
    uid = obj.session_uid
    if not live.lies_on_its_cells(mesh):
        return
    current = live.live_map(mesh)
    is_colored = not only_sea and viewport(context).shading.color_type in ("MATERIAL", "TEXTURE")
    if uid not in _skins or _skins[uid][0] != (current.header.revision, is_colored):
        tints = Tints(current, None, cost=False, fog=False, blocked=False, types=is_colored)
        key = (current.header.revision, is_colored)
        texture = skin.TintTexture(current.board.map.cells, tints)
        _skins[uid] = key, skin.skin_of(mesh, current, features=False, only_sea=only_sea), texture
    _, faces, texture = _skins[uid]
    if faces:
        skin.draw_skin(
            context, obj, current.header.layout, faces, texture, grid=0.45 * current.header.settings.outlines
        )


def _draw_lines(batch: GPUBatch, shader: GPUShader, matrix: Matrix, context: Context) -> None:
    matrices: Any = gpu.matrix
    with on_top_of_surfaces("ALPHA"), matrices.push_pop(), matrices.push_pop_projection():
        matrices.multiply_matrix(matrix)
        matrices.load_projection_matrix(nearer(present(context.region_data), 0.004))
        shader.uniform_float("viewportSize", viewport_size())
        shader.uniform_float("lineWidth", pixel_size(context))
        shader.uniform_float("color", _COLOR)
        batch.draw(shader)


def forget_changed(scene: Scene, depsgraph: Depsgraph) -> None:
    if _batches:
        changed = (present(update.id) for update in depsgraph.updates if update.is_updated_geometry)
        _suspect.update(present(each.original).session_uid for each in changed)
        _suspect.intersection_update(_batches)
        for uid in _batches.keys() - {obj.session_uid for obj in scene.objects}:
            del _batches[uid]


def forget_all() -> None:
    _batches.clear()
    _skins.clear()
