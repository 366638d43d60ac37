"""The operators behind the tools: one drag of the left button."""

from __future__ import annotations

from dataclasses import replace
from math import dist
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context, Event, Mesh

from ...base.errors import TerrainError
from ...blender.typed import mesh_of, present
from .. import actions
from ..properties.options import redraw
from ..typed import OperatorMixin, Outcome, active_mesh, active_object
from .catalogue import ONE_SIDE, TOOLS, Tool

if TYPE_CHECKING:
    from .gestures import Drag
    from .pointer import Pixel

MOVED_MESH = "The mesh has moved off its cells, as when a transform is applied; undo that or press the refresh button."
_PIXELS_BETWEEN_PICKS = 12
_MOST_PICKS = 40


class Dragging(OperatorMixin):
    """A mixin for an operator that follows one drag.

    It holds no reference to Blender's data, which a script, an undo or a file load can take away meanwhile.
    """

    tool: Tool

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode == "OBJECT" and context.region_data is not None

    def invoke(self, context: Context, event: Event) -> Outcome:
        from ...blender.object.rebuild import was_edited
        from .pointer import activate_terrain_under, is_workable

        self._pixel: Pixel = event.mouse_region_x, event.mouse_region_y
        if activate_terrain_under(context, self._pixel) or self.tool.name == "inspect":
            return {"FINISHED"}
        if not is_workable(obj := context.object):
            return {"CANCELLED"}
        if self.tool.rebuilds and was_edited(mesh_of(obj)):
            self._offer_rebuild()
            return {"CANCELLED"}
        if actions.attempt(self, lambda: self._start(context, event)) != {"FINISHED"}:
            return {"CANCELLED"}
        present(context.window_manager).modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _offer_rebuild(self) -> None:
        operators: Any = bpy.ops
        try:
            operators.hex_terrain.update("INVOKE_DEFAULT")
        except RuntimeError as error:  # how another operator's report reaches us
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())

    def _start(self, context: Context, event: Event) -> None:
        from ...blender.object.editor import make_room_for
        from ...blender.object.live import lies_on_its_cells, live_map
        from ...map.strokes import Stroke
        from . import selection
        from .gestures import Drag

        mesh = active_mesh(context)
        if not lies_on_its_cells(mesh):
            raise TerrainError(MOVED_MESH)
        if self.tool.name == "stamp":
            make_room_for(mesh, selection.stamp())
        self._uid, self._is_behind, live = mesh.session_uid, False, live_map(mesh)
        self._drag = Drag(live, Stroke(live.board.map.grid, self.tool.radius), event.ctrl, event.shift)
        self.begin(mesh)
        self._follow(context, self._pixel, catch_up=True)

    def _follow(self, context: Context, pixel: Pixel, *, catch_up: bool) -> None:
        """Extend the stroke to the pixel. It picks on the ground as it first was, so a rising hill cannot steer it."""
        import numpy as np

        from .pointer import cell_under, point_under

        picks = min(int(dist(self._pixel, pixel) / _PIXELS_BETWEEN_PICKS) + 1, _MOST_PICKS)
        for between in np.linspace(self._pixel, pixel, picks + 1)[1:].tolist():
            self._is_behind |= self._drag.stroke.move_to(
                cell_under(context, active_object(context), self._drag.start, between)
            )
            if self.tool.name == "edge" and (
                point := point_under(context, active_object(context), self._drag.start, between)
            ):
                self._drag.points.append(point)
                self._is_behind = True
        self._pixel = pixel
        if catch_up and self._is_behind:
            self._is_behind = False
            self.step(active_mesh(context), self._drag)
            redraw()

    def modal(self, context: Context, event: Event) -> Outcome:
        from .pointer import is_workable

        is_there = is_workable(context.object) and active_mesh(context).session_uid == self._uid and self.poll(context)
        if not is_there or not self.is_current(active_mesh(context)) or event.type in ("ESC", "RIGHTMOUSE"):
            return self._give_up()
        is_done = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if is_done or "MOUSEMOVE" in event.type:
            # Moves that queued up while the last one was shown only extend the stroke.
            pixel = (event.mouse_region_x, event.mouse_region_y)
            catch_up = event.type != "INBETWEEN_MOUSEMOVE"
            if actions.attempt(self, lambda: self._follow(context, pixel, catch_up=catch_up)) != {"FINISHED"}:
                return self._give_up()
        if is_done:
            return self.finish()
        return {"PASS_THROUGH"} if event.type.startswith(actions.NAVIGATION) else {"RUNNING_MODAL"}

    def _give_up(self) -> Outcome:
        mesh = next((each for each in bpy.data.meshes if each.session_uid == self._uid), None)
        if mesh is not None and not mesh.is_editmode and self.is_current(mesh):
            self.take_back(mesh, self._drag)
        self._hide_patch()
        return {"CANCELLED"}

    def _hide_patch(self) -> None:
        from ..overlays import patch

        patch.show(0, None)
        redraw()

    def begin(self, mesh: Mesh) -> None:
        raise NotImplementedError

    def step(self, mesh: Mesh, drag: Drag) -> None:
        raise NotImplementedError

    def take_back(self, mesh: Mesh, drag: Drag) -> None:
        raise NotImplementedError

    def is_current(self, mesh: Mesh) -> bool:
        return True

    def finish(self) -> Outcome:
        return {"FINISHED"}


class Editing(Dragging):
    bl_options = {"UNDO", "INTERNAL"}

    def begin(self, mesh: Mesh) -> None:
        from ...blender.object.stroke_editor import StrokeEditor

        one_side = self._drag.shift and ONE_SIDE in self.tool.hints
        self._editor = StrokeEditor(mesh, one_side=one_side)
        self._has_changed = False

    def step(self, mesh: Mesh, drag: Drag) -> None:
        from ..overlays import patch
        from . import gestures

        layers = gestures.BY_TOOL[self.tool.name](drag)
        if layers is not drag.layers or self._has_changed:
            self._editor.show(mesh, layers)
            patch.show(mesh.session_uid, self._editor.patch)
            self._has_changed = True

    def take_back(self, mesh: Mesh, drag: Drag) -> None:
        self._editor.take_back(mesh)

    def is_current(self, mesh: Mesh) -> bool:
        from ...blender.storage import stored_map

        return stored_map.load_header(mesh).revision == self._editor.live.header.revision

    def finish(self) -> Outcome:
        outcome = actions.attempt(self, lambda: self._editor.finish(active_mesh(bpy.context)))
        self._hide_patch()
        if self._drag.warning:
            self.report({"WARNING"}, self._drag.warning)
        return outcome if self._has_changed else {"CANCELLED"}


class Asking(Dragging):
    bl_options = {"INTERNAL"}

    def begin(self, mesh: Mesh) -> None:
        from .. import probe

        self._before = probe.asked_of(mesh)

    def step(self, mesh: Mesh, drag: Drag) -> None:
        import numpy as np

        from .. import probe
        from . import selection

        first = drag.stroke.first
        last = drag.stroke.last
        before = self._before
        if self.tool.name == "select":
            earlier = selection.selected(before if drag.ctrl or drag.shift else None, drag.start)
            covered = drag.stroke.covered
            selection.select(
                mesh, drag.start, np.setdiff1d(earlier, covered) if drag.ctrl else np.union1d(earlier, covered)
            )
        elif self.tool.name != "path":
            probe.ask(probe.Probe(mesh.session_uid, self.tool.name, last))
        elif before and before.kind == "path" and before.goal is None:
            probe.ask(replace(before, goal=last))
        else:
            probe.ask(probe.Probe(mesh.session_uid, "path", first, None if last == first else last))

    def take_back(self, mesh: Mesh, drag: Drag) -> None:
        from .. import probe

        probe.ask(self._before)


def _operator(tool: Tool) -> type:
    fields = {"bl_idname": tool.idname, "bl_label": tool.label, "__doc__": tool.description, "tool": tool}
    return type(f"HEX_TERRAIN_OT_{tool.name}_tool", (Editing if tool.edits else Asking, bpy.types.Operator), fields)


CLASSES = tuple(map(_operator, TOOLS.values()))
