"""A game's ruleset and data: through files, saving, regenerating and stamps."""

import json
import xml.etree.ElementTree as ET
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import pytest
from support.pictures import load_png
from support.scenes import face_values, positions, triangle_count

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.blender.object.live import live_map
from hex_terrain_addon.ui import probe
from hex_terrain_addon.ui.overlays.tints import Tints
from hex_terrain_addon.ui.properties.options import options
from hex_terrain_addon.ui.tools import selection

NAME = '<b>"A" & 城</b>'


def new(**values):
    bpy.ops.hex_terrain.generate(**{"columns": 12, "rows": 10, "style": "COLUMNS", "scenery": False} | values)
    return bpy.context.object.data.hex_terrain.map


def with_data(**values):
    board = new(ruleset="skirmish", **values)
    board.add_layer("danger", "float", default=0.5)
    board.set_field("spawn", [(1, 2), (2, 2)], "defenders")
    board.set_field("objective", [(2, 2)], True)
    board.set_field("danger", [(1, 2)], 2.25)
    board.set_edges([((1, 2), (2, 2))], "door")
    board.set_edges([((1, 2), (1, 3))], "wall")
    board.add_marker((2, 2), "chest", NAME, gold=5, locked=True)
    board.paint([(2, 2)], "mud")
    return board


def data_of(board):
    units = [(each.name, each.flies, each.costs_on(board.types)) for each in board.game.units]
    return (
        replace(board.game, units=()),
        units,
        board.edges,
        board.markers,
        [board.field(each.name) for each in board.game.layers],
    )


def walk(value):
    yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from walk(each)


def test_map_json_holds_it_all_in_the_agreed_keys(tmp_path):
    before = data_of(with_data())
    bpy.ops.hex_terrain.export(filepath=str(path := tmp_path / "a.json"))
    saved = json.loads(path.read_text(encoding="utf-8"))
    assert None not in walk(saved)
    assert not any(isinstance(each, list) and list in map(type, each) for each in walk(saved))
    assert {"q", "r", "side", "kind"} == set(saved["edges"]) and len(saved["edges"]["q"]) == 2
    assert sorted(set(saved["cells"]["danger"])) == [0.5, 2.25] and sum(saved["cells"]["spawn"]) == 4
    assert {"kind": "chest", "name": NAME, "q": 2, "r": 2}.items() <= saved["markers"][0].items()
    assert saved["units"][0]["costs"] == [-1, 1, 1, 2] and saved["terrains"][2]["cover"] == 2
    bpy.ops.hex_terrain.import_map(filepath=str(path))
    assert data_of(bpy.context.object.data.hex_terrain.map) == before


def test_it_survives_saving_and_a_new_seed(tmp_path):
    before = data_of(with_data(preset="ISLAND"))
    bpy.ops.wm.save_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    shown = bpy.context.object.data.hex_terrain
    assert data_of(shown.map) == before
    shown.seed, shown.style = 4, "SMOOTH"
    assert data_of(shown.map) == before
    assert [each.name for each in shown.map.types] == ["water", "grass", "forest", "mud"]


@pytest.mark.parametrize("style", ["COLUMNS", "TERRACED", "SMOOTH"])
def test_layers_and_edges_show_on_the_mesh(style):
    board = new(style=style)
    plain = triangle_count(bpy.context.object)
    board.add_layer("owner")
    board.set_field("owner", [(1, 2)], 7)
    board.set_edges([((1, 2), (2, 2))], "wall")
    assert set(face_values(bpy.context.object, "hex_owner")) == {0, 7}
    assert triangle_count(bpy.context.object) > plain and positions(bpy.context.object)[:, 2].max() > 0.2


def test_a_saved_ruleset_gives_another_map_the_same_game(tmp_path):
    board = with_data()
    bpy.ops.hex_terrain.save_types(filepath=str(tmp_path / "game.json"))
    other = new(ruleset=str(tmp_path / "game.json"))
    assert (data_of(other)[:2], other.rules, other.types) == (data_of(board)[:2], board.rules, board.types)


def test_own_types_lie_where_they_are_told(run):
    Path("r.toml").write_text(
        '[[terrains]]\nname = "sea"\nwater = true\n[[terrains]]\nname = "low"\n'
        '[[terrains]]\nname = "high"\nwhere = { altitude = [0.5, 1] }\n'
    )
    assert run("generate --preset island --columns 30 --ruleset r.toml -o a.json")[0] == 0
    saved = json.loads(Path("a.json").read_text())
    kind, height = np.array(saved["cells"]["terrain"]), np.array(saved["cells"]["z"])
    assert [each["name"] for each in saved["terrains"]] == ["sea", "low", "high"]
    assert height[kind == 0].max() <= height[kind == 1].min() and height[kind == 1].max() <= height[kind == 2].min()
    sea = height[kind == 1].min()
    assert (height[kind == 2].min() - sea) / (height.max() - sea) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"terrains": [{"name": "a", "where": {"altitud": [0, 1]}}]}, "terrains[0].where"),
        ({"terrains": [{"name": "a", "cost": "x"}]}, "terrains[0].cost"),
        ({"layers": [{"name": "a", "kind": "text"}]}, "layers[0].kind"),
        ({"units": [{"name": "a", "costs": {"lava": 1}}]}, "units[0].costs"),
        ({"edge_kinds": [{"name": "a"}, {"name": "a"}]}, "edge_kinds[1].name"),
        ({"rules": {"road_cots": 1}}, "rules.road_cots"),
    ],
)
def test_a_mistake_in_a_ruleset_is_named_by_its_field(run, more, field):
    Path("r.json").write_text(json.dumps({"terrains": [{"name": "a"}]} | more))
    status, _, err = run("generate --ruleset r.json -o a.json")
    assert status and field in err and not Path("a.json").exists()


@pytest.mark.parametrize(
    ("turn", "mirror", "second"), [(0, False, (4, 5)), (60, False, (3, 6)), (0, True, (2, 5)), (180, False, (2, 5))]
)
def test_a_stamp_carries_everything_to_another_map(turn, mirror, second):
    stamp, other = with_data().copy([(0, 2), (1, 2), (2, 2)]), new()
    other.paste(stamp, (3, 5), turn, mirror)
    assert (other.cell(second).type, other.cell((3, 5)).fields["danger"]) == ("mud", 2.25)
    assert [(each.centre, each.name) for each in other.markers] == [(second, NAME)]
    assert sorted(kind for _, _, kind in other.edges) == ["door", "wall"]
    assert other.path((3, 5), second).cost == 4 and second not in other.sight((3, 5), 1)
    with pytest.raises(TerrainError, match="multiple of 60"):
        other.paste(stamp, (3, 5), 45)


def test_a_flat_map_is_true_to_size_and_keeps_text_as_text(tmp_path):
    with_data()
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.svg"), hex_width=20, legend=False, hex_numbers=True)
    root = ET.parse(tmp_path / "a.svg").getroot()
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(12.5 * 20, abs=0.1)
    assert {NAME, "0101", "1210"} <= {each.text for each in root.iter("{http://www.w3.org/2000/svg}text")}
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.map.png"), hex_pixels=40, legend=False)
    pixels = load_png(tmp_path / "a.map.png")
    assert (
        pixels.shape[1] == 500 and np.abs(255 * np.median(pixels[..., :3], axis=(0, 1)) - (0xB4, 0xCA, 0x8B)).max() < 25
    )  # grass on paper


def test_edits_in_a_block_wait_for_its_end_and_an_error_drops_them():
    board, obj = new(), bpy.context.object
    with board.editing():
        board.lift([(1, 2)], 2)
        board.lift([(1, 2)], 1)
        assert board.cell((1, 2)).height == 3 and positions(obj)[:, 2].max() == 0
    assert positions(obj)[:, 2].max() == 3
    with pytest.raises(TerrainError, match="within editing"), board.editing():
        board.lift([(1, 2)], 1)
        board.add_type("lava")
    assert board.cell((1, 2)).height == 3


@pytest.mark.parametrize(("turn", "mirror"), [(0, False), (2, False), (1, True)])
def test_the_outline_of_a_stamp_is_the_border_of_what_it_pastes(turn, mirror):
    board, mesh, shape = new(), bpy.context.object.data, [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (3, 0)]
    board.paint(shape, "rock")
    selection.select(mesh, live_map(mesh), live_map(mesh).board.map.cells.find(shape))
    options().stamp_turn, options().stamp_mirror = turn, mirror
    other = new()
    other.paste(selection.stamp(), (3, 5), 60 * turn, mirror)
    live = live_map(bpy.context.object.data)
    is_rock = np.array([other.cell(each).type == "rock" for each in other.cells])
    side, cell = np.nonzero(is_rock & ~is_rock[live.board.map.cells.neighbours])
    assert sorted(zip(*selection.footprint(live, (3, 5)), strict=True)) == sorted(zip(cell, side, strict=True))


def test_a_layer_on_show_does_not_change_the_outline_of_a_selection():
    with_data()
    live = live_map(mesh := bpy.context.object.data)
    shown = partial(Tints, live, cost=False, fog=False, blocked=False, layer=live.header.game.fields["spawn"])
    assert live.board.map.cells.listed(np.flatnonzero(shown(None).outlined)) == [(1, 2), (2, 2)]
    selection.select(mesh, live, cells := live.board.map.cells.find([(2, 2), (3, 2)]))
    assert np.flatnonzero(shown(probe.answer_for(mesh)).outlined).tolist() == cells.tolist()
