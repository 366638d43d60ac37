import bpy
import pytest
from support.pictures import hills, save_png

from hex_terrain_addon import registration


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
    bpy.ops.hex_terrain.generate(heightmap=heightmap, columns=10)
    return bpy.context.object
