"""Paths and sight with edges and units, against slow obvious versions."""

import heapq
from itertools import pairwise
from math import inf

import numpy as np
import pytest
from support.maps import all_cells, at, flat, with_game_data

from hex_terrain_addon.grid.coordinates import CORNER_THIRDS, DIRECTIONS
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.game import sides
from hex_terrain_addon.tactics.board import Board


def plain_costs(hex_map, start, unit):
    """Dijkstra's search, from the rules as the manual gives them. The map has no roads or rivers."""
    cells, edges = all_cells(hex_map), {}
    for cell, side, kind in zip(*sides.edges_of(hex_map), strict=True):
        edges[frozenset((cell, hex_map.grid.neighbours[side, cell]))] = hex_map.game.edge_kinds[kind]
    found, heap = {}, [(0.0, cells.index(start))]
    while heap:
        cost, here = heapq.heappop(heap)
        if cells[here] in found:
            continue
        found[cells[here]] = cost
        for there in (each for each in hex_map.grid.neighbours[:, here] if each >= 0 and not hex_map.blocked[each]):
            kind, edge = hex_map.types[hex_map.terrain[there]], edges.get(frozenset((here, there)))
            step = {"flyer": 1, "boat": 1 if kind.water else inf, None: kind.cost if kind.passable else inf}[unit]
            if unit != "flyer":
                rise = hex_map.footing[there] - hex_map.footing[here]
                step += 0.5 * max(rise, 0) + (inf if abs(rise) > 1.5 else 0)
                step += 0 if edge is None else edge.cost if edge.passable else inf
            if step < inf:
                heapq.heappush(heap, (cost + step, there))
    return found


@pytest.mark.parametrize("unit", [None, "boat", "flyer"])
@pytest.mark.parametrize("orientation", ["pointy", "flat"])
@pytest.mark.parametrize("wrap", [False, True])
def test_reach_and_paths_match_a_plain_search(unit, orientation, wrap):
    rules = {"wrap": wrap, "climb_cost": 0.5, "highest_step": 1.5}
    hex_map = with_game_data(flat(12, 10, rules, orientation=orientation)).edited
    board = Board(hex_map).with_rules(unit=unit)
    for start in all_cells(hex_map)[::17]:
        wanted = plain_costs(hex_map, start, unit)
        assert board.reach(start, 1e6) == pytest.approx(wanted)
        for goal in all_cells(hex_map)[::23]:
            assert board.path(start, goal).cost == pytest.approx(wanted.get(goal))


@pytest.mark.parametrize("wrap", [False, True])
def test_sight_past_walls_is_symmetric(wrap):
    hex_map = with_game_data(flat(12, 10, {"wrap": wrap})).edited
    seen = {(one, other) for one in all_cells(hex_map) for other in Board(hex_map).sight(one, 5)}
    assert len(seen) > 500 and seen == {(other, one) for one, other in seen}


@pytest.mark.parametrize(("kind", "cost", "seen"), [("wall", None, 1), ("door", 2, 1), ("fence", 3, 7)])
def test_a_cell_with_edges_all_round(kind, cost, seen):
    layers = flat()
    board = Board(sides.set_edges(layers, at(layers, (2, 4)).repeat(6), np.arange(6), kind).edited)
    assert (board.path((2, 4), (3, 4)).cost, len(board.sight((2, 4), 1))) == (cost, seen)


def test_a_boat_sails_a_river_and_no_other_land():
    layers, course = flat(), [(q, 4) for q in range(5)]
    board = Board(brushes.draw_river(layers, at(layers, *course)).edited).with_rules(unit="boat")
    assert board.path(course[0], course[3]).cost == 3
    assert board.path(course[0], tuple(np.add(course[0], DIRECTIONS[1]).tolist())).cost is None


def test_a_dragged_wall_has_no_gap_even_through_the_middle_of_cells():
    hex_map, rng = flat(14, 14).generated, np.random.default_rng(0)
    for ends in rng.integers(0, 8, (60, 2, 2)) / 2 + rng.normal(0, 0.02, (60, 2, 2)) + (2, 4):
        cell, side = sides.sides_along(hex_map, *ends.T)
        centres = 3 * np.column_stack((hex_map.cells.q, hex_map.cells.r))[cell]
        corners = [
            {tuple(own + CORNER_THIRDS[(k + n) % 6]) for n in (0, 1)} for own, k in zip(centres, side, strict=True)
        ]
        assert corners and all(len(one & other) == 1 for one, other in pairwise(corners))
