"""Runs inside Blender's window: clicks Generate, Quarter and Export, drops a file, and prints what it saw."""

import json
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
import window

FOLDER = Path(sys.argv[-1])


def triangles():
    return len(bpy.data.objects["Hex Terrain"].data.loop_triangles)


def draw_every_panel():
    """A closed sub-panel is never drawn, so each is opened; an error in one prints a traceback."""
    drawn = set()
    panels = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("HEX_TERRAIN_PT")]
    for panel in panels:
        panel.append(lambda self, context: drawn.add(self.bl_label))
    # From the bottom up, so that opening one does not move the next.
    for down in (513, 488, 388, 363, 233, 208, 183):
        yield from window.click_sidebar(0.4, down)
    return len(drawn)


def export(name="hills.obj", **options):
    yield from window.click_sidebar(0.3, 100)
    windows = bpy.data.window_managers[0].windows
    yield from window.wait(10)
    browser, area = next((each, area) for each in windows for area in each.screen.areas if area.type == "FILE_BROWSER")
    for option, value in options.items():
        setattr(area.spaces.active.active_operator, option, value)
    area.spaces.active.params.directory = bytes(FOLDER)
    area.spaces.active.params.filename = name
    area.tag_redraw()
    yield from window.wait(3)
    with bpy.context.temp_override(window=browser, area=area):
        bpy.ops.file.execute()
    yield from window.wait(10)


def drop(name):
    window.run(bpy.ops.wm.drop_import_file, "INVOKE_DEFAULT", directory=str(FOLDER), files=[{"name": name}])
    yield from window.wait(10)


def steps():
    seen = {}
    bpy.context.scene.hex_terrain.heightmap = str(FOLDER / "hills.png")
    yield from window.open_sidebar()
    yield from window.click_sidebar(0.5, 100)
    seen["full"] = triangles()
    yield from window.click_sidebar(0.75, 592)
    seen["quarter"] = triangles()
    yield from window.press_in_viewport("Z", ctrl=True)
    seen["undone"] = triangles()
    yield from window.press_in_viewport("Z", ctrl=True, shift=True)
    seen["redone"] = triangles()
    seen["panels drawn"] = yield from draw_every_panel()
    yield from export()
    yield from export("game.glb", ending=".glb", target="GODOT", use_chunk_size=True, lods={"HALF"}, with_map=True)
    yield from export("map.txt", ending=".txt", target="WARBAND")  # the dialog still remembers the chunks
    seen["exported"] = sorted(each.name for each in (*FOLDER.glob("game*.json"), *FOLDER.glob("map.*")))
    yield from drop("山 1.R16")
    seen["dropped"] = Path(bpy.context.view_layer.objects.active.data.hex_terrain.heightmap).name
    shown = sys.modules["bl_ext.user_default.hex_terrain.hex_terrain_addon.ui.preview"]._State.preview
    seen["previewed"] = shown.facts.get("format"), list(shown.icons)
    print(json.dumps(seen))


window.play(steps())
