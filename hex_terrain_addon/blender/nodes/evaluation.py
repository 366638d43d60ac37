"""Running Geometry Nodes on the side, leaving nothing in the file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..scratch import scene_of
from .node_adder import NodeAdder

_NAME = "Hex Terrain Trial"


@contextmanager
def evaluated(build: Callable[[Any, NodeAdder, Any], Any]) -> Iterator[Any]:
    """`build` gets an empty mesh, an adder of nodes and the mesh's socket. Yields the mesh at the socket it returns."""
    data: Any = bpy.data
    mesh, tree = data.meshes.new(_NAME), data.node_groups.new(_NAME, "GeometryNodeTree")
    obj = data.objects.new(_NAME, mesh)
    try:
        add = NodeAdder(tree)
        add("NodeGroupOutput", build(mesh, add, add.geometry_input()))
        obj.modifiers.new(_NAME, "NODES").node_group = tree
        with scene_of([obj]) as scene:
            yield obj.evaluated_get(scene.view_layers[0].depsgraph).data
    finally:
        data.batch_remove([obj, mesh, tree])
