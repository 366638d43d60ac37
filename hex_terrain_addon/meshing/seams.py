"""The normals along a seam, where a chunk meets another. Both sides get the same, so no line shows in the light."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


def place_keys(x: NDArray, y: NDArray) -> NDArray:
    """One number for each position. Every tile works out a point that it shares to the same bit."""
    return np.stack((x + 0, y + 0), axis=-1).astype(np.float32).view(np.int64)[..., 0]


@dataclass(frozen=True, eq=False)
class SeamNormals:
    """The corners that the unsplit, unthinned surface has along the seams, from which come its normals there."""

    places: NDArray  # ascending
    place: NDArray  # (C,): of each corner
    edges: NDArray  # (2, C, 3): ahead of it and behind it

    def at(self, positions: NDArray, matrix: NDArray) -> NDArray:
        """(V, 3) once (3, 3) `matrix` has moved them, or zeros away from the seams. As in Blender, angles weigh."""
        ahead, behind = self.edges @ matrix.T
        normal, sums = np.cross(ahead, behind) * np.sign(np.linalg.det(matrix)), np.zeros((len(self.places), 3))
        angle = np.arctan2(np.linalg.norm(normal, axis=1), (ahead * behind).sum(axis=1))
        np.add.at(sums, self.place, unit_vectors(normal) * angle[:, None])
        found, on_seam = find_places(self.places, place_keys(positions[:, 0], positions[:, 1]))
        return unit_vectors(sums)[found] * on_seam[:, None]


def unit_vectors(vectors: NDArray) -> NDArray:
    """Along the second axis. Zeros stay."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def find_places(ascending: NDArray, places: NDArray) -> tuple[NDArray, NDArray]:
    index = np.searchsorted(ascending, places).clip(max=len(ascending) - 1)
    return index, ascending[index] == places
