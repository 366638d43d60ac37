from dataclasses import replace
from functools import cache
from math import sqrt

import numpy as np
import pytest
from sample_island import island
from support.maps import flat, hilly
from support.meshes import area_vectors, build, heights_under, open_edges, triangles_of
from support.pictures import REAL_FILES, hills, load_png, needs_real_files, picture

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.export.surface_probe import SurfaceProbe
from hex_terrain_addon.grid.cells import NO_CELL
from hex_terrain_addon.map import brushes
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.demands import Demands
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES
from hex_terrain_addon.settings.terrain_settings import Settings

HILLS = picture(hills(256, 256))
THINNED = list(PRESET_SHARES)[1:]
SHAPES = [
    {"columns": 32, "rows": 32},
    {"columns": 100, "rows": 10, "orientation": "flat"},
    {"shape": "hexagon", "radius": 18},
    {"shape": "triangle", "columns": 45},
    {"shape": "parallelogram", "columns": 40, "rows": 25},
]


def shares(**values):
    full = build(HILLS, **values)[1].data.triangles
    built = {name: build(HILLS, resolution=name, **values)[1] for name in THINNED}
    assert {each.stats.full_triangles for each in built.values()} == {full}
    return [each.data.triangles / full / PRESET_SHARES[name] for name, each in built.items()], built


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "values", [{}, {"water": False}, {"sea_level": 0.9}, {"solid": True}, {"detail": 5}, {"detail": 8}, {"gap": 0.1}]
)
def test_smooth_presets_are_within_two_percent(shape, values):
    reached, _ = shares(**shape, **values)
    assert reached == pytest.approx([1] * 4, rel=0.02)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "values",
    [
        {"style": "columns"},
        {"style": "columns", "height_step": 1.0},
        {"style": "terraced", "irregularity": 0.6, "height_step": 0.4},
        {"style": "terraced", "solid": True},
        {"style": "columns", "gap": 0.1, "bevel": 0.1},
        {"detail": 2},
        {"detail": 3},
    ],
)
def test_other_presets_are_within_five_percent(shape, values):
    reached = shares(**shape, **values)[0]
    if shape.get("rows") == 10:  # the outline of such a strip can take all of a sixteenth
        assert 0.95 < reached.pop() < 1.15
    assert reached == pytest.approx([1] * len(reached), rel=0.05)


@pytest.mark.parametrize("detail", [1, 2, 3, 4, 6, 8])
def test_full_has_six_times_detail_squared_triangles_a_cell(detail):
    _, built = build(HILLS, columns=6, rows=5, detail=detail, water=False)
    # Points come in pairs of triangles, so a detail that is no power of two may end one short.
    assert len(triangles_of(built.data, [Part.SURFACE])) == pytest.approx(
        30 * 6 * detail**2, abs=1 if detail in (3, 6) else 0
    )


@pytest.mark.parametrize("detail", [4, 6, 8])
@pytest.mark.parametrize("resolution", PRESET_SHARES)
def test_smooth_keeps_cell_borders_and_has_no_cracks(resolution, detail):
    hex_map, built = build(HILLS, columns=13, rows=11, detail=detail, resolution=resolution)
    positions, surface = built.data.positions, built.data.faces[0]
    areas = area_vectors(positions, surface.vertices)[:, 2]
    assert np.bincount(surface.tiles, areas) == pytest.approx(1.5 * sqrt(3), rel=1e-4)
    corners = positions[surface.vertices][..., :2]
    just_inside = corners + 0.01 * (corners.mean(axis=1, keepdims=True) - corners)
    cell = hex_map.cells.index_of(*hex_map.layout.to_cell(just_inside[..., 0], just_inside[..., 1]))
    assert (cell == surface.tiles[:, None]).all()

    start, end = positions[np.transpose(open_edges(surface.vertices)), :2]
    assert np.linalg.norm(end - start, axis=1).sum() == pytest.approx(
        (hex_map.cells.neighbours == NO_CELL).sum(), rel=1e-5
    )


@pytest.mark.parametrize(("detail", "resolution"), [(8, "quarter"), (6, "eighth"), (4, "sixteenth")])
def test_the_reported_error_is_the_real_one(detail, resolution):
    values = {"columns": 3, "rows": 3, "detail": detail, "sea_level": 0.3}
    full, thin = (build(HILLS, resolution=name, **values)[1] for name in ("full", resolution))
    points = full.data.positions[np.unique(full.data.faces[0].vertices)]
    ground = heights_under(thin.data.positions, triangles_of(thin.data, (Part.SURFACE,)), points[:, :2])
    assert thin.stats.height_error == pytest.approx(np.abs(ground - points[:, 2]).max(), abs=1e-3)


@pytest.mark.parametrize(
    "name", ["", *(pytest.param(name, marks=needs_real_files) for name in ("panda16.png", "britain8.png"))]
)
@pytest.mark.parametrize(("resolution", "step"), [("quarter", 2), ("sixteenth", 4)])
def test_the_error_is_at_most_half_that_of_even_thinning(name, resolution, step):
    field = picture(load_png(REAL_FILES / name) if name else island(512))
    values = {"columns": 20, "rows": 23, "detail": 8, "water": False}
    hex_map, full = build(field, **values)
    # Even thinning keeps every `step`th point of the triangular lattice and interpolates between them.
    x, y, z = full.data.positions.astype(np.float64).T
    q, r = hex_map.layout.to_fractional(x, y)
    lattice = np.rint(8 * np.array([q - r, q + 2 * r])).astype(int)
    height = dict(zip(map(tuple, lattice.T.tolist()), z, strict=True))
    worst = 0
    for (a, b), exact in height.items():
        (a0, da), (b0, db) = divmod(a, step), divmod(b, step)
        shares = {(1, 0): da, (0, 1): db, (0, 0): step - da - db}
        if da + db > step:
            shares = {(1, 0): step - db, (0, 1): step - da, (1, 1): da + db - step}
        even = sum(share * height[(a0 + i) * step, (b0 + j) * step] for (i, j), share in shares.items() if share)
        worst = max(worst, abs(even / step - exact))
    assert build(field, resolution=resolution, **values)[1].stats.height_error <= worst / 2


@pytest.mark.parametrize("style", ["smooth", "columns"])
@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("budget", [1200, 3001, 9000])
def test_a_face_budget_is_never_passed_and_mostly_spent(style, solid, budget):
    assert (
        0.97 * budget
        <= build(HILLS, columns=32, style=style, solid=solid, face_budget=budget)[1].data.triangles
        <= budget
    )


def test_budgets_beyond_either_end():
    stats = build(HILLS, columns=5, face_budget=10**6)[1].stats
    assert stats.triangles == stats.full_triangles
    with pytest.raises(TerrainError, match="budget of 2 is too small"):
        build(HILLS, columns=5, face_budget=2)


@cache
def world():
    return hilly(columns=34, rows=32, rivers=True, river_share=0.02, lake_depth=0.03, sea_level=0.35, height=7).edited


def ground_at_centres(hex_map, data, parts=(Part.SURFACE, Part.FLAT)):
    probe = SurfaceProbe(hex_map, np.eye(4))
    probe.add(data.positions, triangles_of(data, parts))
    return probe.heights


@pytest.mark.parametrize("resolution", THINNED)
@pytest.mark.parametrize("values", [{"style": "columns"}, {"style": "terraced"}, {"detail": 1}, {"detail": 2}, {}])
def test_a_preset_keeps_the_outline_the_cells_and_the_coasts(values, resolution):
    hex_map, built = world(), build_mesh(world(), Settings(resolution=resolution, **values))
    data, z = built.data, ground_at_centres(world(), built.data)
    areas = area_vectors(data.positions, triangles_of(data, (Part.SURFACE, Part.FLAT)))[:, 2]
    assert areas.min() > 0 and areas.sum() == pytest.approx(len(z) * 1.5 * sqrt(3), rel=1e-5)
    assert hex_map.has_lakes and ((ground_at_centres(hex_map, data, [Part.WATER]) >= z) == hex_map.is_wet).all()
    misses = np.abs(z - hex_map.height)[~hex_map.is_wet]
    assert misses.max() <= built.stats.height_error + 1e-4
    is_promised = resolution == "half" or (resolution == "quarter" and values != {"detail": 1})
    assert not is_promised or np.mean(misses <= 0.15) >= 0.95
    for block in (each for each in data.faces if each.part in (Part.SURFACE, Part.FLAT)):
        wet = hex_map.is_water[block.tiles]
        assert (data.positions[block.vertices[wet], 2] <= hex_map.water_level[block.tiles[wet], None] + 1e-5).all()


@pytest.mark.parametrize(("style", "resolution"), [("columns", "half"), ("columns", "quarter"), ("terraced", "eighth")])
def test_the_highest_walls_stay_longest(style, resolution):
    layers = hilly(columns=40, rows=40, height=3)
    mesa = layers.generated.cells.around((10, 20), 2)[0]
    hex_map = brushes.flatten(layers, mesa, 8.0).edited
    data = build_mesh(hex_map, Settings(style=style, resolution=resolution, water=False)).data
    walls = triangles_of(data, [Part.WALL])
    walls = walls[data.positions[walls, 2].max(axis=1) > 7]
    around = hex_map.cells.neighbours[:, mesa]
    expected = (8 - hex_map.height[around]).sum()
    assert np.linalg.norm(area_vectors(data.positions, walls), axis=1).sum() == pytest.approx(expected, rel=0.1)


def test_faces_with_no_texture_follow_the_borders_between_types():
    hex_map = flat(columns=20, rows=20).edited
    hex_map = replace(hex_map, terrain=np.where(hex_map.cells.q + hex_map.cells.r > 14, 3, 5).astype(np.int32))
    data = build_mesh(hex_map, Settings(face_budget=300), Demands(has_sides=False, follows_types=True)).data
    (block,) = data.faces
    areas = np.bincount(hex_map.terrain[block.tiles], area_vectors(data.positions, block.vertices)[:, 2])
    assert areas == pytest.approx(np.bincount(hex_map.terrain) * 1.5 * sqrt(3), rel=1e-4)
