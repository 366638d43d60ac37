"""Each quick way gives what a slow, obvious one does."""

import time

import numpy as np
import png
import pytest
import tifffile
from support.maps import flat, hilly

from hex_terrain_addon.base.threads import meanwhile
from hex_terrain_addon.export.formats.png import as_png
from hex_terrain_addon.export.formats.tiff import write_tiff
from hex_terrain_addon.export.pixel_blocks import CellRuns, Columns
from hex_terrain_addon.export.pixel_cells import cells_under
from hex_terrain_addon.grid.layout import Layout
from hex_terrain_addon.map import brushes
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.look.pixels import Pixels, noise
from hex_terrain_addon.meshing.styles.smooth import nets
from hex_terrain_addon.meshing.thinning.surface import TriangleSurface
from hex_terrain_addon.meshing.tiles import Tiles
from hex_terrain_addon.settings.terrain_settings import Settings


@pytest.mark.parametrize("orientation", ["pointy", "flat"])
def test_the_cell_under_a_pixel_is_the_one_that_its_place_rounds_to(orientation):
    layout = Layout(orientation, cell_size=1.3, stretch_x=0.7, stretch_y=1.9, origin_x=-4.2, origin_y=3.1)
    rng = np.random.default_rng(1)
    x, y = rng.uniform(-30, 30, (1, 300)), rng.uniform(-30, 30, (200, 1))
    q, r = layout.to_cell(*np.broadcast_arrays(x, y))
    assert np.array_equal(cells_under(layout, lambda q, r: 1000 * q + r, x, y), 1000 * q + r)


def test_a_png_of_several_bands_is_read_back_by_another_reader():
    pixels = np.random.default_rng(2).integers(0, 4, (900, 800, 3), np.uint8).cumsum(axis=0, dtype=np.uint8)
    _, _, rows, _ = png.Reader(bytes=as_png(pixels)).read()
    assert np.array_equal(np.array(list(rows)).reshape(900, 800, 3), pixels[::-1])


def test_a_bare_tiff_is_read_back_by_another_reader(tmp_path):
    pixels = np.random.default_rng(3).integers(0, 256, (7, 5, 3), np.uint8)
    write_tiff(pixels, tmp_path / "a.tif")
    assert np.array_equal(tifffile.imread(tmp_path / "a.tif"), pixels[::-1])


@pytest.mark.parametrize("seed", range(5))
def test_spans_and_runs_of_pixels_give_what_indexing_does(seed):
    rng = np.random.default_rng(seed)
    cell = rng.integers(0, 3, (4, 30))
    is_chosen = rng.random(30) < 0.6
    columns = Columns.where(is_chosen)
    of_cells = rng.random(3).astype(np.float32)
    values = CellRuns.of(columns.cut_from(cell)).pixels(of_cells).array
    pasted = np.zeros(cell.shape)
    columns.paste_into(pasted, values)
    assert np.array_equal(pasted, of_cells[cell] * is_chosen)


def test_work_that_is_given_up_does_not_start_on_its_other_items():
    done = []

    def work(item):
        time.sleep(0.01)
        done.append(item)

    def steps():
        with meanwhile(work, range(1000)) as running:
            yield running[0].result()

    started = steps()
    next(started)
    started.close()
    assert 0 < len(done) < 1000


def test_the_baked_noise_is_smooth_where_it_repeats_and_zero_on_its_lattice():
    along = np.arange(0, 40, 1 / 32, np.float32)
    values = noise(Pixels(along[None]), Pixels(along[:, None]), 0).array
    assert np.abs(values[::32, ::32]).max() < 1e-6
    assert 0.1 < values.std() < 0.25
    assert max(np.abs(np.diff(values, axis=axis)).max() for axis in (0, 1)) < 0.06


def test_a_kept_net_gives_the_mesh_that_a_new_one_does(monkeypatch):
    layers = hilly()
    lifted = brushes.lift(layers, np.arange(30, 36), 2.5).edited
    settings = Settings().for_mesh

    def arrays(hex_map, **values):
        data = build_mesh(hex_map, Settings(**values).for_mesh).data
        return data.positions, data.corner_vertices()

    cases = [(lifted, {}), (lifted, {"gap": 0.1}), (hilly(cell_size=2).edited, {}), (hilly(rows=9).edited, {})]
    fresh = [arrays(hex_map, **values) for hex_map, values in cases]
    monkeypatch.setattr(nets, "_POINTS_WORTH_KEEPING", range(10**9))
    for (hex_map, values), expected in zip(cases, fresh, strict=True):
        build_mesh(layers.edited, settings)
        assert all(map(np.array_equal, arrays(hex_map, **values), expected))


@pytest.mark.parametrize("size", [0.05, 0.5, 4])
def test_the_highest_triangle_over_a_point_is_found_whatever_their_size(size):
    rng = np.random.default_rng(3)
    turns = rng.uniform(0, 7, (60, 1)) + np.array((0, 2.1, 4.2))
    corners = rng.uniform(-8, 8, (60, 1, 2)) * size + size * np.stack((np.cos(turns), np.sin(turns)), axis=-1)
    heights = rng.random((60, 3))
    places = rng.uniform(-8, 8, (2000, 2)) * size

    expected = np.full(len(places), np.nan)
    for triangle, z in zip(corners, heights, strict=True):
        shares = np.linalg.solve(np.vstack((triangle.T, np.ones(3))), np.vstack((places.T, np.ones(len(places)))))
        expected = np.fmax(expected, np.where((shares >= 0).all(axis=0), z @ shares, np.nan))

    hex_map = flat().generated
    points = np.column_stack((corners.reshape(-1, 2), heights.ravel()))
    tiles = Tiles(hex_map.layout, hex_map.cells)
    surface = TriangleSurface(
        tiles, hex_map.height[None], 0, None, 0, points=points, triangles=np.arange(180).reshape(-1, 3).T
    )
    assert 200 < np.isfinite(expected).sum() < 1800
    assert np.allclose(surface.over_triangles(*places.T), expected, equal_nan=True)
