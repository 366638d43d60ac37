"""Water on a grid against slow, obvious versions; and erosion."""

import heapq

import numpy as np
import pytest
from support.maps import making_new
from support.pictures import hills, picture

from hex_terrain_addon.base import caches
from hex_terrain_addon.base.progress import EROSION, finish
from hex_terrain_addon.generate.pipeline import generate_map
from hex_terrain_addon.generate.sources import Sources
from hex_terrain_addon.grid.cells import NO_CELL
from hex_terrain_addon.grid.chance import chance
from hex_terrain_addon.grid.flow import drainage, gathered, spill_levels
from hex_terrain_addon.grid.layout import Layout
from hex_terrain_addon.grid.shapes import make_cells
from hex_terrain_addon.heightmaps.erosion import eroding
from hex_terrain_addon.settings.terrain_settings import Settings


def flooded(neighbours, height, is_outlet):
    level = np.where(is_outlet, height, np.inf)
    queue = sorted((height[cell], cell) for cell in np.flatnonzero(is_outlet))
    while queue:
        water, cell = heapq.heappop(queue)
        for other in neighbours[:, cell]:
            if other != NO_CELL and level[other] == np.inf:
                level[other] = max(water, height[other])
                heapq.heappush(queue, (level[other], other))
    return level


@pytest.mark.parametrize("seed", range(30))
def test_levels_and_drainage_match_a_plain_flood(seed):
    rng = np.random.default_rng(seed)
    cells = make_cells("rectangle", *rng.integers(1, 24, 2), 0, Layout())
    cells = cells[np.append(True, rng.random(len(cells) - 1) < (1, 0.97)[seed % 2])]
    height = rng.integers(0, (3, 12, 10_000)[seed % 3], len(cells)).astype(np.float32)  # with many ties, and with none
    is_outlet = (cells.neighbours == NO_CELL).any(axis=0)
    level = spill_levels(cells.neighbours, height, is_outlet)
    assert np.array_equal(level, flooded(cells.neighbours, height, is_outlet))

    downstream = drainage(cells.neighbours, level, is_outlet, 0.5 + rng.random((6, len(cells))))
    passing = np.ones(len(cells))
    for cell in range(len(cells)):
        for _ in range(len(cells)):
            if (onward := downstream[cell]) == cell:
                break
            assert onward in cells.neighbours[:, cell] and level[onward] <= level[cell]
            passing[cell := onward] += 1
        assert is_outlet[cell] and downstream[cell] == cell
    assert np.array_equal(gathered(downstream, np.ones(len(cells))), passing)


def test_chance_is_even_and_never_changes():
    """Stored terrains are rebuilt with it, so other values would move their scenery and their corners."""
    assert (chance([0, -3, 70_000], 5) * 2**32).tolist() == [1363238599, 1630046043, 404074056]
    grid = chance(np.arange(-100, 100)[:, None], np.arange(-100, 100))
    assert np.histogram(grid, 10, (0, 1))[0] == pytest.approx(4000, rel=0.06)
    assert abs(np.corrcoef(grid[1:].ravel(), grid[:-1].ravel())[0, 1]) < 0.02


def cone(side=128):
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    return (1 - np.hypot(x, y)).astype(np.float32), np.hypot(x, y)


def eroded(values, **settings):
    caches.forget_all()
    settings = Settings(erosion_size=len(values), **settings)
    return finish(eroding(values, 1, 0.1, settings)).applied_to(values, 0.1)


def test_water_cuts_valleys_into_a_cone_and_leaves_ridges_and_the_coast():
    values, radius = cone()
    cut = values - (after := eroded(values, thermal=0))
    flank = cut[(radius > 0.4) & (radius < 0.6)]
    assert np.quantile(flank, 0.95) > 0.08 > 2.5 * np.quantile(flank, 0.05)
    assert np.array_equal(after > 0.1, values > 0.1)
    assert np.array_equal(after[values <= 0.1], values[values <= 0.1])
    assert cut.mean() < (values - eroded(values, thermal=0, hydraulic=1)).mean()


def test_erosion_is_repeatable_by_seed():
    values, _ = cone(64)
    assert np.array_equal(eroded(values, seed=4), eroded(values, seed=4))
    assert np.abs(eroded(values, seed=4) - eroded(values, seed=5)).max() > 0.02


def test_crumbling_eases_a_cliff_and_keeps_its_rubble():
    values = np.tile(np.linspace(0.3, 0.5, 64, dtype=np.float32), (64, 1))
    values[:, 32:] += 0.3
    after = eroded(values, hydraulic=0)
    assert np.diff(after).max() < 0.05
    assert after[:, 30].min() > values[0, 30] + 0.05
    assert after.sum() == pytest.approx(values.sum(), rel=1e-3)
    assert np.array_equal(eroded(values, hydraulic=0, thermal=0), values)


@pytest.mark.parametrize("shades", [np.full((1, 1), 0.5), np.zeros((5, 9)), hills(2, 300), hills() > 0.5])
def test_odd_pictures_erode_too(shades):
    settings = Settings(columns=6, rows=5, erosion=True, rivers=True, biomes=True, erosion_size=32)
    assert np.isfinite(generate_map(settings, picture(shades)).height).all()


@pytest.mark.parametrize(
    ("change", "again"),
    [
        *(({name: value}, False) for name, value in (("height", 3.3), ("columns", 9), ("style", "terraced"))),
        *(({name: True}, False) for name in ("rivers", "biomes", "scenery")),
        *(({name: value}, True) for name, value in (("seed", 1), ("thermal", 0.9), ("blur", 1), ("sea_level", 0.5))),
    ],
)
def test_only_an_earlier_setting_erodes_again(change, again):
    def erodes(settings):
        return EROSION in {step.stage for step in making_new(settings, Sources(picture(hills())))}

    caches.forget_all()
    settings = Settings(columns=12, erosion=True, erosion_size=32)
    assert erodes(settings)
    assert erodes(settings.changed(change)) == again
