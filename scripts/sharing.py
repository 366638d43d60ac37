"""A pytest plug-in by which several Blenders share one run: each takes the next file that no other has taken."""

import os
import zlib
from itertools import groupby
from pathlib import Path

import pytest


class Sharing:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        if config.option.basetemp:  # which each would empty
            Path(config.option.basetemp).mkdir(exist_ok=True)
            config.option.basetemp = Path(config.option.basetemp, str(os.getpid()))

    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or session.config.option.collectonly:
            return None  # pytest's own loop reports that, and runs nothing
        for path, in_file in groupby(session.items, key=lambda test: test.path):
            if self._take(path):
                _run(session, list(in_file))
        return True

    def _take(self, path: Path) -> bool:
        try:
            (self._folder / f"{path.stem}-{zlib.crc32(bytes(path)):08x}").mkdir()
        except FileExistsError:
            return False
        return True


def _run(session: pytest.Session, tests: list[pytest.Item]) -> None:
    for test, next_test in zip(tests, [*tests[1:], None], strict=True):
        test.config.hook.pytest_runtest_protocol(item=test, nextitem=next_test)
        if session.shouldfail:
            raise session.Failed(session.shouldfail)
