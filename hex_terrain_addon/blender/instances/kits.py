"""Finding a tile kit's models in a collection, and fitting them."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from bpy.types import Collection, Mesh, NodeSocket, Object

from ...base.arrays import Floats
from ...base.errors import TerrainError, errors_about
from ...map.type_list import Types
from ...scenery.kits import Fit, measure, named_after
from ..attributes import POSITION
from ..nodes.evaluation import evaluated
from ..nodes.node_adder import NodeAdder
from ..typed import mesh_of
from .models import Model, members_of, model_of, roots_among


def kit_models(kit: Collection, types: Types) -> list[list[Model]]:
    """Return the kit's models for each type, fitted to a hexagon of size 1."""
    members = members_of(kit)

    def named(*things: Object | Collection) -> str:
        """Return the first of their names that contains a type's name, or an empty string."""
        return next((each.name for each in things if any(named_after([each.name], types))), "")

    def tiles_under(obj: Object) -> Iterator[Object]:
        """Yield the tiles at or below an object. Importers often group many models under one empty."""
        children = [each for each in obj.children if each in members]
        is_folder = obj.type == "EMPTY" and not obj.instance_collection and not named(obj)
        if is_folder and (len(children) == 1 or sum(bool(named(c, *c.children_recursive)) for c in children) > 1):
            yield from (tile for child in children for tile in tiles_under(child))
        elif model_of(obj, members).pieces:
            yield obj

    tiles, innermost_first = (
        [t for root in roots_among(members) for t in tiles_under(root)],
        kit.children_recursive[::-1],
    )
    names = [
        named(tile, *(each for each in innermost_first if tile.name in each.all_objects), *tile.children_recursive)
        for tile in tiles
    ]
    if not any(chosen := named_after(names, types)):
        known = ", ".join(kind.name for kind in types)
        raise TerrainError(f"No model in the tile kit '{kit.name}' is named after a terrain type ({known}).")
    fitted = {index: _fitted(tiles[index], members) for index in {index for each in chosen for index in each}}
    return [[fitted[index] for index in each] for each in chosen]


def _fitted(tile: Object, members: list[Object]) -> Model:
    pieces = model_of(tile, members).pieces
    points = np.vstack([_vertices(obj) @ matrix[:3, :3].T + matrix[:3, 3] for obj, matrix in pieces])
    with errors_about(f"Cannot fit the tile '{tile.name}'"):
        fit = _measured(points.tobytes())
    return Model(tuple((obj, fit.matrix @ matrix) for obj, matrix in pieces), fit.thickness)


@lru_cache(maxsize=128)
def _measured(points: bytes) -> Fit:
    """Measure a tile. The result is cached, because every step of a brush needs it."""
    return measure(np.frombuffer(points).reshape(-1, 3))


def _vertices(obj: Object) -> Floats:
    """Return the vertices after modifiers. They are evaluated separately, because a kit is usually hidden."""

    def realized(mesh: Mesh, add: NodeAdder, geometry: NodeSocket) -> NodeSocket:
        return add("GeometryNodeRealizeInstances", add("GeometryNodeObjectInfo", obj).outputs["Geometry"]).outputs[0]

    if obj.type == "MESH" and not obj.modifiers:
        positions = POSITION.read(mesh_of(obj))
    else:
        with evaluated(realized) as mesh:
            positions = POSITION.read(mesh)
    return np.zeros((0, 3)) if positions is None else positions
