"""`Mesh.hex_terrain` and `Scene.hex_terrain`: views of the draft that store nothing themselves."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import bpy

from ...settings.spec import Spec
from ...settings.terrain_settings import SPECS
from .. import draft, following, rna
from ..typed import Owner, Properties
from . import biome_table, map_properties, node_inputs, swatches

if TYPE_CHECKING:
    from ...blender.api import TerrainMap


def _properties(name: str, spec: Spec) -> Properties:
    def write(owner: Owner, value: object) -> None:
        draft.change(owner, name, value)

    read = partial(draft.value_of, name=name)
    starting_value = partial(draft.starting_value, name=name)
    return rna.views_of(name, spec, read, write, starting_value, update=following.changed)


# fmt: off
_SOURCE = Spec(
    str, draft.WORLD, "Source", "What the land is made from", "",
    choices={draft.WORLD: "A world from a seed", draft.FILE: "A heightmap, a colored map or an elevation file",
             draft.OBJECT: "An object in this file, seen from above", draft.BLANK: "A flat grid, to draw on"})
# fmt: on


class HexTerrainSettings(bpy.types.PropertyGroup):
    __annotations__ = {key: each for name, spec in SPECS.items() for key, each in _properties(name, spec).items()}
    __annotations__ |= swatches.PROPERTIES | map_properties.PROPERTIES | node_inputs.PROPERTIES | biome_table.PROPERTIES
    __annotations__ |= rna.views_of(
        "source", _SOURCE, draft.source_kind, draft.choose_source_kind, update=following.changed
    )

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
