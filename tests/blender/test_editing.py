import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from support.maps import with_every_edit
from support.meshes import random_settings
from support.pictures import hills, save_png
from support.scenes import face_materials, face_values, positions, snapshot

from hex_terrain_addon.blender import editing, showing, storage
from hex_terrain_addon.blender.live import lies_on_its_cells
from hex_terrain_addon.blender.terrain import create_terrain, was_edited
from hex_terrain_addon.errors import TerrainError
from hex_terrain_addon.settings import Settings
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
        editing.edit(mesh, lambda layers, seed=seed: with_every_edit(layers, seed))
        assert not mesh.validate(), seed
        assert not any(edge.is_loose for edge in mesh.edges), seed
        assert lies_on_its_cells(mesh) and not was_edited(mesh), seed


@pytest.mark.parametrize(
    ("name", "value"),
    [("style", "COLUMNS"), ("resolution", "SIXTEENTH"), ("columns", 25), ("invert", True), ("heightmap", "other.png")],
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
    edited.data.hex_terrain.columns = 8
    assert "edits on 1 cell lie outside" in draft.problem_of(edited.data)
    with pytest.raises(RuntimeError, match="drop_edits=True"):
        bpy.ops.hex_terrain.update()
    assert np.array_equal(positions(edited), before)
    assert_has_the_edits(edited)
    bpy.ops.hex_terrain.update(drop_edits=True)
    assert (8, 1) not in edited.data.hex_terrain.map.cells
    assert edited.data.hex_terrain.map.cell((3, 3)).height == 9


def test_painting_builds_no_geometry_and_spares_work_on_the_mesh(edited, monkeypatch):
    edited.data.vertices[0].co.z = 50
    before, board = positions(edited), edited.data.hex_terrain.map
    with pytest.raises(TerrainError, match="over your changes"):
        board.lift([(4, 2)], 1)
    monkeypatch.setattr(showing, "build_mesh", None)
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


def test_roads_and_settlements_take_their_materials_with_them(terrain):
    before, settings = snapshot(), terrain.data.hex_terrain
    settings.map.add_settlement((2, 4))
    settings.map.add_road([(4, 2), (5, 2)])
    for shade in (0.2, 0.4, 0.6):
        settings.settlement_color = (shade, 0, 0)
    assert [name for name in bpy.data.materials.keys() if "owner" in name] == ["owner 990000"]  # noqa: SIM118
    bpy.ops.hex_terrain.remove_settlement()
    assert set(face_materials(terrain)[face_values(terrain, "hex_part") == 4]) == {"road"}
    settings.map.restore([(4, 2)])
    assert snapshot() == before


def test_a_users_road_material_is_kept(edited):
    edited.material_slots["road"].material = bpy.data.materials.new("cobbles")
    edited.data.hex_terrain.map.add_road([(0, 0), (1, 0)])
    assert set(face_materials(edited)[face_values(edited, "hex_part") == 4]) == {"cobbles"}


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


def test_an_imported_map_keeps_its_edits_over_a_new_heightmap(edited, heightmap, tmp_path):
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "map.json"))
    bpy.ops.hex_terrain.import_map(filepath=str(tmp_path / "map.json"))
    bpy.context.object.data.hex_terrain.heightmap = heightmap
    assert not storage.load_header(bpy.context.object.data).from_file
    assert_has_the_edits(bpy.context.object)


def test_a_newer_map_is_refused_and_adds_nothing(edited, tmp_path):
    path = Path(tmp_path, "map.json")
    bpy.ops.hex_terrain.export(filepath=str(path))
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"version": 2}))
    before = snapshot()
    with pytest.raises(RuntimeError, match=r"version 2 .* update Hex Terrain"):
        bpy.ops.hex_terrain.import_map(filepath=str(path))
    assert snapshot() == before
