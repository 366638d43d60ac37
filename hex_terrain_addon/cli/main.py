"""Running a command."""

import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

import bpy

from ..base.errors import USER_ERRORS, explain
from ..blender.interrupts import raise_on_interrupt
from .commands.command import print_notes
from .commands.table import COMMANDS
from .parser import build_parser

_INTERRUPTED = 130  # as shells report it


def run_process(arguments: Sequence[str]) -> int:
    """Run a command in a process that ends with it. Blender's chatter is dropped, since scripts parse the output."""
    sys.stdout, sys.stderr = (
        os.fdopen(os.dup(stream), "w", buffering=1, encoding=sys.stdout.encoding, errors="backslashreplace")
        for stream in (1, 2)
    )
    with Path(os.devnull).open("w") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    raise_on_interrupt()
    try:
        return main(arguments)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return _INTERRUPTED


def main(arguments: Sequence[str]) -> int:
    try:
        call = build_parser().parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        with redirect_stdout(io.StringIO()), _with_a_window():  # operators print their reports to stdout
            outcome = COMMANDS[call.command].run(call)
    except USER_ERRORS as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        return 1
    print_notes(outcome.notes)
    print(json.dumps(outcome.result) if call.json else outcome.summary)
    return 1 if outcome.has_failed else 0


def _with_a_window() -> AbstractContextManager[object]:
    """Give the context a window, which exporters need. It has none after a .blend named on the command line."""
    context: Any = bpy.context
    return nullcontext() if context.window else context.temp_override(window=context.window_manager.windows[0])
