"""Scenery and tile kits, as Blender evaluates and exports them."""

from math import radians

import bpy
import numpy as np
import pytest
import trimesh
from mathutils import Vector
from support.scenes import instances, snapshot, triangle_count

from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.ui import draft


def collection(name, *objects):
    made = bpy.data.collections.new(name)
    for obj in objects:
        for home in obj.users_collection:
            home.objects.unlink(obj)
        made.objects.link(obj)
    return made


def prism(name, radius=1.0, depth=0.5, **placing):
    bpy.ops.mesh.primitive_cylinder_add(vertices=6, radius=radius, depth=depth, **placing)
    bpy.context.object.name = bpy.context.object.data.name = name
    return bpy.context.object


def generate(**values):
    bpy.data.objects["Cube"].hide_set(True)
    bpy.ops.hex_terrain.generate(**{"columns": 8, "rows": 8} | values)
    return bpy.context.object


def test_scenery_is_instances_on_the_one_object_and_follows_it(heightmap):
    obj = generate(heightmap=heightmap, scenery=True, columns=20, rows=20)
    obj.location = 5, 6, 7
    names, matrices = instances(obj)
    assert len(names) > 100 and {"Hex Pine", "Hex Oak", "Hex Rocks"} <= set(names)
    assert len(bpy.context.scene.objects) == 4
    for x, y, z in matrices[::10, :3, 3] - (5, 6, 7):
        assert obj.ray_cast((x, y, 99), (0, 0, -1))[1].z == pytest.approx(z, abs=1e-3)
    obj.data.hex_terrain.scenery = False
    assert not obj.modifiers and not any("Scenery" in name for names in snapshot().values() for name in map(str, names))


def test_it_follows_edits_and_leaves_no_data_behind():
    obj = generate(scenery=True, style="COLUMNS")
    board = obj.data.hex_terrain.map
    board.paint(board.cells, "forest")
    before = snapshot()
    assert len(instances(obj)[0]) == 5 * 64
    board.lift(board.cells, 2)
    assert instances(obj)[1][:, 2, 3] == pytest.approx(2)
    board.set_type("forest", density=1)
    board.add_observer((3, 3), 0)
    assert len(instances(obj)[0]) == 1
    assert snapshot() == before


def test_a_duplicate_has_scenery_of_its_own():
    first = generate(scenery=True)
    count = len(instances(first)[0])
    bpy.ops.object.duplicate()
    bpy.context.object.data.hex_terrain.scenery_density = 4
    assert len(instances(first)[0]) == count < len(instances(bpy.context.object)[0])


def test_a_users_collection_is_scattered_with_its_scale_and_children_and_kept(tmp_path):
    trunk, crown = prism("Trunk", location=(9, 9, 9)), prism("Crown", location=(0, 0, 1))
    trunk.scale, crown.parent = (0.1, 0.1, 0.2), trunk
    collection("Trees", trunk, crown, prism("Stone"))
    obj = generate(scenery=True)
    obj.data.hex_terrain.map.set_type("grass", scenery="Trees", density=1, random_size=0, size=2, fits_cell=False)
    bpy.data.collections["Trees"].name = "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.context.object.data.hex_terrain.scenery_seed = 1
    assert bpy.context.object.data.hex_terrain.map.types[3].scenery == "Renamed"
    names, matrices = instances(bpy.context.object)
    assert 15 < np.count_nonzero(names == "Trunk") == np.count_nonzero(names == "Crown") == 64 - sum(names == "Stone")
    assert matrices[names == "Trunk", 2] == pytest.approx(np.tile((0, 0, 0.4, 0), (sum(names == "Trunk"), 1)), abs=1e-5)
    assert matrices[names == "Crown", 2, 3] == pytest.approx(0.4)


def test_obj_holds_scenery_only_when_asked(tmp_path):
    obj = generate(scenery=True)
    before, faces = snapshot(), []
    for asked in (False, True):
        bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.obj"), write_scenery=asked)
        faces.append(len(trimesh.load(tmp_path / "a.obj", force="mesh", process=False).faces))
    pieces = sum(triangle_count(bpy.data.objects[name]) for name in instances(obj)[0])
    assert faces == [triangle_count(obj), triangle_count(obj) + pieces] and pieces
    assert snapshot() == before and obj.modifiers[0].show_viewport


@pytest.fixture
def kit():
    """Of three sizes and turns, none on the origin. One is known by the collection that it is in."""
    turned = prism("hex_grass_b", 0.3, 0.06, rotation=(0, 0, radians(30)), location=(4, 1, 2))
    scaled = prism("Boulders", 5, 5, rotation=(0, 0, 1))
    scaled.scale = 2, 2, 2
    made = collection("Kit", prism("hex_grass_a"), turned)
    made.children.link(collection("Rock tiles", scaled))
    return made


@pytest.mark.parametrize("values", [{}, {"orientation": "FLAT", "cell_size": 3, "stretch_x": 1.5, "gap": 0.2}])
def test_a_kit_stands_in_for_its_types_tiles(kit, heightmap, values):
    obj = generate(heightmap=heightmap, tile_kit="Kit", scenery_density=0, **values)
    board, layout = obj.data.hex_terrain.map, stored_map.load_header(obj.data).layout
    board.paint(board.cells[:40], "grass")
    board.paint(board.cells[40:50], "rock")
    board.paint(board.cells[50:], "sand")
    names, matrices = instances(obj)
    assert (len(names), {each.split()[0] for each in names}) == (64, {"hex_grass_a", "hex_grass_b", "Boulders"})
    turns = set()
    for name, matrix in zip(names, matrices, strict=True):
        points = np.array([each.co.to_4d() for each in bpy.data.objects[name].data.vertices]) @ matrix.T
        top = points[points[:, 2] > points[:, 2].max() - 1e-3]
        cell = tuple(map(int, layout.to_cell(*top.mean(axis=0)[:2])))
        assert board.cell(cell).type == ("rock" if "Boulders" in name else "sand" if "sand" in name else "grass")
        own = [
            f
            for f in obj.data.polygons
            if obj.data.attributes["hex_cell"].data[f.index].value == board.cells.index(cell)
        ]
        corners = np.array([obj.data.vertices[each].co for each in own[0].vertices])
        assert np.linalg.norm(top[:, None, :3] - corners, axis=2).min(axis=0) == pytest.approx(0, abs=0.02)
        turns.add((name, int(np.linalg.norm(top[0, :3] - corners, axis=1).argmin())))
        # The generated column ends at the tile's underside.
        assert obj.ray_cast(Vector((*top.mean(axis=0)[:2], 99)), (0, 0, -1))[1].z == pytest.approx(
            points[:, 2].min(), abs=1e-3
        )
    assert len(turns) > 12


def test_a_kit_keeps_its_tiles_at_a_preset_exports_and_goes_away_again(kit, tmp_path):
    obj = generate(tile_kit="Kit", columns=16, rows=16, resolution="QUARTER", turn_tiles=False, scenery_density=0)
    assert (count := len(instances(obj)[0])) == 256
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.obj"))
    assert len(trimesh.load(tmp_path / "a.obj", force="mesh", process=False).faces) == triangle_count(obj) + 20 * count
    obj.data.hex_terrain.style = "SMOOTH"
    assert "stands in for columns" in draft.problem_of(obj.data)
    obj.data.hex_terrain.tile_kit, obj.data.hex_terrain.scenery = "", False
    assert not obj.modifiers and "hex_sink" not in obj.data.attributes


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Gone", "no collection named 'Gone'"),
        ("Collection", "none of its models is a plain hexagon"),
        ("Boxes", "none of its models is a plain hexagon"),
    ],
)
def test_a_bad_kit_is_named_and_adds_nothing(name, message):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = "grass"
    collection("Boxes", bpy.context.object)
    before = snapshot()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.hex_terrain.generate(tile_kit=name)
    assert snapshot() == before


def empty(name, *children):
    made = bpy.data.objects.new(name, None)
    for child in children:
        child.parent = made
    return [made, *children]


def nested():
    kit, tiles = collection("Kit"), collection("Tiles")
    kit.children.link(tiles)
    tiles.children.link(collection("grass", prism("a")))


def collection_instance():
    (holder,) = empty("grass")
    holder.instance_type, holder.instance_collection = "COLLECTION", collection("Source", prism("a"))
    collection("Kit", holder)


def thickened_while_hidden():
    bpy.ops.mesh.primitive_circle_add(vertices=6, fill_type="NGON")
    tile = bpy.context.object
    tile.name, tile.hide_viewport, solidify = "grass", True, tile.modifiers.new("", "SOLIDIFY")
    solidify.thickness, solidify.offset = 0.5, 1
    collection("Kit", tile)


@pytest.mark.parametrize(
    "make",
    [
        nested,
        collection_instance,
        thickened_while_hidden,
        lambda: collection("Kit", *empty("Root", prism("hex_grass"), prism("hex_water", location=(3, 0, 0)))),
        lambda: collection("Kit", *empty("Root", prism("hex_grass"), prism("Pebble", 0.1))),
    ],
)
def test_kits_as_people_lay_them_out(make):
    make()
    obj = generate(tile_kit="Kit", columns=3, rows=1)
    for x in (-(3**0.5), 0, 3**0.5):
        is_hit, point, *_ = bpy.context.scene.ray_cast(
            bpy.context.evaluated_depsgraph_get(), (x + 0.8, 0, 0.4), (0, 0, -1)
        )
        assert is_hit and point.z == pytest.approx(0, abs=1e-4)
        assert obj.ray_cast((x, 0, 9), (0, 0, -1))[1].z == pytest.approx(-0.5, abs=1e-4)


def test_the_setting_follows_a_renamed_kit_and_a_deleted_model_does_no_harm(kit):
    def models():
        return {
            each.split()[0] for each in instances(obj)[0]
        }  # a white model is tinted, and its copy named for the type

    obj = generate(tile_kit="Kit", scenery_density=0)
    kit.name = "Old"
    collection("Kit", prism("grass"))
    assert obj.data.hex_terrain.tile_kit == "Old"
    obj.data.hex_terrain.map.block([(0, 0)])
    assert models() == {"hex_grass_a", "hex_grass_b"}
    bpy.data.objects.remove(bpy.data.objects["hex_grass_a"])
    assert "hex_grass_b" in models()
    obj.data.hex_terrain.tile_kit = "Kit"
    assert models() == {"grass"}


def test_append_brings_the_scenery_and_nothing_else_to_see(tmp_path):
    count = len(instances(generate(scenery=True))[0])
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Hex Terrain")
    (obj,) = (each for each in bpy.context.scene.objects if not each.hide_render)
    assert len(instances(obj)[0]) == count
    assert len(bpy.context.scene.objects) == 1 or bpy.app.version < (4, 3)
    before = set(bpy.data.objects)
    obj.data.hex_terrain.scenery_seed = 1
    assert (list(bpy.context.scene.objects), set(bpy.data.objects)) == ([obj], before)
