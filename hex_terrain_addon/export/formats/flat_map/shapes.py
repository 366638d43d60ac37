"""What a flat map is made of. Points are x + iy in cell sizes, with north up. Colours are sRGB from 0 to 255."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ....base.arrays import Floats, Points
from ....grid.layout import Bounds

HALO, INK = (250, 247, 236), (44, 40, 36)


@dataclass(frozen=True, eq=False)
class Fills:
    polygons: Points  # (n, corners), convex
    colors: Floats  # (n, 3)
    abut: bool = False  # they tile the map, and no hairline may show between them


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


@dataclass(eq=False)
class Sheet:
    box: Bounds
    shapes: list[Fills | Lines | Texts] = field(default_factory=list)

    def add(self, shape: Fills | Lines | Texts) -> None:
        self.shapes.append(shape)

    def fill(self, polygons: Points, colors: ArrayLike, *, abut: bool = False) -> None:
        if len(polygons):
            self.shapes.append(Fills(polygons, np.broadcast_to(colors, (len(polygons), 3)).clip(0, 255), abut))

    def line(self, points: Points, color: tuple[int, ...], width: float, opacity: float = 1.0) -> None:
        if len(points):
            self.shapes.append(Lines(points, color, width, opacity))


def discs(centres: Points, radius: float, corners: int = 14) -> Points:
    return centres[..., None] + radius * np.exp(2j * np.pi * np.arange(corners) / corners)
