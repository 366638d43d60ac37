"""A camera, a sun and a sky for pictures of terrains."""

from collections.abc import Sequence
from math import prod, radians
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import ID, Camera, Object, PointLight, RenderSettings, Scene, SunLight, World
from mathutils import Euler, Vector

from ...base.arrays import Floats
from ...base.memory import check_memory
from ...settings.export_options import ExportOptions
from ..attributes import POSITION
from ..interrupts import interruptible_render
from ..nodes.node_adder import NodeAdder, tidy
from ..storage import stored_map
from ..typed import custom, mesh_of, present

_TAG = "hex_terrain_studio"
_VIEW, _SUN = (radians(50), 0, radians(18)), (radians(54), 0, radians(-62))
_SKYLIGHT, _BACKDROP = (0.46, 0.52, 0.64, 1), ((0.035, 0.055, 0.09, 1), (0.13, 0.2, 0.3, 1))
_LENS, _BORDER = 70, 1.04
_STARTUP_PLACE, _STARTUP_WATTS = (4.0762, 1.0055, 5.9039), 1000
_MOST_POINTS = 200_000
_BYTES_A_TRIANGLE, _BYTES_A_PIXEL = 500, 110  # in Cycles
_TREES = 1.2  # in cell sizes: room above the ground


def set_up(scene: Scene, terrains: Sequence[Object]) -> list[ID]:
    """Add a camera, a sun and a sky, and return them. A second call only frames the terrains again."""
    camera, sun = (_ours(scene, kind) for kind in ("CAMERA", "LIGHT"))
    for lamp in filter(_is_startup_lamp, scene.objects):
        lamp.hide_render = True
    if scene.world is None or _TAG not in custom(scene.world):
        if scene.world is not None and scene.world.users == 1:
            scene.world.use_fake_user = True  # or the user's own would be lost when the file is saved
        scene.world = _sky()
        view: Any = scene.view_settings  # the stubs lack the choices, which come from the colour configuration
        view.view_transform, view.look = "Standard", "None"
    scene.camera = camera
    _frame(camera, np.vstack([_outline(each) for each in terrains]), scene.render)
    return [camera, present(camera.data), sun, present(sun.data), scene.world]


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
        obj.rotation_euler, camera.lens = Euler(_VIEW), _LENS
    else:
        sun = cast(SunLight, bpy.data.lights.new("Hex Sun", "SUN"))
        obj = bpy.data.objects.new("Hex Sun", sun)
        obj.rotation_euler = Euler(_SUN)
        sun.energy, sun.angle, sun.color = 2.8, radians(5), (1.0, 0.93, 0.8)
    obj[_TAG] = kind
    scene.collection.objects.link(obj)
    return obj


def _sky() -> World:
    """Make a world with blue light from all around, and a backdrop that fades towards the top of the picture."""
    world = bpy.data.worlds.new("Hex Sky")
    world[_TAG], world.color = "WORLD", _BACKDROP[0][:3]
    if world.node_tree is None:
        world.use_nodes = True
    tree = present(world.node_tree)
    add = NodeAdder(tree)
    background = next(node for node in tree.nodes if node.type == "BACKGROUND")
    upness = add("ShaderNodeSeparateXYZ", add("ShaderNodeTexCoord").outputs["Window"]).outputs["Y"]
    backdrop = add.mix(upness, *_BACKDROP)
    color = add.mix(add("ShaderNodeLightPath").outputs["Is Camera Ray"], _SKYLIGHT, backdrop)
    tree.links.new(color, background.inputs["Color"])
    tidy(tree)
    return world


def _outline(terrain: Object) -> Floats:
    """Return the points in world space that the picture must contain."""
    positions, header = POSITION.read(mesh_of(terrain)), stored_map.load_header(mesh_of(terrain))
    points = np.zeros((1, 3)) if positions is None or not len(positions) else positions
    points = points[:: len(points) // _MOST_POINTS + 1]
    if header.settings.scenery or header.settings.tile_kit:
        points = np.vstack((points, points + np.array([0, 0, _TREES * header.layout.cell_size])))
    matrix = np.array(terrain.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _frame(camera: Object, points: Floats, render: RenderSettings) -> None:
    """Move the camera, without turning it, as near as it can be with every point in view."""
    optics = cast(Camera, camera.data)
    turn = np.array(camera.matrix_basis.to_quaternion().to_matrix())
    seen, size = points @ turn, np.array([render.resolution_x, render.resolution_y], float)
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
    settings, cycles = scene.render, present(scene.cycles)
    settings.engine = "CYCLES"  # type: ignore[assignment]  # the stubs list only the built-in engine
    settings.resolution_x, settings.resolution_y = size
    cycles.samples, cycles.filter_width = samples, 1.3
    cycles.use_denoising = False  # not every build has the denoiser, and this light leaves little noise
    cycles.max_bounces, cycles.caustics_reflective, cycles.caustics_refractive = 3, False, False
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
