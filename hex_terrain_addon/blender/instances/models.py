"""The objects that scenery and tile kits are instances of."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...map.terrain_types import TerrainType
from ...scenery.models import MODELS, models_for
from ..materials.type_materials import material_for
from ..storage.links import collection_named, thing_named
from ..storage.terrain_mark import is_terrain
from ..typed import custom, mesh_of
from .modifiers import HELPER, new_helper

_SHAPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_ROOTS = 0.25  # of a model's height: the most that may be meant to lie under the ground


@dataclass(frozen=True, eq=False)
class Model:
    """An object with its children. Each has the matrix that puts it in its place around the model's origin."""

    pieces: tuple[tuple[Object, Floats], ...]

    @property
    def name(self) -> str:
        return self.pieces[0][0].name

    @property
    def corners(self) -> Floats:
        """(n, 3): those of its pieces' boxes."""
        return np.vstack([np.zeros((0, 3)), *(_moved(_corners_of(obj), matrix) for obj, matrix in self.pieces)])

    def standing(self, scale: float) -> "Model":
        """Return it scaled, and on its base unless its origin is there already, as a tree's is above its roots."""
        corners = self.corners
        if not len(corners):
            return self
        low, high = corners.min(axis=0), corners.max(axis=0)
        middle = (low + high) / 2
        foot = np.where(np.abs(middle) <= (high - low) / 4, 0, middle)
        foot[2] = 0 if 0 <= -low[2] <= _ROOTS * (high[2] - low[2]) else low[2]
        matrix = np.diag((scale, scale, scale, 1.0))
        matrix[:3, 3] = -scale * foot
        return Model(tuple((obj, matrix @ own) for obj, own in self.pieces))


def _corners_of(obj: Object) -> Floats:
    if (collection := obj.instance_collection) is None:
        return np.array(obj.bound_box)
    inside = Model(tuple((each, _world_matrix(each)) for each in collection.all_objects if _has_shape(each)))
    return inside.corners - np.array(collection.instance_offset)


def _moved(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _has_shape(obj: Object) -> bool:
    return obj.type in _SHAPES or obj.instance_collection is not None


class _Room(NamedTuple):
    """In cell sizes. A model that fills between `least` and `most` of it was made for such cells, and stays so."""

    width: float
    height: float
    least: float
    most: float

    def fitted(self, models: list[Model]) -> list[Model]:
        """Scale them all alike, so that a bush stays smaller than a tree."""
        sizes = [np.ptp(corners, axis=0) for each in models if len(corners := each.corners)]
        filled = float(np.max(np.reshape(sizes, (-1, 3)) / (self.width, self.width, self.height), initial=0))
        scale = 1.0 if not filled or self.least <= filled <= self.most else 1 / filled
        return [each.standing(scale) for each in models]


_FOR_SCENERY = _Room(0.7, 0.9, 0.2, 1.6)
_FOR_ONE_THING = _Room(1.2, 2.4, 0.4, 1.2)


def scenery_models(mesh: Mesh, kind: TerrainType) -> list[Model]:
    """Return the models in the type's scenery collection, or the built-in ones if this .blend lacks it."""
    if (collection := collection_named(mesh, kind.scenery)) is None:
        return built_in_models(models_for((*kind.stands_for, kind.name)))
    members = members_of(collection)
    models = [model for root in roots_among(members) if (model := model_of(root, members)).pieces]
    return _FOR_SCENERY.fitted(models) if kind.fits_cell else models


def placed_model(block: Object | Collection) -> Model:
    """Return an object with its children, or all of a collection, as one model that suits a cell of size one."""
    if isinstance(block, Collection):
        model = Model(tuple((each, _world_matrix(each)) for each in members_of(block) if _has_shape(each)))
    else:
        model = model_of(block, [each for each in (block, *block.children_recursive) if not is_terrain(each)])
    return _FOR_ONE_THING.fitted([model])[0]


def check_placeable(mesh: Mesh | None, name: str) -> None:
    block = thing_named(mesh, name)
    if block is None:
        raise TerrainError(f"There is no object or collection named '{name}', and no such model in a tile kit.")
    corners = placed_model(block).corners
    if not len(corners) or not np.ptp(corners, axis=0).any():
        raise TerrainError(f"'{name}' has no shape to place; choose a mesh, or a collection that holds one.")


def built_in_models(names: Iterable[str]) -> list[Model]:
    return [Model(((_built_in(name), np.eye(4)),)) for name in names]


def members_of(collection: Collection) -> list[Object]:
    return [each for each in collection.all_objects if not is_terrain(each)]


def roots_among(members: list[Object]) -> list[Object]:
    return sorted((each for each in members if each.parent not in members), key=lambda each: each.name)


def model_of(root: Object, members: list[Object]) -> Model:
    to_origin = np.eye(4)
    to_origin[:3, 3] = -_world_matrix(root)[:3, 3]
    family = [each for each in (root, *root.children_recursive) if each in members]
    shapes = list(filter(_has_shape, family))
    return Model(tuple((each, to_origin @ _world_matrix(each)) for each in shapes))


def _world_matrix(obj: Object) -> Floats:
    """Compute the world matrix. `matrix_world` is stale for an object that is in no scene or was just moved."""
    own = np.array(obj.matrix_basis)
    return own if obj.parent is None else _world_matrix(obj.parent) @ np.array(obj.matrix_parent_inverse) @ own


def _built_in(name: str) -> Object:
    if found := next((obj for obj in bpy.data.objects if custom(obj).get(HELPER) == name), None):
        return found
    obj, bodies = new_helper(f"Hex {name.title()}", name), MODELS[name]()
    looks = list(dict.fromkeys(body.look for body in bodies))
    points = list[list[float]]()
    faces = []
    slots = []
    for body in bodies:
        faces += [[len(points) + each for each in face] for face in body.faces]
        slots += [looks.index(body.look)] * len(body.faces)
        points += body.rings.reshape(-1, 3).tolist()
    mesh_of(obj).from_pydata(points, [], faces)
    mesh_of(obj).polygons.foreach_set("material_index", slots)
    for look in looks:
        mesh_of(obj).materials.append(material_for(look))
    return obj
