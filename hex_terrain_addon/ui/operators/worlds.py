"""Worlds from a seed: making one, its next seed, its graph, its neighbours and its picture."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Matrix

from ...base.errors import TerrainError
from ...base.progress import Steps, finish
from ...blender.storage.terrain_mark import is_terrain
from ...settings.map_stages import SIDES
from ...settings.source_defaults import SHOWCASE, settings_from
from ...settings.terrain_settings import Settings
from .. import actions, draft, graph_watch
from ..long_work import Working
from ..properties import node_inputs
from ..translation import CHOICES
from .placement import deselect_for_scenery, make_active, place_terrain
from .update import Updating

if TYPE_CHECKING:
    from ...blender.object.rebuild import Rebuild

_SEEDS = 10_000  # few enough to note down


def _another_seed(seed: int) -> int:
    return (seed + random.randrange(1, _SEEDS)) % _SEEDS


class HEX_TERRAIN_OT_random_world(Working, bpy.types.Operator):
    """Add a world from a new seed, with erosion, rivers, biomes and scenery"""

    bl_idname = "hex_terrain.random_world"
    bl_label = "Random World"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.in_object_mode(cls, context)

    def _making(self, scene: Any) -> Steps[Any]:
        """What the sidebar has been told about the next terrain counts, unless it is about a picture."""
        from ...blender.object.terrain import creating

        chosen = draft.settings_of(scene)
        values = {name: each for name, each in SHOWCASE.items() if name not in draft.changes(scene)}
        if chosen.window is not None or chosen.preset == "endless":
            values = {name: each for name, each in values.items() if name not in ("erosion", "rivers")}
        if not chosen.has_graph:
            values |= dict.fromkeys(("heightmap", "image", "type_picture"), "")
            values["preset"] = "endless" if chosen.window else "island"
        return creating(settings_from(values | {"seed": _another_seed(chosen.seed)}, chosen))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.work(context, lambda: self._making(context.scene), partial(place_terrain, self, frame=True))

    def execute(self, context: Any) -> set[Any]:
        return actions.attempt(self, lambda: place_terrain(self, context, finish(self._making(context.scene))))


class HEX_TERRAIN_OT_new_seed(Updating, bpy.types.Operator):
    """Try another seed"""

    bl_idname = "hex_terrain.new_seed"
    bl_label = "New Seed"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.in_object_mode(cls, context)

    def _rolls_for_a_terrain(self, context: Any) -> bool:
        owner = draft.owner_in(context)
        draft.change(owner, "seed", _another_seed(draft.value_of(owner, "seed")))
        return is_terrain(context.object)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return Updating.invoke(self, context, event) if self._rolls_for_a_terrain(context) else {"FINISHED"}

    def execute(self, context: Any) -> set[Any]:
        return Updating.execute(self, context) if self._rolls_for_a_terrain(context) else {"FINISHED"}


class HEX_TERRAIN_OT_edit_graph(bpy.types.Operator):
    """Open the node group in the node editor. The building blocks are under Add > Group"""

    bl_idname = "hex_terrain.edit_graph"
    bl_label = "Edit Graph"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.area is not None and node_inputs.group_shown(draft.owner_in(context)) is not None

    def execute(self, context: Any) -> set[Any]:
        from ...blender.nodes.graphs import blocks
        from ...blender.nodes.graphs.formulas import group_of, is_as_made
        from ...blender.storage import links

        owner = draft.owner_in(context)
        group, (own, digest) = node_inputs.group_shown(owner), links.load_graph(owner)
        # Other islands should not change with this one, but the windows of one world should.
        if group == own and group.users > 1 and is_as_made(group) and draft.value_of(owner, "preset") != "endless":
            links.store_graph(owner, group := group.copy(), digest)
        for block in blocks.BLOCKS:
            group_of(block)
        space = _node_editor(context).spaces.active
        space.pin, space.node_tree, space.show_region_ui = True, group, False
        bpy.app.timers.register(_frame_nodes, first_interval=0.2)
        graph_watch.watch()
        return {"FINISHED"}


def _node_editors(screen: Any) -> list[Any]:
    return [area for area in screen.areas if area.ui_type == "GeometryNodeTree"]


def _node_editor(context: Any) -> Any:
    if not _node_editors(context.screen):
        before = set(context.screen.areas)
        bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.42)
        min(set(context.screen.areas) - before or {context.area}, key=lambda area: area.y).ui_type = "GeometryNodeTree"
    return _node_editors(context.screen)[0]


def _frame_nodes() -> None:
    """Nodes have no size until they have been drawn."""
    context: Any = bpy.context
    for window in context.window_manager.windows:
        for area in (each for each in _node_editors(window.screen) if each.spaces.active.edit_tree):
            with context.temp_override(window=window, area=area, region=area.regions[-1]):
                bpy.ops.node.view_all()


class HEX_TERRAIN_OT_add_neighbour(Working, bpy.types.Operator):
    """Add the next window of this world, with the same settings, types and rules"""

    bl_idname = "hex_terrain.add_neighbour"
    bl_label = "Add Neighbour"
    bl_options = {"UNDO"}
    __annotations__ = {
        "side": bpy.props.EnumProperty(
            name="Side", translation_context=CHOICES, items=[(s.upper(), s.title(), "") for s in SIDES]
        )
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return actions.has_terrain(cls, context)

    def _preparing(self: Any, context: Any) -> Steps[Rebuild]:
        from ...blender.object.rebuild import Rebuild
        from ...blender.storage import stored_map
        from ...generate.windows import neighbour_of

        header = stored_map.load_header(context.object.data)
        if header.from_file:
            raise TerrainError("A saved map has no world around it.")
        self._settings = neighbour_of(header.settings, self.side.lower(), header.sea_level / (header.full_height or 1))
        return Rebuild(context.object.data, self._settings).preparing()

    def _add(self, context: Any, rebuild: Rebuild) -> set[Any]:
        from ...blender.storage import stored_map

        old, layout = context.object, stored_map.load_header(context.object.data).layout
        shift = Matrix.Translation((layout.origin_x, layout.origin_y, 0))  # a window's origin is cell (0, 0)
        new = next(_windows_at(context.view_layer, self._settings, old.matrix_basis @ shift), None)
        if new is None:
            mesh = old.data.copy()
            new = old.copy()
            new.data, new.matrix_basis = mesh, old.matrix_basis @ shift
            try:
                draft.apply(mesh, rebuild, drop_edits=True)
            except BaseException:
                bpy.data.batch_remove([new, mesh])
                raise
            old.users_collection[0].objects.link(new)
        make_active(context, new)
        deselect_for_scenery(new)
        return {"FINISHED"}

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.work(context, lambda: self._preparing(context), self._add)

    def execute(self, context: Any) -> set[Any]:
        return actions.attempt(self, lambda: self._add(context, finish(self._preparing(context))))


def _terrains(objects: Any) -> list[Any]:
    return [obj for obj in objects if actions.is_readable_terrain(obj)]


def _windows_at(view_layer: Any, settings: Settings, matrix: Any) -> Iterator[Any]:
    """The terrains that already are that window."""
    import numpy as np

    from ...blender.storage import stored_map

    for obj in _terrains(view_layer.objects):
        header = stored_map.load_header(obj.data)
        own = obj.matrix_basis @ Matrix.Translation((header.layout.origin_x, header.layout.origin_y, 0))
        theirs = replace(header.settings, window=header.settings.window or (0, 0))
        is_same = all(getattr(theirs, n) == getattr(settings, n) for n in ("preset", "node_group", "seed", "window"))
        if is_same and np.allclose(own, matrix, atol=1e-4):
            yield obj


class HEX_TERRAIN_OT_set_up_render(bpy.types.Operator):
    """Add a camera that frames the visible terrains, a sun and a sky"""

    bl_idname = "hex_terrain.set_up_render"
    bl_label = "Set Up Render"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        from ...blender.storage import stored_map

        return actions.has_terrain(cls, context) and stored_map.is_readable(context.object.data)

    def execute(self, context: Any) -> set[Any]:
        from ...blender.object import studio

        context.view_layer.update()
        studio.set_up(context.scene, _terrains({context.object, *context.visible_objects}))
        deselect_for_scenery(context.object)
        if context.area and context.area.type == "VIEW_3D":
            context.space_data.region_3d.view_perspective = "CAMERA"
        return {"FINISHED"}


CLASSES = (
    HEX_TERRAIN_OT_random_world,
    HEX_TERRAIN_OT_new_seed,
    HEX_TERRAIN_OT_edit_graph,
    HEX_TERRAIN_OT_add_neighbour,
    HEX_TERRAIN_OT_set_up_render,
)
