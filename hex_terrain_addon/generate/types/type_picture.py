"""Terrain types from the colours of a second picture."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints
from ...heightmaps.colors import nearest_color
from ...map.terrain_types import DEFAULT_TYPES, UNPAINTED, TerrainType, index_of_type, plain_name, stand_ins
from ...map.type_list import TypeChange


def palette_of(types: Sequence[TerrainType], type_color: Sequence[str]) -> list[tuple[int, str]]:
    """Pairs of a type's index and a colour that stands for it. Those given come first, to win a tie.

    The others are the default types' colours, so recolouring a type does not change how the picture is read.
    """
    palette = [(index_of_type(types, name), color) for name, color in (entry.split("=") for entry in type_color)]
    taken = {UNPAINTED, *(index for index, _ in palette)}
    defaults = zip(stand_ins(types), DEFAULT_TYPES, strict=False)
    return palette + [(index, kind.color[1:]) for index, kind in defaults if index not in taken]


def color_entry(kind: TerrainType, color: str) -> str:
    return f"{plain_name(kind.name).replace(' ', '_')}={color}"


def carried_colors(types: Sequence[TerrainType], type_color: Sequence[str], change: TypeChange) -> list[str]:
    """The setting with which every colour still gives the type that it gave before the change."""
    palette = [(change.becomes[index], color) for index, color in palette_of(types, type_color)]
    given = {index for index, _ in palette[: len(type_color)]}
    return [color_entry(change.types[index], color) for index, color in palette if index in given]


def type_labels(colors: Ints, types: Sequence[TerrainType], type_color: Sequence[str]) -> Ints:
    """For uint8 (rows, columns, 4): each pixel's type, or UNPAINTED where it is mostly transparent."""
    indices, palette = zip(*palette_of(types, type_color), strict=True)
    labels = np.array(indices, np.int16)[nearest_color(colors, palette)[0]]
    labels[colors[..., 3] < 128] = UNPAINTED
    return labels
