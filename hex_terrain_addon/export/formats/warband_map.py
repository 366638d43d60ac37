"""The map.txt of Mount & Blade Warband."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def write_warband_map(positions: NDArray, triangles: NDArray, codes: NDArray, path: Path) -> None:
    """`triangles` is (T, 3), and `codes` their terrain types. Vertices in one place become one, so faces join up."""
    positions, welded = np.unique(positions + 0.0, axis=0, return_inverse=True)
    with path.open("w", encoding="ascii", newline="\r\n") as file:
        np.savetxt(file, positions, "%.6f", header=str(len(positions)), comments="")
        faces = np.column_stack((codes, welded.ravel()[triangles]))
        np.savetxt(file, faces, "%d 0 3 %d %d %d", header=str(len(faces)), comments="")
