"""Making data for an export, and leaving none of it in the file."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from uuid import uuid4

import bpy

_KINDS = ("scenes", "collections", "objects", "meshes", "materials", "node_groups", "images")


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
def in_a_scene_of_its_own(collection: Any) -> Iterator[None]:
    """Where the user's units and objects have no say."""
    scene: Any = bpy.data.scenes.new(unused_name())
    context: Any = bpy.context
    scene.collection.children.link(collection)
    with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        scene.view_layers[0].update()
        yield


@contextmanager
def in_the_open_scene(collection: Any) -> Iterator[None]:
    """The glTF exporter needs a window, and switches it to the scene that it writes."""
    context: Any = bpy.context
    with context.temp_override(window=context.window or context.window_manager.windows[0]):
        context.scene.collection.children.link(collection)
        context.view_layer.update()
        yield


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
