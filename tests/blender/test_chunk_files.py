import json
import re
from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from support.meshes import rays_hit
from support.readers import (
    COMPASSES,
    as_gltf,
    cell_positions,
    gltf_document,
    gltf_errors,
    gltf_instances,
    load_parts,
    upright,
)
from support.scenes import instances

from hex_terrain_addon.meshing import builder

HILLS = "generate --heightmap hills.png --columns 9 --rows 7 --height 6"


def index_of(path):
    return json.loads(Path(f"{path}.chunks.json").read_text("utf-8"))["chunks"]


@pytest.mark.parametrize("ending", [".obj", ".glb", ".fbx"])
@pytest.mark.parametrize("fit", ["", "--fit-bounds 0 0 90 20 --fit-stretch --target unity"])
def test_any_lods_of_neighbours_share_their_points_and_normals(run, ending, fit):
    assert run(f"{HILLS} --no-water {fit} -o whole.glb")[0] == 0
    assert run(f"{HILLS} --no-water {fit} --chunk-size 5 --lods full quarter sixteenth -o map{ending}")[0] == 0

    def normals_by_point(corners, normals):
        points, normals = without_walls(corners, normals)
        return dict(zip(map(tuple, points.round(4)), normals, strict=True))

    def without_walls(corners, normals):
        is_ground = np.abs(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1))[:, 1]) > 1e-5
        return corners[is_ground].reshape(-1, 3), normals[is_ground].reshape(-1, 3)

    ((points, normals),) = (without_walls(*each) for each in load_parts("whole.glb").values())
    chunks = [
        [normals_by_point(*load_parts(chunk["file"])[each["name"]]) for each in chunk["lods"]]
        for chunk in index_of(f"map{ending}")
    ]
    seams = [(first[0].keys() & second[0].keys(), first + second) for first, second in combinations(chunks, 2)]
    assert sum(len(seam) for seam, _ in seams) > 100
    for seam, lods in seams:
        whole = normals[[np.abs(points - each).sum(axis=1).argmin() for each in seam]]
        for lod in lods if seam else ():
            assert np.array([lod[each] for each in seam]) == pytest.approx(whole, abs=0.02)


@pytest.mark.parametrize("target", ["unity", "godot", "unreal"])
@pytest.mark.parametrize("one_file", [False, True])
def test_the_index_describes_the_files(run, target, one_file):
    options = f"--chunk-size 4 --lods quarter full --collision full --target {target}" + " --one-file" * one_file
    status, result, _ = run(f"{HILLS} {options} -o map.glb -o map.json")
    chunks, cells = index_of("map.glb"), cell_positions("map.json")
    assert (status, len(chunks), sum(each["cells"] for each in chunks)) == (0, 6, 63)
    assert result["triangles"] == sum(each["lods"][0]["triangles"] for each in chunks)
    assert {each.name for each in Path().glob("*.glb")} == {each["file"] for each in chunks}
    assert all(Path(each).exists() for each in result["outputs"]) and gltf_errors(chunks[0]["file"]) == []
    col, row = (np.array(json.loads(Path("map.json").read_text())["cells"][name]) for name in ("col", "row"))
    for chunk in chunks:
        parts, meshes = load_parts(chunk["file"]), [*chunk["lods"], chunk["collision"]]
        endings = ["_LOD0", "_LOD1", "-colonly" if target == "godot" else "_Collision"]
        assert [each["name"] for each in meshes] == [f"map_{chunk['col'] // 4}_{chunk['row'] // 4}{e}" for e in endings]
        corners = [upright(parts[each["name"]][0], "map.glb", target) for each in meshes]
        names = [f"{each['name']}_Water" for each in meshes]
        names = [re.sub(r"(_LOD.)_Water", r"_Water\1", each) for each in names] if target == "unreal" else names
        waters = [upright(parts.get(name, np.zeros((2, 0, 3, 3)))[0], "map.glb", target) for name in names]
        corners = list(map(np.concatenate, zip(corners, waters, strict=True)))
        assert [len(each) for each in corners] == [each["triangles"] for each in meshes]
        box = [COMPASSES[target](*chunk[end].values()) for end in ("min", "max")]
        points = np.vstack(corners).reshape(-1, 3)
        assert np.sort(box, axis=0) == pytest.approx(np.array([points.min(axis=0), points.max(axis=0)]), abs=1e-4)
        own = np.isin(col - chunk["col"], range(chunk["columns"])) & np.isin(row - chunk["row"], range(chunk["rows"]))
        assert rays_hit(corners[-1], cells) == pytest.approx(np.where(own, cells[:, 2], np.nan), abs=1e-4, nan_ok=True)


def test_unreal_gets_a_lod_group_in_order(run):
    assert run(f"{HILLS} --lods full half eighth --collision half --target unreal -o map.fbx")[0] == 0
    nodes = gltf_document(as_gltf("map.fbx"))["nodes"]
    group = next(each for each in nodes if each["name"] == "map")
    assert [nodes[each]["name"] for each in group["children"]] == ["map_LOD0", "map_LOD1", "map_LOD2"]
    assert b"LodGroup" in Path("map.fbx").read_bytes()
    parts = load_parts("map.fbx")
    assert [round(len(parts["map_LOD0"][0]) / len(parts[f"map_LOD{n}"][0])) for n in (1, 2)] == [2, 8]
    for name in ("map_LOD0", "map_LOD2"):
        assert np.ptp(parts[name][0], axis=(0, 1)) == pytest.approx(
            np.ptp(parts["map_Collision"][0], axis=(0, 1)), abs=0.6
        )


@pytest.mark.parametrize("style", ["smooth --uv tile", "smooth --solid", "columns --bevel 0.1", "terraced"])
def test_no_mesh_is_over_the_vertex_limit(run, style):
    assert run(f"{HILLS} --style {style} --chunk-vertices 900 --one-file -o map.glb")[0] == 0
    document, chunks = gltf_document("map.glb"), index_of("map.glb")
    counts = {
        mesh["name"]: sum(document["accessors"][each["attributes"]["POSITION"]]["count"] for each in mesh["primitives"])
        for mesh in document["meshes"]
    }
    assert all(counts[each["name"]] <= each["lods"][0]["vertices"] <= 900 for each in chunks)
    assert sum(each["cells"] for each in chunks) == 63 and max(counts.values()) > 200


def test_the_command_line_never_builds_the_whole_mesh(run, monkeypatch):
    run(f"{HILLS} -o map.json")
    monkeypatch.setattr(builder, "_ground", None)
    assert run(f"{HILLS} --chunk-size 4 -o a.obj -o a.json -o a.tmx")[0] == 0
    assert run("export map.json --chunk-size 4 --lods full half -o b.glb")[0] == 0
    chunked = json.loads(Path("a.json").read_bytes())
    del chunked["surface_of"], chunked["cells"]["surface"]
    for name in ("surface_of", "cells.surface"):
        chunked["hex_terrain"]["fields"].remove(name)
    assert chunked == json.loads(Path("map.json").read_bytes())


@pytest.mark.parametrize("style", ["smooth", "columns --bevel 0.1", "terraced"])
def test_stl_chunks_are_solids_that_add_up_to_the_whole(run, style):
    assert run(f"{HILLS} --range 20000 50000 --style {style} -o whole.stl")[0] == 0
    assert run(f"{HILLS} --range 20000 50000 --style {style} --chunk-size 4 -o map.stl")[0] == 0
    bodies = [trimesh.load(each["file"]) for each in index_of("map.stl")]
    assert len(bodies) == 6 and all(each.is_volume for each in bodies)
    whole = trimesh.load("whole.stl")  # whose base is a millimetre thinner
    assert trimesh.util.concatenate(bodies).extents == pytest.approx(
        whole.extents + np.array((-0.2, -0.2, 0.95)), abs=0.05
    )


@pytest.mark.parametrize("style", ["SMOOTH", "COLUMNS"])
def test_chunks_hold_each_piece_of_scenery_once(heightmap, tmp_path, style):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10, height=4, scenery=True, rivers=True, style=style)
    names, matrices = instances(bpy.context.object)
    path = tmp_path / "map.glb"
    bpy.ops.hex_terrain.export(filepath=str(path), chunk_size=4, one_file=True, lods={"FULL", "HALF"})
    document = gltf_document(path)
    places = [each["translation"] for each in document["nodes"] if "translation" in each]
    places = upright(np.array(places + [one[:3, 3] for each in gltf_instances(path).values() for one in each]), path)
    assert np.sort(places, axis=0) == pytest.approx(np.sort(matrices[:, :3, 3], axis=0), abs=1e-4)
    assert sum("Water" not in each["name"] for each in document["meshes"]) == 2 * 9 + len(set(names))


def test_a_solids_collision_is_its_ground_too(run):
    assert run(f"{HILLS} --sea-level 0.5 --solid --collision full -o map.glb -o map.json")[0] == 0
    corners, cells = upright(load_parts("map.glb")["map_Collision"][0], "map.glb"), cell_positions("map.json")
    assert rays_hit(corners, cells) == pytest.approx(cells[:, 2], abs=1e-4)


def test_a_kit_in_lods_keeps_its_uvs_and_leaves_the_ground_its_colour(tmp_path):
    bpy.ops.mesh.primitive_cylinder_add(vertices=6, depth=0.4)
    tile, material = bpy.context.object, bpy.data.materials["Material"]
    tile.name, tile.data.uv_layers[0].name = "grass", "map1"
    for corner in tile.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER").data:
        corner.color = 0.2, 0.5, 0.1, 1
    tile.data.materials.append(material)
    paint = material.node_tree.nodes.new("ShaderNodeVertexColor")
    paint.layer_name = "Paint"
    material.node_tree.links.new(paint.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.data.collections.new("Kit").objects.link(tile)
    bpy.ops.hex_terrain.generate(columns=4, rows=4, tile_kit="Kit", scenery_density=0)
    bpy.context.object.data.hex_terrain.map.paint([(0, 0)], "snow")
    path = tmp_path / "map.glb"
    bpy.ops.hex_terrain.export(filepath=str(path), lods={"FULL"}, chunk_size=9, one_file=True, color_texture=False)
    parts = {each.visual.material.name: each.visual for each in trimesh.load(path, process=False).geometry.values()}
    assert len(np.unique(parts["Material"].uv, axis=0)) > 12
    assert np.min(parts["snow"].vertex_attributes.get("color", 1)) > 0
    bpy.context.object.data.hex_terrain.map.restore([(0, 0)])
    bpy.ops.hex_terrain.export(filepath=str(path), chunk_size=9)
    assert [index_of(path)[0][end]["z"] for end in ("min", "max")] == pytest.approx([-0.4, 0], abs=1e-5)
