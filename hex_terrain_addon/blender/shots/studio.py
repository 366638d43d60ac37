"""A camera, a sun and a sky for pictures of terrains."""

from collections.abc import Sequence
from math import prod, radians
from pathlib import Path
from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from bpy.types import ID, Camera, NodeTree, Object, PointLight, RenderSettings, Scene, SunLight, World
from mathutils import Euler, Matrix, Vector

from ...base.arrays import Floats
from ...base.memory import check_memory
from ...settings.export_options import ExportOptions
from ...settings.shots import TIMES, Daylight, Shot
from ..attributes import PART, POSITION
from ..instances.modifiers import NO_BORDERS, modifiers_of, shared_group
from ..interrupts import interruptible_render
from ..materials.slots import BORDER
from ..nodes.node_adder import NodeAdder, new_nodes_modifier, tidy
from ..object.window_seams import match_seams
from ..storage import stored_map
from ..typed import custom, mesh_of, present
from .horizon import REACH, sea_around

_TAG = "hex_terrain_studio"
_TIME = "hex_terrain_time"
_USUAL = Shot()
_VIEW = (radians(50), 0, radians(18))
_LENS = 70
_BORDER = 1.04
_STARTUP_PLACE = (4.0762, 1.0055, 5.9039)
_STARTUP_WATTS = 1000
_MOST_POINTS = 200_000
_BYTES_A_TRIANGLE, _BYTES_A_PIXEL = 500, 110  # in Cycles
_TREES = 1.2  # in cell sizes: room above the ground


class View(NamedTuple):
    """Where a camera stands in the world, and what it takes in."""

    matrix: Matrix
    lens: float  # for a film of 36 mm
    width: float | None = None  # of an orthographic one


def set_up(scene: Scene, terrains: Sequence[Object], shot: Shot = _USUAL, view: View | None = None) -> list[ID]:
    """Add a camera, a sun and a sky, and return them. A second call leaves the light as it is, unless the time is new.

    With no `view`, the camera frames the terrains.
    """
    _set_sea(scene, terrains if shot.sea else [])
    camera, sun = (_ours(scene, kind) for kind in ("CAMERA", "LIGHT"))
    for lamp in filter(_is_startup_lamp, scene.objects):
        lamp.hide_render = True
    daylight = TIMES[shot.time]
    if custom(sun).get(_TIME, _USUAL.time) != shot.time:
        _light(sun, daylight)
    if scene.world is None or _TAG not in custom(scene.world):
        if scene.world is not None and scene.world.users == 1:
            scene.world.use_fake_user = True  # or the user's own would be lost when the file is saved
        scene.world = bpy.data.worlds.new("Hex Sky")
        scene.world[_TAG] = "WORLD"
        _paint_sky(scene.world, daylight)
        colors: Any = scene.view_settings  # the stubs lack the choices, which come from the colour configuration
        colors.view_transform = "Standard"
        colors.look = "None"
    if custom(scene.world).get(_TIME, _USUAL.time) != shot.time:
        _paint_sky(scene.world, daylight)
    for terrain in terrains:
        _show_borders(terrain, is_shown=shot.borders)
    if len(terrains) > 1:
        match_seams(terrains)
    scene.camera = camera
    _aim(camera, np.vstack([_outline(each) for each in terrains]), scene.render, view, has_sea=shot.sea)
    return [camera, present(camera.data), sun, present(sun.data), scene.world]


def _set_sea(scene: Scene, terrains: Sequence[Object]) -> None:
    """Replace any sea to the horizon by one around these terrains, or by none."""
    sea = sea_around(terrains) if terrains else None
    earlier = [obj for obj in scene.objects if custom(obj).get(_TAG) == "SEA"]
    bpy.data.batch_remove([*earlier, *(mesh_of(each) for each in earlier)])
    if sea is not None:
        sea[_TAG] = "SEA"
        sea.name = "Hex Sea"
        sea.hide_select = True
        scene.collection.objects.link(sea)


def _show_borders(terrain: Object, *, is_shown: bool) -> None:
    hiding = modifiers_of(terrain, NO_BORDERS)
    if is_shown:
        for modifier in hiding:
            terrain.modifiers.remove(modifier)
    elif not hiding and terrain.is_editable:
        new_nodes_modifier(terrain, NO_BORDERS).node_group = shared_group(NO_BORDERS, _delete_borders)


def _delete_borders(tree: NodeTree) -> None:
    add = NodeAdder(tree)
    is_border = add.math("COMPARE", add.attribute(PART), BORDER, 0.5)
    add("NodeGroupOutput", add("GeometryNodeDeleteGeometry", add.geometry_input(), is_border, domain="FACE").outputs[0])


def _is_startup_lamp(obj: Object) -> bool:
    """Return whether it is the lamp of a new file, untouched. It would burn a spot into the middle of the map."""
    is_as_new = isinstance(obj.data, PointLight) and obj.data.energy == _STARTUP_WATTS
    return is_as_new and obj.is_editable and (obj.location - Vector(_STARTUP_PLACE)).length < 0.001


def _ours(scene: Scene, kind: str) -> Object:
    if found := next((obj for obj in scene.objects if custom(obj).get(_TAG) == kind), None):
        return found
    if kind == "CAMERA":
        camera = bpy.data.cameras.new("Hex Camera")
        obj = bpy.data.objects.new("Hex Camera", camera)
        obj.rotation_euler = Euler(_VIEW)
        camera.lens = _LENS
    else:
        obj = bpy.data.objects.new("Hex Sun", bpy.data.lights.new("Hex Sun", "SUN"))
        _light(obj, TIMES[_USUAL.time])
    obj[_TAG] = kind
    scene.collection.objects.link(obj)
    return obj


def _light(sun: Object, daylight: Daylight) -> None:
    tilt, turn = map(radians, daylight.sun)
    sun.rotation_euler = Euler((tilt, 0, turn))
    sun[_TIME] = daylight.name
    lamp = cast(SunLight, sun.data)
    lamp.energy = daylight.strength
    lamp.angle = radians(5)
    lamp.color = daylight.sunlight


def _paint_sky(world: World, daylight: Daylight) -> None:
    """Give a world light from all around, and a backdrop that fades towards the top of the picture."""
    world[_TIME] = daylight.name
    world.color = daylight.backdrop[0]
    if world.node_tree is None:
        world.use_nodes = True
    tree = present(world.node_tree)
    tree.nodes.clear()
    add = NodeAdder(tree)
    upness = add("ShaderNodeSeparateXYZ", add("ShaderNodeTexCoord").outputs["Window"]).outputs["Y"]
    backdrop = add.mix(upness, *((*each, 1) for each in daylight.backdrop))
    color = add.mix(add("ShaderNodeLightPath").outputs["Is Camera Ray"], (*daylight.skylight, 1), backdrop)
    add("ShaderNodeOutputWorld", add("ShaderNodeBackground", color).outputs[0])
    tidy(tree)


def _outline(terrain: Object) -> Floats:
    """Return the points in world space that the picture must contain."""
    positions = POSITION.read(mesh_of(terrain))
    header = stored_map.load_header(mesh_of(terrain))
    points = np.zeros((1, 3)) if positions is None or not len(positions) else positions
    points = points[:: len(points) // _MOST_POINTS + 1]
    if header.settings.scenery or header.settings.tile_kit:
        points = np.vstack((points, points + np.array([0, 0, _TREES * header.layout.cell_size])))
    matrix = np.array(terrain.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _aim(camera: Object, points: Floats, render: RenderSettings, view: View | None, *, has_sea: bool) -> None:
    optics = cast(Camera, camera.data)
    size = float(np.ptp(points, axis=0).max())
    optics.type = "ORTHO" if view and view.width else "PERSP"
    if view is None:
        _frame(camera, points, render)
    else:
        camera.matrix_world = view.matrix
        optics.lens = view.lens
        optics.ortho_scale = view.width or optics.ortho_scale
        optics.clip_start = size / 1000
        optics.clip_end = 2 * float(np.linalg.norm(points - np.array(view.matrix.translation), axis=1).max())
    if has_sea:
        optics.clip_end = max(optics.clip_end, 2 * REACH * size)


def _frame(camera: Object, points: Floats, render: RenderSettings) -> None:
    """Move the camera, without turning it, as near as it can be with every point in view."""
    optics = cast(Camera, camera.data)
    turn = np.array(camera.matrix_basis.to_quaternion().to_matrix())
    seen = points @ turn
    size = np.array([render.resolution_x, render.resolution_y], float)
    slopes = optics.sensor_width / 2 / optics.lens * size / size.max() / _BORDER
    # A point is in view while the camera lies between two planes through it, for each of the picture's axes.
    low, high = ((way * seen[:, :2] + slopes * seen[:, 2:]).max(axis=0) for way in (1, -1))
    distance = ((low + high) / 2 / slopes).max()
    camera.location = Vector(turn @ (*((low - high) / 2), distance))
    optics.clip_start, optics.clip_end = (
        (distance - seen[:, 2].max()) / 20,
        (distance - seen[:, 2].min()) * 20,
    )


def use_cycles(scene: Scene, size: tuple[int, int], samples: int) -> None:
    settings = scene.render
    cycles = present(scene.cycles)
    settings.engine = "CYCLES"  # type: ignore[assignment]  # the stubs list only the built-in engine
    settings.resolution_x, settings.resolution_y = size
    cycles.samples = samples
    cycles.filter_width = 1.3
    cycles.use_denoising = False  # not every build has the denoiser, and this light leaves little noise
    cycles.max_bounces = 3
    cycles.caustics_reflective = False
    cycles.caustics_refractive = False
    settings.image_settings.color_mode = "RGB"
    settings.use_stamp_filename = False  # the picture's metadata would have the full path of the open file


def render(scene: Scene, terrain: Object, path: Path, options: ExportOptions) -> None:
    """Render the terrain with Cycles, which needs no graphics card. This changes `scene`, so pass a scratch one."""
    size = _BYTES_A_TRIANGLE * stored_map.load_header(mesh_of(terrain)).stats.triangles
    size += _BYTES_A_PIXEL * prod(options.render_size)
    check_memory(size, "Rendering needs", "lower --resolution or --render-size")
    use_cycles(scene, options.render_size, options.samples)
    scene.view_layers[0].update()
    made = set_up(scene, [terrain])
    try:
        with interruptible_render():
            bpy.ops.render.render(scene=scene.name)
        next(each for each in bpy.data.images if each.type == "RENDER_RESULT").save_render(str(path), scene=scene)
    finally:
        bpy.data.batch_remove(made)
