"""The objects for a kit's placed models: its own, tinted copies of them, and our fill-ins."""

import zlib

import bpy
import numpy as np
from bpy.types import Material, Object

from ....base.arrays import Floats
from ....base.colors import hex_of
from ....map.terrain_types import TerrainType
from ....scenery.kits.choosing import tint_for
from ....scenery.kits.fill_ins import FillIn, fill_ins
from ... import attributes
from ...typed import custom, mesh_of, present
from ..models import Model
from ..modifiers import HELPER, new_helper
from .library import Library
from .surfaces import Surfaces, plain_material

_SAME_COLOR = 0.07
_ON_THE_GROUND, _FAR = 0.03, 99.0  # in cell sizes


class Variants:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._surfaces = Surfaces()
        self._helpers = {custom(obj).get(HELPER): obj for obj in bpy.data.objects}

    def model(self, number: int, kind: TerrainType | None) -> Model:
        """Return a model in its own space, tinted for the type if one is given."""
        kit = self._library.kit
        if number >= len(kit.entries):
            return Model(((self._filled_in(fill_ins(kit)[number - len(kit.entries)]), np.eye(4)),))
        model = self._library.model(number)
        if kind is None or (tint := tint_for(kit, number, kind)) is None:
            return model
        entry = kit.entries[number]
        # A point's height over the tile's ground, as factors of its x, y, z and 1.
        over_the_ground = entry.matrix[2] - (0, 0, 0, min(entry.top, _FAR))
        return Model(
            tuple((self._tinted(obj, kind.name, *tint, over_the_ground @ own), own) for obj, own in model.pieces)
        )

    def _tinted(self, obj: Object, name: str, palette: Floats, color: Floats, height: Floats) -> Object:
        """Return a copy whose ground, where it has the palette's colours, has that colour instead."""
        if obj.type != "MESH" or not len(mesh_of(obj).polygons):
            return obj
        tag = f"{obj.name} ground {hex_of(color)} {attributes.checksum(attributes.POSITION.read(mesh_of(obj)))}"
        if tag not in self._helpers:
            copy = obj.copy()
            mesh = mesh_of(obj).copy()
            copy.data = mesh
            copy.parent = None
            copy.hide_render = True
            copy[HELPER] = tag
            copy.name = mesh.name = f"{obj.name} {name}"
            corners, face = attributes.triangles_of(mesh)
            apart = np.linalg.norm(self._surfaces.colors(mesh, corners, face)[:, None] - palette, axis=2).min(axis=1)
            if not len(mesh.materials):
                mesh.materials.append(None)
            slots = attributes.SLOT.read(mesh)
            slots = np.zeros(len(mesh.polygons), np.intc) if slots is None else slots
            points = present(attributes.POSITION.read(mesh))[present(attributes.CORNER_VERTEX.read(mesh))[corners]]
            is_ground = (points @ height[:3] + height[3]).max(axis=1) < _ON_THE_GROUND
            slots[face[is_ground & (apart < _SAME_COLOR)]] = len(mesh.materials)
            mesh.materials.append(_plain(hex_of(color)))
            attributes.SLOT.write(mesh, slots)
            self._helpers[tag] = copy
        return self._helpers[tag]

    def _filled_in(self, own: FillIn) -> Object:
        points = np.vstack((own.under, own.over))
        if (tag := f"{own.name} {own.color} {zlib.crc32(points.tobytes())}") not in self._helpers:
            obj = new_helper(own.name, tag)
            count = len(own.over)
            sides = [(n, (n + 1) % count, (n + 1) % count + count, n + count) for n in range(count)]
            mesh_of(obj).from_pydata(points.tolist(), [], [*sides, range(count, 2 * count)])
            mesh_of(obj).materials.append(_plain(own.color))
            self._helpers[tag] = obj
        return self._helpers[tag]


def _plain(color: str) -> Material:
    name = f"Hex Kit {color[1:]}"
    return bpy.data.materials.get(name) or plain_material(name, color)
