"""Types and accessors for what Blender's stubs describe too loosely."""

from collections.abc import MutableMapping
from typing import TYPE_CHECKING, Any, Literal, cast

import bpy
from bpy.types import Context, Mesh, Object, OperatorProperties, Scene, SpaceView3D, UILayout, Window

from ..blender.typed import mesh_of, present

Outcome = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]
Owner = Mesh | Scene  # of settings: a terrain's mesh, or the scene for its next terrain
Properties = dict[str, object]  # definitions from `bpy.props`, by name

# Bases for mixins. The type checker sees the class that they are mixed into, and Blender sees a plain class.
if TYPE_CHECKING:

    class OperatorMixin(bpy.types.Operator):
        layout: UILayout

    class PanelMixin(bpy.types.Panel):
        layout: UILayout

else:
    OperatorMixin = PanelMixin = object


def active_object(context: Context) -> Object:
    return present(context.object)


def active_mesh(context: Context) -> Mesh:
    return mesh_of(active_object(context))


def viewport(context: Context) -> SpaceView3D:
    """Return the space of a context that is known to be in a 3D viewport."""
    return cast(SpaceView3D, context.space_data)


def uncovered_span(context: Context) -> tuple[int, int]:
    """Return the pixels of the context's region between which neither the toolbar nor the sidebar lies over it."""
    own = present(context.region)
    left = 0
    right = present(context.region).width
    for each in present(context.area).regions:
        if each.type in ("TOOLS", "UI") and each.width > 1:
            if each.alignment == "LEFT":
                left = max(left, each.x + each.width - own.x)
            else:
                right = min(right, each.x - own.x)
    return (left, right) if right - left > own.width / 4 else (0, own.width)


def windows() -> list[Window]:
    return list(present(bpy.context.window_manager).windows)


def ui_scale(context: Context) -> float:
    return present(context.preferences).system.ui_scale


def pixel_size(context: Context) -> float:
    return present(context.preferences).system.pixel_size


def properties_of(owner: bpy.types.ID) -> Any:
    """Return `owner.hex_terrain`, whose properties are made at run time from the settings' specs."""
    return cast(Any, owner).hex_terrain


def set_arguments(button: OperatorProperties, **values: object) -> None:
    """Set the properties that a button passes to its operator."""
    for name, value in values.items():
        setattr(button, name, value)


def custom_properties(owner: Owner) -> MutableMapping[str, str]:
    """Return the owner as the mapping of custom properties that it is. The interface keeps only text there."""
    return cast(MutableMapping[str, str], owner)


def sub_panel(layout: UILayout, name: str, *, closed: bool) -> tuple[UILayout, UILayout | None]:
    """Add a panel that folds, and return its header and its body. The body is None while it is closed."""
    return cast(tuple[UILayout, UILayout | None], layout.panel(name, default_closed=closed))
