"""Adding, removing, moving, saving and loading terrain types."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Event, bpy_struct

from ...base.errors import TerrainError
from ...blender.typed import present
from ...map.terrain_types import index_of_type
from .. import actions
from ..properties.options import chosen, options
from ..translation import tr
from ..typed import Outcome, active_mesh

if TYPE_CHECKING:
    from ...map import type_list


def _types_and_chosen(context: Context) -> tuple[type_list.Types, int]:
    from ...blender.storage import stored_map

    types = stored_map.load_header(active_mesh(context)).types
    return types, chosen("type_index", types)


def _cells_of_type(context: Context, index: int) -> int:
    import numpy as np

    from ...blender.object.live import live_map

    return int(np.count_nonzero(live_map(active_mesh(context)).layers.edited.terrain == index))


class HEX_TERRAIN_OT_add_type(actions.OnTerrain, bpy.types.Operator):
    """Add a terrain type to the list"""

    bl_idname = "hex_terrain.add_type"
    bl_label = "Add Terrain Type"

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit_types
        from ...map import type_list

        edit_types(active_mesh(context), type_list.added)
        options().type_index = len(_types_and_chosen(context)[0]) - 1


class HEX_TERRAIN_OT_move_type(actions.OnTerrain, bpy.types.Operator):
    """Move the type up or down the list; every cell keeps its type"""

    bl_idname = "hex_terrain.move_type"
    bl_label = "Move Terrain Type"
    __annotations__ = {"by": bpy.props.IntProperty(name="Places", default=1)}
    if TYPE_CHECKING:
        by: int

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit_types
        from ...map import type_list

        types, index = _types_and_chosen(context)
        place = min(max(index + self.by, 0), len(types) - 1)
        edit_types(active_mesh(context), partial(type_list.moved, index=index, place=place))
        options().type_index = place


def _other_names(self: bpy_struct, context: Context, typed: str) -> list[str]:
    types, index = _types_and_chosen(context)
    return [kind.name for place, kind in enumerate(types) if place != index]


class HEX_TERRAIN_OT_remove_type(actions.OnTerrain, bpy.types.Operator):
    """Remove the type from the list, and choose the one that takes its cells"""

    bl_idname = "hex_terrain.remove_type"
    bl_label = "Remove Terrain Type"
    __annotations__ = {
        "heir": bpy.props.StringProperty(
            name="Becomes",
            description="The type that its cells get, now and whenever the map is generated again",
            options={"SKIP_SAVE"},
            search=_other_names,
            search_options=set(),
        )
    }
    if TYPE_CHECKING:
        heir: str

    def _needs_heir(self, context: Context) -> bool:
        from ...blender.object.live import live_map

        types, index = _types_and_chosen(context)
        is_beneath_paint = index in live_map(active_mesh(context)).layers.generated.terrain
        return bool(types[index].stands_for or is_beneath_paint or _cells_of_type(context, index))

    def invoke(self, context: Context, event: Event) -> Outcome:
        types, index = _types_and_chosen(context)
        if len(types) == 1 or not self._needs_heir(context):
            return self.execute(context)
        self.heir = types[index - 1 if index else 1].name
        return present(context.window_manager).invoke_props_dialog(self, confirm_text="Remove")

    def draw(self, context: Context) -> None:
        types, index = _types_and_chosen(context)
        self.layout.label(text=tr("{:,} cells are {}.").format(_cells_of_type(context, index), types[index].name))
        self.layout.prop(self, "heir")

    def run(self, context: Context) -> None:
        from ...blender.object.editor import edit_types
        from ...map import type_list

        types, index = _types_and_chosen(context)
        if len(types) == 1:
            raise TerrainError("A map needs at least one terrain type.")
        if not self.heir and self._needs_heir(context):
            raise TerrainError(f"Say which type takes the cells of '{types[index].name}'.")
        heir = index_of_type(types, self.heir) if self.heir else int(index == 0)
        edit_types(active_mesh(context), partial(type_list.removed, index=index, heir=heir))


class HEX_TERRAIN_OT_save_types(actions.SavesFile, actions.OnTerrain, bpy.types.Operator):
    """Write the types, rules, layers, edges, units and resources to a file, for other maps to load"""

    bl_idname = "hex_terrain.save_types"
    bl_label = "Save Ruleset"
    bl_options = set()
    formats = {".json": ("JSON", "A game's ruleset"), ".toml": ("TOML", "A game's ruleset")}
    __annotations__ = actions.save_properties(formats)

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.ask_for_path(context, "ruleset")

    def run(self, context: Context) -> None:
        from ...blender.images.sources import resolved
        from ...blender.object.terrain import types_of
        from ...blender.storage import stored_map
        from ...export.formats.ruleset import write_ruleset
        from ...export.staging import staged, writing

        path = resolved(self.filepath)
        mesh = active_mesh(context)
        with staged([path]) as staging, writing(path):
            write_ruleset(replace(stored_map.load_map(mesh), types=types_of(mesh)), staging.stand_ins[0])
            staging.commit()
        self.report({"INFO"}, tr("Saved {}").format(path.name))


class HEX_TERRAIN_OT_load_types(actions.OpensFile, actions.OnTerrain, bpy.types.Operator):
    """Take a ruleset, or the one in a map. Types that say where they go are placed; your own stay in the list"""

    bl_idname = "hex_terrain.load_types"
    bl_label = "Load Ruleset"
    __annotations__ = actions.open_properties([".json", ".toml"])

    def run(self, context: Context) -> None:
        from ...blender.object.editor import load_ruleset
        from ...blender.object.games import ruleset_at
        from ...map import type_list

        ruleset = ruleset_at(self.filepath)
        types, _ = _types_and_chosen(context)
        loaded = ruleset.types
        change = type_list.merged(types, loaded)
        load_ruleset(active_mesh(context), ruleset, self.filepath)
        names = {kind.name for kind in _types_and_chosen(context)[0]}
        pairs = zip(types, (change.types[index] for index in change.becomes), strict=True)
        renamed = "".join(
            tr("; {} is now {}").format(old.name, new.name)
            for old, new in pairs
            if old.name != new.name and old.name not in names
        )
        self.report({"INFO"}, tr("Loaded {:,} terrain types").format(len(loaded)) + renamed)


CLASSES = (
    HEX_TERRAIN_OT_add_type,
    HEX_TERRAIN_OT_move_type,
    HEX_TERRAIN_OT_remove_type,
    HEX_TERRAIN_OT_save_types,
    HEX_TERRAIN_OT_load_types,
)
