import bpy
import numpy as np
import pytest
from support.scenes import face_materials, face_values

from hex_terrain_addon.ui.properties.options import options

ROCK = 5


@pytest.fixture(autouse=True)
def rock_is_chosen(addon):
    options().type_index = ROCK


def type_names(obj):
    return np.array([kind.name for kind in obj.data.hex_terrain.map.types])[face_values(obj, "hex_type")]


def rebuilt(obj):
    bpy.ops.hex_terrain.update(reload=True)
    return obj


def test_moving_and_adding_types_changes_no_face(terrain):
    materials, names = face_materials(terrain), type_names(terrain)
    bpy.ops.hex_terrain.move_type(by=-3)
    bpy.ops.hex_terrain.add_type()
    bpy.ops.hex_terrain.move_type(by=-99)
    assert [kind.name for kind in terrain.data.hex_terrain.map.types][:4] == ["type 8", "deep water", "water", "rock"]
    for _ in range(2):
        assert np.array_equal(face_materials(terrain), materials)
        assert np.array_equal(type_names(terrain), names)
        rebuilt(terrain)


def test_removing_a_type_in_use_needs_an_heir(terrain):
    materials = face_materials(terrain)
    assert "rock" in materials
    with pytest.raises(RuntimeError, match="Say which type takes the cells of 'rock'"):
        bpy.ops.hex_terrain.remove_type()
    bpy.ops.hex_terrain.remove_type(heir="sand")
    assert "rock" not in terrain.material_slots
    for _ in range(2):
        assert np.array_equal(face_materials(terrain), np.where(materials == "rock", "sand", materials))
        rebuilt(terrain)


def test_an_unused_type_needs_no_heir(terrain):
    bpy.ops.hex_terrain.add_type()
    bpy.ops.hex_terrain.remove_type()
    assert (len(terrain.data.hex_terrain.map.types), len(terrain.material_slots)) == (7, 8)


def test_changes_to_a_types_material_outlast_another_in_its_place(terrain, tmp_path):
    bpy.data.materials["rock"].metallic = 1
    bpy.ops.hex_terrain.save_types(filepath=str(tmp_path / "set.json"))
    terrain.data.hex_terrain.chosen_type_material = "Material"
    bpy.ops.hex_terrain.load_types(filepath=str(tmp_path / "set.json"))
    assert terrain.data.hex_terrain.chosen_type_material == "Material"
    terrain.data.hex_terrain.chosen_type_material = ""
    assert terrain.data.materials[ROCK].metallic == 1


def test_a_dragged_colour_changes_one_material_and_keeps_its_other_settings(terrain):
    material, count = bpy.data.materials["rock"], len(bpy.data.materials)
    material.metallic = 1
    for red in (0.3, 0.6, 1):
        terrain.data.hex_terrain.chosen_type_color = (red, 0, 0)
    terrain.data.hex_terrain.chosen_type_name = "lava"
    assert (material.name, material.metallic, material.diffuse_color[:]) == ("lava", 1, (1, 0, 0, 1))
    assert len(bpy.data.materials) == count
    assert "lava" in face_materials(rebuilt(terrain))


def test_other_terrains_keep_their_colours(terrain, heightmap):
    color = bpy.data.materials["rock"].diffuse_color[:]
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10)
    other = bpy.context.object
    other.data.hex_terrain.chosen_type_color = (1, 0, 0)
    assert [obj.data.materials[ROCK].diffuse_color[:] for obj in (terrain, other)] == [color, (1, 0, 0, 1)]


def test_a_type_with_a_material_of_ones_own(terrain, tmp_path):
    materials, mine, settings = face_materials(terrain), bpy.data.materials.new("mine"), terrain.data.hex_terrain
    settings.chosen_type_material = "mine"
    settings.chosen_type_color = (1, 0, 0)
    mine.name = "granite"
    assert settings.chosen_type_material == "granite"
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "map.json"))
    bpy.ops.hex_terrain.import_map(filepath=str(tmp_path / "map.json"))
    for obj in (terrain, bpy.context.object):
        assert np.array_equal(face_materials(obj), np.where(materials == "rock", "granite", materials))
    settings.chosen_type_material = ""
    assert np.array_equal(face_materials(terrain), materials)


def test_a_refused_name_leaves_the_type_alone(terrain):
    terrain.data.hex_terrain.chosen_type_name = "Grass"
    assert terrain.data.hex_terrain.chosen_type_name == "rock"


def test_a_set_goes_from_one_terrain_to_another(terrain, heightmap, tmp_path):
    board = terrain.data.hex_terrain.map
    board.set_type("rock", name="cliff", passable=False)
    board.add_type("lava", cost=0.25, blocks_sight=True)
    bpy.ops.hex_terrain.move_type(by=-5)
    bpy.ops.hex_terrain.save_types(filepath=str(tmp_path / "set.json"))
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10, height=12)
    other = bpy.context.object
    other.data.hex_terrain.map.add_type("mine")
    bpy.ops.hex_terrain.load_types(filepath=str(tmp_path / "set.json"))
    *loaded, kept = other.data.hex_terrain.map.types
    assert (tuple(loaded), kept.name) == (board.types, "mine")
    assert np.array_equal(face_materials(other), face_materials(terrain))
