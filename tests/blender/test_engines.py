"""The Godot scene in Godot, and the C# reader under Mono, against Python's answers."""

import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import pytest
from get_godot import godot_command
from support.kits import write_kit
from support.maps import random_walk, with_game_data
from support.pictures import ROOT, load_png

from hex_terrain_addon.blender.object.editor import edit
from hex_terrain_addon.blender.object.live import live_map
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.game.sides import with_bits

SCRIPTS = ROOT / "tests" / "engines"
NAME = 'a "b" \\ ${c} 城\n[node name="x"]'
IN_CI = "CI" in os.environ and bool(bpy.app.binary_path)
needs_godot = pytest.mark.skipif(not godot_command() and not IN_CI, reason="needs Godot: scripts/get_readers.py")
needs_screen = pytest.mark.skipif("DISPLAY" not in os.environ and not IN_CI, reason="needs a screen or Xvfb")


def godot(project, *arguments, errors=0, environment=None):
    command = [*godot_command(), "--audio-driver", "Dummy", "--path", project, *arguments]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=300, env=os.environ | (environment or {})
    )
    printed = done.stdout + done.stderr
    assert done.returncode == 0 and printed.count("ERROR") == errors, printed
    return json.loads((project / "answers.json").read_bytes()) if "-s" in arguments else None


def lopsided(heightmap, orientation, wrap, **values):
    """Moved and turned, with heights, walls, roads, a river, units and data."""
    bpy.ops.hex_terrain.generate(
        **{"heightmap": heightmap, "columns": 14, "rows": 9, "height": 3, "style": "COLUMNS", "scenery": True} | values,
        orientation=orientation,
    )
    obj, rng = bpy.context.object, np.random.default_rng(1)
    obj.location, obj.rotation_euler.z, board = (5, -3, 1), 0.4, obj.data.hex_terrain.map
    board.set_rules(wrap=wrap, climb_cost=0.5, highest_step=2.5, river_cost=1)
    edit(obj.data, lambda layers: brushes.lay_road(with_game_data(layers), random_walk(layers.generated, rng, 60)))
    board.add_river(board.cells[30:35])
    board.add_unit("scout", costs={"forest": 0.5, "rock": -1})
    board.add_layer("owner", "choice", choices=["none", NAME])
    board.set_field("owner", [board.cells[5]], NAME)
    board.add_marker(board.cells[7], "chest", NAME, gold=3)
    return board, [
        (*rng.integers(len(board.cells), size=2).tolist(), unit) for unit in ("", "scout", "boat", "flyer") * 12
    ]


def change_at_random(board, seed):
    """Change the terrain in Blender, and return the same changes as calls of the engine's functions."""
    rng, cells, calls = np.random.default_rng(seed), board.cells, []
    hex_map = live_map(bpy.context.object.data).board.map
    with board.editing() as editing:
        for cell in rng.integers(len(cells), size=90).tolist():
            side, choice, is_set = int(rng.integers(6)), int(rng.integers(4)), bool(rng.random() < 0.6)
            other = int(hex_map.grid.neighbours[side, cell])
            if choice == 0 and not hex_map.is_wet[cell]:
                calls.append(["set_type", cell, ("forest", "rock", "sand")[side % 3]])
                editing.paint([cells[cell]], calls[-1][2])
            elif choice == 1:
                calls.append(["set_layer", cell, "blocked", side == 0])
                editing.block([cells[cell]], side == 0)
            elif choice == 2 and other >= 0:
                calls.append(["set_edge", cell, side, ("wall", "door", "fence")[cell % 3] * is_set])
                editing.set_edges([(cells[cell], cells[other])], calls[-1][3] or None)
            elif other >= 0:
                calls.append(["set_road", cell, other, is_set])
                editing._edit(
                    partial(with_bits, name="roads", cell=np.array([cell]), side=np.array([side]), is_set=is_set)
                )
    return calls


def answers_of(board, pairs):
    cells, answers = board.cells, []
    grid = live_map(bpy.context.object.data).board.map.grid
    for start, goal, unit in pairs:
        route = board.path(cells[start], cells[goal], unit=unit)
        reach = board.reach(cells[start], 4.27, unit=unit)
        near, steps = grid.around(cells[start], 2)
        answer = {
            "cost": pytest.approx(route.cost),
            "ends": [start, goal] * bool(route.cells),
            "reach": pytest.approx({str(cells.index(each)): cost for each, cost in reach.items()}),
            "sight": sorted(map(cells.index, board.sight(cells[start], 5))),
            "ring": sorted(near[steps == 2].tolist()),
            "owner": ["none", NAME][int(board.field("owner")[start])],
        }
        answers.append(answer)
    return answers


def in_order(answers):
    return [each | {name: sorted(each[name]) for name in ("sight", "ring")} for each in answers]


@needs_godot
@pytest.mark.parametrize(
    ("orientation", "wrap", "style"),
    [("POINTY", False, "SMOOTH"), ("POINTY", True, "COLUMNS"), ("FLAT", True, "TERRACED"), ("FLAT", False, "KIT")],
)
def test_godot_answers_as_python_does(tmp_path, heightmap, orientation, wrap, style):
    values = {"tile_kit": str(write_kit(tmp_path / "kit", ".obj"))} if style == "KIT" else {"style": style}
    board, pairs = lopsided(heightmap, orientation, wrap, **values)
    (project := tmp_path / "game").mkdir()
    (project / "project.godot").touch()
    bpy.ops.hex_terrain.export(filepath=str(project / "my map.tscn"), target="GODOT", with_map=True)
    (project / "deep").mkdir()
    for path in [each for each in project.iterdir() if each.name != "deep" and each.name != "project.godot"]:
        path.rename(project / "deep" / path.name)
    saved, cells = json.loads((project / "deep" / "my map.json").read_bytes())["cells"], board.cells
    centres = np.column_stack((saved["x"], saved["z"]))
    points = np.vstack((centres, centres + 0.8 * np.array((0.6, 0.8)), [(0, 999)]))
    hex_map, first_type = live_map(bpy.context.object.data).board.map, board.cell(cells[5]).type
    wanted, rounds = [answers_of(board, pairs)], [[]]
    for seed in (1, 2):
        rounds.append([*change_at_random(board, seed), ["set_layer", pairs[seed][0], "owner", NAME]])
        board.set_field("owner", [cells[pairs[seed][0]]], NAME)
        wanted.append(answers_of(board, pairs))
    asked = {"scene": "res://deep/my map.tscn", "points": points.tolist(), "pairs": pairs, "rounds": rounds}
    (project / "questions.json").write_text(json.dumps(asked))
    godot(project, "--headless", "--import")
    answers = godot(project, "--headless", "-s", SCRIPTS / "check_map.gd")

    assert answers["picks"] == [*range(len(cells)), *range(len(cells)), -1]
    assert answers["positions"] == pytest.approx(np.column_stack((saved["x"], saved["surface"], saved["z"])), abs=1e-4)
    assert np.median(np.abs(np.subtract(answers["hits"], saved["surface"]))) < 0.02 and max(answers["hits"]) < 99
    assert answers["markers"][0].items() >= {"name": NAME, "gold": 3, "cell": 7}.items()
    assert answers["facts"] == [first_type, NAME]
    assert answers["rivers"] == [hex_map.grid.neighbours[s, n] if s >= 0 else -1 for n, s in enumerate(hex_map.rivers)]
    assert list(map(in_order, answers["rounds"])) == list(map(in_order, answers["loaded"])) == wanted
    assert in_order(answers["copy"]) == wanted[2] and in_order(answers["fresh"]) == wanted[0]
    assert answers["rounds"][0] != answers["rounds"][1] != answers["rounds"][2]
    assert sum(each["cost"] is not None for each in answers["rounds"][0]) > 12
    assert answers["no_cell"] == ["", "", "", None, -1, -1, -1, -1, -1, 0] and answers["is_unchanged_by_no_cell"]


AS_A_PHONE = {"MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_float_linear"}


@needs_godot
@needs_screen
@pytest.mark.parametrize(
    ("options", "renderer", "environment"),
    [
        ("--style terraced --irregularity 0.6", "--rendering-method forward_plus", None),
        ("--style columns --wrap", "--rendering-method gl_compatibility --rendering-driver opengl3_es", AS_A_PHONE),
    ],
    ids=["desktop", "phone"],
)
def test_a_random_world_is_drawn_cheaply_and_changes_at_run_time(tmp_path, run, options, renderer, environment):
    world = f"--preset island --seed 1 --rivers --height-step 0.4 --settlements 5 {options}"
    assert run(f"generate {world} --target godot -o project.godot")[0] == 0
    arguments = *renderer.split(), "--resolution", "320x240", "-s", SCRIPTS / "draw_map.gd"
    answers = godot(tmp_path, *arguments, environment=environment)
    assert answers["hovered"] and answers["clicked"] and 10 < answers["draws"] <= 100 and answers["state_size"] < 500

    def middle(name, half=12):
        return load_png(tmp_path / f"{name}.png")[120 - half : 120 + half, 160 - half : 160 + half, :3]

    def mean(name, half=12):
        return middle(name, half).mean(axis=(0, 1))

    def is_like(name, other):
        return np.abs(middle(name, 24) - middle(other, 24)).mean() < 0.02

    assert mean("forest").argmax() == 1 and mean("forest").max() < 0.65 < mean("snow").min()
    assert mean("red")[0] > 0.7 > 3 * mean("red")[1] and mean("fog").max() < 0.25
    assert (np.diff(mean("road", 2)) < 0).all()  # brown, with no tree over it
    assert mean("village", 2).argmax() == 2  # the tower's roof
    assert is_like("afresh", "forest") and is_like("restored", "forest") and not is_like("village", "forest")
    assert is_like("copy", "village")
    assert "--wrap" not in options or (is_like("round", "village") and answers["picked_round"])
    assert np.ptp(middle("unseen", 40), axis=(0, 1)).max() < 0.01
    assert load_png(tmp_path / "whole.png")[10, 160, :3].argmax() == 2  # the sea


@needs_godot
def test_the_demo_is_a_game_that_saves_and_ships(tmp_path, run):
    for line in ("--seed 1 -o project.godot", "--seed 2 -o other.tscn"):
        assert run(f"generate --preset island --columns 20 --target godot {line}")[0] == 0
    Path("export_presets.cfg").write_text(
        '[preset.0]\nname="Pack"\nplatform="Linux"\nexport_filter="all_resources"\ninclude_filter=""\nexclude_filter=""\n'
        "runnable=true\n[preset.0.options]\nbinary_format/embed_pck=false\n"
    )
    godot(tmp_path, "--headless", "--export-pack", "Pack", "game.pck")
    assert Path("game.pck").stat().st_size > sum(each.stat().st_size for each in Path("map_terrain").iterdir())
    answers = godot(tmp_path, "--headless", "-s", SCRIPTS / "play_demo.gd", errors=3)
    assert answers["town"] == "village" and answers["roads"] and answers["goods"] < 3
    assert all(answers["refusals"]) and answers["is_unchanged"]


def test_an_edit_rewrites_few_files_and_a_smaller_map_leaves_none_behind(tmp_path):
    def exported():
        bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.tscn"), target="GODOT", chunk_size=8)
        return {each.name: each.read_bytes() for each in (tmp_path / "a_terrain").iterdir()}

    bpy.ops.hex_terrain.generate(preset="ISLAND", columns=32, rows=32, style="TERRACED", scenery=False)
    before, board = exported(), bpy.context.object.data.hex_terrain.map
    board.lift([board.cells[32 * 12 + 12]], 0.5)
    changed = {name for name, data in exported().items() if data != before[name]}
    assert (
        {"board.res", "chunk_1_1_lod0.res"}
        <= changed
        <= {"board.res", "cells.res"} | {f"chunk_1_1_lod{n}.res" for n in range(3)}
    )
    (tmp_path / "a_terrain" / "mine.res").write_bytes(b"RSRC")
    bpy.ops.hex_terrain.generate(columns=5, rows=5)
    assert {name for name in exported() if name.startswith(("chunk", "mine"))} == {"mine.res"} | {
        f"chunk_0_0_lod{n}.res" for n in range(3)
    }


def test_exporting_again_keeps_the_users_work(run):
    line = "generate --heightmap hills.png --target godot -o a.tscn --columns"
    assert run(f"{line} 6")[0] == 0
    mine, terrain = (
        Path("a.tscn").read_text() + '\n[node name="Mine" type="Node" parent="."]\n',
        Path("a_terrain.tscn").read_bytes(),
    )
    Path("a.tscn").write_text(mine)
    assert run(f"{line} 7")[0] == 0
    assert Path("a.tscn").read_text() == mine and Path("a_terrain.tscn").read_bytes() != terrain
    Path("hex_map.gd").write_text("# mine\n" + Path("hex_map.gd").read_text())
    assert "hex_map.gd" in run(f"{line} 8")[2] and Path("hex_map.gd").read_text().startswith("# mine")
    for name in ("level.tscn", "project.godot"):
        Path(name).write_text("someone's")
        assert run(f"generate --target godot -o {name}")[0] == 1 and Path(name).read_text() == "someone's"


def as_lines(value):
    if isinstance(value, dict):
        return [f"{{{len(value)}", *(line for key, each in value.items() for line in (key, *as_lines(each)))]
    if isinstance(value, list):
        return [f"[{len(value)}", *(line for each in value for line in as_lines(each))]
    return ["=" + str(value).replace("\n", " ")]


@pytest.mark.skipif(not shutil.which("mcs") and not IN_CI, reason="needs Mono: scripts/get_readers.py")
@pytest.mark.parametrize(
    ("orientation", "offset", "wrap"), [("POINTY", "ODD", True), ("POINTY", "EVEN", False), ("FLAT", "EVEN", True)]
)
def test_csharp_answers_as_python_does(tmp_path, heightmap, orientation, offset, wrap):
    board, pairs = lopsided(heightmap, orientation, wrap, offset=offset)
    cells = board.cells
    for name in ("a.json", "HexMap.cs"):
        bpy.ops.hex_terrain.export(filepath=str(tmp_path / name), target="UNITY")
    subprocess.run(
        ["mcs", "-warnaserror", "-out:a.exe", "HexMap.cs", SCRIPTS / "CheckMap.cs"], cwd=tmp_path, check=True
    )
    lines, wanted = as_lines(json.loads((tmp_path / "a.json").read_bytes())), []
    grid = live_map(bpy.context.object.data).board.map.grid
    for seed in range(3):
        changes = change_at_random(board, seed) if seed else []
        lines += [" ".join(map(str, each)) for each in (*changes, *pairs)]
        for start, goal, unit in pairs:
            cost = board.path(cells[start], cells[goal], unit=unit).cost
            reach = board.reach(cells[start], 4.27, unit=unit)
            wanted += [-1 if cost is None else cost, len(reach), start, goal, len(grid.around(cells[start], 2)[0])]
    done = subprocess.run(
        ["mono", tmp_path / "a.exe"], input="\n".join(lines), capture_output=True, encoding="utf-8", check=True
    )
    assert list(map(float, done.stdout.split())) == pytest.approx(wanted)
