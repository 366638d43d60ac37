"""Tints and grid lines on a terrain's own faces.

The shader works out the cell under each pixel, so they fit the mesh exactly and show true cells at every resolution.
"""

from functools import cache
from typing import Any, cast

import gpu
import numpy as np
from bpy.types import Context, Mesh, Object
from gpu.types import GPUBatch, GPUShader
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from ...base.arrays import Ints, runs
from ...blender import attributes
from ...blender.materials.slots import WALL, WATER
from ...blender.object.live import LiveMap
from ...blender.typed import present
from ...grid.cells import Cells
from ...grid.layout import Layout
from ..typed import pixel_size, viewport
from .pen import nearer, on_top_of_surfaces
from .tints import Tints

# Positions are (q, r, height in cell sizes). A texel's alpha has 2 added if it is outlined and 4 if it is hatched.
_VERTEX = "void main() { place = pos; gl_Position = to_screen * vec4(pos, 1.0); }"
_FRAGMENT = """
vec4 tint_of(ivec2 cell) {
  ivec2 texel = cell + (cell.yx >> 1) * frame.zw - frame.xy;
  bool inside = all(greaterThanEqual(texel, ivec2(0))) && all(lessThan(texel, textureSize(tints, 0)));
  return inside ? texelFetch(tints, texel, 0) : vec4(0.0);
}
bool is_outlined(vec4 tint) { return mod(tint.a, 4.0) >= 2.0; }
vec4 over(vec4 below, vec3 above, float alpha) { return below * (1.0 - alpha) + vec4(above, 1.0) * alpha; }
vec3 towards_sides(vec2 at) { return vec3(2.0 * at.x + at.y, at.x + 2.0 * at.y, at.x - at.y); }

void main() {
  /* A step further along the line of sight puts a wall inside its own column. */
  vec2 axial = (place + 0.02 * normalize(place * eye.w - eye.xyz)).xy;
  vec3 cube = vec3(axial, -axial.x - axial.y);
  vec3 whole = floor(cube + 0.5);
  vec3 moved = abs(whole - cube);
  if (moved.x > moved.y && moved.x > moved.z) { whole.x = -whole.y - whole.z; }
  else if (moved.y > moved.z) { whole.y = -whole.x - whole.z; }
  ivec2 cell = ivec2(whole.xy);

  vec3 reach = towards_sides(place.xy - whole.xy);
  vec3 pixels = (1.0 - abs(reach)) / (fwidth(towards_sides(place.xy)) * style.y + 1e-6);
  float upness = abs(normalize(cross(dFdx(place), dFdy(place))).z);
  float is_top = step(0.02, upness);
  float stripe = abs(fract(1.5 * (place.x + place.y) + 0.5 * place.x) - 0.5);

  vec4 own = tint_of(cell);
  color = vec4(own.rgb * (0.45 + 0.55 * upness), mod(own.a, 2.0));
  if (own.a >= 4.0) { color = over(color, vec3(0.6, 0.01, 0.01), stripe < 0.2 ? 0.9 : 0.25); }
  float to_border = min(pixels.x, min(pixels.y, pixels.z));
  float fade = smoothstep(2.0, 8.0, 1.0 / length(fwidth(place.xy) + 1e-6));
  color = over(color, vec3(0.0), 0.7 * style.x * is_top * fade * (1.0 - smoothstep(0.3, 1.1, to_border)));
  if (is_outlined(own)) {
    ivec3 way = ivec3(sign(reach));
    float to_rim = min(is_outlined(tint_of(cell + way.x * ivec2(1, 0))) ? 9.0 : pixels.x,
                   min(is_outlined(tint_of(cell + way.y * ivec2(0, 1))) ? 9.0 : pixels.y,
                       is_outlined(tint_of(cell + way.z * ivec2(1, -1))) ? 9.0 : pixels.z));
    color = over(color, vec3(1.0), 0.9 * is_top * (1.0 - smoothstep(1.2, 2.2, to_rim)));
  }
}
"""


@cache
def _shader() -> GPUShader:
    types: Any = gpu.types
    info = types.GPUShaderCreateInfo()
    between = types.GPUStageInterfaceInfo("hex_terrain_skin")
    between.smooth("VEC3", "place")
    for kind, name in (("MAT4", "to_screen"), ("VEC4", "eye"), ("IVEC4", "frame"), ("VEC2", "style")):
        info.push_constant(kind, name)
    info.sampler(0, "FLOAT_2D", "tints")
    info.vertex_in(0, "VEC3", "pos")
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "color")
    info.vertex_source(_VERTEX)
    info.fragment_source(_FRAGMENT)
    return cast(GPUShader, gpu.shader.create_from_info(info))


def forget_shader() -> None:
    _shader.cache_clear()


def skin_of(mesh: Mesh, live: LiveMap, *, features: bool, only_sea: bool = False) -> GPUBatch | None:
    """Return the ground's faces, lifted to the water where under it. `features` adds roads and settlements."""
    positions, corners, part = (
        each.read(mesh) for each in (attributes.POSITION, attributes.CORNER_VERTEX, attributes.PART)
    )
    if positions is None or corners is None or part is None:
        return None
    header = live.header
    sizes = attributes.face_sizes(mesh)
    first = np.cumsum(sizes) - sizes
    fan = np.where((part <= WALL) | (features & (part > WATER)), sizes - 2, 0)
    face, second = runs(first + 1, first + 1 + fan)
    apex = first[face]
    triangles: Any = corners[np.column_stack((apex, second, second + 1))]
    if only_sea:
        triangles = triangles[positions[triangles, 2].max(axis=1) <= header.sea_level]
    if not len(triangles):
        return None
    z = np.maximum(positions[:, 2], header.sea_level) if header.settings.water else positions[:, 2]
    q, r = header.layout.to_fractional(positions[:, 0], positions[:, 1])
    places: Any = np.column_stack((q, r, z / header.layout.cell_size)).astype(np.float32)
    return batch_for_shader(_shader(), "TRIS", {"pos": places}, indices=triangles)


class TintTexture:
    def __init__(self, cells: Cells, tints: Tints) -> None:
        def texels(shear: tuple[int, int]) -> tuple[Ints, Ints]:
            return cells.q + (cells.r >> 1) * shear[0], cells.r + (cells.q >> 1) * shear[1]

        # Rectangles fill a picture best in offset coordinates, and other shapes in axial ones.
        shear = min(((0, 0), (1, 0), (0, 1)), key=lambda each: np.prod([np.ptp(axis) + 1.0 for axis in texels(each)]))
        x, y = texels(shear)
        self.frame = int(x.min()), int(y.min()), *shear
        picture = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1, 4), np.float32)
        picture[y - y.min(), x - x.min()] = tints.rgba
        picture[y - y.min(), x - x.min(), 3] += 2 * tints.outlined + 4 * tints.hatched
        types: Any = gpu.types
        data = types.Buffer("FLOAT", picture.size, picture.ravel())
        self.texture = types.GPUTexture(picture.shape[1::-1], format="RGBA32F", data=data)


def _clearance(context: Context) -> float:
    """Return the least share of their distance by which the depth buffer tells faces apart. More would hide roads."""
    return float(
        np.clip(3 * present(context.region_data).view_distance / viewport(context).clip_start / 2**24, 1e-4, 5e-4)
    )


def draw_skin(
    context: Context, obj: Object, layout: Layout, skin: GPUBatch, tints: TintTexture, *, grid: float
) -> None:
    """`grid` is how strongly the borders show, from 0 to 1."""
    (x, along_q_x, along_r_x), (y, along_q_y, along_r_y) = layout.to_world([0, 1, 0], [0, 0, 1])
    rows = [(along_q_x - x, along_r_x - x, 0, x), (along_q_y - y, along_r_y - y, 0, y), (0, 0, layout.cell_size, 0)]
    view = present(context.region_data)
    to_view = view.view_matrix @ obj.matrix_world @ Matrix([*rows, (0, 0, 0, 1)])
    shader = _shader()
    shader.uniform_float("to_screen", nearer(view, _clearance(context)) @ to_view)
    shader.uniform_float("eye", to_view.inverted_safe() @ Vector((0, 0, 0, 1) if view.is_perspective else (0, 0, 1, 0)))
    shader.uniform_int("frame", tints.frame)
    shader.uniform_float("style", (float(grid), pixel_size(context)))
    shader.uniform_sampler("tints", tints.texture)
    with on_top_of_surfaces("ALPHA_PREMULT"):
        skin.draw(shader)
