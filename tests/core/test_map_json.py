import json
from dataclasses import replace

import numpy as np
import pytest
from support.meshes import build, heights_under, triangles_of
from support.pictures import hills, picture

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.export.formats.map_json.document import SavedMap, read_map, write_map
from hex_terrain_addon.map.edits import LayeredMap
from hex_terrain_addon.map.terrain_types import TerrainType
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.settings.terrain_settings import Settings


def save(path, transform=None, **values):
    values = {"columns": 6, "rows": 5, **values}
    hex_map, built = build(picture(hills()), **values)
    write_map(
        SavedMap(LayeredMap.unedited(hex_map), Settings(**values), np.eye(4) if transform is None else transform), path
    )
    return hex_map, built


@pytest.fixture
def path(tmp_path):
    save(tmp_path / "map.json")
    return tmp_path / "map.json"


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


@pytest.mark.parametrize(
    "values",
    [
        {"resolution": "quarter", "orientation": "flat", "offset": "even", "stretch_y": 1.2},
        {"style": "columns", "height_step": 0.7, "bevel": 0.1, "solid": True, "map_width": 33.0},
    ],
)
def test_a_saved_map_gives_the_very_same_mesh(path, values):
    hex_map, built = save(path, **values)
    saved = read_map(path)
    assert (saved.hex_map.layout, saved.hex_map.types) == (hex_map.layout, hex_map.types)
    assert np.array_equal(saved.hex_map.terrain, hex_map.terrain)
    assert np.array_equal(build_mesh(saved.hex_map, saved.settings).data.positions, built.data.positions)


@pytest.mark.parametrize(
    "rows", [[[0, -2, 0, 5], [2, 0, 0, 6], [0, 0, 3, 7]], [[1, 0, 0, 0], [0, 0, -1, 2], [0, 1, 0, 0]]]
)
def test_positions_are_in_the_world_and_heights_come_back(path, rows):
    transform = np.array([*rows, [0, 0, 0, 1]], float)
    hex_map, _ = save(path, transform, origin="cell")
    cells = json.loads(path.read_text())["cells"]
    assert [cells[axis][0] for axis in "xyz"] == pytest.approx((transform @ (0, 0, hex_map.height[0], 1))[:3])
    assert read_map(path).hex_map.height == pytest.approx(hex_map.height, abs=1e-5)


def test_a_height_changed_by_hand_moves_the_surface(path):
    edit(path, lambda document: document["cells"]["z"].__setitem__(14, 30))
    cells, saved = json.loads(path.read_text())["cells"], read_map(path)
    data = build_mesh(saved.hex_map, replace(saved.settings, water=False)).data
    ground = heights_under(data.positions, triangles_of(data), zip(cells["x"], cells["y"], strict=True))
    assert ground == pytest.approx(cells["z"], abs=1e-3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_an_editor_saves_it(path, encoding):
    before = read_map(path).hex_map
    text = json.dumps(json.loads(path.read_text()), indent="\t", sort_keys=True)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert np.array_equal(read_map(path).hex_map.height, before.height)


def test_the_least_a_person_could_type(path):
    path.write_text(
        '{"format": "hex-terrain", "version": 1, "layout": {}, "terrains": [{"name": "mud"}],'
        ' "cells": {"q": [0, -1], "r": [0, 0], "z": [1, 2.5], "terrain": [0, 0]}}'
    )
    saved = read_map(path)
    assert build_mesh(saved.hex_map, saved.settings).data.triangles == 2 * 96 + 8 * 10


def test_names_stay_text(path):
    saved = read_map(path)
    types = (TerrainType('沼泽 "wet",\n\\', "#102030"), *saved.hex_map.types[1:])
    write_map(replace(saved, layers=LayeredMap.unedited(replace(saved.hex_map, types=types))), path)
    assert read_map(path).hex_map.types == types


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (("format",), "tiled", "not a Hex Terrain map"),
        (("version",), 2, "version 2 .* update"),
        (("layout", "orientation"), "round", "layout.orientation"),
        (("layout", "cell_size"), 0, "layout.cell_size"),
        (("mesh", "detail"), 4.5, "mesh.detail must be a whole"),
        (("terrains", 1, "color"), "blue", r"terrains\[1\].color"),
        (("terrains", 1, "cost"), -1, r"terrains\[1\].cost"),
        (("terrains",), [], "terrains must"),
        (("cells",), None, "cells is missing"),
        (("cells", "z"), [1, 2], "cells.z has 2 numbers where 30"),
        (("cells", "z", 3), "1.5", "cells.z must be a list of numbers"),
        (("cells", "z", 3), float("nan"), r"cells.z\[3\]"),
        (("cells", "q", 3), 10**400, r"cells.q\[3\]"),
        (("cells", "q", 3), 0.5, r"cells.q\[3\] must be a whole"),
        (("cells", "q", 1), 0, r"cell \(0, 0\) is listed twice"),
        (("cells", "terrain", 2), 7, r"cells.terrain\[2\]"),
        (("relief", "rows"), 3, "relief.heights"),
        (("transform",), [0] * 16, "transform"),
    ],
)
def test_a_wrong_field_is_named(path, keys, value, message):
    def change(place):
        for key in keys[:-1]:
            place = place[key]
        place[keys[-1]] = value

    edit(path, change)
    with pytest.raises(TerrainError, match=message):
        read_map(path)


@pytest.mark.parametrize("content", [b"", b'{"format": "hex-te', b"\x89PNG\r\n\xff\xfe", b"[]"])
def test_what_is_no_map_at_all(path, content):
    path.write_bytes(content)
    with pytest.raises(TerrainError, match=r"map\.json"):
        read_map(path)
