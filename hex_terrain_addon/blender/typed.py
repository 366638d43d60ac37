"""Typed access to Blender's data where the bpy stubs are vague or wrong. Nothing here checks its argument."""

from collections.abc import MutableMapping
from typing import Any, TypeVar, cast

from bpy.types import ID, Image, Mesh, NodeSocket, NodeTreeInterfaceItem, Object

_T = TypeVar("_T")


def present(value: _T | None) -> _T:
    """Return a value that the stubs call optional, but that Blender always has at this point."""
    return cast(_T, value)


def mesh_of(obj: Object) -> Mesh:
    return cast(Mesh, obj.data)


def custom(block: ID) -> MutableMapping[str, Any]:
    """Return the block itself, typed as the mapping of its custom properties."""
    return cast(MutableMapping[str, Any], block)


def pixels_of(image: Image) -> Any:
    """Return the image's array of pixels, which the stubs declare as one float."""
    return image.pixels


def default_of(socket: NodeSocket) -> Any:
    """Return the value of an unlinked socket. Its type depends on the kind of socket."""
    return cast(Any, socket).default_value


def set_default(socket: NodeSocket | NodeTreeInterfaceItem, value: object) -> None:
    cast(Any, socket).default_value = value
