"""Running a command."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

import bpy

from ..base.errors import USER_ERRORS, TerrainError, explain, file_errors
from ..base.paths import joined_paths
from ..blender.images.sources import resolved
from ..settings.export_options import EXPORT_SPECS
from ..settings.terrain_settings import PATH_SETTINGS, SPECS
from .batch_file import read_batch
from .commands import heightmaps, questions
from .jobs import Job, describe, run_job
from .parser import build_parser


def run_process(arguments: Sequence[str]) -> int:
    """For a process that ends with the command. Blender's own chatter is dropped, since scripts parse the output."""
    sys.stdout, sys.stderr = (
        os.fdopen(os.dup(stream), "w", buffering=1, encoding=sys.stdout.encoding, errors="backslashreplace")
        for stream in (1, 2)
    )
    with Path(os.devnull).open("w") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    return main(arguments)


def main(arguments: Sequence[str]) -> int:
    try:
        call = build_parser().parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        with redirect_stdout(io.StringIO()), _with_a_window():  # operators print their reports to stdout
            result, summary = _run(call)
    except USER_ERRORS as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        return 1
    _print_notes(result)
    print(json.dumps(result) if call.json else summary)
    return 1 if result.get("failed") else 0


def _with_a_window() -> AbstractContextManager[object]:
    """After a .blend that was named on the command line, the context has none, and exporters refuse to run."""
    context: Any = bpy.context
    return nullcontext() if context.window else context.temp_override(window=context.window_manager.windows[0])


def _run(call: Namespace) -> tuple[dict[str, Any], str]:
    """The result, and the same in words."""
    if call.command in questions.QUESTIONS:
        return questions.answer(call)
    values = {name: value for name, value in vars(call).items() if name in SPECS or name in EXPORT_SPECS}
    outputs = tuple(map(resolved, getattr(call, "output", ())))
    if call.command == "batch":
        result = _run_batch(call.jobs)
        return result, f"{result['done']} done, {result['failed']} failed"
    if call.command == "inspect":
        result = heightmaps.inspect(list(map(resolved, call.file)), values)
        return result, heightmaps.describe_inspection(result)
    if call.command == "heightmap":
        result = heightmaps.convert(list(map(resolved, call.file)), values, outputs)
        return result, heightmaps.describe_conversion(result)
    for name in values.keys() & PATH_SETTINGS:
        paths = values[name] if isinstance(values[name], list) else [values[name]]
        values[name] = joined_paths(
            each if each.startswith("//") else str(Path(each).absolute()) for each in paths if each
        )
    if "map" in call:
        result = run_job(Job(values, outputs, resolved(call.map), call.layer))
    else:
        result = run_job(Job(values, outputs, like=resolved(call.like) if call.like else None))
    return result, describe(result)


def _print_notes(result: Mapping[str, Any]) -> None:
    for note in result.get("notes", ()):
        print(f"Note: {note}", file=sys.stderr)


def _run_batch(path: Path) -> dict[str, Any]:
    planned, errors, files = read_batch(path), [], []
    for number, each in enumerate(planned, start=1):
        try:
            if isinstance(each.job, TerrainError):
                raise each.job
            for output in each.job.outputs:
                with file_errors("write", output):
                    output.parent.mkdir(parents=True, exist_ok=True)
            result = run_job(each.job, each.protected)
            progress = describe(result)
            files += result["outputs"]
        except USER_ERRORS as error:
            errors.append(f"{each.label}: {explain(error)}")
            result, progress = {}, f"FAILED {errors[-1]}"
        print(f"[{number}/{len(planned)}] {progress}", file=sys.stderr, flush=True)
        _print_notes(result)
    return {"done": len(planned) - len(errors), "failed": len(errors), "errors": errors, "outputs": files}
