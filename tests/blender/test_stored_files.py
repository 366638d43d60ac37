"""Files from each released format version, made from a ramp that rises to the east."""

import bpy
import numpy as np
import pytest
from support.pictures import ROOT
from support.scenes import positions

from hex_terrain_addon.blender import storage
from hex_terrain_addon.blender.terrain import was_edited
from hex_terrain_addon.formats.map_json import read_map

STORED = ROOT / "tests" / "stored"


def assert_is_the_ramp(hex_map):
    x, _ = hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r)
    assert (len(hex_map.cells), hex_map.layout.orientation, hex_map.layout.cell_size) == (30, "flat", 2)
    assert hex_map.height == pytest.approx(6 * (0.5 + x / hex_map.bounds.width), abs=0.01)
    assert np.array_equal(hex_map.terrain < 2, hex_map.height <= 1.5)
    assert hex_map.relief is not None


def test_version_1_map():
    saved = read_map(STORED / "version-1.json")
    assert_is_the_ramp(saved.hex_map)
    assert (saved.settings.resolution, saved.settings.detail) == ("half", 2)


def test_version_1_blend():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-1.blend"))
    (obj,) = bpy.context.scene.objects
    assert_is_the_ramp(storage.load_map(obj.data))
    assert not was_edited(obj.data)
    settings = obj.data.hex_terrain
    assert (settings.resolution, settings.rows, settings.sea_level) == ("HALF", 5, 0.25)
    settings.height = 60
    assert positions(obj)[:, 2].max() == pytest.approx(60, abs=3)


def test_version_2_blend():
    """A green ramp with a blue west quarter and a clear east one, typed by a white picture. Both files are gone."""
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "version-2.blend"))
    (obj,) = bpy.context.scene.objects
    stored, settings = storage.load_map(obj.data), obj.data.hex_terrain
    assert not was_edited(obj.data)
    assert (settings.sea_color, settings.voids, settings.type_color) == ("0000ff", "OMIT", "rock=ffffff")
    assert (stored.full_height, stored.bounds.width / stored.extent.width) == pytest.approx((6, 0.75), abs=0.07)
    assert {stored.types[index].name for index in stored.terrain} == {"rock"}
    assert np.mean(stored.height <= stored.sea_level) == pytest.approx(1 / 3, abs=0.07)
    settings.height = 60
    rebuilt = storage.load_map(obj.data)
    assert rebuilt.height == pytest.approx(10 * stored.height, abs=1e-3)
    assert np.array_equal(rebuilt.terrain, stored.terrain)
