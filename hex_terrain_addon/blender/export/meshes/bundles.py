"""What a mesh file holds of one terrain or one chunk, and moving that into the file's space."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from bpy.types import Mesh

from ....base.arrays import Floats, cache_sized
from ....base.memory import check_memory
from ....base.names import mesh_file_name
from ....export.surface_probe import SurfaceProbe
from ....meshing.builder import MeshStats
from ....meshing.seams import SeamNormals, unit_vectors
from ... import attributes
from ...materials.slots import BUILDING, WATER
from ...normals import BYTES_A_CORNER, corner_normals, set_smooth_normals
from .arrays import face_values, positions_of, triangle_count, triangle_vertices
from .reshaping import flipped_corners, join_copies, keep_faces

_SKEW = 1e-4
_BYTES_FOR_NORMALS = 3 * BYTES_A_CORNER  # of a triangle
_LONGEST_SUFFIX = "_Collision"


def bundle_name(path: Path, label: str = "") -> str:
    """Name a bundle after its file, with room for the suffix that each of its meshes gets."""
    return mesh_file_name(path.stem, label + _LONGEST_SUFFIX).removesuffix(_LONGEST_SUFFIX)


@dataclass(eq=False)
class Copies:
    """Instances of one mesh; `matrices` is (M, 4, 4)."""

    name: str
    mesh: Mesh
    matrices: Floats
    object_name: str = ""  # of a user's model, which is a single copy

    def as_one_mesh(self) -> "Copies":
        """Return the copies as one, in a new mesh."""
        mesh = self.mesh.copy()
        join_copies(mesh, self.matrices)
        return replace(self, mesh=mesh, matrices=np.eye(4)[None])


@dataclass(eq=False)
class Piece:
    mesh: Mesh
    stats: MeshStats
    preset: str
    seam_normals: SeamNormals | None = None
    water: Mesh | None = None

    def split_off_water(self) -> None:
        is_water = face_values(self.mesh, attributes.PART) == WATER
        if is_water.any() and not is_water.all():
            self.water = self.mesh.copy()
            keep_faces(self.water, is_water)
            keep_faces(self.mesh, ~is_water)


@dataclass(eq=False)
class Bundle:
    """The scratch meshes of one terrain or one chunk. `levels` starts with the finest."""

    name: str
    levels: list[Piece]
    copies: list[Copies] = field(default_factory=list)
    collision: Piece | None = None
    kit_tiles: list[Copies] = field(default_factory=list)  # those of the copies that stand in for the ground

    @property
    def pieces(self) -> list[Piece]:
        return [*self.levels, self.collision] if self.collision else list(self.levels)

    def extremes(self, matrix: Floats) -> Floats:
        """Return the (2, 3) lowest and highest coordinates that the bundle would have if moved by `matrix`."""
        placed = [(positions_of(each.mesh), matrix[None]) for each in self.pieces]
        placed += [(positions_of(each.mesh), matrix @ each.matrices) for each in self.copies]
        ends = []
        for points, matrices in placed:
            for batch in cache_sized(len(matrices), len(points)):
                moved = matrices[batch, :3, :3] @ points.T + matrices[batch, :3, 3:]
                ends += [moved.min(axis=(0, 2)), moved.max(axis=(0, 2))]
        return np.array((np.min(ends, axis=0), np.max(ends, axis=0)))

    def measure(self, probe: SurfaceProbe) -> None:
        ground = self.levels[0].mesh
        triangles, face = triangle_vertices(ground)
        probe.add(positions_of(ground), triangles[face_values(ground, attributes.PART)[face] != BUILDING])
        for tiles in self.kit_tiles:
            probe.add(positions_of(tiles.mesh), triangle_vertices(tiles.mesh)[0], tiles.matrices)

    def move(self, matrix: Floats) -> None:
        for piece in self.pieces:
            _move_piece(piece, matrix)
        self.copies = [part for each in self.copies for part in _moved_copies(each, matrix)]


def _transform(mesh: Mesh, matrix: Floats) -> None:
    if np.array_equal(matrix, np.eye(4)):
        return
    linear = matrix[:3, :3]
    is_mirrored = np.linalg.det(linear) < 0
    # Custom normals are stored relative to the faces, and so would bend with them.
    normals = corner_normals(mesh) if mesh.has_custom_normals else None
    attributes.POSITION.write(mesh, positions_of(mesh) @ linear.T + matrix[:3, 3])
    mesh.update()
    if is_mirrored:
        mesh.flip_normals()
    if normals is None:
        return
    if is_mirrored:
        normals = normals[flipped_corners(attributes.face_sizes(mesh))]
    mesh.normals_split_custom_set(unit_vectors(normals @ np.linalg.pinv(linear)).tolist())


def _move_piece(piece: Piece, matrix: Floats) -> None:
    mesh = piece.mesh
    seams = piece.seam_normals
    normals = seams.at(positions_of(mesh), matrix[:3, :3]) if seams else None
    _transform(mesh, matrix)
    if piece.water:
        _transform(piece.water, matrix)
    if normals is not None:
        triangles = triangle_count(mesh)
        check_memory(
            _BYTES_FOR_NORMALS * triangles,
            f"Writing {triangles:,} triangles needs",
            "set --chunk-size or a lower --resolution",
        )
        set_smooth_normals(mesh, normals)


def _moved_copies(copies: Copies, matrix: Floats) -> list[Copies]:
    """Move the copies by `matrix`. A file cannot hold a skewed instance, so those are joined into one mesh."""
    matrices = matrix @ copies.matrices
    axes = unit_vectors(matrices[:, :3, :3])
    is_skewed = np.abs(np.triu(axes.transpose(0, 2, 1) @ axes, 1)).max(axis=(1, 2)) > _SKEW
    result = []
    if not is_skewed.all():
        result.append(replace(copies, matrices=matrices[~is_skewed]))
    if is_skewed.any():
        result.append(replace(copies, matrices=matrices[is_skewed]).as_one_mesh())
    return result
