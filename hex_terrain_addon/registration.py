"""What enabling the extension adds to Blender."""

from typing import Any

import bpy

from .ui import operators, outlines, panels, properties

_CLASSES: tuple[Any, ...] = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
_MODULES: tuple[Any, ...] = (properties, panels, outlines)
_commands: list[Any] = []


def _run_command(arguments: list[str]) -> int:
    from .cli.main import run_process

    return run_process(arguments)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    for module in _MODULES:
        module.register()
    _commands.append(bpy.utils.register_cli_command("hex_terrain", _run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    for module in reversed(_MODULES):
        module.unregister()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
