"""Making data for an export, and leaving none of it in the file."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from uuid import uuid4

import bpy

_KINDS = ("scenes", "objects", "meshes", "materials", "node_groups", "images")


def unused_name() -> str:
    return uuid4().hex


def _everything() -> list[Any]:
    return [block for kind in _KINDS for block in getattr(bpy.data, kind)]


@contextmanager
def leaving_nothing() -> Iterator[None]:
    before = {block.session_uid for block in _everything()}
    try:
        yield
    finally:
        bpy.data.batch_remove([block for block in _everything() if block.session_uid not in before])


@contextmanager
def working_in(scene: Any) -> Iterator[None]:
    """The glTF exporter needs a window, and leaves it on the scene that it wrote, which takes viewports off cameras."""
    context: Any = bpy.context
    window = context.window or context.window_manager.windows[0]
    before = window.scene, window.view_layer
    spaces = [area.spaces.active for area in window.screen.areas if area.type == "VIEW_3D"]
    views = [(space, space.camera, space.region_3d.view_perspective) for space in spaces]
    with context.temp_override(window=window):
        try:
            with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
                scene.view_layers[0].update()
                yield
        finally:
            if window.scene != before[0]:
                window.scene, window.view_layer = before
                for space, camera, perspective in views:
                    space.camera, space.region_3d.view_perspective = camera, perspective


@contextmanager
def named(blocks: Any, names: Iterable[tuple[Any, str]]) -> Iterator[None]:
    """Exporters write the names that data has in the file, so whatever holds one of these lends it for the while."""
    with ExitStack() as stack:
        for block, name in names:
            holder = blocks.get((name, None))
            if holder is not None and not holder.override_library:
                holder.name = unused_name()
                stack.callback(setattr, holder, "name", name)
            block.name = name
            stack.callback(setattr, block, "name", unused_name())
        yield
