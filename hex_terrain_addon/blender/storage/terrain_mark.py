"""Telling a terrain from other objects, which handlers do before anything else is imported."""

from collections.abc import Container
from typing import cast

from bpy.types import Object

MAP = "hex_terrain_map"


def is_terrain(obj: Object | None) -> bool:
    return obj is not None and obj.type == "MESH" and MAP in cast(Container[str], obj.data)
