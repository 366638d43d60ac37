"""What lies under the mouse."""

from typing import Any

from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ...blender import storage
from ...blender.live import LiveMap, live_map
from ...grid.cells import Cell
from ..operators import make_active

Pixel = tuple[float, float]


def cell_under(context: Any, obj: Any, live: LiveMap, pixel: Pixel) -> Cell | None:
    view = context.region, context.region_data, pixel
    return live.pick(obj.matrix_world, region_2d_to_origin_3d(*view), region_2d_to_vector_3d(*view))


def is_workable(obj: Any) -> bool:
    return storage.is_terrain(obj) and storage.is_readable(obj.data) and obj.mode == "OBJECT" and obj.visible_get()


def activate_terrain_under(context: Any, pixel: Pixel) -> bool:
    """Whether a click off the active terrain has made another one active."""
    for obj in sorted(filter(is_workable, context.visible_objects), key=lambda each: each != context.object):
        if cell_under(context, obj, live_map(obj.data), pixel) is None:
            continue
        if obj == context.object:
            return False
        make_active(context, obj)
        return True
    return False
