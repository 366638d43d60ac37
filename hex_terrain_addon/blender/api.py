"""What scripts get from `mesh.hex_terrain.map`. docs/python-api.md describes it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from bpy.types import Mesh

from ..base.arrays import Ints
from ..base.errors import TerrainError
from ..base.limits import MAX_LENGTH
from ..export.formats.map_json.game import parse_game
from ..grid.cells import Cell, Cells
from ..map import brushes, type_list
from ..map.edits import LayeredMap
from ..map.fields import Domain
from ..map.game import sides
from ..map.game.kinds import Game
from ..map.game.stamps import Stamp, pasted
from ..map.hex_map import as_shown
from ..map.markers import Marker, Settlement
from ..map.rules import SIGHT_RADIUS, Rules
from ..map.terrain_types import TerrainType, index_of_type
from ..settings.spec import Spec
from ..tactics import fog
from ..tactics.board import Board, CellFacts, Report, Route
from ..tactics.floods import Flood
from .instances.kits.library import library_of
from .instances.models import check_placeable
from .object.editor import edit, edit_rules, edit_types, load_ruleset, make_room_for, move_ashore
from .object.floods import flood_of
from .object.games import ruleset_at
from .object.live import live_map
from .object.terrain import types_of

_HEIGHT = Spec(float, 0.0, "", "", "", low=-MAX_LENGTH, high=MAX_LENGTH)


class TerrainMap:
    """A live view of a terrain's map. Cells are axial (q, r), and lengths are in the terrain's own space."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._waiting = list[LayeredMap]()

    @contextmanager
    def editing(self, *, one_side: bool = False) -> Iterator["TerrainMap"]:
        """Gather the edits within the block, and show them all at its end. An error there drops them all.

        With `one_side`, a symmetric map does not repeat them in its other parts.
        """
        if one_side and self._waiting:
            raise TerrainError("Only the outermost editing() can take one_side.")
        self._waiting.append(self._layers)
        try:
            yield self
        finally:
            layers = self._waiting.pop()
        self._edit(lambda _: layers, one_side=one_side)

    def _edit(self, change: Callable[[LayeredMap], LayeredMap], *, one_side: bool = False) -> None:
        if self._waiting:
            self._waiting[-1] = change(self._waiting[-1])
        else:
            edit(self._mesh, change, one_side=one_side)

    def _now(self) -> Mesh:
        """Return the mesh for a change that cannot wait."""
        if self._waiting:
            raise TerrainError("Types, rules and rulesets cannot change within editing(); change them before it.")
        return self._mesh

    @property
    def _layers(self) -> LayeredMap:
        return self._waiting[-1] if self._waiting else live_map(self._mesh).layers

    @property
    def _cells(self) -> Cells:
        return self._layers.generated.cells

    @property
    def _board(self) -> Board:
        live = live_map(self._mesh)
        return Board(as_shown(self._layers.edited, live.header.settings)) if self._waiting else live.board

    def _indices(self, cells: Iterable[Cell]) -> Ints:
        return np.unique(self._cells.require(cells))

    @property
    def cells(self) -> list[Cell]:
        cells = self._cells
        return cells.listed(np.arange(len(cells)))

    @property
    def types(self) -> tuple[TerrainType, ...]:
        return types_of(self._mesh)

    @property
    def rules(self) -> Rules:
        return self._board.map.rules

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        return self._board.map.settlements

    @property
    def markers(self) -> tuple[Marker, ...]:
        return self._board.map.markers

    @property
    def game(self) -> Game:
        return self._layers.generated.game

    @property
    def edges(self) -> list[tuple[Cell, int, str]]:
        cell, side, kind = sides.edges_of(self._board.map)
        names = [self.game.edge_kinds[each].name for each in kind.tolist()]
        return list(zip(self._cells.listed(cell), side.tolist(), names, strict=True))

    def load_ruleset(self, path: str) -> None:
        load_ruleset(self._now(), ruleset_at(str(path)), str(path))

    def add_layer(self, name: str, kind: str = "int", **values: object) -> None:
        self._define("layers", {"name": name, "kind": kind, **values})

    def add_edge_kind(self, name: str, **values: object) -> None:
        self._define("edge_kinds", {"name": name, **values})

    def add_unit(self, name: str, **values: object) -> None:
        self._define("units", {"name": name, **values})

    def _define(self, key: str, entry: dict[str, object]) -> None:
        entry = {name: list(value) if isinstance(value, tuple) else value for name, value in entry.items()}
        game = self.game.including(parse_game({key: [entry]}, self.types, strict=True), replacing=True)
        self._edit(lambda layers: layers.with_game(game))

    def set_edges(self, pairs: Iterable[tuple[Cell, Cell]], kind: str | None) -> None:
        first, second = self._cells.require(cell for pair in pairs for cell in pair).reshape(-1, 2).T
        self._edit(lambda own: sides.set_edges(own, first, brushes.sides_between(own, first, second, "wall"), kind))

    def add_marker(self, cell: Cell, kind: str, name: str = "", **values: object) -> None:
        (cell,) = self._cells.listed(self._indices([cell]))
        self._edit(partial(brushes.add_marker, cell=cell, kind=kind, name=name, values=values))

    def remove_markers(self, cell: Cell) -> None:
        self._edit(partial(brushes.remove_markers, cell=self._cells.listed(self._indices([cell]))[0]))

    def place(self, cell: Cell, model: str | None, turn: float = 0) -> None:
        (cell,) = self._cells.listed(self._indices([cell]))
        library = library_of(self._mesh, live_map(self._mesh).header.settings.tile_kit, self.types)
        if model is not None and not (library and any(each.name == model for each in library.kit.entries)):
            check_placeable(self._mesh, str(model))
        self._edit(partial(brushes.place_model, cell=cell, model=model, turn=_HEIGHT.check("turn", turn)))

    def copy(self, cells: Iterable[Cell]) -> Stamp:
        return Stamp.of(self._layers.edited, self._indices(cells))

    def paste(self, stamp: Stamp, at: Cell, turn: int = 0, mirror: bool = False) -> None:
        if turn % 60:
            raise TerrainError(f"turn must be a multiple of 60, not {turn}.")
        (at,) = self._cells.listed(self._indices([at]))
        if stamp.brings_types(self.types):
            make_room_for(self._now(), stamp)
        self._edit(partial(pasted, stamp=stamp, at=at, sixths=int(turn) // 60, mirrored=mirror))

    def field(self, name: str) -> list[float]:
        return self._board.map.values(self.game.mark_named(name).name).tolist()

    def set_field(self, name: str, cells: Iterable[Cell], value: float | str) -> None:
        index = self._indices(cells)
        values = {name: self.game.mark_named(name, Domain.CELL).check(name, value)}
        self._edit(lambda layers: layers.with_edits(index, **values))

    def link(self, name: str, cells: Iterable[Cell]) -> None:
        chain = self._cells.require(cells)
        name = self.game.mark_named(name, Domain.LINK).name
        if name == "roads":
            self._edit(partial(brushes.lay_road, chain=chain))
        else:
            self._edit(partial(brushes.link, start=chain[:-1], end=chain[1:], name=name))

    def cell(self, cell: Cell) -> CellFacts:
        return self._board.cell(cell)

    def position(self, cell: Cell) -> tuple[float, float, float]:
        facts = self.cell(cell)
        x, y = self._board.map.layout.to_world(*facts.cube[:2])
        return float(x), float(y), facts.height

    def path(self, start: Cell, goal: Cell, **rules: object) -> Route:
        return self._board.with_rules(**rules).path(start, goal)

    def reach(self, start: Cell, budget: float, **rules: object) -> dict[Cell, float]:
        return self._board.with_rules(**rules).reach(start, budget)

    def sight(self, start: Cell, radius: int, **rules: object) -> list[Cell]:
        return self._board.with_rules(**rules).sight(start, radius)

    def report(self, **rules: object) -> Report:
        return self._board.with_rules(**rules).report

    @property
    def flooded(self) -> Flood:
        return flood_of(self._mesh)

    def move_ashore(self) -> None:
        move_ashore(self._now())

    def set_rules(self, **rules: object) -> None:
        edit_rules(self._now(), rules)

    def add_type(self, name: str, **values: Any) -> None:
        edit_types(self._now(), partial(type_list.added, name=name, **values))

    def set_type(self, type_name: str, /, **values: object) -> None:
        edit_types(self._now(), lambda types: type_list.changed(types, index_of_type(types, type_name), values))

    def paint(self, cells: Iterable[Cell], type_name: str) -> None:
        self._edit(partial(brushes.paint, cells=self._indices(cells), kind=index_of_type(self.types, type_name)))

    def lift(self, cells: Iterable[Cell], amount: float) -> None:
        self._edit(partial(brushes.lift, cells=self._indices(cells), amount=_HEIGHT.check("amount", amount)))

    def flatten(self, cells: Iterable[Cell], height: float) -> None:
        self._edit(partial(brushes.flatten, cells=self._indices(cells), height=_HEIGHT.check("height", height)))

    def block(self, cells: Iterable[Cell], blocked: bool = True) -> None:
        self._edit(partial(brushes.block, cells=self._indices(cells), blocked=blocked))

    def restore(self, cells: Iterable[Cell]) -> None:
        self._edit(partial(brushes.restore, cells=self._indices(cells)))

    def add_road(self, cells: Iterable[Cell]) -> None:
        self._edit(partial(brushes.lay_road, chain=self._cells.require(cells)))

    def add_river(self, cells: Iterable[Cell]) -> None:
        self._edit(partial(brushes.draw_river, chain=self._cells.require(cells)))

    def erase_rivers(self, cells: Iterable[Cell]) -> None:
        self._edit(partial(brushes.erase_rivers, cells=self._indices(cells)))

    def add_settlement(self, centre: Cell, buildings: Iterable[Cell] = (), **values: Any) -> None:
        cells = self._cells
        centre, *built = cells.listed(cells.require([centre, *buildings]))
        self._edit(partial(brushes.found_settlement, centre=centre, buildings=tuple(built), **values))

    def add_observer(self, cell: Cell, radius: int) -> None:
        trail = self._cells.listed(self._indices([cell]))
        radius = SIGHT_RADIUS.check("radius", radius)
        self._edit(partial(fog.with_observer, sight=self._board.lines_of_sight, trail=trail, radius=radius))
