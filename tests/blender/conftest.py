import json
import shlex

import bpy
import pytest
from support.pictures import hills, save_png
from support.scenes import snapshot

from hex_terrain_addon import registration
from hex_terrain_addon.cli.main import main


@pytest.fixture(autouse=True)
def addon():
    """The default scene, with the add-on enabled."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    registration.register()
    yield
    registration.unregister()


@pytest.fixture
def heightmap(tmp_path):
    return save_png(tmp_path / "hills.png", hills())


@pytest.fixture
def terrain(heightmap):
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10, height=12)
    return bpy.context.object


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, heightmap):
    """Runs a command in a folder that holds hills.png. Returns its status, result and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        before = snapshot()
        capsys.readouterr()  # what Blender printed while the test was set up
        status = main([*shlex.split(line), "--json"])
        assert snapshot() == before
        out, err = capsys.readouterr()
        return status, json.loads(out) if out.startswith("{") else out, err

    return run
