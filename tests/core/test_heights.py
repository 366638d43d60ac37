from math import sqrt

import numpy as np
import pytest
from support.pictures import hills, picture

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.generate.pipeline import generate_map
from hex_terrain_addon.heightmaps.field import HeightField
from hex_terrain_addon.heightmaps.voids import fill_voids
from hex_terrain_addon.settings.terrain_settings import Settings

STYLES = pytest.mark.parametrize("style", ["columns", "smooth"])


def generate(shades, **values):
    return generate_map(Settings(**{"height": 1.0, "style": "columns", **values}), picture(shades))


def centres(hex_map):
    return hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r)


def pixels_by_cell(shades, hex_map, split):
    """Each cell's share of the stretched picture, with every pixel cut into split by split pieces."""
    pieces = np.kron(shades[::-1], np.ones((split, split)))
    box = hex_map.bounds
    y, x = np.indices(pieces.shape) + 0.5
    x, y = box.west + x / pieces.shape[1] * box.width, box.south + y / pieces.shape[0] * box.depth
    owner = hex_map.cells.index_of(*hex_map.layout.to_cell(x, y))
    return [pieces[owner == cell] for cell in range(len(hex_map.cells))]


@pytest.mark.parametrize("orientation", ["pointy", "flat"])
@pytest.mark.parametrize(("size", "split", "tolerance"), [((150, 131), 4, 0.003), ((24, 20), 24, 0.02)])
def test_a_cell_averages_the_pixels_it_covers(orientation, size, split, tolerance):
    noise = np.random.default_rng(0).random(size)
    hex_map = generate(noise, columns=7, rows=6, orientation=orientation, fit="stretch")
    assert hex_map.height == pytest.approx(
        [each.mean() for each in pixels_by_cell(noise, hex_map, split)], abs=tolerance
    )


@pytest.mark.parametrize("orientation", ["pointy", "flat"])
@pytest.mark.parametrize(("sampling", "pick"), [("highest", np.max), ("lowest", np.min)])
def test_highest_and_lowest(orientation, sampling, pick):
    noise = np.random.default_rng(0).random((58, 62))
    hex_map = generate(noise, columns=7, rows=6, orientation=orientation, fit="stretch", sampling=sampling)
    assert hex_map.height == pytest.approx([pick(each) for each in pixels_by_cell(noise, hex_map, 1)], abs=1e-5)


def test_smooth_highest_keeps_a_one_pixel_peak_that_the_average_loses():
    shades = np.zeros((600, 600))
    shades[200, 317] = 1
    assert generate(shades, columns=5, style="smooth", sampling="highest").relief.heights.max() == 1
    assert generate(shades, columns=5, style="smooth").relief.heights.max() < 0.01


@STYLES
def test_a_large_picture_does_not_alias(style):
    stripes = np.tile(np.arange(1001) % 2, (1001, 1))
    # A Smooth vertex covers 15 stripes here, so one left over is worth a thirtieth.
    assert generate(stripes, columns=9, style=style).height == pytest.approx(0.5, abs=1 / 30)


@STYLES
@pytest.mark.parametrize("sampling", ["average", "highest"])
def test_a_small_picture_has_no_stairs(style, sampling):
    hex_map = generate(np.tile(np.arange(4) / 3, (4, 1)), columns=60, style=style, sampling=sampling, fit="stretch")
    pixel = (centres(hex_map)[0] - hex_map.bounds.west) / hex_map.bounds.width * 4 - 0.5
    assert hex_map.height == pytest.approx(np.clip(pixel / 3, 0, 1), abs=1e-3)


@STYLES
@pytest.mark.parametrize("orientation", ["pointy", "flat"])
def test_north_is_up_and_east_is_right(style, orientation):
    shades = np.kron([[1.0, 0.75], [0.25, 0.0]], np.ones((50, 80)))
    hex_map = generate(shades, columns=20, style=style, orientation=orientation)
    x, y = centres(hex_map)
    clear = (abs(x) > 2) & (abs(y) > 2)
    assert hex_map.height[clear] == pytest.approx((0.75 * (y > 0) + 0.25 * (x < 0))[clear], abs=1e-5)


@STYLES
@pytest.mark.parametrize("rows", [None, 8, 70])
def test_a_circle_stays_round_whatever_the_rows(style, rows):
    y, x = np.indices((400, 640)) + 0.5
    hex_map = generate(np.hypot(x - 320, y - 200) / 400, columns=30, rows=rows, style=style)
    box = hex_map.bounds
    radius = np.hypot(*centres(hex_map))
    expected = radius * min(640 / box.width, 400 / box.depth) / 400
    assert hex_map.height[radius > 4] == pytest.approx(expected[radius > 4], abs=0.003)
    if rows is None:
        assert box.width / box.depth == pytest.approx(1.6, abs=0.04)


@STYLES
@pytest.mark.parametrize("size", [(1, 1), (1, 7), (9, 1), (300, 300)])
def test_one_shade_is_a_level_plain_and_sixteen_bits_apart_are_apart(style, size):
    lower, higher = (generate(np.full(size, value / 65535), columns=6, style=style) for value in (32768, 32769))
    assert set(lower.height.tolist()) == {np.float32(32768 / 65535).item()}
    assert set(higher.height.tolist()) == {np.float32(32769 / 65535).item()}
    assert {lower.types[index].name for index in lower.terrain} == {"grass"}


def test_elevations_span_the_height_with_the_sea_at_zero_metres():
    metres = HeightField(np.kron([[-1000, 3000]], np.ones((40, 40))).astype(np.float32), None)
    hex_map = generate_map(Settings(height=8, columns=10), metres)
    assert (hex_map.height.min(), hex_map.height.max(), hex_map.sea_level) == (0, 8, 2)
    pinned = generate_map(Settings(height=8, columns=10, range=(-5000, 11000)), metres)
    assert (pinned.height.min(), pinned.height.max(), pinned.sea_level) == pytest.approx((2, 4, 2.5), abs=1e-4)


def test_voids_fill_within_the_known_range_and_leave_the_rest():
    values = (hills(37, 50) + 5).astype(np.float32)
    values[5:30, :21] = np.nan
    filled = fill_voids(values)
    assert np.array_equal(filled[~np.isnan(values)], values[~np.isnan(values)])
    assert (filled.min(), filled.max()) == (np.nanmin(values), np.nanmax(values))
    with pytest.raises(TerrainError, match="no heights"):
        generate(np.full((4, 4), np.nan))


def test_types_follow_height_and_slope():
    ramp = np.tile(np.linspace(0, 1, 200), (20, 1))
    gentle = generate(ramp, columns=60, height=5.0)
    order = np.argsort(centres(gentle)[0], kind="stable")
    names = list(dict.fromkeys(gentle.types[index].name for index in gentle.terrain[order]))
    assert names == ["deep water", "water", "sand", "grass", "forest", "rock", "snow"]
    assert np.array_equal(gentle.terrain < 2, gentle.height <= gentle.sea_level)


@pytest.mark.parametrize(("degrees", "has_forest"), [(35, True), (41, False)])
def test_at_true_scale_rock_starts_at_the_rock_slope(degrees, has_forest):
    metres = np.tile(np.arange(200) * np.tan(np.radians(degrees)) * 10, (20, 1)).astype(np.float32)
    settings = Settings(columns=60, exaggeration=1, pixel_size=10, tree_line=0.46, snow_line=0.6)
    slope = generate_map(settings, HeightField(metres + 100, None))
    assert ("forest" in {slope.types[index].name for index in slope.terrain}) == has_forest


@pytest.mark.parametrize(
    "size", [{"height": 0.3}, {"height": 900, "map_width": 5000}, {"cell_size": 7, "stretch_x": 3}]
)
def test_height_and_size_change_no_type_or_water(size):
    usual, sized = (generate(hills(), columns=30, rivers=True, biomes=True, **each) for each in ({}, size))
    assert usual.has_rivers and len(set(usual.terrain)) > 5
    assert all(np.array_equal(getattr(usual, each), getattr(sized, each)) for each in ("terrain", "rivers", "is_wet"))
    assert sized.height / sized.full_height == pytest.approx(usual.height / usual.full_height, abs=1e-6)


def test_sizes_and_origins():
    def flat(**values):
        return generate_map(Settings(columns=5, rows=4, **values), None)

    assert np.diff(centres(flat(cell_size=2))[0][:2]) == pytest.approx(2 * sqrt(3))
    assert np.diff(centres(flat(cell_size=2, measure="edge"))[0][:2]) == pytest.approx(4)
    assert flat(map_width=50, stretch_x=3, orientation="flat").bounds.width == pytest.approx(50)
    assert flat(stretch_x=2, stretch_y=3).bounds == pytest.approx(np.multiply(flat().bounds, (2, 3, 2, 3)))
    assert flat().bounds.center == pytest.approx((0, 0))
    assert flat(origin="cell").layout.to_world(0, 0) == (0, 0)
    assert not flat().height.any()


def test_a_leaning_strip_takes_bounded_memory():
    assert generate(hills(), shape="parallelogram", columns=1, rows=10_000, style="smooth").relief.heights.size < 17e6
