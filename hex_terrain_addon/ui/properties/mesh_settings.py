"""`Mesh.hex_terrain` and `Scene.hex_terrain`: views of the draft that store nothing themselves."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import bpy

from ...settings.spec import Spec
from ...settings.terrain_settings import SPECS
from .. import draft, rna
from ..panels import world
from ..typed import Owner, Properties
from . import map_properties, node_inputs, swatches

if TYPE_CHECKING:
    from ...blender.api import TerrainMap


def _properties(name: str, spec: Spec) -> Properties:
    def write(owner: Owner, value: object) -> None:
        draft.change(owner, name, value)

    read, starting_value = partial(draft.value_of, name=name), partial(draft.starting_value, name=name)
    return rna.views_of(name, spec, read, write, starting_value, update=draft.changed)


class HexTerrainSettings(bpy.types.PropertyGroup):
    __annotations__ = {key: each for name, spec in SPECS.items() for key, each in _properties(name, spec).items()}
    __annotations__ |= swatches.PROPERTIES | map_properties.PROPERTIES | node_inputs.PROPERTIES | world.PROPERTIES

    @property
    def map(self) -> TerrainMap:
        from ...blender.api import TerrainMap
        from ...blender.storage import stored_map

        if not stored_map.is_readable(self.id_data):
            raise AttributeError("Only the mesh of a hex terrain has a map.")
        return TerrainMap(self.id_data)


CLASSES = (HexTerrainSettings,)
_OWNERS: tuple[Any, ...] = (bpy.types.Mesh, bpy.types.Scene)


def register() -> None:
    for owner in _OWNERS:
        owner.hex_terrain = bpy.props.PointerProperty(type=HexTerrainSettings)


def unregister() -> None:
    for owner in _OWNERS:
        del owner.hex_terrain
