"""Rulesets and map JSON as people type them and add to them."""

import json
import tomllib
from pathlib import Path

import bpy
import pytest
from support.pictures import ROOT

from hex_terrain_addon.export.formats.ruleset import read_ruleset

STORED = ROOT / "tests" / "stored"


def strictly_read(path):
    def refuse(word):
        raise ValueError(word)

    return json.loads(Path(path).read_bytes(), parse_constant=refuse)


@pytest.fixture(params=["4x", "bare", "0.7"])
def document(request, run):
    """A map with units and resources, one with none, and one from release 0.7."""
    if request.param == "0.7":
        return json.loads((STORED / "release-0.7.json").read_bytes())
    run(f"generate --columns 4 {'--ruleset 4x' * (request.param == '4x')} -o a.json")
    return strictly_read("a.json")


def exported(run, document):
    Path("a.json").write_text(json.dumps(document))
    status, _, error = run("export a.json -o b.json")
    return error if status else strictly_read("b.json")


def test_an_entry_that_is_added_by_hand_takes_the_defaults(run, document):
    for key, name in (("units", "scout"), ("resources", "salt"), ("layers", "tax"), ("edge_kinds", "hedge")):
        document[key] = [*document.get(key, ()), {"name": name}]
    again = exported(run, document)
    assert [len(again[key]) for key in ("units", "resources")] == [len(document[key]) for key in ("units", "resources")]
    assert again["resources"][-1].items() >= {"name": "salt", "density": 0.05}.items() and "tax" in again["cells"]
    assert len(again["units"][-1]["costs"]) == len(again["terrains"])
    assert run("report a.json --unit scout")[0] == 0


@pytest.mark.parametrize(
    ("key", "entry", "named"),
    [
        ("units", {"name": "scout", "flies": "yes"}, "].flies"),
        ("resources", {"name": "salt", "density": 7}, "].density"),
        ("markers", {"kind": "chest", "q": 900, "r": 0}, "not on the map"),
    ],
)
def test_a_wrong_entry_is_an_error_that_names_it(run, document, key, entry, named):
    document[key] = [*document.get(key, ()), entry]
    error = exported(run, document)
    assert f"{key}[{len(document[key]) - 1}]" in error and named in error


def test_the_own_fields_of_an_older_map_keep_names_that_are_now_ours(run):
    own = {"units": [{"name": "Bob", "hp": 3}], "markers": ["x"], "pieces": {"king": 1}, "models": ["a"], "play": 2}
    own |= {"fog_of_war": {"on": True}, "layers": ["ground"], "edges": {"a": 1}, "made_from": "me", "sea_height": 2.5}
    document = json.loads((STORED / "version-1-world.json").read_bytes())
    document["mesh"]["scenery"] = False
    document |= own
    document["terrains"][0]["where"] = "south"
    for _ in range(2):  # the second time, the file says which are the user's
        document = exported(run, document)
        assert document.items() >= own.items() and document["terrains"][0]["where_own"] == "south"


def test_an_own_number_that_json_lacks_is_written_as_one_that_it_has(run, document):
    again = exported(run, document | {"mine": [float("inf"), float("nan")]})
    assert again["mine"][0] > 1e308 and again["mine"][1] is None


def with_ruleset(run, text):
    Path("game.toml").write_text(text)
    status, _, error = run("generate --columns 3 --ruleset game.toml -o a.json")
    return error if status else strictly_read("a.json")


def test_a_rulesets_keys_and_default_types_are_known_in_any_case(run):
    typed = """Terrains = [{ Name = "wood", COST = 2, "Stands For" = ["Forest"], where = { Moisture = [0, 1] } }]
        RULES = { Road-Cost = 0.25 }
        units = [{ NAME = "scout", Flies = true }]"""
    clean = """terrains = [{ name = "wood", cost = 2, stands_for = ["forest"], where = { moisture = [0, 1] } }]
        rules = { road_cost = 0.25 }
        units = [{ name = "scout", flies = true }]"""
    assert with_ruleset(run, typed) == with_ruleset(run, clean) and strictly_read("a.json")["terrains"][0]["cost"] == 2


def test_a_date_in_a_ruleset_becomes_text(run):
    kind = with_ruleset(run, 'terrains = [{ name = "a", added = 2026-03-01, log = [{ at = 07:30:00 }] }]')["terrains"][
        0
    ]
    assert (kind["added"], kind["log"]) == ("2026-03-01", [{"at": "07:30:00"}])


@pytest.mark.parametrize(
    ("more", "named"),
    [("food = inf", "terrains[0].food is inf"), ('stands_for = ["Wood"]', "'wood'"), ("COSST = 2", "'cost'")],
)
def test_what_a_ruleset_cannot_mean_is_named(run, more, named):
    assert named in with_ruleset(run, f'terrains = [{{ name = "a", {more} }}]')


def test_a_ruleset_is_saved_as_toml_under_that_ending(tmp_path):
    bpy.ops.hex_terrain.generate(columns=3, ruleset="4x")
    bpy.context.object.data.hex_terrain.map.add_type('a "b"\\\x7f 城 🌋')
    for name in ("game.toml", "game.json"):
        bpy.ops.hex_terrain.save_types(filepath=str(tmp_path / name))
    assert tomllib.loads((tmp_path / "game.toml").read_text("utf-8")) == strictly_read(tmp_path / "game.json")
    assert read_ruleset(tmp_path / "game.toml") == read_ruleset(tmp_path / "game.json")
