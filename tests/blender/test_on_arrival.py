"""What Unity's and Unreal's importers and a web viewer look for in our files."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from io_scene_fbx.parse_fbx import parse
from support.readers import as_gltf, cell_positions, gltf_document, gltf_errors, load_parts

from hex_terrain_addon.export.formats.png import as_indexed_png
from hex_terrain_addon.export.palette import with_palette

WORLD = "generate --preset island --seed 1 --columns 20 --rivers"


def fbx_section(path, name):
    return next(each for each in parse(path)[0].elems if each.id == name).elems


def test_an_fbx_has_see_through_water_and_only_the_materials_in_use(run):
    assert run(f"{WORLD} --target unity -o a.fbx")[0] == 0
    names = {
        each.props[0]: (each.id, each.props[1].split(b"\0")[0].decode()) for each in fbx_section("a.fbx", b"Objects")
    }
    links = [
        (names[each.props[1]], names.get(each.props[2]), each.props[3:])
        for each in fbx_section("a.fbx", b"Connections")
    ]
    assert {owner[1] for _, owner, slot in links if slot == [b"TransparentColor"]} == {"a_water", "a_river"}
    assert not any(slot == [b"TransparencyFactor"] for _, _, slot in links)
    materials = {
        mesh: {own[1] for own, owner, _ in links if own[0] == b"Material" and owner[1] == mesh}
        for mesh in ("Hex Terrain", "Hex Terrain_Water")
    }
    assert materials == {"Hex Terrain": {"a_ground", "a_cliffs", "a_river"}, "Hex Terrain_Water": {"a_water"}}
    bpy.ops.import_scene.fbx(filepath="a.fbx")
    assert bpy.data.materials["a_water"].node_tree.nodes["Principled BSDF"].inputs["Alpha"].is_linked


def test_unreal_finds_one_mesh_at_each_level_of_a_lod_group(run):
    assert run(f"{WORLD} --no-scenery --lods full quarter --target unreal -o a.fbx")[0] == 0
    nodes = gltf_document(as_gltf("a.fbx"))["nodes"]
    children = {each["name"]: [nodes[n]["name"] for n in each.get("children", ())] for each in nodes}
    assert children["a"] == ["a_LOD0", "a_LOD1"] and children["a_Water"] == ["a_Water_LOD0", "a_Water_LOD1"]
    assert not any(children[each] for each in children["a"] + children["a_Water"])
    assert Path("a.fbx").read_bytes().count(b"LodGroup") == 2


@pytest.mark.parametrize("target", ["unity", "unreal"])
def test_a_heightmap_with_its_import_settings_lies_on_the_cells(run, target):
    line = "generate --heightmap hills.png --columns 12 --rows 7 --cell-size 3 --height 9 --style columns"
    notes = run(f"{line} --target {target} -o a.json -o b.r16")[1]["notes"]
    result = run(f"heightmap a.json --target {target} -o a.r16")[1]
    assert result["notes"][-1] in notes and target.title() in result["notes"][-1]
    typed = result["import_settings"]
    side, (east, north, up) = typed["resolution"], cell_positions("a.json").T
    shades = np.fromfile("a.r16", "<u2").reshape(side, side) / 65535
    if target == "unity":
        (width, height, depth), (west, black, south) = typed["terrain_size"], typed["position"]
    else:  # a step is 1 cm times the scale, and black to white 512 cm
        width, depth, height = np.multiply(typed["scale"], (side - 1, side - 1, 512)) / 100
        west, south, black, shades = -width / 2, -depth / 2, typed["location"][2] / 100 - height / 2, shades[::-1]
    row, column = (np.rint(each * (side - 1)).astype(int) for each in ((north - south) / depth, (east - west) / width))
    assert black + height * shades[row, column] == pytest.approx(up, abs=1e-3)


def test_a_large_glb_has_small_indices_and_all_its_triangles(run):
    status, result, _ = run(f"{WORLD} --columns 64 --style terraced --no-scenery --texture-size 512 -o a.glb")
    document = gltf_document("a.glb")
    primitives = [each for mesh in document["meshes"] for each in mesh["primitives"]]
    assert status == 0 and gltf_errors("a.glb") == [] and len(primitives) > len(document["materials"])
    assert {document["accessors"][each["indices"]]["componentType"] for each in primitives} == {5123}
    assert sum(len(corners) for corners, _ in load_parts("a.glb").values()) == result["triangles"]
    assert "extensionsRequired" not in document and "image/jpeg" in json.dumps(document["images"])


def test_a_picture_in_256_colors_is_close_to_the_original(tmp_path):
    y, x = np.indices((200, 300))
    pixels = np.dstack((x * 0.5, 80 + y * 0.4, 200 - x * 0.2, 90 + y * 0.8)).astype(np.uint8)
    (tmp_path / "a.png").write_bytes(as_indexed_png(*with_palette(pixels)))
    image = bpy.data.images.load(str(tmp_path / "a.png"))
    errors = np.abs(255 * np.reshape(image.pixels[:], pixels.shape) - pixels)
    assert errors.mean() < 2.5 and errors.max() < 12
