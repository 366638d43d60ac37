"""Keeping the active terrain up with its node group while a node editor is open. Blender does not report its edits."""

import bpy
from bpy.types import Mesh, Window

from ..blender.typed import mesh_of
from . import following
from .actions import is_readable_terrain
from .properties.options import redraw
from .typed import windows

_SECONDS_BETWEEN_LOOKS = 0.4
# By mesh: the fingerprint that its group had at the last look.
_seen: dict[int, str] = {}


def is_behind(mesh: Mesh) -> bool:
    from ..blender.storage import links

    digest = links.load_graph(mesh)[1]
    return _seen.get(mesh.session_uid, digest) != digest


def watch() -> None:
    if not bpy.app.timers.is_registered(_look):
        bpy.app.timers.register(_look)


def _look() -> float | None:
    context = bpy.context
    for window in windows():
        if not any(area.ui_type == "GeometryNodeTree" for area in window.screen.areas):
            continue
        obj = window.view_layer.objects.active
        if is_readable_terrain(obj) and not _is_busy(window):
            with context.temp_override(window=window):
                _follow(mesh_of(obj))
        return _SECONDS_BETWEEN_LOOKS
    return None


def _is_busy(window: Window) -> bool:
    return any(each.bl_idname.startswith("HEX_TERRAIN") for each in window.modal_operators)


def _follow(mesh: Mesh) -> None:
    """Rebuild if the node group was edited since the last look. A group that changed earlier waits for Update."""
    from ..blender.nodes.graphs.fingerprint import fingerprint
    from ..blender.storage import links

    if (group := links.load_graph(mesh)[0]) is None:
        return
    before = _seen.get(mesh.session_uid)
    _seen[mesh.session_uid] = fingerprint(group).digest
    if _seen[mesh.session_uid] != before:
        if before is not None and is_behind(mesh):
            following.follow(mesh, even_unchanged=True)
        redraw()


def register() -> None:
    _seen.clear()


def unregister() -> None:
    if bpy.app.timers.is_registered(_look):
        bpy.app.timers.unregister(_look)
