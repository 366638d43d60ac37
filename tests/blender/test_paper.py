"""Flat maps for players, for paper and for virtual tabletops, read back with poppler and librsvg."""

import re
import xml.etree.ElementTree as ET
from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
import pytest
from support.pictures import load_png
from support.readers import output_of

from hex_terrain_addon.export.formats.flat_map.contours import contours
from hex_terrain_addon.export.formats.flat_map.lettering import from_the_left
from hex_terrain_addon.export.formats.flat_map.patterns import patterns_of
from hex_terrain_addon.grid.layout import Layout
from hex_terrain_addon.grid.shapes import make_cells
from hex_terrain_addon.map.terrain_types import ALL_TYPES, PEOPLED_TYPES, TerrainType

SVG = "{http://www.w3.org/2000/svg}"


def new(**values):
    bpy.ops.hex_terrain.generate(**{"columns": 14, "rows": 10, "style": "COLUMNS"} | values)
    return bpy.context.object.data.hex_terrain.map


def written(path, **options):
    bpy.ops.hex_terrain.export(filepath=str(path), **options)
    return path


def words_in(path):
    """Returns each page's words, with their west, north, east and south in millimetres."""
    pages = output_of("pdftotext", "-bbox", path, "-").split("<page ")[1:]
    pattern = r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<'
    return [[(each[4], np.array(each[:4], float) * 25.4 / 72) for each in re.findall(pattern, page)] for page in pages]


@pytest.mark.parametrize("ending", [".svg", ".pdf", ".map.png"])
def test_nothing_that_is_hidden_reaches_the_players_file(tmp_path, ending):
    def handout(has_secrets, **options):
        board = new()
        board.add_marker((2, 2), "inn", "The Swan")
        if has_secrets:
            board.paint([(9, 8)], "snow")
            board.lift([(9, 8), (6, 2)], 7)
            board.add_road([(8, 7), (9, 7)])
            board.add_settlement((8, 8), name="Lair")
            board.add_marker((1, 2), "secret", "Trapdoor")
            board.add_marker((3, 2), "cache", "Gold", secret=True)
        board.add_observer((2, 2), 3)
        return written(tmp_path / f"map{ending}", **options).read_bytes()

    assert handout(True) == handout(False) != handout(True, reveal=True)


def test_the_result_says_what_is_hidden_and_reveal_shows_it(run, tmp_path, capsys):
    board = new()
    board.add_marker((1, 2), "secret", "Trapdoor")
    board.add_observer((2, 2), 1)
    written(tmp_path / "map.json")
    capsys.readouterr()
    assert "without the unseen cells (133) and secret markers (1)" in run("export map.json -o a.svg")[1]["notes"][0]
    assert not run("export map.json --reveal -o b.svg")[1]["notes"] and "Trapdoor" in Path("b.svg").read_text("utf-8")


@pytest.mark.parametrize("values", [{}, {"orientation": "FLAT", "shape": "HEXAGON", "radius": 3}])
def test_hexes_count_from_0101_at_the_top_left(tmp_path, values):
    count = len(new(**values).cells)
    root = ET.parse(written(tmp_path / "a.svg", hex_numbers=True)).getroot()
    texts = next(each for each in root if each.get("id") == "Numbers").iter(f"{SVG}text")
    col, row, x, y = np.array([(each.text[:2], each.text[2:], each.get("x"), each.get("y")) for each in texts], int).T
    assert len(set(zip(col, row, strict=True))) == count and col.min() == row.min() == 1
    assert np.corrcoef(col, x)[0, 1] > 0.95 and np.corrcoef(row, y)[0, 1] > 0.95


def test_names_cover_neither_each_other_nor_the_numbers(tmp_path):
    board = new()
    for number, cell in enumerate([(3, 4), (4, 4), (5, 4), (4, 5), (0, 0), (9, 9)]):
        board.add_marker(cell, "site", f"Muddlecombe{number}")
    words = words_in(written(tmp_path / "a.pdf", legend=False))[0]
    assert sum(word.startswith("Muddle") for word, _ in words) == 6
    # A word's box runs far above and below its letters, so only its middle counts.
    boxes = [(word, box + np.array((0, 0.35, 0, -0.35)) * (box[3] - box[1])) for word, box in words]
    for (first, one), (second, other) in combinations(boxes, 2):
        assert not ((one[:2] < other[2:]) & (other[:2] < one[2:])).all(), (first, second)


@pytest.mark.parametrize(("paper", "pages"), [("A4", 2), ("LETTER", 2), ("A3", 1)])  # for 368 by 227 mm
def test_a_pdf_is_true_to_size_and_has_every_hex_on_few_pages(tmp_path, paper, pages):
    new().add_settlement((3, 4), name="Großdorf")
    found = words_in(written(tmp_path / "a.pdf", hex_width=25.4, paper=paper))
    middles = {word: (box[:2] + box[2:]) / 2 for word, box in found[0]}
    assert len(found) == pages and [word for word, _ in found[-1]].count("Großdorf") >= 1
    assert middles["0603"] - middles["0101"] == pytest.approx((127, 25.4 * 3**0.5), abs=0.1)
    numbers = [word for page in found for word, _ in page if re.fullmatch(r"\d{4}", word)]
    assert len(set(numbers)) >= 138 and "0606" in numbers  # a name covers some, and the key gives its own


@pytest.mark.parametrize(
    ("options", "message"),
    [("--hex-width 200", "lower --hex-width to 164"), ("--columns 200 --hex-width 50", "pages, over")],
)
def test_what_no_paper_holds_is_refused(run, options, message):
    status, _, error = run(f"generate --style columns {options} -o a.pdf")
    assert status and message in error


def test_librsvg_draws_a_large_map_at_its_size(run):
    assert run("generate --columns 260 --heightmap hills.png --style columns --hex-width 2 -o a.svg")[0] == 0
    output_of("rsvg-convert", "--dpi-x", 25.4, "--dpi-y", 25.4, "-o", "a.png", "a.svg")
    assert load_png(Path("a.png")).shape[1] in (521, 522) and Path("a.svg").stat().st_size > 10e6
    assert {"Terrain", "Contours", "Grid", "Legend"} <= {each.get("id") for each in ET.parse("a.svg").getroot()}


@pytest.mark.parametrize(
    ("options", "grid", "first"),
    [
        ("--rows 4", "Rows, Odd", (60, 34.6)),
        ("--rows 5", "Rows, Even", (30, 34.6)),
        ("--orientation flat", "Columns, Odd", (34.6, 60)),
    ],
)
def test_a_picture_has_the_grid_that_the_result_names(run, options, grid, first):
    notes = run(f"generate --columns 6 {options} --hex-pixels 60 --no-legend -o a.map.png")[1]["notes"]
    picture = load_png(Path("a.map.png"))[..., :3].sum(axis=2)
    assert f"Hexagonal {grid}, size 60, scene {picture.shape[1]} by {picture.shape[0]}," in notes[0]
    x, y = np.rint(first).astype(int)
    line = picture[y, x : x + 240] if "Rows" in grid else picture[y : y + 240, x]
    assert np.abs(line.reshape(-1, 60).argmin(axis=1) - 29.5).max() <= 1


def test_arabic_is_joined_and_runs_from_the_right():
    assert from_the_left("بلاد 12") == "12 \ufea9\ufefc\ufe91"
    assert from_the_left("Old \u05d0\u05d1 (mill)") == "Old \u05d1\u05d0 (mill)"


def test_no_two_types_have_one_symbol():
    patterns = patterns_of((*ALL_TYPES, *PEOPLED_TYPES, TerrainType("lava"), TerrainType("ash")))
    assert len({each and each.parts.tobytes() for each in patterns}) == len(patterns)


def test_a_cone_has_round_contours():
    cells = make_cells("hexagon", 0, 0, 12, Layout())
    centres = np.array((1, 1j)) @ Layout().to_world(cells.q, cells.r)
    radii = np.abs(contours(cells, centres, (15.5 - np.abs(centres).clip(1)) / 5))
    assert np.unique(np.rint((radii - 0.5) / 5)).tolist() == [1, 2] and np.abs((radii + 2) % 5 - 2.5).max() < 0.15
