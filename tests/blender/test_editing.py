import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support.maps import with_every_edit
from support.meshes import random_settings
from support.pictures import hills, save_png
from support.scenes import face_materials, face_values, positions, snapshot

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.blender.object import display, editor
from hex_terrain_addon.blender.object.live import lies_on_its_cells
from hex_terrain_addon.blender.object.rebuild import was_edited
from hex_terrain_addon.blender.object.terrain import create_terrain
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.cli.main import main
from hex_terrain_addon.settings.terrain_settings import Settings
from hex_terrain_addon.ui import draft


@pytest.fixture
def edited(terrain):
    """With one edit of each kind."""
    board = terrain.data.hex_terrain.map
    board.paint([(8, 1)], "snow")
    board.flatten([(3, 3)], 9)
    board.block([(1, 1)])
    board.add_road([(4, 2), (5, 2), (5, 3)])
    board.add_settlement((2, 4), [(3, 4)], name="Ash")
    board.set_rules(climb_cost=2)
    board.set_type("grass", cost=1.5)
    return terrain


def assert_has_the_edits(obj, height=9):
    board = obj.data.hex_terrain.map
    assert (board.cell((8, 1)).type, board.cell((3, 3)).height) == ("snow", height)
    assert (board.cell((1, 1)).blocked, board.cell((5, 2)).road, board.cell((3, 4)).settlement) == (True, True, "Ash")
    assert (board.rules.climb_cost, board.types[3].cost) == (2, 1.5)
    assert {"road", "building", "owner d1392e"} <= set(face_materials(obj))


def test_blender_finds_nothing_wrong_with_any_edited_mesh(heightmap):
    for seed in range(60):
        mesh = create_terrain(Settings(heightmap=heightmap, **random_settings(seed))).data
        editor.edit(mesh, lambda layers, seed=seed: with_every_edit(layers, seed))
        assert not mesh.validate(), seed
        assert not any(edge.is_loose for edge in mesh.edges), seed
        assert lies_on_its_cells(mesh) and not was_edited(mesh), seed


@pytest.mark.parametrize(
    ("name", "value"),
    [("style", "COLUMNS"), ("resolution", "SIXTEENTH"), ("invert", True), ("heightmap", "other.png")],
)
def test_edits_survive(edited, tmp_path, monkeypatch, name, value):
    monkeypatch.chdir(tmp_path)
    save_png("other.png", hills()[::-1])
    before = positions(edited)
    setattr(edited.data.hex_terrain, name, value)
    assert not np.array_equal(positions(edited), before)
    assert_has_the_edits(edited)


def test_edited_heights_grow_with_the_terrain(edited):
    edited.data.hex_terrain.height = 24
    assert_has_the_edits(edited, height=18)


def test_a_change_that_would_drop_edits_waits_for_consent(edited):
    before = positions(edited)
    edited.data.hex_terrain.crop = 0, 0, 30, 0
    assert "edits on 1 cell do not fit" in draft.problem_of(edited.data)
    with pytest.raises(RuntimeError, match="drop_edits=True"):
        bpy.ops.hex_terrain.update()
    assert np.array_equal(positions(edited), before)
    assert_has_the_edits(edited)
    bpy.ops.hex_terrain.update(drop_edits=True)
    edits = stored_map.load_layers(edited.data).edits
    assert (edits["painted"].max(), edits["height"].max()) == (-1, 9)


def test_painting_builds_no_geometry_and_spares_work_on_the_mesh(edited, monkeypatch):
    edited.data.vertices[0].co.z = 50
    before, board = positions(edited), edited.data.hex_terrain.map
    with pytest.raises(TerrainError, match="over your changes"):
        board.lift([(4, 2)], 1)
    monkeypatch.setattr(display, "build_mesh", None)
    board.paint([(4, 2)], "rock")
    board.block([(4, 2)])
    edited.data.hex_terrain.settlement_name = "Birch"
    assert np.array_equal(positions(edited), before)
    on_cell = (face_values(edited, "hex_q") == 4) & (face_values(edited, "hex_r") == 2)
    assert set(face_materials(edited)[on_cell]) - {"water surface"} == {"rock", "road", "owner d1392e"}
    assert (set(face_values(edited, "hex_type")[on_cell]), board.settlements[0].name) == ({5}, "Birch")


@pytest.mark.parametrize("resolution", ["FULL", "QUARTER"])
def test_repainting_gives_what_a_rebuild_would(terrain, resolution):
    settings = terrain.data.hex_terrain
    settings.style, settings.resolution = "COLUMNS", resolution
    settings.map.paint(settings.map.cells[::3], "snow")
    painted = face_materials(terrain)
    bpy.ops.hex_terrain.update(reload=True)
    assert np.array_equal(face_materials(terrain), painted)


def test_undo_and_duplicates_have_maps_of_their_own(edited):
    bpy.ops.ed.undo_push()
    edited.data.hex_terrain.map.restore([(8, 1), (3, 3)])
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert_has_the_edits(original := bpy.context.object)
    bpy.ops.object.duplicate()
    bpy.context.object.data.hex_terrain.map.paint([(8, 1)], "sand")
    assert_has_the_edits(original)


def test_an_owners_slot_follows_the_colour_and_goes_with_the_settlement(terrain):
    settings = terrain.data.hex_terrain
    settings.map.add_settlement((2, 4))
    settings.map.add_road([(4, 2), (5, 2)])
    for shade in (0.2, 0.4, 0.6):
        settings.settlement_color = (shade, 0, 0)
    assert [each.name for each in bpy.data.materials if "owner" in each.name] == ["owner 990000"]
    bpy.ops.hex_terrain.remove_settlement()
    assert "owner 990000" not in terrain.material_slots
    assert set(face_materials(terrain)[face_values(terrain, "hex_part") == 4]) == {"road"}


def assign(obj, material, faces):
    obj.data.materials.append(bpy.data.materials.new(material))
    for face in np.flatnonzero(faces):
        obj.data.polygons[face].material_index = len(obj.data.materials) - 1


@pytest.mark.parametrize(
    "customise",
    [
        lambda obj: setattr(bpy.data.materials["road"], "name", "cobbles"),
        lambda obj: setattr(obj.material_slots["road"], "material", bpy.data.materials.new("cobbles")),
        lambda obj: assign(obj, "cobbles", face_values(obj, "hex_part") == 4),
    ],
)
def test_a_users_road_material_outlasts_the_roads(edited, customise):
    customise(edited)
    edited.data.hex_terrain.map.restore([(5, 2)])
    edited.data.hex_terrain.map.add_road([(0, 0), (1, 0)])
    assert set(face_materials(edited)[face_values(edited, "hex_part") == 4]) == {"cobbles"}


def test_a_material_on_only_some_buildings_counts_as_work_on_the_mesh(edited):
    assign(edited, "gold", (face_values(edited, "hex_part") == 5) & (face_values(edited, "hex_q") == 2))
    with pytest.raises(TerrainError, match="over your changes"):
        edited.data.hex_terrain.map.lift([(0, 0)], 1)


def test_painting_shows_after_unused_slots_were_removed():
    bpy.ops.hex_terrain.generate(columns=3, rows=1, style="COLUMNS")
    bpy.ops.object.material_slot_remove_unused()
    board = bpy.context.object.data.hex_terrain.map
    assert not any(kind.material for kind in board.types)
    board.paint([(1, 0)], "snow")
    assert face_materials(bpy.context.object).tolist() == ["grass", "snow", "grass"]


def test_cleared_slots_come_back_at_the_next_edit(edited):
    before = face_materials(edited)
    edited.data.materials.clear()
    edited.data.hex_terrain.map.block([(0, 0)])
    assert np.array_equal(face_materials(edited), before)


@pytest.mark.parametrize(
    ("faces", "expected"), [([1, 0, 0, 0], "mine grass snow rock"), ([0, 1, 1, 1], "rock mine snow rock")]
)
def test_a_material_on_a_lone_cell_or_a_lone_type_spreads_no_further(faces, expected):
    bpy.ops.hex_terrain.generate(columns=4, rows=1, style="COLUMNS")
    obj, board = bpy.context.object, bpy.context.object.data.hex_terrain.map
    board.paint([(0, 0)], "rock")
    assign(obj, "mine", faces)
    board.paint([(3, 0)], "rock")
    board.paint([(2, 0)], "snow")
    assert " ".join(face_materials(obj)) == expected


def test_a_size_that_cannot_wrap_is_refused():
    bpy.ops.hex_terrain.generate(columns=4, orientation="FLAT")
    mesh = bpy.context.object.data
    mesh.hex_terrain.map.set_rules(wrap=True)
    mesh.hex_terrain.columns = 5
    assert ("even number of columns" in draft.problem_of(mesh), len(mesh.hex_terrain.map.cells)) == (True, 16)


def test_commands_agree_with_the_viewport_on_a_terrain_far_away_on_its_side(terrain, tmp_path, capsys):
    settings = terrain.data.hex_terrain
    settings.style, settings.height, settings.height_step, settings.highest_step = "COLUMNS", 2, 0.3, 0.3
    terrain.matrix_world = Matrix.Translation((0, 500, 0)) @ Matrix.Rotation(np.pi / 2, 4, "X")
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "map.json"))
    main(["report", str(tmp_path / "map.json"), "--json"])
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["regions"] == settings.map.report().regions


def test_fog_is_an_attribute_that_follows_the_map():
    bpy.ops.hex_terrain.generate(columns=9, rows=1, style="COLUMNS")
    obj = bpy.context.object
    obj.data.hex_terrain.map.add_observer((0, 0), 5)
    obj.data.hex_terrain.map.paint([(2, 0)], "forest")
    assert face_values(obj, "hex_fog").tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    obj.data.hex_terrain.columns = 10
    assert face_values(obj, "hex_fog").tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2, 2]
    bpy.ops.hex_terrain.reset_fog()
    assert face_values(obj, "hex_fog").tolist() == [0] * 3 + [2] * 7
    bpy.ops.hex_terrain.reset_fog(remove=True)
    assert "hex_fog" not in obj.data.attributes


@pytest.mark.parametrize("values", [{}, {"style": "COLUMNS", "height_step": 1.5}])
def test_export_and_import_give_the_same_terrain(edited, tmp_path, values):
    for name, value in values.items():
        setattr(edited.data.hex_terrain, name, value)
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "first.json"))
    bpy.ops.hex_terrain.import_map(filepath=str(tmp_path / "first.json"))
    imported = bpy.context.object
    assert imported != edited
    assert_has_the_edits(imported)
    assert np.array_equal(positions(imported), positions(edited))
    assert np.array_equal(face_materials(imported), face_materials(edited))
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "second.json"))
    assert (tmp_path / "second.json").read_bytes() == (tmp_path / "first.json").read_bytes()
    for obj in (edited, imported):
        obj.data.hex_terrain.map.restore([(3, 3), (8, 1)])
    assert np.array_equal(positions(imported), positions(edited))


def test_roads_and_settlements_are_in_the_obj(edited, tmp_path):
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "map.obj"))
    text = (tmp_path / "map.obj").read_text()
    assert text.count("\nf ") == stored_map.load_header(edited.data).stats.triangles
    assert all(f"usemtl {name}\n" in text for name in ("road", "building", "owner_d1392e"))


def test_an_imported_map_keeps_its_edits_over_a_new_heightmap(edited, heightmap, tmp_path):
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "map.json"))
    bpy.ops.hex_terrain.import_map(filepath=str(tmp_path / "map.json"))
    bpy.context.object.data.hex_terrain.heightmap = heightmap
    assert not stored_map.load_header(bpy.context.object.data).from_file
    assert_has_the_edits(bpy.context.object)


def test_a_newer_map_is_refused_and_adds_nothing(edited, tmp_path):
    path = Path(tmp_path, "map.json")
    bpy.ops.hex_terrain.export(filepath=str(path))
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"version": 2}))
    before = snapshot()
    with pytest.raises(RuntimeError, match=r"version 2 .* update Hex Terrain"):
        bpy.ops.hex_terrain.import_map(filepath=str(path))
    assert snapshot() == before
