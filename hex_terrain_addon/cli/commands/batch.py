"""The command that runs a batch file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .command import Command, Outcome


def _arguments(command: ArgumentParser) -> None:
    command.add_argument("jobs", type=Path, metavar="JOBS.toml", help="A [defaults] table and [[jobs]] tables")


def _run(call: Namespace) -> Outcome:
    from ..batch_run import run_batch  # which the other commands start more quickly without

    return run_batch(call.jobs)


BATCH = Command("batch", "run the jobs of a batch file, carrying on past any that fail", _arguments, _run)
