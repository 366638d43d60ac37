"""The engines' own formulas for where a tile lies, applied to what map JSON tells them."""

import json
from itertools import product

import numpy as np
import pytest
from support.maps import hilly
from support.readers import cell_positions

from hex_terrain_addon.export.formats.map_json.document import SavedMap, read_map, write_map
from hex_terrain_addon.grid.coordinates import DIRECTIONS
from hex_terrain_addon.settings.terrain_settings import Settings

SHAPES = [{"columns": 5, "rows": 4}, {"columns": 4, "rows": 5}, {"shape": "hexagon", "radius": 3}]
LAYOUTS = [
    {"orientation": a, "offset": b, **shape} for a, b, shape in product(("pointy", "flat"), ("odd", "even"), SHAPES)
]


def written(tmp_path, target, transform=None, **values):
    transform = np.eye(4) if transform is None else transform
    write_map(SavedMap(hilly(**values), Settings(), transform, target), tmp_path / "map.json")
    document = json.loads((tmp_path / "map.json").read_text())
    return document["tile_map"], {name: np.array(values) for name, values in document["cells"].items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_unitys_grid_puts_each_tile_on_its_cell(tmp_path, layout):
    moved = np.array([[1.6, -1.2, 0, 5], [1.2, 1.6, 0, -7], [0, 0, 3, 2], [0, 0, 0, 1]])
    grid, cells = written(tmp_path, "unity", moved, stretch_x=1.3, cell_size=0.7, **layout)
    x, y, size = cells["tile_x"], cells["tile_y"], grid["cell_size"]
    local = ((x + y % 2 / 2) * size["x"], y * 0.75 * size["y"])[:: 1 if grid["cell_swizzle"] == "XYZ" else -1]
    # A turn of 90° about X lays local Y on Z; a turn about Y is clockwise from above.
    flat = (local[0] + 1j * local[1]) * np.exp(-1j * np.radians(grid["rotation"]["y"]))
    assert grid["rotation"]["x"] == 90
    assert flat + grid["position"]["x"] + 1j * grid["position"]["z"] == pytest.approx(
        cells["x"] + 1j * cells["z"], abs=1e-4
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_godots_tile_set_puts_each_tile_on_its_cell(tmp_path, layout):
    tile_set, cells = written(tmp_path, "godot", **layout)
    way = 1 if tile_set["tile_offset_axis"] == "Horizontal" else -1
    along, line = (cells["tile_x"], cells["tile_y"])[::way]
    is_shifted = line % 2 == (tile_set["tile_layout"] == "Stacked")
    local = (
        np.array((along + is_shifted / 2, line * 0.75)[::way]) * np.array([*tile_set["tile_size"].values()])[:, None]
    )
    first = np.flatnonzero((along == 0) & (line == 0))
    world = np.array((cells["x"], cells["z"]))
    assert local - local[:, :1] == pytest.approx(30 * (world - world[:, :1]), abs=0.5)
    assert min(along) == min(line) == 0
    assert all(world[:, each] == pytest.approx([tile_set["position"][a] for a in "xz"], abs=1e-5) for each in first)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("target", ["blender", "unity", "godot"])
def test_the_steps_lead_to_the_neighbour_across_each_side(tmp_path, target, layout):
    steps, cells = written(tmp_path, target, **layout)
    x, y = (cells["col"], cells["row"]) if target == "blender" else (cells["tile_x"], cells["tile_y"])
    tiles = dict(zip(zip(cells["q"], cells["r"], strict=True), zip(x, y, strict=True), strict=True))
    for (q, r), (x, y) in tiles.items():
        own = steps["odd_neighbours" if {"x": x, "y": y}[steps["parity_of"]] % 2 else "even_neighbours"]
        for (dq, dr), step in zip(DIRECTIONS, own, strict=True):
            expected = x + step["x"], y + step["y"]
            assert tiles.get((q + dq, r + dr), expected) == expected


@pytest.mark.parametrize(("target", "up", "unit"), [("unity", "y", 1), ("unreal", "z", 100), ("warband", "z", 1)])
def test_a_height_changed_by_hand_is_read_in_the_targets_world(tmp_path, target, up, unit):
    written(tmp_path, target)
    before, document = read_map(tmp_path / "map.json").hex_map.height, json.loads((tmp_path / "map.json").read_text())
    assert np.array_equal(before, hilly().edited.height) and len(cell_positions(tmp_path / "map.json")) == 120
    document["cells"][up][5] += 2 * unit
    (tmp_path / "map.json").write_text(json.dumps(document))
    assert read_map(tmp_path / "map.json").hex_map.height - before == pytest.approx(2 * (np.arange(120) == 5), abs=1e-5)
