"""Long work as a generator of its progress, so that a caller can show it, or stop between two steps."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")
NODE_GRAPH = "Node graph"
EROSION = "Erosion"
RIVERS = "Rivers"
CLIMATE = "Climate"
MESH = "Mesh"
TEXTURES = "Textures"
WRITING = "Writing"


class Progress(NamedTuple):
    stage: str
    share: float = 0.0
    cells: int = 0  # that a mesh is about to be built of
    pixels: int = 0  # that are being eroded


Steps = Generator[Progress, None, T]


def finish(steps: Steps[T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value
