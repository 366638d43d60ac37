"""The look and the scenery in exports and at presets, and the one shell of an STL."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from support.meshes import rays_hit
from support.pictures import load_png
from support.readers import cell_positions, gltf_document, gltf_errors, gltf_instances, load_parts, upright
from support.scenes import instances, snapshot, top_view

from hex_terrain_addon.blender.export.outputs import export_in_steps
from hex_terrain_addon.settings.export_options import ExportOptions

WORLD = "generate --preset island --seed 1 --columns 20 --rivers --settlements 2"


def blurred(picture):
    return picture.reshape(20, 6, 20, 6, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("style", ["SMOOTH", "COLUMNS", "TERRACED"])
def test_a_glb_looks_like_the_render(heightmap, tmp_path, style):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=9, rows=10, height=3, sea_level=0.4, style=style)
    terrain, own = bpy.context.object, top_view(tmp_path / "own.png", 14)
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.glb"))
    terrain.hide_render = True
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    theirs = top_view(tmp_path / "theirs.png", 14)
    assert np.abs(blurred(theirs) - blurred(own)).mean() < 7
    assert (
        np.corrcoef(
            (theirs - blurred(theirs).repeat(6, 0).repeat(6, 1)).ravel(),
            (own - blurred(own).repeat(6, 0).repeat(6, 1)).ravel(),
        )[0, 1]
        > 0.6
    )
    assert "Hex Terrain_Water" in load_parts(tmp_path / "a.glb") and not list(tmp_path.glob("a_*.png"))


@pytest.mark.parametrize("orientation", ["POINTY", "FLAT"])
def test_faces_larger_than_a_cell_show_each_cells_type(tmp_path, orientation):
    bpy.ops.hex_terrain.generate(columns=5)
    other = bpy.context.object
    other.hide_render, shared = True, other.data.materials["grass"]
    bpy.ops.hex_terrain.generate(
        shape="HEXAGON", radius=7, style="COLUMNS", orientation=orientation, resolution="EIGHTH"
    )
    mesh = bpy.context.object.data
    mesh.hex_terrain.map.paint([(1, 0), (-1, 2)], "snow")
    picture = top_view(tmp_path / "top.png", 12)
    for cell in [(0, 0), (1, 0), (2, 0), (-1, 2), (0, 1), (1, -1)]:
        x, y, _ = mesh.hex_terrain.map.position(cell)
        assert (picture[int(60 - 10 * y), int(60 + 10 * x), 2] > 180) == (cell in [(1, 0), (-1, 2)])
    assert sum(bool(each.packed_file) for each in bpy.data.images) == 1
    assert other.data.materials["grass"] == shared and "Hex Cells" not in shared.node_tree.nodes
    mesh.hex_terrain.resolution = "FULL"
    assert not any(each.packed_file for each in bpy.data.images)


@pytest.mark.parametrize(
    ("ending", "target"), [(".glb", "UNITY"), (".gltf", "BLENDER"), (".glb", "GODOT"), (".fbx", "UNITY")]
)
@pytest.mark.parametrize("scale", [(1, 1, 1), (-2, 2, 0.5), (1, 3, 1)])
def test_scenery_takes_a_node_for_each_model_and_stands_where_it_did(heightmap, tmp_path, ending, target, scale):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10, height=4, scenery=True)
    obj, path = bpy.context.object, tmp_path / f"map{ending}"
    obj.scale, obj.rotation_euler.z = scale, 0.4
    names, matrices = instances(obj)
    bpy.ops.hex_terrain.export(filepath=str(path), target=target, texture_size=64)
    parts = {name: corners for name, (corners, _) in load_parts(path).items() if "Terrain" not in name}
    assert sorted(parts) == sorted(set(names)) and len(names) > 50
    for name, corners in parts.items():
        (model := bpy.data.meshes[name]).calc_loop_triangles()
        own = np.array([model.vertices[v].co for each in model.loop_triangles for v in each.vertices])
        expected = np.vstack([trimesh.transform_points(own, each) for each in matrices[names == name]])
        found = upright(corners, path, target.lower()).reshape(-1, 3)
        assert len(found) == len(expected)
        assert np.ptp(found, axis=0) == pytest.approx(np.ptp(expected, axis=0), abs=2e-3)
        assert found.mean(axis=0) == pytest.approx(expected.mean(axis=0), abs=0.02)
    if ending != ".fbx":
        is_instanced = target != "GODOT" and scale != (1, 3, 1)
        assert gltf_errors(path) == [] and ("extensionsRequired" in gltf_document(path)) == is_instanced


def test_much_scenery_for_godot_is_nodes_that_share_meshes(run, monkeypatch):
    monkeypatch.setattr("hex_terrain_addon.blender.export.exporters._MOST_JOINED", 0)
    assert run(f"{WORLD} --target godot --no-color-texture -o a.glb -o a.json")[0] == 0
    document, pieces = gltf_document("a.glb"), json.loads(Path("a.json").read_text())["pieces"]
    places = np.array([each["translation"] for each in document["nodes"] if "translation" in each])
    assert np.sort(places, axis=0) == pytest.approx(np.sort(np.array([pieces[n] for n in "xyz"]).T, axis=0), abs=1e-3)
    assert gltf_errors("a.glb") == [] and len(document["meshes"]) < 20 < len(places)


@pytest.mark.parametrize(("turn", "scale"), [((0, 0, 0), (1, 1, 1)), ((0.3, np.pi / 2, 1), (-2, 2, 2))])
def test_much_scenery_in_an_fbx_is_nodes_that_share_meshes(heightmap, tmp_path, monkeypatch, turn, scale):
    monkeypatch.setattr("hex_terrain_addon.blender.export.exporters._MOST_JOINED", 0)
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10, height=4, scenery=True)
    obj, path = bpy.context.object, tmp_path / "map.fbx"
    obj.scale, obj.rotation_euler = scale, turn
    names, matrices = instances(obj)
    bpy.ops.hex_terrain.export(filepath=str(path), target="UNITY", color_texture=False)
    parts = load_parts(path)
    for name in set(names):
        own = np.array([each.co for each in bpy.data.meshes[name].vertices])
        for number, matrix in enumerate(matrices[names == name], 1):
            corners = upright(parts.get(f"{name}_{number:07}", parts.get(name))[0], path, "unity").reshape(-1, 1, 3)
            assert np.linalg.norm(corners - trimesh.transform_points(own, matrix), axis=2).min(axis=0).max() < 2e-3

    bpy.data.objects.remove(obj)
    bpy.ops.import_scene.fbx(filepath=str(path))
    pieces = [each for each in bpy.context.selected_objects if each.data and "Terrain" not in each.name]
    assert len(pieces) == len(names) and len({each.data for each in pieces}) == len(set(names))
    assert all(slot.material for each in pieces for slot in each.material_slots)


def test_map_json_lists_the_pieces_in_the_order_of_the_instances(run):
    assert run(f"{WORLD} --style columns --no-color-texture -o a.glb -o a.json")[0] == 0
    document = json.loads(Path("a.json").read_text())
    pieces = {name: np.array(values) for name, values in document["pieces"].items()}
    places = np.column_stack([pieces[axis] for axis in "xyz"])
    assert np.linalg.norm((places - cell_positions("a.json")[pieces["cell"]])[:, :2], axis=1).max() < 0.87
    for name, matrices in gltf_instances("a.glb").items():
        own, matrices = pieces["model"] == document["models"].index(name), np.array(matrices)
        assert upright(matrices[:, :3, 3], "a.glb") == pytest.approx(places[own], abs=1e-3)
        heading = upright(matrices[:, :3, 0], "a.glb") @ (1, 1j, 0)
        assert heading == pytest.approx(pieces["scale"][own] * np.exp(1j * np.radians(pieces["turn"][own])), abs=2e-3)
    assert run("export a.json -o b.json")[0] == 0 and Path("b.json").read_text().count('"pieces":') == 1
    assert "pieces_own" not in Path("b.json").read_text()


@pytest.mark.parametrize("style", ["smooth", "columns", "terraced --irregularity 1", "columns --resolution quarter"])
def test_an_stl_with_rivers_roads_and_towns_is_one_shell(run, style):
    status, result, _ = run(f"{WORLD} --style {style} -o a.stl")
    body = trimesh.load("a.stl")
    assert status == 0 and body.is_volume and body.euler_number == 2
    assert "{:.1f} by {:.1f} mm, and {:.1f} mm high".format(*body.extents) in " ".join(result["notes"])


def test_an_stl_has_grooves_channels_and_houses(tmp_path):
    bpy.ops.hex_terrain.generate(shape="HEXAGON", radius=3, style="COLUMNS")
    board = bpy.context.object.data.hex_terrain.map
    board.add_river([(-2, 0), (-1, 0), (0, 0)])
    board.add_settlement((0, 2), radius=0)
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.stl"), hex_width=3**0.5)
    places = np.array([(3**0.5, 0.01), (1.5 * 3**0.5, 0.01), (-1.5 * 3**0.5 + 0.1, 0.01), (3**0.5, 3.0)])
    top, groove, channel, tower = rays_hit(trimesh.load(tmp_path / "a.stl").triangles, places)
    assert channel < groove - 0.03 and groove < top - 0.03 and tower > top + 0.8


@pytest.mark.parametrize("options", [{}, {"chunk_size": 4}])
def test_an_export_that_is_stopped_at_any_step_writes_nothing(terrain, tmp_path, options):
    (folder := tmp_path / "out").mkdir()
    before, options = snapshot(), ExportOptions(texture_size=64, **options)
    for stop in (1, 2, 3, 4, 5):
        steps = export_in_steps(terrain, [folder / "a.gltf", folder / "a.json"], options, None)
        assert len([next(steps) for _ in range(stop)]) == stop
        steps.close()
        assert not list(folder.iterdir()) and snapshot() == before


def test_a_heightmap_for_unreal_has_a_landscapes_size_and_its_sidecar(run):
    assert run("generate --heightmap hills.png --columns 12 --rows 6 --target unreal -o a.raw -o a.height.png")[0] == 0
    assert json.loads(Path("a.json").read_text()).items() >= {"width": 1009, "height": 1009, "bbp": 16}.items()
    assert Path("a.raw").stat().st_size == 2 * 1009**2 and load_png(Path("a.height.png")).shape[:2] == (1009, 1009)
    assert "another name" in run("generate --columns 3 --target unreal -o b.raw -o b.json")[2]
