"""Building and thinning beside Blender's tools. Each side starts from one input and ends with an evaluated mesh."""

from functools import partial
from math import sqrt
from statistics import median
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from hex_terrain_addon.base.progress import finish
from hex_terrain_addon.blender import attributes
from hex_terrain_addon.blender.export.meshes.arrays import triangle_count
from hex_terrain_addon.blender.nodes.node_adder import NodeAdder
from hex_terrain_addon.blender.object.change import Request
from hex_terrain_addon.blender.object.rebuild import Rebuild
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES
from hex_terrain_addon.settings.terrain_settings import Settings

from .measuring import alone, clear, context, in_turn, megabytes, ops, row, seconds, table


def _node_columns(heightmap: str, side: int) -> None:
    """Points, image, cylinder instances, realize; with UVs and colour."""
    tree = context.blend_data.node_groups.new("Columns", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    add = NodeAdder(tree)

    def store(geometry: Any, name: str, value: Any, data_type: str, domain: str) -> Any:
        node = add("GeometryNodeStoreNamedAttribute", geometry, True, name, value, data_type=data_type, domain=domain)
        return node.outputs[0]

    index = add("GeometryNodeInputIndex").outputs[0]
    line = add.math("FLOOR", add.math("DIVIDE", index, side))
    column = add.math("MULTIPLY_ADD", add.math("MODULO", line, 2), 0.5, add.math("MODULO", index, side))
    place = add("ShaderNodeCombineXYZ", column, line).outputs[0]
    points = add("GeometryNodePoints", side * side, add.vector("MULTIPLY", place, (sqrt(3), 1.5, 0)))
    picture: Any = bpy.data.images.load(heightmap)
    picture.colorspace_settings.is_data = True
    shade = add("GeometryNodeImageTexture", picture, add.vector("DIVIDE", place, (side, side, 1))).outputs[0]
    cylinder = add("GeometryNodeMeshCylinder", 6)
    prism = store(cylinder.outputs["Mesh"], "UVMap", cylinder.outputs["UV Map"], "FLOAT2", "CORNER")
    instances = add("GeometryNodeInstanceOnPoints", points.outputs[0], True, prism)
    tree.links.new(add("ShaderNodeCombineXYZ", 1, 1, shade).outputs[0], instances.inputs["Scale"])
    coloured = store(
        instances.outputs[0], "Color", add("ShaderNodeValToRGB", shade).outputs[0], "FLOAT_COLOR", "INSTANCE"
    )
    add("NodeGroupOutput", add("GeometryNodeRealizeInstances", coloured).outputs[0])

    obj: Any = bpy.data.objects.new("Nodes", bpy.data.meshes.new("Nodes"))
    obj.modifiers.new("Columns", "NODES").node_group = tree
    context.collection.objects.link(obj)


def _evaluated(obj: Any) -> Any:
    return obj.evaluated_get(context.evaluated_depsgraph_get()).data


def _our_columns(heightmap: str, side: int) -> None:
    ops.hex_terrain.generate(heightmap=heightmap, columns=side, rows=side, style="COLUMNS")


def _peak(is_ours: bool, heightmap: str, side: int) -> float:
    seconds(_our_columns if is_ours else _node_columns, heightmap, side)
    return megabytes()


def columns(heightmap: str) -> None:
    table("cells", "Hex Terrain", "Geometry Nodes", "ratio", "peak memory", "the nodes'")
    for side in (100, 316, 1000):
        ours, nodes = in_turn(9, partial(_our_columns, heightmap, side), partial(_node_columns, heightmap, side))
        assert len(_evaluated(bpy.data.objects["Nodes"]).polygons) == 8 * side * side
        peaks = (f"{alone(_peak, is_ours, heightmap, side):,.0f} MB" for is_ours in (True, False))
        row(f"{side * side:,}", f"{ours:.3f} s", f"{nodes:.3f} s", f"{ours / nodes:.2f}", *peaks)


def _displaced_grid(heightmap: str, side: int) -> None:
    ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side)
    texture = context.blend_data.textures.new("Heights", "IMAGE")
    texture.image = bpy.data.images.load(heightmap)
    texture.image.colorspace_settings.is_data = True
    modifier = context.object.modifiers.new("Displace", "DISPLACE")
    modifier.texture, modifier.texture_coords = texture, "UV"
    ops.object.modifier_apply(modifier=modifier.name)


def smooth(heightmap: str) -> None:
    """A grid's quad counts as two triangles."""
    generate = partial(ops.hex_terrain.generate, heightmap=heightmap, columns=144, rows=144, water=False)
    generate()
    triangles = len(context.object.data.polygons)
    side = round(sqrt(triangles / 2))
    ours, grid = in_turn(7, generate, partial(_displaced_grid, heightmap, side))
    assert len(context.object.data.polygons) == side * side
    table("triangles", "Hex Terrain", "Grid + Displace", "ratio")
    row(f"{triangles:,}", f"{ours:.2f} s", f"{grid:.2f} s", f"{ours / grid:.2f}")


def _worst_error(obj: Any, points: NDArray) -> float:
    tree: Any = BVHTree.FromObject(obj, context.evaluated_depsgraph_get())
    hits = ((tree.ray_cast((x, y, 1000), (0, 0, -1))[0], z) for x, y, z in points.tolist())
    return max(abs(hit.z - z) for hit, z in hits if hit is not None)


def _rebuild(mesh: Any, values: dict[str, Any]) -> None:
    finish(Rebuild(mesh, Request(Settings(**values))).preparing()).apply(mesh)


# Each has 700,000 to a million triangles.
_THINNED: tuple[dict[str, Any], ...] = (
    {"columns": 40, "rows": 46, "detail": 8, "height": 20, "water": False},
    {"columns": 280, "rows": 280, "style": "COLUMNS"},
    {"columns": 150, "rows": 150, "style": "TERRACED"},
)


def presets(heightmap: str) -> None:
    for values in _THINNED:
        print(f"\n{values}")
        _presets_of({"heightmap": heightmap} | values)


def _presets_of(values: dict[str, Any]) -> None:
    clear()
    ops.hex_terrain.generate(**values)
    obj = context.object
    full, vertices = triangle_count(obj.data), attributes.POSITION.read(obj.data)
    assert vertices is not None
    if "style" in values:  # a wall has two heights at one place, so only the land's centres are measured
        hex_map = stored_map.load_map(obj.data)
        centres = np.column_stack((*hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r), hex_map.height))
        vertices = centres[~hex_map.is_wet]
    points = np.random.default_rng(0).permutation(vertices[vertices[:, 2] >= 0])[:40_000]
    table("preset", f"share of {full:,}", "Hex Terrain", "Decimate", "speed-up", "worst error", "Decimate's")
    for name, share in list(PRESET_SHARES.items())[1:]:
        ours, theirs = [], []
        for _ in range(3):
            seconds(_rebuild, obj.data, values)
            modifier = obj.modifiers.new("Decimate", "DECIMATE")
            theirs.append(seconds(setattr, modifier, "ratio", share))
            their_error = _worst_error(obj, points)
            seconds(obj.modifiers.clear)
            ours.append(seconds(_rebuild, obj.data, values | {"resolution": name}))
        times = f"{median(ours):.3f} s", f"{median(theirs):.2f} s", f"{median(theirs) / median(ours):.0f}×"
        errors = f"{_worst_error(obj, points):.3f}", f"{their_error:.3f}"
        row(name.title(), f"{triangle_count(obj.data) / full:.5f}", *times, *errors)
