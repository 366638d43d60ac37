"""Start a script inside Blender, whether it was run by Blender or by a plain Python."""

import importlib.util
import sys
import traceback
import typing
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from get_blender import find_blender

ROOT = Path(__file__).resolve().parent.parent


def has_bpy() -> bool:
    return importlib.util.find_spec("bpy") is not None


def in_blender(script: str, main: Callable[[list[str]], int]) -> NoReturn:
    """Exit with `main(arguments)`, first running `script` again in a Blender if this is not one."""
    if not has_bpy():
        sys.exit(find_blender().run(Path(script), arguments_given(is_program=False)))
    import bpy

    sys.path.insert(0, str(ROOT))
    try:
        status = main(arguments_given(is_program=bool(bpy.app.binary_path)))
    except Exception:  # Blender would exit with 0
        traceback.print_exc()
        status = 1
    if bpy.app.version < (4, 5):
        _clear_typing_caches()
    sys.exit(status)


def _clear_typing_caches() -> None:
    """The bpy 4.2 module crashes at exit while they lead to bpy, as they do once its glTF exporter has run."""
    for clear in vars(typing)["_cleanups"]:
        clear()


def arguments_given(*, is_program: bool) -> list[str]:
    """What follows `--`. Without one, Python's arguments are ours, but Blender's are not."""
    if "--" in sys.argv:
        return sys.argv[sys.argv.index("--") + 1 :]
    return [] if is_program else sys.argv[1:]
