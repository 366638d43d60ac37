"""Walls, doors and the like, which stand along the sides of cells. A side holds at most one."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints, runs
from ...grid.cells import NO_CELL
from ...grid.coordinates import CORNER_THIRDS, back, cube_round, sector_shares, set_sides
from ..edits import LayeredMap
from ..fields import Domain
from ..hex_map import HexMap
from ..strokes import without_loops
from .kinds import USUAL_EDGES, merged_by_name, named


def with_bits(layers: LayeredMap, name: str, cell: Ints, side: Ints, *, is_set: bool) -> LayeredMap:
    """Set or clear a field on these sides, as seen from both their cells."""
    other = layers.generated.grid.neighbours[side, cell]
    bits = np.zeros(layers.edits.count + 1, np.uint8)
    np.bitwise_or.at(bits, np.append(cell, other), (1 << np.append(side, back(side))).astype(np.uint8))
    own = layers.edits[name]
    return replace(layers, edits=layers.edits.replaced(**{name: own | bits[:-1] if is_set else own & ~bits[:-1]}))


def set_edges(layers: LayeredMap, cell: Ints, side: Ints, kind: str | None) -> LayeredMap:
    """Put edges of a kind on these sides, or with None clear them. A usual kind that the map lacks is added to it."""
    game = layers.generated.game
    for each in game.marks(Domain.EDGE):
        if layers.edits.holds(each.name):
            layers = with_bits(layers, each.name, cell, side, is_set=False)
    if kind is None:
        return layers
    chosen = named(merged_by_name(game.edge_kinds, USUAL_EDGES), kind, "kind of edge")
    layers = layers.with_game(replace(game, edge_kinds=merged_by_name(game.edge_kinds, [chosen])))
    return with_bits(layers, chosen.field.name, cell, side, is_set=True)


def edges_of(hex_map: HexMap) -> tuple[Ints, Ints, Ints]:
    """Return each edge once: its cell, its side, and the index of its kind."""
    found = [np.zeros((3, 0), np.intp)]
    for number, kind in enumerate(hex_map.game.edge_kinds):
        cells, side = set_sides(hex_map.values(kind.field.name))
        is_own = (side < 3) | (hex_map.grid.neighbours[side, cells] == NO_CELL)
        found.append(np.array((cells, side, np.full(len(cells), number)))[:, is_own])
    cell, side, kind_of_each = np.hstack(found)
    return cell, side, kind_of_each


def sides_along(hex_map: HexMap, q: Floats, r: Floats) -> tuple[Ints, Ints]:
    """Return the cells and sides that a line through these axial points follows. A short one gives the nearest side."""
    steps = np.append(0, np.cumsum(np.hypot(np.diff(q), np.diff(r))))
    along = np.linspace(0, steps[-1], int(10 * steps[-1]) + 1)
    q, r = np.interp(along, steps, q), np.interp(along, steps, r)
    own = np.column_stack(cube_round(q, r))
    side, first, second = sector_shares(q - own[:, 0], r - own[:, 1])
    corner = (side + (second > first)) % 6
    # A line through a cell's middle jumps across it, so there the way leads round the cell.
    ahead = np.append(np.where((own[1:] == own[:-1]).all(axis=1), (np.diff(corner) + 2) % 6 - 2, 0), 0)
    sample, step = runs(np.zeros_like(ahead), np.maximum(np.abs(ahead), 1))
    corners = 3 * own[sample] + CORNER_THIRDS[(corner[sample] + step * np.sign(ahead[sample])) % 6]
    trail = [tuple(each) for each in corners.tolist()]
    # Only a wobble is a loop to take out; a larger one is a pen.
    path: list[tuple[int, ...]] = []
    for point in trail:
        path[-3:] = without_loops([*path[-3:], point])
    if len(path) > 1:
        middles = (np.array(path[:-1]) + np.array(path[1:])).T / 6
        nudged = [np.column_stack(cube_round(*(middles + np.array([[each], [0.37 * each]])))) for each in (0.02, -0.02)]
        own = np.where((hex_map.cells.index_of(*nudged[0].T) != NO_CELL)[:, None], *nudged)
        side = sector_shares(*(middles - own.T))[0]
    else:
        own = own[:1]
        side = side[:1]
    cell = hex_map.cells.index_of(*own.T)
    return cell[cell != NO_CELL], side[cell != NO_CELL]
