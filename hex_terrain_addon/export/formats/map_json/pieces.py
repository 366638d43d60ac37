"""The scenery and a kit's tiles in map JSON. They follow from the map, so reading passes them over."""

import numpy as np

from ....base.arrays import Floats
from ....scenery.instances import Pieces
from ....settings.targets import Target
from ...targets.spaces import world_of
from ..json_fields import spelled, spelled_arrays

_ARRAYS = ("model", "cell", "x", "y", "z", "turn", "scale")


def piece_entries(pieces: Pieces, transform: Floats, target: Target) -> dict[str, str]:
    """`transform` takes the terrain's own space to Blender's world."""
    matrix = transform @ pieces.matrix
    x, y, z = world_of(target)[:3] @ matrix[:, :, 3].T + 0.0
    turn = np.degrees(np.arctan2(matrix[:, 1, 0], matrix[:, 0, 0]))
    scale = np.linalg.norm(matrix[:, :3, 0], axis=1)
    numbers = (each.astype(np.float32) for each in (x, y, z, turn.round(2) % 360, scale.round(4)))
    arrays = dict(zip(_ARRAYS, (pieces.model, pieces.cell, *numbers), strict=True))
    return {"models": spelled(pieces.models), "pieces": spelled_arrays(arrays)} if len(x) else {}
