import bpy
import numpy as np
import pytest
from support.pictures import load_png


def top_view(path, width):
    """Rendered by Cycles from above, under an even white sky; north first."""
    scene = bpy.context.scene
    for name in ("Cube", "Light"):
        bpy.data.objects[name].hide_render = True
    scene.camera.location, scene.camera.rotation_euler = (0, 0, 50), (0, 0, 0)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False
    scene.render.resolution_x = scene.render.resolution_y = 120
    scene.view_settings.view_transform, scene.render.filepath = "Standard", str(path)
    bpy.ops.render.render(write_still=True)
    return 255 * load_png(path)[..., :3]


@pytest.mark.parametrize(("orientation", "outlines"), [("POINTY", True), ("FLAT", True), ("POINTY", False)])
def test_a_render_shows_the_palette_and_the_outlines(tmp_path, orientation, outlines):
    bpy.ops.hex_terrain.generate(shape="HEXAGON", radius=2, orientation=orientation, outlines=outlines)
    picture = top_view(tmp_path / "top.png", 3)
    assert picture[55:65, 55:65].mean(axis=(0, 1)) == pytest.approx((0x8D, 0xB2, 0x55), abs=16)
    outwards = (picture if orientation == "POINTY" else picture.swapaxes(0, 1))[55:65, 60:, 1].mean(axis=0)
    border = int(3**0.5 / 2 * 40)
    assert (outwards[border] < 0.82 * outwards[border - 8]) == outlines


def test_solid_view_has_a_colour_for_each_type(terrain):
    colours = {material.name: tuple(material.diffuse_color) for material in terrain.data.materials}
    assert len(set(colours.values())) == 8
    assert [int(np.argmax(colours[name][:3])) for name in ("sand", "grass", "deep water")] == [0, 1, 2]


def test_fog_of_war_renders(tmp_path):
    bpy.ops.hex_terrain.generate(columns=3, rows=1, style="COLUMNS")
    board = bpy.context.object.data.hex_terrain.map
    board.add_observer((0, 0), 1)
    board.add_observer((0, 0), 0)
    visible, explored, unseen = top_view(tmp_path / "top.png", 3 * 3**0.5)[55:65, 20::40, 1].mean(axis=0)
    assert visible == pytest.approx(0xB2, abs=16)
    assert 1.5 * unseen < explored < visible / 1.5
