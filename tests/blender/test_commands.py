import json
import shutil
from pathlib import Path

import bpy
import pytest
from support.pictures import ROOT
from support.scenes import snapshot, triangle_count

from hex_terrain_addon.cli.main import main


def face_count(path):
    return Path(path).read_text(encoding="utf-8").count("\nf ")


def test_generate_then_export_give_the_same_file(run):
    status, result, _ = run(
        "generate --heightmap hills.png --columns 9 --rows 7 --resolution Quarter -o a.obj -o a.json"
    )
    assert (status, result["cells"], result["triangles"]) == (0, 63, face_count("a.obj"))
    Path("hills.png").unlink()
    Path("again").mkdir()
    assert run("export a.json -o again/a.obj -o again/a.json")[0] == 0
    for name in ("a.obj", "a.json"):
        assert Path("again", name).read_bytes() == Path(name).read_bytes()
    assert (
        run("export a.json --resolution full --no-water -o b.obj")[1]["triangles"] == 63 * 96 + 8 * 62
    )  # and its 62 outer sides


def test_a_preset_overrides_a_saved_budget(run):
    run("generate --columns 5 --face-budget 300 -o a.json")
    assert run("export a.json -o a.obj")[1]["triangles"] <= 300
    assert run("export a.json --resolution half -o a.obj")[1]["triangles"] == pytest.approx(
        (25 * 96 + 8 * 38) / 2, abs=3
    )


def test_a_blend_made_from_a_saved_map_keeps_its_cells(run):
    run("generate --heightmap hills.png --columns 5 --rows 4 --no-water -o a.json")
    run("export a.json -o a.blend")
    bpy.ops.wm.open_mainfile(filepath=str(Path("a.blend").absolute()))
    (obj,) = bpy.context.scene.objects
    obj.data.hex_terrain.detail = 2
    assert triangle_count(obj) == 20 * 24 + 4 * 34
    assert obj.data.vertices[0].co.z > 0


def test_rules_edited_by_hand_are_kept(run):
    run("generate --columns 2 -o a.json")
    Path("a.json").write_text(json.dumps(json.loads(Path("a.json").read_text()) | {"rules": {"climb_cost": 2}}))
    run("export a.json -o a.json")
    assert json.loads(Path("a.json").read_text())["rules"]["climb_cost"] == 2


def test_type_names_cannot_add_statements_to_an_obj(run):
    run("generate --columns 1 -o a.json")
    Path("a.json").write_text(Path("a.json").read_text().replace('"grass"', '"草\\nf 1 2 3"'), encoding="utf-8")
    assert run("export a.json --no-color-texture -o a.obj")[1]["triangles"] == face_count("a.obj")
    assert "usemtl 草_f_1_2_3" in Path("a.obj").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command", ["generate --heightmap no.png", "generate --columns 0", "export no.json", "generate -o no/b.obj"]
)
def test_bad_input_exits_1_with_a_sentence_and_writes_nothing(run, command):
    status, out, err = run(f"{command} -o a.obj")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert [path.name for path in Path().iterdir()] == ["hills.png"]


@pytest.mark.parametrize(
    "command",
    [
        "",
        "make",
        "generate",
        "generate --style round -o a.obj",
        "generate --columns x -o a.obj",
        "export a.json --columns 3 -o a.obj",
    ],
)
def test_a_wrong_call_exits_2(run, command):
    status, _, err = run(command)
    assert status == 2
    assert "usage:" in err


def test_help(run):
    status, out, _ = run("generate --help")
    assert status == 0
    assert "--no-water" in out


def write_batch(text, encoding="utf-8"):
    Path("work [1]/maps").mkdir(parents=True)
    for name in ("east", "west"):
        shutil.copy("hills.png", f"work [1]/maps/{name}.png")
    Path("work [1]/jobs.toml").write_text(text, encoding=encoding, newline="\r\n")
    return ["batch", "work [1]/jobs.toml", "--json"]


@pytest.mark.usefixtures("run")
def test_a_batch_expands_globs_and_lists_and_carries_on(capsys):
    status = main(
        write_batch(
            """
            [defaults]
            columns = 4
            range = [0, 65535]
            output = "out/{name}_{resolution}.obj"
            [[jobs]]
            heightmap = "missing.png"
            [[jobs]]
            heightmap = 'maps\\*.png'
            resolution = ["full", "half"]
            [[jobs]]
            cell-size = 2
            output = ["grid.json"]
            [[jobs]]
            map = "grid.json"
            style = "columns"
            """,
            "utf-8-sig",
        )
    )
    out, err = capsys.readouterr()
    assert (status, json.loads(out)["done"], json.loads(out)["failed"]) == (1, 6, 1)
    assert [line[:5] for line in err.splitlines() if not line.startswith("Note")] == [
        f"[{number}/7]" for number in range(1, 8)
    ]
    made = {path.stem: face_count(path) for path in Path("work [1]/out").glob("*.obj")}
    assert sorted(made) == ["east_full", "east_half", "grid_full", "west_full", "west_half"]
    assert made["west_half"] == pytest.approx(made["west_full"] / 2, abs=2)
    assert made["grid_full"] == 16 * 4


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[jobs]]\nheightmap = "maps/*.png"\noutput = "a.json"', "already written by job 1 (east.png)"),
        ('[[jobs]]\nheightmap = "*.tif"\noutput = "a.json"', "No file matches"),
        ('[[jobs]]\ncolums = 3\noutput = "a.json"', "did you mean 'columns'"),
        ('[[jobs]]\ncolumns = "3"\noutput = "a.json"', "columns must be a number"),
        ('[[jobs]]\noutput = "{size}.json"', "{size}"),
        ('[[jobs]]\nheightmap = "~old.png"\noutput = "a.json"', "~old.png': no such file"),
        ("[[jobs]]\ncolumns = 3", "no output"),
        ("[[jobs]]\noutput = []", "empty list"),
        ('[[jobs]]\noutput = ""', "must be a path"),
        ("[[jobs]]\noutput = 3", "must be a path"),
        ('[[jobs]]\nheightmap = "C:\\Users\\a.png"', "Windows paths"),
        ('[[jobs]]\nheightmap = "maps\\new.png"', "Windows paths"),
        ("[[job]]", "'job'"),
        ("[jobs]", "at least one [[jobs]]"),
    ],
)
def test_batch_mistakes_are_named(capsys, text, message):
    assert main(write_batch(text)) == 1
    assert message in capsys.readouterr().err


class TestTactics:
    @pytest.fixture(autouse=True)
    def strip(self, run):
        """Five cells in a row: grass, forest, grass on a hill, water, grass."""
        run("generate --columns 5 --rows 1 -o a.json")
        document = json.loads(Path("a.json").read_text())
        document["cells"] |= {"q": [-2, -1, 0, 1, 2], "terrain": [3, 4, 3, 1, 3], "z": [0, 0, 2, 0, 0]}
        Path("a.json").write_text(json.dumps(document))

    @pytest.mark.parametrize(
        ("line", "expected"),
        [
            ("path a.json --from -2 0 --to 0 0", {"cost": 3, "cells": [[-2, 0], [-1, 0], [0, 0]]}),
            ("path a.json --from -1 0 --to 0 0 --climb-cost 0.25", {"cost": 1.5, "cells": [[-1, 0], [0, 0]]}),
            ("path a.json --from 0 0 --to 0 0", {"cost": 0, "cells": [[0, 0]]}),
            ("path a.json --from -2 0 --to 2 0", {"cost": None, "cells": []}),
            ("path a.json --from -2 0 --to 2 0 --wrap", {"cost": 1, "cells": [[-2, 0], [2, 0]]}),
            ("reach a.json --from 0 0 --budget 2.5", {"cells": [[0, 0], [-1, 0]], "costs": [0, 2]}),
            ("reach a.json --from 0 0 --budget 9 --highest-step 1", {"cells": [[0, 0]], "costs": [0]}),
            ("sight a.json --from 0 0 --radius 2", {"cells": [[-1, 0], [0, 0], [1, 0], [2, 0]]}),
            (
                "report a.json",
                {"cells": 5, "land_share": 0.8, "regions": [3, 1], "settlement_groups": []}
                | {"fairness": None, "spacing": None, "starts": [], "chokepoints": []},
            ),
        ],
    )
    def test_answers(self, run, capsys, line, expected):
        assert run(line)[:2] == (0, expected)
        assert main(line.split()) == 0
        assert ("No path" in capsys.readouterr().out) == (expected["cells"] == [])

    @pytest.mark.parametrize(
        ("line", "status", "message"),
        [
            ("path a.json --from 0 0 --to 9 0", 1, "(9, 0) is not on the map"),
            ("reach a.json --from 0 0 --budget -1", 1, "budget"),
            ("path a.json --from 0 0 --to 1 0 --road-cost -1", 1, "ever cheaper"),
            ("sight b.json --from 0 0 --radius 1", 1, "b.json"),
            ("path a.json --from 0 0", 2, "--to"),
        ],
    )
    def test_refusals(self, run, line, status, message):
        outcome = run(line)
        assert (outcome[0], message in outcome[2]) == (status, True)


def test_notes_on_a_seed_alone_and_on_lods_in_an_obj_for_godot(run):
    assert "needs a --preset" in run("generate --seed 3 --columns 2 -o a.json")[2]
    assert "write a .glb" in run("generate --columns 2 --target godot --lods full half -o a.obj")[2]
    chosen = "--heightmap hills.png --height 5 --sea-level 0.2"
    assert not run(f"generate {chosen} --seed 3 --columns 2 --target godot --lods full half -o a.glb")[2]


def test_a_job_of_a_batch_writes_what_it_would_alone_whatever_came_before(tmp_path):
    world = 'preset = "island"\ncolumns = 12\nstyle = "columns"\n'
    ruleset = (ROOT / "hex_terrain_addon" / "rulesets" / "skirmish.toml").as_posix()
    earlier = [f'ruleset = "{ruleset}"', 'resolution = "eighth"', "seed = 4"]

    def written(name, before):
        jobs = [f'{each}\noutput = ["{name}/{n}.obj", "{name}/{n}.json"]' for n, each in enumerate(before)]
        jobs += [f'output = "{name}/map{ending}"' for ending in (".json", ".obj", ".blend")]
        (tmp_path / "jobs.toml").write_text(f"[defaults]\n{world}" + "".join(f"[[jobs]]\n{each}\n" for each in jobs))
        assert main(["batch", str(tmp_path / "jobs.toml")]) == 0
        with bpy.data.libraries.load(str(tmp_path / name / "map.blend")) as (held, _):
            materials = sorted(held.materials)
        return materials, [(tmp_path / name / f"map{ending}").read_bytes() for ending in (".json", ".obj", ".mtl")]

    start = snapshot()
    assert written("late", earlier) == written("alone", []) and snapshot() == start


def test_a_command_that_builds_no_shader_nodes_writes_the_same_and_leaves_none_blank(tmp_path):
    def written(folder, *more):
        (tmp_path / folder).mkdir()
        outputs = [f"-o{tmp_path / folder / name}" for name in ("map.obj", "map.glb", *more)]
        assert main(["generate", "--preset=island", "--columns=10", "--rivers", "--settlements=1", *outputs]) == 0
        return {path.name: path.read_bytes() for path in (tmp_path / folder).glob("map*")}

    assert written("alone") == written("with a blend", "other.blend")
    with bpy.data.libraries.load(str(tmp_path / "with a blend" / "other.blend")) as (held, wanted):
        wanted.node_groups = [name for name in held.node_groups if name.startswith("Hex Terrain Shading")]
    bpy.ops.hex_terrain.generate(columns=3)
    groups = [each for each in bpy.data.node_groups if each.name.startswith("Hex Terrain Shading")]
    assert groups and all(len(each.nodes) > 50 for each in groups)
