"""Running Geometry Nodes on the side, leaving nothing in the file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Mesh, NodeSocket

from ..scratch import scene_of
from ..typed import mesh_of, present
from .node_adder import NodeAdder, new_nodes_modifier, new_tree

_NAME = "Hex Terrain Trial"


@contextmanager
def evaluated(build: Callable[[Mesh, NodeAdder, NodeSocket], NodeSocket]) -> Iterator[Mesh]:
    """Yield the mesh at the socket that `build` returns. `build` gets an empty mesh, a node adder and its socket."""
    data = bpy.data
    mesh = data.meshes.new(_NAME)
    tree = new_tree(_NAME)
    obj = data.objects.new(_NAME, mesh)
    try:
        add = NodeAdder(tree)
        add("NodeGroupOutput", build(mesh, add, add.geometry_input()))
        new_nodes_modifier(obj, _NAME).node_group = tree
        with scene_of([obj]) as scene:
            yield mesh_of(obj.evaluated_get(present(scene.view_layers[0].depsgraph)))
    finally:
        data.batch_remove([obj, mesh, tree])
