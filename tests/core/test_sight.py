from dataclasses import replace

import numpy as np
import pytest
from support.maps import all_cells, at, flat

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.grid.coordinates import cube_round, distance, ring
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.terrain_types import FOREST, GRASS, WATER
from hex_terrain_addon.tactics import fog
from hex_terrain_addon.tactics.board import Board


def rough(seed, **rules):
    rng = np.random.default_rng(seed)
    eye = rng.choice([0, 0.1, 1])
    rules |= {"eye_height": eye, "cover_height": [None, eye + 0.05][seed % 2]}
    hex_map = flat(10, 9, rules, orientation=["pointy", "flat"][seed // 2 % 2]).edited
    # Whole heights make many lines graze a top exactly.
    height = rng.integers(3, size=90) * 0.1 if seed % 3 else rng.random(90) * 3
    terrain = np.where(rng.random(90) < 0.12, FOREST, GRASS).astype(np.int32)
    return replace(hex_map, height=height.astype(np.float32), terrain=terrain)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("wrap", "radius"), [(False, 12), (True, 7), (False, 150), (True, 150)])
def test_sight_is_symmetric(seed, wrap, radius):
    board = Board(rough(seed, wrap=wrap))
    pairs = {(cell, seen) for cell in all_cells(board.map) for seen in board.sight(cell, radius)}
    assert pairs == {(seen, cell) for cell, seen in pairs}
    assert 90 * 6 < len(pairs) < 90 * 90


@pytest.mark.parametrize("seed", [0, 3, 6, 9])
def test_against_lines_walked_one_at_a_time(seed):
    hex_map = rough(seed)
    cells, rules = all_cells(hex_map), hex_map.rules
    ground = dict(zip(cells, hex_map.height.tolist(), strict=True))
    cover = 1e9 if rules.cover_height is None else rules.cover_height
    top = {cell: ground[cell] + cover * (kind == FOREST) for cell, kind in zip(cells, hex_map.terrain, strict=True)}

    def is_clear(a, b, nudge):
        for t in np.linspace(0, 1, distance(*a, *b) + 1)[1:-1]:
            q, r = cube_round(a[0] + (b[0] - a[0]) * t + 2 * nudge, a[1] + (b[1] - a[1]) * t - 3 * nudge)
            if top.get((int(q), int(r)), -9) > ground[a] + (ground[b] - ground[a]) * t + rules.eye_height:
                return False
        return True

    for start in cells[::17]:
        expected = [
            c for c in cells if distance(*start, *c) <= 6 and (is_clear(start, c, 1e-6) or is_clear(start, c, -1e-6))
        ]
        assert Board(hex_map).sight(start, 6) == expected


@pytest.mark.parametrize("eye_height", [0, 0.1, 1])
@pytest.mark.parametrize("radius", [0, 1, 7, 400])
def test_flat_open_ground_shows_exactly_the_range(eye_height, radius):
    layers = flat(21, 21, {"eye_height": eye_height})
    hex_map = brushes.flatten(layers, np.arange(441), 0.3).edited
    for start in ((0, 0), (5, 10), (20, 1)):
        assert Board(hex_map).sight(start, radius) == [c for c in all_cells(hex_map) if distance(*start, *c) <= radius]


def test_a_ring_of_forest_is_seen_and_hides_all_beyond_it_unless_one_looks_over():
    layers = flat(shape="hexagon", radius=8)
    layers = brushes.paint(layers, layers.generated.cells.index_of(*ring(0, 0, 3)), FOREST)
    assert len(Board(layers.edited).sight((0, 0), 8)) == 37
    tower = Board(brushes.lift(layers, at(layers, (0, 0)), 50).edited)
    assert len(tower.sight((0, 0), 8)) == 37
    assert len(tower.with_rules(cover_height=2).sight((0, 0), 8)) == 217


def test_a_ridge_hides_from_low_eyes_only():
    layers = flat(5, 1)
    board = Board(brushes.lift(layers, at(layers, (2, 0)), 1.5).edited)
    assert [len(board.with_rules(eye_height=eye).sight((0, 0), 9)) for eye in (1, 1.5)] == [3, 5]


def test_a_boat_sees_from_the_surface():
    hex_map = flat(5, 1).edited
    deep = replace(hex_map, terrain=np.full(5, WATER), height=np.float32([-9, -1, -9, -1, -9]), sea_level=0.0)
    assert len(Board(deep).sight((0, 0), 9)) == 5


def test_sight_that_would_take_minutes_is_refused():
    with pytest.raises(TerrainError, match="lower the radius"):
        Board(flat(500, 500).edited).sight((0, 0), 2000)


def test_fog_remembers_where_observers_have_been():
    layers = flat(14, 1)
    sight = Board(layers.edited).lines_of_sight
    layers = fog.with_observer(layers, sight, [(1, 0)], 1)
    layers = fog.with_observer(layers, sight, [(1, 0), (2, 0), (3, 0), (4, 0)], 1)
    layers = fog.with_observer(layers, sight, [(11, 0)], 2)

    def states(layers):
        return "".join("VE."[state] for state in fog.fog_states(layers.fog, sight))

    assert states(layers) == "EEEVVV...VVVVV"
    assert states(fog.without_observer(layers, (11, 0))) == "EEEVVV...EEEEE"
    assert states(fog.unexplored(layers)) == "...VVV...VVVVV"
