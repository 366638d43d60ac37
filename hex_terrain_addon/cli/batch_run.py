"""Running the jobs of a batch file."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ..base.errors import USER_ERRORS, TerrainError, explain
from ..blender.scratch import leaving_nothing
from .batch_file import read_batch
from .commands.command import Outcome, print_notes
from .jobs import Done, run_job
from .packs import Pack, run_pack
from .workshop import Workshop


def _run_pack(pack: Pack, protected: Sequence[Path], workshop: Workshop, files: list[str]) -> str:
    """Add to `files` as they are written, since a pack that fails leaves those that passed."""
    for step in run_pack(pack, protected, workshop):
        if isinstance(step, Done):
            print(step.summary, file=sys.stderr, flush=True)
        files += step.outputs if isinstance(step, Done) else map(str, step)
    return f"{pack.table}, {pack.sheet}: {pack.maps} maps"


@leaving_nothing()
def run_batch(path: Path) -> Outcome:
    planned = read_batch(path)
    workshop = Workshop()
    errors = []
    files = list[str]()
    for number, each in enumerate(planned, start=1):
        try:
            if isinstance(each.job, TerrainError):
                raise each.job
            if isinstance(each.job, Pack):
                progress = _run_pack(each.job, each.protected, workshop, files)
                notes = []
            else:
                done = run_job(each.job, each.protected, workshop)
                progress = done.summary
                notes = done.notes
                files += done.outputs
        except USER_ERRORS as error:
            errors.append(f"{each.label}: {explain(error)}")
            progress = f"FAILED {errors[-1]}"
            notes = []
        print(f"[{number}/{len(planned)}] {progress}", file=sys.stderr, flush=True)
        print_notes(notes)
    result = {"done": len(planned) - len(errors), "failed": len(errors), "errors": errors, "outputs": files}
    return Outcome(result, f"{result['done']} done, {result['failed']} failed", has_failed=bool(errors))
