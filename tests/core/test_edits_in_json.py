import json
from dataclasses import replace

import numpy as np
import pytest
from support.maps import hilly, with_every_edit

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.export.formats.map_json.document import SavedMap, read_map, write_map
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.fields import FIELDS
from hex_terrain_addon.map.rules import Rules
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.settings.terrain_settings import Settings


@pytest.fixture
def layers():
    layers = with_every_edit(hilly())
    return replace(layers, generated=replace(layers.generated, rules=Rules(0.5, 2, 0.25, 4, True, 1.5, 3)))


@pytest.fixture
def path(layers, tmp_path):
    write_map(SavedMap(layers, Settings(), np.eye(4)), tmp_path / "map.json")
    return tmp_path / "map.json"


def read_changed(path, change):
    document = json.loads(path.read_text("utf-8"))
    change(document)
    path.write_text(json.dumps(document))
    return read_map(path)


def test_everything_comes_back_the_same_from_an_editor(layers, path):
    original = path.read_bytes()
    path.write_text(json.dumps(json.loads(original), indent=2, sort_keys=True), encoding="utf-8-sig", newline="\r\n")
    saved = read_map(path)
    for name in FIELDS:
        assert saved.layers.edits[name] == pytest.approx(layers.edits[name], abs=1e-6)
    for ours, theirs in ((layers.edited, saved.hex_map), (layers.generated, saved.layers.generated)):
        assert (ours.types, ours.rules, ours.settlements) == (theirs.types, theirs.rules, theirs.settlements)
        assert np.array_equal(ours.height, theirs.height)
        assert np.array_equal(ours.terrain, theirs.terrain)
        assert np.array_equal(*(build_mesh(each, Settings()).data.positions for each in (ours, theirs)))
    write_map(saved, path)
    assert path.read_bytes() == original


def test_cells_changed_by_hand_win_over_the_edits_beneath(layers, path):
    def level(document):
        document["cells"] |= {"z": [7] * 120, "terrain": [2] * 120, "blocked": [True] * 120}

    saved = read_changed(path, level)
    assert (set(saved.hex_map.height), set(saved.hex_map.terrain), set(saved.hex_map.blocked)) == ({7}, {2}, {True})
    cell = np.flatnonzero(layers.edits["levelled"])[:1]
    assert brushes.restore(saved.layers, cell).edited.height[cell] == layers.generated.height[cell]


def test_an_edited_cell_can_be_taken_out_by_hand(layers, path):
    cell = np.flatnonzero(layers.edits["levelled"])[0]
    saved = read_changed(path, lambda document: [values.pop(cell) for values in document["cells"].values()])
    assert np.array_equal(saved.hex_map.height, np.delete(layers.edited.height, cell))


def test_a_map_without_edits_has_none_of_their_keys(tmp_path):
    write_map(SavedMap(hilly(), Settings(), np.eye(4)), tmp_path / "map.json")
    document = json.loads((tmp_path / "map.json").read_text())
    assert not {"edits", "settlements", "road", "blocked", "settlement"} & {*document, *document["cells"]}


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (("cells", "road"), [1] + [0] * 119, r"cells.road\[0\] leaves by side 0, but cells.road\[1\] .* add 8"),
        (("cells", "road", 3), 64, r"cells.road\[3\]"),
        (("cells", "blocked"), [0], "cells.blocked has 1 numbers where 120"),
        (("rules", "road_cost"), -1, "rules.road_cost cannot be -1: .* ever cheaper"),
        (("rules", "wrap"), "yes", "rules.wrap"),
        (("terrains", 0, "stands_for"), "sand", r"terrains\[0\].stands_for"),
        (("settlements",), {"name": "A"}, "settlements must be a list"),
        (("settlements", 1, "color"), "red", r"settlements\[1\].color"),
        (("settlements", 1, "radius"), -1, r"settlements\[1\].radius"),
        (("settlements", 1, "q"), 99, "settlements: 'Settlement 1' .* not on the map"),
        (("settlements", 1), {"name": "A"}, r"settlements\[1\].q"),
        (("settlements", 0, "buildings", 1), [1, 2], r"settlements\[0\].buildings\[1\]"),
        (("edits",), [], "edits is missing or is not an object"),
        (("edits", "generated_terrain", 0), 7, r"edits.generated_terrain\[0\]"),
        (("edits", "generated_height"), None, "edits.generated_height"),
    ],
)
def test_a_wrong_field_is_named(path, keys, value, message):
    def change(place):
        for key in keys[:-1]:
            place = place[key]
        place[keys[-1]] = value

    with pytest.raises(TerrainError, match=message):
        read_changed(path, change)
