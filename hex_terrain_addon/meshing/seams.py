"""The normals along a seam, where a chunk meets another. Both sides get the same, so no line shows in the light."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Mask


def place_keys(x: Floats, y: Floats) -> Ints:
    """Pack each position into one number. Tiles that share a point work it out to the same bit, so keys match."""
    return np.stack((x + 0, y + 0), axis=-1).astype(np.float32).view(np.int64)[..., 0]


@dataclass(frozen=True, eq=False)
class SeamNormals:
    """The corners that the unsplit, unthinned surface has along the seams, from which come its normals there."""

    places: Ints  # ascending
    place: Ints  # (C,): of each corner
    edges: Floats  # (2, C, 3): ahead of it and behind it

    def at(self, positions: Floats, matrix: Floats) -> Floats:
        """Return (V, 3) normals of the mesh as moved by the (3, 3) `matrix`, with zeros away from the seams.

        As in Blender, each face counts in proportion to its angle at the vertex.
        """
        ahead, behind = self.edges @ matrix.T
        normal = np.cross(ahead, behind) * np.sign(np.linalg.det(matrix))
        sums = np.zeros((len(self.places), 3))
        angle = np.arctan2(np.linalg.norm(normal, axis=1), (ahead * behind).sum(axis=1))
        np.add.at(sums, self.place, unit_vectors(normal) * angle[:, None])
        found, on_seam = find_places(self.places, place_keys(positions[:, 0], positions[:, 1]))
        return unit_vectors(sums)[found] * on_seam[:, None]


def unit_vectors(vectors: Floats) -> Floats:
    """Scale the vectors along the second axis to length one. Zero vectors stay zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def find_places(ascending: Ints, places: Ints) -> tuple[Ints, Mask]:
    index = np.searchsorted(ascending, places).clip(max=len(ascending) - 1)
    return index, ascending[index] == places
