"""The command that runs a batch file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...base.errors import USER_ERRORS, TerrainError, explain, file_errors
from ..batch_file import read_batch
from ..jobs import run_job
from .command import Command, Outcome, print_notes


def _arguments(command: ArgumentParser) -> None:
    command.add_argument("jobs", type=Path, metavar="JOBS.toml", help="A [defaults] table and [[jobs]] tables")


def _run(call: Namespace) -> Outcome:
    planned, errors, files = read_batch(call.jobs), [], []
    for number, each in enumerate(planned, start=1):
        try:
            if isinstance(each.job, TerrainError):
                raise each.job
            for output in each.job.outputs:
                with file_errors("write", output):
                    output.parent.mkdir(parents=True, exist_ok=True)
            done = run_job(each.job, each.protected)
            progress, notes = done.summary, done.notes
            files += done.outputs
        except USER_ERRORS as error:
            errors.append(f"{each.label}: {explain(error)}")
            progress, notes = f"FAILED {errors[-1]}", []
        print(f"[{number}/{len(planned)}] {progress}", file=sys.stderr, flush=True)
        print_notes(notes)
    result = {"done": len(planned) - len(errors), "failed": len(errors), "errors": errors, "outputs": files}
    return Outcome(result, f"{result['done']} done, {result['failed']} failed", has_failed=bool(errors))


BATCH = Command("batch", "run the jobs of a batch file, carrying on past any that fail", _arguments, _run)
