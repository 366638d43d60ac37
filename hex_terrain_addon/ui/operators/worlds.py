"""Worlds from a seed: making one, its next seed, its graph and its neighbors."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import bpy
from bpy.types import Area, Context, Event, Object, OperatorProperties, Screen, ViewLayer
from mathutils import Matrix

from ...base.errors import TerrainError
from ...base.progress import Steps, finish
from ...blender.storage.terrain_mark import is_terrain
from ...blender.typed import mesh_of, present
from ...settings.map_stages import SIDES
from ...settings.source_defaults import SHOWCASE, settings_from, showcase_for
from ...settings.terrain_settings import HEIGHTMAP_SETTINGS, SPECS, Settings
from .. import actions, draft, graph_watch
from ..long_work import Working
from ..properties import node_inputs
from ..translation import CHOICES, tip
from ..typed import Outcome, Owner, active_mesh, active_object, properties_of, windows
from .placement import make_active, place_terrain
from .update import Updating

if TYPE_CHECKING:
    from ...blender.object.rebuild import Rebuild

_SEEDS = 10_000  # few enough to note down


def _another_seed(seed: int) -> int:
    return (seed + random.randrange(1, _SEEDS)) % _SEEDS


class HEX_TERRAIN_OT_random_world(Working, bpy.types.Operator):
    """Add a world from a new seed, with the settings shown"""

    bl_idname = "hex_terrain.random_world"
    bl_label = "Random World"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    def _making(self, owner: Owner) -> Steps[Object]:
        """Return the steps that make a world with the settings on screen, apart from those about a picture."""
        from ...blender.object.inputs import located
        from ...blender.object.terrain import creating

        shown = draft.settings_of(owner)
        values: dict[str, object] = {"seed": _another_seed(shown.seed)}
        if not shown.has_graph or shown.preset == "ocean":
            chosen = {name for name in SHOWCASE if getattr(shown, name) != SPECS[name].default}
            chosen |= {"style", *draft.changes(owner)} - {"preset"}
            offered = showcase_for({"tile_kit": shown.tile_kit, "window": shown.window})
            values |= {name: each for name, each in offered.items() if name not in chosen}
            values |= {
                name: SPECS[name].default
                for name in (*HEIGHTMAP_SETTINGS, "type_picture", "drape", "features", "hex_km", "bounds")
            }
        return creating(settings_from(values, located(owner, shown)))

    def invoke(self, context: Context, event: Event) -> Outcome:
        place = partial(place_terrain, self, frame=True, aside=True)
        return self.work(context, lambda: self._making(draft.owner_in(context)), place)

    def execute(self, context: Context) -> Outcome:
        def add() -> None:
            place_terrain(self, context, finish(self._making(draft.owner_in(context))), aside=True)

        return actions.attempt(self, add)


class HEX_TERRAIN_OT_choose_preset(bpy.types.Operator):
    """Make this kind of world"""

    bl_idname = "hex_terrain.choose_preset"
    bl_label = "Choose Preset"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = actions.operator_properties({"preset": SPECS["preset"]}, set())
    if TYPE_CHECKING:
        preset: str

    @classmethod
    def description(cls, context: Context | None, properties: OperatorProperties) -> str:
        name = cast(HEX_TERRAIN_OT_choose_preset, properties).preset.lower()
        return f"{tip(name.title())}: {tip(SPECS['preset'].choices[name])}"

    def execute(self, context: Context) -> Outcome:
        properties_of(draft.owner_in(context)).preset = self.preset
        return {"FINISHED"}


class HEX_TERRAIN_OT_new_seed(Updating, bpy.types.Operator):
    """Try another seed"""

    bl_idname = "hex_terrain.new_seed"
    bl_label = "New Seed"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    def _rolls_for_a_terrain(self, context: Context) -> bool:
        owner = draft.owner_in(context)
        draft.change(owner, "seed", _another_seed(draft.value_of(owner, "seed")))
        return is_terrain(context.object)

    def invoke(self, context: Context, event: Event) -> Outcome:
        return Updating.invoke(self, context, event) if self._rolls_for_a_terrain(context) else {"FINISHED"}

    def execute(self, context: Context) -> Outcome:
        return Updating.execute(self, context) if self._rolls_for_a_terrain(context) else {"FINISHED"}


class HEX_TERRAIN_OT_edit_graph(bpy.types.Operator):
    """Open the node group in the node editor. The building blocks are under Add > Group"""

    bl_idname = "hex_terrain.edit_graph"
    bl_label = "Edit Graph"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.area is not None and node_inputs.group_shown(draft.owner_in(context)) is not None

    def execute(self, context: Context) -> Outcome:
        from ...blender.nodes.graphs.formulas import group_of, is_as_made
        from ...blender.nodes.graphs.presets import BLOCKS
        from ...blender.storage import links

        owner = draft.owner_in(context)
        group = present(node_inputs.group_shown(owner))
        own, digest = links.load_graph(owner)
        # Other islands should not change with this one, but the windows of one world should.
        if group == own and group.users > 1 and is_as_made(group) and draft.value_of(owner, "preset") != "endless":
            links.store_graph(active_mesh(context), group := group.copy(), digest)
        for block in BLOCKS:
            group_of(block)
        space = _node_editor(context)
        space.pin = True
        space.node_tree = group
        space.show_region_ui = False
        bpy.app.timers.register(_frame_nodes, first_interval=0.2)
        graph_watch.watch()
        return {"FINISHED"}


def _node_editors(screen: Screen) -> list[Area]:
    return [area for area in screen.areas if area.ui_type == "GeometryNodeTree"]


def _space_of(node_editor: Area) -> bpy.types.SpaceNodeEditor:
    return cast(bpy.types.SpaceNodeEditor, node_editor.spaces.active)


def _node_editor(context: Context) -> bpy.types.SpaceNodeEditor:
    """Return an open node editor, after splitting the current area if there is none."""
    screen = present(context.screen)
    if not _node_editors(screen):
        before = set(screen.areas)
        bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.42)
        min(set(screen.areas) - before or {present(context.area)}, key=lambda area: area.y).ui_type = "GeometryNodeTree"
    return _space_of(_node_editors(screen)[0])


def _frame_nodes() -> None:
    """Bring all the nodes into view. This runs from a timer, since nodes have no size until they are drawn."""
    context = bpy.context
    for window in windows():
        for area in (each for each in _node_editors(window.screen) if _space_of(each).edit_tree):
            with context.temp_override(window=window, area=area, region=area.regions[-1]):
                bpy.ops.node.view_all()


class HEX_TERRAIN_OT_add_neighbour(Working, bpy.types.Operator):
    """Add the next window of this world, with the same settings, types and rules"""

    bl_idname = "hex_terrain.add_neighbour"
    bl_label = "Add Neighbor"
    bl_options = {"UNDO"}
    __annotations__ = {
        "side": bpy.props.EnumProperty(
            name="Side", translation_context=CHOICES, items=[(s.upper(), s.title(), "") for s in SIDES]
        )
    }
    if TYPE_CHECKING:
        side: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.has_terrain(cls, context)

    def _preparing(self, context: Context) -> Steps[Rebuild]:
        from ...blender.object.change import Request
        from ...blender.object.rebuild import Rebuild
        from ...blender.storage import stored_map
        from ...generate.worlds.windows import neighbour_of

        header = stored_map.load_header(active_mesh(context))
        if header.from_file:
            raise TerrainError("A saved map has no world around it.")
        self._settings = neighbour_of(header.settings, self.side.lower(), header.sea_level / (header.full_height or 1))
        return Rebuild(active_mesh(context), Request(self._settings)).preparing()

    def _add(self, context: Context, rebuild: Rebuild) -> Outcome:
        from ...blender.object.window_seams import match_seams
        from ...blender.storage import stored_map

        old = active_object(context)
        layout = stored_map.load_header(active_mesh(context)).layout
        shift = Matrix.Translation((layout.origin_x, layout.origin_y, 0))  # a window's origin is cell (0, 0)
        new = next(_windows_at(present(context.view_layer), self._settings, old.matrix_basis @ shift), None)
        if new is None:
            mesh = mesh_of(old).copy()
            new = old.copy()
            new.data, new.matrix_basis = mesh, old.matrix_basis @ shift
            try:
                draft.apply(mesh, rebuild, drop_edits=True)
            except BaseException:
                bpy.data.batch_remove([new, mesh])
                raise
            old.users_collection[0].objects.link(new)
        match_seams((old, new))
        make_active(context, new)
        return {"FINISHED"}

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.work(context, lambda: self._preparing(context), self._add)

    def execute(self, context: Context) -> Outcome:
        return actions.attempt(self, lambda: self._add(context, finish(self._preparing(context))))


def _windows_at(view_layer: ViewLayer, settings: Settings, matrix: Matrix) -> Iterator[Object]:
    """Yield the terrains that already show this window of the world in this place."""
    import numpy as np

    from ...blender.storage import stored_map

    for obj in filter(actions.is_readable_terrain, view_layer.objects):
        header = stored_map.load_header(mesh_of(obj))
        own = obj.matrix_basis @ Matrix.Translation((header.layout.origin_x, header.layout.origin_y, 0))
        theirs = replace(header.settings, window=header.settings.window or (0, 0))
        is_same = all(getattr(theirs, n) == getattr(settings, n) for n in ("preset", "node_group", "seed", "window"))
        if is_same and np.allclose(np.array(own), np.array(matrix), atol=1e-4):
            yield obj


CLASSES = (
    HEX_TERRAIN_OT_random_world,
    HEX_TERRAIN_OT_choose_preset,
    HEX_TERRAIN_OT_new_seed,
    HEX_TERRAIN_OT_edit_graph,
    HEX_TERRAIN_OT_add_neighbour,
)
