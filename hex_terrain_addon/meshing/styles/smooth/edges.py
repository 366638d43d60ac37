"""The edges of the Smooth surface. Reading them off the bisection takes half the time that Blender's search does."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ....base.arrays import Ints, Mask, cache_sized, true_places
from ....grid.cells import NO_CELL
from .bisection import CENTRE, bisect_hexagon
from .thinning import CENTRELESS


def edges_of(triangles: Ints) -> tuple[Ints, Ints]:
    """Return the edges of a few (T, 3) triangles: their ends, the lower first, and the one that leaves each corner."""
    pairs = np.sort(np.stack((triangles, np.roll(triangles, -1, axis=1)), axis=-1).reshape(-1, 2))
    ends, by_corner = np.unique(pairs, axis=0, return_inverse=True)
    return ends.astype(np.int32), by_corner.reshape(-1, 3).astype(np.int32)


def of_tiles(values: Ints, tile: Ints, table: Ints, row: Ints) -> Ints:
    """Return `values[tile[:, None], table[row]]` quickly. `values` must be contiguous."""
    result = np.empty((len(tile), table.shape[1]), values.dtype)
    flat = values.ravel()
    columns = table.T.astype(np.intp, order="C")
    for batch in cache_sized(len(tile), values_each=4):
        start = tile[batch] * values.shape[1]
        rows = row[batch]
        for number, column in enumerate(columns):
            place = column[rows]
            place += start
            result[batch, number] = flat[place]
    return result


@dataclass(frozen=True, eq=False)
class PatternEdges:
    """The E edges of a hexagon's triangles on all levels, and of its centreless ones."""

    ends: Ints  # (E, 2): the newer point last
    by_corner: Ints  # (T + 4, 3)
    cut_by: Ints  # (E,): the point that does away with the edge, or P if none does
    sides: Ints  # (6, K): those along each side; the tile across side k has the same ones at k + 3

    def numbered(self, kept: Mask, uncut: Mask, vertex: Ints, links: Ints) -> tuple[Ints, Ints]:
        """List each edge once. Return the vertices at their ends, and the (N, E) index of each tile's edges.

        One shows when its ends are kept and it is uncut.
        """
        shown = kept[self.ends[:, 1]] & uncut[self.cut_by]
        for side in range(3, 6):
            shown[self.sides[side]] &= links[side] == NO_CELL
        tile, edge = true_places(shown.T)
        index = np.zeros(shown.shape[::-1], np.int32)
        index[tile, edge] = np.arange(len(tile), dtype=np.int32)
        for side in range(3):
            owner = np.flatnonzero(links[side] != NO_CELL)
            index[np.ix_(links[side, owner], self.sides[side + 3])] = index[np.ix_(owner, self.sides[side])]
        return of_tiles(vertex, tile, self.ends, edge), index


@cache
def pattern_edges(detail: int) -> PatternEdges:
    pattern = bisect_hexagon(detail)
    ends, by_corner = edges_of(np.vstack((pattern.triangles, CENTRELESS)))
    halving = {frozenset(pair): point for point, pair in enumerate(pattern.ends.tolist())}
    halving |= {frozenset((corner, (corner + 2) % 6)): CENTRE for corner in CENTRELESS[0].tolist()}
    cut_by = np.array([halving.get(frozenset(pair), len(pattern.ends)) for pair in ends.tolist()])
    sides = []
    for side, points in enumerate(pattern.sides):
        place = np.full(len(pattern.ends), -1)
        place[points if side < 3 else points[::-1]] = np.arange(len(points))
        along = np.flatnonzero((place[ends] >= 0).all(axis=1))
        sides.append(along[np.lexsort(np.sort(place[ends[along]]).T)])
    return PatternEdges(ends, by_corner, cut_by, np.array(sides))
