"""What a flat map is made of. Points are x + iy in cell sizes, with north up. Colours are sRGB from 0 to 255."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ....base.arrays import Floats, Points
from ....grid.layout import Bounds

HALO = (250, 247, 236)
INK = (44, 40, 36)
HALO_WIDTH = 0.09  # around a letter, as a share of its size


@dataclass(frozen=True, eq=False)
class Fills:
    polygons: Points  # (n, corners), convex
    colors: Floats  # (n, 3)
    abut: bool = False  # they tile the map, and no hairline may show between them
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Lines:
    points: Points  # (n, along)
    color: tuple[int, ...]
    width: float
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Texts:
    places: Points  # of the middle of each baseline, or of its start
    texts: list[str]
    size: float
    color: tuple[int, ...]
    has_halo: bool = False
    is_centred: bool = True


Shape = Fills | Lines | Texts


@dataclass(eq=False)
class Sheet:
    box: Bounds
    layers: list[tuple[str, list[Shape]]] = field(default_factory=list)  # by name, from the bottom up

    @property
    def shapes(self) -> list[Shape]:
        return [shape for _, shapes in self.layers for shape in shapes]

    def begin(self, layer: str) -> None:
        self.layers.append((layer, []))

    def add(self, shape: Shape) -> None:
        self.layers[-1][1].append(shape)

    def fill(self, polygons: Points, colors: ArrayLike, *, abut: bool = False) -> None:
        if len(polygons):
            self.add(Fills(polygons, np.broadcast_to(colors, (len(polygons), 3)).clip(0, 255), abut))

    def line(self, points: Points, color: tuple[int, ...], width: float, opacity: float = 1.0) -> None:
        if len(points):
            self.add(Lines(points, color, width, opacity))


def discs(centres: Points, radius: float, corners: int = 14) -> Points:
    return centres[..., None] + radius * np.exp(2j * np.pi * np.arange(corners) / corners)


def by_color(fills: Fills) -> Iterator[tuple[tuple[int, ...], Points]]:
    """Yield each colour, with the polygons that have it."""
    packed = fills.colors.astype(np.int32) @ np.array((1 << 16, 1 << 8, 1), np.int32)
    order = np.argsort(packed, kind="stable")
    colors, starts = np.unique(packed[order], return_index=True)
    for color, own in zip(colors.tolist(), np.split(order, starts[1:]), strict=False):
        yield tuple(color.to_bytes(3)), fills.polygons[own]
