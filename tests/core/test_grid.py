from itertools import product
from math import cos, pi, sin, sqrt

import numpy as np
import pytest

from hex_terrain_addon.grid import coordinates as hexes
from hex_terrain_addon.grid.cells import NO_CELL, Cells
from hex_terrain_addon.grid.layout import Layout
from hex_terrain_addon.grid.shapes import count_cells, make_cells

SYSTEMS = list(product(("pointy", "flat"), ("odd", "even")))


def random_cells(count=2000, reach=500, seed=1):
    return np.random.default_rng(seed).integers(-reach, reach, (2, count))


def pairs(q, r):
    return list(zip(q.tolist(), r.tolist(), strict=True))


def test_cube_coordinates_add_up_to_zero():
    q, r = random_cells()
    assert not sum(hexes.axial_to_cube(q, r)).any()


@pytest.mark.parametrize(("orientation", "offset"), SYSTEMS)
def test_offsets_round_trip_and_shift_the_named_lines(orientation, offset):
    col, row = random_cells()
    q, r = hexes.offset_to_axial(col, row, orientation, offset)
    assert np.array_equal(hexes.axial_to_offset(q, r, orientation, offset), (col, row))

    x, y = Layout(orientation, offset).to_world(q, r)
    along, line, across, place = (x, row, y, col) if orientation == "pointy" else (y, col, x, row)
    # Cell (0, 0) is the origin, so when even lines shift forward the odd ones lie half a cell back.
    shift = (line % 2) * (0.5 if offset == "odd" else -0.5)
    assert np.allclose(along, sqrt(3) * (place + shift))
    assert np.allclose(across, 1.5 * line)


@pytest.mark.parametrize("orientation", ["pointy", "flat"])
def test_world_round_trip(orientation):
    layout = Layout(orientation, "odd", 2.5, 1.3, 0.7, -11.0, 4.0)
    q, r = random_cells()
    assert np.array_equal(layout.to_cell(*layout.to_world(q, r)), (q, r))
    assert np.allclose(layout.to_fractional(*layout.to_world(q, r)), (q, r))


@pytest.mark.parametrize("orientation", ["pointy", "flat"])
def test_a_point_belongs_to_the_nearest_centre(orientation):
    layout = Layout(orientation)
    x, y = np.random.default_rng(2).uniform(-8, 8, (2, 3000))
    q, r = hexes.cells_in_range(0, 0, 12)
    centre_x, centre_y = layout.to_world(q, r)
    nearest = np.hypot(x[:, None] - centre_x, y[:, None] - centre_y).argmin(axis=1)
    assert np.array_equal(layout.to_cell(x, y), (q[nearest], r[nearest]))


@pytest.mark.parametrize(("orientation", "first_corner"), [("pointy", -30), ("flat", 0)])
def test_corners_and_directions_run_counter_clockwise(orientation, first_corner):
    layout = Layout(orientation)
    angles = [(first_corner + 60 * corner) * pi / 180 for corner in range(6)]
    corners = np.transpose(layout.lattice_to_world(*layout.corner_lattice))
    assert np.allclose(corners, [(cos(angle), sin(angle)) for angle in angles])
    assert np.allclose(np.transpose(layout.to_world(*hexes.neighbours(0, 0))), corners + np.roll(corners, -1, axis=0))


def test_distance_range_and_ring_agree_with_a_flood_fill():
    start = (-7, 3)
    seen, frontier = {start}, {start}
    for radius in range(7):
        assert sorted(pairs(*hexes.ring(*start, radius))) == sorted(frontier)
        assert sorted(pairs(*hexes.cells_in_range(*start, radius))) == sorted(seen)
        assert (hexes.distance(*start, *np.transpose(list(frontier))) == radius).all()
        frontier = {each for cell in frontier for each in pairs(*hexes.neighbours(*cell))} - seen
        seen |= frontier


def test_lines_are_unbroken_straight_and_the_same_both_ways():
    start, end = random_cells(300, 20, seed=3), random_cells(300, 20, seed=4)
    lines = np.stack(hexes.line(*start, *end), axis=-1)
    for a, b, padded in zip(start.T, end.T, lines, strict=True):
        length = hexes.distance(*a, *b)
        cells = padded[: length + 1]
        assert (cells[0] == a).all()
        assert (padded[length:] == b).all()
        assert (hexes.distance(*cells[1:].T, *cells[:-1].T) == 1).all()
        assert np.array_equal(np.transpose(hexes.line(*b, *a))[::-1], cells)
        assert np.abs(cells - np.linspace(a, b, length + 1)).max() <= 2 / 3 + 1e-6


def test_lookup_and_neighbours_match_a_dictionary():
    q, r = np.unique(random_cells(400, 14), axis=1).astype(np.int32)
    cells = Cells(q, r * 2 - (r % 3 == 0))  # with holes and empty rows
    index = {cell: number for number, cell in enumerate(pairs(cells.q, cells.r))}
    asked = hexes.cells_in_range(0, 0, 60)
    assert cells.index_of(*asked).tolist() == [index.get(cell, NO_CELL) for cell in pairs(*asked)]
    assert cells.neighbours.T.tolist() == [
        [index.get(each, NO_CELL) for each in pairs(*hexes.neighbours(*cell))] for cell in index
    ]


@pytest.mark.parametrize(("orientation", "offset"), SYSTEMS)
@pytest.mark.parametrize(
    ("shape", "count"), [("rectangle", 20), ("parallelogram", 20), ("triangle", 15), ("hexagon", 37)]
)
def test_shapes(shape, count, orientation, offset):
    cells = make_cells(shape, 5, 4, 3, Layout(orientation, offset))
    assert len(set(pairs(cells.q, cells.r))) == len(cells) == count_cells(shape, 5, 4, 3) == count
    if shape == "rectangle":
        assert set(pairs(*hexes.axial_to_offset(cells.q, cells.r, orientation, offset))) == set(
            product(range(5), range(4))
        )
