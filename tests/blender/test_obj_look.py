"""An OBJ has the baked look unasked, and other programs find its pictures."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from support.pictures import ROOT, save_png
from support.readers import as_gltf, gltf_document
from support.scenes import top_view

WORLD = "generate --preset island --seed 1 --columns 16 --rivers --texture-size 64"


def values(path, keyword):
    """The rest of each line that starts with the keyword."""
    lines = (line.partition(" ") for line in Path(path).read_text("utf-8").splitlines())
    return [rest for first, _, rest in lines if first == keyword]


def pictures(obj_file):
    return set(values(Path(obj_file).with_suffix(".mtl"), "map_Kd"))


def blurred(picture):
    return picture.reshape(20, 6, 20, 6, 3).mean(axis=(1, 3)).repeat(6, 0).repeat(6, 1)


# At Sixteenth the pictures keep blends and beaches that the terrain itself has lost.
@pytest.mark.parametrize(("resolution", "most_error", "least_likeness"), [("FULL", 5, 0.8), ("SIXTEENTH", 9, 0.55)])
@pytest.mark.parametrize("style", ["SMOOTH", "COLUMNS", "TERRACED"])
def test_an_obj_looks_like_the_render(heightmap, tmp_path, style, resolution, most_error, least_likeness):
    bpy.ops.hex_terrain.generate(
        heightmap=heightmap, columns=12, rows=14, height=3, sea_level=0.4, style=style, resolution=resolution
    )
    own = top_view(tmp_path / "own.png", 14)
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.obj"))
    bpy.data.objects.remove(bpy.context.object)
    bpy.ops.wm.obj_import(filepath=str(tmp_path / "a.obj"))
    imported = top_view(tmp_path / "imported.png", 14)
    assert np.abs(blurred(imported) - blurred(own)).mean() < most_error
    fine_detail = [(each - blurred(each)).ravel() for each in (imported, own)]
    assert np.corrcoef(fine_detail)[0, 1] > least_likeness


@pytest.mark.parametrize("name", ["my map é森.obj", "no #1.2.obj", "-s 1.obj"])
def test_readers_find_the_pictures_after_the_folder_has_moved(run, tmp_path, name):
    Path("first").mkdir()
    assert run(f"{WORLD} -o 'first/{name}'")[0] == 0
    path = Path("first").rename(tmp_path / "moved") / name
    bpy.ops.wm.obj_import(filepath=str(path))
    found = {Path(image.filepath) for image in bpy.data.images if image.source == "FILE" and image.size[0]}
    assert found == set(path.parent.glob("*.png")) and len(found) == 4
    materials = [each.visual.material for each in trimesh.load(path, force="scene").geometry.values()]
    assert [each.diffuse.min() for each in materials] == [255] * 4
    assert {path.with_name(each["uri"]) for each in gltf_document(as_gltf(path))["images"]} == found


def test_a_glb_embeds_the_pictures_that_lie_beside_an_obj(run):
    assert run(f"{WORLD} --texture-size 301 -o a.obj -o b.glb")[0] == 0
    bpy.ops.import_scene.gltf(filepath="b.glb")
    names = [each["name"] for each in gltf_document("b.glb")["images"]]
    assert sorted(names) == ["b_cliffs", "b_color", "b_river", "b_water"]
    for name in names:
        embedded = bpy.data.images[name]
        beside = bpy.data.images.load(str(Path(f"a{name[1:]}.png").absolute()))
        assert embedded.size[:] == beside.size[:]
        assert np.abs(np.array(embedded.pixels) - np.array(beside.pixels)).mean() < 0.01


def test_water_is_see_through_and_nothing_is_darkened(run):
    run(f"{WORLD} -o a.obj")
    materials = [each for each in gltf_document(as_gltf("a.obj"))["materials"] if each["name"].startswith("a_")]
    assert {each["name"] for each in materials if each.get("alphaMode") == "BLEND"} == {"a_water", "a_river"}
    assert all(min(each["pbrMetallicRoughness"].get("baseColorFactor", [1])) > 0.95 for each in materials)
    assert [float(each) < 0.99 for each in values("a.mtl", "d")].count(True) == 2  # as Godot needs
    assert sorted(values("a.mtl", "newmtl")) == sorted(values("a.obj", "usemtl"))


@pytest.mark.parametrize(
    "options", ["--no-color-texture", "--target warband", "--uv tile", "--no-write-uvs", "--target warband --lods half"]
)
def test_these_keep_a_material_for_each_type(run, options):
    assert run(f"{WORLD} {options} -o a.obj")[0] == 0
    assert {"water", "forest"} <= set(values("a.obj", "usemtl"))
    assert not pictures("a.obj") and not list(Path().glob("a*.png"))


def test_each_chunk_has_the_pictures_that_its_lods_use(run):
    run("generate --heightmap hills.png --columns 12 --sea-level 0.3 --chunk-size 3 --lods full quarter -o a.obj")
    chunks = json.loads(Path("a.obj.chunks.json").read_text())["chunks"]
    for chunk in chunks:
        stem = Path(chunk["file"]).stem
        listed = {name for key, name in chunk.items() if key.endswith("_texture")}
        assert listed == {each.name for each in Path().glob(f"{stem}_*.png")}
        assert pictures(chunk["file"]) <= listed
        assert ("water_texture" in chunk) == (f"{stem}_water" in values(chunk["file"], "usemtl"))
        assert all(name.startswith(stem) for name in values(chunk["file"], "usemtl"))
    assert {"water_texture" in chunk for chunk in chunks} == {True, False}


@pytest.mark.parametrize("job", ["", 'type_picture = "a_color.png"'])
def test_a_picture_that_was_not_asked_for_gives_way_to_a_users_file(run, job):
    mine = Path(save_png(Path("a_color.png"), np.full((4, 4, 3), 0.5), 8))
    before = mine.read_bytes()
    Path("jobs.toml").write_text(
        f'[defaults]\ncolumns = 4\n[[jobs]]\noutput = "a.obj"\n[[jobs]]\n{job}\noutput = "b.obj"'
    )
    for _ in range(2):
        assert run("batch jobs.toml")[0] == 0
        assert "a.obj_color.png" in pictures("a.obj") and "b_color.png" in pictures("b.obj")
    assert run("generate --columns 4 --color-texture -o a.obj")[0] == 1
    assert mine.read_bytes() == before


def test_what_release_0_7_stored_gets_the_look(run, tmp_path):
    shutil.copy(ROOT / "tests" / "stored" / "release-0.7.json", "old.json")
    assert run("export old.json -o a.obj")[0] == 0
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests" / "stored" / "release-0.7.blend"))
    bpy.context.view_layer.objects.active = bpy.data.objects["Hex Terrain"]
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "b.obj"))
    assert "a_color.png" in pictures("a.obj") and "b_color.png" in pictures("b.obj")
