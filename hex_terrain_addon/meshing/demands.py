"""What a mesh is asked for, beyond its map and its settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Demands:
    floor: float = 0.0  # walls reach at least this low, so that those of all chunks end at one height
    has_sides: bool = True  # a Smooth or thinned mesh has walls where the map ends
    follows_types: bool = False  # no texture will show the types, so thinned faces keep to their borders
    is_flooded: bool = False  # the map comes from `HexMap.flooded`, and its water is part of the ground


USUAL = Demands()
