from itertools import product

import numpy as np
import pytest
from support.meshes import area_vectors, build, heights_under, open_edges, triangles_of
from support.pictures import hills, picture

from hex_terrain_addon.grid.cells import Cells
from hex_terrain_addon.grid.layout import Layout
from hex_terrain_addon.map.hex_map import HexMap
from hex_terrain_addon.map.terrain_types import DEFAULT_TYPES
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.meshing.uvs import border_edges, grid_coordinates
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES
from hex_terrain_addon.settings.terrain_settings import Settings

GROUND = Part.FLAT, Part.WALL


def mesh_of(cells, heights, **values):
    q, r = np.array(cells, np.int32).T
    hex_map = HexMap(Layout(), Cells(q, r), np.float32(heights), np.zeros(len(q), np.int32), DEFAULT_TYPES, -9)
    return build_mesh(hex_map, Settings(style="terraced", **values)).data


@pytest.mark.parametrize("values", [{}, {"irregularity": 1}, {"joins": "slopes"}])
def test_no_crack_at_any_corner_of_three_cells(values):
    """Every mix of level, slope, one step, two steps and cliff."""
    for heights in product((1, 1.1, 1.3, 1.7, 2.4, 6), repeat=3):
        data = mesh_of([(0, 0), (1, 0), (0, 1)], heights, **values)
        triangles = triangles_of(data)
        assert (data.positions[np.array(open_edges(triangles)), 2] < 0).all(), heights  # only the foot of the walls
        assert area_vectors(data.positions, triangles)[:, 2].min() >= 0


@pytest.mark.parametrize(
    ("rise", "values", "treads", "steepest"),
    [
        (0.1, {}, 0, 15),
        (0.3, {}, 1, 65),
        (0.8, {}, 2, 80),
        (0.8, {"joins": "slopes"}, 0, 60),
        (0.8, {"cliff_height": 0.5}, 0, 80),
        (5, {}, 0, 90),
    ],
)
def test_what_joins_two_tops(rise, values, treads, steepest):
    data, x = mesh_of([(0, 0), (1, 0)], (1, 1 + rise), **values), np.linspace(0, 3**0.5, 400)
    z = heights_under(data.positions, triangles_of(data, GROUND), np.column_stack((x, 0 * x)))
    slopes = np.degrees(np.arctan(np.diff(z) / np.diff(x)))
    assert z[:130] == pytest.approx(1) and z[-130:] == pytest.approx(1 + rise)
    assert len(np.unique(z[:-1][np.abs(slopes) < 0.1].round(4))) == 2 + treads
    assert steepest - 10 < slopes.max() < steepest
    cliffs = area_vectors(data.positions, triangles_of(data, [Part.WALL]))[:, 2].max() > 0
    assert cliffs == (rise > values.get("cliff_height", 0.9))


def test_irregularity_moves_corners_and_their_outlines_but_no_centre():
    regular, irregular = (build(None, style="terraced", shape="hexagon", radius=2, irregularity=n)[1] for n in (0, 1))
    moved = np.linalg.norm(regular.data.positions - irregular.data.positions, axis=1)
    assert 0.05 < moved.mean() < moved.max() < 0.25
    grid = grid_coordinates(irregular.data, irregular.tiles)
    assert grid == pytest.approx(grid_coordinates(regular.data, regular.tiles), abs=1e-5)
    tops = irregular.data.faces[0].vertices
    assert len(border_edges(grid, np.stack((tops, np.roll(tops, 1, axis=1)), axis=-1).reshape(-1, 2))) == 6 * 19


@pytest.mark.parametrize("values", [{}, {"solid": True, "height_step": 0.5}, {"irregularity": 0.7, "gap": 0.1}])
def test_presets_reach_their_share(values):
    for name, share in PRESET_SHARES.items():
        stats = build(picture(hills()), style="terraced", columns=32, resolution=name, **values)[1].stats
        assert stats.triangles / stats.full_triangles == pytest.approx(share, rel=0.15)
