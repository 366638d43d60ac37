"""What enabling the extension adds to Blender."""

from typing import Any

import bpy

from .ui import (
    appending,
    change_operator,
    export_operators,
    generate_operator,
    graph_watch,
    importing,
    lists,
    options,
    panels,
    playtest_operators,
    playtest_panels,
    preview,
    properties,
    swatches,
    translating,
    type_operators,
    update_operator,
    world_operators,
)
from .ui.overlays import handlers
from .ui.tools import dragging, toolbar

_WITH_CLASSES: tuple[Any, ...] = (
    *(properties, options),
    *(generate_operator, update_operator, world_operators, export_operators, importing),
    *(swatches, type_operators, change_operator, playtest_operators, dragging),
    *(lists, panels, playtest_panels),
)
CLASSES = [each for module in _WITH_CLASSES for each in module.CLASSES]
_MODULES: tuple[Any, ...] = (
    translating,
    properties,
    options,
    panels,
    handlers,
    preview,
    graph_watch,
    appending,
    toolbar,
)
_commands: list[Any] = []


def _run_command(arguments: list[str]) -> int:
    from .cli.main import run_process

    return run_process(arguments)


def register() -> None:
    for each in CLASSES:
        each.bl_translation_context = translating.CONTEXT  # of its label
        bpy.utils.register_class(each)
    for module in _MODULES:
        module.register()
    _commands.append(bpy.utils.register_cli_command("hex_terrain", _run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    for module in reversed(_MODULES):
        module.unregister()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
