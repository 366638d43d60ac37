"""Blender's materials as a Godot scene's."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Material, ShaderNodeTexImage

from ....base.arrays import Floats
from ....base.colors import linear_of
from ....export.formats.godot import shaders
from ....export.formats.godot.board import Texels, laps_of, to_grid
from ....export.formats.godot.ground import Finish
from ....export.formats.godot.text import Raw, SceneText
from ....export.formats.godot.values import Struct
from ....export.formats.play_data import period_of
from ....map.hex_map import HexMap
from ....meshing.features.courses import ROAD_WIDTH
from ....meshing.features.rivers import RIVER
from ....meshing.features.roads import ROAD
from ....meshing.look.formulas import Constant
from ....scenery.kits.kit import Kit
from ...instances.kits.surfaces import base_color, plain_color, source_of
from ...materials.cell_picture import CELL_NODE
from ...materials.type_materials import WATER_SURFACE, shading_node, stands_for
from ...materials.type_textures import textures_of
from ...typed import default_of, present
from ..meshes.carried_textures import copied


def map_parameters(hex_map: HexMap, placement: Floats, kit: Kit | None) -> dict[str, object]:
    """Return what every shader is told of the map. Its axial coordinates are swapped if the cells are flat-topped."""
    texels = Texels(hex_map)
    order = [0, 1] if hex_map.layout.pointy else [1, 0]
    grid = Struct("Projection", to_grid(hex_map, placement).T)
    road = kit.road if kit and kit.with_role("road") else None
    return {
        "box": Struct("Vector4i", (*texels.first, *texels.size)),
        "own_to_grid": grid,
        "world_to_grid": grid,
        "period": Struct("Vector2", np.take(period_of(hex_map), order)),
        "laps": Struct("Vector3", laps_of(hex_map)[[*order, 2]]),
        "road_color": Struct("Vector3", linear_of(road.color if road else ROAD.color)),
        "road_width": road.width if road else ROAD_WIDTH,
    }


class Materials:
    """`shared` are the parameters of all, and `waters` the colours of the shaders that draw water."""

    def __init__(
        self, scene: SceneText, folder: Path, shared: Mapping[str, object], waters: Mapping[str, Constant]
    ) -> None:
        self._scene = scene
        self._folder = folder
        self._shared = shared
        self._waters = waters
        self._shaders: dict[str, Raw] = {}
        self._pictures: dict[int, str] = {}
        self.made: dict[tuple[str, str], Raw] = {}

    def finish(self, material: Material | None, *, is_ground: bool = False) -> Finish:
        if stands_for(material, WATER_SURFACE):
            return Finish(shaders.WATER)
        if stands_for(material, RIVER):
            return Finish(shaders.RIVER)
        if is_ground and shading_node(material):
            finish = Finish(shaders.GROUND)
        else:
            finish = Finish(shaders.PLAIN, tuple(plain_color(material).tolist()))
        node = _picture_of(material)
        if node is None:
            return finish
        finish = replace(finish, picture=self._file_of(node), repeats=bool(textures_of(present(material))))
        for link in present(node.inputs)[0].links:
            if link.from_node and link.from_node.type == "MAPPING":
                shift, turn, scale = (default_of(link.from_node.inputs[n]) for n in (1, 2, 3))
                finish = replace(finish, scale=(scale[0], scale[1]), turn=turn[2], shift=complex(*shift[:2]))
        return finish

    def material(self, shader: str, picture: str) -> Raw:
        if shader not in self._shaders:
            self._shaders[shader] = self._scene.resource("Shader", {"code": shaders.shader_code(shader)})
        if (shader, picture) not in self.made:
            parameters = {**self._shared, "has_picture": bool(picture)}
            if picture:
                parameters["picture"] = self._scene.file("Texture2D", picture)
            if shader in self._waters:
                parameters["water_color"] = Struct("Vector3", self._waters[shader])
            values = {
                "render_priority": int(shader == shaders.RIVER),
                "shader": self._shaders[shader],
                **{f"shader_parameter/{name}": value for name, value in parameters.items()},
                "metadata/hex_material": len(self.made),
            }
            self.made[shader, picture] = self._scene.resource("ShaderMaterial", values)
        return self.made[shader, picture]

    def number_of(self, shader: str, picture: str) -> int:
        self.material(shader, picture)
        return list(self.made).index((shader, picture))

    def _file_of(self, node: ShaderNodeTexImage) -> str:
        image = present(node.image)
        if image.session_uid not in self._pictures:
            place = Path(copied(image, self._folder).filepath)
            self._pictures[image.session_uid] = place.name if place.parent == self._folder else ""
        return self._pictures[image.session_uid]


def _picture_of(material: Material | None) -> ShaderNodeTexImage | None:
    socket = base_color(material)
    found = source_of(socket) if socket else None
    if isinstance(found, ShaderNodeTexImage) and found.image and not found.name.startswith(CELL_NODE):
        return found
    return None
