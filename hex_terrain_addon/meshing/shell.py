"""A closed mesh of triangles that stays closed while its edges are split."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from .seams import find_places


@dataclass(eq=False)
class Shell:
    points: Floats  # (V, 3)
    triangles: Ints  # (3, T)
    cell: Ints  # (T,)
    is_top: Mask  # (T,)

    def edges(self, faces: Mask) -> Ints:
        """Return the (2, E) ends of these faces' edges, each once."""
        corners = self.triangles.compress(faces, axis=1)
        keys = np.unique(_edge_keys(corners, corners[[1, 2, 0]]))
        return np.array((keys >> 32, keys & 0xFFFFFFFF))

    def are_sides_of(self, edges: Ints, faces: Mask) -> Mask:
        """Return for each edge whether one of these faces has it."""
        is_end = self.vertex_mask(edges)
        may_have = is_end[self.triangles[0]] | is_end[self.triangles[1]]  # every side has one of these corners
        return np.isin(_edge_keys(*edges), _edge_keys(*self.edges(faces & may_have)), assume_unique=True)

    def flat_lengths(self, edges: Ints) -> Floats:
        """Return each edge's length as seen from above."""
        along_x, along_y = (each[edges[1]] - each[edges[0]] for each in self.points.T[:2])
        return np.sqrt(along_x**2 + along_y**2)

    def vertex_mask(self, vertices: Ints) -> Mask:
        """Return for each vertex whether it is among these."""
        found = np.zeros(len(self.points), bool)
        found[vertices] = True
        return found

    @property
    def on_top(self) -> Ints:
        return np.flatnonzero(self.vertex_mask(self.triangles.compress(self.is_top, axis=1)))

    def lower(self, vertices: Ints, depth: Floats | float, lowest: float) -> None:
        z = self.points[vertices, 2]
        self.points[vertices, 2] = z - np.minimum(depth, np.maximum(z - lowest, 0) * 0.9)

    def split(self, edges: Ints, share: Floats | float = 0.5) -> None:
        """Put a vertex on each of the edges, which are in the order of `edges`, and cut the faces on both sides."""
        if not edges.size:
            return
        start, end = self.points.take(edges, axis=0)
        first_new = len(self.points)
        self.points = np.vstack((self.points, start + np.reshape(share, (-1, 1)) * (end - start)))
        keys = _edge_keys(*edges)
        ends_in_face = self.vertex_mask(edges)[self.triangles].sum(axis=0, dtype=np.uint8)
        faces: Ints = np.flatnonzero(ends_in_face > 1)
        for _ in range(3):  # a cut for each side
            faces = self._cut_longest(faces, keys, first_new)

    def _cut_longest(self, faces: Ints, keys: Ints, first_new: int) -> Ints:
        """Cut each face in two at the longest of its sides that are in `keys`. Return the halves that may have more."""
        own = self.triangles.take(faces, axis=1)
        own_keys = _edge_keys(own, own[[1, 2, 0]])
        place, is_listed = find_places(keys, own_keys)  # (3, faces)
        cut = np.flatnonzero(is_listed.any(axis=0))
        faces = faces[cut]
        own = own.take(cut, axis=1)
        place = place.take(cut, axis=1)
        is_listed = is_listed.take(cut, axis=1)

        corners = self.points.take(own, axis=0)
        squares = np.square(corners - corners[[1, 2, 0]])
        squared_lengths = squares[..., 0] + squares[..., 1] + squares[..., 2]
        side = np.where(is_listed, squared_lengths, -1).argmax(axis=0)
        each_face = np.arange(len(faces))
        a, b, c = (own[(side + n) % 3, each_face] for n in range(3))
        middle = first_new + place[side, each_face]

        added = len(self.cell) + each_face
        self.triangles[:, faces] = a, middle, c
        self.triangles = np.hstack((self.triangles, (middle, b, c)))
        self.cell = np.append(self.cell, self.cell[faces])
        self.is_top = np.append(self.is_top, self.is_top[faces])
        has_more = is_listed.sum(axis=0) > 1
        return np.append(faces[has_more], added[has_more])


def _edge_keys(start: Ints, end: Ints) -> Ints:
    return np.minimum(start, end).astype(np.int64) << 32 | np.maximum(start, end)
