"""Telling a terrain from other objects, which handlers do before anything else is imported."""

from typing import Any

MAP = "hex_terrain_map"


def is_terrain(obj: Any) -> bool:
    return obj is not None and obj.type == "MESH" and MAP in obj.data
