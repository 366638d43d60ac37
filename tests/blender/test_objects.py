from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
from bl_ui.space_toolsystem_toolbar import VIEW3D_PT_tools_active
from support.meshes import random_settings
from support.scenes import face_materials, face_values, positions, snapshot, triangle_count

from hex_terrain_addon import registration
from hex_terrain_addon.blender.object.terrain import create_terrain
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.settings.terrain_settings import SPECS, Settings
from hex_terrain_addon.ui import draft

NEED_A_PLACE = "hex_km", "bounds"
MOVE_AT_ONCE = ("face_budget", "exaggeration", "land_share", "window", "continents")


def test_blender_finds_nothing_wrong_with_any_mesh(heightmap):
    for seed in range(150):
        settings = Settings(heightmap=heightmap if seed % 5 else "", **random_settings(seed))
        mesh = create_terrain(settings).data
        assert not mesh.validate(), settings
        assert not any(edge.is_loose for edge in mesh.edges), settings
        assert len(mesh.loop_triangles) == stored_map.load_header(mesh).stats.triangles
        if settings.solid:
            body = bmesh.new()
            body.from_mesh(mesh)
            assert all(edge.is_contiguous for edge in body.edges), settings
            assert all(vertex.is_manifold for vertex in body.verts), settings
            assert body.calc_volume(signed=True) > 0


@pytest.mark.parametrize("style", ["COLUMNS", "SMOOTH"])
def test_faces_carry_their_cell(heightmap, style):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=7, rows=6, style=style, origin="CELL", detail=2)
    obj = bpy.context.object
    hex_map = stored_map.load_map(obj.data)
    cell, q, r = (face_values(obj, f"hex_{name}") for name in ("cell", "q", "r"))
    centres = np.array([face.center for face in obj.data.polygons])
    assert np.hypot(centres[:, 0] - 3**0.5 * (q + r / 2), centres[:, 1] - 1.5 * r).max() < 1
    assert len(set(cell)) == 42
    assert np.array_equal(face_values(obj, "hex_height"), hex_map.height[cell])
    names = np.array([kind.name for kind in hex_map.types])[face_values(obj, "hex_type")]
    assert np.array_equal(face_materials(obj), np.where(face_values(obj, "hex_part") == 3, "water surface", names))
    assert obj.data.uv_layers.active.name == "UVMap"


def test_no_heightmap_gives_a_flat_grid():
    bpy.ops.hex_terrain.generate(columns=4, rows=3, style="COLUMNS")
    assert len(bpy.context.object.data.polygons) == 12
    assert not positions(bpy.context.object)[:, 2].any()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"heightmap": "missing.png"}, "no such file"),
        ({"heightmap": "empty.png"}, "is empty"),
        ({"heightmap": "text.png"}, "is not a PNG"),
        ({"heightmap": "cut.png"}, "damaged"),
        ({"image": "nothing"}, "no image named"),
        ({"columns": 0}, "columns must be between"),
        ({"rows": 0}, "rows must be between"),
        ({"columns": 9000}, "more than the limit"),
        ({"gap": 9}, "gap leaves nothing"),
    ],
)
def test_bad_input_is_one_sentence_and_changes_nothing(tmp_path, monkeypatch, heightmap, values, message):
    monkeypatch.chdir(tmp_path)
    Path("empty.png").touch()
    Path("text.png").write_text("not a picture")
    Path("cut.png").write_bytes(Path(heightmap).read_bytes()[:9000])
    before = snapshot()
    with pytest.raises(RuntimeError, match=message) as error:
        bpy.ops.hex_terrain.generate(**values)
    assert len(str(error.value).splitlines()) == 1
    assert snapshot() == before


def test_a_change_updates_in_place_and_presets_lose_nothing(terrain):
    terrain.location, full, mesh = (1, 2, 3), positions(terrain), terrain.data
    terrain.modifiers.new("Mine", "WELD")
    count, before = triangle_count(terrain), snapshot()
    mesh.hex_terrain.resolution = "QUARTER"
    assert triangle_count(terrain) == pytest.approx(count / 4, rel=0.02)
    mesh.hex_terrain.style = "COLUMNS"
    mesh.hex_terrain.style = "SMOOTH"
    mesh.hex_terrain.resolution = "FULL"
    assert np.array_equal(positions(terrain), full)
    assert (terrain.data, tuple(terrain.location), terrain.modifiers.keys()) == (mesh, (1, 2, 3), ["Mine"])
    assert snapshot() == before


@pytest.mark.parametrize(
    "name", [name for name, spec in SPECS.items() if spec.optional and name not in (*MOVE_AT_ONCE, *NEED_A_PLACE)]
)
def test_switching_an_optional_setting_on_moves_nothing(terrain, name):
    before = positions(terrain)
    setattr(terrain.data.hex_terrain, f"use_{name}", True)
    assert getattr(stored_map.load_header(terrain.data).settings, name) is not None
    assert positions(terrain) == pytest.approx(before, abs=1e-3)


def test_a_large_change_waits_for_the_button(terrain):
    count = triangle_count(terrain)
    terrain.data.hex_terrain.columns = 130
    assert (triangle_count(terrain), terrain.data.hex_terrain.columns) == (count, 130)
    assert not bpy.ops.hex_terrain.export.poll()
    bpy.ops.hex_terrain.update()
    assert triangle_count(terrain) > 1_500_000
    assert bpy.ops.hex_terrain.export.poll()


def test_a_refused_change_keeps_the_terrain_and_says_why(terrain):
    before = positions(terrain)
    terrain.data.hex_terrain.gap = 5
    assert "gap" in draft.problem_of(terrain.data)
    terrain.data.hex_terrain.gap = 0
    assert not draft.problem_of(terrain.data)
    assert np.array_equal(positions(terrain), before)


@pytest.mark.parametrize(
    "edit",
    [
        lambda obj: setattr(obj.data.vertices[5].co, "z", 99),
        lambda obj: obj.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT"),
        lambda obj: obj.vertex_groups.new().add([1], 1, "ADD"),
        lambda obj: setattr(obj.data.uv_layers[0].uv[7], "vector", (8, 8)),
        lambda obj: setattr(obj.data.edges[7], "use_seam", True),
        lambda obj: obj.data.polygons[7].flip(),
        lambda obj: obj.data.shade_flat(),
        lambda obj: [
            obj.data.attributes.remove(obj.data.attributes["hex_q"]),
            obj.data.color_attributes.new("hex_q", "FLOAT_COLOR", "POINT"),
            obj.data.shade_flat(),
        ],
    ],
)
def test_work_on_the_mesh_stops_live_rebuilds_until_update(terrain, edit):
    full = triangle_count(terrain)
    edit(terrain)
    terrain.data.hex_terrain.resolution = "HALF"
    assert triangle_count(terrain) == full
    bpy.ops.hex_terrain.update()
    terrain.data.hex_terrain.resolution = "QUARTER"
    assert triangle_count(terrain) == pytest.approx(full / 4, abs=2)


def test_a_look_round_edit_mode_is_no_edit(terrain):
    full = triangle_count(terrain)
    bpy.ops.object.editmode_toggle()
    bpy.ops.object.editmode_toggle()
    terrain.data.hex_terrain.resolution = "HALF"
    assert triangle_count(terrain) < full


def test_reload_reads_the_image_again():
    image = bpy.data.images.new("canvas", 4, 4)
    bpy.ops.hex_terrain.generate(image="canvas", columns=2, height=3)
    image.pixels[:] = [1] * 64
    bpy.ops.hex_terrain.update(reload=True)
    assert np.unique(positions(bpy.context.object)[:, 2].round(4)) == pytest.approx([-0.2, 3])


class TestUserMaterials:
    @pytest.fixture(autouse=True)
    def mine(self):
        return bpy.data.materials.new("mine")

    def rebuilt(self, terrain):
        terrain.data.hex_terrain.resolution = "HALF"
        assert stored_map.load_header(terrain.data).settings.resolution == "half"
        return face_materials(terrain)

    @pytest.mark.parametrize("link", ["DATA", "OBJECT"])
    def test_a_replaced_slot(self, terrain, mine, link):
        terrain.material_slots[5].link = link
        terrain.material_slots[5].material = mine
        names = self.rebuilt(terrain)
        assert np.array_equal(
            names == "mine", (face_values(terrain, "hex_type") == 5) & (face_values(terrain, "hex_part") != 3)
        )
        assert "mine" in names

    def test_one_material_for_everything(self, terrain, mine):
        terrain.data.materials.clear()
        terrain.data.materials.append(mine)
        assert set(self.rebuilt(terrain)) == {"mine"}

    def test_some_cells_in_a_new_slot(self, terrain, mine):
        terrain.data.materials.append(mine)
        for face in np.flatnonzero(np.isin(face_values(terrain, "hex_cell"), (3, 40))):
            terrain.data.polygons[face].material_index = 8
        names = self.rebuilt(terrain)
        assert set(face_values(terrain, "hex_cell")[names == "mine"]) == {3, 40}

    @pytest.mark.parametrize("style", ["COLUMNS", "SMOOTH"])
    def test_cells_keep_theirs_through_presets_that_leave_them_no_faces(self, terrain, mine, style):
        settings = terrain.data.hex_terrain
        settings.style, settings.detail = style, 1
        terrain.data.materials.append(mine)
        for face in np.flatnonzero(face_values(terrain, "hex_r") == 5):
            terrain.data.polygons[face].material_index = 8
        before = face_materials(terrain)
        for resolution in ("HALF", "SIXTEENTH", "QUARTER", "FULL"):
            settings.resolution = resolution
            terrain.active_material_index = terrain.material_slots.find("mine")
            bpy.ops.object.material_slot_move(direction="UP")
        assert np.array_equal(face_materials(terrain), before)

    @pytest.mark.parametrize("part", [1, 2])
    def test_walls_or_the_base_alone(self, terrain, mine, part):
        settings = terrain.data.hex_terrain
        settings.style, settings.solid = "COLUMNS", True
        terrain.data.materials.append(mine)
        for face in np.flatnonzero(face_values(terrain, "hex_part") == part):
            terrain.data.polygons[face].material_index = 8
        settings.columns = 20
        assert np.array_equal(face_materials(terrain) == "mine", face_values(terrain, "hex_part") == part)

    def test_slots_in_another_order(self, terrain):
        terrain.active_material_index = 5
        bpy.ops.object.material_slot_move(direction="UP")
        names = self.rebuilt(terrain)
        assert set(face_values(terrain, "hex_type")[names == "rock"]) == {5}


def test_terrains_in_one_scene_are_independent(terrain, heightmap):
    before = positions(terrain)
    bpy.ops.object.duplicate()
    bpy.context.object.data.hex_terrain.columns = 4
    assert triangle_count(bpy.context.object) < triangle_count(terrain) / 2
    bpy.ops.hex_terrain.generate(heightmap=heightmap, style="COLUMNS")
    assert np.array_equal(positions(terrain), before)
    assert terrain.data.hex_terrain.columns == 10
    assert len([material for material in bpy.data.materials if material.name.startswith("grass")]) == 1


def test_generate_and_update_are_one_undo_step_each(heightmap):
    bpy.ops.ed.undo_push()
    bpy.ops.hex_terrain.generate("EXEC_DEFAULT", True, heightmap=heightmap, columns=5)
    count = triangle_count(bpy.context.object)
    draft.change(bpy.context.object.data, "columns", 9)
    bpy.ops.hex_terrain.update("EXEC_DEFAULT", True)
    assert triangle_count(bpy.context.object) > count
    bpy.ops.ed.undo()
    restored = bpy.data.objects["Hex Terrain"]
    assert (triangle_count(restored), restored.data.hex_terrain.columns) == (count, 5)
    bpy.ops.ed.undo()
    assert "Hex Terrain" not in bpy.data.objects


def test_a_saved_file_is_editable_with_its_heightmap_gone(terrain, heightmap, tmp_path):
    expected = positions(create_terrain(Settings(heightmap=heightmap, columns=23, height=12, style="columns")))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    Path(heightmap).unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    settings = bpy.context.view_layer.objects.active.data.hex_terrain
    settings.columns, settings.style = 23, "COLUMNS"
    assert np.array_equal(positions(bpy.context.view_layer.objects.active), expected)


def test_a_path_relative_to_the_blend(heightmap, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.hex_terrain.generate(heightmap="//hills.png", columns=3)
    assert positions(bpy.context.object)[:, 2].max() > 0


def test_a_linked_or_newer_terrain_is_refused(terrain, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {terrain.data})
    terrain.data["hex_terrain_map"]["version"] = stored_map.VERSION + 1
    with pytest.raises(RuntimeError, match="newer Hex Terrain"):
        bpy.ops.hex_terrain.update()
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (source, linked):
        linked.meshes = source.meshes
    terrain.data = linked.meshes[0]
    with pytest.raises(RuntimeError, match="linked"):
        bpy.ops.hex_terrain.update()


def test_disabling_leaves_nothing_behind():
    def traces():
        handlers = [each for name in dir(bpy.app.handlers) if isinstance(each := getattr(bpy.app.handlers, name), list)]
        menus = (bpy.types.VIEW3D_MT_mesh_add, bpy.types.TOPBAR_MT_file_export, bpy.types.STATUSBAR_HT_header)
        functions = [each for group in (*handlers, *(menu._dyn_ui_initialize() for menu in menus)) for each in group]
        owners = [owner for owner in (bpy.types.Mesh, bpy.types.Scene) if "hex_terrain" in owner.bl_rna.properties]
        classes = [name for name in dir(bpy.types) if name.startswith("HEX_TERRAIN")]
        tools = repr(VIEW3D_PT_tools_active._tools["OBJECT"]).count("idname='hex_terrain")
        return len([each for each in functions if "hex_terrain" in each.__module__]), len(owners), len(classes), tools

    enabled = traces()
    assert all(enabled)
    for _ in range(3):
        registration.unregister()
        assert traces() == (0, 0, 0, 0)
        registration.register()
        assert traces() == enabled
