"""What lies under the mouse."""

from typing import TypeGuard

import numpy as np
from bpy.types import Context, Object

from ...base.arrays import Floats
from ...blender.object.live import LiveMap, live_map
from ...blender.typed import mesh_of, present
from ...grid.cells import Cell
from ..actions import is_readable_terrain
from ..operators.placement import make_active

Pixel = tuple[float, float]


def _ray(context: Context, pixel: Pixel) -> tuple[Floats, Floats]:
    """Return the origin and direction of the ray through a pixel, starting at the near clipping plane.

    Blender's own helper starts an orthographic camera's ray past the scene.
    """
    region = present(context.region)
    view = present(context.region_data)
    x, y = 2 * np.divide(pixel, (region.width, region.height)) - 1
    to_world = np.linalg.inv(np.array(view.window_matrix, np.float64) @ np.array(view.view_matrix, np.float64))
    near, further = (point[:3] / point[3] for point in (to_world @ (x, y, depth, 1) for depth in (-1, 0)))
    return near, (further - near) / np.linalg.norm(further - near)


def cell_under(context: Context, obj: Object, live: LiveMap, pixel: Pixel) -> Cell | None:
    return live.pick(obj.matrix_world, *_ray(context, pixel))


def point_under(context: Context, obj: Object, live: LiveMap, pixel: Pixel) -> tuple[float, float] | None:
    """Return the axial coordinates under a pixel, not rounded to a cell."""
    if (hit := live.hit(obj.matrix_world, *_ray(context, pixel))) is None:
        return None
    q, r = live.header.layout.to_fractional(*live.surface.tiles.straightened(hit[0], hit[1]))
    return float(q), float(r)


def is_workable(obj: Object | None) -> TypeGuard[Object]:
    return is_readable_terrain(obj) and obj.mode == "OBJECT" and obj.visible_get()


def activate_terrain_under(context: Context, pixel: Pixel) -> bool:
    """Make the terrain under the pixel active, and return whether that changed the active object."""
    origin, direction = _ray(context, pixel)

    def distance_to(obj: Object) -> float:
        hit = live_map(mesh_of(obj)).hit(obj.matrix_world, origin, direction)
        away = np.inf if hit is None else float((np.array(obj.matrix_world)[:3] @ (*hit, 1) - origin) @ direction)
        if obj == context.object:
            return away * (1 - 1e-6)  # a copy in the same place does not take over
        return away

    distances = {obj: distance_to(obj) for obj in context.visible_objects if is_workable(obj)}
    nearest = min(distances, key=distances.__getitem__, default=None)
    if nearest is None or nearest == context.object or distances[nearest] == np.inf:
        return False
    make_active(context, nearest)
    return True
