"""Tile kits from folders: one that the tests build, and KayKit where it is at hand."""

import json
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from mathutils.bvhtree import BVHTree
from support import kits
from support.kits import write_kit
from support.pictures import ROOT
from support.scenes import instances

from hex_terrain_addon.blender.instances.kits.library import library_of
from hex_terrain_addon.blender.storage import stored_map

KAYKIT = ROOT.parent / "shared" / "kits" / "kaykit"
needs_kaykit = pytest.mark.skipif(not KAYKIT.exists(), reason="needs KayKit")
# From the kit's own pictures, as sides anticlockwise from the east.
LETTERS = {"A": "03", "B": "13", "C": "23", "D": "135", "E": "013", "F": "035", "G": "234", "H": "0234", "I": "1245"}
LETTERS |= {"J": "0345", "K": "12345", "L": "012345", "M": "3"}


def generate(kit, **values):
    bpy.data.batch_remove([each for each in bpy.data.objects if each.name == "Cube"])
    bpy.ops.hex_terrain.generate(**{"columns": 10, "rows": 10, "tile_kit": str(kit)} | values)
    return bpy.context.object.data.hex_terrain.map


def entries():
    header = stored_map.load_header(mesh := bpy.context.object.data)
    return {each.name: each for each in library_of(mesh, header.settings.tile_kit, header.types).kit.entries}


def color_at(x, y):
    """Of the material that a ray from above meets."""
    hits = []
    for name, matrix in zip(*instances(bpy.context.object), strict=True):
        if np.hypot(*(matrix[:2, 3] - (x, y))) < 3:
            mesh = bpy.data.meshes[name]
            points = [(matrix @ (*each.co, 1))[:3] for each in mesh.vertices]
            tree = BVHTree.FromPolygons(points, [each.vertices for each in mesh.polygons])
            point, _, face, _ = tree.ray_cast((x, y, 99), (0, 0, -1))
            hits += [(point.z, mesh.materials[mesh.polygons[face].material_index])] if point else []
    material = max(hits, key=lambda hit: hit[0])[1]
    return np.array(material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value[:3])


@pytest.mark.parametrize("ending", [".glb", ".fbx", ".obj", ".blend"])
def test_a_folder_in_any_format_is_understood(tmp_path, ending):
    write_kit(tmp_path / "kit" / "models", ending)
    (tmp_path / "kit" / f"broken{ending}").write_bytes(b"no model")
    generate(tmp_path / "kit")
    found = entries()
    assert {name: found[name].role for name in ("grass", "stone", "building-castle", "unit-ship", "rock")} == {
        "grass": "ground", "stone": "ground", "building-castle": "building", "unit-ship": "unused", "rock": "decoration"
    }  # fmt: skip
    for name, count in {"straight": 2, "corner": 2, "crossing": 6, "intersectionA": 3}.items():
        assert found[f"river-{name}"].rivers.bit_count() == found[f"path-{name}"].roads.bit_count() == count
    assert len(bpy.context.scene.objects) == 3 and set(instances(bpy.context.object)[0]) >= {"grass"}


@pytest.mark.parametrize("orientation", ["POINTY", "FLAT"])
def test_no_road_or_river_is_broken(tmp_path, orientation):
    board = generate(write_kit(tmp_path / "kit", ".obj"), orientation=orientation, cell_size=2, scenery=False)
    river, road = [(1, 2), (2, 2), (3, 2), (3, 3), (4, 2), (5, 2)], [(1, 4), (2, 4), (2, 5), (3, 5), (4, 4), (4, 5)]
    board.add_river(river)
    board.add_road(road)
    board.add_road([(2, 4), (1, 5)])
    names = set(instances(bpy.context.object)[0])
    assert {"river-straight", "river-corner", "path-corner", "Hex Spring"} <= names
    for chain, is_its_color in ((river, lambda c: c[2] > 0.8), (road, lambda c: c[0] > 0.6)):
        for one, other in pairwise(chain):
            for share in (0.3, 0.47, 0.53, 0.7):
                x, y, _ = np.add(np.multiply(board.position(one), share), np.multiply(board.position(other), 1 - share))
                assert is_its_color(color_at(x, y)), (one, other, share)
    assert color_at(*np.mean([board.position((2, 2)), board.position((2, 2)), board.position((2, 1))], axis=0)[:2])[
        1
    ] == pytest.approx(0.5, abs=0.01)


def test_a_missing_type_borrows_a_tinted_tile(tmp_path):
    board = generate(write_kit(tmp_path / "kit", ".obj"), scenery=False)
    board.paint([(2, 2)], "snow")
    assert color_at(*board.position((2, 2))[:2]).min() > 0.7
    assert len(instances(bpy.context.object)[0]) == 100


def test_a_folder_is_read_again_after_every_object_was_removed(tmp_path):
    generate(kit := write_kit(tmp_path / "kit", ".obj"), scenery=False)
    bpy.data.batch_remove(list(bpy.data.objects))
    generate(kit, scenery=False)
    assert len(instances(bpy.context.object)[0]) == 100


def test_a_correction_reaches_the_command_line(tmp_path, run):
    kit = write_kit(tmp_path / "kit", ".obj")
    generate(kit)
    bpy.ops.hex_terrain.correct_kit(model="stone", role="GROUND", shows="grass")
    assert "stone" in instances(bpy.context.object)[0]
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    Path("jobs.toml").write_text('[[jobs]]\ncolumns = 8\ntile_kit = "kit"\noutput = "a.json"')
    assert run("batch jobs.toml")[0] == 0
    assert {"grass", "stone"} == set(json.loads(Path("a.json").read_text())["models"])
    assert str(tmp_path) not in Path("a.json").read_text()
    assert "give its folder" in run("export a.json -o a.obj")[2]
    assert run("export a.json --tile-kit kit -o a.blend")[0] == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert "stone" in instances(bpy.data.objects["Hex Terrain"])[0]
    assert str(tmp_path) not in str(list(bpy.data.collections["kit"].values()))


def test_corrections_can_be_typed_by_hand(tmp_path, run):
    write_kit(tmp_path / "kit", ".obj")
    typed = tmp_path / "kit" / "hex-terrain-kit.json"
    typed.write_text('{"stone": {"role": " Ground", "shows": "grass"}, "grass": {"role": "UNUSED", "shows": null}}')
    assert run("generate --columns 8 --tile-kit kit -o a.json")[0] == 0
    assert json.loads(Path("a.json").read_text())["models"] == ["stone"]
    typed.write_text('{"stone": {"role": "floor"}}')
    assert "stone needs a role, one of ground" in run("generate --columns 8 --tile-kit kit -o a.json")[2]


def test_a_placed_model_is_a_hand_edit(tmp_path):
    board = generate(write_kit(tmp_path / "kit", ".obj"), symmetry="ROTATE_2")
    board.place((2, 2), "unit-ship", 60)
    bpy.context.object.data.hex_terrain.scenery_seed = 3
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.json"))
    saved = json.loads((tmp_path / "a.json").read_text())
    turns = np.array(saved["pieces"]["turn"])[np.equal(saved["pieces"]["model"], saved["models"].index("unit-ship"))]
    assert np.ptp(turns) == pytest.approx(180)
    board.place((2, 2), None)
    assert "unit-ship" not in instances(bpy.context.object)[0]


@needs_kaykit
def test_kaykit_is_measured_as_its_pictures_show_it():
    generate(KAYKIT)
    found = entries()
    for letter, sides in LETTERS.items():
        bits = sum(1 << int(each) for each in sides)
        assert found[f"hex_road_{letter}"].roads == bits and (
            letter == "M" or found[f"hex_river_{letter}"].rivers == bits
        )
    assert [found[f"hex_coast_{each}"].water for each in "ABCD"] == [0b100000, 0b110000, 0b110001, 0b110011]
    assert [(found[f"hex_river_crossing_{n}"].rivers, found[f"hex_river_crossing_{n}"].roads) for n in "AB"] == [
        (9, 36),
        (9, 18),
    ]
    roles = {"hex_grass_bottom": "filler", "hex_grass_sloped_low": "ramp", "hex_road_A_sloped_high": "ramp"}
    roles |= {"building_castle_blue": "building", "mountain_A_grass": "decoration", "hex_coast_A_waterless": "unused"}
    assert {name: found[name].role for name in roles} == roles
    assert bpy.context.object.data.hex_terrain.height_step == pytest.approx(0.5 / 1.1547, abs=1e-3)
    bpy.context.object.data.hex_terrain.cell_size = 3
    assert bpy.context.object.data.hex_terrain.height_step == pytest.approx(1.5 / 1.1547, abs=1e-3)


@needs_kaykit
def test_a_world_of_kaykit_lists_its_pieces_and_exports_them_as_instances(run):
    line = f"generate --preset island --columns 24 --rivers --settlements 4 --tile-kit '{KAYKIT}' -o a.json -o a.glb"
    assert run(line)[0] == 0
    saved = json.loads(Path("a.json").read_text())
    checked = 0
    for model, cell, turn in zip(*(saved["pieces"][key] for key in ("model", "cell", "turn")), strict=True):
        family, _, letter = saved["models"][model].rpartition("_")
        if family == "hex_road":
            assert saved["cells"]["road"][cell] == sum(1 << (int(n) + round(turn / 60)) % 6 for n in LETTERS[letter])
            checked += 1
    assert checked > 5 and all(
        any(each in name for name in saved["models"]) for each in ("coast", "river", "castle", "trees")
    )
    assert len(trimesh.load("a.glb").geometry) < 400 and Path("a.glb").stat().st_size < 12e6


@needs_kaykit
def test_walls_and_ramps_follow_the_edits():
    board = generate(KAYKIT, scenery=False)
    board.set_edges([((1, 2), (2, 2))], "wall")
    board.set_edges([((1, 4), (2, 4))], "fence")
    board.lift([(3, 6), (4, 6)], 0.433)
    board.add_road([(q, 6) for q in range(5)])
    names, matrices = instances(bpy.context.object)
    assert {"wall_straight", "fence_wood_straight", "hex_road_A_sloped_low", "hex_road_M"} <= set(names)
    corners = [
        matrices[names == "wall_straight"][0] @ (*each.co, 1) for each in bpy.data.meshes["wall_straight"].vertices
    ]
    middle = np.mean([board.position((1, 2)), board.position((2, 2))], axis=0)
    assert (np.min(corners, axis=0) + np.max(corners, axis=0))[:2] / 2 == pytest.approx(middle[:2], abs=0.01)
    assert np.ptp(corners, axis=0)[1] == pytest.approx(1, abs=0.06)
    graph, (x, y, _) = bpy.context.evaluated_depsgraph_get(), board.position((2, 6))
    low, high = (bpy.context.scene.ray_cast(graph, (x + dx, y, 9), (0, 0, -1))[1].z for dx in (-0.8, 0.8))
    assert high - low == pytest.approx(0.4, abs=0.08)


CASES = KAYKIT.parents[1] / "cases" / "kits"
needs_cases = pytest.mark.skipif(not CASES.exists(), reason="needs the shared kits")
STEPS = np.array([(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)])


def island_of(run, kit, options="--columns 16"):
    """Each piece as its model, its cell's type and the types of the six cells around it. Also the result's notes."""
    status, result, error = run(
        f"generate --preset island --seed 3 --settlements 4 {options} --tile-kit '{kit}' -o x.json"
    )
    assert status == 0, error
    saved = json.loads(Path("x.json").read_text())
    cells = np.column_stack((saved["cells"]["q"], saved["cells"]["r"]))
    kinds = {tuple(at): saved["terrains"][n]["name"] for at, n in zip(cells, saved["cells"]["terrain"], strict=True)}
    pieces = [
        (saved["models"][model], kinds[tuple(cells[cell])], [kinds.get(tuple(at), "") for at in cells[cell] + STEPS])
        for model, cell in zip(saved["pieces"]["model"], saved["pieces"]["cell"], strict=True)
    ]
    return pieces, result["notes"]


def models_on(pieces, *kinds):
    return [model for model, kind, _ in pieces if kind in kinds]


@needs_cases
def test_shores_and_transitions_are_known_by_their_colors(run):
    pieces, _ = island_of(run, CASES / "shore_kit", "--columns 40")
    assert set(models_on(pieces, "water", "deep water")) - {"hex_grass"} == {"hex_water"}  # grass is the filler too
    shores = [(model, sum("water" in each for each in around)) for model, _, around in pieces if "_water" in model[4:]]
    assert len(shores) > 20 and all(wet >= "ABCD".index(model[-1]) + 1 for model, wet in shores)
    assert all(kind == "grass" and "sand" in around for model, kind, around in pieces if "transition" in model)


@needs_cases
def test_a_plain_tile_is_the_rule(run):
    pieces, notes = island_of(run, CASES / "feature_kit", "--columns 30")
    shallows = models_on(pieces, "water")
    assert set(models_on(pieces, "deep water")) == {"water"} and 0.85 < shallows.count("water") / len(shallows) < 1
    assert "5 models" in notes[0] and "road, river, building" in notes[1]


@needs_cases
def test_each_road_lies_on_its_own_ground(run):
    roads = [(model, kind) for model, kind, _ in island_of(run, CASES / "roads_kit")[0] if "_road" in model]
    assert len(roads) > 5 and all(("rock" in model) == (kind == "rock") for model, kind in roads)


@needs_cases
def test_a_loose_part_never_stands_alone(run):
    models = {model for model, _, _ in island_of(run, CASES / "parts_kit")[0]}
    assert "building_windmill" in models and not any("sails" in each for each in models)


@needs_cases
def test_tiles_with_unknown_names_are_land(run):
    pieces, _ = island_of(run, CASES / "names_kit")
    assert "water" not in models_on(pieces, "grass", "plains", "forest", "sand") and "ground" in models_on(
        pieces, "plains", "grass"
    )
    assert {kind for model, kind, _ in pieces if model == "hexagon_mountain"} in ({"rock"}, {"rock", "snow"})


def test_a_file_that_cannot_be_imported_is_named_with_its_cause(tmp_path, run):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit" / "grass.fbx").write_text("; FBX 7.3.0 project file\n")
    status, _, error = run("generate --tile-kit kit -o a.json")
    assert status == 1 and "grass.fbx: ASCII FBX" in error and "glTF or OBJ" in error
    write_kit(tmp_path / "kit" / "obj", ".obj")
    status, result, _ = run("generate --columns 4 --tile-kit kit -o a.json")
    assert status == 0 and "ASCII" not in str(result["notes"])


def test_a_pack_is_read_in_one_format(tmp_path):
    for path in list(write_kit(tmp_path / "kit" / "gltf", ".glb").iterdir()):
        path.rename(path.with_suffix(".gltf.glb"))
    objs = write_kit(tmp_path / "kit" / "obj", ".obj")
    (objs / "building-castle-flag.obj").write_bytes((objs / "unit-ship.obj").read_bytes())
    generate(tmp_path / "kit")
    assert sorted(entries()) == sorted(name for name, _ in kits.models())


def test_a_tint_leaves_what_stands_on_the_ground(tmp_path, monkeypatch):
    grass, tree = (kits.GREEN, kits.CORNERS[:6], 0, kits.TOP), (kits.GREEN, 0.3 * kits.CORNERS[:6], kits.TOP, 0.3)
    monkeypatch.setattr(kits, "models", lambda: [("grass", [grass]), ("grass-forest", [grass, tree])])
    board = generate(write_kit(tmp_path / "kit", ".obj"), biomes=True)
    board.set_type("jungle", color="#402060")
    board.paint(board.cells, "jungle")
    x, y = next(at[:2, 3] for name, at in zip(*instances(bpy.context.object), strict=True) if "forest" in name)
    assert color_at(x, y) == pytest.approx(kits.GREEN, abs=0.01) and color_at(x + 0.6, y)[1] < 0.2


def test_a_map_is_made_again_like_one_with_a_kit(tmp_path, run):
    write_kit(tmp_path / "kit", ".obj")
    (tmp_path / "maps").mkdir()
    run(f"generate --preset island --columns 10 --tile-kit '{tmp_path / 'kit'}' -o maps/a.json")
    assert run("generate --like maps/a.json -o b.json")[0] == 0
    first, again = (json.loads(Path(each).read_text()) for each in ("maps/a.json", "b.json"))
    assert (first["pieces"], first["cells"]) == (again["pieces"], again["cells"])
    assert np.ptp(first["cells"]["z"]) < 2
    (tmp_path / "kit").rename(tmp_path / "moved")
    assert "give its folder" in str(run("generate --like maps/a.json -o c.json")[1]["notes"])


@needs_kaykit
@pytest.mark.parametrize("road", [[(3, 3), (3, 4), (3, 5)], [(4, 3), (3, 4), (2, 5)], [(3, 3), (3, 4), (2, 5)]])
def test_kenneys_one_bridge_takes_a_road_over_a_straight_river(road):
    board = generate(KAYKIT.with_name("kenney"), scenery=False)
    board.add_river([(q, 4) for q in range(7)])
    board.add_road(road)
    names = set(instances(bpy.context.object)[0])
    assert any(each.startswith("bridge") for each in names) and "Hex Road" not in names
