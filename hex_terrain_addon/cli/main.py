"""Running a command."""

import io
import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from typing import Any

import bpy

from ..base.errors import USER_ERRORS, explain
from .commands.command import print_notes
from .commands.table import COMMANDS
from .parser import build_parser


def main(arguments: Sequence[str]) -> int:
    try:
        call = build_parser(*arguments[:1]).parse_args(arguments)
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
