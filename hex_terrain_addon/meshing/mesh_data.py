"""Plain mesh arrays, collected a block at a time."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Floats, Ints, cache_sized, gather
from .edges import find_edges


class Part(Enum):
    SURFACE = auto()  # smooth-shaded ground
    FLAT = auto()  # column tops and bevels
    WALL = auto()
    BASE = auto()  # the underside, and the floors of grooves
    WATER = auto()
    WATER_WALL = auto()
    ROAD = auto()
    BUILDING = auto()
    BRIDGE = auto()  # and stairs
    EDGE = auto()  # walls, doors and fences
    CROP = auto()
    BORDER = auto()
    RIVER = auto()


class Look(NamedTuple):
    """What a material is made from."""

    name: str
    color: str
    outlined: bool = True
    is_soft: bool = False  # its ribbons fade out towards their edges
    textures: tuple[str, ...] = ()  # if it has any, the names of its colour, normal and roughness images


@dataclass(frozen=True, eq=False)
class Faces:
    """Faces with the same number of corners: `vertices` and `edges` are int32 (F, k), `tiles` is (F,).

    Rivers, roads and settlements have a `look` of their own, and their tiles are the map's cells at every resolution.
    """

    part: Part
    vertices: Ints
    tiles: Ints
    edges: Ints | None
    look: Look | None = None


def concatenated(blocks: list[NDArray]) -> NDArray:
    return blocks[0].ravel() if len(blocks) == 1 else np.concatenate([block.ravel() for block in blocks])


def used_vertices(triangles: Ints, count: int) -> tuple[Ints, Ints]:
    """Return those of `count` vertices that the triangles use, and the triangles as indices into them."""
    is_used = np.zeros(count, bool)
    is_used[triangles] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1).take(triangles)


def _by_block(blocks: list[Faces], of_corners: Ints) -> list[tuple[Faces, Ints]]:
    parts = np.split(of_corners, np.cumsum([block.vertices.size for block in blocks])[:-1])
    return [(block, own.reshape(block.vertices.shape)) for block, own in zip(blocks, parts, strict=True)]


class MeshData:
    """Edges are optional. A mesher that knows them saves the search, which is much of the time to load a large mesh."""

    def __init__(self) -> None:
        self.faces: list[Faces] = []
        self.edge_blocks: list[Ints] = []
        self.vertex_count = 0
        self.edge_count = 0
        self.coasts: list[tuple[Ints, Floats]] = []  # vertices of water or ribbons, and their `hex_coast`
        self.has_water_sheet = False  # the sea has no face for each cell
        self._vertex_blocks: list[Floats] = []

    def add_positions(self, positions: Floats) -> Ints:
        """Take float32 (..., 3) and return the new vertices' indices, shaped (...)."""
        start = self.vertex_count
        count = positions.size // 3
        self._vertex_blocks.append(positions.reshape(count, 3))
        self.vertex_count += count
        return np.arange(start, start + count, dtype=np.int32).reshape(positions.shape[:-1])

    def add_vertices(self, x: Floats, y: Floats, z: ArrayLike) -> Ints:
        positions = np.empty((*x.shape, 3), np.float32)
        positions[..., 0], positions[..., 1], positions[..., 2] = x, y, z
        return self.add_positions(positions)

    def add_below(self, vertices: Ints, z: float) -> Ints:
        """Add vertices at height `z` straight under these, and return their indices."""
        positions = self.positions_of(vertices)
        positions[..., 2] = z
        return self.add_positions(positions)

    def add_edges(self, pairs: Ints) -> Ints:
        """Take int32 (..., 2) and return the new edges' indices, shaped (...)."""
        start = self.edge_count
        count = pairs.size // 2
        if count:
            self.edge_blocks.append(pairs.reshape(count, 2))
        self.edge_count += count
        return np.arange(start, start + count, dtype=np.int32).reshape(pairs.shape[:-1])

    def add_faces(self, part: Part, vertices: Ints, tiles: Ints, edges: Ints | None = None) -> None:
        """Add faces whose `vertices` run counter-clockwise from outside. Edge i leads from vertex i to the next."""
        if len(vertices):
            self.faces.append(Faces(part, vertices.astype(np.int32, copy=False), tiles, edges))

    def add_feature(self, part: Part, look: Look, vertices: Ints, cells: Ints) -> None:
        if len(vertices):
            self.faces.append(Faces(part, vertices, cells, None, look))

    def supply_edges(self, first_block: int) -> None:
        """Work out the edges of the blocks from this one on, which must share none with those before."""
        blocks = self.faces[first_block:]
        if not blocks:
            return
        ends, edge = find_edges([block.vertices for block in blocks])
        edge += self.edge_count
        self.add_edges(ends)
        self.faces[first_block:] = [replace(block, edges=own) for block, own in _by_block(blocks, edge)]

    def corner_vertices(self) -> Ints:
        """Return each corner's vertex in one flat array. The blocks become views of it, to save memory."""
        flat = concatenated([block.vertices for block in self.faces])
        self.faces = [replace(block, vertices=own) for block, own in _by_block(self.faces, flat)]
        return flat

    def take_edges(self) -> tuple[Ints, Ints]:
        """Return the edges' ends and each corner's edge, flat. Forgetting them here spares a third of the memory."""
        assert self.has_edges
        ends = concatenated(self.edge_blocks)
        by_corner = concatenated([block.edges for block in self.faces if block.edges is not None])
        self._forget_edges()
        return ends, by_corner

    def _forget_edges(self) -> None:
        self.faces, self.edge_blocks, self.edge_count = [replace(block, edges=None) for block in self.faces], [], 0

    def positions_of(self, vertices: Ints) -> Floats:
        result = np.empty((*vertices.shape, 3), np.float32)
        start = 0
        for block in self._vertex_blocks:
            inside = (vertices >= start) & (vertices < start + len(block))
            result[inside] = block[vertices[inside] - start]
            start += len(block)
        return result

    @property
    def positions(self) -> Floats:
        if len(self._vertex_blocks) > 1:
            self._vertex_blocks = [np.concatenate(self._vertex_blocks)]
        return self._vertex_blocks[0]

    @property
    def coast_values(self) -> Floats:
        """float32 (V, 2): each vertex's `hex_coast`."""
        values = np.zeros((self.vertex_count, 2), np.float32)
        for vertices, shares in self.coasts:
            values[vertices] = shares
        return values

    @property
    def has_edges(self) -> bool:
        return all(block.edges is not None for block in self.faces)

    @property
    def look_runs(self) -> tuple[tuple[Look, int], ...]:
        """Each look and its number of faces. `group_features` puts them last, in this order."""
        counts: Counter[Look] = Counter()
        for block in self.faces:
            if block.look:
                counts[block.look] += len(block.vertices)
        return tuple(counts.items())

    def group_features(self) -> None:
        order = [None, *(look for look, _ in self.look_runs)]
        self.faces.sort(key=lambda block: order.index(block.look))

    @property
    def triangles(self) -> int:
        return sum(block.vertices.size - 2 * len(block.vertices) for block in self.faces)

    def drop_unused_vertices(self) -> None:
        used = np.zeros(self.vertex_count, bool)
        for block in self.faces:
            for batch in cache_sized(*block.vertices.shape):
                used[block.vertices[batch].ravel().astype(np.intp)] = True
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        self._vertex_blocks = [self.positions.compress(used, axis=0)]
        self.vertex_count = len(self._vertex_blocks[0])
        self.faces = [replace(block, vertices=gather(renumbered, block.vertices)) for block in self.faces]
        self._forget_edges()
        self.coasts = [(renumbered[vertices], shares) for vertices, shares in self.coasts]
