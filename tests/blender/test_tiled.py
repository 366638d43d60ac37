import base64
import gzip
import json
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from support.pictures import ROOT, save_png
from support.readers import cell_positions, tiled_picture

REAL_MAPS = sorted((ROOT.parent / "shared" / "tiled").glob("*.tmx"))
GIDS = np.array([[1, 2, 0], [3, 1 | 1 << 31 | 1 << 28, 2]], "<u4")


def document_of(path):
    return json.loads(Path(path).read_text("utf-8"))


def colors_at_cells(picture, cells, tile):
    """The cells' centres are spread over the box of what Tiled drew, less half a tile all round."""
    drawn = np.argwhere(picture[..., 3] > 0)
    low, high = drawn.min(axis=0) + np.array(tile[::-1]) / 2, drawn.max(axis=0) + 1 - np.array(tile[::-1]) / 2
    places = cells[:, 1::-1] * (-1, 1)
    rows, columns = (low + (places - places.min(axis=0)) / np.ptp(places, axis=0) * (high - low)).astype(int).T
    return ["#" + bytes(each).hex() for each in np.rint(255 * picture[rows, columns, :3]).astype("u1")]


def colors_of_cells(document):
    return [document["terrains"][each]["color"] for each in document["cells"]["terrain"]]


def tmx(data, tileset="", attributes='staggeraxis="y" staggerindex="odd"'):
    Path("in.tmx").write_text(
        f'<map orientation="hexagonal" width="3" height="2" {attributes}>{tileset}'
        f'<group><layer name="Ground" width="3" height="2">{data}</layer></group></map>'
    )


def packed(compression, pack):
    text = base64.b64encode(pack(GIDS.tobytes())).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


@pytest.mark.parametrize("shape", ["--columns 7 --rows 6", "--columns 6 --rows 7", "--shape hexagon --radius 3"])
@pytest.mark.parametrize("offset", ["odd", "even"])
@pytest.mark.parametrize("orientation", ["pointy", "flat"])
def test_tiled_draws_each_cell_in_its_colour_and_we_read_it_back(run, orientation, offset, shape):
    run(f"generate --heightmap hills.png {shape} --orientation {orientation} --offset {offset} -o map.tmx -o map.json")
    document, cells = document_of("map.json"), cell_positions("map.json")
    tile = (52, 60) if orientation == "pointy" else (60, 52)
    assert colors_at_cells(tiled_picture("map.tmx"), cells, tile) == colors_of_cells(document)
    assert run("export map.tmx -o back.json")[0] == 0
    back = document_of("back.json")
    assert sorted(cell_positions("back.json")[:, :2].round(3).tolist()) == sorted(cells[:, :2].round(3).tolist())
    assert colors_at_cells(tiled_picture("map.tmx"), cell_positions("back.json"), tile) == colors_of_cells(back)
    assert all(kind in document["terrains"] for kind in back["terrains"])
    if "rows" in shape:
        assert (back["layout"]["offset"], back["cells"]["q"]) == (offset, document["cells"]["q"])


@pytest.mark.parametrize("orientation", ["POINTY", "FLAT"])
def test_a_settlement_is_a_point_on_its_tile(tmp_path, orientation):
    bpy.ops.hex_terrain.generate(columns=5, rows=4, orientation=orientation)
    board = bpy.context.object.data.hex_terrain.map
    for cell in ((1, 1), (2, 2)):
        board.add_settlement(cell)
        board.paint([cell], "snow")
    path = tmp_path / ("a b.tmx" if sys.platform == "win32" else "a:b.tmx")
    bpy.ops.hex_terrain.export(filepath=str(path))
    root = ElementTree.parse(path)
    points = [(float(each.get("y")), float(each.get("x"))) for each in root.iter("object")]
    snow = np.argwhere(np.rint(255 * tiled_picture(path)[..., 0]) == 0xF1) + 0.5
    nearest = np.linalg.norm(snow[:, None] - points, axis=2).argmin(axis=1)
    middles = [np.quantile(snow[nearest == each], (0, 1), axis=0).mean(axis=0) for each in (0, 1)]
    assert np.array(middles) == pytest.approx(np.array(points), abs=4)  # its marker hides a tip


@pytest.mark.parametrize("path", REAL_MAPS, ids=lambda path: path.name)
def test_real_maps_have_every_cell_where_tiled_draws_it(run, path):
    """They come without tilesets, so each tile is given a small square of its own colour."""
    tree = ElementTree.parse(path)
    root, colors = tree.getroot(), np.random.default_rng(0).integers(256, size=(32, 3))
    tile, layers = (int(root.get("tilewidth")), int(root.get("tileheight"))), root.findall("layer")
    sheet = np.zeros((tile[1], 32, tile[0], 4))
    sheet[tile[1] // 2 - 2 : tile[1] // 2 + 2, :, tile[0] // 2 - 2 : tile[0] // 2 + 2] = np.insert(
        colors / 255, 3, 1, 1
    )[:, None]
    save_png("sheet.png", sheet.reshape(tile[1], -1, 4), 8)
    tileset = (
        f'<tileset firstgid="1" tilewidth="{tile[0]}" tileheight="{tile[1]}"><image source="sheet.png"/></tileset>'
    )
    root[:] = [ElementTree.fromstring(tileset), *reversed(layers)]  # so that the lowest is what shows
    tree.write("drawn.tmx")
    assert run(f"export {path.as_posix()} -o map.json")[0] == 0
    document, picture = document_of("map.json"), tiled_picture("drawn.tmx")
    gids = [int(document["terrains"][each]["name"].split()[1]) for each in document["cells"]["terrain"]]
    expected = ["#" + bytes(colors[gid - 1].tolist()).hex() for gid in gids]
    assert colors_at_cells(picture, cell_positions("map.json"), (4, 4)) == expected
    assert np.count_nonzero(picture[..., 3]) == 16 * len(gids)


@pytest.mark.parametrize(
    "data",
    [
        f'<data encoding="csv">\r\n{",".join(map(str, GIDS.ravel()))}\r\n</data>',
        "<data>" + "".join(f'<tile gid="{each}"/>' if each else "<tile/>" for each in GIDS.ravel()) + "</data>",
        packed("", bytes),
        packed("zlib", zlib.compress),
        packed("gzip", gzip.compress),
        '<data encoding="csv"><chunk x="-4" y="-2" width="3" height="2">1,2,0,3,1,2</chunk></data>',
    ],
)
def test_each_encoding_gives_the_same_map(run, data):
    save_png("tiles.png", np.array([[(1, 0, 0), (0, 1, 0), (0, 0, 1)]]), 8)
    Path("set.tsx").write_text(
        '<tileset tilewidth="1" tileheight="1"><image source="tiles.png"/><tile id="1" class="Water"/>'
        '<tile id="2" type="bog"><properties><property name="cost" value="4"/></properties></tile></tileset>'
    )
    tmx(data, '<tileset firstgid="1" source="set.tsx"/>', f'staggeraxis="y" infinite="{int("chunk" in data)}"')
    assert run("export in.tmx -o map.json")[0] == 0
    document = document_of("map.json")
    assert [(each["name"], each["color"], each["cost"], each["water"]) for each in document["terrains"]] == [
        ("tile 1", "#ff0000", 1, False),
        ("Water", "#00ff00", 1, True),
        ("bog", "#0000ff", 4, False),
    ]
    assert (document["cells"]["terrain"], document["cells"]["col"]) == ([2, 0, 1, 0, 1], [0, 1, 2, 0, 1])
    assert (document["layout"]["offset"], document["cells"]["row"]) == ("even", [0, 0, 0, 1, 1])


def test_layers_and_the_panel(run, heightmap):
    tmx(
        '<data encoding="csv">1,1,1,1,1,0</data></layer>'
        '<layer name="Woods" width="3" height="2"><data encoding="csv">2,0,0,0,0,2</data>'
    )
    result = run("export in.tmx -o map.json")[1]
    assert result["cells"] == 6 and "1 tiles lie over others" in result["notes"][0]
    assert run("export in.tmx --layer Woods -o map.json")[1]["cells"] == 2
    assert run("path in.tmx --from 0 0 --to 2 0")[1]["cost"] == 2
    bpy.ops.hex_terrain.import_map(filepath="in.tmx")
    settings = bpy.context.object.data.hex_terrain
    settings.heightmap = heightmap
    facts = [settings.map.cell(each) for each in settings.map.cells]
    assert [each.type for each in facts] == ["tile 1", "tile 1", "tile 2", "tile 1", "tile 1", "tile 1"]
    assert len({each.height for each in facts}) == 6


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ('<data encoding="csv">1,2,3</data>', "", "fewer than the 6 tiles"),
        ('<data encoding="csv">1,2,3,x,5,6</data>', "", "not valid csv"),
        ('<data encoding="csv">1,2,3,-4,5,6</data>', "", "no tile's id"),
        ('<data encoding="csv">0,0,0,0,0,0</data>', "", "it has 0 tiles"),
        (packed("zstd", bytes), "", "zstd cannot be read"),
        (packed("zlib", lambda _: zlib.compress(bytes(10**7))), "", "more than the 6 tiles"),
        (packed("gzip", lambda raw: gzip.compress(raw)[:-6]), "", "not valid gzip"),
        ('<data encoding="csv"><chunk x="0" y="0" width="9000" height="9000">1</chunk></data>', "", "over the limit"),
        ("<data>", "", "not valid XML"),
        (packed("", bytes), "--layer Sky", "--layer takes 'Ground'"),
        (packed("", bytes), "-o in.tmx", "being read"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_maps_are_refused(run, data, options, message):
    tmx(data)
    before = Path("in.tmx").read_bytes()
    status, _, err = run(f"export in.tmx -o map.json {options}")
    assert status == 1 and message in err
    assert Path("in.tmx").read_bytes() == before and not Path("map.json").exists()


def test_a_tileset_in_json_with_a_games_own_properties(run):
    properties = [{"name": "cost", "value": -1}, {"name": "color", "value": "#f00"}, {"name": "water", "value": True}]
    Path("set.tsj").write_text(json.dumps({"tiles": [{"id": 0, "type": "forest", "properties": properties}]}))
    tmx(packed("", bytes), '<tileset firstgid="1" source="set.tsj"/>')
    assert run("export in.tmx -o map.json")[0] == 0
    kind = document_of("map.json")["terrains"][0]
    assert (kind["name"], kind["cost"], kind["color"], kind["water"]) == ("forest", 2, "#4d8348", True)
