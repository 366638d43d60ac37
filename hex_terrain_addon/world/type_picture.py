"""Terrain types from the colours of a second picture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..heights.colors import nearest_color
from .terrain_types import TerrainType

UNPAINTED = -1


def palette_of(types: Sequence[TerrainType], type_color: Sequence[str]) -> list[tuple[int, str]]:
    """Pairs of a type's index and a colour that stands for it. Those given come first, to win a tie."""
    names, palette = [kind.name.lower() for kind in types], []
    for entry in type_color:
        name, color = entry.split("=")
        if (name := name.replace("_", " ").replace("-", " ")) not in names:
            raise TerrainError(f"There is no terrain type '{name}'; there are {', '.join(names)}.")
        palette.append((names.index(name), color))
    given = {index for index, _ in palette}
    return palette + [(index, kind.color[1:]) for index, kind in enumerate(types) if index not in given]


def type_labels(colors: NDArray, types: Sequence[TerrainType], type_color: Sequence[str]) -> NDArray:
    """For uint8 (rows, columns, 4): each pixel's type, or UNPAINTED where it is mostly transparent."""
    indices, palette = zip(*palette_of(types, type_color), strict=True)
    labels = np.array(indices, np.int16)[nearest_color(colors, palette)[0]]
    labels[colors[..., 3] < 128] = UNPAINTED
    return labels
