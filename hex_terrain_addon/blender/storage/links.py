"""The node group and collections that a terrain's settings name.

Pointing at them keeps them in the file, brings them along on Append, and lets the names follow when they are renamed.
"""

from typing import Any

import bpy

from ..records import assign

_GRAPH, _COLLECTIONS = "hex_terrain_graph", "hex_terrain_collections"


def store_graph(mesh: Any, group: Any, digest: str) -> None:
    assign(mesh, _GRAPH, {"group": group, "digest": digest} if group else None)


def load_graph(mesh: Any) -> tuple[Any, str]:
    """The group, or None, and its fingerprint when the map was made."""
    record = mesh.get(_GRAPH, {})
    return record.get("group"), record.get("digest", "")


def store_collections(mesh: Any, names: set[str]) -> None:
    found = [{"name": name, "collection": each} for name in sorted(names) if (each := collection_named(mesh, name))]
    mesh.pop(_COLLECTIONS, None)
    if found:
        mesh[_COLLECTIONS] = found


def share_collections(mesh: Any, other: Any) -> None:
    other[_COLLECTIONS] = [{"name": each.name, "collection": each} for each in known_collections(mesh).values()]


def known_collections(mesh: Any) -> dict[str, Any]:
    """By the names that they had when they were stored."""
    return {each["name"]: each["collection"] for each in mesh.get(_COLLECTIONS, ()) if each.get("collection")}


def collection_named(mesh: Any, name: str) -> Any:
    """A linked collection can share its name with a local one, so the terrain's own come first."""
    own = (each for each in known_collections(mesh).values() if each.name == name)
    return next(own, None) or bpy.data.collections.get(name)
