"""Windows of an endless world."""

from functools import partial

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix, Vector
from mathutils.bvhtree import BVHTree
from support.readers import load_parts, upright
from support.scenes import instances

from hex_terrain_addon.blender.object.rebuild import was_edited
from hex_terrain_addon.blender.object.terrain import saved_from_terrain, terrain_from_saved
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.export.formats.map_json.document import read_map, write_map
from hex_terrain_addon.grid.cells import NO_CELL
from hex_terrain_addon.grid.coordinates import axial_to_offset, ring

STYLES = [
    {"style": "SMOOTH"},
    {"style": "SMOOTH", "detail": 3, "orientation": "FLAT", "offset": "EVEN"},
    {"style": "SMOOTH", "resolution": "QUARTER", "shape": "PARALLELOGRAM"},
    {"style": "TERRACED", "irregularity": 1, "height_step": 0.3, "cell_size": 2, "height": 30},
    {"style": "COLUMNS", "orientation": "FLAT"},
]


def window(**values):
    bpy.ops.hex_terrain.generate(**{"preset": "ENDLESS", "seed": 1, "columns": 15, "rows": 13} | values)
    return bpy.context.object


def scenery_on(obj, layout, cells):
    names, matrices = instances(obj)
    inside = cells.index_of(*layout.to_cell(matrices[:, 0, 3], matrices[:, 1, 3])) != NO_CELL
    order = np.lexsort(matrices[inside, :2, 3].round(2).T)
    return names[inside][order].tolist(), matrices[inside][order]


@pytest.mark.parametrize("source", ["preset", "heights alone"])
@pytest.mark.parametrize("values", [STYLES[0], *STYLES[3:]])
def test_overlapping_windows_agree_on_heights_types_and_scenery(values, source):
    values = values | {"node_input": "Scale=0.25"}
    first = window(window=(-9, -4), **values)
    if source == "heights alone":  # so that the climate is worked out from the ground around
        tree = bpy.data.node_groups["Hex Endless"]
        for name in ("Moisture", "Temperature"):
            tree.interface.remove(tree.interface.items_tree[name])
        bpy.ops.hex_terrain.update()
        values = values | {"preset": "NONE", "node_group": tree.name}
    second = window(window=(-4, -1), columns=22, **values)
    one, other = (stored_map.load_map(each.data) for each in (first, second))
    col, row = axial_to_offset(one.cells.q, one.cells.r, one.layout.orientation, one.layout.offset)
    assert (col.min(), col.max(), row.min(), row.max()) == (-9, 5, -4, 8)
    there = other.cells.index_of(one.cells.q, one.cells.r)
    shared = there != NO_CELL
    assert shared.sum() == 100 and len(set(one.terrain[shared])) > 2
    assert np.array_equal(one.height[shared], other.height[there[shared]])
    assert np.array_equal(one.terrain[shared], other.terrain[there[shared]])
    (names, matrices), (other_names, other_matrices) = (
        scenery_on(o, one.layout, one.cells[shared]) for o in (first, second)
    )
    assert len(names) > 10 and names == other_names
    assert matrices == pytest.approx(other_matrices, abs=1e-4)


@pytest.mark.parametrize("side", ["EAST", "SOUTH"])
@pytest.mark.parametrize("values", STYLES)
def test_a_neighbour_meets_its_window_without_a_seam(tmp_path, values, side):
    first = window(**values, water=False, scenery=False, origin="CENTER")
    first.matrix_world = Matrix.LocRotScale((3, 4, 5), Euler((0, 0, 1)), (2, 2, 2))
    bpy.ops.hex_terrain.add_neighbour(side=side)
    bpy.context.view_layer.update()
    write_map(saved_from_terrain(bpy.context.object), tmp_path / "a.json")
    second = terrain_from_saved(read_map(tmp_path / "a.json"))  # which must not need the world to meet it
    one, other = (stored_map.load_map(each.data) for each in (first, second))
    assert (other.cells.index_of(one.cells.q, one.cells.r) == NO_CELL).all()

    touching = other.cells.index_of(one.beyond.cells.q, one.beyond.cells.r) != NO_CELL
    touching &= (one.cells.index_of(*ring(one.beyond.cells.q, one.beyond.cells.r, 1)) != NO_CELL).any(axis=1)
    assert touching.sum() >= 13
    to_second = second.matrix_world.inverted() @ first.matrix_world
    trees = [
        BVHTree.FromPolygons([v.co for v in o.data.vertices], [p.vertices for p in o.data.polygons])
        for o in (first, second)
    ]
    # Across the seam: where the ground passes from one mesh to the other, it goes on at the same height.
    for cell in one.beyond.cells.listed(np.flatnonzero(touching)):
        inner = one.cells.around(cell, 1)[0][0]
        ends = np.array(one.layout.to_world([one.cells.q[inner], cell[0]], [one.cells.r[inner], cell[1]])).T
        ends += 0.17 * np.diff(ends, axis=0)[:, ::-1] * (1, -1)
        low, high, down = 0.0, 1.0, (0, 0, -1)
        for _ in range(14):
            x, y = ends[0] + (low + high) / 2 * (ends[1] - ends[0])
            if (hit := trees[0].ray_cast((x, y, 99), down)[0]) is None:
                high, beyond = (low + high) / 2, Vector((x, y, 99))
            else:
                low, last = (low + high) / 2, hit
        across = trees[1].ray_cast(to_second @ (beyond + Vector((*(ends[1] - ends[0]) * 1e-4, 0))), down)[0]
        assert across is not None
        assert values["style"] == "COLUMNS" or across.z == pytest.approx(last.z, abs=0.02)


def normals_by_point(corners, normals):
    """Only of faces that are shaded smooth."""
    is_smooth = np.ptp(normals, axis=1).max(axis=1) > 1e-4
    points = (corners[is_smooth].reshape(-1, 3)[:, :2] + 0.0003).round(2) + 0
    return dict(zip(map(tuple, points.tolist()), normals[is_smooth].reshape(-1, 3), strict=True))


def shown_normals(obj, _folder):
    mesh = obj.data
    corners = np.array([each.loops[:] for each in mesh.loop_triangles])
    points = np.array([mesh.vertices[each.vertex_index].co for each in mesh.loops])
    return normals_by_point(points[corners], np.array([each.vector for each in mesh.corner_normals])[corners])


def exported_normals(obj, folder, ending="glb", **options):
    folder = folder / str(len(list(folder.iterdir())))
    folder.mkdir()
    bpy.context.view_layer.objects.active = obj
    bpy.ops.hex_terrain.export(filepath=str(folder / f"a.{ending}"), target="BLENDER", color_texture=False, **options)
    parts = [part for path in folder.rglob(f"*.{ending}") for part in load_parts(path).values()]
    return normals_by_point(*upright(np.concatenate(parts, axis=1), f"a.{ending}"))


@pytest.mark.parametrize(
    ("normals_of", "values"),
    [
        (shown_normals, {}),
        (shown_normals, {"solid": True, "orientation": "FLAT", "detail": 2}),
        (shown_normals, {"resolution": "QUARTER"}),
        (exported_normals, {}),
        (partial(exported_normals, ending="obj"), {}),
        (partial(exported_normals, chunk_size=5), {}),
    ],
)
@pytest.mark.parametrize(("side", "both"), [("EAST", {"columns": 28}), ("NORTH", {"rows": 24})])
def test_two_windows_are_shaded_at_their_seam_like_one_that_holds_both(tmp_path, normals_of, values, side, both):
    values = values | {"columns": 14, "rows": 12, "scenery": False, "node_input": "Scale=0.25"}
    whole = normals_of(window(**values | both | {"resolution": "FULL"}), tmp_path)
    first = window(**values)
    assert 0.1 < stored_map.load_map(first.data).is_wet.mean() < 0.8  # shores are the hard part
    bpy.ops.hex_terrain.add_neighbour(side=side)
    one, other = (normals_of(each, tmp_path) for each in (first, bpy.context.object))
    seam = sorted(one.keys() & other.keys() & whole.keys())
    seam = seam[1:-1] if side == "NORTH" else sorted(seam, key=lambda point: point[1])[1:-1]
    assert len(seam) > 25
    for normals in (one, other):
        assert np.array([normals[each] for each in seam]) == pytest.approx(
            np.array([whole[each] for each in seam]), abs=0.01
        )


@pytest.mark.parametrize("options", [{}, {"chunk_size": 7}, {"lods": {"HALF"}}])
def test_the_two_edges_of_a_wrapped_world_are_exported_with_the_same_normals(tmp_path, options):
    bpy.ops.hex_terrain.generate(preset="CONTINENTS", seed=2, wrap=True, columns=24, rows=16, scenery=False)
    normals = exported_normals(bpy.context.object, tmp_path, **options)
    by_place = {(round((x + 5) / 3**0.5 * 40), y): normal for (x, y), normal in normals.items()}
    pairs = [(west, by_place[x + 960, y]) for (x, y), west in by_place.items() if (x + 960, y) in by_place]
    west, east = np.array(pairs).transpose(1, 0, 2)
    assert len(west) > 60 and np.ptp(west[:, 0]) > 0.3
    assert west == pytest.approx(east, abs=0.01)


def test_a_window_tells_its_own_normals_from_the_users():
    mesh = window().data
    bpy.ops.hex_terrain.add_neighbour()
    assert mesh.has_custom_normals and not was_edited(mesh)
    mesh.normals_split_custom_set_from_vertices([(0, 0, 1)] * len(mesh.vertices))
    bpy.ops.hex_terrain.set_up_render()
    assert was_edited(mesh) and mesh.corner_normals[5].vector.z == pytest.approx(1, abs=1e-3)


def test_an_edit_spends_no_time_on_normals_and_a_render_gets_them_back():
    first = window()
    bpy.ops.hex_terrain.set_up_render()
    assert not first.data.has_custom_normals
    bpy.ops.hex_terrain.add_neighbour()
    matched = np.array([each.vector for each in first.data.corner_normals])
    first.data.hex_terrain.map.lift([(4, 5)], 0.01)
    assert not first.data.has_custom_normals and not was_edited(first.data)
    bpy.ops.hex_terrain.set_up_render()
    assert np.array([each.vector for each in first.data.corner_normals]) == pytest.approx(matched, abs=0.05)


def test_a_neighbour_has_the_types_and_rules_but_not_the_edits_and_is_added_once():
    first = window()
    board = first.data.hex_terrain.map
    board.set_type("forest", cost=9)
    board.set_rules(climb_cost=2)
    board.add_settlement((3, 3))
    count = len(instances(first)[0])
    bpy.ops.hex_terrain.add_neighbour(side="NORTH")
    north = bpy.context.object.data.hex_terrain
    assert (north.window[:], north.map.rules, north.map.types, north.map.settlements) == (
        (0, 13),
        board.rules,
        board.types,
        (),
    )
    assert len(instances(first)[0]) == count != len(instances(bpy.context.object)[0]) > 0
    bpy.ops.hex_terrain.add_neighbour(side="SOUTH")
    assert (bpy.context.object, len(bpy.context.scene.objects)) == (first, 5)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"erosion": True}, "Erosion set, because a valley is cut by all the water upstream"),
        ({"rivers": True}, "Rivers set, because a river gathers"),
        ({"land_share": 0.5}, "sea level of its own"),
        ({"preset": "ISLAND"}, "'Hex Island' fills one map"),
    ],
)
def test_what_needs_the_whole_map_is_refused_with_the_reason(values, message):
    with pytest.raises(RuntimeError, match=message):
        window(window=(5, 5), **values)
    window(**values, erosion_size=16)
    if "land_share" in values:
        sea_level = stored_map.load_header(bpy.context.object.data).sea_level
        bpy.ops.hex_terrain.add_neighbour()
        assert stored_map.load_header(bpy.context.object.data).sea_level == sea_level
    else:
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.hex_terrain.add_neighbour()
        assert len(bpy.context.scene.objects) == 4
