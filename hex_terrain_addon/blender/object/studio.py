"""A camera, a sun and a sky for pictures of terrains."""

from collections.abc import Sequence
from math import prod, radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector
from numpy.typing import NDArray

from ...base.memory import check_memory
from ...settings.export_options import ExportOptions
from ..attributes import POSITION
from ..nodes.node_adder import NodeAdder, tidy
from ..storage import stored_map

_TAG = "hex_terrain_studio"
_VIEW, _SUN = (radians(50), 0, radians(18)), (radians(54), 0, radians(-62))
_SKYLIGHT, _BACKDROP = (0.36, 0.44, 0.58, 1), ((0.035, 0.055, 0.09, 1), (0.13, 0.2, 0.3, 1))
_LENS, _BORDER = 70, 1.04
_MOST_POINTS = 200_000
_BYTES_A_TRIANGLE, _BYTES_A_PIXEL = 500, 110  # in Cycles
_TREES = 1.2  # in cell sizes: room above the ground


def set_up(scene: Any, terrains: Sequence[Any]) -> list[Any]:
    """Returns what the scene now has of ours. Doing it again frames the terrains anew, and keeps other changes."""
    camera, sun = (_ours(scene, kind) for kind in ("CAMERA", "LIGHT"))
    if scene.world is None or _TAG not in scene.world:
        if scene.world is not None and scene.world.users == 1:
            scene.world.use_fake_user = True  # or the user's own would be lost when the file is saved
        scene.world = _sky()
        scene.view_settings.view_transform, scene.view_settings.look = "Standard", "None"
    scene.camera = camera
    _frame(camera, np.vstack([_outline(each) for each in terrains]), scene.render)
    return [camera, camera.data, sun, sun.data, scene.world]


def _ours(scene: Any, kind: str) -> Any:
    if found := next((obj for obj in scene.objects if obj.get(_TAG) == kind), None):
        return found
    data: Any = bpy.data
    if kind == "CAMERA":
        obj = data.objects.new("Hex Camera", data.cameras.new("Hex Camera"))
        obj.rotation_euler, obj.data.lens = Euler(_VIEW), _LENS
    else:
        obj = data.objects.new("Hex Sun", data.lights.new("Hex Sun", "SUN"))
        obj.rotation_euler = Euler(_SUN)
        obj.data.energy, obj.data.angle, obj.data.color = 3.1, radians(5), (1.0, 0.93, 0.8)
    obj[_TAG] = kind
    scene.collection.objects.link(obj)
    return obj


def _sky() -> Any:
    """Blue light from all around, and behind the terrain a backdrop that fades towards the top of the picture."""
    world: Any = bpy.data.worlds.new("Hex Sky")
    world[_TAG], world.color = "WORLD", _BACKDROP[0][:3]
    if world.node_tree is None:
        world.use_nodes = True
    add = NodeAdder(world.node_tree)
    background = next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")
    upness = add("ShaderNodeSeparateXYZ", add("ShaderNodeTexCoord").outputs["Window"]).outputs["Y"]
    backdrop = add.mix(upness, *_BACKDROP)
    color = add.mix(add("ShaderNodeLightPath").outputs["Is Camera Ray"], _SKYLIGHT, backdrop)
    world.node_tree.links.new(color, background.inputs["Color"])
    tidy(world.node_tree)
    return world


def _outline(terrain: Any) -> NDArray:
    """Points in the world that the picture must hold."""
    positions, header = POSITION.read(terrain.data), stored_map.load_header(terrain.data)
    points = np.zeros((1, 3)) if positions is None or not len(positions) else positions
    points = points[:: len(points) // _MOST_POINTS + 1]
    if header.settings.scenery or header.settings.tile_kit:
        points = np.vstack((points, points + np.array([0, 0, _TREES * header.layout.cell_size])))
    matrix = np.array(terrain.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _frame(camera: Any, points: NDArray, render: Any) -> None:
    """Move the camera, without turning it, as near as it can be with every point in view."""
    turn = np.array(camera.matrix_basis.to_quaternion().to_matrix())
    seen, size = points @ turn, np.array([render.resolution_x, render.resolution_y], float)
    slopes = camera.data.sensor_width / 2 / camera.data.lens * size / size.max() / _BORDER
    # A point is in view while the camera lies between two planes through it, for each of the picture's axes.
    low, high = ((way * seen[:, :2] + slopes * seen[:, 2:]).max(axis=0) for way in (1, -1))
    distance = ((low + high) / 2 / slopes).max()
    camera.location = Vector(turn @ (*((low - high) / 2), distance))
    camera.data.clip_start, camera.data.clip_end = (
        (distance - seen[:, 2].max()) / 20,
        (distance - seen[:, 2].min()) * 20,
    )


def render(scene: Any, terrain: Any, path: Path, options: ExportOptions) -> None:
    """`scene` is one to throw away. Cycles needs no graphics card."""
    size = _BYTES_A_TRIANGLE * stored_map.load_header(terrain.data).stats.triangles
    size += _BYTES_A_PIXEL * prod(options.render_size)
    check_memory(size, "Rendering needs", "lower --resolution or --render-size")
    settings = scene.render
    settings.engine, (settings.resolution_x, settings.resolution_y) = "CYCLES", options.render_size
    scene.cycles.samples, scene.cycles.filter_width = options.samples, 1.3
    scene.cycles.use_denoising = False  # not every build has the denoiser, and this light leaves little noise
    scene.cycles.max_bounces, scene.cycles.caustics_reflective, scene.cycles.caustics_refractive = 3, False, False
    settings.image_settings.color_mode = "RGB"
    settings.use_stamp_filename = False  # the picture's metadata would have the full path of the open file
    scene.view_layers[0].update()
    made = set_up(scene, [terrain])
    try:
        bpy.ops.render.render(scene=scene.name)
        next(each for each in bpy.data.images if each.type == "RENDER_RESULT").save_render(str(path), scene=scene)
    finally:
        bpy.data.batch_remove(made)
