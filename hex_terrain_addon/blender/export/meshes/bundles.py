"""What a mesh file holds of one terrain or one chunk, and moving that into the file's space."""

from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Mesh
from mathutils import Matrix
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints, cache_sized
from ....meshing.builder import MeshStats
from ....meshing.seams import SeamNormals, unit_vectors
from ... import attributes

_SKEW = 1e-4


@dataclass(eq=False)
class Copies:
    """Instances of one mesh; `matrices` is (M, 4, 4)."""

    name: str
    mesh: Mesh
    matrices: Floats
    object_name: str = ""  # of a user's model, which is a single copy


@dataclass(eq=False)
class Piece:
    mesh: Mesh
    stats: MeshStats
    preset: str
    seam_normals: SeamNormals | None = None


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

    def move(self, matrix: Floats) -> None:
        for piece in self.pieces:
            _move_piece(piece, matrix)
        self.copies = [part for each in self.copies for part in _moved_copies(each, matrix)]


def positions_of(mesh: Mesh) -> Floats:
    return _or_zeros(attributes.POSITION.read(mesh), (len(mesh.vertices), 3), np.float32)


def face_values(mesh: Mesh, attribute: attributes.Attribute) -> NDArray:
    return _or_zeros(attribute.read(mesh), (len(mesh.polygons),), np.int32)


def corner_vertices(mesh: Mesh) -> Ints:
    return _or_zeros(attributes.CORNER_VERTEX.read(mesh), (len(mesh.loops),), np.int32)


def corner_normals(mesh: Mesh) -> Floats:
    normals = np.empty((len(mesh.loops), 3), np.float32)
    mesh.corner_normals.foreach_get("vector", normals.ravel())
    return normals


def triangle_vertices(mesh: Mesh) -> tuple[Ints, Ints]:
    """Return the (T, 3) vertices of the mesh's triangles, and the face that each belongs to."""
    corners, face = attributes.triangles_of(mesh)
    return corner_vertices(mesh)[corners], face


def _or_zeros(values: NDArray | None, shape: tuple[int, ...], dtype: type) -> NDArray:
    """Return zeros for missing values, because Blender drops some attributes that hold only zeros."""
    return np.zeros(shape, dtype) if values is None else values


def triangle_count(mesh: Mesh) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def engine_vertices(mesh: Mesh) -> int:
    """Return an upper bound on the vertices in a game engine, which splits them by normal, UV and material."""
    sizes, is_flat = attributes.face_sizes(mesh), face_values(mesh, attributes.SHARP).astype(bool)
    uvs = _or_zeros(attributes.UV.read(mesh), (len(mesh.loops), 2), np.float32).view(np.int64)[:, 0]
    points = corner_vertices(mesh).astype(np.int64) << 20 | face_values(mesh, attributes.SLOT).repeat(sizes)
    keys = np.stack((points, uvs))[:, ~is_flat.repeat(sizes)]
    keys = keys[:, np.lexsort(keys)]
    smooth = np.count_nonzero((keys[:, 1:] != keys[:, :-1]).any(axis=0)) + bool(keys.size)
    return int(smooth + 3 * (sizes[is_flat] - 2).sum())


def _transform(mesh: Mesh, matrix: Floats) -> None:
    if np.array_equal(matrix, np.eye(4)):
        return
    linear, normals = matrix[:3, :3], None
    if mesh.has_custom_normals:  # which are stored relative to the faces, and so would bend with them
        normals = corner_normals(mesh)
    attributes.POSITION.write(mesh, positions_of(mesh) @ linear.T + matrix[:3, 3])
    mesh.update()
    if is_mirrored := np.linalg.det(linear) < 0:
        mesh.flip_normals()
    if normals is not None:
        normals = normals[_flipped_corners(mesh) if is_mirrored else slice(None)] @ np.linalg.pinv(linear)
        mesh.normals_split_custom_set(unit_vectors(normals).tolist())


def _flipped_corners(mesh: Mesh) -> Ints:
    """Return the order of the corners after a flip: each face keeps its first corner and reverses the others."""
    sizes = attributes.face_sizes(mesh)
    first = np.repeat(np.cumsum(sizes) - sizes, sizes)
    return first + (first - np.arange(len(first))) % sizes.repeat(sizes)


def _move_piece(piece: Piece, matrix: Floats) -> None:
    mesh, seams = piece.mesh, piece.seam_normals
    normals = seams.at(positions_of(mesh), matrix[:3, :3]) if seams else None
    _transform(mesh, matrix)
    if normals is not None:
        is_smooth = ~face_values(mesh, attributes.SHARP).astype(bool).repeat(attributes.face_sizes(mesh))
        # Zeros leave Blender's own normal.
        mesh.normals_split_custom_set((normals[corner_vertices(mesh)] * is_smooth[:, None]).tolist())


def _moved_copies(copies: Copies, matrix: Floats) -> list[Copies]:
    """Move the copies by `matrix`. A file cannot hold a skewed instance, so each of those gets its own mesh."""
    matrices = matrix @ copies.matrices
    axes = unit_vectors(matrices[:, :3, :3])
    is_skewed = np.abs(np.triu(axes.transpose(0, 2, 1) @ axes, 1)).max(axis=(1, 2)) > _SKEW
    result = []
    if not is_skewed.all():
        result.append(replace(copies, matrices=matrices[~is_skewed]))
    for each in matrices[is_skewed]:
        place, skew = np.array(Matrix.Translation(each[:3, 3])), each.copy()
        skew[:3, 3] = 0
        result.append(replace(copies, mesh=copies.mesh.copy(), matrices=place[None]))
        _transform(result[-1].mesh, skew)
    return result
