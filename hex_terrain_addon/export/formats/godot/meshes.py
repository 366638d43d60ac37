"""An ArrayMesh, laid out as Godot keeps it. An imported mesh would crack between its surfaces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....base.arrays import Floats, Ints
from .values import Resource, Struct

# What a game can change in a cell. A vertex or an instance is hidden by those that it has. look.gdshader has them too.
ROADS, MODEL, SCENERY, FIRST_SIDE = 1, 2, 4, 32
# How look.gdshader treats a vertex or an instance.
IS_FLAT = 1  # its faces' normals are worked out as they are drawn, so that they can share vertices
IS_OWNED = 2  # it takes the colour of its cell's territory
IS_WORK = 4  # it stands on the ground, and belongs wholly to one cell
MAKES_WAY = 8  # it is hidden where a road passes
IS_INSTANCE = 16

_FORMAT = 0b1011 | 1 << 12 | 1 << 35  # positions, normals, colours, indices, and the layout's version
# What a surface may have besides, each two floats. Compatibility reads only half of a custom array of half floats.
_UV, _UV2, _CUSTOM0 = 1 << 4, 1 << 5, 1 << 6 | 5 << 13
_TRIANGLES = 3


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles with their own vertices, in Godot's axes."""

    triangles: Ints  # (T, 3), anticlockwise
    positions: Floats  # (V, 3)
    normals: Floats  # (V, 3), of any length
    colors: Ints  # uint8 (V, 4): sRGB, and the flags above
    extra: Floats  # (V, 4): two values for the shader, and how far the place on the grid is from the position's
    uvs: Floats | None = None  # (V, 2)


def array_mesh(surfaces: Sequence[Sequence[Patch]], box: Floats | None = None) -> Resource:
    """Return a mesh with a surface for each list of patches. `box` is the (2, 3) lowest and highest coordinates."""
    box = box_of([patch for each in surfaces for patch in each]) if box is None else box
    return Resource("ArrayMesh", {"_surfaces": [_surface(each, box) for each in surfaces]})


def box_of(patches: Sequence[Patch]) -> Floats:
    axes = np.concatenate([each.positions for each in patches]).T.copy()
    return np.array((axes.min(axis=1), axes.max(axis=1)))


def vertex_normals(positions: Floats, triangles: Ints) -> Floats:
    """Return (V, 3): the sum of the normals of the triangles at each vertex, by their areas."""
    first, second, third = (positions.take(corner, axis=0) for corner in triangles.T)
    normals = np.cross(second - first, third - first)
    corners = triangles.ravel()
    sums = [np.bincount(corners, axis.repeat(3), len(positions)) for axis in normals.T]
    return np.array(sums, np.float32).T


def _surface(patches: Sequence[Patch], box: Floats) -> dict[str, object]:
    starts = np.cumsum([0, *(len(each.positions) for each in patches)])
    count = int(starts[-1])
    index = np.concatenate([each.triangles + start for each, start in zip(patches, starts, strict=False)])
    positions = np.concatenate([each.positions for each in patches], dtype="<f4")
    normals = np.concatenate([_octahedral(each) for each in patches])
    extra = np.concatenate([each.extra for each in patches], dtype="<f4")
    extra = np.rint(extra * 512) / 512  # which compresses better
    optional = {_UV2: extra[:, :2], _CUSTOM0: extra[:, 2:]}
    if patches[0].uvs is not None:
        optional = {_UV: np.concatenate([each.uvs for each in patches if each.uvs is not None], dtype="<f4")} | optional
    optional = {flag: values for flag, values in optional.items() if values.any()}
    columns = [np.concatenate([each.colors for each in patches]), *optional.values()]
    return {
        "aabb": Struct("AABB", np.append(box[0], box[1] - box[0])),
        "attribute_data": np.hstack([each.view("<u4") for each in columns]),
        "format": _FORMAT | sum(optional),
        "index_count": index.size,
        "index_data": index[:, ::-1].astype("<u2" if count <= 1 << 16 else "<u4"),
        "primitive": _TRIANGLES,
        "vertex_count": count,
        "vertex_data": np.append(positions.view("<u4"), normals.view("<u4")),
    }


def _octahedral(patch: Patch) -> Ints:
    """Return uint16 (V, 2). A flat face's normals only keep shadows off it, so they are rough, and compress well."""
    x, y, z = patch.normals.T
    length = np.maximum(np.abs(x) + np.abs(y) + np.abs(z), 1e-20)
    x = x / length
    y = y / length
    folded_x = np.where(z < 0, np.copysign(1 - np.abs(y), x), x)
    folded_y = np.where(z < 0, np.copysign(1 - np.abs(x), y), y)
    steps = 4 if patch.colors[0, 3] & IS_FLAT else 512
    rounded = np.rint(np.column_stack((folded_x, folded_y)) * steps) / steps
    return ((rounded + 1) * 32767.5).astype("<u2")
