"""A field, a style and a format are each added from outside by one record."""

import json

import bpy
import numpy as np
import pytest

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.blender.attributes import CELL, Attribute
from hex_terrain_addon.blender.object.rebuild import was_edited
from hex_terrain_addon.blender.object.terrain import create_terrain
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.map.cutout import cut_out
from hex_terrain_addon.map.fields import FIELDS, Domain, Field
from hex_terrain_addon.settings.formats import FORMATS, Format
from hex_terrain_addon.settings.styles import STYLES, Style
from hex_terrain_addon.settings.terrain_settings import Settings
from hex_terrain_addon.ui.tools.hover import describe_cell


@pytest.fixture
def add():
    added = []

    def add(table, record):
        table.add(record)
        added.append((table, record.name))

    yield add
    for table, name in added:
        del table[name]


def reopened(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "saved.blend"))
    return bpy.context.object.data


def test_a_field_on_cells(add, terrain, run, tmp_path):
    add(FIELDS, Field("ore", np.float32, attribute="hex_ore"))
    terrain.data.hex_terrain.map.set_field("ore", [(2, 3), (3, 3)], 2.5)
    mesh = reopened(tmp_path)
    board = mesh.hex_terrain.map
    expected = [2.5 if cell in ((2, 3), (3, 3)) else 0 for cell in board.cells]
    assert board.field("ore") == expected and describe_cell(board.cell((2, 3)))[0].endswith(", ore 2.5")
    assert Attribute("hex_ore", "FLOAT", "FACE").read(mesh).tolist() == np.take(expected, CELL.read(mesh)).tolist()
    assert not was_edited(mesh)
    assert cut_out(stored_map.load_map(mesh), np.flatnonzero(expected)).values("ore").tolist() == [2.5, 2.5]

    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.json"))
    assert run("export a.json -o b.json")[0] == 0
    assert json.loads((tmp_path / "b.json").read_text())["cells"]["ore"] == expected
    bpy.ops.hex_terrain.import_map(filepath=str(tmp_path / "b.json"))
    assert bpy.context.object.data.hex_terrain.map.field("ore") == expected

    board.restore([(2, 3)])
    assert sum(board.field("ore")) == 2.5
    mesh.hex_terrain.columns = 20
    assert 3 <= board.field("ore").count(2.5) <= 6  # the same ground in cells of a quarter of the area
    with pytest.raises(TerrainError, match="must be one of blocked, resource, ore, not 'gold'"):
        board.set_field("gold", [(0, 0)], 1)


def test_a_field_on_edges(add, terrain, run, tmp_path):
    add(FIELDS, Field("rails", np.uint8, domain=Domain.LINK))
    terrain.data.hex_terrain.map.link("rails", [(1, 3), (2, 3), (3, 3)])
    mesh = reopened(tmp_path)
    board = mesh.hex_terrain.map
    assert [board.cell((q, 3)).fields for q in (1, 2, 3, 4)] == [{"rails": 1}, {"rails": 9}, {"rails": 8}, {}]
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.json"))
    assert run("export a.json -o b.json")[0] == 0
    assert json.loads((tmp_path / "b.json").read_text())["cells"]["rails"] == board.field("rails")
    board.restore([(3, 3)])
    assert sorted(filter(None, board.field("rails"))) == [1, 8]
    mesh.hex_terrain.columns = 20
    assert np.count_nonzero(board.field("rails")) == 3


def test_a_style(add, run, tmp_path):
    add(STYLES, Style("pucks", "Columns that stand apart", "support.extension:PuckMesher", lambda _: 16, lambda *_: 42))
    assert "pucks" in run("generate --help")[1]
    status, result, _ = run("generate --heightmap hills.png --columns 6 --style pucks -o a.obj -o a.json")
    columns = run("generate --heightmap hills.png --columns 6 --style columns --gap 0.4 -o b.obj")[1]
    assert status == 0 and result["triangles"] == columns["triangles"]
    assert run("export a.json -o c.glb")[1]["triangles"] == result["triangles"]

    obj = create_terrain(Settings(style="pucks", columns=4))
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    mesh = reopened(tmp_path)
    mesh.hex_terrain.columns = 5
    header = stored_map.load_header(mesh)
    assert (header.settings.style, header.stats.cells) == ("pucks", 25)


def test_a_format(add, terrain, run, tmp_path):
    add(FORMATS, Format(".csv", "Table", "A row for each cell", "support.extension:write_csv"))
    assert ".csv (Table)" in " ".join(run("generate --help")[1].split())
    assert run("generate --columns 2 --rows 1 -o a.csv")[1]["outputs"] == ["a.csv"]
    assert (tmp_path / "a.csv").read_text() == "0,0,0\n1,0,0\n"
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "b.csv"))
    assert len((tmp_path / "b.csv").read_text().splitlines()) == len(terrain.data.hex_terrain.map.cells)


def test_markers_of_any_kind_are_stored_follow_the_ground_and_are_written_again(terrain, tmp_path):
    path, chest = tmp_path / "a.json", {"kind": "chest", "name": "Gold", "q": 2, "r": 4, "coins": 30}
    bpy.ops.hex_terrain.export(filepath=str(path))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"markers": [chest]}))
    bpy.ops.hex_terrain.import_map(filepath=str(path))
    mesh = reopened(tmp_path)
    board = mesh.hex_terrain.map
    board.add_settlement((2, 4))
    assert [(each.kind, each.centre) for each in board.markers] == [("settlement", (2, 4)), ("chest", (2, 4))]
    bpy.ops.hex_terrain.update(remake=True)
    mesh.hex_terrain.columns = 20
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "b.json"))
    (q, r), written = board.settlements[0].centre, json.loads((tmp_path / "b.json").read_text())["markers"]
    assert written == [chest | {"q": q, "r": r}] and r in (8, 9)
