"""The objects that scenery and tile kits are instances of."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError, errors_about
from ..scenery.kits import measure, named_after
from ..scenery.models import MODELS, models_for
from ..world.terrain_types import TerrainType
from ..world.type_list import Types
from . import storage
from .attributes import POSITION
from .materials import material_for

TAG = "hex_terrain_model"
_COLLECTIONS = "hex_terrain_collections"
_SHAPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


@dataclass(frozen=True, eq=False)
class Model:
    """An object with its children. Each has the matrix that puts it in its place around the model's origin."""

    pieces: tuple[tuple[Any, NDArray], ...]
    thickness: float = 0.0  # of a tile, in its own size


def collection_named(mesh: Any, name: str) -> Any:
    """The one that the terrain last knew by this name, which may since have been renamed."""
    known = next((each.get("collection") for each in mesh.get(_COLLECTIONS, ()) if each["name"] == name), None)
    return (known or bpy.data.collections.get(name)) if name else None


def remember_collections(mesh: Any, names: set[str]) -> None:
    """That also keeps them in the file, and brings them along when the terrain is appended."""
    found = [{"name": name, "collection": each} for name in sorted(names) if (each := collection_named(mesh, name))]
    mesh.pop(_COLLECTIONS, None)
    if found:
        mesh[_COLLECTIONS] = found


def scenery_models(mesh: Any, kind: TerrainType) -> list[Model]:
    """A collection that this file lacks gives the built-in models."""
    if (collection := collection_named(mesh, kind.scenery)) is not None:
        return [model for _, model in _models_in(collection)]
    return [Model(((_built_in(name), np.eye(4)),)) for name in models_for(kind.stands_for)]


def kit_models(kit: Any, types: Types) -> list[list[Model]]:
    """For each type, fitted to a hexagon of size 1."""
    found = _models_in(kit)
    # An object's own name counts for more than that of the collection that it is in.
    by_object = named_after([root.name for root, _ in found], types)
    homes = [next((each.name for each in kit.children if root.name in each.all_objects), "") for root, _ in found]
    unnamed = ["" if any(index in each for each in by_object) else home for index, home in enumerate(homes)]
    chosen = named_after([home or root.name for home, (root, _) in zip(unnamed, found, strict=True)], types)
    if not any(chosen):
        names = ", ".join(kind.name for kind in types)
        raise TerrainError(f"No model in the tile kit '{kit.name}' is named after a terrain type ({names}).")
    fitted = {index: _fitted(*found[index]) for index in {index for each in chosen for index in each}}
    return [[fitted[index] for index in each] for each in chosen]


def _models_in(collection: Any) -> list[tuple[Any, Model]]:
    members, found = [each for each in collection.all_objects if not storage.is_terrain(each)], []
    for root in sorted((each for each in members if each.parent not in members), key=lambda each: each.name):
        to_origin = np.eye(4)
        to_origin[:3, 3] = -_world_matrix(root)[:3, 3]
        family = [each for each in (root, *root.children_recursive) if each in members]
        if shapes := [each for each in family if each.type in _SHAPES or each.instance_collection]:
            found.append((root, Model(tuple((each, to_origin @ _world_matrix(each)) for each in shapes))))
    return found


def _world_matrix(obj: Any) -> NDArray:
    """`matrix_world` is out of date for an object that is in no scene, or was only just moved."""
    own = np.array(obj.matrix_basis)
    return own if obj.parent is None else _world_matrix(obj.parent) @ np.array(obj.matrix_parent_inverse) @ own


def _fitted(root: Any, model: Model) -> Model:
    context: Any = bpy.context
    points = [np.zeros((0, 3))]
    for obj, matrix in (piece for piece in model.pieces if piece[0].type == "MESH"):
        shown = obj.evaluated_get(context.evaluated_depsgraph_get()) if obj.modifiers else obj
        if (positions := POSITION.read(shown.data)) is not None:
            points.append(positions @ matrix[:3, :3].T + matrix[:3, 3])
    with errors_about(f"Cannot fit the tile '{root.name}'"):
        fit = measure(np.vstack(points))
    return Model(tuple((obj, fit.matrix @ matrix) for obj, matrix in model.pieces), fit.thickness)


def _built_in(name: str) -> Any:
    objects: Any = bpy.data.objects
    title = f"Hex {name.title()}"
    for obj in objects.values() if objects.get(title, {}).get(TAG) != name else [objects[title]]:
        if obj.get(TAG) == name:
            return obj
    mesh, bodies = bpy.data.meshes.new(title), MODELS[name]()
    looks, starts = (
        list(dict.fromkeys(body.look for body in bodies)),
        np.cumsum([0, *(b.rings.size // 3 for b in bodies)]),
    )
    faces = [
        [int(start) + each for each in face] for body, start in zip(bodies, starts, strict=False) for face in body.faces
    ]
    mesh.from_pydata(np.vstack([body.rings.reshape(-1, 3) for body in bodies]).tolist(), [], faces)
    mesh.polygons.foreach_set("material_index", [looks.index(body.look) for body in bodies for _ in body.faces])
    for look in looks:
        mesh.materials.append(material_for(look))
    obj = objects.new(title, mesh)
    obj[TAG] = name
    return obj
