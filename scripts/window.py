"""Drive Blender's real window from a script. Needs `--enable-event-simulate`."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

Steps = Iterator[None]
# Where the first screen's controls are, as `click_sidebar` takes it.
FIRST_SCREEN = {
    "Random World": (0.25, 49),
    "New": (0.68, 49),
    "Continents": (0.55, 119),
    "Ocean": (0.55, 172),
    "Columns": (0.6, 276),
    "Flat": (0.73, 342),
    "Smooth": (0.17, 368),
    "Sea Level": (0.55, 415),
    "Quarter": (0.72, 450),
    "Export": (0.4, 524),
    "Revert": (0.68, 524),
}


def play(steps: Steps) -> None:
    """Let Blender handle events and draw at each `yield`; quit at the end, with status 1 on an error."""

    def advance() -> float:
        try:
            next(steps)
        except StopIteration:
            _exit(0)
        except Exception:
            traceback.print_exc()
            _exit(1)
        return 0.1

    bpy.app.timers.register(advance, first_interval=0.5, persistent=True)


def _exit(status: int) -> None:
    sys.stdout.flush()
    os._exit(status)


def window() -> Any:
    return bpy.data.window_managers[0].windows[0]


def viewport() -> Any:
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def region(kind: str) -> Any:
    return next(each for each in viewport().regions if each.type == kind)


def press(key: str, x: int, y: int, **modifiers: Any) -> Steps:
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield
    for value in ("PRESS", "RELEASE"):
        window().event_simulate(key, value, x=x, y=y, **modifiers)
    yield
    yield


def press_in_viewport(key: str, **modifiers: Any) -> Steps:
    view = region("WINDOW")
    yield from press(key, view.x + 200, view.y + 60, **modifiers)


def click_sidebar(across: float, down: int) -> Steps:
    """`across` is a share of the sidebar's width; `down` is pixels from its top at an interface scale of one."""
    x, y = pixel_in_sidebar(across, down)
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x - 1, y=y)  # the first move only leaves the last button
    yield from press("LEFTMOUSE", x, y)


def click(control: str) -> Steps:
    yield from click_sidebar(*FIRST_SCREEN[control])


def pixel_in_sidebar(across: float, down: int) -> tuple[int, int]:
    sidebar, preferences = region("UI"), bpy.context.preferences
    assert preferences is not None
    x = sidebar.x + round(across * sidebar.width)
    y = sidebar.y + sidebar.height - round(down * preferences.system.ui_scale)
    return x, y


def open_sidebar() -> Steps:
    yield from press_in_viewport("ESC")  # the splash screen
    viewport().spaces.active.show_region_ui = True
    yield from wait(5)
    region("UI").active_panel_category = "Hex Terrain"
    region("UI").tag_redraw()
    yield from wait(3)


def wait(ticks: int) -> Steps:
    yield from (None for _ in range(ticks))


def until(is_done: Callable[[], bool]) -> Steps:
    """Wait for what a timer does, however busy the machine is."""
    for _ in range(300):
        if is_done():
            return
        yield
    raise TimeoutError("It did not happen.")


def pixel_of(obj: Any, cell: tuple[int, int]) -> tuple[int, int]:
    """Where the middle of a cell's top is in the window."""
    view, point = region("WINDOW"), obj.matrix_world @ Vector(obj.data.hex_terrain.map.position(cell))
    x, y = location_3d_to_region_2d(view, viewport().spaces.active.region_3d, point)[:]
    return round(view.x + x), round(view.y + y)


def run(operator: Any, *arguments: Any, **values: Any) -> None:
    """In the viewport."""
    context: Any = bpy.context
    with context.temp_override(window=window(), area=viewport(), region=region("WINDOW")):
        operator(*arguments, **values)


def use_tool(name: str) -> Steps:
    run(bpy.ops.wm.tool_set_by_id, name=f"hex_terrain.{name}_tool")
    yield


def drag(*pixels: tuple[int, int], release: bool = True, **modifiers: Any) -> Steps:
    """The mouse jumps from each pixel to the next, as the fastest hand would move it."""
    events = [("MOUSEMOVE", "NOTHING", pixels[0]), ("LEFTMOUSE", "PRESS", pixels[0])]
    events += [("MOUSEMOVE", "NOTHING", pixel) for pixel in pixels[1:]]
    for kind, value, (x, y) in events + [("LEFTMOUSE", "RELEASE", pixels[-1])] * release:
        window().event_simulate(kind, value, x=x, y=y, **modifiers)
        yield
    yield
