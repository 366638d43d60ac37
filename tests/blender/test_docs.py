import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import write_reference
from support.pictures import ROOT, hills, save_png

from hex_terrain_addon.base import limits
from hex_terrain_addon.cli.main import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(language):
    return [each for page in PAGES for each in re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.mark.parametrize("path", write_reference.PAGES, ids=lambda path: path.name)
def test_the_reference_is_current(path):
    assert path.read_text("utf-8") == write_reference.PAGES[path]()


# By the words that start a row of docs/limits.md, the limits that the row gives, in its order.
LIMIT_ROWS = {
    "Cells in a map": (limits.MAX_CELLS, limits.MAX_SIDE),
    "Triangles at Full": (limits.MAX_TRIANGLES,),
    "Pixels in a heightmap": (limits.MAX_PIXELS,),
    "A heightmap or type picture's file": (limits.MAX_HEIGHTMAP_FILE, limits.MAX_POINT_FILE, limits.MAX_COMPANION_FILE),
    "What a `.zip`": (limits.MAX_UNPACKED,),
    "Tiles of one ground": (limits.MAX_TILE_FILES,),
    "Map JSON": (limits.MAX_MAP_FILE,),
    "A Tiled map": (limits.MAX_TILED_FILE, limits.MAX_TILES),
    "A file to fit": (limits.MAX_FIT_FILE,),
    "A GeoJSON file": (limits.MAX_FEATURE_FILE, limits.MAX_FEATURE_NESTING),
    "A batch file": (limits.MAX_BATCH_FILE, limits.MAX_BATCH_JOBS),
    "Models in a tile kit": (limits.MAX_KIT_FILES,),
    "Pieces of scenery": (limits.MAX_INSTANCES,),
    "Chunks": (limits.MAX_CHUNKS,),
    "Terrain types": (limits.MAX_TYPES,),
    "Settlements": (limits.MAX_SETTLEMENTS,),
    "Layers, edge kinds": (limits.MAX_KINDS,),
    "Players": (limits.MAX_PLAYERS,),
    "Cells in a flat map": (limits.MAX_FLAT_CELLS, limits.MAX_PAGES),
    "A cell's q or r": (limits.MAX_COORDINATE,),
    "The radius of a brush": (limits.MAX_BRUSH_RADIUS,),
    "Steps along all the lines": (limits.MAX_SIGHT_STEPS,),
}


def test_each_row_of_the_limits_gives_the_limits_that_the_code_has():
    table = (ROOT / "docs/limits.md").read_text("utf-8").partition("|---|---|\n")[2].partition("\n\n")[0]
    rows = [line.strip("| ").split(" | ") for line in table.splitlines()]
    for (subject, text), (start, values) in zip(rows, LIMIT_ROWS.items(), strict=True):
        stated = tuple(int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*\d|\d", text))
        assert subject.startswith(start) and stated[: len(values)] == values, subject


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_png("island.png", hills())
    save_png("world.png", np.where(hills()[..., None] < 0.5, (0.45, 0.64, 0.78), (0.6, 0.8, 0.5)), 8)
    (hills() * 2000).astype(">i2").tofile("N43E007.hgt")
    (hills() * 1000).astype(">i2").tofile("N44E007.hgt")
    Path("jobs.toml").write_text(examples("toml")[0])
    for name, text in zip(("game.toml", "pack.toml"), examples("toml")[-2:], strict=True):
        Path(name).write_text(text.replace("maps = 20", "maps = 2"))
    Path("least.json").write_text(examples("json")[0])
    commands = re.findall(r"^blender --command hex_terrain (.*)", "".join(examples("sh")).replace("\\\n", ""), re.M)
    assert {"generate", "export", "batch", "inspect", "heightmap", "path"} <= {each.split()[0] for each in commands}
    for command in (*commands, "export least.json -o least.obj", "batch pack.toml"):
        is_render = command.startswith("generate") and "--heightmap island" not in command and command.endswith(".png")
        assert (
            main(
                shlex.split(
                    command + " --render-size 32 20 --samples 1 --erosion-size 32 --scenery-density 0.05" * is_render
                )
            )
            == 0
        ), command
    assert Path("terrain/island_quarter.obj").exists() and Path("pack/pack.png").exists()
    Path("island.obj").unlink()
    for script in examples("python"):
        exec(script)
    assert Path("island.obj").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"#]+)', page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    for target, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)", page.read_text("utf-8")):
        headings = re.findall("^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (target, anchor)
