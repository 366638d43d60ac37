"""Running a command in a process that ends with it."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import bpy

from ..blender.interrupts import raise_on_interrupt

_INTERRUPTED = 130  # as shells report it


def run_process(arguments: Sequence[str]) -> int:
    _drop_blenders_chatter()
    raise_on_interrupt()
    try:
        # Modules stay until the end, so searching them for garbage only takes time.
        gc.disable()
        from .main import main

        gc.freeze()
        gc.enable()
        return main(arguments)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return _INTERRUPTED
    finally:
        if not bpy.app.binary_path:  # the bpy module does not end cleanly unless what refers to it can be collected
            gc.unfreeze()


def _drop_blenders_chatter() -> None:
    """Scripts parse the output."""
    sys.stdout, sys.stderr = (
        os.fdopen(os.dup(stream), "w", buffering=1, encoding=sys.stdout.encoding, errors="backslashreplace")
        for stream in (1, 2)
    )
    with Path(os.devnull).open("w") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
