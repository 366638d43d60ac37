"""Files from each released format version. The early ones are of a ramp that rises to the east."""

import json

import bpy
import numpy as np
import pytest
from support.pictures import ROOT
from support.scenes import face_values, instances, positions

from hex_terrain_addon.base import caches
from hex_terrain_addon.blender import attributes
from hex_terrain_addon.blender.object.rebuild import was_edited
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.export.formats.map_json.document import read_map
from hex_terrain_addon.map.markers import Settlement
from hex_terrain_addon.map.rules import Rules
from hex_terrain_addon.map.terrain_types import DEFAULT_TYPES

STORED = ROOT / "tests" / "stored"


def assert_is_the_ramp(hex_map):
    x, _ = hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r)
    assert (len(hex_map.cells), hex_map.layout.orientation, hex_map.layout.cell_size) == (30, "flat", 2)
    assert hex_map.height == pytest.approx(6 * (0.5 + x / hex_map.bounds.width), abs=0.01)
    assert np.array_equal(hex_map.terrain < 2, hex_map.height <= 1.5)
    assert hex_map.relief is not None


def test_version_1_map():
    saved = read_map(STORED / "version-1.json")
    assert_is_the_ramp(saved.hex_map)
    assert (saved.settings.resolution, saved.settings.detail) == ("half", 2)


def test_version_1_blend():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-1.blend"))
    (obj,) = bpy.context.scene.objects
    assert_is_the_ramp(stored_map.load_map(obj.data))
    assert not was_edited(obj.data)
    settings = obj.data.hex_terrain
    assert (settings.resolution, settings.rows, settings.sea_level) == ("HALF", 5, 0.25)
    settings.height = 60
    assert positions(obj)[:, 2].max() == pytest.approx(60, abs=3)


def test_version_2_blend():
    """A green ramp with a blue west quarter and a clear east one, typed by a white picture. Both files are gone."""
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-2.blend"))
    (obj,) = bpy.context.scene.objects
    stored, settings = stored_map.load_map(obj.data), obj.data.hex_terrain
    assert not was_edited(obj.data)
    assert (settings.sea_color, settings.voids, settings.type_color) == ("0000ff", "OMIT", "rock=ffffff")
    assert (stored.full_height, stored.bounds.width / stored.extent.width) == pytest.approx((6, 0.75), abs=0.07)
    assert {stored.types[index].name for index in stored.terrain} == {"rock"}
    assert np.mean(stored.height <= stored.sea_level) == pytest.approx(1 / 3, abs=0.07)
    settings.height = 60
    rebuilt = stored_map.load_map(obj.data)
    assert rebuilt.height == pytest.approx(10 * stored.height, abs=1e-3)
    assert np.array_equal(rebuilt.terrain, stored.terrain)


def test_a_terrain_from_before_edits_takes_them():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-1.blend"))
    (obj,) = bpy.context.scene.objects
    board = obj.data.hex_terrain.map
    assert board.types == DEFAULT_TYPES
    board.add_road([(3, 0), (4, 0)])
    board.add_observer((3, 0), 1)
    assert "hex_fog" in bpy.data.node_groups["Hex Terrain Shading"].nodes
    assert board.path((3, 0), (4, 0)).cost == 0.5


def assert_has_every_edit(obj):
    board = obj.data.hex_terrain.map
    assert [(kind.name, kind.passable, kind.water) for kind in board.types[5::2]] == [
        ("cliff", False, False),
        ("marsh", True, True),
    ]
    assert (board.cell((6, 0)).type, board.cell((6, 0)).cost, board.cell((1, 4)).blocked) == ("marsh", 2.5, True)
    assert (board.cell((5, 1)).height, board.cell((4, 2)).height) == (1.5, -2)
    assert board.settlements == (Settlement("Ash 城", 2, 4, 1, "#2040c0", ((3, 4),)),)
    assert board.rules == Rules(road_cost=0.25, highest_step=1, wrap=True, cover_height=3)
    assert board.path((7, 0), (1, 1)).cost == 1.5
    board.restore([(6, 0), (4, 2)])
    assert (board.cell((6, 0)).type, board.cell((4, 2)).height) == ("grass", 0)


def test_version_3_blend():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-3.blend"))
    (obj,) = bpy.context.scene.objects
    assert_has_every_edit(obj)
    assert np.bincount(face_values(obj, "hex_fog")[face_values(obj, "hex_part") == 0]).tolist() == [5, 7, 36]


def test_version_1_map_with_edits():
    bpy.ops.hex_terrain.import_map(filepath=str(STORED / "version-1-edited.json"))
    assert_has_every_edit(bpy.context.object)


def assert_is_the_world(obj):
    """Eroded mountains with a drawn river."""
    hex_map, board, settings = stored_map.load_map(obj.data), obj.data.hex_terrain.map, obj.data.hex_terrain
    cells = json.loads((STORED / "version-1-world.json").read_text("utf-8"))["cells"]
    assert (hex_map.rivers.tolist(), hex_map.terrain.tolist()) == (cells["river"], cells["terrain"])
    assert np.array((hex_map.height, hex_map.water_level)) == pytest.approx(
        np.array((cells["z"], cells["water_level"]))
    )
    assert hex_map.has_lakes and (settings.style, settings.irregularity, board.rules.river_cost) == ("TERRACED", 0.5, 2)
    assert (board.types[7].name, board.types[7].density, board.types[7].size) == ("plains", 2, 0.5)
    assert len(instances(obj)[0]) > 50
    assert board.cell((0, 0)).river == (1, 0)
    board.restore([(0, 0)])
    assert board.cell((0, 0)).river is None


def assert_is_the_window(obj):
    hex_map = stored_map.load_map(obj.data)
    assert (obj.data.hex_terrain.map.cell((-9, 5)).offset, len(hex_map.cells)) == ((-7, 5), 12)
    assert not np.isnan(hex_map.heights_beside(np.arange(12))).any()


def test_version_4_blend():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-4.blend"))
    world = bpy.data.objects["World"].data
    assert_is_the_window(bpy.data.objects["Window"])
    assert_is_the_world(bpy.data.objects["World"])
    stored = stored_map.load_map(world)
    caches.forget_all()
    world.hex_terrain.wind = 269  # makes the map again, from its own graph, inputs and erosion
    bpy.context.view_layer.objects.active = bpy.data.objects["World"]
    bpy.ops.hex_terrain.update(drop_edits=True)  # since the climate is not the one that made it
    assert stored_map.load_header(world).settings.wind == 269
    assert np.array_equal(stored_map.load_map(world).height, stored.height)


@pytest.mark.parametrize(("name", "check"), [("world", assert_is_the_world), ("window", assert_is_the_window)])
def test_version_1_maps_from_a_seed(name, check):
    bpy.ops.hex_terrain.import_map(filepath=str(STORED / f"version-1-{name}.json"))
    check(bpy.context.object)


def test_a_terrain_from_before_worlds_takes_their_settings():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-1.blend"))
    (obj,) = bpy.context.scene.objects
    for name, value in (("style", "TERRACED"), ("biomes", True), ("rivers", True), ("scenery", True), ("solid", True)):
        setattr(obj.data.hex_terrain, name, value)
    assert stored_map.load_header(obj.data).settings.solid and len(obj.data.hex_terrain.map.types) == 13
    assert len(instances(obj)[0])


@pytest.mark.parametrize("name", ["version-5.blend", "version-1-unreal.json", "version-1-warband.json"])
def test_terrains_for_engines(name):
    if name.endswith(".blend"):
        bpy.ops.wm.open_mainfile(filepath=str(STORED / name))
    else:
        bpy.ops.hex_terrain.import_map(filepath=str(STORED / name))
    obj = bpy.data.objects["Hex Terrain"]
    board = obj.data.hex_terrain.map
    assert [board.cell(each).height for each in ((0, 0), (1, 1), (2, 2))] == [-20, 2.5, 0]
    assert (board.types[3].warband, board.cell((0, 0)).type) == ("steppe-forest", "water")
    assert obj.matrix_world.is_negative is False
    assert name.endswith(".blend") or obj.matrix_world.translation[:2] == pytest.approx((25, 20))


@pytest.mark.parametrize("ending", [".blend", ".json"])
def test_a_terrain_of_release_0_6_opens_whole(tmp_path, ending):
    """With erosion, rivers, biomes, scenery and every edit. Written again, it is the JSON saved beside it."""
    if ending == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(STORED / "release-0.6.blend"))
        assert bpy.data.version[:2] == (4, 2)
        assert stored_map.load_layers(bpy.data.objects["Hex Terrain"].data).fog.observers == {(3, 4): 4}
    else:
        bpy.ops.hex_terrain.import_map(filepath=str(STORED / "release-0.6.json"))
    obj = bpy.context.view_layer.objects.active
    assert not was_edited(obj.data) and len(instances(obj)[0])
    cells = set(attributes.CELL.read(obj.data))
    bpy.ops.hex_terrain.update()
    assert set(attributes.CELL.read(obj.data)) == cells
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "again.json"))
    then, now = (json.loads(each.read_bytes()) for each in (STORED / "release-0.6.json", tmp_path / "again.json"))
    assert then.keys() >= {"edits", "settlements", "relief"}
    assert_holds(now, then)


def assert_holds(now, then):
    """A later release may write more."""
    if isinstance(then, dict | list):
        for key in then if isinstance(then, dict) else range(max(len(then), len(now))):
            assert_holds(now[key], then[key])
    else:
        assert now == pytest.approx(then, abs=1e-5)


def test_version_6_blend():
    """A ramp with two settlements that came with it, a chest, a block and a drape."""
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-6.blend"))
    assert bpy.data.version[:2] == (4, 2)
    shown = bpy.data.objects["Hex Terrain"].data.hex_terrain
    for _ in range(2):
        assert [each.kind for each in shown.map.markers] == ["settlement", "settlement", "chest"]
        assert shown.map.markers[2].own_fields == '{"coins": 30}' and any(shown.map.field("roads"))
        assert sum(shown.map.field("blocked")) == 1 and shown.map.types[3].material.startswith("drape")
        shown.height += 1
        assert not shown.id_data.get("hex_terrain_changes")


@pytest.mark.parametrize("name", ["release-0.7.blend", "release-0.7.json"])
def test_release_0_7_with_a_game_and_a_kit(name):
    if name.endswith(".json"):
        bpy.ops.hex_terrain.import_map(filepath=str(STORED / name))
    else:
        bpy.ops.wm.open_mainfile(filepath=str(STORED / name))
        assert {"grass", "unit-ship"} <= set(instances(bpy.context.object)[0])
    board = bpy.context.object.data.hex_terrain.map
    assert board.rules.wrap and board.game.is_seamless and board.types[2].value == 2 and board.types[6].where
    assert [(each.name, each.kind) for each in board.game.layers] == [
        ("owner", "int"),
        ("improvement", "choice"),
        ("danger", "float"),
    ]
    assert board.cell((2, 4)).fields.items() >= {"improvement": 2, "danger": 1.5}.items()
    assert [kind for _, _, kind in board.edges] == ["city wall"] * 2 and max(board.field("resource")) >= 0
    assert [each.kind for each in board.markers] == ["start"] * 2 + ["chest"] * 2 + ["model"] * 2
    assert board.markers[2].values == {"gold": 5} and board.markers[4].values == {"model": "unit-ship", "turn": 60}
    assert board.report(unit="cavalry").fairness == 1


def assert_is_the_valley(hex_map):
    (cell,) = hex_map.cells.find([(6, 10)])
    assert hex_map.degrees(cell) == pytest.approx((10.45735, 45.25515), abs=1e-5)
    assert hex_map.elevations(cell) == pytest.approx(254.67, abs=0.01)
    assert hex_map.rails.any() and hex_map.roads.any() and hex_map.has_rivers and hex_map.has_lakes
    assert {"farmland", "built-up", "forest", "snow"} <= {hex_map.types[each].name for each in hex_map.terrain}
    assert [each.name for each in hex_map.markers] == ["Großdorf", "Oberdorf", "Gold"]


def test_a_real_place_from_release_0_8():
    """Its elevations, land cover and features are gone, but for its own copies."""
    saved = read_map(STORED / "release-0.8-place.json")
    assert_is_the_valley(saved.hex_map)
    assert saved.settings.hex_km == pytest.approx(1.2) and not saved.own_fields.cells
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "release-0.8-place.blend"))
    (obj,) = bpy.context.scene.objects
    assert_is_the_valley(stored_map.load_map(obj.data))
    obj.data.hex_terrain.hex_km = 0.9
    finer = stored_map.load_map(obj.data)
    assert len(finer.cells) > 700 and finer.rails.any() and len(finer.markers) == 3
    assert {"farmland", "built-up", "snow"} <= {finer.types[each].name for each in finer.terrain}
