"""Exports into a folder that holds other exports, and the user's own files."""

import json
import signal
import subprocess
from pathlib import Path, PureWindowsPath

import bpy
import pytest
from get_godot import godot_command
from support.pictures import load_png
from support.readers import gltf_errors

from hex_terrain_addon.base.errors import TerrainError, check_name
from hex_terrain_addon.export.ownership import as_on_disk

PACK = '[[jobs]]\ncolumns = 4\nmaps = 2\noutput = "{seed}.json"\n'


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


@pytest.mark.parametrize("name", ["pack.csv", "pack.png"])
@pytest.mark.parametrize("was_ours", [False, True])
def test_a_pack_spares_a_users_table_and_sheet(run, tmp_path, name, was_ours):
    Path("p.toml").write_text(PACK)
    if was_ours:
        assert run("batch p.toml")[0] == run("batch p.toml")[0] == 0 and load_png(Path("pack.png")).size
    with Path(name).open("ab") as file:
        file.write(b"2,mine")
    before = contents(tmp_path)
    status, _, error = run("batch p.toml")
    assert status == 1 and name in error and contents(tmp_path) == before


def test_a_pack_replaces_the_table_and_sheet_that_it_names(run):
    Path("p.toml").write_text(PACK + 'table = "t.csv"\nsheet = "s.png"')
    for name in ("t.csv", "s.png"):
        Path(name).write_text("earlier")
    assert run("batch p.toml")[0] == 0 and Path("t.csv").read_text().startswith("seed,")


@pytest.mark.parametrize("chunks", ["", "--chunk-size 3"])
@pytest.mark.parametrize(("first", "second"), [("obj", "gltf"), ("gltf", "obj"), ("obj", "glb")])
def test_another_format_leaves_the_textures_that_an_export_reads(run, tmp_path, first, second, chunks):
    common = f"generate --color-texture --texture-size 64 --columns 5 {chunks}"
    assert run(f"{common} -o m.{first}")[0] == 0
    earlier = contents(tmp_path)
    for _ in range(2):
        assert run(f"{common} --heightmap hills.png -o m.{second}")[0] == 0
    assert earlier.items() <= contents(tmp_path).items()
    assert not any(gltf_errors(each) for each in tmp_path.glob("*.gltf"))
    names = set(contents(tmp_path))
    assert run(f"{common} --rows 4 -o m.{first}")[0] == 0 and set(contents(tmp_path)) == names


def test_a_gltf_with_a_dot_in_its_name_has_each_texture_once(run, tmp_path):
    for seed in (1, 2):
        assert run(f"generate --preset island --seed {seed} --texture-size 64 --columns 8 -o v1.2.gltf")[0] == 0
    images = json.loads(Path("v1.2.gltf").read_bytes())["images"]
    assert {each["uri"] for each in images} == {each.name for each in tmp_path.glob("v1*.png")}
    assert "v1.2_color.png" in {each["uri"] for each in images} and not gltf_errors(tmp_path / "v1.2.gltf")


def test_formats_that_are_written_together_share_their_textures(run, tmp_path):
    for columns in (3, 4):
        run(f"generate --color-texture --texture-size 64 --columns {columns} -o m.obj -o m.gltf")
    assert {each.name for each in tmp_path.glob("m*color.png")} == {"m_color.png"}


@pytest.mark.skipif(not godot_command(), reason="needs Godot: scripts/get_readers.py")
@pytest.mark.parametrize("adds_a_node", [False, True])
def test_a_terrain_scene_that_godot_has_saved_is_replaced_unless_it_holds_the_users_nodes(run, tmp_path, adds_a_node):
    line = "generate --preset island --columns 8 --target godot -o project.godot"
    run(line)
    Path("save.gd").write_text(f"""extends SceneTree
func _init():
    var root: Node = load("res://map_terrain.tscn").instantiate()
    if {str(adds_a_node).lower()}:
        root.add_child(Camera3D.new(), true)
        root.get_child(-1).owner = root
    root.position.y = 7
    var scene := PackedScene.new()
    scene.pack(root)
    ResourceSaver.save(scene, "res://map_terrain.tscn")
    root.free()
    quit()
""")
    subprocess.run([*godot_command(), "--headless", "--path", tmp_path, "-s", "save.gd"], check=True, timeout=300)
    assert b"Written by" not in (saved := Path("map_terrain.tscn").read_bytes())
    assert run(f"{line} --seed 2")[0] == adds_a_node
    assert (Path("map_terrain.tscn").read_bytes() == saved) == adds_a_node
    run(f"{line} --seed 3")
    assert [each.read_bytes() for each in tmp_path.glob("*.bak")] == ([] if adds_a_node else [saved])


@pytest.mark.parametrize("output", ["gltf", "tscn --target godot", "obj --chunk-size 2"])
def test_an_export_is_known_in_another_letter_case(run, tmp_path, output):
    """Windows shows the earlier files under the new name. Here they are renamed to it."""
    run(f"generate --columns 4 --texture-size 64 -o isle.{output}")
    for path in tmp_path.glob("isle*"):
        path.rename(path.with_name(path.name.capitalize()))
    status, _, error = run(f"generate --heightmap hills.png --columns 4 --rows 4 --texture-size 64 -o Isle.{output}")
    assert status == 0, error


def test_where_case_is_ignored_an_output_keeps_its_earlier_spelling(tmp_path, monkeypatch):
    for name in ("Isle.gltf", "Big.obj.chunks.json"):
        (tmp_path / name).touch()
    monkeypatch.setattr(Path, "exists", lambda path: path.name.lower() in ("isle.gltf", "big.obj.chunks.json"))
    names = [as_on_disk(tmp_path / each).name for each in ("isle.gltf", "BIG.obj", "new.obj")]
    assert names == ["Isle.gltf", "Big.obj", "new.obj"]


@pytest.mark.parametrize("name", ["aux.json", "CON", "nul .obj", "Com1.tar.gz", "lpt²", "out/prn/a.obj", "map:2.obj"])
def test_a_name_that_windows_cannot_hold_is_refused_as_a_name(name):
    for verb in ("read", "write"):
        with pytest.raises(TerrainError, match="Windows"):
            check_name(verb, PureWindowsPath("C:/maps", name), on_windows=True)
    for fine in ("auxiliary.json", "my.aux.json", "com10.obj", "C:/con_1/a.obj"):
        check_name("write", PureWindowsPath(fine), on_windows=True)


@pytest.mark.parametrize(
    "line", ["generate --columns 2 -o aux.json", "batch jobs.toml", "heightmap hills.png -o NUL.png"]
)
def test_a_devices_name_is_refused_on_any_system_before_it_is_asked_about(run, monkeypatch, line):
    Path("jobs.toml").write_text('[[jobs]]\ncolumns = 2\noutput = "aux.obj"')

    def spared(real):
        def call(path, *others, **options):
            assert Path(path).stem.lower() not in ("aux", "nul")
            return real(path, *others, **options)

        return call

    for name in ("stat", "lstat", "open", "exists", "is_file", "is_dir", "resolve"):
        monkeypatch.setattr(Path, name, spared(getattr(Path, name)))
    status, _, error = run(line)
    assert status == 1 and "for a device" in error


@pytest.mark.parametrize("ending", ["glb", "gltf", "fbx"])
def test_a_failed_write_gives_its_cause(terrain, tmp_path, ending):
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(RuntimeError, match=rf"^Error: Cannot write '.*a\.{ending}': file too large\.$"):
            bpy.ops.hex_terrain.export(filepath=str(tmp_path / f"a.{ending}"), color_texture=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
