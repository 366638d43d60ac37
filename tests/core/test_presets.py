from math import sqrt

import numpy as np
import pytest
from sample_island import island
from support.meshes import area_vectors, build, heights_under, open_edges, triangles_of
from support.pictures import REAL_FILES, hills, load_png, needs_real_files, picture

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.grid.cells import NO_CELL
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES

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
    reached, built = shares(**shape, **values)
    assert reached == pytest.approx([1] * 4, rel=0.02)
    assert {each.stats.hex_scale for each in built.values()} == {1}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "values",
    [
        {"style": "columns"},
        {"style": "columns", "solid": True, "height_step": 1.0},
        {"style": "columns", "gap": 0.1, "bevel": 0.1},
        {"detail": 1},
        {"detail": 2, "solid": True},
        {"detail": 3},
    ],
)
def test_other_presets_are_within_fifteen_percent(shape, values):
    assert shares(**shape, **values)[0] == pytest.approx([1] * 4, rel=0.15)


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


@pytest.mark.parametrize("style", ["columns", "smooth"])
def test_larger_hexes_cover_the_same_ground_and_report_their_error(style):
    hex_map, thin = build(HILLS, columns=30, style=style, detail=1, resolution="quarter", water=False)
    centres = np.column_stack(hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r))
    ground = heights_under(thin.data.positions, triangles_of(thin.data), centres)
    assert thin.stats.hex_scale > 1.8
    assert np.isnan(ground).mean() < 0.06
    assert len(thin.tiles) * thin.stats.hex_scale**2 == pytest.approx(len(hex_map.cells), rel=0.1)
    assert thin.stats.height_error == pytest.approx(np.nanmax(np.abs(ground - hex_map.height)), abs=1e-3)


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
@pytest.mark.parametrize("budget", [500, 3001, 9000])
def test_a_face_budget_is_never_passed_and_mostly_spent(style, solid, budget):
    assert (
        0.85 * budget
        <= build(HILLS, columns=32, style=style, solid=solid, face_budget=budget)[1].data.triangles
        <= budget
    )


def test_budgets_beyond_either_end():
    stats = build(HILLS, columns=5, face_budget=10**6)[1].stats
    assert stats.triangles == stats.full_triangles
    with pytest.raises(TerrainError, match="budget of 2 is too small"):
        build(HILLS, columns=5, face_budget=2)
