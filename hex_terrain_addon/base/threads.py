"""Work that numpy or zlib can do on several cores. It must not touch bpy."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = min(os.cpu_count() or 1, 4)


@contextmanager
def meanwhile(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[list[Future[Result]]]:
    """Work on the items while the block runs. Every thread has ended when it is left."""
    with ThreadPoolExecutor(CORES) as pool:
        try:
            yield [pool.submit(work, each) for each in items]
        except BaseException:  # a failure, or steps that were given up: what has not started is not wanted
            pool.shutdown(cancel_futures=True)
            raise


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    items = list(items)
    if len(items) == 1:
        return [work(items[0])]
    with meanwhile(work, items) as running:
        return [each.result() for each in running]
