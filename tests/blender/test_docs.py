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


def test_every_limit_is_stated():
    text = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("limits.md", "settings.md"))
    for name, value in vars(limits).items():
        if name.startswith("MAX_") and name != "MAX_COST":
            assert re.search(rf"(?<![\d,]){value:,.0f}(?!,?\d)" + " MB" * name.endswith("FILE"), text), name


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_png("island.png", hills())
    save_png("world.png", np.where(hills()[..., None] < 0.5, (0.45, 0.64, 0.78), (0.6, 0.8, 0.5)), 8)
    (hills() * 2000).astype(">i2").tofile("N43E007.hgt")
    (hills() * 1000).astype(">i2").tofile("N44E007.hgt")
    Path("jobs.toml").write_text(examples("toml")[0])
    Path("least.json").write_text(examples("json")[0])
    commands = re.findall(r"^blender --command hex_terrain (.*)", "".join(examples("sh")).replace("\\\n", ""), re.M)
    assert {"generate", "export", "batch", "inspect", "heightmap", "path"} <= {each.split()[0] for each in commands}
    for command in (*commands, "export least.json -o least.obj"):
        is_render = command.startswith("generate") and "--heightmap island" not in command and command.endswith(".png")
        assert (
            main(
                shlex.split(
                    command + " --render-size 32 20 --samples 1 --erosion-size 32 --scenery-density 0.05" * is_render
                )
            )
            == 0
        ), command
    assert Path("terrain/island_quarter.obj").exists()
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
