"""A terrain's scenery and tile kit: worked out first, since that can be refused, and then shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from bpy.types import Mesh
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError
from ...map.hex_map import HexMap
from ...meshing.surface import Surface
from ...scenery.instances import PEAK, Instances, Pieces, nth_of
from ...scenery.kits.fill_ins import OF_ROADS
from ...scenery.kits.laying import Laid, laid
from ...scenery.kits.placings import NO_TINT, Placed
from ...scenery.models import peaks_for
from ...scenery.placed import placed_as
from ...scenery.scatter import scatter
from ...settings.styles import style_for_kits
from ...settings.terrain_settings import Settings
from ...tactics.fog import UNSEEN
from .. import attributes
from ..attributes import Attribute
from ..materials.slots import TOP, WALL, WATER
from ..storage.links import store_collections, store_things, thing_named
from .kits.library import Library, library_of
from .kits.variants import Variants
from .models import Model, built_in_models, placed_model, scenery_models
from .modifiers import PLACED, SCENERY, TILE_KIT, remove_instances, show_instances


class Batch(NamedTuple):
    """The instances of one model."""

    name: str
    model: Model
    cell: Ints
    matrix: Floats
    level: Floats | float = 0.0  # of a kit's model: the height that it was placed at, wherever its own origin is
    role: str = "decoration"
    is_tile: bool = False


@dataclass(frozen=True, eq=False)
class Dressing:
    hex_map: HexMap
    settings: Settings
    fog: Ints | None
    scattered: Instances | None
    tiles: Laid | None
    library: Library | None
    placed: dict[str, Instances]  # the user's own objects and collections, by name

    @classmethod
    def of(
        cls, mesh: Mesh | None, hex_map: HexMap, settings: Settings, fog: Ints | None, surface: Callable[[], Surface]
    ) -> "Dressing":
        """Work out the scenery and the tiles."""
        library = library_of(mesh, settings.tile_kit, hex_map.types)
        if library and not settings.mesh_style.takes_kit:
            raise TerrainError(
                f"A tile kit stands in for columns; set --style {style_for_kits().name}, or clear --tile-kit."
            )
        scatters = settings.scenery and (not _brings_scenery(library) or any(kind.scenery for kind in hex_map.types))
        scattered = scatter(hex_map, surface(), settings) if scatters else None
        tiles = laid(library.kit, hex_map, settings) if library else None
        names = {each.model for each in hex_map.markers} - {""}
        names -= {each.name for each in library.kit.entries} if library else set()
        placed = {name: placed_as(name, hex_map, surface()) for name in sorted(names)}
        return cls(hex_map, settings, fog, scattered, tiles, library, placed)

    def only(self, cells: Ints) -> "Dressing":
        """Return a copy that keeps only the scenery and the kit's tiles of those cells."""
        scattered = self.scattered and self.scattered[np.isin(self.scattered.cell, cells)]
        placed = {name: each[np.isin(each.cell, cells)] for name, each in self.placed.items()}
        return replace(self, scattered=scattered, tiles=self.tiles and self.tiles.only(cells), placed=placed)

    def show(self, mesh: Mesh) -> None:
        store_collections(mesh, {self.settings.tile_kit, *(kind.scenery for kind in self.hex_map.types)})
        store_things(mesh, set(self.placed))
        seen = self if self.fog is None else self.only(np.flatnonzero(self.fog != UNSEEN))
        if seen.tiles is None:
            attributes.SINK.remove(mesh)
            remove_instances(mesh, TILE_KIT)
        else:
            _show(mesh, TILE_KIT, seen.ground(), self.hex_map)
            _make_room(mesh, seen.tiles.bottom)
        if self.scattered is None and not (self.tiles and len(self.tiles.dressing.cell)):
            remove_instances(mesh, SCENERY)
        else:
            _show(mesh, SCENERY, seen.standing(mesh), self.hex_map)
        if self.placed:
            _show(mesh, PLACED, seen.things(mesh), self.hex_map)
        else:
            remove_instances(mesh, PLACED)

    def things(self, mesh: Mesh) -> list[Batch]:
        """Return what the user has placed. One that this .blend lacks keeps its marker, and is not shown."""
        found = ((name, thing_named(mesh, name), each) for name, each in self.placed.items())
        return [Batch(name, placed_model(thing), each.cell, each.matrix) for name, thing, each in found if thing]

    def ground(self) -> list[Batch]:
        return self._of_kit(self.tiles.ground) if self.tiles else []

    def pieces(self, mesh: Mesh) -> Pieces | None:
        """Return what stands on the terrain, the kit's tiles first. Fog hides none of it."""
        batches = [each for each in (*self.ground(), *self.standing(mesh), *self.things(mesh)) if len(each.cell)]
        if not batches:
            return None
        names = list(dict.fromkeys(each.name for each in batches))
        model = np.repeat([names.index(each.name) for each in batches], [len(each.cell) for each in batches])
        return Pieces(
            names,
            model,
            np.concatenate([each.cell for each in batches]),
            np.concatenate([each.matrix for each in batches]),
        )

    def _of_kit(self, placed: Placed) -> list[Batch]:
        if self.library is None:
            return []
        types = self.hex_map.types
        entries = self.library.kit.entries
        variants = Variants(self.library)
        batches = []
        for _, own in _groups(placed.model * (len(types) + 1) + placed.tint):
            number = int(placed.model[own[0]])
            tint = int(placed.tint[own[0]])
            matrix = placed.matrix[own]
            model = variants.model(number, None if tint == NO_TINT else types[tint])
            if number < len(entries):
                entry = entries[number]
                batch = Batch(entry.name, model, placed.cell[own], matrix @ entry.matrix, matrix[:, 2, 3])
                batches.append(batch._replace(role=entry.role, is_tile=entry.is_tile))
            else:
                role = "road" if number - len(entries) in OF_ROADS else "river"
                batches.append(Batch(model.name, model, placed.cell[own], matrix, role=role))
        return batches

    def standing(self, mesh: Mesh) -> list[Batch]:
        batches = self._of_kit(self.tiles.dressing) if self.tiles else []
        if (instances := self.scattered) is None:
            return batches
        by_type = self._scenery(mesh)
        models = [model for each in by_type for model in each]
        counts = np.array(list(map(len, by_type)))
        kind = self.hex_map.terrain[instances.cell] + len(self.hex_map.types) * (instances.variant >= PEAK)
        first = (np.cumsum(counts) - counts)[kind]
        groups = dict(_groups(np.where(counts[kind] > 0, first + nth_of(instances.variant % PEAK, counts[kind]), -1)))
        # Unused models are listed too, so that an edit seldom changes the modifier's nodes.
        owns = (instances[groups.get(number, np.zeros(0, np.intp))] for number in range(len(models)))
        return batches + [
            Batch(model.name, model, own.cell, own.matrix) for model, own in zip(models, owns, strict=True)
        ]

    def _scenery(self, mesh: Mesh) -> list[list[Model]]:
        """Return the models of each type, and then each type's peaks. Ours would not suit a kit's own."""
        types = self.hex_map.types
        models = [
            scenery_models(mesh, kind) if kind.density and (kind.scenery or not _brings_scenery(self.library)) else []
            for kind in types
        ]
        return models + [
            built_in_models(peaks_for(kind.stands_for) if own and not kind.scenery else ())
            for kind, own in zip(types, models, strict=True)
        ]


def _brings_scenery(library: Library | None) -> bool:
    return library is not None and library.kit.has_scenery


def _groups(keys: Ints) -> list[tuple[int, Ints]]:
    """Return each key with the places that have it."""
    order = np.argsort(keys, kind="stable")
    return [(int(keys[own[0]]), own) for own in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(own)]


def _show(mesh: Mesh, purpose: str, batches: list[Batch], hex_map: HexMap) -> None:
    numbers = {obj: n for n, obj in enumerate(dict.fromkeys(obj for each in batches for obj, _ in each.model.pieces))}
    index = [np.zeros(0, int)]
    cells = [np.zeros(0, int)]
    matrices = [np.zeros((0, 4, 4))]
    for batch in batches:
        for obj, matrix in batch.model.pieces:
            index.append(np.full(len(batch.cell), numbers[obj]))
            cells.append(batch.cell)
            matrices.append(batch.matrix @ matrix)
    values = _of_cells(hex_map, np.concatenate(cells))
    show_instances(mesh, purpose, list(numbers), np.concatenate(index), np.concatenate(matrices), values)


def _of_cells(hex_map: HexMap, cell: Ints) -> dict[Attribute, NDArray]:
    """Return the attributes that the faces of these cells have, for what stands on them."""
    values: dict[Attribute, NDArray] = {
        attributes.CELL: cell,
        attributes.Q: hex_map.cells.q[cell],
        attributes.R: hex_map.cells.r[cell],
        attributes.TYPE: hex_map.terrain[cell],
        attributes.HEIGHT: hex_map.height[cell],
    }
    for each in hex_map.game.marks():
        if each.attribute:
            layer = attributes.of_field(each.attribute, is_float=each.is_float)
            values[layer] = hex_map.values(each.name)[cell]
    return {replace(layer, domain="POINT"): each for layer, each in values.items()}


def _make_room(mesh: Mesh, underside: Floats) -> None:
    """Lower each generated column to the underside of the models that stand on it."""
    cell, part, corners, positions = (
        each.read(mesh) for each in (attributes.CELL, attributes.PART, attributes.CORNER_VERTEX, attributes.POSITION)
    )
    if cell is None or part is None or corners is None or positions is None:
        return
    sizes = attributes.face_sizes(mesh)
    limit = underside.take(cell, mode="clip").repeat(sizes)
    attributes.SINK.write(mesh, room_for_tiles(positions, corners, part.repeat(sizes), limit))


def room_for_tiles(positions: Floats, corners: Ints, part: Ints, limit: Floats) -> Floats:
    """Return (V,): how far each vertex must sink. The others are by corner: its vertex, its part and its highest."""
    highest = np.full(len(positions), np.nan)
    for code in (WALL, WATER, TOP):  # a top has the last word on the vertices that it shares with walls
        highest[corners[part == code]] = limit[part == code]
    return np.fmax(positions[:, 2] - highest, 0)
