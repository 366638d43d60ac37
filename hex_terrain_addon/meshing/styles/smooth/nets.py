"""The triangles between the kept points of a Smooth surface, without their heights.

The net at Full is the same whatever the ground is, so the last large one is kept for the next edit or change.
"""

from dataclasses import dataclass

import numpy as np

from ....base.arrays import Floats, Ints, Mask, true_places
from ....base.caches import Recent, key_of
from ...mesh_data import MeshData, Part
from ...tiles import Tiles
from .bisection import CENTRE
from .edges import of_tiles, pattern_edges
from .heights import pattern_points
from .thinning import CENTRELESS, Thinning

_POINTS_WORTH_KEEPING = range(100_000, 2_000_000)  # a net takes some 80 bytes for each
_full_nets = Recent[str, "Net"](most=1)


@dataclass(frozen=True, eq=False)
class Net:
    x: Floats  # (V,)
    y: Floats
    place: Ints  # (V,): where each vertex is among the flattened (P, N) heights
    vertex: Ints  # (N, P): the vertex at each kept point of each tile
    triangles: Ints  # (F, 3)
    tile: Ints  # (F,)
    edge_ends: Ints | None = None  # (E, 2)
    corner_edges: Ints | None = None  # (F, 3)

    def add_to(self, mesh: MeshData, z: Floats) -> None:
        """Put it on an empty mesh, at these (P, N) heights."""
        mesh.add_vertices(self.x, self.y, z.take(self.place))
        if self.edge_ends is not None:
            mesh.add_edges(self.edge_ends)
        mesh.add_faces(Part.SURFACE, self.triangles, self.tile, self.corner_edges)


def net_of(tiles: Tiles, detail: int, thinning: Thinning, kept: Mask, *, has_edges: bool) -> Net:
    """`kept` is (P, N)."""
    if kept.size not in _POINTS_WORTH_KEEPING or not kept.all():
        return _woven(tiles, detail, thinning, kept, has_edges=has_edges)
    key = key_of(tiles.layout, tiles.cells.q, tiles.cells.r, tiles.gap, detail, has_edges)
    net = _full_nets.recall(key) or _woven(tiles, detail, thinning, kept, has_edges=has_edges)
    return _full_nets.keep(key, net)


def _woven(tiles: Tiles, detail: int, thinning: Thinning, kept: Mask, *, has_edges: bool) -> Net:
    pattern = thinning.pattern
    vertex, point, its_tile = _numbered(tiles, thinning, kept)
    x, y = pattern_points(tiles, pattern, point, its_tile, tiles.scale)
    place = point * len(tiles) + its_tile

    # A triangle shows when its newest point is kept and the point that would halve it is not.
    uncut = np.vstack((~kept, np.ones(len(tiles), bool)))
    shown = kept[pattern.triangles[:, 0]] & uncut[pattern.cut_by]
    shown_without_centre = np.tile(uncut[CENTRE], (len(CENTRELESS), 1))
    tile, triangle = true_places(np.vstack((shown, shown_without_centre)).T)
    points_of_triangles = np.vstack((pattern.triangles, CENTRELESS)).astype(np.int32)
    triangles = of_tiles(vertex, tile, points_of_triangles, triangle)
    if not has_edges:
        return Net(x, y, place, vertex, triangles, tile.astype(np.int32))

    edges = pattern_edges(detail)
    ends, edge = edges.numbered(kept, uncut, vertex, tiles.links)
    corner_edges = of_tiles(edge, tile, edges.by_corner, triangle)
    return Net(x, y, place, vertex, triangles, tile.astype(np.int32), ends, corner_edges)


def _numbered(tiles: Tiles, thinning: Thinning, kept: Mask) -> tuple[Ints, Ints, Ints]:
    """Give each kept point one vertex. Return the (N, P) vertex at each, and the (V,) point and tile of each vertex."""
    owner_tile, owner_corner = np.divmod(tiles.cells.corner_owners(tiles.links), 6)
    is_owned = kept & thinning.owned
    is_owned[:6] = owner_tile == np.arange(len(tiles))
    tile, point = true_places(is_owned.T)
    vertex = np.zeros(kept.shape[::-1], np.int32)
    vertex[tile, point] = np.arange(len(tile), dtype=np.int32)
    thinning.copy_from_owners(vertex.T)
    vertex[:, :6] = vertex[owner_tile, owner_corner].T
    return vertex, point, tile
