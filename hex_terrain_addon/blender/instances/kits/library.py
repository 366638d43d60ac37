"""A collection as a tile kit: its models, and what they were understood to be."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object

from ....base.arrays import Floats
from ....base.errors import TerrainError, errors_about
from ....grid.layout import Layout
from ....map.hex_map import HexMap
from ....map.terrain_types import ALL_TYPES
from ....map.type_list import Types
from ....scenery.kits.kit import Kit
from ....scenery.kits.reading import read_kit, says_something
from ....scenery.kits.shapes import Shape
from ....settings.terrain_settings import Settings
from ...images.sources import resolved
from ...storage.links import collection_named
from ...typed import custom
from ..models import Model, members_of, model_of, roots_among
from .corrections import corrections_of
from .folders import FAILED, NAME, imported
from .surfaces import Surfaces

_KITS_KEPT = 4
_understood: dict[object, Kit] = {}  # measuring takes a while, and every step of a brush needs the result


@dataclass(frozen=True, eq=False)
class Library:
    """`roots` are the objects of the kit's entries."""

    collection: Collection
    kit: Kit
    roots: list[Object]
    members: list[Object]

    def model(self, number: int) -> Model:
        return model_of(self.roots[number], self.members)


def forget_measurements() -> None:
    _understood.clear()


def library_of(mesh: Mesh | None, name: str, types: Types, *, measures: bool = True) -> Library | None:
    """Return the kit of that name. One that this .blend lacks is left out, since maps move between files.

    Drawing may add no data, so it passes `measures=False`, and then gets no kit whose modifiers have yet to be run.
    """
    if (collection := collection_named(mesh, name)) is None:
        return None
    members = members_of(collection)
    types = (*types, *ALL_TYPES)
    roots = [tile for root in roots_among(members) for tile in _models_under(root, members, types)]
    corrections = corrections_of(collection)
    key = (
        tuple((each.session_uid, each.name, each.scale[:], each.rotation_euler[:]) for each in members),
        frozenset((kind.name, kind.stands_for) for kind in types),
        json.dumps(corrections),
    )
    if key not in _understood:
        if not measures and any(
            each.modifiers or each.instance_collection or each.type not in ("MESH", "EMPTY") for each in members
        ):
            return None
        surfaces = Surfaces()
        with errors_about(f"Cannot use the tile kit '{collection.name}'"):
            if not members and custom(collection).get(FAILED):
                raise TerrainError(collection[FAILED])
            kit = read_kit(
                [_shape(root, members, collection, surfaces) for root in roots],
                tuple(dict.fromkeys(types)),
                corrections,
            )
        if len(_understood) >= _KITS_KEPT:
            forget_measurements()
        _understood[key] = kit
    return Library(collection, _understood[key], roots, members)


def _models_under(obj: Object, members: list[Object], types: Types) -> Iterator[Object]:
    """Yield the models at or below an object. Importers often group many under one empty."""

    def is_named(*objects: Object) -> bool:
        return any(says_something(each.name, types) for each in objects)

    if obj.type == "EMPTY" and not obj.instance_collection and not is_named(obj):
        children = [each for each in obj.children if each in members]
        if (len(children) == 1 and NAME not in custom(obj)) or sum(
            is_named(c, *c.children_recursive) for c in children
        ) > 1:
            yield from (model for child in children for model in _models_under(child, members, types))
            return
    yield obj


def _shape(root: Object, members: list[Object], kit: Collection, surfaces: Surfaces) -> Shape:
    triangles = list[Floats]([np.zeros((0, 3, 3))])
    colors = list[Floats]([np.zeros((0, 3))])
    for obj, matrix in model_of(root, members).pieces:
        own, color = surfaces.of(obj)
        triangles.append(own @ matrix[:3, :3].T + matrix[:3, 3])
        colors.append(color)
    homes = [each for each in kit.children_recursive[::-1] if root.name in each.all_objects]
    names = custom(root).get(NAME, root.name), *(each.name for each in (*homes, *root.children_recursive))
    return Shape(names, np.concatenate(triangles), np.concatenate(colors))


def with_kit(settings: Settings) -> Settings:
    """Return the settings with a collection's name as their kit. A folder is imported for that."""
    if not settings.tile_kit or settings.tile_kit in bpy.data.collections:
        return settings
    if not (folder := resolved(settings.tile_kit)).is_dir():
        raise TerrainError(f"There is no folder and no collection named '{settings.tile_kit}' to use as a tile kit.")
    return replace(settings, tile_kit=imported(folder).name)


def in_kit_steps(settings: Settings, hex_map: HexMap, earlier: tuple[Settings, Layout] | None = None) -> Settings:
    """Return the settings with the kit's own height step on this map, unless the user has given another.

    `earlier` has the settings and the layout that the terrain had before, if it is not new.
    """
    library = library_of(None, settings.tile_kit, hex_map.types)
    if not (library and library.kit.step):
        return settings
    if earlier is None:
        is_users = bool(settings.height_step)
    else:
        old, layout = earlier
        was_the_kits = old.height_step == round(library.kit.step * layout.cell_size, 6)
        is_users = settings.height_step != old.height_step or (settings.tile_kit == old.tile_kit and not was_the_kits)
    return (
        settings if is_users else replace(settings, height_step=round(library.kit.step * hex_map.layout.cell_size, 6))
    )
