"""A camera, sun and sky for pictures of a terrain."""

from math import radians
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Vector


def render(terrain: Any, path: Path, *, size: tuple[int, int], engine: str = "CYCLES", samples: int = 48) -> None:
    scene: Any = bpy.data.scenes.new("Studio")
    scene.collection.objects.link(terrain)
    scene.render.engine, scene.render.filepath = engine, str(path.absolute())
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"

    scene.world = bpy.data.worlds.new("Studio")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.42, 0.48, 0.58, 1)
    light: Any = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.angle, light.color = 3.0, radians(6), (1.0, 0.94, 0.84)
    sun = bpy.data.objects.new("Sun", light)
    sun.rotation_euler = Euler((radians(52), 0, radians(-68)))
    camera: Any = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.rotation_euler = Euler((radians(55), 0, radians(22)))
    camera.data.lens, camera.data.clip_end = 70, 10_000
    scene.collection.objects.link(sun)
    scene.collection.objects.link(camera)
    scene.camera = camera

    layer = scene.view_layers[0]
    layer.update()
    points = [axis for vertex in terrain.data.vertices for axis in vertex.co * 1.03]
    camera.location = Vector(camera.camera_fit_coords(layer.depsgraph, points)[0])
    bpy.ops.render.render(write_still=True, scene=scene.name)
