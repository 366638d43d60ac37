"""What enabling the extension adds to Blender."""

from types import ModuleType

import bpy

from .ui import append_handler, following, graph_watch, preview, thumbnails, translation
from .ui.operators import (
    coast,
    exports,
    game_data,
    generate,
    imports,
    kits,
    playtest,
    shots,
    terrain_types,
    update,
    worlds,
)
from .ui.overlays import handlers
from .ui.panels import heightmap, lists, look, main, menus, output, world
from .ui.panels import playtest as playtest_panels
from .ui.properties import fit, mesh_settings, options, swatches
from .ui.tools import drag_operators, toolbar

_WITH_CLASSES: tuple[ModuleType, ...] = (
    *(mesh_settings, options, fit),
    *(generate, update, worlds, shots, exports, imports),
    *(swatches, coast, game_data, kits, terrain_types, playtest, drag_operators),
    *(lists, main, playtest_panels, world, heightmap, look, output),
)
CLASSES = [each for module in _WITH_CLASSES for each in module.CLASSES]
_MODULES: tuple[ModuleType, ...] = (
    translation,
    mesh_settings,
    options,
    fit,
    menus,
    following,
    thumbnails,
    handlers,
    preview,
    graph_watch,
    append_handler,
    toolbar,
)
_commands: list[object] = []


def _run_command(arguments: list[str]) -> int:
    from .cli.process import run_process

    return run_process(arguments)


def register() -> None:
    for each in CLASSES:
        each.bl_translation_context = translation.CONTEXT  # of its label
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
