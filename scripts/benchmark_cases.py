"""What the benchmark times. Each side starts from the same input and ends with an evaluated mesh."""

import tempfile
from collections.abc import Callable
from itertools import product
from math import sqrt
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from hex_terrain_addon.blender import attributes
from hex_terrain_addon.blender.heightmap_export import write_heightmap
from hex_terrain_addon.blender.nodes import NodeAdder
from hex_terrain_addon.blender.rebuilding import Rebuild
from hex_terrain_addon.blender.sources import read_file
from hex_terrain_addon.export_options import ExportOptions
from hex_terrain_addon.formats.heightmap import Heightmap
from hex_terrain_addon.heights.sampling import resample
from hex_terrain_addon.heights.voids import fill_voids
from hex_terrain_addon.progress import finish
from hex_terrain_addon.settings import PRESET_SHARES, Settings

context: Any = bpy.context
ops: Any = bpy.ops


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = perf_counter()
    work(*arguments, **options)
    context.view_layer.update()
    return perf_counter() - start


def clear() -> None:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.images])
    context.view_layer.update()


def _node_columns(heightmap: str, side: int) -> None:
    """Points, image, cylinder instances, realize; with UVs and colour."""
    tree = context.blend_data.node_groups.new("Columns", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    add = NodeAdder(tree)

    def store(geometry: Any, name: str, value: Any, data_type: str, domain: str) -> Any:
        node = add("GeometryNodeStoreNamedAttribute", geometry, True, name, value, data_type=data_type, domain=domain)
        return node.outputs[0]

    index = add("GeometryNodeInputIndex").outputs[0]
    row = add.math("FLOOR", add.math("DIVIDE", index, side))
    column = add.math("MULTIPLY_ADD", add.math("MODULO", row, 2), 0.5, add.math("MODULO", index, side))
    place = add("ShaderNodeCombineXYZ", column, row).outputs[0]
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


def columns(heightmap: str) -> None:
    print("\n| cells | Hex Terrain | Geometry Nodes | ratio |\n|---|---|---|---|")
    for side in (100, 316, 1000):
        ours, nodes = [], []
        for _ in range(7):
            clear()
            ours.append(
                seconds(ops.hex_terrain.generate, heightmap=heightmap, columns=side, rows=side, style="COLUMNS")
            )
            clear()
            nodes.append(seconds(_node_columns, heightmap, side))
            assert len(_evaluated(bpy.data.objects["Nodes"]).polygons) == 8 * side * side
        print(
            f"| {side * side:,} | {median(ours):.3f} s | {median(nodes):.3f} s | {median(ours) / median(nodes):.2f} |"
        )


def _worst_error(obj: Any, points: NDArray) -> float:
    tree: Any = BVHTree.FromObject(obj, context.evaluated_depsgraph_get())
    hits = ((tree.ray_cast((x, y, 1000), (0, 0, -1))[0], z) for x, y, z in points.tolist())
    return max(abs(hit.z - z) for hit, z in hits if hit is not None)


def _rebuild(mesh: Any, values: dict[str, Any]) -> None:
    finish(Rebuild(mesh, Settings(**values)).preparing()).apply(mesh)


def presets(heightmap: str) -> None:
    clear()
    values: dict[str, Any] = {
        "heightmap": heightmap,
        "columns": 40,
        "rows": 46,
        "detail": 8,
        "height": 20,
        "water": False,
    }
    ops.hex_terrain.generate(**values)
    obj = context.object
    full, vertices = len(obj.data.polygons), attributes.POSITION.read(obj.data)
    assert vertices is not None
    points = np.random.default_rng(0).choice(vertices, 40_000, replace=False)
    print(f"\nFrom {full:,} triangles:\n")
    print(
        "| preset | share | Hex Terrain | Decimate | speed-up | worst error | Decimate's |", "|---" * 7 + "|", sep="\n"
    )
    for name, share in list(PRESET_SHARES.items())[1:]:
        ours, theirs = [], []
        for _ in range(3):
            seconds(_rebuild, obj.data, values)
            modifier = obj.modifiers.new("Decimate", "DECIMATE")
            theirs.append(seconds(setattr, modifier, "ratio", share))
            their_error = _worst_error(obj, points)
            seconds(obj.modifiers.clear)
            ours.append(seconds(_rebuild, obj.data, values | {"resolution": name}))
        print(
            f"| {name.title()} | {len(obj.data.polygons) / full:.5f} | {median(ours):.3f} s | {median(theirs):.2f} s "
            f"| {median(theirs) / median(ours):.0f} | {_worst_error(obj, points):.3f} | {their_error:.3f} |"
        )


def voids(heightmap: str) -> None:
    """Each file is a RAW or a picture of the heightmap at 4000 by 4000, half of it void."""
    source, side = read_file(Path(heightmap)), 4000
    y, x = (np.linspace(0.5, count - 0.5, side) for count in source.values.shape)
    ground = resample(source.values, x, y, "average")
    masks = {
        "the lower half": ground <= np.median(ground),
        "every other pixel, at random": np.random.default_rng(0).random(ground.shape) < 0.5,
    }
    print("\n| voids | file | loading | filling | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for (name, void), ending in product(masks.items(), (".png", ".exr", ".r32")):
            path = Path(folder, "voids" + ending)
            write_heightmap(Heightmap(ground, void, *source.ends, None, None, ()), path, ExportOptions())
            values = read_file(path).values
            assert np.array_equal(np.isnan(values), void)
            loading = median(seconds(read_file, path) for _ in range(5))
            filling = median(seconds(fill_voids, values) for _ in range(5))
            print(f"| {name} | {ending} | {loading:.2f} s | {filling:.2f} s | {filling / loading:.1f} |")


PARTS = {"columns": columns, "presets": presets, "voids": voids}
