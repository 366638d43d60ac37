"""A built mesh as the surfaces of a Godot mesh, with what the shaders need to hide and to change its parts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....base.arrays import Floats, Ints
from ....grid.layout import Layout
from ....map.hex_map import HexMap
from ....meshing.features.edges import POINTS_A_PART
from ....meshing.features.settlements import OWNER
from ....meshing.lod.levels import Level
from ....meshing.look.depths import DRY, depths_of, has_depths
from ....meshing.mesh_data import Faces, Part, used_vertices
from ....meshing.uvs import corner_uvs, grid_centres, grid_coordinates, grid_points
from ....settings.mesh_stages import MeshSettings
from . import meshes, shaders
from .meshes import Patch, vertex_normals

# The changes that hide each kind of work. An edge goes with its side.
_HIDDEN_BY = {Part.ROAD: meshes.ROADS, Part.BRIDGE: meshes.ROADS, Part.BUILDING: meshes.MODEL}
_HIDDEN_BY |= {Part.CROP: meshes.ROADS | meshes.SCENERY, Part.EDGE: 0}
_STEPS_A_CELL = 2048
_ON_THE_GROUND = 0.09  # in cell sizes
NEAR_THE_SIDE = 0.97  # of the way from a cell's centre: a wall there is in that cell, and is seen from the next too


@dataclass(frozen=True)
class Finish:
    """What Godot can show of a material. `color` is sRGB."""

    shader: str
    color: tuple[float, ...] = (1.0, 1.0, 1.0)
    picture: str = ""  # a file's name
    repeats: bool = False  # the picture lies by position, and not by the mesh's UVs
    scale: tuple[float, float] = 1.0, 1.0  # of the UVs, and then their turn and shift
    turn: float = 0.0
    shift: complex = 0j

    @property
    def material(self) -> tuple[str, str]:
        return self.shader, self.picture

    def mapped(self, uvs: Floats) -> Floats:
        """Return Blender's (n, 2) UVs as Godot's."""
        moved = (uvs * self.scale) @ np.array((1, 1j)) * np.exp(1j * self.turn) + self.shift
        return np.column_stack((moved.real, 1 - moved.imag))


Surfaces = dict[tuple[str, str], list[Patch]]  # by material
Finishes = Callable[[Faces], Iterator[tuple[Finish, Ints | slice]]]  # gives each finish of a block, and its faces


def fans(polygons: Ints) -> Ints:
    """Cut (F, k) convex polygons into (F * (k - 2), 3) triangles."""
    second = np.arange(1, polygons.shape[1] - 1)
    return polygons[:, np.column_stack((0 * second, second, second + 1))].reshape(-1, 3)


def drop_level_roads(level: Level) -> None:
    """Leave out the ribbons of roads that only lie on the ground. The shader draws those, and a game's, alike."""
    data = level.built.data
    hex_map = level.hex_map
    needs_ribbon = hex_map.is_wet.copy()
    for block in data.faces:
        if block.part is Part.ROAD:
            x, y, z = data.positions[block.vertices].T
            over_the_ground = z - level.built.surface.heights_at(x, y, z)
            needs_ribbon[block.tiles[over_the_ground.max(axis=0) > _ON_THE_GROUND * hex_map.layout.cell_size]] = True
    blocks = []
    for block in data.faces:
        kept = needs_ribbon[block.tiles] if block.part is Part.ROAD else slice(None)
        blocks.append(replace(block, vertices=block.vertices[kept], tiles=block.tiles[kept], edges=None))
    data.faces = [each for each in blocks if len(each.tiles)]


def colored(color: Sequence[float], flags: int, count: int) -> Ints:
    """Return uint8 (count, 4), as a patch has them."""
    return np.tile(np.array([*np.rint(255 * np.clip(color, 0, 1)), flags], np.uint8), (count, 1))


def is_owned(block: Faces) -> bool:
    return block.look is not None and block.look.name.startswith(OWNER)


def side_towards(offsets: Floats, layout: Layout) -> Ints:
    """Return the map's side that each (n, 2) offset from a centre points to, on the grid that the shaders draw on."""
    side = np.rint(np.arctan2(offsets[:, 1], offsets[:, 0]) / (np.pi / 3)).astype(np.intp)
    return (side if layout.pointy else 1 - side) % 6


@dataclass(frozen=True)
class _Kind:
    """Faces of one kind can share vertices."""

    finish: Finish
    work: Part | None
    flags: int


class LevelSurfaces:
    """`placement` takes the terrain's own space to the scene's."""

    def __init__(self, level: Level, settings: MeshSettings, placement: Floats) -> None:
        self._level = level
        self._data = level.built.data
        self._map: HexMap = level.hex_map
        self._settings = settings
        self._placement = placement

    def surfaces(self, finishes: Finishes) -> Surfaces:
        """Borders are left out, since the shader draws them."""
        faces: dict[_Kind, list[tuple[Faces, Ints | slice, int]]] = defaultdict(list)
        first_corner = 0
        for block in self._data.faces:
            if block.part is not Part.BORDER:
                for finish, which in finishes(block):
                    faces[_kind_of(block, finish)].append((block, which, first_corner))
            first_corner += block.vertices.size
        result: Surfaces = defaultdict(list)
        for kind, own in faces.items():
            result[kind.finish.material].append(self._patch(kind, own))
        return result

    def _patch(self, kind: _Kind, faces: list[tuple[Faces, Ints | slice, int]]) -> Patch:
        triangles = np.concatenate([fans(block.vertices[which]) for block, which, _ in faces])
        if kind.work is None and not kind.finish.picture:
            cells = [block.tiles[which].repeat(block.vertices.shape[1] - 2) for block, which, _ in faces]
            used, triangles = _cell_by_cell(triangles, np.concatenate(cells), self._data.vertex_count)
        else:
            used, triangles = used_vertices(triangles, self._data.vertex_count)
        linear = self._placement[:3, :3]
        positions = self._data.positions.take(used, axis=0) @ linear.T + self._placement[:3, 3]
        winding = slice(None, None, -1 if np.linalg.det(linear) < 0 else 1)
        normals = vertex_normals(positions, triangles[:, winding])
        seams = self._level.built.seam_normals
        if seams and not kind.flags & meshes.IS_FLAT:
            on_seams = seams.at(self._data.positions[used], linear)
            normals = np.where(on_seams.any(axis=1, keepdims=True), on_seams, normals)
        extra = self._of_ground(kind.finish, used) if kind.work is None else self._of_work(kind.work, faces, used)
        patch = Patch(
            triangles, self._rounded(positions), normals, colored(kind.finish.color, kind.flags, len(used)), extra
        )
        if kind.finish.picture and kind.finish.repeats:
            patch = replace(patch, uvs=kind.finish.mapped(self._data.positions[used, :2]))
        elif kind.finish.picture:
            corners = np.concatenate([fans(_corners_of(block, first)[which]) for block, which, first in faces])
            patch = _with_corner_uvs(patch, kind.finish.mapped(self._uvs[corners.ravel()]))
        return replace(patch, triangles=patch.triangles[:, winding])

    def _rounded(self, positions: Floats) -> Floats:
        """Rounded positions compress better. All chunks round alike, so no crack opens."""
        cell_size = self._map.layout.cell_size * np.linalg.norm(self._placement[:3, :3], axis=0).min()
        step = 2.0 ** np.frexp(cell_size)[1] / _STEPS_A_CELL
        return (np.rint(positions / step) * step).astype(np.float32)

    def _of_ground(self, finish: Finish, used: Ints) -> Floats:
        extra = np.zeros((len(used), 4), np.float32)
        if finish.shader == shaders.RIVER:
            extra[:, :2] = self._data.coast_values[used]
        elif finish.shader == shaders.GROUND:
            extra[:, 0] = -DRY
            if has_depths(self._map, self._settings):
                extra[:, 0] += self._depths[used]
                extra[:, 1] = 1
        if self._level.built.tiles.irregularity:
            extra[:, 2:] = self._places[used] - self._unbent_places[used]
        return extra

    def _of_work(self, work: Part, faces: list[tuple[Faces, Ints | slice, int]], used: Ints) -> Floats:
        """A work's vertices all take a place in the cell that it belongs to, so that it is hidden as a whole."""
        cell = np.zeros(self._data.vertex_count, np.intp)
        for block, which, _ in faces:
            cell[block.vertices[which]] = block.tiles[which, None]
        own = self._unbent_places[used]
        anchors = grid_centres(self._map.layout, self._map.cells).T[cell[used]]
        extra = np.zeros((len(used), 4), np.float32)
        extra[:, 0] = _HIDDEN_BY[work]
        if work is Part.EDGE:
            middles = own.reshape(-1, POINTS_A_PART, 2).mean(axis=1).repeat(POINTS_A_PART, axis=0)
            extra[:, 0] = meshes.FIRST_SIDE << side_towards(middles - anchors, self._map.layout)
            anchors += NEAR_THE_SIDE * (middles - anchors)
        extra[:, 2:] = anchors - own
        return extra

    @cached_property
    def _places(self) -> Floats:
        return grid_coordinates(self._data, self._level.built.tiles)

    @cached_property
    def _unbent_places(self) -> Floats:
        return grid_points(self._data.positions, replace(self._level.built.tiles, irregularity=0))

    @cached_property
    def _depths(self) -> Floats:
        return depths_of(self._data, self._map, self._places, beaches=not self._level.built.stats.is_coarse)

    @cached_property
    def _uvs(self) -> Floats:
        return corner_uvs(self._data, self._level.built.tiles, self._map, self._settings)


def _kind_of(block: Faces, finish: Finish) -> _Kind:
    work = block.part if block.part in _HIDDEN_BY else None
    flags = meshes.IS_FLAT * (block.part is not Part.SURFACE)
    flags |= meshes.IS_WORK * (work is not None) | meshes.IS_OWNED * is_owned(block)
    return _Kind(finish, work, flags)


def _cell_by_cell(triangles: Ints, cell: Ints, count: int) -> tuple[Ints, Ints]:
    """As `used_vertices`, but with both in the order of the triangles' cells. Close indices compress better."""
    corners = triangles[np.argsort(cell, kind="stable")].ravel()
    first_use = np.full(count, len(corners))
    np.minimum.at(first_use, corners, np.arange(len(corners)))
    used = corners[np.sort(first_use[first_use < len(corners)])]
    number = np.empty(count, np.int32)
    number[used] = np.arange(len(used))
    return used, number[corners].reshape(-1, 3)


def _corners_of(block: Faces, first: int) -> Ints:
    return first + np.arange(block.vertices.size).reshape(block.vertices.shape)


def _with_corner_uvs(patch: Patch, uvs: Floats) -> Patch:
    """Split each vertex whose corners differ in their (3 T, 2) UVs."""
    vertex = patch.triangles.ravel()
    _, first, index = np.unique(np.column_stack((vertex, uvs)), axis=0, return_index=True, return_inverse=True)
    kept = vertex[first]
    arrays = patch.positions[kept], patch.normals[kept], patch.colors[kept], patch.extra[kept]
    return Patch(index.reshape(-1, 3), *arrays, uvs[first])
