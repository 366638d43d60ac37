"""Long use, short memory, a killed process, and what Blender does to a terrain without asking us."""

import gc
import json
import shutil
import sys
import tracemalloc
from dataclasses import replace

import bpy
import numpy as np
import pytest
from support.fuzzing import damaged_json, damaged_text, fuzz
from support.pictures import ROOT
from support.processes import in_another_blender
from support.scenes import positions, snapshot

from hex_terrain_addon.blender.object.rebuild import was_edited
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.cli.batch_file import read_batch
from hex_terrain_addon.cli.jobs import Job, run_job
from hex_terrain_addon.map.hex_map import CELL_ARRAYS
from hex_terrain_addon.settings.terrain_settings import Settings
from hex_terrain_addon.ui import draft, quickness
from hex_terrain_addon.ui.operators import generate

ENABLE = "from hex_terrain_addon import registration\nregistration.register()\n"


@pytest.fixture
def played(heightmap):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=8, rows=8, rivers=True, scenery=True, detail=2)
    board = bpy.context.object.data.hex_terrain.map
    board.paint([(2, 2)], "snow")
    board.flatten([(3, 3)], 7.5)
    board.add_road([(1, 1), (2, 1)])
    board.add_settlement((3, 3), name="Ash 城")
    board.add_observer((3, 3), 2)
    return bpy.context.object


def whole_map(obj):
    layers = stored_map.load_layers(obj.data)
    edited = layers.edited
    arrays = [getattr(edited, name) for name in CELL_ARRAYS] + [layers.generated.height, layers.fog.explored]
    arrays += [edited.cells.q, edited.cells.r, edited.relief.heights, positions(obj)]
    return (
        [each.tolist() for each in arrays],
        edited.types,
        edited.settlements,
        stored_map.load_header(obj.data).settings,
    )


def duplicated(obj, folder):
    bpy.ops.object.duplicate()
    bpy.data.batch_remove([obj.data, obj])
    return bpy.context.object


def renamed(obj, folder):
    obj.name, obj.data.name, obj.data.materials[0].name = "北", "mesh", "brine"
    return obj


def from_a_library(obj, folder, link):
    bpy.data.libraries.write(path := str(folder / "library.blend"), {obj})
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    with bpy.data.libraries.load(path, link=link) as (_, loaded):
        loaded.objects = ["Hex Terrain"]
    bpy.context.collection.objects.link(loaded.objects[0])
    return loaded.objects[0]


def appended(obj, folder):
    return from_a_library(obj, folder, link=False)


def linked(obj, folder):
    return from_a_library(obj, folder, link=True)


def undone(obj, folder):
    bpy.ops.ed.undo_push()
    draft.change(obj.data, "style", "columns")
    bpy.ops.hex_terrain.update("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    return bpy.data.objects["Hex Terrain"]


def resaved_without_the_add_on(obj, folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "first.blend"), copy=True)
    code = f"""
bpy.ops.wm.open_mainfile(filepath={str(folder / "first.blend")!r})
assert not hasattr(bpy.context.scene, "hex_terrain")
bpy.data.orphans_purge(do_recursive=True)
bpy.ops.wm.save_as_mainfile(filepath={str(folder / "second.blend")!r})"""
    assert in_another_blender(code, folder).returncode == 0
    bpy.ops.wm.open_mainfile(filepath=str(folder / "second.blend"))
    return bpy.data.objects["Hex Terrain"]


@pytest.mark.parametrize("route", [duplicated, renamed, appended, linked, undone, resaved_without_the_add_on])
def test_the_map_survives(played, tmp_path, route):
    before = whole_map(played)
    obj = route(played, tmp_path)
    assert whole_map(obj) == before and not was_edited(obj.data)
    if route is linked:
        obj = obj.make_local()
        obj.data = obj.data.make_local()
    for columns in (9, 8):
        obj.data.hex_terrain.columns = columns
        assert len(stored_map.load_map(obj.data).cells) == 8 * columns
    assert whole_map(obj)[1:] == before[1:] and whole_map(obj)[0][:2] == before[0][:2]


def test_200_regenerations_leave_nothing_behind(played):
    def regenerate(times):
        for turn in range(times):
            draft.change(played.data, "style", ("columns", "smooth")[turn % 2])
            draft.change(played.data, "height", 12.0 + turn % 4)
            bpy.ops.hex_terrain.update(reload=turn % 10 == 0)
        gc.collect()
        return snapshot(), len(gc.get_objects()), tracemalloc.get_traced_memory()[0]

    regenerate(140)
    tracemalloc.start()
    try:
        (data, objects, size), (later_data, later_objects, later_size) = regenerate(20), regenerate(40)
    finally:
        tracemalloc.stop()
    assert later_data == data
    assert later_objects - objects < 40 and later_size - size < 40_000  # one map's mesh takes about 100,000
    assert not [
        each for name in ("meshes", "objects", "node_groups") for each in getattr(bpy.data, name) if not each.users
    ]


def test_sliders_at_their_ends_wait_for_the_button(terrain):
    before, settings = positions(terrain), terrain.data.hex_terrain
    for name, value in (("columns", 10_000), ("columns", 140), ("detail", 64), ("detail", 4)):
        setattr(settings, name, value)
        assert draft.changes(terrain.data) and np.array_equal(positions(terrain), before)


def test_a_slow_adjustment_of_the_last_operation_waits_too():
    bpy.ops.hex_terrain.generate(columns=6)
    quick, slow = (generate.adjusted(Settings(columns=each)).data for each in (9, 256))
    assert (len(quick.hex_terrain.map.cells), draft.changes(quick)) == (81, {})
    assert (len(slow.hex_terrain.map.cells), draft.changes(slow)) == (36, {"columns": 256})


def test_a_forest_too_dense_to_follow_a_slider_waits_too(heightmap):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=80, style="COLUMNS", scenery=True, scenery_density=0.1)
    bpy.context.object.data.hex_terrain.scenery_density = 10
    assert draft.changes(bpy.context.object.data) == {"scenery_density": 10}


@pytest.mark.parametrize(
    ("settings", "recolors", "reshapes"),
    [
        ({"columns": 128, "style": "COLUMNS", "scenery": True}, True, True),
        ({"columns": 160, "style": "COLUMNS", "scenery": True}, False, False),
        ({"columns": 130, "style": "SMOOTH", "resolution": "SIXTEENTH"}, True, False),
    ],
)
def test_a_large_terrain_follows_no_drag_of_a_type_or_settlement(settings, recolors, reshapes):
    bpy.ops.hex_terrain.generate(rows=settings["columns"], **settings)
    mesh = bpy.context.object.data
    for density in (0, 12):
        mesh.hex_terrain.chosen_type_density = density
        assert [quickness.follows_a_drag(mesh, shapes_mesh=each) for each in (False, True)] == [recolors, reshapes]


def test_on_a_large_terrain_types_settlements_and_rules_wait_for_update(played, monkeypatch):
    monkeypatch.setattr(quickness, "follows_a_drag", lambda *_, **__: False)
    mesh, shown = played.data, played.data.hex_terrain
    before, index = stored_map.load_header(mesh), 1
    bpy.context.window_manager.hex_terrain.type_index = index
    shown.chosen_type_density, shown.chosen_type_color, shown.settlement_radius = 7.5, (1, 0, 0), 4
    shown.climb_cost = 2
    assert (shown.chosen_type_density, shown.settlement_radius, shown.climb_cost) == (7.5, 4, 2)
    assert stored_map.load_header(mesh) == before and not bpy.ops.hex_terrain.export.poll()
    bpy.context.window_manager.hex_terrain.type_index = 0
    assert shown.chosen_type_density == before.types[0].density
    bpy.ops.hex_terrain.update()
    assert bpy.ops.hex_terrain.export.poll()
    after = stored_map.load_header(mesh)
    assert after.types[index] == replace(before.types[index], density=7.5, color="#ff0000")
    assert after.settlements[0] == replace(before.settlements[0], radius=4)
    assert after.rules == replace(before.rules, climb_cost=2)


def test_enabling_imports_neither_numpy_nor_the_core(tmp_path):
    code = f"known = set(sys.modules)\n{ENABLE}bpy.ops.wm.read_homefile()\nprint('New:', *set(sys.modules) - known)"
    imported = in_another_blender(code, tmp_path).stdout.partition("New:")[2].split()
    assert "hex_terrain_addon.ui.panels.main" in imported
    assert not {"numpy", "hex_terrain_addon.blender.storage.stored_map", "hex_terrain_addon.grid.cells"} & set(imported)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
def test_a_few_quads_do_not_make_the_exporter_split_the_whole_mesh(tmp_path):
    code = f"""{ENABLE}
import resource
bpy.ops.hex_terrain.generate(columns=2)
bpy.ops.hex_terrain.export(filepath="warm.obj")
bpy.ops.hex_terrain.generate(columns=158)
bpy.context.object.data.hex_terrain.map.add_road([(0, 0), (1, 0)])
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 1_800_000_000
resource.setrlimit(resource.RLIMIT_AS, (size, size))
bpy.ops.hex_terrain.export(filepath="map.obj", write_uvs=False, write_normals=False)"""
    done = in_another_blender(code, tmp_path)
    assert done.returncode == 0, done.stderr
    with (tmp_path / "map.obj").open() as file:
        assert {len(line.split()) for line in file if line.startswith("f ")} == {4}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
def test_under_a_memory_cap_large_work_is_refused_and_the_terrain_stays(tmp_path):
    code = f"""{ENABLE}
import json, resource, numpy
from hex_terrain_addon.ui import draft
ops, said = bpy.ops.hex_terrain, []
ops.generate(columns=600, style="COLUMNS")
bpy.context.view_layer.update()
mesh = bpy.context.object.data
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 500_000_000
resource.setrlimit(resource.RLIMIT_AS, (size, size))
if resource.getrlimit(resource.RLIMIT_AS)[0] == size:
    def attempt(operator, **values):
        try:
            operator(**values)
        except RuntimeError as error:
            said.append(str(error))
    attempt(ops.export, filepath="map.fbx")
    attempt(ops.export, filepath="map.png")
    attempt(ops.generate, columns=1400, style="COLUMNS")
    draft.change(mesh, "style", "terraced")
    attempt(ops.update)
    print("Said:", json.dumps([said, len(mesh.polygons), len(bpy.data.meshes)]))"""
    done = in_another_blender(code, tmp_path)
    assert done.returncode == 0, done.stderr
    if "Said:" not in done.stdout:
        pytest.skip("an emulator ignores the limit")
    said, faces, meshes = json.loads(done.stdout.partition("Said:")[2].splitlines()[0])
    assert [" GB of memory, which the system refused; " in each for each in said] == [True] * 4, said
    assert (faces, meshes) == (600 * 600, 2) and not (tmp_path / "map.fbx").exists()


def test_an_export_killed_half_way_leaves_the_earlier_files(terrain, tmp_path):
    (folder := tmp_path / "out").mkdir()
    bpy.ops.hex_terrain.export(filepath=str(folder / "map.obj"), with_map=True, chunk_size=5)
    earlier = {path: path.read_bytes() for path in folder.iterdir()}
    code = f"""{ENABLE}
from hex_terrain_addon.blender.export import mesh_export
write, written = mesh_export.write_bundles, []
def write_two_and_die(*arguments):
    written.append(write(*arguments))
    if len(written) == 2:
        os.kill(os.getpid(), 9)
mesh_export.write_bundles = write_two_and_die
bpy.ops.hex_terrain.generate(columns=10)
bpy.ops.hex_terrain.export(filepath={str(folder / "map.obj")!r}, with_map=True, chunk_size=5)"""
    assert in_another_blender(code, tmp_path).returncode
    assert len(list(folder.glob(".hex-terrain-*/*.obj"))) == 2
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == earlier


def test_damaged_batch_files(tmp_path, heightmap):
    (path := tmp_path / "jobs.toml").write_text(
        '[defaults]\ncolumns = 4\nrange = [0, 255]\n[[jobs]]\nheightmap = "*.png"\nresolution = ["full", "half"]\n'
        'output = ["{name}_{resolution}.obj"]\n[[jobs]]\nmap = "a.json"\nlayer = "x"\noutput = "b.obj"\n'
        '[[jobs]]\npreset = "island"\nseed = [1, 2]\ntype_picture = "hills.png"\noutput = "{seed}.json"\n'
    )
    fuzz(path, damaged_text, read_batch, rounds=150)


def test_a_damaged_map_that_is_read_can_be_built_and_written(tmp_path):
    def export(path):
        run_job(Job({}, (tmp_path / "again.json", tmp_path / "again.tmx"), path))

    fuzz(shutil.copy(ROOT / "tests/stored/version-1-edited.json", tmp_path / "map.json"), damaged_json, export, 25)


def test_a_heightmap_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch, heightmap):
    monkeypatch.setattr("hex_terrain_addon.heightmaps.read.files.MAX_HEIGHTMAP_FILE", 0)
    with pytest.raises(RuntimeError, match="over the limit of 0 MB"):
        bpy.ops.hex_terrain.generate(heightmap=heightmap)
