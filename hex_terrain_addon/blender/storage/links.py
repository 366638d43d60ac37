"""The node group, collections and objects that a terrain's settings and markers name.

Pointing at them keeps them in the file, brings them along on Append, and lets the names follow when they are renamed.
"""

import bpy
from bpy.types import ID, Collection, Mesh, NodeTree, Object

from ..records import assign
from ..typed import custom

_GRAPH = "hex_terrain_graph"
_COLLECTIONS = "hex_terrain_collections"
_THINGS = "hex_terrain_things"


def store_graph(mesh: Mesh, group: NodeTree | None, digest: str) -> None:
    assign(mesh, _GRAPH, {"group": group, "digest": digest} if group else None)


def load_graph(mesh: ID) -> tuple[NodeTree | None, str]:
    """Return the terrain's node group or None, and the group's fingerprint from when the map was made."""
    record = custom(mesh).get(_GRAPH, {})
    return record.get("group"), record.get("digest", "")


def store_collections(mesh: Mesh, names: set[str]) -> None:
    found = [{"name": name, "collection": each} for name in sorted(names) if (each := collection_named(mesh, name))]
    custom(mesh).pop(_COLLECTIONS, None)
    if found:
        mesh[_COLLECTIONS] = found


def share_collections(mesh: Mesh, other: Mesh) -> None:
    other[_COLLECTIONS] = [{"name": each.name, "collection": each} for each in known_collections(mesh).values()]
    other[_THINGS] = [{"name": each.name, "thing": each} for each in known_things(mesh).values()]


def known_collections(mesh: ID) -> dict[str, Collection]:
    """Return the terrain's collections by the names that they had when they were stored."""
    return {each["name"]: each["collection"] for each in custom(mesh).get(_COLLECTIONS, ()) if each.get("collection")}


def collection_named(mesh: Mesh | None, name: str) -> Collection | None:
    """Find a collection by name. The terrain's own come first, since a linked and a local one can share a name."""
    known = {} if mesh is None else known_collections(mesh)
    own = (each for each in known.values() if each.name == name)
    return next(own, None) or bpy.data.collections.get(name)


def store_things(mesh: Mesh, names: set[str]) -> None:
    """Keep hold of the objects and collections that were placed on cells."""
    found = [{"name": name, "thing": each} for name in sorted(names) if (each := thing_named(mesh, name))]
    custom(mesh).pop(_THINGS, None)
    if found:
        mesh[_THINGS] = found


def known_things(mesh: ID) -> dict[str, Object | Collection]:
    return {each["name"]: each["thing"] for each in custom(mesh).get(_THINGS, ()) if each.get("thing")}


def thing_named(mesh: Mesh | None, name: str) -> Object | Collection | None:
    own = (each for each in ({} if mesh is None else known_things(mesh)).values() if each.name == name)
    return next(own, None) or bpy.data.objects.get(name) or bpy.data.collections.get(name)
