"""What lies under the mouse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...blender.object.live import LiveMap, live_map
from ...grid.cells import Cell
from ..actions import is_readable_terrain
from ..operators.placement import make_active

Pixel = tuple[float, float]


def _ray(context: Any, pixel: Pixel) -> tuple[NDArray, NDArray]:
    """From the near clipping plane. Blender's own helper starts an orthographic camera's ray past the scene."""
    view, (x, y) = context.region_data, 2 * np.divide(pixel, (context.region.width, context.region.height)) - 1
    to_world = np.linalg.inv(np.array(view.window_matrix, np.float64) @ np.array(view.view_matrix, np.float64))
    near, further = (point[:3] / point[3] for point in (to_world @ (x, y, depth, 1) for depth in (-1, 0)))
    return near, (further - near) / np.linalg.norm(further - near)


def cell_under(context: Any, obj: Any, live: LiveMap, pixel: Pixel) -> Cell | None:
    return live.pick(obj.matrix_world, *_ray(context, pixel))


def is_workable(obj: Any) -> bool:
    return is_readable_terrain(obj) and obj.mode == "OBJECT" and obj.visible_get()


def activate_terrain_under(context: Any, pixel: Pixel) -> bool:
    """Whether the click was on another terrain than the active one, which is active now."""
    origin, direction = _ray(context, pixel)

    def distance_to(obj: Any) -> float:
        hit = live_map(obj.data).hit(obj.matrix_world, origin, direction)
        away = np.inf if hit is None else float((np.array(obj.matrix_world)[:3] @ (*hit, 1) - origin) @ direction)
        return away * (1 - 1e-6 * (obj == context.object))  # a copy in the same place does not take over

    distances = {obj: distance_to(obj) for obj in context.visible_objects if is_workable(obj)}
    nearest = min(distances, key=distances.__getitem__, default=None)
    if nearest in (None, context.object) or distances[nearest] == np.inf:
        return False
    make_active(context, nearest)
    return True
