"""Paths, reach and regions against a plain Dijkstra that prices each step from the manual's words."""

import heapq
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from support.maps import all_cells, at, flat, random_walk

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.edits import LayeredMap
from hex_terrain_addon.map.rules import Rules
from hex_terrain_addon.map.terrain_types import GRASS, WATER, TerrainType
from hex_terrain_addon.tactics.board import Board, describe_report
from hex_terrain_addon.tactics.search import Search

STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
COST_SETS = [(1, 2, 3, 5), (0, 0, 1, 4), (0.1, 0.25, 1 / 3, 7.5), (0, 0, 0, 0), (1e-6, 1, 1, 1e9), (1, 1, 1, 1)]


def random_map(seed, side):
    """The map, the pairs of cells that a road joins, and the step that goes once round it."""
    rng = np.random.default_rng(seed)
    shape = rng.choice(["rectangle", "rectangle", "parallelogram", "hexagon", "triangle"]).item()
    orientation, offset = rng.choice(["pointy", "flat"]).item(), rng.choice(["odd", "even"]).item()
    rules = {
        "climb_cost": rng.choice([0, 0, 0.7]),
        "highest_step": [None, None, 1.5][rng.integers(3)],
        "road_cost": rng.choice([0, 0.5, 2]),
        "wrap": shape in ("rectangle", "parallelogram") and rng.random() < 0.5,
    }
    base = flat(side, side - 1, rules, shape=shape, radius=side // 2, orientation=orientation, offset=offset).generated
    count = len(base.cells)
    types = (
        *(TerrainType("t", cost=cost) for cost in COST_SETS[seed % 6]),
        TerrainType("sea", passable=False, water=True),
    )
    terrain, height = rng.integers(5, size=count).astype(np.int32), (rng.random(count) * 2).astype(np.float32)
    layers = LayeredMap.unedited(replace(base, types=types, terrain=terrain, height=height, sea_level=1.0))
    chain, cells = random_walk(base, rng, 6 * side), all_cells(base)
    layers = brushes.block(brushes.lay_road(layers, chain), np.flatnonzero(rng.random(count) < 0.1))
    period = (side, -side // 2 if (shape, orientation) == ("rectangle", "flat") else 0) if rules["wrap"] else (0, 0)
    return layers.edited, {frozenset((cells[a], cells[b])) for a, b in pairwise(chain)}, period


def plain_graph(hex_map, roads, period):
    rules, index = hex_map.rules, {cell: number for number, cell in enumerate(all_cells(hex_map))}
    kind = {cell: hex_map.types[hex_map.terrain[number]] for cell, number in index.items()}
    level = {c: max(float(hex_map.height[n]), hex_map.sea_level if kind[c].water else -9) for c, n in index.items()}
    on_road, graph = set().union(*roads), {cell: {} for cell in index}
    for cell in index:
        is_bridge = cell in on_road and not kind[cell].passable and not hex_map.blocked[index[cell]]
        for near in (
            (cell[0] + q + turn * period[0], cell[1] + r + turn * period[1]) for q, r in STEPS for turn in (-1, 0, 1)
        ):
            if near not in index or hex_map.blocked[index[near]]:
                continue
            prices = [kind[near].cost] * kind[near].passable
            prices = [*prices, rules.road_cost] if frozenset((cell, near)) in roads else [] if is_bridge else prices
            rise = level[near] - level[cell]
            if prices and (rules.highest_step is None or abs(rise) <= rules.highest_step):
                graph[cell][near] = min(prices) + rules.climb_cost * max(rise, 0)
    return graph


def dijkstra(graph, start):
    done, heap = {}, [(0.0, start)]
    while heap:
        cost, cell = heapq.heappop(heap)
        if cell not in done:
            done[cell] = cost
            for near, step in graph[cell].items():
                heapq.heappush(heap, (cost + step, near))
    return done


@pytest.mark.parametrize("seed", range(72))
def test_paths_and_reach_are_cheapest(seed):
    hex_map, roads, period = random_map(seed, 70 if seed < 12 else 10)
    board, graph, cells = Board(hex_map), plain_graph(hex_map, roads, period), all_cells(hex_map)
    start, *goals = (cells[index] for index in np.random.default_rng(seed).integers(len(cells), size=7))
    expected = dijkstra(graph, start)
    for goal in goals:
        route = board.path(start, goal)
        if goal not in expected:
            assert (route.cost, route.cells) == (None, [])
            continue
        assert (route.cells[0], route.cells[-1], len(set(route.cells))) == (start, goal, len(route.cells))
        assert route.cost == pytest.approx(expected[goal], rel=1e-12)
        assert route.cost == pytest.approx(sum(graph[a][b] for a, b in pairwise(route.cells)), rel=1e-12)
    for budget in (0, 4.01, float("inf")):
        assert board.reach(start, budget) == pytest.approx({c: cost for c, cost in expected.items() if cost <= budget})


def test_the_larger_random_maps_use_both_kinds_of_search(monkeypatch):
    used = set()
    for name in ("_all_at_once", "_one_by_one"):
        method = getattr(Search, name)
        monkeypatch.setattr(Search, name, lambda *args, name=name, method=method: used.add(name) or method(*args))
    test_paths_and_reach_are_cheapest(0)
    assert len(used) == 2


@pytest.mark.parametrize("seed", range(20))
def test_regions_are_what_paths_connect(seed):
    hex_map, roads, period = random_map(seed, 10)
    graph, on_road = plain_graph(hex_map, roads, period), set().union(*roads)
    marks = zip(all_cells(hex_map), hex_map.terrain, hex_map.blocked, strict=True)
    regions = {
        frozenset(dijkstra(graph, c)) for c, kind, blocked in marks if not blocked and (kind < 4 or c in on_road)
    }
    assert Board(hex_map).report.regions == sorted(map(len, regions), reverse=True)


def test_the_report_names_settlements_that_a_strait_cuts_off_until_it_is_bridged():
    layers = flat(10, 4, shape="parallelogram")
    layers = brushes.paint(layers, np.flatnonzero(layers.generated.cells.q == 6), WATER)
    for name, cell in (("Isle", (8, 1)), ("Ash", (0, 0)), ("Birch", (3, 2))):
        layers = brushes.found_settlement(layers, cell, name=name)
    report = Board(layers.edited).report
    assert (report.land_share, report.regions) == (0.9, [24, 12])
    assert report.settlement_groups == [["Ash", "Birch"], ["Isle"]]
    assert describe_report(report)[-1] == ("Cut off from Ash: Isle", True)
    bridged = Board(brushes.lay_road(layers, at(layers, (5, 1), (6, 1), (7, 1))).edited)
    assert (bridged.report.regions, bridged.path((4, 1), (8, 1)).cost) == ([37], 3)


def test_of_equal_paths_the_straight_one_is_taken():
    route = Board(flat(20, 20, shape="parallelogram").edited).path((0, 0), (9, 9))
    assert max(abs(q - r) for q, r in route.cells) == 1


def test_a_budget_of_exactly_the_sum_is_enough():
    hex_map = flat(9, 1).edited
    hex_map = replace(hex_map, types=(TerrainType("t", cost=0.1),) * (GRASS + 1))
    assert list(Board(hex_map).reach((0, 0), 0.3)) == [(0, 0), (1, 0), (2, 0), (3, 0)]


def test_a_step_of_exactly_the_highest_is_allowed():
    layers = flat(30, 1, {"highest_step": 0.1})
    assert Board(brushes.flatten(layers, np.arange(30), np.arange(30) * 0.1).edited).path((0, 0), (29, 0)).cost == 29


def test_wrapping_spans_cells_that_were_left_out():
    hex_map = flat(8, 2, {"wrap": True}).edited
    assert Board(hex_map).path((0, 0), (7, 0)).cost == 1
    kept = np.flatnonzero(hex_map.cells.q < 7)
    holed = LayeredMap.unedited(
        replace(
            hex_map,
            cells=hex_map.cells[kept],
            height=hex_map.height[kept],
            terrain=hex_map.terrain[kept],
            frame=hex_map.bounds,
        )
    )
    assert Board(holed.edited).path((0, 0), (6, 0)).cost == 6


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda board: board.path((0, 0), (50, 0)), r"Cell \(50, 0\) is not on the map"),
        (lambda board: board.path((0, 0), (2**32, 0)), "not on the map"),
        (lambda board: board.path((0.5, 0), (1, 0)), "not on the map"),
        (lambda board: board.sight((1, 0, -1), 2), "pair of whole numbers"),
        (lambda board: board.reach((0, 0), -1), "budget must be between"),
        (lambda board: board.reach((0, 0), float("nan")), "budget must be between"),
        (lambda board: board.sight((0, 0), -1), "radius must be between"),
        (lambda board: board.with_rules(wrap=True).path((0, 0), (1, 0)), "even number of columns, and this has 9"),
        (lambda board: board.with_rules(road_cost=-1), "road_cost cannot be -1: .* ever cheaper"),
        (lambda board: Rules(climb_cost=-0.5), "ever cheaper"),
        (lambda board: TerrainType("t", cost=-2), "ever cheaper"),
    ],
)
def test_bad_questions_are_refused_with_the_reason(ask, message):
    with pytest.raises(TerrainError, match=message):
        ask(Board(flat(orientation="flat").edited))
