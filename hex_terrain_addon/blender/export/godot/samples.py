"""What a game can put on a cell, as hex_map.gd takes it: lists of a mesh, its material's number and its transform."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ....base.arrays import Floats
from ....export.formats.godot import works
from ....export.formats.godot.values import Resource, transform
from ....export.formats.play_data import edge_kinds_of
from ....map.game.kinds import EdgeKind, Game
from ....map.hex_map import HexMap
from ....map.markers import Settlement
from ....meshing.builder import surface_of
from ...instances.decoration import Batch, Dressing
from ...instances.models import placed_model
from ...storage.links import thing_named
from ...typed import mesh_of
from ..subject import Subject
from .models import Models

VILLAGE = "village"
Sample = list[list[object]]


class Samples:
    """`dressing` is that of the map itself."""

    def __init__(self, subject: Subject, dressing: Dressing, placement: Floats, models: Models) -> None:
        self._map = subject.shown
        self._mesh = mesh_of(subject.obj)
        self._dressing = dressing
        self._kit = dressing.library.kit if dressing.library else None
        self._models = models
        self._turn = placement.copy()
        self._turn[:3, 3] = 0

    def all(self) -> dict[str, object]:
        count = len(self._map.types)
        of_types = self._dressed(replace(self._row(count), terrain=np.arange(count, dtype=np.int32)))
        return {
            "tiles": self._by_cell(of_types, of_types.ground()),
            "scenery": self._by_cell(of_types, of_types.standing(self._mesh)),
            "models": self._own_models(),
            "edges": [self._edges(kind) for kind in edge_kinds_of(self._map)],
            "bridges": [self._of_works(each) for each in works.bridges(over_river=False)],
            "river_bridges": [self._of_works(each) for each in works.bridges(over_river=True)],
            "resources": [self._of_works(works.token(each.color)) for each in self._map.game.resources],
            **self._villages(),
        }

    def _row(self, count: int) -> HexMap:
        dry = next((number for number, kind in enumerate(self._map.types) if not kind.water), 0)
        row = works.in_a_row(self._map.layout, count)
        return replace(row, types=self._map.types, terrain=np.full(count, dry, np.int32))

    def _dressed(self, land: HexMap) -> Dressing:
        settings = self._dressing.settings
        whole = replace(settings.for_mesh, resolution="full", face_budget=None)
        return Dressing.of(self._mesh, land, settings, None, lambda: surface_of(land, whole))

    def _villages(self) -> dict[str, object]:
        if not (self._kit and self._kit.with_role("building")):
            return {"villages": [self._of_works(each) for each in works.villages()], "village_is_tile": False}
        town = self._dressed(replace(self._row(1), markers=(Settlement(radius=0),)))
        buildings = [each for each in (*town.ground(), *town.standing(self._mesh)) if each.role == "building"]
        is_tile = any(each.is_tile for each in buildings)
        return {"villages": self._by_cell(town, buildings) * 64, "village_is_tile": is_tile}

    def _edges(self, kind: EdgeKind) -> list[Sample]:
        if not (self._kit and self._kit.walls_for(kind)):
            return [self._of_works(each) for each in works.edges(kind)]
        sides = (1 << np.arange(6)).astype(np.uint8)
        walled = self._dressed(replace(self._row(6), game=Game(edge_kinds=(kind,)), marks={kind.field.name: sides}))
        return self._by_cell(walled, [each for each in walled.standing(self._mesh) if each.role == "wall"])

    def _own_models(self) -> dict[str, Sample]:
        """Return each model that stands somewhere on the map, by its name."""
        space = works.cell_space(self._map.layout)
        entries = {each.name: each.matrix for each in self._kit.entries} if self._kit else {}
        found = {}
        for batch in self._dressing.standing(self._mesh):
            if len(batch.cell):
                found[batch.name] = batch.model, entries.get(batch.name, np.eye(4))
        for name in self._dressing.placed:
            thing = thing_named(self._mesh, name)
            if thing:
                found[name] = placed_model(thing), np.eye(4)
        return {
            name: [self._piece(s.mesh, s.picture, space @ matrix @ own) for s, own in self._models.shapes(model)]
            for name, (model, matrix) in sorted(found.items())
        }

    def _by_cell(self, dressing: Dressing, batches: Iterable[Batch]) -> list[Sample]:
        """Return the pieces on each cell of a row, measured from its centre."""
        cells = dressing.hex_map.cells
        centres = np.column_stack(self._map.layout.to_world(cells.q, cells.r))
        samples: list[Sample] = [[] for _ in centres]
        for batch in batches:
            matrices = batch.matrix.copy()
            matrices[:, :2, 3] -= centres[batch.cell]
            for cell, matrix in zip(batch.cell.tolist(), matrices, strict=True):
                shapes = self._models.shapes(batch.model)
                samples[cell] += [self._piece(shape.mesh, shape.picture, matrix @ own) for shape, own in shapes]
        return samples

    def _of_works(self, own: Sequence[works.Work]) -> Sample:
        space = works.cell_space(self._map.layout)
        return [self._piece(each.mesh, "", space @ each.matrix) for each in own]

    def _piece(self, mesh: Resource, picture: str, matrix: Floats) -> list[object]:
        return [mesh, self._models.material_of(picture), transform(self._turn @ matrix @ works.TO_GODOT.T)]
