"""Giving an exported mesh's faces the baked pictures' materials, and their places on those pictures."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from bpy.types import Material, Mesh

from ....base.arrays import Floats, Ints, Mask
from ....export.baking import Baker, river_uvs
from ....grid.layout import Bounds
from ....map.hex_map import HexMap
from ....meshing.features.rivers import RIVER
from ... import attributes
from ...materials import slots
from ...materials.type_materials import WATER_SURFACE, stands_for
from ...materials.type_textures import textures_of
from .arrays import corner_vertices, face_values, positions_of
from .plain_materials import is_plain_color

_STEEPEST_TOP = 0.5  # a flat face that is steeper shows rock, as in the viewport
_GENTLE, _HAZY = 0.012, 0.25  # facets do not show on ground less steep than this, or this many cell sizes under the sea


class TexturedFaces:
    """Masks are (F,), and positions and UVs have a row for each corner. A user's material keeps its faces and UVs."""

    def __init__(self, mesh: Mesh, box: Bounds, *, has_pictures: bool) -> None:
        self._mesh = mesh
        self._slot = face_values(mesh, attributes.SLOT)
        self._sizes = attributes.face_sizes(mesh)
        self._vertices = corner_vertices(mesh)
        self._positions = positions_of(mesh)[self._vertices]
        self._is_plain = self._where_material(lambda each: not each or is_plain_color(each)) & has_pictures
        self._is_water = self._where_material(lambda each: stands_for(each, WATER_SURFACE)) & has_pictures

        # A picture from above covers the box, and a type's own texture repeats at each unit of length.
        south_west = np.array((box.west, box.south), np.float32)
        self._uvs = (self._positions[:, :2] - south_west) / np.array((box.width, box.depth), np.float32)
        repeats = self._where_material(lambda each: bool(each and textures_of(each)))
        repeating = self._corners_of(repeats)
        self._uvs[repeating] = self._positions[repeating, :2]
        self._has_new_uvs = self._is_plain | self._is_water | repeats

    def _where_material(self, is_so: Callable[[Material | None], bool]) -> Mask:
        answers = [is_so(each) for each in list(self._mesh.materials) or [None]]
        return np.array(answers).take(self._slot, mode="clip")

    def _corners_of(self, faces: Mask) -> Ints:
        return np.flatnonzero(faces.repeat(self._sizes))

    def show_look(self, materials: Mapping[str, Material], baker: Baker, hex_map: HexMap) -> None:
        """`materials` show the baker's pictures, by their keys."""
        mesh = self._mesh
        part = face_values(mesh, attributes.PART)
        is_flat = face_values(mesh, attributes.SHARP).astype(bool)
        steepness = _steepness(mesh)
        is_top = self._is_plain & (part == slots.TOP)
        is_rock = is_top & is_flat & (steepness > _STEEPEST_TOP)
        faces = {
            "color_texture": is_top & ~is_rock,
            "water_texture": self._is_water,
            "cliff_texture": is_rock | (self._is_plain & (part == slots.WALL)),
            "river_texture": self._where_material(lambda each: stands_for(each, RIVER)) & (part == slots.RIVER),
        }
        self._lay_cliffs(faces["cliff_texture"], baker)
        if "river_texture" in materials:
            self._lay_rivers(faces["river_texture"], steepness)
        for key, material in materials.items():
            self._slot[faces[key]] = slots.append_slot(mesh, material)
        attributes.SLOT.write(mesh, self._slot)
        _narrow_borders(mesh, part == slots.BORDER)

        # In an engine, each flat face has vertices of its own. Where its facets do not show, sharing halves a file.
        hides_facets = faces["river_texture"] | (faces["color_texture"] & (steepness < _GENTLE))
        if "water_texture" in materials:
            hides_facets |= is_top & (hex_map.sea_level - self._highest() > _HAZY * hex_map.layout.cell_size)
        if not mesh.has_custom_normals:
            attributes.SHARP.write(mesh, is_flat & ~hides_facets)

    def _highest(self) -> Floats:
        first_corners = np.cumsum(self._sizes) - self._sizes
        return np.maximum.reduceat(self._positions[:, 2], first_corners)

    def _lay_cliffs(self, faces: Mask, baker: Baker) -> None:
        corners = self._corners_of(faces)
        kind = face_values(self._mesh, attributes.TYPE)[faces].repeat(self._sizes[faces])
        self._uvs[corners] = baker.cliff_uvs(self._positions[corners], kind)

    def _lay_rivers(self, faces: Mask, steepness: Floats) -> None:
        on_river = attributes.COAST.read(self._mesh)  # which on a river holds the way across it and along it
        if on_river is None:
            return
        corners = self._corners_of(faces)
        vertices = self._vertices[corners]
        across, along = on_river[vertices].T
        at_corners = steepness[faces].repeat(self._sizes[faces])
        self._uvs[corners] = river_uvs(across, along, _least_by_vertex(at_corners, vertices))
        self._has_new_uvs |= faces

    def write_uvs(self) -> None:
        # An OBJ gets the active layer, and a material reads the one that renders.
        in_use = [each.name for each in self._mesh.uv_layers if each.active or each.active_render]
        is_new = self._has_new_uvs.repeat(self._sizes)[:, None]
        for name in in_use or [attributes.UV.name]:
            layer = replace(attributes.UV, name=name)
            earlier = layer.read(self._mesh)
            layer.write(self._mesh, self._uvs if earlier is None else np.where(is_new, self._uvs, earlier))


def _least_by_vertex(values: Floats, vertices: Ints) -> Floats:
    """Return for each corner the least of the values at its vertex, so that the corners can share that."""
    least = np.full(vertices.max(initial=0) + 1, np.inf, values.dtype)
    np.minimum.at(least, vertices, values)
    return least[vertices]


def _narrow_borders(mesh: Mesh, is_border: Mask) -> None:
    """Cut the soft edge off a settlement's border, since its plain material would show that as solid."""
    sizes = attributes.face_sizes(mesh)
    quads = corner_vertices(mesh)[(is_border & (sizes == 4)).repeat(sizes)].reshape(-1, 4)
    if len(quads) and attributes.COAST.name in mesh.attributes:
        soft_edge = quads[:, (0, 3)]
        firm_edge = quads[:, (1, 2)]
        positions = positions_of(mesh)
        positions[soft_edge] = (positions[soft_edge] + positions[firm_edge]) / 2
        attributes.POSITION.write(mesh, positions)
        mesh.update()


def _steepness(mesh: Mesh) -> Floats:
    """Return (F,): 0 for a level face, and 1 for a wall."""
    normals = np.empty((len(mesh.polygons), 3), np.float32)
    mesh.polygon_normals.foreach_get("vector", normals.ravel())
    return 1 - normals[:, 2]
