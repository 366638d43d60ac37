"""The Smooth surface of a chunk. A seam is a side at which it meets another chunk, or another window."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....grid.cells import NO_CELL
from ....settings.terrain_settings import Settings
from ...lod.chunks import Cutout, with_rings
from ...mesh_data import MeshData, Part
from ...surface import Surface
from ...tiles import Tiles
from ..terraced.mesher import FOOT
from .bisection import bisect_hexagon
from .heights import pattern_points, surface_heights
from .mesher import ABOVE_A_LEVEL_SEA, SmoothSurface
from .thinning import Thinning


def _places(x: NDArray, y: NDArray) -> NDArray:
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
        found, on_seam = _found(self.places, _places(positions[:, 0], positions[:, 1]))
        return unit_vectors(sums)[found] * on_seam[:, None]


def unit_vectors(vectors: NDArray) -> NDArray:
    """Along the second axis. Zeros stay."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def _found(ascending: NDArray, places: NDArray) -> tuple[NDArray, NDArray]:
    index = np.searchsorted(ascending, places).clip(max=len(ascending) - 1)
    return index, ascending[index] == places


class SmoothChunk(SmoothSurface):
    """It keeps every point on its seams at every preset. `around` holds it and two rings of cells more.

    Larger hexes cannot share those points, so where some preset has them, a skirt under each seam hides the gap.
    """

    def __init__(self, inner: Cutout, around: Cutout, settings: Settings, *, has_skirt: bool) -> None:
        self._around, self._own, self._has_skirt = around, inner.index, has_skirt and not settings.solid
        self._all_tiles, pattern = Tiles(around.layout, around.cells, settings.gap), bisect_hexagon(settings.detail)
        z = surface_heights(replace(around, beyond=None), settings, pattern)
        # Tiles can round a point that they share differently, and its owner may be in the next chunk.
        Thinning(pattern, self._all_tiles.links, z).copy_from_owners(z)
        owner_tile, owner_corner = np.divmod(around.cells.corner_owners(self._all_tiles.links), 6)
        z[:6] = z[owner_corner, owner_tile]
        self._all_z = z
        goes_on = ~np.isnan(inner.heights_beside(np.arange(len(inner.cells))))
        self._seams = (inner.cells.neighbours == NO_CELL) & goes_on & (not settings.gap)
        super().__init__(inner, settings, z[:, self._own], self._seams)

    @cached_property
    def _lift(self) -> float:
        """Whether the sea floor is level here or not, so that the water meets the next chunk's."""
        return ABOVE_A_LEVEL_SEA * self.tiles.layout.cell_size

    def _surface(self, z: NDArray) -> Surface:
        """With the cells around, which roads and rivers look into."""
        all_z = self._all_z.copy()
        all_z[:, self._own] = z
        return Surface.of(self._all_tiles, all_z, self.pattern, self._around, self.settings)

    def _close(self, mesh: MeshData, kept: NDArray, vertex: NDArray) -> None:
        super()._close(mesh, kept, vertex)
        if self._has_skirt:
            rim = self._rim(kept, vertex)
            on_seam = self._seams[rim.side, rim.tile]
            tops = np.column_stack((rim.start, rim.end))[on_seam]
            feet = mesh.add_below(
                tops, min(self.map.floor, float(self._all_z.min())) - FOOT * self.tiles.layout.cell_size
            )
            mesh.add_faces(Part.WALL, np.column_stack((tops[:, 0], feet, tops[:, 1])), rim.tile[on_seam])

    def seam_normals(self) -> SeamNormals | None:
        side, tile = np.nonzero(self._seams)
        if not len(tile):
            return None
        pattern, near = self.pattern, with_rings(self._around, np.unique(self._own[tile]), 1)
        point = pattern.triangles[pattern.cut_by == len(pattern.weights)]
        point = point[np.isin(point, pattern.sides).any(axis=1)][..., None]
        x, y = pattern_points(self._all_tiles, pattern, point, near, 1.0)
        corners = np.stack((x, y, self._all_z[point, near]), axis=-1).astype(np.float64)  # (triangles, 3, tiles, 3)
        edges = np.array([np.roll(corners, way, axis=1) - corners for way in (-1, 1)])
        places = np.unique(_places(*pattern_points(self.tiles, pattern, pattern.sides[side], tile[:, None], 1.0)))
        found, on_seam = _found(places, _places(x, y))
        return SeamNormals(places, found[on_seam], edges[:, on_seam])
