"""Runs inside Blender's window: makes worlds by clicking, and prints the checks that passed."""

import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
import window

FOLDER = Path(sys.argv[-1])


def module(name):
    return sys.modules[f"bl_ext.user_default.hex_terrain.hex_terrain_addon.{name}"]


def settings():
    return bpy.context.view_layer.objects.active.data.hex_terrain


def heights():
    """Of every cell, since more erosion moves only a few of them by a whole step."""
    terrain = settings().map
    return [terrain.cell(cell).height for cell in terrain.cells]


def until_idle():
    while module("ui.long_work").progress():
        yield
    yield from window.wait(2)


def until_eroding():
    while (step := module("ui.long_work").progress()).stage != "Erosion":
        yield
    return step


def one_click_makes_a_world_and_undo_takes_it_away():
    bpy.context.scene.hex_terrain.columns = 24
    yield from window.click("Random World")
    yield from until_idle()
    assert (settings().preset, settings().erosion, settings().columns) == ("ISLAND", True, 24)
    yield from window.press_in_viewport("Z", ctrl=True)
    assert "Hex Terrain" not in bpy.data.objects
    yield from window.press_in_viewport("Z", ctrl=True, shift=True)


def the_world_is_framed_between_the_toolbar_and_the_sidebar():
    obj, regions = bpy.data.objects["Hex Terrain"], {each.type: each for each in window.viewport().regions}
    view = regions["WINDOW"]
    corners = [location_3d_to_region_2d(view, view.data, obj.matrix_world @ Vector(each)) for each in obj.bound_box]
    west, east = (view.x + pick(each.x for each in corners) for pick in (min, max))
    left, right = regions["TOOLS"].x + regions["TOOLS"].width, regions["UI"].x
    assert left - 1 <= west < east <= right + 1 and abs((west - left) - (right - east)) < 0.1 * (right - left)
    yield


def a_second_world_stands_beside_the_first():
    first = bpy.data.objects["Hex Terrain"]
    yield from window.click("Random World")
    yield from until_idle()
    second = bpy.context.view_layer.objects.active
    assert first.dimensions.x < second.location.x - first.location.x < 1.2 * first.dimensions.x
    yield from window.press_in_viewport("Z", ctrl=True)


def the_dialog_gives_back_the_target_and_writes_only_the_glb():
    window.run(bpy.ops.hex_terrain.export, "INVOKE_DEFAULT", filepath=str(FOLDER / "dialog.obj"), target="UNITY")
    yield from window.wait(10)
    windows = bpy.context.window_manager.windows
    owner, area = next((each, area) for each in windows for area in each.screen.areas if area.type == "FILE_BROWSER")
    dialog = area.spaces.active.active_operator
    for ending, target in ((".txt", "WARBAND"), (".tscn", "GODOT"), (".glb", "UNITY")):
        dialog.ending = ending
        dialog.check(bpy.context)
        assert dialog.target == target
    area.spaces.active.params.filename = "dialog.glb"
    with bpy.context.temp_override(window=owner, area=area):
        bpy.ops.file.execute()
    yield from window.wait(10)
    yield from until_idle()
    assert [each.name for each in FOLDER.glob("dialog*")] == ["dialog.glb"]


def escape_leaves_the_terrain_as_it_was():
    before, settings().columns = heights(), 600  # slow enough to be caught in the act
    settings().erosion_size, settings().hydraulic = 2048, 1
    window.run(bpy.ops.hex_terrain.update, "INVOKE_DEFAULT")
    assert (yield from until_eroding()).share < 1
    yield from window.press_in_viewport("X")  # would delete it
    yield from window.press_in_viewport("ESC")
    assert module("ui.long_work").progress() is None and not list(window.window().modal_operators)
    assert heights() == before
    settings().columns = 24
    yield from window.until(lambda: heights() != before)
    yield from until_idle()


def the_panels_draw():
    drawn, names = set(), {"world", "nature", "scenery", "style", "game", "render", "fit"}
    for name in names:
        getattr(bpy.types, f"HEX_TERRAIN_PT_{name}").append(lambda self, context, name=name: drawn.add(name))
        window.run(bpy.ops.wm.call_panel, "INVOKE_DEFAULT", name=f"HEX_TERRAIN_PT_{name}")
        yield from window.press_in_viewport("ESC")
    assert drawn == names


def the_terrain_follows_the_node_editor():
    window.run(bpy.ops.hex_terrain.generate, preset="ISLAND", columns=16)
    before = heights()
    window.run(bpy.ops.hex_terrain.edit_graph)
    yield from window.wait(10)
    (editor,) = (area for area in window.window().screen.areas if area.type == "NODE_EDITOR")
    tree = editor.spaces.active.edit_tree
    assert tree != bpy.data.node_groups["Hex Island"]  # which the first island keeps
    assert {"Hex Terrace", "Hex Blend By Mask", "Hex Cells"} <= set(bpy.data.node_groups.keys())
    next(node for node in tree.nodes if node.label == "Capes and Bays").inputs["Size"].default_value = 0.2
    yield from window.until(lambda: heights() != before)


def an_adjustment_too_far_goes_back():
    window.run(bpy.ops.hex_terrain.generate, "EXEC_DEFAULT", True, preset="ISLAND", columns=10)
    for asked, shown, built in ((16, 16, 16), (300, 300, 16), (9000, 16, 16)):
        bpy.context.window_manager.operators[-1].properties.columns = asked
        with suppress(RuntimeError):  # the refusal
            window.run(bpy.ops.ed.undo_redo)
        yield from window.wait(3)
        assert settings().columns == bpy.context.window_manager.operators[-1].properties.columns == shown
        assert len(settings().map.cells) == built**2


def update_asks_before_it_changes_an_earlier_releases_land():
    bpy.ops.wm.open_mainfile(
        filepath=str(Path(__file__).parents[1] / "stored" / "release-0.6-isles.blend"), load_ui=False
    )
    yield from window.wait(5)
    bpy.context.view_layer.objects.active = bpy.data.objects["Elevations"]
    before, settings().columns = settings().map.cells, 18
    for answer, stays in (("ESC", True), ("RET", False)):
        window.run(bpy.ops.hex_terrain.update, "INVOKE_DEFAULT")
        yield from until_idle()
        yield from window.press_in_viewport(answer)
        yield from until_idle()
        assert (settings().map.cells == before) == stays


def a_file_is_loaded_mid_work():
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "saved.blend"))
    window.run(
        bpy.ops.hex_terrain.generate, "INVOKE_DEFAULT", preset="ISLAND", columns=600, erosion=True, style="COLUMNS"
    )
    yield from until_eroding()
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "saved.blend"))
    yield from window.wait(5)
    assert module("ui.long_work").progress() is None and len(settings().map.cells) == 256


def steps():
    checks = (
        one_click_makes_a_world_and_undo_takes_it_away,
        the_world_is_framed_between_the_toolbar_and_the_sidebar,
        a_second_world_stands_beside_the_first,
        the_dialog_gives_back_the_target_and_writes_only_the_glb,
        escape_leaves_the_terrain_as_it_was,
        the_panels_draw,
        the_terrain_follows_the_node_editor,
        an_adjustment_too_far_goes_back,
        a_file_is_loaded_mid_work,
        update_asks_before_it_changes_an_earlier_releases_land,
    )
    random.seed(1)  # which Random World draws from
    yield from window.open_sidebar()
    for check in checks:
        yield from check()
    print(json.dumps([check.__name__ for check in checks]))


window.play(steps())
