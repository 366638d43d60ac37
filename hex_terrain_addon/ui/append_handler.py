"""Append puts every object that a terrain needs in the scene, our helpers too."""

from collections.abc import Callable

import bpy

from ..blender.storage.terrain_mark import is_terrain

# Blender 4.2 has no such event; there they go at the terrain's next change.
_HANDLERS: list[Callable[..., None]] = getattr(bpy.app.handlers, "blend_import_post", [])


@bpy.app.handlers.persistent
def _tidy_up(*_: object) -> None:
    if any(map(is_terrain, bpy.data.objects)):
        from ..blender.instances.modifiers import put_helpers_away

        put_helpers_away()


def register() -> None:
    _HANDLERS.append(_tidy_up)


def unregister() -> None:
    _HANDLERS.remove(_tidy_up)
