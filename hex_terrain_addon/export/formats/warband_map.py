"""The map.txt of Mount & Blade Warband."""

from pathlib import Path

import numpy as np

from ...base.arrays import Floats, Ints


def write_warband_map(positions: Floats, triangles: Ints, codes: Ints, path: Path) -> None:
    """Write (T, 3) `triangles` with their terrain `codes`. Vertices in one place become one, so faces join up."""
    positions, welded = np.unique(positions + 0.0, axis=0, return_inverse=True)
    with path.open("w", encoding="ascii", newline="\r\n") as file:
        np.savetxt(file, positions, "%.6f", header=str(len(positions)), comments="")
        faces = np.column_stack((codes, welded.ravel()[triangles]))
        np.savetxt(file, faces, "%d 0 3 %d %d %d", header=str(len(faces)), comments="")
